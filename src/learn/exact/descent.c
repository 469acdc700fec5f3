/* Dual coordinate descent with shrinking (Hsieh et al., 2008), for the hinge loss on many sparse
 * rows, where no factor is affordable.
 *
 * A free bias is handled by the method of multipliers: b follows rho sum y_i alpha_i as a penalised
 * one would, and after each pass it moves by that much again, until the sum is 0. */
#include <math.h>
#include <string.h>

#include "core/random.h"
#include "learn/exact/methods.h"

typedef struct {
    lcs_exact *exact;
    double *w, *alpha;
    double bias_weight, imbalance;
    double *curvature;
    uint32_t *order; /* the first `active` rows are still visited */
    size_t active;
    double shrink_above;
    lcs_stream stream;
    double visits;
} descent;

static inline void set_multiplier(descent *state, size_t i, double alpha) {
    const lcs_row *row = &state->exact->rows.row[i];
    double change = (alpha - state->alpha[i]) * row->label;
    state->alpha[i] = alpha;
    lcs_row_axpy(row, change, state->w);
    state->w[state->exact->rows.features] += state->bias_weight * change;
    state->imbalance += change;
}

static void swap(uint32_t *order, size_t a, size_t b) {
    uint32_t kept = order[a];
    order[a] = order[b];
    order[b] = kept;
}

/* Visits the active rows in random order, and returns the largest violation of optimality. */
static double pass(descent *state) {
    const lcs_exact *exact = state->exact;
    double worst = 0;
    for (size_t k = state->active; k > 1; k--)
        swap(state->order, k - 1, lcs_stream_below(&state->stream, (uint32_t)k));
    state->visits += (double)state->active;
    for (size_t k = state->active; k-- > 0;) {
        size_t i = state->order[k];
        double alpha = state->alpha[i], slack = lcs_exact_margin(exact, i, state->w) - 1;
        if (slack >= 0 ? alpha == 0 : alpha == exact->bound) {
            if (fabs(slack) > state->shrink_above)
                swap(state->order, k, --state->active);
            continue;
        }
        worst = LCS_MAX(worst, fabs(slack));
        double wanted = alpha - slack / state->curvature[i];
        set_multiplier(state, i, LCS_MIN(LCS_MAX(wanted, 0), exact->bound));
    }
    if (lcs_exact_free_bias(exact))
        state->w[exact->rows.features] += state->bias_weight * state->imbalance;
    state->shrink_above = worst;
    return worst;
}

static lcs_status start(descent *state, lcs_error *error) {
    const lcs_exact *exact = state->exact;
    double b = state->w[exact->rows.features];
    memset(state->w, 0, exact->width * sizeof *state->w);
    for (uint32_t i = 0; i < exact->rows.count; i++) {
        state->order[i] = i;
        state->curvature[i] = lcs_row_squared_norm(&exact->rows.row[i]) + state->bias_weight;
        if (!isfinite(state->curvature[i]))
            return lcs_overflowed(error);
        double alpha = state->alpha[i];
        state->alpha[i] = 0;
        if (alpha > 0)
            set_multiplier(state, i, LCS_MIN(alpha, exact->bound));
    }
    if (lcs_exact_free_bias(exact))
        state->w[exact->rows.features] = b;
    return LCS_OK;
}

static lcs_status iterate(descent *state, double budget, lcs_error *error) {
    lcs_exact *exact = state->exact;
    double rows = (double)exact->rows.count, goal = 1e-2;
    double most_visits = rows * budget / (2 * lcs_pass_seconds(&exact->shape));
    LCS_TRY(start(state, error));
    while (true) {
        state->active = exact->rows.count;
        state->shrink_above = INFINITY;
        double worst, until = fmin(most_visits, 2 * state->visits + 50 * rows);
        do {
            LCS_TRY(lcs_control_check(exact->control, error));
            worst = pass(state);
            exact->iterations++;
        } while (worst > goal && state->visits < until);
        if (lcs_exact_offer(exact, state->w, state->alpha) || state->visits >= most_visits)
            return LCS_OK;
        goal = worst * fmax(0.01, 0.5 * exact->tolerance / lcs_exact_gap(exact));
    }
}

lcs_status lcs_solve_by_descent(lcs_exact *exact, lcs_point *point, double budget,
                                lcs_error *error) {
    size_t count = exact->rows.count;
    lcs_pool pool = {0};
    descent state = {.exact = exact,
                     .w = point->w,
                     .alpha = point->alpha,
                     .bias_weight =
                         lcs_exact_bias_weight(exact) * (lcs_exact_free_bias(exact) ? 0.02 : 1),
                     .curvature = LCS_NEW(&pool, double, count),
                     .order = LCS_NEW(&pool, uint32_t, count),
                     .stream = lcs_stream_open(0, LCS_STREAM_SOLVER, count, 0)};
    lcs_status status = lcs_pool_check(&pool, error);
    if (status == LCS_OK)
        status = iterate(&state, budget, error);
    for (size_t i = 0; i < count; i++)
        point->on_margin[i] = point->alpha[i] > 0 && point->alpha[i] < exact->bound;
    lcs_pool_free(&pool);
    return status;
}
