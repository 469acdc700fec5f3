/* Stochastic subgradient descent in a kernel's feature space, shared by pegasos and the zero-one
 * learners. With d = y times minus the loss's slope at the drawn row, step t is
 *     strong:      w = (1 - 1/t) w + d x / (lambda t), then shrunk to |w|^2 <= 1/lambda
 *     decreasing:  w = w + d x / sqrt(lambda t)
 *     constant:    w = w + 2 d x / sqrt(lambda T), for a run of T steps. */
#ifndef LCS_LEARN_ONLINE_DESCENT_H
#define LCS_LEARN_ONLINE_DESCENT_H

#include "learn/online/iterate.h"
#include "learn/online/run.h"

typedef enum {
    LCS_SCHEDULE_STRONG,
    LCS_SCHEDULE_DECREASING,
    LCS_SCHEDULE_CONSTANT
} lcs_schedule;

typedef struct {
    lcs_rows rows;
    lcs_loss loss;
    lcs_schedule schedule;
    double lambda, horizon;
    double offset;    /* the model's b, which is not learned */
    double *diagonal; /* K(x, x) of each row */
    double largest_diagonal;
    lcs_iterate w;
    double squared_norm, steps;
    lcs_regret_sums tally;
} lcs_descent;

/* Begins a step on row i, given v.x, and returns the multiple of that row which the caller must add
 * to v. lcs_iterate_count then ends the step. */
double lcs_descent_step(lcs_descent *self, size_t i, double v_dot_x);

/* Members of lcs_learner. */
lcs_status lcs_descent_fit(const lcs_problem *problem, lcs_fit *fits, lcs_error *error);
double lcs_descent_cost(const lcs_config *const *configs, size_t count, const lcs_shape *shape);
double lcs_descent_memory(const lcs_config *config, const lcs_shape *shape);
bool lcs_descent_uses_kernel(const lcs_config *config);

#endif
