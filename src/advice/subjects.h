/* Finds the column that says which rows belong to one subject. */
#ifndef LCS_ADVICE_SUBJECTS_H
#define LCS_ADVICE_SUBJECTS_H

#include "advice/likeness.h"

/* With group=none the column is still an id, and no feature. */
bool lcs_choose_group(const lcs_comparison *with, bool may_order);

/* A spreadsheet saves cells that are merged down a subject's rows as one id and blanks. */
lcs_status lcs_refuse_merged_ids(const lcs_comparison *with);

#endif
