/* How good a model is on fresh rows: exactly on a mixture, or measured on a test set. */
#ifndef LCS_SOURCE_SCORE_H
#define LCS_SOURCE_SCORE_H

#include "learn/learner.h"
#include "source/mixture.h"

/* Can this learner's accuracy and balanced accuracy be computed without test rows? */
bool lcs_accuracy_is_exact(const lcs_source *source, const lcs_config *learner);

/* And its AUC and expected loss, which need the scores themselves to be normal? */
bool lcs_margins_are_exact(const lcs_source *source, const lcs_config *learner);

/* The chances, or counts, of the four outcomes; label noise is included. */
typedef struct {
    double true_positive, false_negative, false_positive, true_negative;
} lcs_confusion;

double lcs_confusion_accuracy(lcs_confusion confusion);

/* NaN if a class is absent. */
double lcs_confusion_balanced_accuracy(lcs_confusion confusion);

/* The chance that a linear model predicts +1 on a cluster. With `normalized`, it sees each row at
 * unit length, and then a bias needs a spherical cluster. */
double lcs_cluster_positive(const lcs_cluster *cluster, const lcs_model *model, bool normalized);

lcs_confusion lcs_mixture_confusion(const lcs_mixture *mixture, const lcs_model *model,
                                    bool normalized);
double lcs_mixture_auc(const lcs_mixture *mixture, const lcs_model *model);
double lcs_mixture_loss(const lcs_mixture *mixture, const lcs_model *model, lcs_loss loss);

/* The best accuracy that any classifier has, if the classes overlap so little that the label noise
 * gives it to within 0.001; otherwise NaN. */
double lcs_mixture_bayes_accuracy(const lcs_mixture *mixture);

/* From one score for each row. Accuracy is NaN if a score is not finite. */
lcs_confusion lcs_rows_confusion(lcs_rows rows, const double *scores);
double lcs_rows_loss(lcs_rows rows, const double *scores, lcs_loss loss);

/* Ties count half. NaN if a class is absent. */
lcs_status lcs_rows_auc(lcs_rows rows, const double *scores, double *auc, lcs_error *error);

#endif
