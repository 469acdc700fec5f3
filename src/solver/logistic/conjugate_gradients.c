/* Newton's system, by preconditioned conjugate gradients. A new factor is made once the iterations
 * that it would have saved have cost as much as it does. That is never much worse than the better
 * of factoring always and never, whatever the data's conditioning. */
#include <math.h>
#include <string.h>

#include "solver/logistic/state.h"

enum {
    MAX_ITERATIONS = 5000 /* Newton's method goes on from wherever these end */
};

/* What a system usually takes with a fresh factor of each kind. */
static const double usual_iterations[LCS_FACTOR_KINDS] = {12, 3};

/* What one system has cost since it last had a new factor. */
typedef struct {
    lcs_logistic_costs costs;
    double spent;
    bool has_blocks, has_whole; /* of this very Hessian */
} account;

static void remove_shifts(const lcs_logistic_state *self, double *v) {
    for (size_t j = 0; j < self->x.count && lcs_logistic_sums_to_zero(self, j); j++) {
        double sum = 0;
        for (size_t at = j; at < self->entries; at += self->x.count)
            sum += v[at];
        for (size_t at = j; at < self->entries; at += self->x.count)
            v[at] -= sum / (double)self->softmax.width;
    }
}

static void multiply(const lcs_logistic_state *self, const double *v, double *out) {
    lcs_columns_hessian_times(&self->x, &self->softmax, v, self->free, self->spare_scores[0], out);
    LCS_FOR_ENTRIES(self, j, at) {
        out[at] += lcs_logistic_ridge(self, j, at) * v[at];
    }
}

/* Returns the residual's squared length, as the preconditioner measures it. */
static double precondition(const lcs_logistic_state *self, double *residual, double *out) {
    remove_shifts(self, residual);
    lcs_logistic_precondition(self, residual, out);
    remove_shifts(self, out);
    return lcs_dot(residual, out, self->entries);
}

static void charge_iteration(lcs_hessian_factor *factor, account *system) {
    double cost = system->costs.product + system->costs.old_solve;
    system->spent += cost;
    for (lcs_factor_kind kind = 0; kind < LCS_FACTOR_KINDS; kind++) {
        double usual =
            usual_iterations[kind] * (system->costs.product + system->costs.new_solve[kind]);
        factor->wasted[kind] += fmax(0, fmin(cost, system->spent - usual));
    }
}

static lcs_status factor_if_due(lcs_logistic_state *self, account *system, bool *made,
                                lcs_error *error) {
    lcs_hessian_factor *factor = &self->factor;
    bool whole = factor->wasted[LCS_WHOLE_HESSIAN] > system->costs.build[LCS_WHOLE_HESSIAN];
    *made = whole || (!system->has_blocks &&
                      factor->wasted[LCS_BY_CLASS] > system->costs.build[LCS_BY_CLASS]);
    if (!*made)
        return LCS_OK;
    /* If a factor of this very Hessian was slow, its sample of terms was too small. */
    factor->thoroughness = fmin(factor->thoroughness * (system->has_whole ? 4 : 1), 1e9);
    LCS_TRY(lcs_logistic_factor(self, whole ? LCS_WHOLE_HESSIAN : LCS_BY_CLASS, error));
    factor->wasted[LCS_BY_CLASS] = factor->wasted[factor->kind] = 0;
    *system = (account){lcs_logistic_costs_of(self), .has_blocks = true, .has_whole = whole};
    return LCS_OK;
}

lcs_status lcs_logistic_solve(lcs_logistic_state *self, double *residual, double forcing,
                              double enough, double *out, lcs_error *error) {
    account system = {.costs = lcs_logistic_costs_of(self)};
    size_t n = self->entries;
    double *direction = self->spare[0], *other = self->spare[1];
    double size = precondition(self, residual, direction), target = forcing * forcing * size;
    for (size_t iteration = 0; iteration < MAX_ITERATIONS && size > target; iteration++) {
        LCS_TRY(lcs_control_check(self->control, error));
        bool restart;
        LCS_TRY(factor_if_due(self, &system, &restart, error));
        if (restart) {
            size = precondition(self, residual, direction);
            target = forcing * forcing * size;
        }
        multiply(self, direction, other);
        double curvature = lcs_dot(direction, other, n);
        if (!(curvature > 0))
            break;
        lcs_axpy(size / curvature, direction, out, n);
        lcs_axpy(-size / curvature, other, residual, n);
        charge_iteration(&self->factor, &system);
        if (lcs_squares(1, residual, n) < enough)
            break;
        double last_size = size;
        size = precondition(self, residual, other);
        lcs_scale(size / last_size, direction, direction, n);
        lcs_axpy(1, other, direction, n);
    }
    return LCS_OK;
}
