/* On a Gaussian cluster a linear model's score is normal, so its measures have closed forms. */
#include <math.h>

#include "source/gaussian.h"
#include "source/score.h"

bool lcs_margins_are_exact(const lcs_source *source, const lcs_config *learner) {
    return lcs_accuracy_is_exact(source, learner) && !lcs_config_flag(learner, "normalize");
}

bool lcs_accuracy_is_exact(const lcs_source *source, const lcs_config *learner) {
    if (!source->is_mixture || lcs_learner_uses_kernel(learner))
        return false;
    if (source->spherical || !lcs_config_flag(learner, "normalize"))
        return true;
    lcs_objective objective;
    lcs_learner_objective(learner, 1, &objective);
    return objective.bias == LCS_BIAS_NONE;
}

typedef struct {
    double mean, deviation;
} normal;

static normal score_on(const lcs_cluster *cluster, const lcs_model *model) {
    size_t n = model->features;
    const double *w = model->w;
    double mean = lcs_dot(cluster->mean, w, n) + model->b, variance = 0;
    if (!cluster->factor && !cluster->deviations)
        return (normal){mean, cluster->sigma * sqrt(lcs_dot(w, w, n))};
    for (size_t k = 0; k < n; k++) {
        double along = cluster->factor ? 0 : cluster->deviations[k] * w[k];
        for (size_t i = k; cluster->factor && i < n; i++)
            along += cluster->factor[i * n + k] * w[i];
        variance += along * along;
    }
    return (normal){mean, sqrt(variance)};
}

/* On unit-length rows the model predicts sign(w.x + b|x|): a cone about w, not a half-space. */
static double positive_in_cone(const lcs_cluster *cluster, const lcs_model *model) {
    size_t n = model->features;
    double length = sqrt(lcs_dot(model->w, model->w, n)), b = model->b;
    if (fabs(b) >= length)
        return b > 0;
    if (cluster->factor || cluster->deviations)
        return NAN;
    double along = lcs_dot(cluster->mean, model->w, n) / length;
    double across = sqrt(fmax(0, lcs_dot(cluster->mean, cluster->mean, n) - along * along));
    return lcs_normal_cone(along / cluster->sigma, b / sqrt((length - b) * (length + b)),
                           across / cluster->sigma, n - 1);
}

double lcs_cluster_positive(const lcs_cluster *cluster, const lcs_model *model, bool normalized) {
    if (normalized && model->b != 0)
        return positive_in_cone(cluster, model);
    normal score = score_on(cluster, model);
    return lcs_normal_positive(score.mean, score.deviation);
}

/* The chance that a row comes from the cluster and, after noise, has this label. */
static double share(const lcs_mixture *mixture, const lcs_cluster *cluster, int label) {
    return cluster->weight * (cluster->label == label ? 1 - mixture->noise : mixture->noise);
}

lcs_confusion lcs_mixture_confusion(const lcs_mixture *mixture, const lcs_model *model,
                                    bool normalized) {
    lcs_confusion confusion = {0};
    for (size_t j = 0; j < mixture->count; j++) {
        const lcs_cluster *cluster = &mixture->clusters[j];
        double positive = lcs_cluster_positive(cluster, model, normalized);
        confusion.true_positive += share(mixture, cluster, 1) * positive;
        confusion.false_negative += share(mixture, cluster, 1) * (1 - positive);
        confusion.false_positive += share(mixture, cluster, -1) * positive;
        confusion.true_negative += share(mixture, cluster, -1) * (1 - positive);
    }
    return confusion;
}

double lcs_mixture_auc(const lcs_mixture *mixture, const lcs_model *model) {
    double ordered = 0, pairs = 0;
    for (size_t i = 0; i < mixture->count; i++) {
        normal high = score_on(&mixture->clusters[i], model);
        for (size_t j = 0; j < mixture->count; j++) {
            normal low = score_on(&mixture->clusters[j], model);
            normal lead = {high.mean - low.mean, hypot(high.deviation, low.deviation)};
            double chance = share(mixture, &mixture->clusters[i], 1) *
                            share(mixture, &mixture->clusters[j], -1);
            bool tied = lead.mean == 0 && lead.deviation == 0;
            ordered += chance * (tied ? 0.5 : lcs_normal_positive(lead.mean, lead.deviation));
            pairs += chance;
        }
    }
    return pairs > 0 ? ordered / pairs : NAN;
}

double lcs_mixture_loss(const lcs_mixture *mixture, const lcs_model *model, lcs_loss loss) {
    double expected = 0;
    for (size_t j = 0; j < mixture->count; j++) {
        const lcs_cluster *cluster = &mixture->clusters[j];
        normal score = score_on(cluster, model);
        for (int label = -1; label <= 1; label += 2)
            expected += share(mixture, cluster, label) *
                        lcs_normal_loss(loss, label * score.mean, score.deviation);
    }
    return expected;
}

/* An upper bound on the error that two clusters of opposite labels force on any classifier: that
 * of one plane between them. Summed over pairs it bounds the Bayes error without noise. */
static double overlap(const lcs_cluster *a, const lcs_cluster *b, lcs_model *direction) {
    for (size_t i = 0; i < direction->features; i++)
        direction->w[i] = a->mean[i] - b->mean[i];
    normal high = score_on(a, direction), low = score_on(b, direction);
    double crossing = lcs_normal_positive(low.mean - high.mean, high.deviation + low.deviation);
    return (a->weight + b->weight) * (high.mean > low.mean ? crossing : 0.5);
}

double lcs_mixture_bayes_accuracy(const lcs_mixture *mixture) {
    lcs_pool pool = {0};
    lcs_model direction = {.features = mixture->features,
                           .w = LCS_NEW(&pool, double, mixture->features)};
    double bound = direction.w ? 0 : INFINITY;
    for (size_t i = 0; direction.w && i < mixture->count; i++)
        for (size_t j = 0; j < i; j++)
            if (mixture->clusters[i].label != mixture->clusters[j].label)
                bound += overlap(&mixture->clusters[i], &mixture->clusters[j], &direction);
    lcs_pool_free(&pool);
    return bound < 1e-3 ? fmax(mixture->noise, 1 - mixture->noise) : NAN;
}
