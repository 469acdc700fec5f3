/* The keys that several learners have, and what solvers make of them. */
#ifndef LCS_LEARNER_KEYS_H
#define LCS_LEARNER_KEYS_H

#include "learner/learner.h"
#include "model/kernel_function.h"

// clang-format off
#define LCS_FREE_BIAS_PARAM \
    {.name = "bias", .type = LCS_CHOICE, .choices = LCS_CHOICES("free", "none"), \
     .role = LCS_ROLE_BIAS, .help = "whether the model has an intercept"}

#define LCS_GAP_TOLERANCE_PARAM \
    {.name = "tolerance", .above_min = true, .max = 1, .below_max = true, .fallback = "1e-6", \
     .help = "the relative duality gap to reach"}

/* The members that make a key `lambda`; its range, default and help vary by learner. */
#define LCS_LAMBDA_KEY .name = "lambda", .spells = "strength", .role = LCS_ROLE_LAMBDA

#define LCS_C_AND_COST_PARAMS \
    {.name = "C", .above_min = true, .spells = "strength", .role = LCS_ROLE_C, \
     .help = "L2 strength, as 1/lambda"}, \
    {.name = "cost", .above_min = true, .spells = "strength", .role = LCS_ROLE_COST, \
     .help = "L2 strength, as LIBSVM's weight per row: C/m"}

#define LCS_KERNEL_AND_GAMMA_PARAMS \
    {.name = "kernel", .type = LCS_CHOICE, .choices = LCS_CHOICES("linear", "gaussian"), \
     .help = "x.x', or exp(-gamma |x - x'|^2)"}, \
    {.name = "gamma", .above_min = true, .help = "the Gaussian kernel's inverse squared width"}
// clang-format on

/* The strength, however it is spelled. `rows` is their total weight. */
double lcs_config_lambda(const lcs_config *config, double rows);

lcs_objective lcs_config_objective(const lcs_config *config, lcs_loss loss, double rows);

/* The objective of each config, for a learner whose `objective` always returns true. */
void lcs_list_objectives(const lcs_config *const *configs, size_t count, double rows,
                         lcs_objective *objectives);

/* A `shares_run` for a learner whose one call serves a list of strengths. */
bool lcs_same_but_for_strength(const lcs_config *a, const lcs_config *b);

/* For a learner with the key `loss`, and `lipschitz` if that may be sigmoid. */
lcs_loss lcs_config_loss(const lcs_config *config);

/* For a learner with LCS_KERNEL_AND_GAMMA_PARAMS: its kernel, its `model_type` and its `check`. */
lcs_kernel lcs_config_kernel(const lcs_config *config);
const lcs_model_type *lcs_linear_or_kernel(const lcs_config *config, size_t classes);
lcs_status lcs_kernel_check_config(const lcs_config *config, lcs_error *error);

/* Fails with this code if `key` is off its default although the key `other` is not `choice`. */
#define LCS_INAPPLICABLE_KEY "inapplicable_key"
lcs_status lcs_config_check_applies(const lcs_config *config, const char *key, const char *other,
                                    const char *choice, lcs_error *error);

#endif
