/* The keys that a file source ends up with, and what the user is told of them. */
#ifndef LCS_SOURCE_FILE_KEYS_H
#define LCS_SOURCE_FILE_KEYS_H

#include "source/file.h"

/* Gives the source its resolved keys, and `data` its rows. */
lcs_status lcs_file_resolve(lcs_source *source, lcs_inputs *inputs, lcs_labelled_data *data,
                            lcs_notes *notes, lcs_pool *scratch, lcs_error *error);

/* Only the rank that has read the files looks for hints, and tells the user. */
lcs_status lcs_file_examine(const lcs_source *source, lcs_notes *notes, lcs_pool *scratch,
                            lcs_error *error);

#endif
