/* Labelled rows as views. Shuffling, splitting, flipping labels and normalising all make a new
 * array of these small descriptors, and leave the values, which ranks may share, where they are. */
#ifndef LCS_TABLE_ROWS_H
#define LCS_TABLE_ROWS_H

#include <math.h>

#include "core/pool.h"
#include "linalg/simd.h"

typedef enum {
    LCS_ROW_SINGLE, /* `length` floats, for features 0 ... length - 1 */
    LCS_ROW_DOUBLE, /* the same in doubles */
    LCS_ROW_SPARSE  /* `length` doubles, for the rising features in `index` */
} lcs_row_layout;

/* The row's vector is `scale` times its values. Rows of one set may differ in layout. */
typedef struct {
    const void *values;
    const uint32_t *index;
    double scale;
    double target; /* a number, or a class as lcs_label_of_class spells it; NaN if it has none */
    double weight; /* above 0 */
    uint32_t id;   /* its place in its file, or among the rows generated, from 0 */
    uint32_t length;
    uint8_t layout;
} lcs_row;

typedef struct {
    const lcs_row *row;
    size_t count, features;
} lcs_rows;

enum {
    LCS_MAX_CLASSES = INT16_MAX
};

/* Classes count from 0. A label is its class's number, except that class 0 is -1: two classes then
 * have the signs that margins need. */
static inline int16_t lcs_label_of_class(size_t index) {
    return (int16_t)(index ? (int)index : -1);
}

static inline size_t lcs_row_class(const lcs_row *row) {
    /* Without a branch, which two classes would keep mispredicting. */
    int label = isnan(row->target) ? 0 : (int)row->target;
    return (size_t)(label > 0 ? label : 0);
}

/* Gives a row other values, which are sparse if they have an `index`. */
static inline void lcs_row_set_values(lcs_row *row, const double *values, const uint32_t *index,
                                      size_t length) {
    row->values = values;
    row->index = index;
    row->scale = 1;
    row->length = (uint32_t)length;
    row->layout = index ? LCS_ROW_SPARSE : LCS_ROW_DOUBLE;
}

/* The feature, and the scaled value, of the k-th stored entry. */
static inline size_t lcs_row_feature(const lcs_row *row, size_t k) {
    return row->layout == LCS_ROW_SPARSE ? row->index[k] : k;
}

static inline double lcs_row_value(const lcs_row *row, size_t k) {
    return row->scale * (row->layout == LCS_ROW_SINGLE ? ((const float *)row->values)[k]
                                                       : ((const double *)row->values)[k]);
}

/* The value of feature j, where the features are asked for in turn and `*k` starts at 0. */
static inline double lcs_row_next_value(const lcs_row *row, size_t j, size_t *k) {
    return *k < row->length && lcs_row_feature(row, *k) == j ? lcs_row_value(row, (*k)++) : 0;
}

/* The row without any features past the first `features`. */
static inline lcs_row lcs_row_within(lcs_row row, size_t features) {
    row.length = (uint32_t)LCS_MIN(row.length, features);
    while (row.layout == LCS_ROW_SPARSE && row.length > 0 && row.index[row.length - 1] >= features)
        row.length--;
    return row;
}

static inline lcs_rows lcs_rows_prefix(lcs_rows rows, size_t count) {
    rows.count = count;
    return rows;
}

enum {
    LCS_ROWS_AHEAD = 4 /* about the rows that are visited while one is fetched */
};

/* Asks for the start of a row that is about to be read; the hardware then fetches the rest.
 * GCC would drop a call to this as having no effect, so it must be inlined first. */
static inline __attribute__((always_inline)) void lcs_row_prefetch(const lcs_row *row) {
    enum {
        LINE = 64,
        MOST = 16 * LINE
    };
    size_t size = LCS_MIN(
        row->length * (row->layout == LCS_ROW_SINGLE ? sizeof(float) : sizeof(double)), MOST);
#pragma GCC unroll 4
    for (size_t at = 0; at < size; at += LINE)
        __builtin_prefetch((const char *)row->values + at);
    for (size_t at = 0; row->layout == LCS_ROW_SPARSE && at < size / 2; at += LINE)
        __builtin_prefetch((const char *)row->index + at);
}

double lcs_sparse_dot(const double *values, const uint32_t *index, size_t length, const double *w);
void lcs_sparse_axpy(double a, const double *values, const uint32_t *index, size_t length,
                     double *w);

static inline double lcs_row_dot(const lcs_row *row, const double *w) {
    if (row->layout == LCS_ROW_SINGLE)
        return row->scale * lcs_dot_single(row->values, w, row->length);
    if (row->layout == LCS_ROW_DOUBLE)
        return row->scale * lcs_dot(row->values, w, row->length);
    return row->scale * lcs_sparse_dot(row->values, row->index, row->length, w);
}

/* w += a x */
static inline void lcs_row_axpy(const lcs_row *row, double a, double *w) {
    if (row->layout == LCS_ROW_SINGLE)
        lcs_axpy_single(a * row->scale, row->values, w, row->length);
    else if (row->layout == LCS_ROW_DOUBLE)
        lcs_axpy(a * row->scale, row->values, w, row->length);
    else
        lcs_sparse_axpy(a * row->scale, row->values, row->index, row->length, w);
}

double lcs_row_squared_norm(const lcs_row *row);

/* dense = a x, with its zeros written out */
void lcs_row_expand(const lcs_row *row, double a, double *dense, size_t features);

/* The sum of their weights, and their weighted means. A mean is exact where nothing varies. */
double lcs_rows_weight(lcs_rows rows);
double lcs_rows_mean_target(lcs_rows rows);
void lcs_rows_means(lcs_rows rows, double *means);

/* The order in which a shuffle meets these rows. Shuffle 0 is the order given. */
lcs_status lcs_rows_shuffle(lcs_rows rows, uint64_t seed, uint64_t shuffle, lcs_pool *pool,
                            lcs_rows *shuffled, lcs_error *error);

#endif
