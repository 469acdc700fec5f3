/* The training and test rows that one seed draws from a file. */
#ifndef LCS_SOURCE_FILE_SAMPLE_H
#define LCS_SOURCE_FILE_SAMPLE_H

#include "source/file.h"
#include "table/split.h"

lcs_split_rule lcs_file_split_rule(const lcs_source *source);

/* With its strata, if the keys ask for them. Check the pool afterwards. */
lcs_split_rule lcs_file_stratified_rule(const lcs_source *source, lcs_pool *pool);

lcs_status lcs_file_draw(const lcs_source *source, size_t size, lcs_sample *sample,
                         lcs_error *error);

#endif
