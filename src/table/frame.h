/* A file's table with all its columns, each typed by its values or its declaration, before any has
 * a role. Every format is read into one. Zeros are not stored, so sparse data stays sparse. */
#ifndef LCS_TABLE_FRAME_H
#define LCS_TABLE_FRAME_H

#include <math.h>

#include "table/matrix.h"
#include "table/schema.h"

/* A cell is a finite number, or a NaN whose low bits say what else the field holds. */
typedef double lcs_cell;

#define LCS_BLANK ((lcs_cell)NAN)

/* A set of decimal marks. */
enum {
    LCS_MARK_POINT = 1,
    LCS_MARK_COMMA = 2,
    LCS_MARK_EITHER = 3
};

/* Which words are missing values. A blank always is. */
typedef enum {
    LCS_GAPS_USUAL,
    LCS_GAPS_BUT_QUESTION, /* ? is declared as a value */
    LCS_GAPS_GIVEN,        /* only those of the key `na`, as the format has a mark of its own */
    LCS_GAPS_NONE
} lcs_gap_rule;

typedef struct {
    const char *name; /* empty where the file gives none; NULL for a side column that it lacks */
    lcs_feature_type type;
    bool declared;       /* the file states the type */
    bool lists_words;    /* and all the `words`, so they count even without rows */
    bool declares_alike; /* words such as a and A, or 1 and 1.0, are meant to differ */
    bool has_values, has_numbers, has_doubtful, has_whole;
    unsigned marks;  /* the decimal marks that its numbers prove */
    lcs_names words; /* the fields that are no numbers; only the first of a column of text */
    lcs_gap_rule gaps;
    lcs_cell absent; /* where none is stored */
    size_t stored;
    unsigned likely_mark; /* that its values suggest, or else the training file's did; or 0 */
    const char *notation; /* the unit of its amounts, which may be empty; or dmy or mdy; or NULL */
    const char *doubt;    /* why its numbers or times cannot be used, to follow its title */
} lcs_frame_column;

/* Side columns follow the table's. Their format gives them a role, as to the y of an .npz. */
enum {
    LCS_SIDE_LABEL,
    LCS_SIDE_GROUP,
    LCS_SIDE_WEIGHT,
    LCS_SIDES
};

typedef struct {
    size_t offset; /* in the text */
    uint32_t line, fields;
} lcs_row_origin;

typedef struct lcs_frame lcs_frame;

struct lcs_frame {
    const char *name; /* for messages */
    const struct lcs_format *format;
    uint64_t checksum;
    lcs_frame_column *columns;
    size_t width;  /* without the side columns */
    size_t fields; /* a row with fewer is cut short */
    bool named;    /* the file has a header */
    /* Numbers with no column of their own, as in LIBSVM text, follow the side columns. */
    size_t bare_count;
    bool open_ended; /* they count as written, up to the last that a row has */
    bool has_index_zero;
    bool sparse;            /* the file lists only the numbers that are not zero */
    lcs_matrix cells;       /* has gaps if a bare number is missing */
    lcs_row_origin *origin; /* of each row; NULL unless they are lines of text */
    size_t origin_room;
    char separator;
    unsigned given_mark;
    unsigned marks; /* that its columns of numbers prove, or else the training file's did */
    lcs_na na;
    /* A field as its file spells it, which a label or a category needs: 007, or TRUE. */
    lcs_span (*spell)(void *file, size_t row, size_t column);
    void *file;
    lcs_pool pool;
};

/* Filling: make the columns; then for each row start it, put its cells in rising order, end it. */
lcs_status lcs_frame_make_columns(lcs_frame *frame, size_t width, lcs_error *error);
lcs_status lcs_frame_start_row(lcs_frame *frame, size_t cells, const lcs_row_origin *origin,
                               lcs_error *error);

static inline void lcs_frame_put(lcs_frame *frame, size_t column, lcs_cell cell) {
    lcs_matrix *cells = &frame->cells;
    bool stores = cell != 0 || frame->columns[column].absent != 0;
    cells->index[cells->stored] = (uint32_t)column;
    cells->values[cells->stored] = cell;
    cells->stored += stores;
    frame->columns[column].stored += stores;
}

static inline void lcs_frame_end_row(lcs_frame *frame) {
    frame->cells.end[frame->cells.rows++] = frame->cells.stored;
}

/* The cell for a text. One that marks no gap makes an undeclared column a category, and too many
 * make it text. Check the frame's pool afterwards. */
lcs_cell lcs_frame_word(lcs_frame *frame, size_t column, lcs_span text);

/* Makes a table of dense bare numbers, so that keys can name its columns by number. Any other frame
 * stays as it is. */
lcs_status lcs_frame_number_columns(lcs_frame *frame, lcs_error *error);

/* For a number such as 1,234, whose value depends on the decimal mark. */
lcs_cell lcs_cell_doubtful(double with_point, double with_comma);
bool lcs_cell_is_doubtful(lcs_cell cell);

/* NaN for a blank or a word. */
double lcs_cell_number(lcs_cell cell, unsigned mark);

/* The decimal mark of a doubtful cell: by its column, or else by the file. With no proof at all,
 * the mark that is usual beside the separator may make it a fraction. 0 if nothing settles it. */
unsigned lcs_frame_mark(const lcs_frame *frame, size_t column, lcs_cell cell);

/* By that mark, or for want of one by a point. */
double lcs_frame_number(const lcs_frame *frame, size_t column, lcs_cell cell);

lcs_cell lcs_frame_cell(const lcs_frame *frame, size_t row, size_t column);

/* Only for a cell that holds a word. */
void lcs_frame_replace(lcs_frame *frame, size_t row, size_t column, lcs_cell cell);

/* Any cell as text, which lasts until the next call. */
lcs_span lcs_frame_text(const lcs_frame *frame, size_t row, size_t column, lcs_cell cell);

bool lcs_frame_word_is_gap(const lcs_frame *frame, size_t column, lcs_span word);
bool lcs_frame_is_gap(const lcs_frame *frame, size_t row, size_t column, lcs_cell cell);

/* A column with neither a name nor a value, as a spreadsheet adds them. */
static inline bool lcs_frame_is_void(const lcs_frame *frame, size_t column) {
    return !frame->columns[column].has_values && !*frame->columns[column].name;
}

/* LCS_ABSENT if the file lacks it. */
static inline size_t lcs_frame_side(const lcs_frame *frame, size_t side) {
    return frame->columns[frame->width + side].name ? frame->width + side : LCS_ABSENT;
}

/* For messages: "column 3 ('weight')", and "on line 7" or "at index 6". */
typedef struct {
    char text[128];
} lcs_phrase;

lcs_phrase lcs_frame_title(const lcs_frame *frame, size_t column);
lcs_phrase lcs_frame_place(const lcs_frame *frame, size_t row);

/* Puts the file and the row's line in front of a message about bad input. */
lcs_status lcs_frame_blame(const lcs_frame *frame, size_t row, lcs_status status, lcs_error *error);

void lcs_frame_free(lcs_frame *frame);

#endif
