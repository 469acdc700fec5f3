/* The one-slack cutting-plane method for |w|^2 / 2 + C mean hinge loss (Joachims, "Training linear
 * SVMs in linear time", 2006), which SVM-perf uses.
 *
 * Each round adds the plane that touches the mean loss at w, and moves w to the minimum over the
 * planes so far. Their dual is a lower bound on the optimum however roughly it is solved, and the
 * method stops at the first w whose objective is within C epsilon of that bound. */
#include <math.h>
#include <string.h>

#include "learn/exact/certificate.h"
#include "learn/exact/planes.h"
#include "learn/registry.h"

enum {
    MOST_ROUNDS = 200000,
    PATIENCE = 100 /* rounds that may fail to raise the bound */
};

/* Writes the slope of the plane that touches at w, sets the objective, and returns the offset. */
static double touch(lcs_exact *exact, const double *w, double *slope) {
    double loss = 0, inside = 0, rows = (double)exact->rows.count;
    memset(slope, 0, exact->width * sizeof *slope);
    for (size_t i = 0; i < exact->rows.count; i++) {
        double margin = lcs_exact_margin(exact, i, w);
        if (margin >= 1)
            continue;
        loss += 1 - margin;
        inside++;
        lcs_exact_add_row(exact, i, 1 / rows, slope);
    }
    exact->primal = 0.5 * lcs_exact_inner(exact, w, w) + exact->bound * loss;
    return inside / rows;
}

/* Gives w to each fit that has no model yet and is content with it, or must be. */
static lcs_status keep_models(const lcs_exact *exact, const lcs_problem *problem, bool last,
                              lcs_fit *fits, size_t *open, lcs_error *error) {
    double excess = fabs(exact->primal - exact->dual) * exact->objective.lambda;
    for (size_t k = 0; k < problem->config_count; k++) {
        bool content = excess <= lcs_config_number(problem->configs[k], "epsilon");
        if (fits[k].model.w || !(content || last))
            continue;
        fits[k].converged = content;
        fits[k].gap = lcs_exact_gap(exact);
        LCS_TRY(lcs_exact_report(exact, exact->best, problem, &fits[k], error));
        --*open;
    }
    return LCS_OK;
}

static size_t capacity(const lcs_shape *shape) {
    return lcs_planes_capacity(LCS_MIN(shape->rows, shape->features), shape->features + 1);
}

static lcs_status cut(lcs_exact *exact, const lcs_problem *problem, lcs_fit *fits,
                      lcs_error *error) {
    lcs_planes planes = lcs_planes_new(capacity(&exact->shape), exact->width,
                                       1 / exact->objective.lambda, exact->pool);
    LCS_TRY(lcs_pool_check(exact->pool, error));
    LCS_TRY(lcs_exact_check_lengths(exact, error));
    double *w = exact->best, *slope = exact->scratch.w;
    for (size_t open = problem->config_count, idle = 0;; exact->iterations++) {
        LCS_TRY(lcs_control_check(exact->control, error));
        double offset = touch(exact, w, slope);
        bool last = idle == PATIENCE || exact->iterations == MOST_ROUNDS;
        LCS_TRY(keep_models(exact, problem, last, fits, &open, error));
        if (open == 0)
            return LCS_OK;
        double dual = lcs_planes_add(&planes, slope, offset, w);
        idle = dual > exact->dual ? 0 : idle + 1;
        exact->dual = fmax(dual, exact->dual);
    }
}

static lcs_status fit(const lcs_problem *problem, lcs_fit *fits, lcs_error *error) {
    return lcs_exact_run(problem, cut, fits, error);
}

static double cost(const lcs_config *const *configs, size_t count, const lcs_shape *shape) {
    double epsilon = INFINITY, lambda = lcs_config_objective(configs[0], shape->rows).lambda;
    for (size_t k = 0; k < count; k++)
        epsilon = fmin(epsilon, lcs_config_number(configs[k], "epsilon"));
    double rounds = fmin(5 + pow(lambda * epsilon, -1.0 / 3), 50 * (double)capacity(shape));
    double planes = fmin(rounds, (double)capacity(shape));
    return rounds * (1.5 * lcs_pass_seconds(shape) +
                     2e-10 * planes * ((double)shape->features + 10 * planes));
}

static double memory(const lcs_config *config, const lcs_shape *shape) {
    (void)config;
    double planes = (double)capacity(shape);
    return sizeof(double) *
           ((planes + 4) * ((double)shape->features + 2 * planes) + 2 * (double)shape->rows);
}

static bool shares_run(const lcs_config *a, const lcs_config *b) {
    return lcs_config_same_except(a, b, LCS_CHOICES("epsilon"));
}

static const lcs_param params[] = {
    {.name = "lambda", .above_min = true, .strength = true, .help = "L2 strength"},
    LCS_C_AND_COST_PARAMS,
    {.name = "bias",
     .type = LCS_CHOICE,
     .choices = LCS_CHOICES("penalized", "none"),
     .help = "the intercept: inside the norm, or absent"},
    {.name = "epsilon",
     .above_min = true,
     .fallback = "0.001",
     .help = "how far above the optimum to stop, in mean hinge loss; a list of them is one run"},
    LCS_NORMALIZE_PARAM,
    {0}};

const lcs_learner lcs_cutting_plane = {
    .kind = {.name = "cutting-plane",
             .help = "the one-slack method of SVM-perf, stopped within epsilon of the optimum",
             .params = params},
    .order = LCS_ORDER_IGNORED,
    .fit = fit,
    .cost = cost,
    .shares_run = shares_run,
    .memory = memory,
};
