/* The standings on many sources, summed up in sentences and in one table. */
#ifndef LCS_ANALYSIS_REPORT_OVERVIEW_H
#define LCS_ANALYSIS_REPORT_OVERVIEW_H

#include "analysis/report/prose.h"
#include "analysis/report/standings.h"

typedef struct {
    size_t *leads, *dips; /* for each learner of the file */
    size_t sources, clear, curves;
    lcs_value_matrix gains; /* a row for each forecast that has an interval: its value and bounds */
    lcs_text rows;          /* of the table */
} lcs_overview;

lcs_status lcs_overview_create(lcs_query *query, lcs_overview *all, lcs_error *error);

/* There must be a leader. */
void lcs_overview_add(lcs_overview *all, const lcs_query *query, const lcs_standings *standings,
                      size_t source);

/* If `ranked`, it names no leader, and leaves that to the ranks. */
void lcs_overview_say(const lcs_overview *all, const char *metric, bool ranked, lcs_prose *prose);

/* Learners against sources, in HTML. */
const char *lcs_overview_table(const lcs_overview *all, const lcs_query *query);

#endif
