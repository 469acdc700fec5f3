/* What the parts of a file's rows add to a score: see result/parts.h. */
#ifndef LCS_EXPERIMENT_TEST_PARTS_H
#define LCS_EXPERIMENT_TEST_PARTS_H

#include "experiment/record.h"

/* Adds a variable for each metric, if any of the catalog's sources is a file. */
lcs_status lcs_test_parts_declare(const lcs_source *sources, lcs_catalog *catalog, lcs_pool *pool,
                                  lcs_error *error);

/* Whether they take the model's probabilities, or else its scores, though the metric does not. */
bool lcs_test_parts_use_odds(const lcs_metric *metric, const lcs_source *source,
                             const lcs_config *config);

/* Fills a cell's value of a metric and, if the test rows have parts, their influence on it. */
lcs_status lcs_test_parts_score(const lcs_metric *metric, const lcs_scored_fit *scored,
                                const lcs_catalog *catalog, lcs_cells *cell, lcs_error *error);

#endif
