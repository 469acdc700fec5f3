/* The search for the best split of one node of a forest. */
#ifndef LCS_SOLVER_TREE_SPLIT_LOOPS_H
#define LCS_SOLVER_TREE_SPLIT_LOOPS_H

#include "core/random.h"
#include "linalg/dispatch.h"
#include "solver/tree/ranks.h"

/* A row's weight and its weighted target, as whole numbers, so that one addition sums both. Among
 * more than two classes the target's half holds the class, as the node numbers them. */
typedef uint64_t lcs_packed;

static inline lcs_packed lcs_packed_of(int32_t weight, int32_t target) {
    return (lcs_packed)(uint32_t)target << 32 | (uint32_t)weight;
}

static inline int32_t lcs_packed_weight(lcs_packed tally) {
    return (int32_t)(uint32_t)tally;
}

static inline int32_t lcs_packed_target(lcs_packed tally) {
    return (int32_t)(uint32_t)(tally >> 32);
}

/* Of the split that sets these tallies apart from the rest. */
static inline float lcs_gain_of_side(lcs_packed side, lcs_packed total) {
    int32_t weight = lcs_packed_weight(side), whole = lcs_packed_weight(total);
    float gap = (float)lcs_packed_target(side) * (float)whole -
                (float)weight * (float)lcs_packed_target(total);
    return gap * gap / ((float)weight * (float)(whole - weight));
}

typedef struct {
    float gain;   /* the fall in impurity, times the node's weight; below 0 if there is no split */
    int32_t from; /* rows of this rank or more go right */
    bool missing_left;
    const lcs_ranked_column *column;
    double distance;   /* of a random threshold from the node's least value */
    int32_t low, high; /* the node's least and greatest rank */
} lcs_split;

/* The rows of a node that have one level of a category. */
typedef struct {
    int32_t rank, place; /* among the training rows' levels, and in the order that is tried */
    double weight, residual, squares;
} lcs_level_sums;

enum {
    LCS_SPLIT_PADDING = 64 /* that the arrays of a search have after their ends */
};

typedef struct {
    lcs_ranked_columns ranks;
    size_t features, tries, thresholds, min_leaf;
    const lcs_control *control;
    lcs_stream stream;

    /* The node. */
    const uint32_t *rows;
    size_t count, classes; /* 0 for numeric targets */
    lcs_packed *tallies, total;
    int32_t *class_weights; /* zero up to a multiple of 8 */
    uint32_t *place_of;     /* each of its rows among `rows`, if any column is sparse */
    float perfect;          /* a gain that no split can beat */
    uint32_t *order;        /* of the columns, with those first that are known to be constant */
    size_t constant;

    /* What is found: the split, and for a category the levels that the node has. */
    lcs_split best;
    lcs_level_sums *best_levels;
    size_t best_level_count;

    /* Room for each row and class. */
    int32_t *codes, *best_codes, *moved;
    lcs_packed *few_tallies;
    /* For each threshold. The first four are zero between searches. */
    lcs_packed *bins;
    int32_t *class_bins, *row_bins;
    uint8_t *marks;
    int32_t *touched, *left_weights, *left_targets, *left_classes;
    /* For each level. `slot_of` is zero between searches. */
    uint32_t *slot_of;
    lcs_level_sums *levels;
    lcs_keyed *keyed;
} lcs_split_search;

typedef struct {
    /* Sets `best`, and leaves the ranks of its column in `best_codes`. False if it was cancelled.
     */
    bool (*search)(lcs_split_search *search);
} lcs_split_loops;

LCS_DECLARE_LOOPS(lcs_split_loops)

#endif
