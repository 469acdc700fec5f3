/* What the metrics of probabilities share. */
#ifndef LCS_METRIC_PROBABILITY_H
#define LCS_METRIC_PROBABILITY_H

#include "metric/exact.h"

#define LCS_NEEDS_PROBABILITIES                                                                    \
    "it needs probabilities, which their learner does not give. Use logistic (also in place of "   \
    "loss=log), or another that gives them, such as forest or lda; or record auc"

/* The mean over a mixture of a function of the log-odds that a row's own class is given. */
double lcs_mixture_mean_of_odds(const lcs_mixture *mixture, lcs_hyperplane plane,
                                double (*function)(double log_odds));

#endif
