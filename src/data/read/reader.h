/* What the parsers of the two formats share. */
#ifndef LCS_DATA_READ_READER_H
#define LCS_DATA_READ_READER_H

#include "data/dataset.h"
#include "data/note.h"
#include "data/read/lines.h"

typedef struct {
    lcs_lines lines;
    const lcs_config *keys;
    lcs_dataset *dataset;
    size_t part;
    uint32_t lowest_index; /* that LIBSVM text may use */
    bool labels_optional;
} lcs_reader;

/* Leaves `is_csv` as it is if no line shows the format. */
lcs_status lcs_guess_format(lcs_lines *lines, bool *is_csv, lcs_error *error);

/* Each fills the part's matrix, and widens the schema to the features that it met. */
lcs_status lcs_read_libsvm(lcs_reader *reader, lcs_error *error);
lcs_status lcs_read_csv(lcs_reader *reader, lcs_error *error);

/* True for the empty text, and for NA, NaN, ?, #N/A and their like. */
bool lcs_span_is_missing(lcs_span text);

/* The number of a label among the data set's, to which a new one is added. */
lcs_status lcs_reader_label(lcs_reader *reader, lcs_span text, uint32_t *label, lcs_error *error);

/* Puts the file and line in front of a message about bad input. */
lcs_status lcs_reader_blame(const lcs_reader *reader, size_t line, lcs_status status,
                            lcs_error *error);

#endif
