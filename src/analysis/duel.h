/* Two learners, or families of learners, set against each other on one source. */
#ifndef LCS_ANALYSIS_DUEL_H
#define LCS_ANALYSIS_DUEL_H

#include "analysis/block.h"
#include "analysis/contest.h"

typedef struct {
    lcs_picks learners;
    const char *name; /* of a family */
} lcs_party;

typedef struct {
    lcs_query *query;
    /* The members that have results on the source: those of the first side, then the second's. */
    lcs_block *blocks;
    lcs_sheet *curves;
    size_t present[2];
    lcs_verdict *verdicts;
    size_t verdict_count; /* 0 if a side has no results */
    size_t sizes_each;    /* behind a verdict */
} lcs_duel;

/* With room for `members` learners on both sides together. */
lcs_status lcs_duel_create(lcs_query *query, size_t members, lcs_duel *duel, lcs_error *error);

/* Keeps only the cells that all members have. */
lcs_status lcs_duel_read(lcs_duel *duel, size_t source, const lcs_party sides[2], lcs_error *error);

/* A verdict for each size or, with `average`, one on the mean over the sizes. */
lcs_status lcs_duel_judge(lcs_duel *duel, bool average, lcs_error *error);

size_t lcs_duel_learner(const lcs_duel *duel, const lcs_verdict *verdict, int side);

/* Fills two cells: the ranges of sizes that each side wins. */
void lcs_duel_add_wins(const lcs_duel *duel, lcs_table *table);

/* Those of `normalize` and `bias` in which two learners that were judged differ, with their values;
 * empty if they agree. */
const char *lcs_duel_confounds(const lcs_duel *duel);

const char *lcs_party_title(const lcs_query *query, lcs_party party);

#endif
