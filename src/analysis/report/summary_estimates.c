#include <math.h>

#include "analysis/report/summary.h"
#include "analysis/select/curve_set.h"
#include "analysis/select/scope.h"

/* Describes one column of the set's curves, which stands for `count` sizes from `first` on. */
static void add_row(lcs_sheet *table, lcs_query *query, const lcs_curve_set *set, size_t first,
                    size_t count, size_t unconverged, size_t large_gaps) {
    lcs_description found = lcs_curve_set_describe(query, set, first);
    if (set->over_shuffles && set->curves.design.fixed_test)
        lcs_query_note(query, "intervals_over_shuffles",
                       "With one seed the intervals cover the order of the training rows and the "
                       "luck of the test rows, but not that of other training rows.");
    else if (set->over_shuffles)
        lcs_query_note(query, "intervals_over_shuffles",
                       "With one seed the intervals are over its shuffles: they show the "
                       "effect of the rows' order alone, not that of other rows. A learner "
                       "that ignores the order has none.");
    lcs_curve_set_note_too_few(query, set, found.count, true);
    lcs_sheet_baselines(table, query, set->pair.source, "");
    lcs_sheet_pair(table, query, set->pair);
    lcs_sheet_text(table, query->quantity.name);
    LCS_SHEET_NUMBERS(table, count ? set->sizes[first] : NAN,
                      count ? set->sizes[first + count - 1] : NAN, (double)count);
    lcs_sheet_text(table, set->over_shuffles ? "shuffles" : "seeds");
    lcs_sheet_number(table, (double)found.count);
    lcs_sheet_estimate(table, found.median, query->quantity.style);
    lcs_sheet_estimate(table, found.mean, query->quantity.style);
    LCS_SHEET_NUMBERS(table, found.deviation, found.min, found.q25, found.q75, found.max);
    lcs_sheet_number(table, (double)unconverged);
    lcs_sheet_large_gaps(table, large_gaps);
}

static lcs_status fill(lcs_sheet *table, lcs_query *query, bool average, lcs_curve_set *set,
                       lcs_error *error) {
    for (size_t pair = 0; pair < lcs_query_pairs(query); pair++) {
        LCS_TRY(lcs_curve_set_read(query, lcs_query_pair(query, pair), set, error));
        if (lcs_curve_set_skipped(query, set))
            continue;
        lcs_curve_set_by_replicate(query, set);
        if (average) {
            size_t sizes = lcs_curve_set_average(query, set);
            add_row(table, query, set, 0, sizes, set->tally.status[LCS_CELL_UNCONVERGED],
                    lcs_curve_set_large_gaps(query, set));
        }
        for (size_t k = 0; !average && k < lcs_curve_set_seeds(set)->columns; k++)
            if (!set->skipped[k])
                add_row(table, query, set, k, 1, set->unconverged[k], set->large_gaps[k]);
    }
    return LCS_OK;
}

lcs_status lcs_summary_estimates(lcs_query *query, bool average, lcs_sheet_format format,
                                 lcs_text *out, lcs_error *error) {
    lcs_style style = query->quantity.style;
    const lcs_sheet_column columns[] = {
        {NULL, "source", LCS_AS_SECTION},
        LCS_PAIR_COLUMNS,
        {"variable", NULL, LCS_AS_TEXT},
        {average ? "from_size" : "train_size", average ? "from" : "size", LCS_AS_NUMBER},
        {average ? "to_size" : NULL, average ? "to" : NULL, LCS_AS_NUMBER},
        {average ? "sizes" : NULL, NULL, LCS_AS_NUMBER},
        {"over", NULL, LCS_AS_TEXT},
        {"count", "count", LCS_AS_NUMBER},
        LCS_ESTIMATE_COLUMNS("median", "median"),
        LCS_ESTIMATE_COLUMNS("mean", "mean"),
        {"sd", "sd", style},
        {"min", "min", style},
        {"q25", NULL, style},
        {"q75", NULL, style},
        {"max", "max", style},
        {"unconverged", NULL, LCS_AS_NUMBER},
        LCS_LARGE_GAP_COLUMNS};
    lcs_curve_set set;
    LCS_TRY(lcs_curve_set_create(query, &set, error));
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    lcs_status status = fill(&table, query, average, &set, error);
    lcs_caption(format, out, "%s %s, with %g%% intervals over %s",
                average ? "Mean over the sizes of" : "At each size,", query->quantity.title,
                100 * query->level, set.over_shuffles ? "the shuffles of one seed" : "seeds");
    lcs_sheet_render(&table, format, out);
    lcs_scope_write(query, format, out);
    return status;
}
