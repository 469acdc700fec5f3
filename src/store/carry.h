/* Moves cells from one file to another whose grid may differ, matching them by what they are. */
#ifndef LCS_STORE_CARRY_H
#define LCS_STORE_CARRY_H

#include "store/writer.h"
#include "sweep/queue.h"

/* Fails with LCS_BAD_INPUT, naming the difference, if a result of `from` has no place in the grid.
 * If a queue is given, settles those places in it. */
lcs_status lcs_result_check_kept(lcs_result *from, const lcs_grid *grid, lcs_queue *queue,
                                 lcs_error *error);

/* Fails, naming the difference, unless both hold the same variables. */
lcs_status lcs_catalog_check_variables(const lcs_catalog *from, const lcs_catalog *to,
                                       lcs_error *error);

/* Copies every cell that has a place in the draft and no result there yet. */
lcs_status lcs_result_carry(lcs_result *from, lcs_result *draft, lcs_error *error);

#endif
