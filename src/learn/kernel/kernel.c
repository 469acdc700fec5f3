#include "learn/kernel/kernel.h"

#include <math.h>

lcs_kernel lcs_config_kernel(const lcs_config *config) {
    double gamma = lcs_config_number(config, "gamma"), nu = lcs_config_number(config, "nu");
    return (lcs_kernel){isnan(gamma) ? 0 : gamma, isnan(nu) ? 0 : nu};
}

lcs_status lcs_kernel_check_config(const lcs_config *config, lcs_error *error) {
    bool gaussian = lcs_config_is(config, "kernel", "gaussian");
    if (gaussian && !lcs_config_given(config, "gamma"))
        return LCS_FAIL(error, LCS_BAD_INPUT, "kernel is gaussian, which needs gamma; add it");
    if (!gaussian && lcs_config_given(config, "gamma"))
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "gamma applies only to kernel=gaussian; remove it or change the kernel");
    return LCS_OK;
}

lcs_status lcs_kernel_check_rows(lcs_kernel kernel, lcs_rows rows, const char *role,
                                 lcs_error *error) {
    if (kernel.nu == 0 || kernel.gamma != 0)
        return LCS_OK;
    /* Unit rows that were printed to a few digits pass, as long as nu k stays clear of 1. */
    double limit = 1 + fmin(1e-4, (1 - kernel.nu) / 2);
    for (size_t i = 0; i < rows.count; i++) {
        double squared = lcs_row_squared_norm(&rows.row[i]);
        if (!(squared <= limit))
            return LCS_FAIL(error, LCS_BAD_INPUT,
                            "a %s row has length %.6g, but the lifted linear kernel needs at most "
                            "1; set normalize=true, or use kernel=gaussian",
                            role, sqrt(squared));
    }
    return LCS_OK;
}

double lcs_kernel_diagonal(lcs_kernel kernel, const lcs_row *row) {
    return lcs_kernel_lift(kernel, kernel.gamma != 0 ? 1 : lcs_row_squared_norm(row));
}

double lcs_kernel_entry_cost(const lcs_shape *shape) {
    return 1e-9 * (0.8 + 0.04 * shape->values_per_row);
}
