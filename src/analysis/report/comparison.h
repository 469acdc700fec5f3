/* Two learners, or families of learners, set against each other on one source. */
#ifndef LCS_ANALYSIS_REPORT_COMPARISON_H
#define LCS_ANALYSIS_REPORT_COMPARISON_H

#include "analysis/select/curve_set.h"
#include "analysis/stats/paired_test.h"
#include "analysis/stats/reach.h"

typedef struct {
    lcs_picks learners;
    const char *name; /* of a family */
} lcs_contender;

typedef struct {
    lcs_query *query;
    /* The members that have results on the source: those of the first side, then the second's. */
    lcs_curve_set *sets;
    lcs_replicates *curves;
    size_t present[2];
    lcs_verdict *verdicts;
    size_t verdict_count; /* 0 if a side has no results */
    size_t sizes_each;    /* behind a verdict */
    lcs_lead *leads;      /* room for one at each size */
} lcs_comparison;

/* With room for `members` learners on both sides together. */
lcs_status lcs_comparison_create(lcs_query *query, size_t members, lcs_comparison *comparison,
                                 lcs_error *error);

/* Keeps only the cells that all members have. */
lcs_status lcs_comparison_read(lcs_comparison *comparison, size_t source,
                               const lcs_contender sides[2], lcs_error *error);

/* A verdict for each size or, with `average`, one on the mean over the sizes. */
lcs_status lcs_comparison_judge(lcs_comparison *comparison, bool average, lcs_error *error);

lcs_rules lcs_comparison_rules(const lcs_query *query);

size_t lcs_comparison_learner(const lcs_comparison *comparison, const lcs_verdict *verdict,
                              int side);

/* The sizes with an outcome, such as "50 to 400, 3000": a win of side 0 or 1, or no test. */
#define LCS_NO_TEST 2
const char *lcs_comparison_sizes(const lcs_comparison *comparison, int outcome);

/* Fills a cell for each outcome. */
#define LCS_WIN_COLUMNS                                                                            \
    {NULL, "sizes where A wins", LCS_AS_TEXT}, {NULL, "sizes where B wins", LCS_AS_TEXT}, {        \
        NULL, "sizes with no test", LCS_AS_TEXT                                                    \
    }
void lcs_comparison_add_wins(const lcs_comparison *comparison, lcs_sheet *table);

/* Those of `normalize` and `bias` in which two learners that were judged differ, with their values;
 * empty if they agree. */
const char *lcs_comparison_confounds(const lcs_comparison *comparison);

void lcs_comparison_note_confounds(const lcs_comparison *comparison);

#define LCS_VERDICT_COLUMNS(sides, style)                                                          \
    {"a", NULL, LCS_AS_TEXT},                                                                      \
        {"a_name", (sides)[0].learners.count > 1 ? "chosen for A" : NULL, LCS_AS_TEXT},            \
        {"a_mean", "A", style}, {"b", NULL, LCS_AS_TEXT},                                          \
        {"b_name", (sides)[1].learners.count > 1 ? "chosen for B" : NULL, LCS_AS_TEXT},            \
        {"b_mean", "B", style}, LCS_ESTIMATE_COLUMNS("difference", "A - B"),                       \
        {"p_value", NULL, LCS_AS_CHANCE}, {"p_adjusted", "p", LCS_AS_CHANCE},                      \
        {"winner", NULL, LCS_AS_TEXT}, {                                                           \
        NULL, "winner", LCS_AS_TEXT                                                                \
    }
void lcs_sheet_verdict(lcs_sheet *table, const lcs_query *query, const size_t learners[2],
                       const lcs_verdict *verdict);

const char *lcs_contender_title(const lcs_query *query, lcs_contender party);

#endif
