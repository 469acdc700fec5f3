/* The training rows, one column at a time and in order of value. */
#ifndef LCS_SOLVER_TREE_COLUMNS_H
#define LCS_SOLVER_TREE_COLUMNS_H

#include "core/sort.h"
#include "solver/fit.h"

enum {
    LCS_SPARSE_RATIO = 16 /* a column is worth listing if under one row in so many is not zero */
};

/* A value's rank is its place in `values`, and that of a missing one is `distinct`. */
typedef struct {
    size_t feature, distinct;
    bool is_category;
    const double *values;
    const uint32_t *counts; /* of the rows with each rank */
    /* The rows that are not zero, rising, and their ranks. The others have the rank `zero`. */
    size_t stored;
    const uint32_t *rows, *ranks;
    uint32_t zero;
} lcs_sorted_column;

typedef struct {
    /* The column lasts until this returns. */
    lcs_status (*visit)(void *context, const lcs_sorted_column *column, lcs_error *error);
    void *context;
    size_t columns, stored; /* set before the first visit: the features and values that are not 0 */
} lcs_column_visitor;

/* Leaves out the columns that are constant. */
lcs_status lcs_visit_columns(const lcs_problem *problem, lcs_column_visitor *visitor,
                             lcs_error *error);
double lcs_visit_columns_bytes(const lcs_shape *shape);

/* Above `low` if it can be, and always below `high`. */
static inline double lcs_midway(double low, double high) {
    double middle = low / 2 + high / 2;
    return middle >= low && middle < high ? middle : low;
}

#endif
