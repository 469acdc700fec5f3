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

/* `standard` gives mean 0 and variance 1, `minmax` the range 0 to 1. A feature that does not vary
 * is only shifted. */
lcs_status lcs_scaling_fit(lcs_rows rows, lcs_scale_mode mode, lcs_pool *pool, lcs_scaling *scaling,
                           lcs_error *error);

/* Fails if shifting `shifted` features would fill in too many of the zeros of these rows. */
lcs_status lcs_scaling_check_fill(size_t rows, size_t stored, size_t shifted, lcs_error *error);

/* The scaled values are new, and belong to `pool`. Features beyond the scaling's stay as they are.
 */
lcs_status lcs_scaling_apply(const lcs_scaling *scaling, lcs_rows rows, lcs_pool *pool,
                             lcs_rows *scaled, lcs_error *error);

#endif
