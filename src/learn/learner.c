#include "learn/learner.h"

#include <math.h>

lcs_objective lcs_config_objective(const lcs_config *config, size_t rows) {
    lcs_objective objective = {.loss = lcs_config_loss(config),
                               .lambda = lcs_config_number(config, "lambda"),
                               .bias = LCS_BIAS_NONE};
    if (lcs_config_given(config, "C"))
        objective.lambda = 1 / lcs_config_number(config, "C");
    if (lcs_config_given(config, "cost"))
        objective.lambda = 1 / (lcs_config_number(config, "cost") * (double)rows);
    if (lcs_config_is(config, "bias", "free"))
        objective.bias = LCS_BIAS_FREE;
    if (lcs_config_is(config, "bias", "penalized"))
        objective.bias = LCS_BIAS_PENALIZED;
    return objective;
}

bool lcs_learner_uses_kernel(const lcs_config *config) {
    const lcs_learner *learner = lcs_config_learner(config);
    return learner->uses_kernel && learner->uses_kernel(config);
}

bool lcs_learner_objective(const lcs_config *config, size_t rows, lcs_objective *objective) {
    const lcs_learner *learner = lcs_config_learner(config);
    *objective = lcs_config_objective(config, rows);
    return !learner->objective || learner->objective(config, rows, objective);
}

double lcs_learner_memory(const lcs_config *config, const lcs_shape *shape) {
    const lcs_learner *learner = lcs_config_learner(config);
    if (learner->memory)
        return learner->memory(config, shape);
    return 4 * sizeof(double) * (double)(shape->features + shape->rows);
}

lcs_status lcs_learner_fit(const lcs_problem *problem, lcs_fit *fits, lcs_error *error) {
    for (size_t k = 0; k < problem->config_count; k++)
        fits[k] = (lcs_fit){.model.features = problem->rows.features,
                            .objective = NAN,
                            .train_accuracy = NAN,
                            .weight_norm = NAN,
                            .gap = NAN,
                            .eta0 = NAN,
                            .regret = NAN,
                            .regret_bound = NAN,
                            .converged = true};
    LCS_TRY(lcs_control_check(problem->control, error));
    return lcs_config_learner(problem->configs[0])->fit(problem, fits, error);
}

lcs_status lcs_fit_check(const lcs_fit *fit, lcs_error *error) {
    if (isfinite(fit->model.b) && isfinite(fit->weight_norm) &&
        (isfinite(fit->objective) || fit->lacks_objective))
        return LCS_OK;
    return LCS_FAIL(error, LCS_NOT_FINITE,
                    "the fit overflowed; scale the data, or set normalize=true");
}

lcs_status lcs_fit_start_linear(const lcs_problem *problem, lcs_fit *fit, lcs_error *error) {
    fit->model.w = LCS_NEW(problem->results, double, problem->rows.features);
    return lcs_pool_check(problem->results, error);
}

lcs_status lcs_fit_start_kernel(const lcs_problem *problem, lcs_kernel kernel, lcs_fit *fit,
                                lcs_error *error) {
    fit->model.kernel = kernel;
    fit->model.support = problem->rows;
    fit->model.coefficients = LCS_NEW(problem->results, double, problem->rows.count);
    return lcs_pool_check(problem->results, error);
}

typedef struct {
    double loss;
    size_t right;
} totals;

static void add_row(totals *so_far, lcs_loss loss, int label, double score) {
    so_far->loss += isfinite(score) ? lcs_loss_value(loss, label * score) : NAN;
    so_far->right += (score > 0) == (label > 0);
}

static void set_measures(lcs_fit *fit, totals all, size_t rows, double regulariser) {
    fit->objective = regulariser + all.loss / (double)rows;
    fit->train_accuracy = (double)all.right / (double)rows;
}

void lcs_fit_measure_scores(lcs_fit *fit, lcs_rows rows, const double *scores, lcs_loss loss,
                            double regulariser) {
    totals all = {0};
    for (size_t i = 0; i < rows.count; i++)
        add_row(&all, loss, rows.row[i].label, scores[i]);
    set_measures(fit, all, rows.count, regulariser);
}

void lcs_fit_measure_linear(lcs_fit *fit, lcs_rows rows, const lcs_objective *objective) {
    const lcs_model *model = &fit->model;
    totals all = {0};
    for (size_t i = 0; i < rows.count; i++)
        add_row(&all, objective->loss, rows.row[i].label,
                lcs_row_dot(&rows.row[i], model->w) + model->b);
    double squared = lcs_dot(model->w, model->w, model->features);
    fit->weight_norm = sqrt(squared);
    if (objective->bias == LCS_BIAS_PENALIZED)
        squared += model->b * model->b;
    set_measures(fit, all, rows.count, 0.5 * objective->lambda * squared);
}

void lcs_slot_clear(lcs_slot *slot) {
    if (slot->data)
        slot->destroy(slot->data);
    *slot = (lcs_slot){0};
}
