#include "learn/online/descent.h"

#include <math.h>

#include "learn/kernel/gram.h"
#include "learn/kernel/kernel.h"
#include "learn/online/pack.h"

static double rate_at(const lcs_descent *self, double step) {
    if (self->schedule == LCS_SCHEDULE_STRONG)
        return 1 / (self->lambda * step);
    if (self->schedule == LCS_SCHEDULE_DECREASING)
        return 1 / sqrt(self->lambda * step);
    return 2 / sqrt(self->lambda * self->horizon);
}

static double regulariser(const lcs_descent *self, double squared_norm) {
    return self->schedule == LCS_SCHEDULE_STRONG ? 0.5 * self->lambda * squared_norm : 0;
}

double lcs_descent_step(lcs_descent *self, size_t i, double v_dot_x) {
    bool strong = self->schedule == LCS_SCHEDULE_STRONG;
    double step = ++self->steps, label = self->rows.row[i].label;
    double margin = label * (self->w.scale * v_dot_x + self->offset);
    self->tally.paid += lcs_loss_value(self->loss, margin) + regulariser(self, self->squared_norm);
    /* The first step would shrink by 0, but w is 0 already. */
    if (strong && step > 1) {
        double shrink = 1 - 1 / step;
        self->w.scale *= shrink;
        self->squared_norm *= shrink * shrink;
    }
    double direction = label * lcs_online_descent(self->loss, margin);
    if (direction == 0)
        return 0;
    double move = rate_at(self, step) * direction, change = move / self->w.scale;
    self->squared_norm += move * (2 * self->w.scale * v_dot_x + move * self->diagonal[i]);
    if (!isfinite(self->squared_norm)) {
        self->w.scale = NAN; /* shrinking to 0 would hide the overflow */
    } else if (strong && self->lambda * self->squared_norm > 1) {
        self->w.scale /= sqrt(self->lambda * self->squared_norm);
        self->squared_norm = 1 / self->lambda;
    }
    self->tally.longest = LCS_MAX(self->tally.longest, self->squared_norm);
    return change;
}

/* The bounds of online gradient descent, for a comparator of this squared length. */
static double regret_bound(const lcs_descent *self, double steps, double squared_norm,
                           const lcs_regret_sums *tally) {
    double rate = rate_at(self, steps), squared_gradient = self->largest_diagonal;
    if (self->schedule == LCS_SCHEDULE_CONSTANT)
        return (squared_norm / rate + rate * steps * squared_gradient) / 2;
    if (self->schedule == LCS_SCHEDULE_DECREASING) {
        double farthest = sqrt(squared_norm) + sqrt(tally->longest);
        return farthest * farthest / (2 * rate) + rate * steps * squared_gradient;
    }
    double gradient = sqrt(squared_gradient) + sqrt(self->lambda);
    return gradient * gradient * (1 + log(steps)) / (2 * self->lambda);
}

static lcs_schedule schedule_of(const lcs_config *config) {
    if (lcs_config_is(config, "schedule", "decreasing"))
        return LCS_SCHEDULE_DECREASING;
    return lcs_config_is(config, "schedule", "constant") ? LCS_SCHEDULE_CONSTANT
                                                         : LCS_SCHEDULE_STRONG;
}

static lcs_status start(const lcs_problem *problem, lcs_pool *pool, lcs_descent *self,
                        lcs_fit *fits, lcs_error *error) {
    const lcs_config *config = problem->configs[0];
    lcs_rows rows = problem->rows;
    lcs_kernel kernel = lcs_config_kernel(config);
    bool expands = lcs_descent_uses_kernel(config), zero_one = kernel.nu != 0;
    *self = (lcs_descent){.rows = rows,
                          .loss = {.type = zero_one ? LCS_LOSS_ABSOLUTE : LCS_LOSS_HINGE},
                          .schedule = schedule_of(config),
                          .lambda = lcs_config_objective(config, rows.count).lambda,
                          .horizon = lcs_config_number(config, "steps"),
                          .offset = zero_one ? -0.5 : 0,
                          .diagonal = LCS_NEW(pool, double, rows.count),
                          .w = lcs_iterate_start(expands ? rows.count : rows.features, pool)};
    LCS_TRY(lcs_pool_check(pool, error));
    LCS_TRY(lcs_kernel_check_rows(kernel, rows, "training", error));
    for (size_t i = 0; i < rows.count; i++) {
        self->diagonal[i] = lcs_kernel_diagonal(kernel, &rows.row[i]);
        self->largest_diagonal = fmax(self->largest_diagonal, self->diagonal[i]);
    }
    for (size_t k = 0; k < problem->config_count; k++) {
        LCS_TRY(expands ? lcs_fit_start_kernel(problem, kernel, &fits[k], error)
                        : lcs_fit_start_linear(problem, &fits[k], error));
        fits[k].model.b = self->offset;
    }
    return LCS_OK;
}

static void advance_linear(void *state, const uint32_t *draws, size_t count) {
    lcs_descent *self = state;
    for (size_t k = 0; k < count; k++) {
        const lcs_row *row = &self->rows.row[draws[k]];
        lcs_online_prefetch(self->rows, draws, k, count);
        double change = lcs_descent_step(self, draws[k], lcs_row_dot(row, self->w.v));
        if (change != 0)
            lcs_iterate_add_row(&self->w, row, change);
        lcs_iterate_count(&self->w);
        if (lcs_iterate_needs_folding(&self->w))
            lcs_iterate_fold(&self->w);
    }
}

static void read_linear(const void *state, bool summed, double *to) {
    lcs_iterate_read(&((const lcs_descent *)state)->w, summed, to);
}

/* Collective. Each rank scores its share of the training rows, in double precision. */
static lcs_status score_training_rows(const lcs_problem *problem, const lcs_fit *fits,
                                      lcs_pool *pool, double *scores, lcs_error *error) {
    const lcs_control *control = problem->control;
    size_t count = problem->config_count;
    lcs_share share = lcs_share_of(control, problem->rows.count);
    lcs_rows own = {problem->rows.row + share.first, share.count, problem->rows.features};
    const lcs_model **models = LCS_NEW(pool, const lcs_model *, count);
    double *own_scores = LCS_NEW(pool, double, (count * share.count));
    LCS_TRY(lcs_share_agree(control, lcs_pool_check(pool, error), error));
    for (size_t k = 0; k < count; k++)
        models[k] = &fits[k].model;
    LCS_TRY(lcs_share_agree(
        control, lcs_models_score(models, count, own, control, own_scores, error), error));
    for (size_t k = 0; k < count; k++, scores += problem->rows.count) {
        for (size_t i = 0; i < share.count; i++)
            scores[share.first + i] = own_scores[k * share.count + i];
        lcs_share_sum(control, scores, problem->rows.count);
    }
    return LCS_OK;
}

static double squared_length(const lcs_model *model, const double *scores) {
    if (model->w)
        return lcs_dot(model->w, model->w, model->features);
    double sum = 0;
    for (size_t i = 0; i < model->support.count; i++)
        sum += model->coefficients[i] * (scores[i] - model->b);
    return sum < 0 ? 0 : sum;
}

static lcs_status fit(const lcs_problem *problem, lcs_pool *pool, lcs_fit *fits, lcs_error *error) {
    size_t count = problem->config_count, rows = problem->rows.count;
    lcs_regret_sums *tallies = LCS_NEW(pool, lcs_regret_sums, count);
    double *scores = LCS_NEW(pool, double, (count * rows));
    lcs_descent self;
    LCS_TRY(lcs_share_agree(problem->control, start(problem, pool, &self, fits, error), error));
    if (fits->model.w) {
        const lcs_online linear = {.state = &self,
                                   .advance = advance_linear,
                                   .read = read_linear,
                                   .tally = &self.tally,
                                   .length = self.w.length,
                                   .draws = lcs_online_draws(self.w.length / 16)};
        LCS_TRY(lcs_online_run(problem, &linear, fits, tallies, error));
    } else {
        LCS_TRY(lcs_pack_run(problem, &self, fits, tallies, error));
    }
    LCS_TRY(score_training_rows(problem, fits, pool, scores, error));
    for (size_t k = 0; k < count; k++, scores += rows) {
        double squared = squared_length(&fits[k].model, scores);
        fits[k].weight_norm = sqrt(squared);
        lcs_online_measure(problem, self.loss, scores, regulariser(&self, squared), &tallies[k],
                           &fits[k]);
        if (problem->wants_regret)
            fits[k].regret_bound =
                regret_bound(&self, (double)fits[k].iterations, squared, &tallies[k]);
    }
    return LCS_OK;
}

lcs_status lcs_descent_fit(const lcs_problem *problem, lcs_fit *fits, lcs_error *error) {
    lcs_pool pool = {0};
    lcs_status status = fit(problem, &pool, fits, error);
    lcs_pool_free(&pool);
    return status;
}

bool lcs_descent_uses_kernel(const lcs_config *config) {
    return !lcs_kernel_equal(lcs_config_kernel(config), (lcs_kernel){0});
}

double lcs_descent_cost(const lcs_config *const *configs, size_t count, const lcs_shape *shape) {
    if (!lcs_descent_uses_kernel(configs[0]))
        return lcs_online_linear_cost(configs, count, shape);
    /* The absolute loss moves on every step, and the hinge loss on about a quarter of them. */
    double steps = lcs_online_most_steps(configs, count), rows = (double)shape->rows;
    double moves = lcs_config_kernel(configs[0]).nu != 0 ? steps : steps / 4;
    double entry = lcs_kernel_entry_cost(shape), support = fmin(moves, rows);
    double computed = shape->rows <= LCS_GRAM_DEFAULT_SIDE ? support : moves;
    return 3e-8 * steps +
           rows * (1e-10 * (moves + (double)count * support) + entry * (computed + support));
}

double lcs_descent_memory(const lcs_config *config, const lcs_shape *shape) {
    double vectors = 8 * sizeof(double) * (double)(shape->features + shape->rows);
    return vectors + (lcs_descent_uses_kernel(config) ? lcs_gram_memory(shape->rows, true) : 0);
}
