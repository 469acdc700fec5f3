#include "learn/model.h"

#include "learn/kernel/score.h"

static lcs_status score_kernel_models(const lcs_model *const *models, size_t count, lcs_rows rows,
                                      const lcs_control *control, lcs_pool *pool, double *scores,
                                      lcs_error *error) {
    const lcs_model **group = LCS_NEW(pool, const lcs_model *, count);
    double **group_scores = LCS_NEW(pool, double *, count);
    bool *done = LCS_NEW(pool, bool, count);
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t first = 0; first < count; first++) {
        if (models[first]->w || done[first])
            continue;
        size_t size = 0;
        for (size_t k = first; k < count; k++) {
            if (models[k]->w || !lcs_kernel_models_alike(models[first], models[k]))
                continue;
            done[k] = true;
            group[size] = models[k];
            group_scores[size++] = scores + k * rows.count;
        }
        LCS_TRY(lcs_kernel_score(group, size, rows, control, group_scores, error));
    }
    return LCS_OK;
}

lcs_status lcs_models_score(const lcs_model *const *models, size_t count, lcs_rows rows,
                            const lcs_control *control, double *scores, lcs_error *error) {
    for (size_t k = 0; k < count; k++) {
        LCS_TRY(lcs_control_check(control, error));
        for (size_t i = 0; models[k]->w && i < rows.count; i++)
            scores[k * rows.count + i] = lcs_row_dot(&rows.row[i], models[k]->w) + models[k]->b;
    }
    lcs_pool pool = {0};
    lcs_status status = score_kernel_models(models, count, rows, control, &pool, scores, error);
    lcs_pool_free(&pool);
    return status;
}
