/* The certified optimum of an L2 objective with the hinge, log or squared loss, by whichever
 * methods suit the problem's shape. */
#ifndef LCS_LEARN_EXACT_SOLVE_H
#define LCS_LEARN_EXACT_SOLVE_H

#include "learn/exact/problem.h"

/* Reaches the key `tolerance`, or 1e-9 where there is none. A learner that declares `warm_starts`
 * starts from the chain, and leaves its answer there. */
lcs_exact_solver lcs_solve_certified;

double lcs_exact_cost(const lcs_config *config, const lcs_shape *shape);
double lcs_exact_memory(const lcs_shape *shape);

#endif
