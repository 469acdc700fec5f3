/* What the keys of a file source do with its rows, for sweeps and for single fits alike. */
#ifndef LCS_SOURCE_FILE_H
#define LCS_SOURCE_FILE_H

#include "source/source.h"

static inline lcs_scale_mode lcs_file_scale_mode(const lcs_config *config) {
    return (lcs_scale_mode)lcs_config_whole(config, "scale");
}

/* How many of a file's rows `holdout` sets aside. It must leave some. */
lcs_status lcs_file_holdout(const lcs_config *config, size_t rows, size_t *held, lcs_error *error);

/* The rows' numbers in the order that a seed draws them; held-out rows are the last. `positive`
 * says for each row whether its label is +1. */
lcs_status lcs_file_order(const lcs_config *config, uint64_t seed, const bool *positive,
                          size_t rows, lcs_pool *pool, uint32_t **order, lcs_error *error);

/* Whether `noise` flips the label of this row of the training file. */
bool lcs_file_flips(double noise, uint64_t seed, size_t row);

#endif
