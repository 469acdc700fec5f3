/* A table of texts and numbers, written aligned for people, as CSV or as HTML. Like a pool it
 * remembers a failed allocation, which writing it reports. */
#ifndef LCS_ANALYSIS_TABLE_H
#define LCS_ANALYSIS_TABLE_H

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
} lcs_column;

typedef enum {
    LCS_ALIGNED,
    LCS_CSV,
    LCS_HTML
} lcs_table_format;

typedef struct {
    const lcs_column *columns;
    size_t column_count;
    lcs_text cells, strings;
} lcs_table;

/* `columns` must outlive the table. */
static inline lcs_table lcs_table_start(const lcs_column *columns, size_t count) {
    return (lcs_table){.columns = columns, .column_count = count};
}

/* Each fills the next cell, row by row. Texts are copied. NULL and NaN give an empty cell. */
void lcs_table_text(lcs_table *table, const char *text);
void lcs_table_printf(lcs_table *table, const char *format, ...) LCS_PRINTF(2, 3);
void lcs_table_number(lcs_table *table, double number);

size_t lcs_table_rows(const lcs_table *table);

/* Both free the table. */
void lcs_table_render(lcs_table *table, lcs_table_format format, lcs_text *out);
lcs_status lcs_table_print(lcs_table *table, lcs_table_format format, FILE *file, lcs_error *error);

/* For a table that will not be written. */
void lcs_table_free(lcs_table *table);

/* A number as people see it; empty for NaN. */
lcs_short_text lcs_format_styled(double number, lcs_style style);

/* Writes `text` to `file` and frees it. */
lcs_status lcs_text_print(lcs_text *text, FILE *file, lcs_error *error);

#endif
