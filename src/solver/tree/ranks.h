/* The columns of a forest, in which each value is replaced by its rank. */
#ifndef LCS_SOLVER_TREE_RANKS_H
#define LCS_SOLVER_TREE_RANKS_H

#include "solver/tree/columns.h"

typedef struct {
    const uint16_t *narrow; /* the rank of each row, if they all fit; */
    const uint32_t *wide;   /* else this has it, or only those of `rows` */
    const uint32_t *rows;   /* of a sparse column, those whose rank is not `zero`; they rise */
    const double *values;
    uint32_t feature, stored;
    int32_t zero, missing; /* the rank of a missing value is above all others */
    bool is_category;
    bool is_plain; /* it is dense, and holds numbers without gaps */
} lcs_ranked_column;

/* Of a column that is not sparse. */
static inline uint32_t lcs_rank_at(const lcs_ranked_column *column, size_t row) {
    return column->narrow ? column->narrow[row] : column->wide[row];
}

enum {
    LCS_ABREAST = 8
};

/* The values of the plain columns, in blocks of LCS_ABREAST that go by row. Zeros fill the last. */
typedef struct {
    size_t count, rows;
    const double *values;
    const uint32_t *place; /* of each among all the columns */
} lcs_abreast_columns;

typedef struct {
    lcs_ranked_column *of;
    size_t count, most_levels;
    bool any_sparse;
    lcs_abreast_columns abreast; /* empty until lcs_put_abreast */
} lcs_ranked_columns;

lcs_status lcs_rank_columns(const lcs_problem *problem, lcs_pool *pool, lcs_ranked_columns *ranks,
                            lcs_error *error);
/* Check the pool afterwards. */
void lcs_put_abreast(lcs_ranked_columns *ranks, size_t rows, lcs_pool *pool);

#endif
