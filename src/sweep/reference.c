#include "sweep/reference.h"

#include <math.h>
#include <stdio.h>

#include "core/label.h"
#include "learn/registry.h"
#include "sweep/samples.h"

/* The solver aims lower, so that small errors can be told apart, but this much is accepted. */
static const double accepted_gap = 1e-6;

static bool exact_objective(const lcs_config *config, size_t rows, lcs_objective *objective) {
    if (!lcs_learner_objective(config, rows, objective) || lcs_learner_uses_kernel(config))
        return false;
    lcs_loss_type loss = objective->loss.type;
    return loss == LCS_LOSS_SQUARED ||
           ((loss == LCS_LOSS_HINGE || loss == LCS_LOSS_LOG) && objective->lambda > 0);
}

static lcs_status choose_solver(const lcs_objective *objective, lcs_pool *pool, lcs_config *solver,
                                lcs_error *error) {
    static const char *const biases[] = {
        [LCS_BIAS_FREE] = "free", [LCS_BIAS_PENALIZED] = "penalized", [LCS_BIAS_NONE] = "none"};
    char label[128];
    snprintf(label, sizeof label, "%s lambda=%.17g bias=%s",
             objective->loss.type == LCS_LOSS_SQUARED ? "ridge"
             : objective->loss.type == LCS_LOSS_LOG   ? "svm tolerance=1e-9 loss=log"
                                                      : "svm tolerance=1e-9",
             objective->lambda, biases[objective->bias]);
    return lcs_label_parse(label, lcs_learner_find, pool, solver, error);
}

/* Always from a cold start, so that the optimum does not depend on which sizes came before. */
static lcs_status solve(lcs_reference *reference, lcs_rows rows, const lcs_control *control,
                        lcs_pool *pool, lcs_error *error) {
    lcs_config solver;
    LCS_TRY(choose_solver(&reference->objective, pool, &solver, error));
    lcs_fit fit;
    lcs_status status = lcs_view_fit(&(lcs_view){.train = rows, .sample = rows}, &solver, 0, 0,
                                     control, pool, &fit, error);
    reference->solved = status == LCS_OK;
    if (status == LCS_OK && (fit.converged || fit.gap <= accepted_gap))
        reference->optimum = fit.objective;
    return status;
}

lcs_status lcs_reference_solve(lcs_reference *reference, const lcs_config *config, lcs_rows rows,
                               const lcs_control *control, lcs_error *error) {
    lcs_objective objective;
    bool exact = exact_objective(config, rows.count, &objective);
    const lcs_objective *last = &reference->objective;
    if (exact && reference->solved && last->lambda == objective.lambda &&
        last->bias == objective.bias && last->loss.type == objective.loss.type)
        return LCS_OK;
    *reference = (lcs_reference){.objective = objective, .optimum = NAN};
    lcs_pool pool = {0};
    lcs_status status = exact ? solve(reference, rows, control, &pool, error) : LCS_OK;
    lcs_pool_free(&pool);
    return status;
}

double lcs_reference_cost(const lcs_config *config, const lcs_shape *shape) {
    lcs_objective objective;
    lcs_config solver;
    lcs_pool pool = {0};
    lcs_error unused;
    lcs_shape cold = *shape;
    cold.warm = false;
    double cost = 0;
    if (exact_objective(config, shape->rows, &objective) &&
        choose_solver(&objective, &pool, &solver, &unused) == LCS_OK)
        cost = lcs_config_learner(&solver)->cost((const lcs_config *[]){&solver}, 1, &cold);
    lcs_pool_free(&pool);
    return cost;
}
