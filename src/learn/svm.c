/* The exact minimum of (lambda/2) |w|^2 + mean loss, with the hinge or the log loss. It stops when
 * the relative duality gap over all rows is within `tolerance`. */
#include "learn/kernel/svm.h"
#include "learn/exact/solve.h"
#include "learn/kernel/kernel.h"

#include "learn/registry.h"

static bool uses_kernel(const lcs_config *config) {
    return lcs_config_is(config, "kernel", "gaussian");
}

static lcs_status fit(const lcs_problem *problem, lcs_fit *fits, lcs_error *error) {
    if (uses_kernel(problem->configs[0]))
        return lcs_kernel_svm_fit(problem, fits, error);
    return lcs_exact_run(problem, lcs_solve_certified, fits, error);
}

static double cost(const lcs_config *const *configs, size_t count, const lcs_shape *shape) {
    if (uses_kernel(configs[0]))
        return lcs_kernel_svm_cost(configs, count, shape);
    return lcs_exact_cost(configs[0], shape);
}

static double memory(const lcs_config *config, const lcs_shape *shape) {
    return uses_kernel(config) ? lcs_kernel_svm_memory(config, shape) : lcs_exact_memory(shape);
}

static const lcs_param params[] = {
    {.name = "lambda", .above_min = true, .strength = true, .help = "L2 strength"},
    LCS_C_AND_COST_PARAMS,
    {.name = "bias",
     .type = LCS_CHOICE,
     .choices = LCS_CHOICES("free", "penalized", "none"),
     .help = "the intercept: outside the norm, inside it, or absent"},
    {.name = "loss",
     .type = LCS_CHOICE,
     .choices = LCS_CHOICES("hinge", "log"),
     .help = "the loss of a row's margin"},
    {.name = "tolerance",
     .above_min = true,
     .max = 1,
     .below_max = true,
     .fallback = "1e-6",
     .help = "the relative duality gap to reach"},
    LCS_KERNEL_AND_GAMMA_PARAMS,
    LCS_NORMALIZE_PARAM,
    {0}};

const lcs_learner lcs_svm = {
    .kind = {.name = "svm",
             .help = "the exact optimum, certified by a duality gap",
             .params = params,
             .check = lcs_kernel_check_config},
    .order = LCS_ORDER_IGNORED,
    .warm_starts = true,
    .fit = fit,
    .cost = cost,
    .memory = memory,
    .uses_kernel = uses_kernel,
};
