/* The size at which the lead passes from one side to the other. */
#include "analysis/report/compare.h"
#include "analysis/select/scope.h"

static void add_row(lcs_sheet *table, const lcs_comparison *comparison, size_t source) {
    static const char *const sides[] = {"", "A", "B"};
    const lcs_lead *leads = comparison->leads;
    lcs_leadership found = lcs_follow_lead(comparison);
    if (found.points == 0)
        return;
    lcs_sheet_source(table, comparison->query, source);
    LCS_SHEET_NUMBERS(table, leads->size, leads[found.points - 1].size);
    lcs_sheet_estimate(table, lcs_crossing_size(comparison), LCS_AS_WHOLE);
    lcs_sheet_number(table, (double)found.changes);
    const char *leader = sides[found.leader + 1];
    lcs_sheet_text(table, leader);
    if (found.changes > 0)
        lcs_sheet_printf(table, "%s is ahead from there%s", leader,
                         found.changes > 1 ? "; they also cross earlier" : "");
    else
        lcs_sheet_printf(table, "not shown to cross; %s%s is shown ahead",
                         *leader ? "only " : "neither", leader);
    lcs_sheet_text(table, lcs_comparison_sizes(comparison, LCS_NO_TEST));
}

lcs_status lcs_compare_crossing(lcs_query *query, lcs_contender sides[2], lcs_sheet_format format,
                                lcs_text *out, lcs_error *error) {
    static const lcs_sheet_column columns[] = {{"source", NULL, LCS_AS_TEXT},
                                               {"source_name", "source", LCS_AS_TEXT},
                                               {"from_size", "from", LCS_AS_NUMBER},
                                               {"to_size", "to", LCS_AS_NUMBER},
                                               LCS_ESTIMATE_COLUMNS("crossing_size", "crossing"),
                                               {"crossings", NULL, LCS_AS_NUMBER},
                                               {"winner", NULL, LCS_AS_TEXT},
                                               {NULL, "finding", LCS_AS_TEXT},
                                               {NULL, "sizes with no test", LCS_AS_TEXT}};
    LCS_TRY(lcs_compare_start(query, sides, format, out, error));
    lcs_comparison comparison;
    LCS_TRY(lcs_comparison_create(query, sides[0].learners.count + sides[1].learners.count,
                                  &comparison, error));
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    lcs_status status = LCS_OK;
    lcs_picks sources = query->picked.sources;
    for (size_t s = 0; status == LCS_OK && s < sources.count; s++) {
        status = lcs_comparison_read(&comparison, sources.index[s], sides, error);
        if (status == LCS_OK &&
            (status = lcs_comparison_judge(&comparison, false, error)) == LCS_OK)
            add_row(&table, &comparison, sources.index[s]);
        lcs_comparison_note_confounds(&comparison);
    }
    lcs_compare_note_left_out(query, lcs_sheet_rows(&table));
    lcs_caption(format, out,
                "The size at which the mean curves of %s cross, with a %g%% interval, where each "
                "side is shown to be ahead at some size.",
                query->quantity.title, 100 * query->level);
    lcs_sheet_render(&table, format, out);
    lcs_scope_write(query, format, out);
    return status;
}
