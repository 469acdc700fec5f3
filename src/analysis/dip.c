#include "analysis/dip.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Of more columns than this, an even spread is tested: the pairs grow with the square, and each
 * costs power as well as time. */
enum {
    MOST_TESTED = 200
};

/* Keeps a step of exactly the threshold, as counted accuracies give, from passing by rounding. */
static const double ROUNDING = 1e-12;

lcs_dip lcs_dip_find(const double *curve, size_t count, double jump) {
    lcs_dip dip = {0};
    for (size_t k = 1; k < count; k++) {
        if (curve[k] < curve[dip.worst])
            dip.worst = k;
        if (curve[k] > curve[dip.best])
            dip.best = k;
        if (curve[dip.best] - curve[k] > dip.fall) {
            dip.fall = curve[dip.best] - curve[k];
            dip.peak = dip.best;
            dip.bottom = k;
        }
        dip.jumps += fabs(curve[k] - curve[k - 1]) > jump + ROUNDING;
    }
    return dip;
}

/* The smallest p-value so far, with the t statistic that gave it. */
typedef struct {
    lcs_dip_test test;
    double t;
} strongest;

static void test_pair(const double *early, const double *late, size_t seeds, double mean,
                      lcs_dip_test pair, strongest *best) {
    double squares = 0;
    for (size_t s = 0; s < seeds; s++)
        squares += (early[s] - late[s] - mean) * (early[s] - late[s] - mean);
    double deviation = sqrt(squares / (double)(seeds - 1)), t = mean / deviation;
    if (t <= best->t)
        return;
    pair.mean_fall = mean;
    pair.p = lcs_p_above_zero(mean, deviation, seeds);
    if (pair.p < best->test.p)
        *best = (strongest){pair, lcs_without_spread(mean, deviation) ? 0 : t};
}

lcs_status lcs_dip_test_run(const lcs_matrix *curves, lcs_dip_test *test, lcs_error *error) {
    size_t seeds = curves->rows, tested = LCS_MIN(curves->columns, MOST_TESTED);
    *test = (lcs_dip_test){.mean_fall = NAN, .p = NAN};
    if (seeds < 2 || tested < 2)
        return LCS_OK;
    lcs_pool pool = {0};
    double *by_size = LCS_NEW(&pool, double, seeds *tested), means[MOST_TESTED];
    size_t column[MOST_TESTED];
    if (!by_size)
        return lcs_out_of_memory(error);
    for (size_t k = 0; k < tested; k++) {
        column[k] = k * (curves->columns - 1) / (tested - 1);
        lcs_gather(curves->values + column[k], seeds, curves->columns, by_size + k * seeds);
        means[k] = gsl_stats_mean(by_size + k * seeds, 1, seeds);
    }
    strongest best = {.test = {.mean_fall = NAN, .p = 1}};
    for (size_t i = 0; i < tested; i++)
        for (size_t j = i + 1; j < tested; j++)
            if (means[i] - means[j] > ROUNDING)
                test_pair(by_size + i * seeds, by_size + j * seeds, seeds, means[i] - means[j],
                          (lcs_dip_test){.from = column[i], .to = column[j]}, &best);
    *test = best.test;
    test->p = fmin(1, test->p * (double)(tested * (tested - 1)) / 2);
    lcs_pool_free(&pool);
    return LCS_OK;
}
