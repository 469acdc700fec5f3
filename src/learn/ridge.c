/* Ridge regression on the labels: the minimum of (lambda/2) |w|^2 + mean (score - y)^2 / 2. At
 * lambda = 0 it is the least-squares fit with the shortest w, which has no duality gap. */
#include "learn/exact/least_squares.h"
#include "learn/exact/solve.h"
#include "learn/registry.h"

static bool unregularized(const lcs_config *config) {
    return lcs_config_number(config, "lambda") == 0;
}

static bool objective(const lcs_config *config, size_t rows, lcs_objective *minimized) {
    (void)config;
    (void)rows;
    minimized->loss.type = LCS_LOSS_SQUARED;
    return true;
}

static lcs_status fit(const lcs_problem *problem, lcs_fit *fits, lcs_error *error) {
    bool plain = unregularized(problem->configs[0]);
    return lcs_exact_run(problem, plain ? lcs_solve_least_squares : lcs_solve_certified, fits,
                         error);
}

static double cost(const lcs_config *const *configs, size_t count, const lcs_shape *shape) {
    (void)count;
    return unregularized(configs[0]) ? lcs_least_squares_cost(shape)
                                     : lcs_exact_cost(configs[0], shape);
}

static double memory(const lcs_config *config, const lcs_shape *shape) {
    return unregularized(config) ? lcs_least_squares_memory(shape) : lcs_exact_memory(shape);
}

static const lcs_param params[] = {
    {.name = "lambda", .strength = true, .help = "L2 strength; 0 gives the minimum-norm fit"},
    LCS_C_AND_COST_PARAMS,
    LCS_FREE_BIAS_PARAM,
    LCS_NORMALIZE_PARAM,
    {0}};

const lcs_learner lcs_ridge = {
    .kind = {.name = "ridge",
             .help = "least squares on the labels, with an L2 penalty",
             .params = params},
    .order = LCS_ORDER_IGNORED,
    .fit = fit,
    .cost = cost,
    .memory = memory,
    .objective = objective,
};
