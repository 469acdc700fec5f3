/* Walks the rows of a bound frame, and reads their cells as their roles ask. */
#ifndef LCS_READ_ROLES_CURSOR_H
#define LCS_READ_ROLES_CURSOR_H

#include "read/roles/binding.h"

typedef struct {
    const lcs_binding *binding;
    lcs_frame *frame;
    size_t row;
    lcs_cell *cell;               /* of each column */
    size_t bare, end;             /* the row's bare numbers, among the frame's cells */
    size_t *active, active_count; /* the schema's features that may not be zero here, rising */

    size_t *listed, listed_count;         /* the frame's columns that the row stores */
    size_t *never_zero, never_zero_count; /* the schema's features that count even if not stored */
    size_t *feature_in;                   /* for each of the frame's columns: any other feature */
    bool wants_first_number, noted_grouping;
} lcs_cursor;

/* Stands before the first row. */
lcs_status lcs_cursor_open(const lcs_binding *binding, lcs_cursor *cursor, lcs_error *error);
void lcs_cursor_rewind(lcs_cursor *cursor);

/* False at the end. It looks at no earlier row, so those may be overwritten. */
bool lcs_cursor_next(lcs_cursor *cursor);

/* Columns are the frame's. */
static inline lcs_span lcs_cursor_text(const lcs_cursor *cursor, size_t column) {
    return lcs_frame_text(cursor->frame, cursor->row, column, cursor->cell[column]);
}

bool lcs_cursor_may_be_gap(const lcs_cursor *cursor, size_t column);

static inline bool lcs_cursor_is_gap(const lcs_cursor *cursor, size_t column) {
    return (isnan(cursor->cell[column]) || cursor->frame->na.number_count) &&
           lcs_cursor_may_be_gap(cursor, column);
}

/* A column in which the row needs a value and lacks it, or LCS_ABSENT. */
size_t lcs_cursor_find_gap(const lcs_cursor *cursor);

lcs_status lcs_cursor_number(lcs_cursor *cursor, size_t column, double *number, lcs_error *error);

typedef enum {
    LCS_ROW_USABLE,  /* complete, or to be made so by imputing */
    LCS_ROW_COMMENT, /* it starts with "# ", where a number is due */
    LCS_ROW_WEIGHTLESS,
    LCS_ROW_CUT_SHORT,
    LCS_ROW_UNLABELLED, /* or it lacks the time that would give it a side */
    LCS_ROW_INCOMPLETE
} lcs_row_state;

lcs_row_state lcs_cursor_state(const lcs_cursor *cursor);

#endif
