#include "learn/model.h"

lcs_status lcs_models_score(const lcs_model *const *models, size_t count, lcs_rows rows,
                            const lcs_control *control, double *scores, lcs_error *error) {
    for (size_t k = 0; k < count; k++) {
        LCS_TRY(lcs_control_check(control, error));
        for (size_t i = 0; i < rows.count; i++)
            scores[k * rows.count + i] = lcs_row_dot(&rows.row[i], models[k]->w) + models[k]->b;
    }
    return LCS_OK;
}
