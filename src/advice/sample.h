/* The rows by which a table's columns are judged, and what the values of one column look like. */
#ifndef LCS_ADVICE_SAMPLE_H
#define LCS_ADVICE_SAMPLE_H

#include "table/frame.h"

typedef struct {
    double value;
    uint32_t row; /* among the sampled ones */
} lcs_sorted_cell;

typedef struct {
    double *cells;           /* a number, NaN for a gap, or a hash of a word */
    lcs_sorted_cell *sorted; /* the cells that are filled; equal ones in an arbitrary order */
    size_t filled, numbers;  /* the numbers come first */
    size_t levels;           /* different values */
    size_t rises, falls, steps_of_one; /* from one row to the next */
    size_t tokens, with_digits;        /* of the cells that are words */
    bool whole;                        /* every number is */
} lcs_profile;

typedef struct {
    const lcs_frame *frame;
    uint32_t *row; /* of the frame */
    size_t count;
    lcs_pool *pool;
} lcs_row_sample;

/* Check the pool after each of these. The sample is small enough to profile so many columns. */
lcs_row_sample lcs_sample_rows(const lcs_frame *frame, size_t columns, lcs_pool *pool);
lcs_profile lcs_profile_column(const lcs_row_sample *sample, size_t column);
lcs_profile lcs_profile_cells(double *cells, size_t count, lcs_pool *pool);
/* The column's profile again, as ids: P7 is p07, and 5,162 is whole if all its fractions could be.
 */
lcs_profile lcs_profile_as_ids(const lcs_row_sample *sample, size_t column, const lcs_profile *p);

lcs_span lcs_sample_text(const lcs_row_sample *sample, size_t row, size_t column);
double lcs_word_cell(uint64_t hash);
bool lcs_cell_is_word(double cell);

/* The place after the cells that equal the sorted one at `start`. */
static inline size_t lcs_level_end(const lcs_profile *profile, size_t start) {
    size_t end = start + 1;
    while (end < profile->filled && profile->sorted[end].value == profile->sorted[start].value)
        end++;
    return end;
}

/* Feature j of a row. */
double lcs_row_at(const lcs_row *row, size_t j);

/* For an order that has nothing to do with the file's. */
static inline uint32_t lcs_scrambled(uint32_t row) {
    row = (row ^ row >> 7) * 0x9e3779b1;
    row = (row ^ row >> 15) * 0x85ebca6b;
    return row ^ row >> 16;
}

#endif
