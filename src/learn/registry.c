#include "learn/registry.h"

enum {
    MAX_LEARNERS = 64
};

static const lcs_kind *kinds[MAX_LEARNERS] = {
    &lcs_sgd.kind,           &lcs_asgd.kind,        &lcs_svm.kind,
    &lcs_cutting_plane.kind, &lcs_ridge.kind,       &lcs_pegasos.kind,
    &lcs_zeroone.kind,       &lcs_zeroone_reg.kind, &lcs_comid.kind,
};

const lcs_kind *const *lcs_learner_kinds(size_t *count) {
    for (*count = 0; *count < MAX_LEARNERS && kinds[*count];)
        ++*count;
    return kinds;
}

lcs_status lcs_learner_find(const char *name, const lcs_kind **kind, lcs_error *error) {
    size_t count;
    lcs_learner_kinds(&count);
    return lcs_kind_find(kinds, count, "learner", name, kind, error);
}

lcs_status lcs_learner_add(const lcs_learner *learner, lcs_error *error) {
    const lcs_kind *existing;
    if (lcs_learner_find(learner->kind.name, &existing, error) == LCS_OK)
        return LCS_FAIL(error, LCS_BAD_INPUT, "there is already a learner called %s; rename yours",
                        existing->name);
    size_t count;
    lcs_learner_kinds(&count);
    if (count == MAX_LEARNERS)
        return LCS_FAIL(error, LCS_BAD_INPUT, "there may be %d learners in all; register fewer",
                        MAX_LEARNERS);
    kinds[count] = &learner->kind;
    return LCS_OK;
}
