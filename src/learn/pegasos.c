/* PEGASOS (Shalev-Shwartz, Singer and Srebro, 2007): stochastic descent at the rate 1/(lambda t) on
 * (lambda/2) |w|^2 + mean hinge loss, without a bias, for a linear or a Gaussian kernel. */
#include "learn/kernel/kernel.h"
#include "learn/online/descent.h"
#include "learn/registry.h"

static const lcs_param params[] = {
    {.name = "lambda", .above_min = true, .strength = true, .help = "L2 strength"},
    LCS_C_AND_COST_PARAMS,
    LCS_STEPS_AND_AVERAGE_PARAMS,
    LCS_KERNEL_AND_GAMMA_PARAMS,
    LCS_NORMALIZE_PARAM,
    {0}};

const lcs_learner lcs_pegasos = {
    .kind = {.name = "pegasos",
             .help = "stochastic descent on the SVM objective, linear or with a kernel",
             .params = params,
             .check = lcs_kernel_check_config},
    .order = LCS_ORDER_DRAWN,
    .fit = lcs_descent_fit,
    .cost = lcs_descent_cost,
    .shares_run = lcs_online_shares_run,
    .memory = lcs_descent_memory,
    .uses_kernel = lcs_descent_uses_kernel,
};
