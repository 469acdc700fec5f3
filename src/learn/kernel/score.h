/* Scores of kernel models, many to each block of the kernel. */
#ifndef LCS_LEARN_KERNEL_SCORE_H
#define LCS_LEARN_KERNEL_SCORE_H

#include "learn/model.h"

/* Can one block of the kernel serve both of these kernel models? */
bool lcs_kernel_models_alike(const lcs_model *a, const lcs_model *b);

/* For models that are all alike, fills scores[k][i] for model k and row i. */
lcs_status lcs_kernel_score(const lcs_model *const *models, size_t count, lcs_rows rows,
                            const lcs_control *control, double *const *scores, lcs_error *error);

#endif
