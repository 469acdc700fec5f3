/* The learning curves of one source and learner, from the cells that are finished. */
#ifndef LCS_ANALYSIS_CURVES_H
#define LCS_ANALYSIS_CURVES_H

#include "store/result.h"

typedef struct {
    size_t seeds, sizes;
    /* [seed * sizes + size]: the median over the shuffles that have a value, or NaN. */
    double *seed_median;
    int32_t *shuffle_count;
    /* [size]: quantiles of seed_median over the seeds that have one, as NumPy's default method. */
    double *median, *q25, *q75;
    int32_t *seed_count;
    /* [size]: over all seeds and shuffles. */
    double *mean;
    int32_t *unconverged_count;
    size_t status_count[LCS_CELL_STATUSES], reason_count[LCS_REASONS];
} lcs_curves;

/* `variable` has one number a cell. The arrays belong to `pool`. */
lcs_status lcs_curves_read(lcs_result *result, size_t source, size_t learner, size_t variable,
                           lcs_pool *pool, lcs_curves *curves, lcs_error *error);

#endif
