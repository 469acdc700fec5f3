/* Stochastic gradient descent on (lambda/2) |w|^2 + mean loss, as in Bottou's SGD 2.0.
 *
 * A step at rate eta takes d = y g(y (w.x + b)), where g is minus the loss's slope, and sets
 *     w = (1 - eta lambda) w + eta d x,    b = b + eta d / 100.
 * sgd has eta = eta0 / (1 + lambda eta0 t) and returns the last iterate. asgd raises that divisor
 * to the power 3/4 and returns the mean of the iterates from the second epoch on. */
#include <math.h>

#include "learn/registry.h"
#include "learn/sgd_rate.h"

enum {
    PREFETCH_AHEAD = 3,
    ROWS_BETWEEN_CHECKS = 1024
};

/* The weights are scale * v, and the sum of the iterates is rest + scale_sum * v, so that a step
 * touches only the features that its row has. */
typedef struct {
    lcs_objective objective;
    size_t features;
    double *v, scale, b;
    bool averaging;
    double *rest, scale_sum, b_sum, averaged_steps;
} descent;

static void fold_scale(descent *run) {
    if (run->averaging)
        lcs_axpy(run->scale_sum, run->v, run->rest, run->features);
    lcs_scale(run->scale, run->v, run->v, run->features);
    run->scale = 1;
    run->scale_sum = 0;
}

static inline void add_row(descent *run, const lcs_row *row, double move) {
    lcs_row_axpy(row, move / run->scale, run->v);
    if (run->averaging)
        lcs_row_axpy(row, -run->scale_sum * move / run->scale, run->rest);
    if (run->objective.bias == LCS_BIAS_FREE)
        run->b += LCS_SGD_BIAS_RATE * move;
}

/* The hinge loss takes a branch and not a factor, so that the CPU can run ahead of the margin. */
static inline void step(descent *run, const lcs_row *row, double rate) {
    double margin = row->label * (run->scale * lcs_row_dot(row, run->v) + run->b);
    run->scale *= 1 - rate * run->objective.lambda;
    /* Far from 1, the two parts of the sum of iterates would cancel. */
    if (lcs_sgd_scale_is_far(run->scale))
        fold_scale(run);
    if (run->objective.loss.type != LCS_LOSS_HINGE)
        add_row(run, row, rate * lcs_loss_descent(run->objective.loss, margin) * row->label);
    else if (margin <= 1)
        add_row(run, row, rate * row->label);
    if (run->averaging) {
        run->scale_sum += run->scale;
        run->b_sum += run->b;
        run->averaged_steps++;
    }
}

static lcs_status run_epoch(descent *run, const lcs_problem *problem, double eta0, size_t epoch,
                            lcs_error *error) {
    lcs_rows rows = problem->rows;
    double slowing = run->objective.lambda * eta0, t = (double)epoch * (double)rows.count;
    for (size_t i = 0; i < rows.count; i++) {
        if (i % ROWS_BETWEEN_CHECKS == 0)
            LCS_TRY(lcs_control_check(problem->control, error));
        if (i + PREFETCH_AHEAD < rows.count)
            lcs_row_prefetch(&rows.row[i + PREFETCH_AHEAD]);
        double divisor = 1 + slowing * t++;
        /* Square roots are exactly rounded on every CPU, and pow is not. */
        if (run->rest)
            divisor = sqrt(divisor * sqrt(divisor));
        step(run, &rows.row[i], eta0 / divisor);
    }
    return LCS_OK;
}

/* Leaves the run as it is, so that later epochs do not depend on which earlier ones were kept. */
static lcs_status keep_model(const descent *run, const lcs_problem *problem, lcs_fit *fit,
                             lcs_error *error) {
    LCS_TRY(lcs_fit_start_linear(problem, fit, error));
    if (run->averaging) {
        lcs_scale(1 / run->averaged_steps, run->rest, fit->model.w, run->features);
        lcs_axpy(run->scale_sum / run->averaged_steps, run->v, fit->model.w, run->features);
        fit->model.b = run->b_sum / run->averaged_steps;
    } else {
        lcs_scale(run->scale, run->v, fit->model.w, run->features);
        fit->model.b = run->b;
    }
    lcs_fit_measure_linear(fit, problem->rows, &run->objective);
    return LCS_OK;
}

static size_t most_epochs(const lcs_config *const *configs, size_t count) {
    size_t most = 0;
    for (size_t k = 0; k < count; k++)
        most = LCS_MAX(most, lcs_config_whole(configs[k], "epochs"));
    return most;
}

static lcs_status train(descent *run, const lcs_problem *problem, lcs_fit *fits, lcs_error *error) {
    double eta0 = lcs_config_number(problem->configs[0], "eta0");
    if (isnan(eta0))
        LCS_TRY(lcs_sgd_calibrate(problem, &run->objective, &eta0, error));
    size_t epochs = most_epochs(problem->configs, problem->config_count);
    for (size_t epoch = 0; epoch < epochs; epoch++) {
        run->averaging = run->rest && epoch > 0;
        LCS_TRY(run_epoch(run, problem, eta0, epoch, error));
        for (size_t k = 0; k < problem->config_count; k++) {
            if (lcs_config_whole(problem->configs[k], "epochs") != epoch + 1)
                continue;
            fits[k].eta0 = eta0;
            fits[k].iterations = (epoch + 1) * problem->rows.count;
            LCS_TRY(keep_model(run, problem, &fits[k], error));
        }
    }
    return LCS_OK;
}

static lcs_status fit(const lcs_problem *problem, lcs_fit *fits, lcs_error *error) {
    const lcs_config *config = problem->configs[0];
    lcs_pool pool = {0};
    descent run = {.objective = lcs_config_objective(config, problem->rows.count),
                   .features = problem->rows.features,
                   .scale = 1,
                   .v = LCS_NEW(&pool, double, problem->rows.features)};
    if (lcs_config_learner(config) == &lcs_asgd)
        run.rest = LCS_NEW(&pool, double, run.features);
    lcs_status status = lcs_pool_check(&pool, error);
    if (status == LCS_OK)
        status = train(&run, problem, fits, error);
    lcs_pool_free(&pool);
    return status;
}

static double cost(const lcs_config *const *configs, size_t count, const lcs_shape *shape) {
    double values = shape->values_per_row, features = (double)shape->features;
    bool hinge = lcs_config_is(configs[0], "loss", "hinge"), sparse = values < features;
    double visit = (hinge ? 1.2e-8 : 5e-8) + values * (sparse ? 1e-9 : hinge ? 1.3e-10 : 2e-10);
    double passes = (double)(most_epochs(configs, count) + count);
    double seconds = passes * (double)shape->rows * visit + (double)count * features * 1e-9;
    if (lcs_config_given(configs[0], "eta0"))
        return seconds;
    double trials = (hinge ? 8e-8 : 6e-7) + values * (sparse ? 8e-9 : 1.4e-9);
    return seconds + trials * (double)LCS_MIN(shape->rows, LCS_CALIBRATION_ROWS);
}

static bool shares_run(const lcs_config *a, const lcs_config *b) {
    return lcs_config_same_except(a, b, LCS_CHOICES("epochs"));
}

static lcs_status check(const lcs_config *config, lcs_error *error) {
    if (lcs_config_number(config, "lipschitz") != 1 && !lcs_config_is(config, "loss", "sigmoid"))
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "lipschitz applies only to loss=sigmoid; remove it or change the loss");
    return LCS_OK;
}

static const lcs_param params[] = {
    {.name = "lambda",
     .above_min = true,
     .fallback = "1e-5",
     .strength = true,
     .help = "L2 strength"},
    LCS_C_AND_COST_PARAMS,
    {.name = "epochs",
     .type = LCS_WHOLE,
     .min = 1,
     .max = 1e9,
     .fallback = "5",
     .help = "passes over the rows; a list of them is one run"},
    {.name = "loss",
     .type = LCS_CHOICE,
     .choices = LCS_CHOICES("hinge", "log", "sigmoid"),
     .help = "the loss of a row's margin"},
    {.name = "lipschitz",
     .above_min = true,
     .fallback = "1",
     .help = "the greatest slope L of the sigmoid loss"},
    {.name = "eta0",
     .above_min = true,
     .help = "the first learning rate; by default calibrated on the first 1001 rows"},
    LCS_FREE_BIAS_PARAM,
    LCS_NORMALIZE_PARAM,
    {0}};

const lcs_learner lcs_sgd = {
    .kind = {.name = "sgd",
             .help = "stochastic gradient descent, last iterate",
             .params = params,
             .check = check},
    .order = LCS_ORDER_PERMUTED,
    .fit = fit,
    .cost = cost,
    .shares_run = shares_run,
};

const lcs_learner lcs_asgd = {
    .kind = {.name = "asgd",
             .help = "stochastic gradient descent, averaged from the second epoch on",
             .params = params,
             .check = check},
    .order = LCS_ORDER_PERMUTED,
    .fit = fit,
    .cost = cost,
    .shares_run = shares_run,
};
