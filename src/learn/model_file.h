/* A model with all that it takes to apply it to another file, and its form as JSON. */
#ifndef LCS_LEARN_MODEL_FILE_H
#define LCS_LEARN_MODEL_FILE_H

#include "data/classes.h"
#include "data/scaling.h"
#include "data/schema.h"
#include "learn/learner.h"

enum {
    LCS_MODEL_FORMAT = 1
};

typedef struct {
    const char *learner; /* its label */
    lcs_classes classes;
    lcs_schema schema;
    lcs_scaling scaling;
    bool normalize;
    lcs_model model;
} lcs_predictor;

/* Scales and normalises rows as the training rows were. */
lcs_status lcs_predictor_prepare(const lcs_predictor *predictor, lcs_rows rows, lcs_pool *pool,
                                 lcs_rows *prepared, lcs_error *error);

/* Scores rows as they were read. They may have more features than the model. */
lcs_status lcs_predictor_score(const lcs_predictor *predictor, lcs_rows rows, lcs_pool *pool,
                               double **scores, lcs_error *error);

/* The share of the rows whose label has the sign of their score. */
double lcs_share_right(lcs_rows rows, const double *scores);

/* Writes the fit's figures too, and `accuracy` unless it is NaN. */
void lcs_model_write(const lcs_predictor *predictor, const lcs_fit *fit, size_t rows,
                     double accuracy, lcs_text *json);
lcs_status lcs_model_read(const char *path, lcs_pool *pool, lcs_predictor *predictor,
                          lcs_error *error);

#endif
