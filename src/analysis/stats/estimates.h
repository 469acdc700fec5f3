/* Estimates with intervals, from independent values. */
#ifndef LCS_ANALYSIS_STATS_ESTIMATES_H
#define LCS_ANALYSIS_STATS_ESTIMATES_H

#include <math.h>

#include "core/pool.h"

/* Exact scores near the Bayes rate differ by amounts that can be significant and mean nothing. */
#define LCS_NEGLIGIBLE_SCORE 1e-4

/* Whether only rounding parts two numbers, in whatever unit they are. */
static inline bool lcs_tied(double a, double b) {
    return a == b || fabs(a - b) <= 1e-10 * fmin(fabs(a), fabs(b));
}

/* The bounds are NaN where there are too few values for an interval. */
typedef struct {
    double value, low, high;
} lcs_estimate;

/* Cuts the interval at what is possible. A bound that is NaN stays so. */
static inline lcs_estimate lcs_estimate_within(lcs_estimate estimate, double least, double most) {
    return (lcs_estimate){estimate.value, estimate.low < least ? least : estimate.low,
                          estimate.high > most ? most : estimate.high};
}

typedef struct {
    size_t count;
    lcs_estimate mean, median;
    double min, q25, q75, max, deviation;
} lcs_description;

/* Replicates, one a row; NaN where a value is missing. */
typedef struct {
    size_t rows, columns;
    double *values;
} lcs_value_matrix;

static inline double *lcs_value_matrix_row(const lcs_value_matrix *matrix, size_t row) {
    return matrix->values + row * matrix->columns;
}

/* Copies the numbers among `count` values that lie `stride` apart, and says how many they are. */
size_t lcs_gather(const double *values, size_t count, size_t stride, double *numbers);

bool lcs_has_number(const double *values, size_t count, size_t stride);

/* Student's interval for the mean, and for the median Hettmansperger and Sheather's, which
 * interpolates between order statistics. `level` is such as 0.95. Sorts `numbers`. */
lcs_description lcs_describe(double *numbers, size_t count, double level);

/* `scratch` has room for a column. */
lcs_description lcs_describe_column(const lcs_value_matrix *matrix, size_t column, double level,
                                    double *scratch);

/* The fewest values that give a median an interval. */
size_t lcs_median_needs(double level);

/* Holm's step-down correction of `count` p-values, leaving out those that are NaN. */
lcs_status lcs_holm(const double *p, size_t count, double *adjusted, lcs_error *error);

#endif
