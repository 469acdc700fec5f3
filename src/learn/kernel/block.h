/* The dual of the kernel svm in a block of its variables, with the others held fixed. */
#ifndef LCS_LEARN_KERNEL_BLOCK_H
#define LCS_LEARN_KERNEL_BLOCK_H

#include "learn/learner.h"

typedef struct {
    size_t size;
    lcs_objective objective;
    double cost;      /* 1/(lambda m): a row's coefficient is cost y beta */
    double tolerance; /* of the whole fit */
    size_t all_rows;
    double beta_outside, y_beta_outside; /* sums over the other rows */
    double *label, *margin;              /* at the present beta and b */
    double *kernel;                      /* size by size; overwritten */
    double *beta;                        /* replaced by the solution */
} lcs_dual_block;

/* The solution is always feasible, and as accurate as rounding allows or the tolerance needs. */
lcs_status lcs_dual_block_solve(lcs_dual_block *block, const lcs_control *control,
                                lcs_error *error);

#endif
