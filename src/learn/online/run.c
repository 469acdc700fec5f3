#include "learn/online/run.h"

#include "core/random.h"
#include "learn/kernel/share.h"

static lcs_stream open_draws(const lcs_problem *problem) {
    return lcs_stream_open(problem->seed, LCS_STREAM_DRAWS, problem->shuffle, problem->rows.count);
}

/* The steps whose iterates a config leaves out of its mean. */
static size_t steps_skipped(const lcs_config *config) {
    return lcs_config_is(config, "average", "tail") ? lcs_config_whole(config, "steps") / 2 : 0;
}

/* The next step at which a config reads the iterates; SIZE_MAX if there is none. */
static size_t next_stop(const lcs_problem *problem, size_t after) {
    size_t next = SIZE_MAX;
    for (size_t k = 0; k < problem->config_count; k++) {
        size_t stop = steps_skipped(problem->configs[k]);
        if (stop <= after)
            stop = lcs_config_whole(problem->configs[k], "steps");
        if (stop > after)
            next = LCS_MIN(next, stop);
    }
    return next;
}

/* Until its last step, a model's vector holds the sum that its mean leaves out. */
static void take_checkpoint(const lcs_config *config, const lcs_online *learner, size_t step,
                            double *sum, lcs_fit *fit, lcs_regret_sums *tally) {
    double *vector = fit->model.w ? fit->model.w : fit->model.coefficients;
    size_t skipped = steps_skipped(config);
    if (step == skipped)
        learner->read(learner->state, true, vector);
    if (step != lcs_config_whole(config, "steps"))
        return;
    *tally = *learner->tally;
    fit->iterations = step;
    if (lcs_config_is(config, "average", "last")) {
        learner->read(learner->state, false, vector);
        return;
    }
    learner->read(learner->state, true, sum);
    for (size_t j = 0; j < learner->length; j++)
        vector[j] = (sum[j] - vector[j]) / (double)(step - skipped);
}

static lcs_status run(const lcs_problem *problem, const lcs_online *learner, double *sum,
                      lcs_fit *fits, lcs_regret_sums *tallies, lcs_error *error) {
    lcs_stream stream = open_draws(problem);
    uint32_t draws[LCS_MAX_DRAWS];
    for (size_t step = 0, stop; (stop = next_stop(problem, step)) != SIZE_MAX;) {
        while (step < stop) {
            LCS_TRY(lcs_share_check(problem->control, error));
            size_t count = LCS_MIN(learner->draws, stop - step);
            for (size_t k = 0; k < count; k++)
                draws[k] = lcs_stream_below(&stream, (uint32_t)problem->rows.count);
            learner->advance(learner->state, draws, count);
            step += count;
        }
        for (size_t k = 0; k < problem->config_count; k++)
            take_checkpoint(problem->configs[k], learner, step, sum, &fits[k], &tallies[k]);
    }
    return LCS_OK;
}

lcs_status lcs_online_run(const lcs_problem *problem, const lcs_online *learner, lcs_fit *fits,
                          lcs_regret_sums *tallies, lcs_error *error) {
    lcs_pool pool = {0};
    double *sum = LCS_NEW(&pool, double, learner->length);
    lcs_status status = lcs_share_agree(problem->control, lcs_pool_check(&pool, error), error);
    if (status == LCS_OK)
        status = run(problem, learner, sum, fits, tallies, error);
    lcs_pool_free(&pool);
    return status;
}

void lcs_online_measure(const lcs_problem *problem, lcs_loss loss, const double *scores,
                        double regulariser, const lcs_regret_sums *tally, lcs_fit *fit) {
    lcs_fit_measure_scores(fit, problem->rows, scores, loss, regulariser);
    if (!problem->wants_regret)
        return;
    lcs_stream stream = open_draws(problem);
    double would_have_paid = (double)fit->iterations * regulariser;
    for (size_t step = 0; step < fit->iterations; step++) {
        size_t i = lcs_stream_below(&stream, (uint32_t)problem->rows.count);
        would_have_paid += lcs_loss_value(loss, problem->rows.row[i].label * scores[i]);
    }
    fit->regret = tally->paid - would_have_paid;
}

/* A constant step is set from the number of steps, so runs of two lengths differ from the start. */
bool lcs_online_shares_run(const lcs_config *a, const lcs_config *b) {
    bool has_horizon = lcs_config_is(a, "schedule", "constant") && !lcs_config_given(a, "eta0");
    return lcs_config_same_except(
        a, b, has_horizon ? LCS_CHOICES("average") : LCS_CHOICES("average", "steps"));
}

double lcs_online_most_steps(const lcs_config *const *configs, size_t count) {
    double most = 0;
    for (size_t k = 0; k < count; k++)
        most = LCS_MAX(most, lcs_config_number(configs[k], "steps"));
    return most;
}

double lcs_online_linear_cost(const lcs_config *const *configs, size_t count,
                              const lcs_shape *shape) {
    double visits = lcs_online_most_steps(configs, count) + (double)((count + 1) * shape->rows);
    return 1e-9 * (visits * (20 + 0.3 * shape->values_per_row) +
                   4 * (double)(count + 2) * (double)shape->features);
}
