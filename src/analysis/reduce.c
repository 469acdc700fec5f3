#include "analysis/reduce.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "analysis/stats/estimates.h"
#include "store/writer.h"

/* The learning curves of one source and learner, from the cells that are finished. */
typedef struct {
    size_t seeds, shuffles, sizes;
    /* [seed * sizes + size]: the median over the shuffles that have a value, or NaN. */
    double *seed_median;
    int32_t *shuffle_count;
    /* [size]: quantiles of seed_median over the seeds that have one, as NumPy's default method. */
    double *median, *q25, *q75;
    int32_t *seed_count;
    /* [size]: over all seeds and shuffles. */
    double *mean;
    size_t *value_count;
    int32_t *unconverged_count;
    double *of_seed; /* [shuffle * sizes + size] */
    double *gathered;
} curves;

static void reduce_seed(const curves *c, size_t seed) {
    for (size_t size = 0; size < c->sizes; size++) {
        size_t count = lcs_gather(c->of_seed + size, c->shuffles, c->sizes, c->gathered);
        for (size_t i = 0; i < count; i++)
            c->mean[size] += c->gathered[i];
        c->value_count[size] += count;
        c->seed_median[seed * c->sizes + size] =
            count ? gsl_stats_median(c->gathered, 1, count) : NAN;
        c->shuffle_count[seed * c->sizes + size] = (int32_t)count;
    }
}

static void reduce_size(const curves *c, size_t size) {
    size_t count = lcs_gather(c->seed_median + size, c->seeds, c->sizes, c->gathered);
    gsl_sort(c->gathered, 1, count);
    c->seed_count[size] = (int32_t)count;
    c->median[size] = count ? gsl_stats_median_from_sorted_data(c->gathered, 1, count) : NAN;
    c->q25[size] = count ? gsl_stats_quantile_from_sorted_data(c->gathered, 1, count, 0.25) : NAN;
    c->q75[size] = count ? gsl_stats_quantile_from_sorted_data(c->gathered, 1, count, 0.75) : NAN;
    c->mean[size] = count ? c->mean[size] / (double)c->value_count[size] : NAN;
}

/* `variable` has one number a cell. */
static lcs_status read_curves(lcs_result *result, size_t pair, size_t variable, lcs_pool *pool,
                              curves *c, lcs_error *error) {
    const lcs_catalog *catalog = lcs_result_catalog(result);
    size_t seeds = catalog->seeds.count, shuffles = catalog->shuffles.count,
           sizes = catalog->sizes.count;
    size_t seed_cells = shuffles * sizes, total = seeds * seed_cells;
    *c = (curves){seeds,
                  shuffles,
                  sizes,
                  .seed_median = LCS_NEW(pool, double, (seeds * sizes)),
                  .shuffle_count = LCS_NEW(pool, int32_t, seeds * sizes),
                  .median = LCS_NEW(pool, double, sizes),
                  .q25 = LCS_NEW(pool, double, sizes),
                  .q75 = LCS_NEW(pool, double, sizes),
                  .seed_count = LCS_NEW(pool, int32_t, sizes),
                  .mean = LCS_NEW(pool, double, sizes),
                  .value_count = LCS_NEW(pool, size_t, sizes),
                  .unconverged_count = LCS_NEW(pool, int32_t, sizes),
                  .of_seed = LCS_NEW(pool, double, seed_cells),
                  .gathered = LCS_NEW(pool, double, LCS_MAX(shuffles, seeds))};
    lcs_cells cells;
    LCS_TRY(lcs_cells_create(catalog, LCS_MIN(lcs_cells_per_pass(catalog), total), pool, &cells,
                             error));
    for (size_t done = 0; done < total;) {
        LCS_TRY(lcs_result_read(result, pair * total + done, LCS_MIN(cells.capacity, total - done),
                                &cells, error));
        for (size_t i = 0; i < cells.count; i++, done++) {
            c->unconverged_count[done % sizes] += cells.status[i] == LCS_CELL_UNCONVERGED;
            c->of_seed[done % seed_cells] = cells.values[variable][i];
            if ((done + 1) % seed_cells == 0)
                reduce_seed(c, done / seed_cells);
        }
    }
    for (size_t size = 0; size < sizes; size++)
        reduce_size(c, size);
    return LCS_OK;
}

static lcs_status reduce_pair(lcs_result *result, size_t pair, lcs_pool *pool, lcs_error *error) {
    const lcs_catalog *catalog = lcs_result_catalog(result);
    size_t metric = lcs_catalog_default_metric(catalog, pair / catalog->learners.count);
    curves own;
    LCS_TRY(read_curves(result, pair, metric, pool, &own, error));
    curves accuracy = own;
    if (metric != LCS_ACCURACY)
        LCS_TRY(read_curves(result, pair, LCS_ACCURACY, pool, &accuracy, error));
    void *const arrays[LCS_REDUCED_VARIABLES] = {[LCS_ACCURACY_MEDIAN] = accuracy.seed_median,
                                                 [LCS_SHUFFLE_COUNT] = own.shuffle_count,
                                                 [LCS_CURVE_MEDIAN] = own.median,
                                                 [LCS_CURVE_Q25] = own.q25,
                                                 [LCS_CURVE_Q75] = own.q75,
                                                 [LCS_SEED_COUNT] = own.seed_count,
                                                 [LCS_CURVE_MEAN] = own.mean,
                                                 [LCS_UNCONVERGED_COUNT] = own.unconverged_count};
    return lcs_result_write_reduced(result, pair, arrays, error);
}

static lcs_status reduce_file(lcs_result *result, lcs_tally *tally, lcs_error *error) {
    const lcs_catalog *catalog = lcs_result_catalog(result);
    LCS_TRY(lcs_result_set_mark(result, LCS_MARK_REDUCED, 0, error));
    for (size_t pair = 0; pair < catalog->sources.count * catalog->learners.count; pair++) {
        lcs_pool pool = {0};
        lcs_status status = reduce_pair(result, pair, &pool, error);
        lcs_pool_free(&pool);
        LCS_TRY(status);
    }
    LCS_TRY(lcs_result_sync(result, error));
    LCS_TRY(lcs_result_set_mark(result, LCS_MARK_REDUCED, 1, error));
    return lcs_result_tally(result, tally, error);
}

lcs_status lcs_reduce(const char *path, lcs_tally *tally, lcs_error *error) {
    lcs_result *result;
    LCS_TRY(lcs_result_open_writable(path, &result, error));
    return lcs_result_finish(result, reduce_file(result, tally, error), error);
}
