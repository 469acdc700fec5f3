#include "experiment/trial.h"

#include <math.h>

#include "experiment/scoring.h"
#include "metric/registry.h"

lcs_status lcs_source_check_steps(const lcs_source *source, const lcs_config *learner, size_t size,
                                  lcs_error *error) {
    /* A learner that tunes some steps has its others all the same. */
    lcs_recipe recipe = lcs_recipe_make(learner, source->traits, lcs_learner_accepts(learner));
    lcs_outline outline = lcs_source_outline(source, size);
    LCS_TRY(lcs_recipe_check(&recipe, source->columns, error));
    return lcs_recipe_reshape(&recipe, &outline, error);
}

lcs_status lcs_trial_fit(lcs_trial *trial, lcs_error *error) {
    const lcs_view_request *request = &trial->request;
    LCS_TRY(lcs_learner_check_traits(request->learner, request->source->traits, error));
    LCS_TRY(lcs_source_check_steps(request->source, request->learner, request->size, error));
    LCS_TRY(lcs_samples_view(trial->samples, request, &trial->view, error));
    return lcs_learner_fit_alone(request->learner,
                                 lcs_view_problem(&trial->view, request->seed, trial->shuffle,
                                                  &trial->control, &trial->pool),
                                 &trial->fit, error);
}

static lcs_status score_in(lcs_pool *pool, const lcs_trial *trial, double *score,
                           lcs_error *error) {
    lcs_view_request request = trial->request;
    const lcs_metric *metric = lcs_default_metric(request.source->task);
    request.with_test =
        !lcs_metric_is_exact(metric, lcs_exactness_of(request.source, request.learner));
    lcs_view view;
    LCS_TRY(lcs_samples_view(trial->samples, &request, &view, error));
    const lcs_model *model = &trial->fit.model;
    lcs_predictions predictions = {0};
    if (request.with_test)
        LCS_TRY(lcs_models_predict(&model, 1, view.test, metric->needs | LCS_SCORES,
                                   &(lcs_control){0}, pool, &predictions, error));
    lcs_evaluation evaluation;
    LCS_TRY(lcs_view_evaluate(&view, lcs_pairing_of(request.source, request.learner), model,
                              predictions, pool, &evaluation, error));
    return lcs_metric_value(metric, &evaluation, score, error);
}

lcs_status lcs_trial_score(const lcs_trial *trial, double *score, lcs_error *error) {
    lcs_pool pool = {0};
    *score = NAN;
    lcs_status status =
        trial->request.source->test_rows > 0 ? score_in(&pool, trial, score, error) : LCS_OK;
    lcs_pool_free(&pool);
    return status;
}
