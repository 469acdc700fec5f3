/* Falls in learning curves, on plain arrays. Higher values are better. */
#ifndef LCS_ANALYSIS_DIP_H
#define LCS_ANALYSIS_DIP_H

#include "analysis/stats.h"

/* Places are indices into the curve; of equal ones, the first. */
typedef struct {
    size_t worst, best;
    double fall;         /* the largest from an earlier peak; 0 if the curve never falls */
    size_t peak, bottom; /* of that fall */
    size_t jumps;        /* steps between neighbours, up or down, larger than the threshold */
} lcs_dip;

lcs_dip lcs_dip_find(const double *curve, size_t count, double jump);

/* The pair of columns with the strongest evidence that the expected curve falls between them. */
typedef struct {
    size_t from, to;
    double mean_fall;
    double p; /* corrected for all the pairs; NaN for fewer than two rows or columns */
} lcs_dip_test;

/* Paired t tests between all pairs of columns, with Bonferroni's correction. No value is NaN. */
lcs_status lcs_dip_test_run(const lcs_matrix *curves, lcs_dip_test *test, lcs_error *error);

#endif
