/* Kernels as learners name them, and the rows that they accept. */
#ifndef LCS_LEARN_KERNEL_KERNEL_H
#define LCS_LEARN_KERNEL_KERNEL_H

#include "learn/learner.h"

#define LCS_KERNEL_AND_GAMMA_PARAMS                                                                \
    {.name = "kernel",                                                                             \
     .type = LCS_CHOICE,                                                                           \
     .choices = LCS_CHOICES("linear", "gaussian"),                                                 \
     .help = "x.x', or exp(-gamma |x - x'|^2)"},                                                   \
    {                                                                                              \
        .name = "gamma", .above_min = true, .help = "the Gaussian kernel's inverse squared width"  \
    }

/* From the keys `gamma` and `nu`, where the learner has them. */
lcs_kernel lcs_config_kernel(const lcs_config *config);

/* `gamma` must be given with kernel=gaussian, and only with it. */
lcs_status lcs_kernel_check_config(const lcs_config *config, lcs_error *error);

/* The lifted linear kernel needs rows no longer than 1. `role` is "training" or "test". */
lcs_status lcs_kernel_check_rows(lcs_kernel kernel, lcs_rows rows, const char *role,
                                 lcs_error *error);

/* K(x, x) */
double lcs_kernel_diagonal(lcs_kernel kernel, const lcs_row *row);

/* Likely seconds for one entry. */
double lcs_kernel_entry_cost(const lcs_shape *shape);

static inline double lcs_kernel_lift(lcs_kernel kernel, double base) {
    return kernel.nu != 0 ? 1 / (1 - kernel.nu * base) : base;
}

static inline bool lcs_kernel_equal(lcs_kernel a, lcs_kernel b) {
    return a.gamma == b.gamma && a.nu == b.nu;
}

#endif
