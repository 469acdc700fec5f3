#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "source/score.h"

double lcs_confusion_accuracy(lcs_confusion c) {
    double right = c.true_positive + c.true_negative;
    return right / (right + c.false_positive + c.false_negative);
}

double lcs_confusion_balanced_accuracy(lcs_confusion c) {
    double positives = c.true_positive + c.false_negative;
    double negatives = c.true_negative + c.false_positive;
    if (!(positives > 0 && negatives > 0))
        return NAN;
    return 0.5 * (c.true_positive / positives + c.true_negative / negatives);
}

lcs_confusion lcs_rows_confusion(lcs_rows rows, const double *scores) {
    size_t counts[2][2] = {{0}}; /* label, prediction */
    for (size_t i = 0; i < rows.count; i++) {
        if (!isfinite(scores[i]))
            return (lcs_confusion){NAN, NAN, NAN, NAN};
        counts[rows.row[i].label > 0][scores[i] > 0]++;
    }
    return (lcs_confusion){.true_positive = (double)counts[1][1],
                           .false_negative = (double)counts[1][0],
                           .false_positive = (double)counts[0][1],
                           .true_negative = (double)counts[0][0]};
}

double lcs_rows_loss(lcs_rows rows, const double *scores, lcs_loss loss) {
    double sum = 0;
    for (size_t i = 0; i < rows.count; i++)
        sum += lcs_loss_value(loss, rows.row[i].label * scores[i]);
    return sum / (double)rows.count;
}

lcs_status lcs_rows_auc(lcs_rows rows, const double *scores, double *auc, lcs_error *error) {
    lcs_pool pool = {0};
    double *sorted = LCS_NEW(&pool, double, rows.count);
    LCS_TRY(lcs_pool_check(&pool, error));
    size_t negatives = 0, positives = 0;
    for (size_t i = 0; i < rows.count; i++)
        sorted[rows.row[i].label > 0 ? rows.count - ++positives : negatives++] = scores[i];
    gsl_sort(sorted, 1, negatives);
    gsl_sort(sorted + negatives, 1, positives);

    double ordered = 0;
    for (size_t i = negatives, below = 0, not_above = 0; i < rows.count; i++) {
        while (below < negatives && sorted[below] < sorted[i])
            below++;
        while (not_above < negatives && sorted[not_above] <= sorted[i])
            not_above++;
        ordered += 0.5 * (double)(below + not_above);
    }
    *auc = positives && negatives ? ordered / ((double)positives * (double)negatives) : NAN;
    lcs_pool_free(&pool);
    return LCS_OK;
}
