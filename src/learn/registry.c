#include "learn/registry.h"

static const lcs_learner *const learners[] = {&lcs_sgd,           &lcs_asgd,        &lcs_svm,
                                              &lcs_cutting_plane, &lcs_ridge,       &lcs_pegasos,
                                              &lcs_zeroone,       &lcs_zeroone_reg, &lcs_comid};

const lcs_kind *const *lcs_learner_kinds(size_t *count) {
    static const lcs_kind *kinds[LCS_LENGTH(learners)];
    *count = 0;
    for (size_t i = 0; i < LCS_LENGTH(learners); i++)
        if (learners[i])
            kinds[(*count)++] = &learners[i]->kind;
    return kinds;
}

lcs_status lcs_learner_find(const char *name, const lcs_kind **kind, lcs_error *error) {
    size_t count;
    const lcs_kind *const *kinds = lcs_learner_kinds(&count);
    return lcs_kind_find(kinds, count, "learner", name, kind, error);
}
