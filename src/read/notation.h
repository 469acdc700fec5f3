/* Reads the columns whose words are amounts or times, which only a whole column can show. */
#ifndef LCS_READ_NOTATION_H
#define LCS_READ_NOTATION_H

#include "core/note.h"
#include "core/param.h"
#include "table/frame.h"

/* In a training file, the values decide. */
void lcs_find_notations(lcs_frame *frame, const lcs_config *keys, lcs_notes *notes);

/* A test file's column is read as the training file's was, or gets a `doubt`. */
void lcs_follow_notation(lcs_frame *frame, size_t column, const lcs_config *keys,
                         const lcs_data_column *trained, bool is_numeric);

/* Makes gaps of the numbers that `na` gives for one column, as in age=999. */
void lcs_blank_own_marks(lcs_frame *frame);

#endif
