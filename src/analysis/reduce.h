#ifndef LCS_ANALYSIS_REDUCE_H
#define LCS_ANALYSIS_REDUCE_H

#include "store/result.h"

/* Stores the medians of what is finished, and counts the cells. The side lock is held. */
lcs_status lcs_reduce(const char *path, lcs_tally *tally, lcs_error *error);

#endif
