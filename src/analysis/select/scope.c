#include "analysis/select/scope.h"

#include <gsl/gsl_cdf.h>

/* Even endless seeds would leave this share of a saturated interval's width. */
static const double SATURATED_SHARE = 0.9;

static const char *const withheld_notes[][2] = {
    [LCS_HEAVY_TAILS] = {"heavy_tails", "the target or its errors have heavy tails, so rows that "
                                        "the file lacks could decide it. Predict its logarithm "
                                        "instead, by a column of that in the file"},
    [LCS_FEW_INDEPENDENT_ROWS] = {"few_independent_rows",
                                  "neighbouring rows are so alike that the test rows are worth "
                                  "only a few. Test on a longer stretch"},
    [LCS_FEW_RARE_ROWS] = {"few_rare_rows", "a few rows of the rarer class decide the model there. "
                                            "Look at larger sizes, add rows of it"}};

void lcs_scope_count(lcs_query *query, lcs_contrast contrast) {
    double total = contrast.seed_variance + contrast.file_variance;
    if (isnan(contrast.file_variance) && !isnan(contrast.seed_variance) && !contrast.same_training)
        lcs_query_note(
            query, "unknown_test_luck",
            "The file does not tell how much %s owes to the test rows, so there is no "
            "interval and no test. Run the sweep afresh, import with --test-rows, or use "
            "--this-file.",
            query->quantity.name);
    if (contrast.withheld)
        lcs_query_note(query, withheld_notes[contrast.withheld][0],
                       "Some intervals and tests of %s are withheld: %s, or use --this-file.",
                       query->quantity.name, withheld_notes[contrast.withheld][1]);
    if (!(contrast.file_variance > 0) || isnan(total) || contrast.withheld)
        return;
    query->scope.intervals++;
    double least = gsl_cdf_ugaussian_Qinv((1 - query->level) / 2) * sqrt(contrast.file_variance);
    contrast.skew[0] = contrast.skew[1] = 0;
    query->scope.saturated +=
        least >
        SATURATED_SHARE * (lcs_contrast_interval(contrast, query->level).high - contrast.value);
}

const char *lcs_scope_phrase(const lcs_query *query) {
    if (!query->scope.files)
        return "";
    return query->this_file ? " for this file alone" : " for the file's population";
}

void lcs_scope_write(lcs_query *query, lcs_sheet_format format, lcs_text *out) {
    lcs_scope scope = query->scope;
    query->scope = (lcs_scope){0};
    if (!scope.files)
        return;
    lcs_text line = {0};
    lcs_text_add(&line,
                 query->this_file
                     ? "Intervals and tests are about this file alone: they cover the luck of "
                       "the split, and other rows of the same kind may give another result."
                     : "Intervals and tests are about the population that the file came from "
                       "(--this-file covers only the luck of the split).");
    if (scope.saturated == scope.intervals && scope.intervals > 0)
        lcs_text_add(&line,
                     " More seeds would narrow them by less than a tenth: that takes more rows.");
    else if (scope.saturated > 0)
        lcs_text_printf(&line,
                        " More seeds would narrow %zu of these %zu intervals by less than a tenth.",
                        scope.saturated, scope.intervals);
    if (format == LCS_CSV)
        lcs_query_note(query, "scope", "%s", lcs_text_string(&line));
    lcs_text_add(out, format == LCS_ALIGNED ? "\n" : "");
    lcs_caption(format, out, "%s", lcs_text_string(&line));
    out->failed |= line.failed;
    lcs_text_free(&line);
}
