#include "learn/exact/watch.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum {
    SAMPLE = 256,
    PASSES_BETWEEN_LOOKS = 4, /* in work, so that looking takes about a fifth of the time */
    LEAST_LISTED = 64,
    LISTED_PER_HELD = 3,
    ADDED_PER_MISS = 8
};

lcs_watch lcs_watch_new(size_t rows, lcs_pool *pool) {
    lcs_watch watch = {.rows = rows,
                       .count = rows,

                       .list = LCS_NEW(pool, uint32_t, rows),
                       .last_slack = LCS_NEW(pool, double, rows),
                       .travel = LCS_NEW(pool, double, rows),
                       .keys = LCS_NEW(pool, double, rows)};
    for (uint32_t i = 0; watch.list && i < rows; i++)
        watch.list[i] = i;
    return watch;
}

bool lcs_watch_due(lcs_watch *watch) {
    watch->visits += watch->count;
    return watch->visits >= PASSES_BETWEEN_LOOKS * watch->rows;
}

/* About the key that `wanted` rows lie below, from an even sample of them. */
static double threshold(const lcs_watch *watch, size_t wanted) {
    if (wanted >= watch->rows)
        return INFINITY;
    double sample[SAMPLE];
    size_t size = LCS_MIN(watch->rows, SAMPLE);
    for (size_t k = 0; k < size; k++)
        sample[k] = watch->keys[k * watch->rows / size];
    return gsl_stats_select(sample, 1, size, wanted * size / watch->rows);
}

/* Distance is measured against how far each row has moved so far, since the rows of a tight cluster
 * are all near the margin and yet hardly move. */
void lcs_watch_choose(lcs_watch *watch, const double *slack, const bool *on_margin, size_t held,
                      size_t missed) {
    for (size_t i = 0; i < watch->rows; i++) {
        watch->travel[i] += watch->started ? fabs(slack[i] - watch->last_slack[i]) : 0;
        watch->last_slack[i] = slack[i];
        double key = on_margin[i] ? 0 : fabs(slack[i]) / watch->travel[i];
        watch->keys[i] = isnan(key) ? 0 : key;
    }
    watch->started = true;
    watch->visits = 0;
    size_t others = watch->count - LCS_MIN(held, watch->count);
    /* A miss undoes much work, so the size at which one happened is approached again only slowly.
     */
    if (missed > 0)
        watch->least = 2 * others;
    watch->least = LCS_MAX(watch->least - watch->least / 16, LEAST_LISTED + LISTED_PER_HELD * held);
    others = others * 2 / 3 + ADDED_PER_MISS * missed;
    double limit = threshold(watch, held + LCS_MAX(others, watch->least));
    watch->count = 0;
    for (uint32_t i = 0; i < watch->rows; i++) {
        watch->list[watch->count] = i;
        watch->count += watch->keys[i] <= limit;
    }
}
