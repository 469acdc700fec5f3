/* A report has a part for each task, and where there are several, one for the ranks over all. */
#ifndef LCS_ANALYSIS_REPORT_REPORT_PARTS_H
#define LCS_ANALYSIS_REPORT_REPORT_PARTS_H

#include "analysis/report/findings.h"

/* Of curves in the tables of single sources. */
#define LCS_MOST_REPORTED_CURVES 400

/* The picked learners that differ only in their strength, family after family. */
typedef struct {
    lcs_picks *members;
    const char **names;
    size_t count;
} lcs_families;

/* The sources of one task with the learners that run on them, or all of them for their ranks. */
typedef struct {
    const char *title;
    lcs_selection picked;
    lcs_families families;
    bool ranked, ranks_only;
    lcs_ranking ranking;
    const char *ranking_notes;
    lcs_opening opening;
} lcs_report_part;

lcs_status lcs_report_parts_find(lcs_query *query, lcs_report_part **parts, size_t *count,
                                 lcs_error *error);

/* How many of the sources the tables of single ones have room for. */
size_t lcs_report_detailed(const lcs_selection *picked);

/* Ranks need many sources, of several data sets, on which the same learners have results. */
lcs_status lcs_report_find_ranks(lcs_query *query, bool own_metrics, lcs_ranking *ranking,
                                 bool *found, lcs_error *error);

#endif
