/* A trial of a rate is one pass from zero over the first rows, and is judged by the objective on
 * them. From 1 and 2, the rate is halved or doubled for as long as that helps.
 *
 * The trials can take three times as long as five epochs, so LCS_TRIALS rates share each pass, one
 * to a vector lane. Their weights are in single precision, as the original's are. No lane affects
 * another, so the answer does not depend on which rates are tried together. */
#include "learn/sgd_rate.h"

#include <string.h>

/* The vector `scale` times `values`; dense if it has no index. */
typedef struct {
    const float *values;
    const uint32_t *index;
    size_t length;
    double scale, label;
} trial_row;

typedef struct {
    const lcs_objective *objective;
    const lcs_control *control;
    trial_row *rows;
    size_t count, features;
    lcs_trials *v; /* one for each feature; the weights are scale * v */
    double scale[LCS_TRIALS], b[LCS_TRIALS];
    int lowest; /* lane k has the rate 2^(lowest + k) */
    double results[LCS_TRIALS];
} calibration;

/* Moving a power of two from the scale to the values keeps them within single precision's range,
 * and changes no digit. */
static void narrow_values(const lcs_row *row, float *values, trial_row *narrowed) {
    double power = isnormal(row->scale) ? ldexp(1, ilogb(row->scale)) : 1;
    for (size_t k = 0; k < row->length; k++)
        values[k] = (float)(power * ((const double *)row->values)[k]);
    narrowed->values = values;
    narrowed->scale /= power;
}

/* Features beyond the dense rows' are numbered as they appear, so that unused ones cost nothing. */
static lcs_status prepare_rows(calibration *state, lcs_rows rows, lcs_pool *pool,
                               lcs_error *error) {
    size_t dense = 0, doubles = 0;
    for (size_t i = 0; i < rows.count; i++) {
        dense = LCS_MAX(dense, rows.row[i].layout == LCS_ROW_SPARSE ? 0 : rows.row[i].length);
        doubles += rows.row[i].layout == LCS_ROW_SINGLE ? 0 : rows.row[i].length;
    }
    float *values = LCS_NEW(pool, float, doubles);
    uint32_t *index = LCS_NEW(pool, uint32_t, doubles);
    uint32_t *after = LCS_NEW(pool, uint32_t, rows.features); /* each feature's number, plus 1 */
    state->rows = LCS_NEW(pool, trial_row, rows.count);
    LCS_TRY(lcs_pool_check(pool, error));
    for (state->features = 0; state->features < dense; state->features++)
        after[state->features] = (uint32_t)state->features + 1;
    for (size_t i = 0; i < rows.count; i++) {
        const lcs_row *row = &rows.row[i];
        state->rows[i] = (trial_row){row->values, NULL, row->length, row->scale, row->label};
        if (row->layout == LCS_ROW_SINGLE)
            continue;
        narrow_values(row, values, &state->rows[i]);
        values += row->length;
        if (row->layout == LCS_ROW_DOUBLE)
            continue;
        state->rows[i].index = index;
        for (size_t k = 0; k < row->length; k++) {
            if (after[row->index[k]] == 0)
                after[row->index[k]] = (uint32_t)++state->features;
            *index++ = after[row->index[k]] - 1;
        }
    }
    state->count = rows.count;
    state->v = LCS_NEW(pool, lcs_trials, state->features);
    return lcs_pool_check(pool, error);
}

static inline void find_margins(const calibration *state, const trial_row *row,
                                double *restrict margins) {
    lcs_trials dots;
    lcs_trials_dot(row->values, row->index, row->length, state->v, &dots);
    for (size_t k = 0; k < LCS_TRIALS; k++)
        margins[k] = row->label * (state->scale[k] * row->scale * dots.lane[k] + state->b[k]);
}

static void fold_scale(calibration *state, size_t k) {
    for (size_t j = 0; j < state->features; j++)
        state->v[j].lane[k] = (float)(state->scale[k] * state->v[j].lane[k]);
    state->scale[k] = 1;
}

static void step(calibration *state, const trial_row *row, const double *rates) {
    const lcs_objective objective = *state->objective;
    double bias_rate = objective.bias == LCS_BIAS_FREE ? LCS_SGD_BIAS_RATE : 0;
    double slopes[LCS_TRIALS], total = 0;
    find_margins(state, row, slopes);
    for (size_t k = 0; k < LCS_TRIALS; k++) {
        slopes[k] = lcs_loss_descent(objective.loss, slopes[k]);
        total += slopes[k];
        state->scale[k] *= 1 - rates[k] * objective.lambda;
        if (lcs_sgd_scale_is_far(state->scale[k]))
            fold_scale(state, k);
    }
    if (total == 0)
        return;
    lcs_trials moves;
    for (size_t k = 0; k < LCS_TRIALS; k++) {
        double move = rates[k] * slopes[k] * row->label;
        moves.lane[k] = (float)(move * row->scale / state->scale[k]);
        state->b[k] += bias_rate * move;
    }
    lcs_trials_axpy(&moves, row->values, row->index, row->length, state->v);
}

static void judge(calibration *state) {
    const lcs_loss loss = state->objective->loss;
    double losses[LCS_TRIALS] = {0}, squares[LCS_TRIALS] = {0}, margins[LCS_TRIALS];
    for (size_t i = 0; i < state->count; i++) {
        find_margins(state, &state->rows[i], margins);
        for (size_t k = 0; k < LCS_TRIALS; k++)
            losses[k] += lcs_loss_value(loss, margins[k]);
    }
    for (size_t j = 0; j < state->features; j++)
        for (size_t k = 0; k < LCS_TRIALS; k++)
            squares[k] += (double)state->v[j].lane[k] * state->v[j].lane[k];
    for (size_t k = 0; k < LCS_TRIALS; k++)
        state->results[k] =
            0.5 * state->objective->lambda * state->scale[k] * state->scale[k] * squares[k] +
            losses[k] / (double)state->count;
}

static lcs_status try_rates(calibration *state, int lowest, lcs_error *error) {
    double rates[LCS_TRIALS];
    state->lowest = lowest;
    for (int k = 0; k < LCS_TRIALS; k++) {
        rates[k] = ldexp(1, lowest + k);
        state->scale[k] = 1;
        state->b[k] = 0;
    }
    memset(state->v, 0, state->features * sizeof *state->v);
    for (size_t i = 0; i < state->count; i++) {
        LCS_TRY(lcs_control_check(state->control, error));
        step(state, &state->rows[i], rates);
    }
    judge(state);
    return LCS_OK;
}

/* Going down, the search ends on half of the best rate, and going up on the best. */
static lcs_status search(calibration *state, int lowest, double *eta0, lcs_error *error) {
    LCS_TRY(try_rates(state, lowest, error));
    double at_one = state->results[-lowest], at_two = state->results[1 - lowest];
    *eta0 = 1;
    if (!islessgreater(at_one, at_two))
        return LCS_OK;
    bool down = at_one < at_two;
    int exponent = down ? 0 : 1;
    double best, tried = fmin(at_one, at_two);
    do {
        best = tried;
        exponent += down ? -1 : 1;
        if (exponent < state->lowest || exponent >= state->lowest + LCS_TRIALS)
            LCS_TRY(try_rates(state, down ? exponent + 1 - LCS_TRIALS : exponent, error));
        tried = state->results[exponent - state->lowest];
    } while (tried < best);
    *eta0 = ldexp(1, down ? exponent : exponent - 1);
    return LCS_OK;
}

lcs_status lcs_sgd_calibrate(const lcs_problem *problem, const lcs_objective *objective,
                             double *eta0, lcs_error *error) {
    lcs_rows rows =
        lcs_rows_prefix(problem->rows, LCS_MIN(problem->rows.count, LCS_CALIBRATION_ROWS));
    /* Long rows want small rates. The first trials always hold 1 and 2. */
    int lowest = lcs_row_squared_norm(&rows.row[0]) > 4 ? 2 - LCS_TRIALS : 1 - LCS_TRIALS / 2;
    lcs_pool pool = {0};
    calibration state = {.objective = objective, .control = problem->control};
    lcs_status status = prepare_rows(&state, rows, &pool, error);
    if (status == LCS_OK)
        status = search(&state, lowest, eta0, error);
    lcs_pool_free(&pool);
    return status;
}
