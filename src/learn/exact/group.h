/* An exact step in a few multipliers together. Coordinate descent crawls where rows nearly repeat
 * or depend on each other, and such rows show themselves by the steady drift of their multipliers.
 */
#ifndef LCS_LEARN_EXACT_GROUP_H
#define LCS_LEARN_EXACT_GROUP_H

#include "learn/exact/factor.h"
#include "learn/exact/problem.h"

typedef struct {
    size_t count;
    uint32_t *rows;
    double *alpha; /* the new multipliers of those rows */

    lcs_factor factor;
    size_t *moving; /* places in `rows` */
    double *step, *slope, *dense_row;
} lcs_group;

lcs_group lcs_group_new(const lcs_exact *exact, size_t capacity, lcs_pool *pool);

/* Raises the dual over the group's rows until it can rise no more without one of them leaving a
 * bound that it has reached. The bias counts as a feature whose square is `bias_weight`. */
void lcs_group_solve(lcs_group *group, const lcs_exact *exact, const double *w, const double *alpha,
                     double bias_weight);

#endif
