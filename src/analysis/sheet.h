/* A sheet is a table of texts and numbers, written aligned for people, as CSV, HTML or LaTeX. Like
 * a pool it remembers a failed allocation, which writing it reports. */
#ifndef LCS_ANALYSIS_SHEET_H
#define LCS_ANALYSIS_SHEET_H

#include <stdio.h>

#include "core/number.h"
#include "core/text.h"

/* How people see a cell. CSV holds every number in full, and a fraction as a fraction. */
typedef enum {
    LCS_AS_TEXT,
    LCS_AS_NUMBER, /* whole numbers in full, others to four digits */
    LCS_AS_PERCENT,
    LCS_AS_WHOLE,
    LCS_AS_HUNDREDTHS,
    LCS_AS_THOUSANDTHS,
    LCS_AS_CHANCE, /* two digits */
    LCS_AS_SECTION /* a text that stands on a line of its own, wherever it changes */
} lcs_style;

typedef struct {
    const char *name;    /* in CSV; NULL leaves the column out there */
    const char *heading; /* for people; NULL leaves it out, as does having only empty cells */
    lcs_style style;
} lcs_sheet_column;

typedef enum {
    LCS_ALIGNED,
    LCS_CSV,
    LCS_HTML,
    LCS_LATEX
} lcs_sheet_format;

typedef struct {
    const lcs_sheet_column *columns;
    size_t column_count;
    lcs_text cells, strings;
} lcs_sheet;

/* `columns` must outlive the table. */
static inline lcs_sheet lcs_sheet_start(const lcs_sheet_column *columns, size_t count) {
    return (lcs_sheet){.columns = columns, .column_count = count};
}

/* Each fills the next cell, row by row. Texts are copied. NULL and NaN give an empty cell. */
void lcs_sheet_text(lcs_sheet *table, const char *text);
void lcs_sheet_printf(lcs_sheet *table, const char *format, ...) LCS_PRINTF(2, 3);
void lcs_sheet_number(lcs_sheet *table, double number);

/* The same for a text that is then freed. */
void lcs_sheet_take(lcs_sheet *table, lcs_text *text);

/* Fills a cell for each of the doubles that follow `table`. */
#define LCS_SHEET_NUMBERS(table, ...)                                                              \
    lcs_sheet_numbers(table, (const double[]){__VA_ARGS__},                                        \
                      LCS_LENGTH(((const double[]){__VA_ARGS__})))
void lcs_sheet_numbers(lcs_sheet *table, const double *numbers, size_t count);

size_t lcs_sheet_rows(const lcs_sheet *table);

/* Both free the table. */
void lcs_sheet_render(lcs_sheet *table, lcs_sheet_format format, lcs_text *out);
lcs_status lcs_sheet_print(lcs_sheet *table, lcs_sheet_format format, FILE *file, lcs_error *error);

/* For a table that will not be written. */
void lcs_sheet_free(lcs_sheet *table);

/* A paragraph above or below a table. CSV has none, and LaTeX has it as a comment. */
void lcs_caption(lcs_sheet_format format, lcs_text *out, const char *text_format, ...)
    LCS_PRINTF(3, 4);

/* A number as people see it; empty for NaN. */
lcs_short_text lcs_format_styled(double number, lcs_style style);

/* Writes `text` to `file` and frees it. */
lcs_status lcs_text_print(lcs_text *text, FILE *file, lcs_error *error);

#endif
