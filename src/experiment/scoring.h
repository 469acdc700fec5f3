/* From a fit to the values of its cell. */
#ifndef LCS_EXPERIMENT_SCORING_H
#define LCS_EXPERIMENT_SCORING_H

#include "experiment/record.h"

/* What the fits at one size share. */
typedef struct {
    const lcs_record *record;
    const lcs_catalog *catalog;
    const lcs_source *source;
    lcs_scored_size size;
} lcs_scoring_context;

lcs_pairing lcs_pairing_of(const lcs_source *source, const lcs_config *learner);
lcs_exactness lcs_exactness_of(const lcs_source *source, const lcs_config *learner);
lcs_scoring_needs lcs_scoring_needs_of(const lcs_record *record, const lcs_source *source,
                                       const lcs_config *config);

/* Starts the evaluation of a model. `predictions` are for the view's test rows, if it needs any. */
lcs_status lcs_view_evaluate(const lcs_view *view, lcs_pairing pairing, const lcs_model *model,
                             lcs_predictions predictions, lcs_pool *pool,
                             lcs_evaluation *evaluation, lcs_error *error);

/* Fills the values of `cell`, which is one cell, all but `seconds`. */
lcs_status lcs_score_fit(lcs_scoring_context *context, lcs_pairing pairing, const lcs_fit *fit,
                         lcs_predictions predictions, lcs_pool *scratch, lcs_cells *cell,
                         lcs_error *error);

#endif
