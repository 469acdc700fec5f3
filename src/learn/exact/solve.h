/* The certified optimum of an L2 objective with the hinge, log or squared loss, by whichever
 * methods suit the problem's shape. */
#ifndef LCS_LEARN_EXACT_SOLVE_H
#define LCS_LEARN_EXACT_SOLVE_H

#include "learn/learner.h"

/* With `warm` it starts from the chain, and leaves its answer there. */
lcs_status lcs_exact_fit(const lcs_problem *problem, lcs_loss loss, double tolerance, bool warm,
                         lcs_fit *fit, lcs_error *error);

double lcs_exact_cost(const lcs_objective *objective, const lcs_shape *shape);
double lcs_exact_memory(const lcs_config *config, const lcs_shape *shape);

#endif
