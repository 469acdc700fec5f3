/* A fitted model. A score above zero predicts +1. */
#ifndef LCS_LEARN_MODEL_H
#define LCS_LEARN_MODEL_H

#include "data/rows.h"
#include "learn/control.h"

/* k = x.x' where gamma is 0, and otherwise exp(-gamma |x - x'|^2). Where nu is not 0 the kernel is
 * lifted to 1 / (1 - nu k). */
typedef struct {
    double gamma, nu;
} lcs_kernel;

/* Linear, w.x + b, where `w` is set. Otherwise b + sum of coefficients[j] K(support[j], x). */
typedef struct {
    size_t features;
    double *w, b;
    lcs_kernel kernel;
    lcs_rows support;
    double *coefficients;
} lcs_model;

/* Fills scores[k * rows.count + i] for model k and row i. The rows are already scaled and
 * normalised as the training rows were, and have no more features than the models. A model's scores
 * do not depend on which others are scored with it. */
lcs_status lcs_models_score(const lcs_model *const *models, size_t count, lcs_rows rows,
                            const lcs_control *control, double *scores, lcs_error *error);

#endif
