/* The measure on the picked cells of one source and learner. */
#ifndef LCS_ANALYSIS_BLOCK_H
#define LCS_ANALYSIS_BLOCK_H

#include "analysis/query.h"

/* One block is read again and again, pair after pair, so memory does not grow with their number. */
typedef struct {
    lcs_place pair;
    lcs_sheet cells; /* a row for each seed and shuffle; a column for each size and entry */
    lcs_tally tally;
    size_t *unconverged; /* for each size */
    bool *skipped;       /* for each size */

    lcs_sheet curves; /* the replicates: see below */
    bool over_shuffles;
    double *sizes;   /* of the columns of `curves` */
    double *scratch; /* room for a column of `cells` */
} lcs_block;

/* For the query's present measure, in its pool. */
lcs_status lcs_block_create(lcs_query *query, lcs_block *block, lcs_error *error);
lcs_status lcs_block_read(lcs_query *query, lcs_place pair, lcs_block *block, lcs_error *error);

/* True if the sweep left out every cell of it. */
bool lcs_block_skipped(const lcs_query *query, const lcs_block *block);

/* Leaves each block just the cells that all have, so that they rest on the same training rows. */
void lcs_blocks_pair_cells(lcs_query *query, lcs_block *blocks, size_t count);

/* Fills `curves` with a row for each seed, its shuffles combined. */
void lcs_block_by_seed(const lcs_query *query, lcs_block *block);

/* The same, but where one seed with several shuffles is picked, with a row for each shuffle. */
void lcs_block_by_replicate(const lcs_query *query, lcs_block *block);

/* Keeps the curves that have every size that any has, and notes if that leaves some out. */
void lcs_block_keep_complete(lcs_query *query, lcs_block *block);

/* Then turns each into its mean, and returns the number of sizes behind that. */
size_t lcs_block_average(lcs_query *query, lcs_block *block);

lcs_description lcs_block_describe(const lcs_query *query, const lcs_block *block, size_t column);

#endif
