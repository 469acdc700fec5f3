/* What the first records of CSV show of it. */
#ifndef LCS_READ_CSV_LAYOUT_H
#define LCS_READ_CSV_LAYOUT_H

#include "read/csv_record.h"
#include "read/format.h"

typedef struct {
    lcs_csv_cursor body; /* the first row of data */
    lcs_span header;     /* its line, unless it could be data too */
    bool *numeric;       /* for each column; NULL if the text has no record */
} lcs_csv_layout;

/* Also makes the frame's columns, and names them. */
lcs_status lcs_csv_find_layout(const lcs_reader *reader, lcs_csv_layout *layout, lcs_error *error);

#endif
