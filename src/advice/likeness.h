/* One statistic serves for ids, the prefixes of names, and times: how much more alike two rows are
 * than two random ones, when they share the column's value, and when they have neighbouring values.
 * An id gives likeness that ends at once. A measurement gives likeness that fades, and a category
 * gives little outside the label. */
#ifndef LCS_ADVICE_LIKENESS_H
#define LCS_ADVICE_LIKENESS_H

#include "advice/table.h"

enum {
    LCS_MOST_COMPARED = 24, /* features */
    LCS_FEWEST_GROUPS = 8
};

/* A column in units in which two random rows differ by 1, in the mean of the squares. */
typedef struct {
    const lcs_judged_column *column;
    double *cells;
    double mismatch; /* the distance of two different categories; 0 for numbers */
} lcs_compared_column;

typedef struct {
    lcs_judged_table *table;
    lcs_compared_column label, features[LCS_MOST_COMPARED];
    size_t count;
} lcs_comparison;

/* 1 for equal rows, and 0 for independent ones: a correlation within pairs. */
typedef struct {
    double label, features;
    double pairs, columns;
} lcs_likeness;

/* Check the table's pool afterwards. A label that cannot be compared has no cells. */
lcs_comparison lcs_comparison_of(lcs_judged_table *t);
void lcs_comparison_leave_out(lcs_comparison *with, const lcs_judged_column *column);

/* Copies say nothing of a column, as they agree in every one. */
void lcs_likeness_add(const lcs_comparison *with, const lcs_judged_column *key, uint32_t a,
                      uint32_t b, lcs_likeness *sum);

lcs_likeness lcs_likeness_mean(lcs_likeness sum);

/* Each level takes part with at most a few times its even share, so that no common value decides.
 */
lcs_likeness lcs_likeness_of_levels(const lcs_comparison *with, const lcs_judged_column *key,
                                    const lcs_profile *p, bool neighbouring);

/* Rows so far apart in the column's order, or in the file's. */
lcs_likeness lcs_likeness_at_lag(const lcs_comparison *with, const lcs_judged_column *c, size_t lag,
                                 bool in_file);

/* In standard errors. Features are correlated, so many count as a few. */
static inline double lcs_label_evidence(lcs_likeness l) {
    return l.label * sqrt(l.pairs);
}

static inline double lcs_feature_evidence(lcs_likeness l) {
    return l.features * sqrt(l.pairs * fmin(l.columns, 4));
}

#endif
