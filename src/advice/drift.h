/* Finds the time along which rows drift. */
#ifndef LCS_ADVICE_DRIFT_H
#define LCS_ADVICE_DRIFT_H

#include "advice/likeness.h"

bool lcs_is_named_as_clock(const char *name);

/* Without a date, a counter or a year may show that the file is in order of time. One that is
 * sorted by a measured duration has alike neighbours too, but rows much further apart are as alike.
 */
const lcs_judged_column *lcs_find_counter(lcs_comparison with);

void lcs_choose_order(const lcs_comparison *with);

#endif
