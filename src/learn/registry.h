#ifndef LCS_LEARN_REGISTRY_H
#define LCS_LEARN_REGISTRY_H

#include "learn/learner.h"

extern const lcs_learner lcs_sgd __attribute__((weak)), lcs_asgd __attribute__((weak)),
    lcs_svm __attribute__((weak)), lcs_cutting_plane __attribute__((weak)),
    lcs_ridge __attribute__((weak)), lcs_pegasos __attribute__((weak)),
    lcs_zeroone __attribute__((weak)), lcs_zeroone_reg __attribute__((weak)),
    lcs_comid __attribute__((weak));

/* The built-in learners, then those that the program has added. */
const lcs_kind *const *lcs_learner_kinds(size_t *count);
lcs_status lcs_learner_find(const char *name, const lcs_kind **kind, lcs_error *error);

#endif
