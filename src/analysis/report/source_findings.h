/* How the learners stand on one source, in plain sentences. */
#ifndef LCS_ANALYSIS_REPORT_SOURCE_FINDINGS_H
#define LCS_ANALYSIS_REPORT_SOURCE_FINDINGS_H

#include "analysis/report/prose.h"
#include "analysis/report/standings.h"

/* Items on the lead, more data, dips, and what cannot be told. There must be a leader. */
void lcs_say_standings(lcs_prose *prose, const lcs_standings *standings, size_t source);

/* One item that is folded away, for a metric other than the first. */
void lcs_say_standings_briefly(lcs_prose *prose, const lcs_standings *standings);

#endif
