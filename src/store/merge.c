#include "store/merge.h"

#include <unistd.h>

#include "store/carry.h"

static lcs_status check_same_sweep(const lcs_result *first, const lcs_result *other,
                                   lcs_error *error) {
    const lcs_catalog *a = lcs_result_catalog(first), *b = lcs_result_catalog(other);
    lcs_error cause = {"their sources, learners, seeds, shuffles or sizes differ"};
    if (lcs_catalog_same_grid(a, b) && lcs_catalog_check_variables(a, b, &cause) == LCS_OK &&
        lcs_inputs_compare(a->inputs, b->inputs, &cause) == LCS_OK)
        return LCS_OK;
    return LCS_FAIL(
        error, LCS_BAD_INPUT,
        "%s and %s are not of one sweep: %.1000s. Run both with the same sweep file, or "
        "choose other files",
        lcs_result_path(first), lcs_result_path(other), cause.message);
}

/* Without a draft it only checks. One file is open at a time, as an array may have thousands. */
static lcs_status take_in(const lcs_result *first, const char *path, lcs_result *draft,
                          lcs_error *error) {
    lcs_result *other;
    LCS_TRY(lcs_result_open(path, &other, error));
    lcs_status status = first ? check_same_sweep(first, other, error) : LCS_OK;
    if (status == LCS_OK && draft)
        status = lcs_result_carry(other, draft, error);
    lcs_result_close(other);
    return status;
}

static lcs_status take_in_all(const lcs_result *first, char *const *paths, size_t count,
                              const char *output, bool afresh, lcs_result *draft,
                              lcs_error *error) {
    if (access(output, F_OK) == 0)
        LCS_TRY(afresh ? take_in(NULL, output, NULL, error) : take_in(first, output, draft, error));
    for (size_t i = 0; i < count; i++)
        LCS_TRY(take_in(first, paths[i], draft, error));
    return LCS_OK;
}

static lcs_status merge(const lcs_result *first, char *const *paths, size_t count,
                        const char *output, bool afresh, lcs_error *error) {
    LCS_TRY(take_in_all(first, paths, count, output, afresh, NULL, error));
    LCS_TRY(lcs_result_check_room(output, lcs_result_catalog(first), error));
    lcs_result *draft;
    LCS_TRY(lcs_result_draft(output, lcs_result_catalog(first), &draft, error));
    return lcs_result_publish(draft, take_in_all(first, paths, count, output, afresh, draft, error),
                              error);
}

lcs_status lcs_results_merge(char *const *paths, size_t count, const char *output, bool afresh,
                             lcs_error *error) {
    lcs_result *first;
    LCS_TRY(lcs_result_open(paths[0], &first, error));
    lcs_status status = merge(first, paths, count, output, afresh, error);
    lcs_result_close(first);
    return status;
}
