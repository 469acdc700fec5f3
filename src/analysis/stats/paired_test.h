/* Paired differences between two sides, on plain arrays. */
#ifndef LCS_ANALYSIS_STATS_PAIRED_TEST_H
#define LCS_ANALYSIS_STATS_PAIRED_TEST_H

#include "analysis/stats/contrast.h"

/* One learner or a family. Each member has a row for each seed, and NaN in the same places. */
typedef struct {
    const lcs_replicates *members;
    size_t count;
} lcs_family;

typedef struct {
    size_t member[2];
    double mean[2];
    lcs_contrast contrast;   /* the first side's value less the second's, on the judging seeds */
    lcs_estimate difference; /* the same, with its interval */
    double p, adjusted_p;    /* two-sided; the second is corrected for the other verdicts */
    int winner;              /* 0, 1, or -1 for neither */
} lcs_verdict;

typedef struct {
    bool higher_wins;
    double margin; /* a smaller difference wins nothing, however certain it is */
    double level;
} lcs_rules;

/* Gives a verdict for each column. If either side is a family, every second seed that has a value
 * chooses the members, and the others judge them. On a file all seeds do both, as does a lone one.
 */
lcs_status lcs_paired_test(const lcs_family sides[2], lcs_rules rules, lcs_verdict *verdicts,
                           lcs_error *error);

/* Sets each verdict's `adjusted_p` and `winner`, by Holm's correction for their number. */
lcs_status lcs_verdicts_decide(lcs_verdict *verdicts, size_t count, lcs_rules rules,
                               lcs_error *error);

/* Wilcoxon's test that differences lie evenly about 0. */
typedef struct {
    double above, below; /* sums of ranks */
    double p;            /* two-sided */
} lcs_signed_ranks;

lcs_status lcs_signed_rank_test(const double *differences, size_t count, lcs_signed_ranks *test,
                                lcs_error *error);

#endif
