#include "experiment/scoring.h"

#include <math.h>

#include "experiment/test_parts.h"
#include "learner/tuning/tuned.h"

lcs_exactness lcs_exactness_of(const lcs_source *source, const lcs_config *learner) {
    if (!source->is_generated ||
        !lcs_model_type_is_linear(lcs_learner_model_type(learner, source->classes),
                                  source->classes))
        return LCS_EXACT_NOTHING;
    lcs_recipe recipe = lcs_learner_recipe(learner, source->traits);
    if (recipe.count == 0)
        return LCS_EXACT_SCORES;
    bool in_cone = source->classes && recipe.count == 1 &&
                   recipe.use->step == &lcs_normalize_step &&
                   (source->spherical || lcs_learner_bias(learner) == LCS_BIAS_NONE);
    return in_cone ? LCS_EXACT_CLASSES : LCS_EXACT_NOTHING;
}

lcs_pairing lcs_pairing_of(const lcs_source *source, const lcs_config *learner) {
    return (lcs_pairing){source, learner, lcs_exactness_of(source, learner)};
}

lcs_scoring_needs lcs_scoring_needs_of(const lcs_record *record, const lcs_source *source,
                                       const lcs_config *config) {
    lcs_pairing pairing = lcs_pairing_of(source, config);
    unsigned gives = lcs_learner_model_type(config, source->classes)->gives;
    lcs_scoring_needs needs = {0};
    const lcs_metric *metrics[LCS_MAX_VARIABLES];
    for (size_t k = lcs_record_metrics(*record, metrics); k-- > 0;) {
        if (metrics[k]->task == source->task &&
            !lcs_metric_is_exact(metrics[k], pairing.exactness) && !(metrics[k]->needs & ~gives)) {
            needs.test_rows = true;
            needs.predictions |= metrics[k]->needs;
            needs.predictions |= lcs_test_parts_use_odds(metrics[k], source, config) ? gives : 0;
        }
    }
    const lcs_recorder *recorders[LCS_MAX_VARIABLES];
    for (size_t k = lcs_record_recorders(*record, pairing, recorders); k-- > 0;)
        if (recorders[k]->add_needs)
            recorders[k]->add_needs(pairing, &needs);
    return needs;
}

static double *values_of(const lcs_catalog *catalog, lcs_cells *cell, const char *name) {
    return cell->values[lcs_catalog_variable(catalog, name)];
}

static lcs_status run_recorder(const lcs_recorder *recorder, const lcs_scored_fit *scored,
                               const lcs_catalog *catalog, lcs_cells *cell, lcs_error *error) {
    double *values[LCS_RECORDER_VARIABLES] = {0};
    for (size_t v = 0; v < LCS_RECORDER_VARIABLES && recorder->variables[v].name; v++)
        values[v] = values_of(catalog, cell, recorder->variables[v].name);
    if (recorder->prepare)
        LCS_TRY(recorder->prepare(scored, error));
    return recorder->record(scored, values, error);
}

lcs_status lcs_view_evaluate(const lcs_view *view, lcs_pairing pairing, const lcs_model *model,
                             lcs_predictions predictions, lcs_pool *pool,
                             lcs_evaluation *evaluation, lcs_error *error) {
    *evaluation = (lcs_evaluation){.model = model,
                                   .exactness = pairing.exactness,
                                   .population = view->population,
                                   .mixture = view->mixture,
                                   .normalized = lcs_learner_normalizes(pairing.config),
                                   .rows = view->test,
                                   .left_out = pairing.source->left_out,
                                   .predictions = predictions};
    return lcs_evaluation_start(evaluation, pool, error);
}

lcs_status lcs_score_fit(lcs_scoring_context *context, lcs_pairing pairing, const lcs_fit *fit,
                         lcs_predictions predictions, lcs_pool *scratch, lcs_cells *cell,
                         lcs_error *error) {
    lcs_record record = *context->record;
    const lcs_config *config = pairing.config;
    lcs_scored_fit scored = {&context->size, context->source, config, fit, .scratch = scratch};
    LCS_TRY(lcs_view_evaluate(&context->size.view, pairing, &fit->model, predictions, scratch,
                              &scored.evaluation, error));
    const lcs_metric *metrics[LCS_MAX_VARIABLES];
    for (size_t k = lcs_record_metrics(record, metrics); k-- > 0;)
        LCS_TRY(lcs_test_parts_score(metrics[k], &scored, context->catalog, cell, error));
    *values_of(context->catalog, cell, context->source->task->train_variable) = fit->train_score;
    *cell->values[LCS_OBJECTIVE] = fit->objective;
    *cell->values[LCS_WEIGHT_NORM] = fit->weight_norm;
    *cell->values[LCS_GAP] = fit->gap;
    const char *const *chosen = lcs_tuned_variables(config);
    for (size_t k = 0; chosen[k]; k++)
        *values_of(context->catalog, cell, chosen[k]) = fit->chosen[k];
    if (chosen[0])
        *values_of(context->catalog, cell, LCS_FAILED_CANDIDATES) = (double)fit->failed_candidates;
    const lcs_recorder *recorders[LCS_MAX_VARIABLES];
    for (size_t k = lcs_record_recorders(record, pairing, recorders); k-- > 0;)
        LCS_TRY(run_recorder(recorders[k], &scored, context->catalog, cell, error));
    return LCS_OK;
}
