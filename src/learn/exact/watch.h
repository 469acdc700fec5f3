/* The rows that are near enough to the margin to be worth following at every step. The others are
 * looked at now and then, and the list grows if any of them has crossed the margin unseen. */
#ifndef LCS_LEARN_EXACT_WATCH_H
#define LCS_LEARN_EXACT_WATCH_H

#include "core/pool.h"

typedef struct {
    size_t rows, count, least;
    uint32_t *list;
    size_t visits; /* of listed rows, since the last choice */
    double *last_slack, *travel, *keys;
    bool started;
} lcs_watch;

/* Starts with every row listed. */
lcs_watch lcs_watch_new(size_t rows, lcs_pool *pool);

/* Counts a step, and says whether it is time to look at all rows. */
bool lcs_watch_due(lcs_watch *watch);

/* Given every row's distance from the margin, how many rows are on it, and how many crossed unseen.
 */
void lcs_watch_choose(lcs_watch *watch, const double *slack, const bool *on_margin, size_t held,
                      size_t missed);

#endif
