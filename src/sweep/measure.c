#include "sweep/measure.h"

#include <math.h>
#include <string.h>

#include "sweep/record.h"

typedef struct {
    lcs_gauge *gauge;
    const lcs_config *config;
    const lcs_fit *fit;
    const double *test_scores;
    lcs_confusion confusion;
    lcs_cells *cell;
} measurement;

bool lcs_measure_needs_test_rows(const lcs_grid *grid, const lcs_source *source,
                                 const lcs_config *config) {
    unsigned record = grid->sweep->record;
    if (lcs_records(record, LCS_RECORD_AUC) || lcs_records(record, LCS_RECORD_DECOMPOSITION))
        return !lcs_margins_are_exact(source, config);
    return !lcs_accuracy_is_exact(source, config);
}

static double *values_of(const measurement *m, const char *name) {
    return m->cell->values[lcs_catalog_variable(&m->gauge->grid->catalog, name)];
}

static lcs_status record_balanced_accuracy(const measurement *m, lcs_error *error) {
    (void)error;
    *values_of(m, "balanced_accuracy") = lcs_confusion_balanced_accuracy(m->confusion);
    return LCS_OK;
}

static lcs_status record_auc(const measurement *m, lcs_error *error) {
    if (m->test_scores)
        return lcs_rows_auc(m->gauge->view.test, m->test_scores, values_of(m, "auc"), error);
    *values_of(m, "auc") = lcs_mixture_auc(m->gauge->view.mixture, &m->fit->model);
    return LCS_OK;
}

static lcs_status record_weights(const measurement *m, lcs_error *error) {
    (void)error;
    const lcs_model *model = &m->fit->model;
    if (model->w)
        memcpy(values_of(m, "weights"), model->w, model->features * sizeof *model->w);
    *values_of(m, "intercept") = model->b;
    return LCS_OK;
}

static lcs_status record_canyon(const measurement *m, lcs_error *error) {
    lcs_gauge *gauge = m->gauge;
    if (!m->fit->model.w)
        return LCS_OK;
    LCS_TRY(lcs_canyon_extend(&gauge->canyon, gauge->view.train, gauge->control, error));
    lcs_canyon_cosines(&gauge->canyon, gauge->view.train, &m->fit->model, values_of(m, "canyon"));
    return LCS_OK;
}

static lcs_status training_loss(const measurement *m, lcs_loss loss, double *mean,
                                lcs_error *error) {
    lcs_rows train = m->gauge->view.train;
    lcs_pool pool = {0};
    double *scores = LCS_NEW(&pool, double, train.count);
    LCS_TRY(lcs_pool_check(&pool, error));
    lcs_status status = lcs_models_score((const lcs_model *[]){&m->fit->model}, 1, train,
                                         m->gauge->control, scores, error);
    *mean = lcs_rows_loss(train, scores, loss);
    lcs_pool_free(&pool);
    return status;
}

static lcs_status record_decomposition(const measurement *m, lcs_error *error) {
    lcs_gauge *gauge = m->gauge;
    LCS_TRY(lcs_reference_solve(&gauge->reference, m->config, gauge->view.train, gauge->control,
                                error));
    lcs_loss loss = gauge->reference.objective.loss;
    double trained, expected = m->test_scores
                                   ? lcs_rows_loss(gauge->view.test, m->test_scores, loss)
                                   : lcs_mixture_loss(gauge->view.mixture, &m->fit->model, loss);
    LCS_TRY(training_loss(m, loss, &trained, error));
    *values_of(m, "optimization_error") = m->fit->objective - gauge->reference.optimum;
    *values_of(m, "expected_loss") = expected;
    *values_of(m, "generalization_gap") = expected - trained;
    return LCS_OK;
}

static lcs_status record_regret(const measurement *m, lcs_error *error) {
    (void)error;
    *values_of(m, "regret") = m->fit->regret;
    *values_of(m, "regret_bound") = m->fit->regret_bound;
    return LCS_OK;
}

static lcs_status (*const recorders[LCS_RECORDS])(const measurement *, lcs_error *) = {
    [LCS_RECORD_BALANCED_ACCURACY] = record_balanced_accuracy,
    [LCS_RECORD_AUC] = record_auc,
    [LCS_RECORD_WEIGHTS] = record_weights,
    [LCS_RECORD_CANYON] = record_canyon,
    [LCS_RECORD_DECOMPOSITION] = record_decomposition,
    [LCS_RECORD_REGRET] = record_regret,
};

lcs_status lcs_view_confusion(const lcs_view *view, const lcs_source *source,
                              const lcs_config *config, const lcs_model *model,
                              const double *test_scores, lcs_confusion *confusion,
                              lcs_error *error) {
    *confusion =
        lcs_accuracy_is_exact(source, config)
            ? lcs_mixture_confusion(view->mixture, model, lcs_config_flag(config, "normalize"))
            : lcs_rows_confusion(view->test, test_scores);
    if (isnan(lcs_confusion_accuracy(*confusion)))
        return LCS_FAIL(error, LCS_NOT_FINITE, "a test score overflowed; scale the data");
    return LCS_OK;
}

lcs_status lcs_gauge_measure(lcs_gauge *gauge, const lcs_config *config, const lcs_fit *fit,
                             const double *test_scores, lcs_cells *cell, lcs_error *error) {
    measurement m = {gauge, config, fit, test_scores, .cell = cell};
    LCS_TRY(lcs_view_confusion(&gauge->view, gauge->source, config, &fit->model, test_scores,
                               &m.confusion, error));
    *cell->values[LCS_ACCURACY] = lcs_confusion_accuracy(m.confusion);
    *cell->values[LCS_TRAIN_ACCURACY] = fit->train_accuracy;
    *cell->values[LCS_OBJECTIVE] = fit->objective;
    *cell->values[LCS_WEIGHT_NORM] = fit->weight_norm;
    *cell->values[LCS_GAP] = fit->gap;
    for (lcs_record entry = 0; entry < LCS_RECORDS; entry++)
        if (lcs_records(gauge->grid->sweep->record, entry))
            LCS_TRY(recorders[entry](&m, error));
    return LCS_OK;
}
