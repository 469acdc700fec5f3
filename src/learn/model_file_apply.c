#include "learn/model_file.h"

#include <math.h>

lcs_status lcs_predictor_prepare(const lcs_predictor *predictor, lcs_rows rows, lcs_pool *pool,
                                 lcs_rows *prepared, lcs_error *error) {
    LCS_TRY(lcs_scaling_apply(&predictor->scaling, rows, pool, prepared, error));
    return predictor->normalize ? lcs_rows_normalize(*prepared, pool, prepared, error) : LCS_OK;
}

static lcs_status widen(lcs_model *model, size_t features, lcs_pool *pool, lcs_error *error) {
    if (model->w && features > model->features) {
        double *w = LCS_NEW(pool, double, features);
        LCS_TRY(lcs_pool_check(pool, error));
        model->w = memcpy(w, model->w, model->features * sizeof *w);
    }
    model->features = model->support.features = features;
    return LCS_OK;
}

lcs_status lcs_predictor_score(const lcs_predictor *predictor, lcs_rows rows, lcs_pool *pool,
                               double **scores, lcs_error *error) {
    lcs_model model = predictor->model;
    *scores = LCS_NEW(pool, double, rows.count);
    LCS_TRY(lcs_pool_check(pool, error));
    LCS_TRY(widen(&model, rows.features, pool, error));
    LCS_TRY(lcs_predictor_prepare(predictor, rows, pool, &rows, error));
    LCS_TRY(
        lcs_models_score(&(const lcs_model *){&model}, 1, rows, &(lcs_control){0}, *scores, error));
    for (size_t i = 0; i < rows.count; i++)
        if (!isfinite((*scores)[i]))
            return LCS_FAIL(error, LCS_NOT_FINITE,
                            "the score of row %zu overflowed; check its values, or train with "
                            "normalize=true",
                            i + 1);
    return LCS_OK;
}

double lcs_share_right(lcs_rows rows, const double *scores) {
    size_t right = 0;
    for (size_t i = 0; i < rows.count; i++)
        right += (scores[i] > 0) == (rows.row[i].label > 0);
    return (double)right / (double)rows.count;
}
