#include "solver/fit.h"

#include <math.h>

#include "model/confusion.h"
#include "model/linear.h"
#include "solver/class_weights.h"

void lcs_slot_clear(lcs_slot *slot) {
    if (slot->data)
        slot->destroy(slot->data);
    *slot = (lcs_slot){0};
}

lcs_fit lcs_fit_start(unsigned outputs) {
    return (lcs_fit){.outputs = outputs,
                     .train_accuracy = NAN,
                     .objective = NAN,
                     .weight_norm = NAN,
                     .gap = NAN,
                     .eta0 = NAN,
                     .regret = NAN,
                     .regret_bound = NAN,
                     .converged = true};
}

lcs_status lcs_fit_check(const lcs_fit *fit, lcs_error *error) {
    bool has_intercept = fit->model.type->intercept && fit->model.classes == 2;
    if ((has_intercept && !isfinite(lcs_model_intercept(&fit->model))) ||
        (fit->outputs & LCS_HAS_WEIGHT_NORM && !isfinite(fit->weight_norm)) ||
        (fit->outputs & LCS_HAS_OBJECTIVE && !isfinite(fit->objective)))
        return LCS_FAIL(error, LCS_NOT_FINITE,
                        "the fit overflowed; scale the data, or set normalize=true");
    return LCS_OK;
}

typedef struct {
    double loss;
    size_t rows[2][2]; /* by class, and by predicted class */
} totals;

static inline void add_row(totals *so_far, lcs_loss loss, int label, double weight, double score) {
    so_far->loss += isfinite(score) ? weight * lcs_loss_value(loss, label * score) : NAN;
    so_far->rows[label > 0][score > 0]++;
}

static void set_figures(lcs_fit *fit, const totals *all, size_t rows, double regulariser) {
    lcs_confusion confusion = {2, (lcs_class_outcomes[2]){{0}}};
    for (size_t actual = 0; actual < 2; actual++)
        for (size_t predicted = 0; predicted < 2; predicted++)
            lcs_confusion_add(confusion, actual, predicted, (double)all->rows[actual][predicted]);
    fit->objective = regulariser + all->loss / (double)rows;
    fit->train_accuracy = lcs_confusion_accuracy(confusion);
}

void lcs_fit_evaluate_scores(lcs_fit *fit, lcs_rows rows, const double *scores, lcs_loss loss,
                             double regulariser) {
    totals all = {0};
    for (size_t i = 0; i < rows.count; i++)
        add_row(&all, loss, rows.row[i].label, 1, scores[i]);
    set_figures(fit, &all, rows.count, regulariser);
}

lcs_status lcs_fit_set_linear(const lcs_problem *problem, const double *w, double b,
                              const lcs_objective *objective, lcs_fit *fit, lcs_error *error) {
    lcs_rows rows = problem->rows;
    lcs_two_weights weights = lcs_weigh_two_classes(rows, objective->balanced);
    totals all = {0};
    for (size_t i = 0; i < rows.count; i++) {
        if (i + LCS_ROWS_AHEAD < rows.count)
            lcs_row_prefetch(&rows.row[i + LCS_ROWS_AHEAD]);
        add_row(&all, objective->loss, rows.row[i].label, lcs_row_weight(&weights, &rows.row[i]),
                lcs_row_dot(&rows.row[i], w) + b);
    }
    double squared = lcs_dot(w, w, rows.features);
    fit->weight_norm = sqrt(squared);
    if (objective->bias == LCS_BIAS_PENALIZED)
        squared += b * b;
    set_figures(fit, &all, rows.count, 0.5 * objective->lambda * squared);
    return lcs_linear_model(rows.features, 2, w, &b, problem->results, &fit->model, error);
}
