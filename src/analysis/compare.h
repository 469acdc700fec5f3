/* The table that compares two learners, or families of learners, on each picked source. */
#ifndef LCS_ANALYSIS_COMPARE_H
#define LCS_ANALYSIS_COMPARE_H

#include "analysis/query.h"

typedef struct {
    lcs_picks sides[2];
    const char *names[2];
    bool average; /* one verdict, on the mean over the sizes */
    bool brief;   /* only the ranges of sizes that each side wins */
} lcs_comparison;

lcs_status lcs_compare(lcs_query *query, lcs_comparison comparison, lcs_table_format format,
                       lcs_text *out, lcs_error *error);

#endif
