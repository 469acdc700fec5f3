#ifndef LCS_LEARN_REGISTRY_H
#define LCS_LEARN_REGISTRY_H

#include "learn/learner.h"

extern const lcs_learner lcs_sgd, lcs_asgd, lcs_svm, lcs_cutting_plane, lcs_ridge, lcs_pegasos,
    lcs_zeroone, lcs_zeroone_reg, lcs_comid;

/* The built-in learners, then those that the program has added. */
const lcs_kind *const *lcs_learner_kinds(size_t *count);
lcs_status lcs_learner_find(const char *name, const lcs_kind **kind, lcs_error *error);

/* The learner must last as long as the program. */
lcs_status lcs_learner_add(const lcs_learner *learner, lcs_error *error);

#endif
