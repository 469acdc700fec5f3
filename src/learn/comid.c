/* Composite objective mirror descent (Duchi, Shalev-Shwartz, Singer and Tewari, 2010) on
 *     mean loss + lambda D(w, w_1) + l1 |w|_1,
 * for a linear model without a bias, inside a ball if `radius` is given. D is |w|^2 / 2 for the
 * Euclidean map, |w|_p^2 / 2 for the p-norm map, and relative entropy for the entropic one.
 *
 * With psi alpha-strongly convex, gradients no longer than G, and D = D(w*, w_1), the regret is
 *     at a constant rate eta:     at most D / eta + eta T G^2 / (2 alpha)
 *     at the rate 1/(lambda t):   at most lambda D + G^2 (1 + ln T) / (2 alpha lambda). */
#include "learn/kernel/share.h"
#include "learn/online/mirror.h"
#include "learn/online/run.h"
#include "learn/registry.h"

/* Without a radius, the constant rate suits a w* that could give a row this margin. */
static const double assumed_margin = 20;

typedef struct {
    const lcs_mirror *map;
    void *state;
    lcs_geometry geometry;
    lcs_rows rows;
    lcs_loss loss;
    bool strong, wants_regret;
    double alpha, gradient, constant_rate, steps;
    lcs_regret_sums tally;
} descent;

static const lcs_mirror *map_of(const lcs_config *config) {
    if (lcs_config_is(config, "mirror", "entropic"))
        return &lcs_entropic_mirror;
    if (lcs_config_is(config, "mirror", "pnorm"))
        return &lcs_pnorm_mirror;
    return lcs_config_number(config, "l1") > 0 ? &lcs_sparse_euclidean_mirror
                                               : &lcs_euclidean_mirror;
}

static lcs_geometry geometry_of(const lcs_config *config, size_t features) {
    lcs_geometry geometry = {.features = features,
                             .lambda = lcs_config_number(config, "lambda"),
                             .l1 = lcs_config_number(config, "l1"),
                             .radius = INFINITY,
                             .p = 2};
    if (map_of(config) == &lcs_entropic_mirror)
        geometry.p = geometry.radius = 1;
    if (map_of(config) == &lcs_pnorm_mirror)
        geometry.p = lcs_dual_exponent(fmax(2, log((double)features)));
    if (lcs_config_given(config, "p"))
        geometry.p = lcs_config_number(config, "p");
    if (lcs_config_given(config, "radius"))
        geometry.radius = lcs_config_number(config, "radius");
    return geometry;
}

/* Does a step change every weight in a way that no common scale can stand for? */
static bool steps_are_dense(const lcs_config *config) {
    return (map_of(config) == &lcs_pnorm_mirror && lcs_config_number(config, "l1") > 0) ||
           (map_of(config) == &lcs_entropic_mirror && lcs_config_number(config, "lambda") > 0);
}

/* G: both losses have slopes of at most 1. Where all rows are zero, any value is a bound. */
static double longest_row(lcs_rows rows, double q, double *values) {
    double longest = 0;
    for (const lcs_row *row = rows.row; row < rows.row + rows.count; row++) {
        for (size_t k = 0; k < row->length; k++)
            values[k] = lcs_row_value(row, k);
        longest = fmax(longest, lcs_p_norm(values, row->length, q));
    }
    return longest > 0 ? longest : 1;
}

/* D(w*, w_1), as far as it is known before the run. */
static double assumed_divergence(const descent *self) {
    const lcs_geometry *geometry = &self->geometry;
    if (self->map == &lcs_entropic_mirror)
        return geometry->radius * log(2 * (double)geometry->features);
    double reach = isinf(geometry->radius) ? assumed_margin / self->gradient : geometry->radius;
    /* The optimum does no worse than w = 0, which limits what it can pay for its norm. */
    double loss_at_zero = lcs_loss_value(self->loss, 0);
    if (geometry->lambda > 0)
        reach = fmin(reach, sqrt(loss_at_zero / geometry->lambda));
    if (geometry->l1 > 0)
        reach = fmin(reach, loss_at_zero / geometry->l1);
    return reach * reach / 2;
}

static double constant_rate(const descent *self, const lcs_config *config) {
    if (lcs_config_given(config, "eta0"))
        return lcs_config_number(config, "eta0");
    double steps = lcs_config_number(config, "steps");
    return sqrt(2 * self->alpha * assumed_divergence(self) / steps) / self->gradient;
}

static double regret_bound(const descent *self, double steps, double divergence) {
    double noise = self->gradient * self->gradient / (2 * self->alpha);
    double lambda = self->geometry.lambda, rate = self->constant_rate;
    return self->strong ? lambda * divergence + noise * (1 + log(steps)) / lambda
                        : divergence / rate + rate * steps * noise;
}

static void advance(void *state, const uint32_t *draws, size_t count) {
    descent *self = state;
    for (size_t k = 0; k < count; k++) {
        const lcs_row *row = &self->rows.row[draws[k]];
        lcs_online_prefetch(self->rows, draws, k, count);
        self->steps++;
        double rate =
            self->strong ? 1 / (self->geometry.lambda * self->steps) : self->constant_rate;
        double score = self->map->score(self->state, row), margin = row->label * score;
        if (self->wants_regret)
            self->tally.paid +=
                lcs_loss_value(self->loss, margin) + self->map->regulariser(self->state);
        double move = rate * row->label * lcs_online_descent(self->loss, margin);
        self->map->step(self->state, row, score, move, rate);
    }
}

static void read_weights(const void *state, bool summed, double *to) {
    const descent *self = state;
    self->map->read(self->state, summed, to);
}

static void measure(const descent *self, const lcs_problem *problem, const lcs_regret_sums *tally,
                    double *scores, lcs_fit *fit) {
    const lcs_geometry *geometry = &self->geometry;
    const double *w = fit->model.w;
    for (size_t i = 0; i < self->rows.count; i++)
        scores[i] = lcs_row_dot(&self->rows.row[i], w);
    double divergence = self->map->divergence(geometry, w);
    double regulariser =
        geometry->lambda * divergence + geometry->l1 * lcs_p_norm(w, geometry->features, 1);
    lcs_online_measure(problem, self->loss, scores, regulariser, tally, fit);
    fit->weight_norm = lcs_p_norm(w, geometry->features, 2);
    if (!self->strong)
        fit->eta0 = self->constant_rate;
    if (problem->wants_regret)
        fit->regret_bound = regret_bound(self, (double)fit->iterations, divergence);
}

static lcs_status run(const lcs_problem *problem, lcs_pool *pool, lcs_fit *fits, lcs_error *error) {
    const lcs_config *config = problem->configs[0];
    lcs_rows rows = problem->rows;
    descent self = {.map = map_of(config),
                    .geometry = geometry_of(config, rows.features),
                    .rows = rows,
                    .loss = lcs_config_loss(config),
                    .strong = lcs_config_is(config, "schedule", "strong"),
                    .wants_regret = problem->wants_regret};
    self.state = self.map->start(&self.geometry, pool);
    lcs_regret_sums *tallies = LCS_NEW(pool, lcs_regret_sums, problem->config_count);
    double *scratch = LCS_NEW(pool, double, LCS_MAX(rows.count, rows.features));
    lcs_status status = lcs_pool_check(pool, error);
    for (size_t k = 0; k < problem->config_count && status == LCS_OK; k++)
        status = lcs_fit_start_linear(problem, &fits[k], error);
    LCS_TRY(lcs_share_agree(problem->control, status, error));
    self.alpha = self.map == &lcs_entropic_mirror ? 1 / self.geometry.radius : self.geometry.p - 1;
    self.gradient = longest_row(rows, lcs_dual_exponent(self.geometry.p), scratch);
    self.constant_rate = constant_rate(&self, config);
    const lcs_online learner = {.state = &self,
                                .advance = advance,
                                .read = read_weights,
                                .tally = &self.tally,
                                .length = rows.features,
                                .draws = lcs_online_draws(rows.features)};
    LCS_TRY(lcs_online_run(problem, &learner, fits, tallies, error));
    for (size_t k = 0; k < problem->config_count; k++)
        measure(&self, problem, &tallies[k], scratch, &fits[k]);
    return LCS_OK;
}

static lcs_status fit(const lcs_problem *problem, lcs_fit *fits, lcs_error *error) {
    lcs_pool pool = {0};
    lcs_status status = run(problem, &pool, fits, error);
    lcs_pool_free(&pool);
    return status;
}

static double cost(const lcs_config *const *configs, size_t count, const lcs_shape *shape) {
    double touched = steps_are_dense(configs[0])                   ? (double)shape->features
                     : map_of(configs[0]) == &lcs_euclidean_mirror ? 0
                                                                   : shape->values_per_row / 2;
    return lcs_online_linear_cost(configs, count, shape) +
           1.5e-8 * touched * lcs_online_most_steps(configs, count);
}

static double memory(const lcs_config *config, const lcs_shape *shape) {
    (void)config;
    return sizeof(double) * (double)(7 * shape->features + shape->rows);
}

static bool objective(const lcs_config *config, size_t rows, lcs_objective *result) {
    (void)rows;
    return map_of(config) == &lcs_euclidean_mirror && result->lambda > 0 &&
           !lcs_config_given(config, "radius");
}

static lcs_status check(const lcs_config *config, lcs_error *error) {
    bool strong = lcs_config_is(config, "schedule", "strong");
    if (strong && lcs_config_number(config, "lambda") == 0)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "schedule is strong, whose rate is 1/(lambda t); set lambda above 0");
    if (strong && lcs_config_given(config, "eta0"))
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "eta0 applies only to schedule=constant; remove it or change the schedule");
    if (lcs_config_given(config, "p") && map_of(config) != &lcs_pnorm_mirror)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "p applies only to mirror=pnorm; remove it or change the mirror");
    if (lcs_config_number(config, "l1") > 0 && map_of(config) == &lcs_entropic_mirror)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "l1 would change nothing with mirror=entropic; remove it, and limit |w|_1 "
                        "with radius");
    return LCS_OK;
}

static const lcs_param params[] = {
    {.name = "mirror",
     .type = LCS_CHOICE,
     .choices = LCS_CHOICES("euclidean", "pnorm", "entropic"),
     .help = "the geometry of a step"},
    {.name = "lambda", .fallback = "0", .help = "strength of the map's own regulariser"},
    {.name = "l1", .fallback = "0", .help = "L1 strength"},
    {.name = "loss",
     .type = LCS_CHOICE,
     .choices = LCS_CHOICES("hinge", "log"),
     .help = "the loss of a row's margin"},
    {.name = "schedule",
     .type = LCS_CHOICE,
     .choices = LCS_CHOICES("constant", "strong"),
     .help = "the rate: one that suits the number of steps, or 1/(lambda t)"},
    {.name = "radius",
     .above_min = true,
     .help = "limit on |w| in the map's norm; by default none, or 1 if entropic"},
    {.name = "p",
     .min = 1,
     .above_min = true,
     .max = 2,
     .help = "pnorm's exponent; by default the dual of ln(features), or 2 if that is less"},
    {.name = "eta0", .above_min = true, .help = "the constant rate; by default from its theorem"},
    LCS_STEPS_AND_AVERAGE_PARAMS,
    LCS_NORMALIZE_PARAM,
    {0}};

const lcs_learner lcs_comid = {
    .kind = {.name = "comid",
             .help = "composite objective mirror descent",
             .params = params,
             .check = check},
    .order = LCS_ORDER_DRAWN,
    .fit = fit,
    .cost = cost,
    .shares_run = lcs_online_shares_run,
    .memory = memory,
    .objective = objective,
};
