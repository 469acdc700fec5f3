#include <stdlib.h>

#include "api/data.h"
#include "core/label.h"
#include "core/locale.h"
#include "learn/registry.h"
#include "sweep/measure.h"

struct lcs_classifier {
    lcs_data *data;
    lcs_config config;
    lcs_fit fit;
    lcs_solution solution;
    lcs_pool pool;
};

static lcs_status fit(lcs_classifier *c, const char *learner, uint64_t shuffle, lcs_error *error) {
    LCS_TRY(lcs_label_parse(learner, lcs_learner_find, &c->pool, &c->config, error));
    lcs_view view;
    LCS_TRY(lcs_data_view(c->data, lcs_config_flag(&c->config, "normalize"), false, &c->pool, &view,
                          error));
    LCS_TRY(lcs_view_fit(&view, &c->config, c->data->seed, shuffle, &(lcs_control){0}, &c->pool,
                         &c->fit, error));
    c->solution = (lcs_solution){c->fit.model.w, c->fit.model.b, c->fit.objective, c->fit.gap,
                                 c->fit.converged};
    return LCS_OK;
}

lcs_status lcs_classifier_fit(lcs_data *data, const char *learner, uint64_t shuffle,
                              lcs_classifier **classifier, lcs_error *error) {
    *classifier = calloc(1, sizeof **classifier);
    if (!*classifier)
        return lcs_out_of_memory(error);
    (*classifier)->data = data;
    locale_t earlier = lcs_locale_enter();
    lcs_status status = fit(*classifier, learner, shuffle, error);
    lcs_locale_leave(earlier);
    if (status != LCS_OK) {
        lcs_classifier_free(*classifier);
        *classifier = NULL;
    }
    return status;
}

void lcs_classifier_free(lcs_classifier *classifier) {
    if (classifier)
        lcs_pool_free(&classifier->pool);
    free(classifier);
}

static lcs_status score(const lcs_classifier *c, lcs_pool *pool, double *accuracy,
                        lcs_error *error) {
    bool exact = lcs_accuracy_is_exact(&c->data->source, &c->config);
    lcs_view view;
    LCS_TRY(lcs_data_view(c->data, lcs_config_flag(&c->config, "normalize"), !exact, pool, &view,
                          error));
    double *scores = NULL;
    if (!exact) {
        scores = LCS_NEW(pool, double, view.test.count);
        LCS_TRY(lcs_pool_check(pool, error));
        LCS_TRY(lcs_models_score((const lcs_model *[]){&c->fit.model}, 1, view.test,
                                 &(lcs_control){0}, scores, error));
    }
    lcs_confusion confusion;
    LCS_TRY(lcs_view_confusion(&view, &c->data->source, &c->config, &c->fit.model, scores,
                               &confusion, error));
    *accuracy = lcs_confusion_accuracy(confusion);
    return LCS_OK;
}

lcs_status lcs_classifier_score(const lcs_classifier *classifier, double *accuracy,
                                lcs_error *error) {
    lcs_pool pool = {0};
    lcs_status status = score(classifier, &pool, accuracy, error);
    lcs_pool_free(&pool);
    return status;
}

const lcs_solution *lcs_classifier_solution(const lcs_classifier *classifier) {
    return &classifier->solution;
}
