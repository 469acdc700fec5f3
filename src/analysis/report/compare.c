#include "analysis/report/compare.h"

#include <string.h>

#include "analysis/select/scope.h"

static bool holds(lcs_picks picks, size_t index) {
    for (size_t i = 0; i < picks.count; i++)
        if (picks.index[i] == index)
            return true;
    return false;
}

/* A learner on both sides leaves the larger one, so `svm C=1` against `svm` means the other Cs. */
static lcs_status separate(lcs_contender sides[2], lcs_pool *pool, lcs_error *error) {
    int larger = sides[1].learners.count >= sides[0].learners.count;
    lcs_picks rest = {.index = LCS_NEW(pool, size_t, sides[larger].learners.count)};
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t i = 0; i < sides[larger].learners.count; i++)
        if (!holds(sides[!larger].learners, sides[larger].learners.index[i]))
            rest.index[rest.count++] = sides[larger].learners.index[i];
    sides[larger].learners = rest;
    if (rest.count == 0)
        return LCS_FAIL(error, LCS_BAD_INPUT, "both sides mean the same learners; name others");
    return LCS_OK;
}

/* A bare kind is also the label of the learner with all its defaults, and then means that alone. */
static void note_if_kind_is_wider(lcs_query *query, lcs_contender side, lcs_contender other) {
    const char *const *kinds = query->catalog->learners.coordinates[0].texts;
    lcs_picks picked = query->picked.learners;
    size_t count = 0;
    for (size_t i = 0; i < picked.count; i++)
        count += strcmp(kinds[picked.index[i]], side.name) == 0 &&
                 !holds(other.learners, picked.index[i]);
    if (side.learners.count == 1 && count > 1)
        lcs_query_note(query, "one_learner_meant",
                       "'%s' means the one learner %s; use kind=%s for the best of %zu.", side.name,
                       lcs_contender_title(query, side), side.name, count);
}

static void add_verdict(lcs_sheet *table, const lcs_comparison *comparison, size_t k) {
    const lcs_query *query = comparison->query;
    const lcs_verdict *verdict = &comparison->verdicts[k];
    lcs_sheet_source(table, query, comparison->sets->pair.source);
    LCS_SHEET_NUMBERS(table, comparison->sets->sizes[k],
                      comparison->sets->sizes[k + comparison->sizes_each - 1],
                      (double)verdict->contrast.seeds);
    const size_t learners[] = {lcs_comparison_learner(comparison, verdict, 0),
                               lcs_comparison_learner(comparison, verdict, 1)};
    lcs_sheet_verdict(table, query, learners, verdict);
}

static lcs_status fill(lcs_query *query, const lcs_contender sides[2], bool average,
                       lcs_sheet *table, lcs_sheet *wins, lcs_error *error) {
    lcs_comparison comparison;
    LCS_TRY(lcs_comparison_create(query, sides[0].learners.count + sides[1].learners.count,
                                  &comparison, error));
    size_t left_out = 0, first_left_out = 0;
    for (size_t s = 0; s < query->picked.sources.count; s++) {
        size_t source = query->picked.sources.index[s];
        LCS_TRY(lcs_comparison_read(&comparison, source, sides, error));
        LCS_TRY(lcs_comparison_judge(&comparison, average, error));
        size_t earlier_rows = lcs_sheet_rows(table);
        for (size_t k = 0; k < comparison.verdict_count; k++)
            if (comparison.verdicts[k].contrast.seeds > 0)
                add_verdict(table, &comparison, k);
        if (lcs_sheet_rows(table) == earlier_rows && left_out++ == 0)
            first_left_out = source;
        lcs_comparison_note_confounds(&comparison);
        if (comparison.verdict_count > 0 && !average) {
            lcs_sheet_text(wins, query->source_names[source]);
            lcs_comparison_add_wins(&comparison, wins);
        }
    }
    if (lcs_sheet_rows(table) == 0)
        lcs_query_note(query, "no_common_cells",
                       "The two sides have no results on the same cells.");
    else if (left_out > 0)
        lcs_query_note(query, "sources_left_out",
                       "%zu of %zu sources are left out (first: %s), as the sides have too few "
                       "results on the same cells there.",
                       left_out, query->picked.sources.count, query->source_names[first_left_out]);
    return LCS_OK;
}

void lcs_compare_note_left_out(lcs_query *query, size_t shown) {
    if (shown < query->picked.sources.count)
        lcs_query_note(query, "sources_left_out",
                       "%zu of %zu sources are left out, as the sides have no results on the same "
                       "cells there.",
                       query->picked.sources.count - shown, query->picked.sources.count);
}

#define CHOOSING                                                                                   \
    "A family's best is chosen on test scores, which a practitioner does not have; to choose on "  \
    "the training rows, give the learner 'tune'. For a file's population, p allows for every "     \
    "choice; otherwise half of the seeds choose, and the others judge."

lcs_status lcs_compare_start(lcs_query *query, lcs_contender sides[2], lcs_sheet_format format,
                             lcs_text *out, lcs_error *error) {
    LCS_TRY(separate(sides, query->pool, error));
    for (int s = 0; s < 2; s++)
        note_if_kind_is_wider(query, sides[s], sides[!s]);
    lcs_caption(format, out, "A is %s; B is %s.", lcs_contender_title(query, sides[0]),
                lcs_contender_title(query, sides[1]));
    if (sides[0].learners.count + sides[1].learners.count == 2)
        return LCS_OK;
    lcs_caption(format, out, CHOOSING);
    if (format == LCS_CSV)
        lcs_query_note(query, "seeds_choose", CHOOSING);
    return LCS_OK;
}

lcs_status lcs_compare(lcs_query *query, lcs_contender sides[2], bool average,
                       lcs_sheet_format format, lcs_text *out, lcs_error *error) {
    LCS_TRY(lcs_compare_start(query, sides, format, out, error));
    const lcs_sheet_column columns[] = {
        LCS_SOURCE_COLUMNS,
        {average ? "from_size" : "train_size", average ? "from" : "size", LCS_AS_NUMBER},
        {average ? "to_size" : NULL, average ? "to" : NULL, LCS_AS_NUMBER},
        {"seeds", "seeds", LCS_AS_NUMBER},
        LCS_VERDICT_COLUMNS(sides, query->quantity.style)};
    static const lcs_sheet_column win_columns[] = {{NULL, "source", LCS_AS_TEXT}, LCS_WIN_COLUMNS};
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    lcs_sheet wins = lcs_sheet_start(win_columns, LCS_LENGTH(win_columns));
    lcs_status status = fill(query, sides, average, &table, &wins, error);
    lcs_caption(format, out, "Mean over seeds%s of %s, with paired %g%% intervals%s.",
                average ? " and sizes" : "", query->quantity.title, 100 * query->level,
                average ? "" : "; p is corrected for the number of sizes");
    lcs_sheet_render(&table, format, out);
    if (format != LCS_CSV && lcs_sheet_rows(&wins) > 0) {
        lcs_text_add(out, "\n");
        lcs_sheet_render(&wins, format, out);
    }
    lcs_sheet_free(&wins);
    lcs_scope_write(query, format, out);
    return status;
}

static lcs_status add_rival(lcs_sheet *table, lcs_comparison *comparison, size_t source,
                            const lcs_contender sides[2], lcs_error *error) {
    LCS_TRY(lcs_comparison_read(comparison, source, sides, error));
    LCS_TRY(lcs_comparison_judge(comparison, true, error));
    if (comparison->verdict_count == 0)
        return LCS_OK;
    lcs_estimate overall = comparison->verdicts->difference;
    LCS_TRY(lcs_comparison_judge(comparison, false, error));
    lcs_sheet_source(table, comparison->query, source);
    lcs_sheet_text(table, lcs_contender_title(comparison->query, sides[1]));
    lcs_sheet_estimate(table, overall, comparison->query->quantity.style);
    lcs_comparison_add_wins(comparison, table);
    lcs_sheet_estimate(table, lcs_crossing_size(comparison), LCS_AS_WHOLE);
    lcs_sheet_text(table, lcs_comparison_confounds(comparison));
    return LCS_OK;
}

lcs_status lcs_compare_with_each(lcs_query *query, lcs_contender first, const lcs_contender *rivals,
                                 size_t count, lcs_sheet_format format, lcs_text *out,
                                 lcs_error *error) {
    static const lcs_sheet_column columns[] = {
        LCS_SOURCE_COLUMNS,
        {NULL, "B", LCS_AS_TEXT},
        LCS_ESTIMATE_COLUMNS("difference", "A - B over all sizes"),
        LCS_WIN_COLUMNS,
        LCS_ESTIMATE_COLUMNS("crossing_size", "they cross at"),
        {NULL, "warning: they differ in", LCS_AS_TEXT}};
    size_t largest = 0;
    for (size_t r = 0; r < count; r++)
        largest = LCS_MAX(largest, rivals[r].learners.count);
    lcs_comparison comparison;
    LCS_TRY(lcs_comparison_create(query, first.learners.count + largest, &comparison, error));
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    lcs_status status = LCS_OK;
    for (size_t i = 0; status == LCS_OK && i < query->picked.sources.count * count; i++)
        status = add_rival(&table, &comparison, query->picked.sources.index[i / count],
                           (lcs_contender[]){first, rivals[i % count]}, error);
    lcs_caption(
        format, out,
        "A is %s. Paired differences in %s on the same seeds, with %g%% intervals. Wins are "
        "corrected for the number of sizes, but not for the number of rivals.%s",
        lcs_contender_title(query, first), query->quantity.title, 100 * query->level,
        largest > 1 ? " " CHOOSING : "");
    lcs_sheet_render(&table, format, out);
    lcs_scope_write(query, format, out);
    return status;
}
