/* The exact svm with the Gaussian kernel: members of lcs_learner, for kernel=gaussian. */
#ifndef LCS_LEARN_KERNEL_SVM_H
#define LCS_LEARN_KERNEL_SVM_H

#include "learn/learner.h"

/* Reads the keys `gamma`, `tolerance`, `loss`, `bias` and the strength. No fit depends on another,
 * or on the chain. */
lcs_status lcs_kernel_svm_fit(const lcs_problem *problem, lcs_fit *fits, lcs_error *error);
double lcs_kernel_svm_cost(const lcs_config *const *configs, size_t count, const lcs_shape *shape);
double lcs_kernel_svm_memory(const lcs_config *config, const lcs_shape *shape);

#endif
