/* Scaling of columns, fitted on training rows alone. */
#ifndef LCS_DATA_SCALING_H
#define LCS_DATA_SCALING_H

#include "data/rows.h"

typedef enum {
    LCS_SCALE_NONE,
    LCS_SCALE_STANDARD,
    LCS_SCALE_MINMAX
} lcs_scale_mode;

/* Feature j becomes (x - shift[j]) * factor[j]. */
typedef struct {
    size_t features;
    double *shift, *factor;
} lcs_scaling;

__attribute__((weak)) lcs_status lcs_scaling_fit(lcs_rows rows, lcs_scale_mode mode, lcs_pool *pool,
                                                 lcs_scaling *scaling, lcs_error *error);

/* The scaled values are new, and belong to `pool`. */
__attribute__((weak)) lcs_status lcs_scaling_apply(const lcs_scaling *scaling, lcs_rows rows,
                                                   lcs_pool *pool, lcs_rows *scaled,
                                                   lcs_error *error);

#endif
