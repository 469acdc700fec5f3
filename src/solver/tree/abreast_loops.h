/* Tries a random threshold in many columns at once, a row at a time. Most nodes have too few rows
 * to fill a vector, but a row has enough columns. */
#ifndef LCS_SOLVER_TREE_ABREAST_LOOPS_H
#define LCS_SOLVER_TREE_ABREAST_LOOPS_H

#include "solver/tree/split_loops.h"

typedef struct {
    /* Sets the gain, column and distance of `best`, if any column of `ranks.abreast` has a split.
     * The tallies must hold targets. */
    void (*search)(lcs_split_search *search);
} lcs_abreast_loops;

LCS_DECLARE_LOOPS(lcs_abreast_loops)

#endif
