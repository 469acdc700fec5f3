/* The convex route to the zero-one loss (Shalev-Shwartz, Shamir and Sridharan, 2010): stochastic
 * descent on the mean of |f - z|, for labels z of 0 or 1, over the lifted kernel 1 / (1 - nu k).
 * zeroone-reg adds (lambda/2) |w|^2; for zeroone, lambda only sets the step. The models store
 * f - 1/2. */
#include "learn/kernel/kernel.h"
#include "learn/online/descent.h"
#include "learn/registry.h"

#define SHARED_PARAMS                                                                              \
    LCS_STEPS_AND_AVERAGE_PARAMS, LCS_KERNEL_AND_GAMMA_PARAMS,                                     \
        {.name = "nu",                                                                             \
         .above_min = true,                                                                        \
         .max = 1,                                                                                 \
         .below_max = true,                                                                        \
         .fallback = "0.5",                                                                        \
         .help = "the kernel k is lifted to 1 / (1 - nu k)"},                                      \
        LCS_NORMALIZE_PARAM

static const lcs_param plain_params[] = {
    {.name = "lambda",
     .above_min = true,
     .required = true,
     .help = "sets the step; 1/lambda is a guess at |w|^2"},
    {.name = "schedule",
     .type = LCS_CHOICE,
     .choices = LCS_CHOICES("decreasing", "constant"),
     .help = "the step: 1/sqrt(lambda t), or 2/sqrt(lambda steps)"},
    SHARED_PARAMS,
    {0}};

static const lcs_param regularised_params[] = {
    {.name = "lambda", .above_min = true, .required = true, .help = "L2 strength"},
    SHARED_PARAMS,
    {0}};

/* No exact solver has this loss. */
static bool objective(const lcs_config *config, size_t rows, lcs_objective *result) {
    (void)rows;
    result->loss.type = LCS_LOSS_ABSOLUTE;
    if (config->kind == &lcs_zeroone.kind)
        result->lambda = 0;
    return false;
}

#define SHARED_MEMBERS                                                                             \
    .order = LCS_ORDER_DRAWN, .fit = lcs_descent_fit, .cost = lcs_descent_cost,                    \
    .shares_run = lcs_online_shares_run, .memory = lcs_descent_memory,                             \
    .uses_kernel = lcs_descent_uses_kernel, .objective = objective

const lcs_learner lcs_zeroone = {.kind = {.name = "zeroone",
                                          .help = "absolute loss over the lifted kernel",
                                          .params = plain_params,
                                          .check = lcs_kernel_check_config},
                                 SHARED_MEMBERS};

const lcs_learner lcs_zeroone_reg = {
    .kind = {.name = "zeroone-reg",
             .help = "absolute loss over the lifted kernel, with an L2 regulariser",
             .params = regularised_params,
             .check = lcs_kernel_check_config},
    SHARED_MEMBERS};
