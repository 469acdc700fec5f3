#include "analysis/report/comparison.h"

#include <string.h>

#include "analysis/select/names.h"
#include "analysis/select/scope.h"

lcs_status lcs_comparison_create(lcs_query *query, size_t members, lcs_comparison *comparison,
                                 lcs_error *error) {
    LCS_TRY(lcs_quantity_check_ranks(&query->quantity, error));
    *comparison =
        (lcs_comparison){.query = query,
                         .sets = LCS_NEW(query->pool, lcs_curve_set, members),
                         .curves = LCS_NEW(query->pool, lcs_replicates, members),
                         .verdicts = LCS_NEW(query->pool, lcs_verdict, query->picked.sizes.count),
                         .leads = LCS_NEW(query->pool, lcs_lead, query->picked.sizes.count)};
    LCS_TRY(lcs_pool_check(query->pool, error));
    for (size_t m = 0; m < members; m++)
        LCS_TRY(lcs_curve_set_create(query, &comparison->sets[m], error));
    return LCS_OK;
}

lcs_status lcs_comparison_read(lcs_comparison *comparison, size_t source,
                               const lcs_contender sides[2], lcs_error *error) {
    lcs_query *query = comparison->query;
    lcs_curve_set *next = comparison->sets;
    for (int s = 0; s < 2; s++) {
        comparison->present[s] = 0;
        for (size_t m = 0; m < sides[s].learners.count; m++) {
            lcs_place pair = {.source = source, .learner = sides[s].learners.index[m]};
            LCS_TRY(lcs_curve_set_read(query, pair, next, error));
            if (lcs_has_number(next->cells.values, next->cells.rows * next->cells.columns, 1)) {
                comparison->present[s]++;
                next++;
            } else if (!lcs_curve_set_skipped(query, next)) {
                lcs_query_note(query, "learners_left_out",
                               "Learners with no %s on a source are left out there.",
                               query->quantity.name);
            }
        }
    }
    lcs_curve_sets_pair_cells(query, comparison->sets,
                              comparison->present[0] + comparison->present[1]);
    return LCS_OK;
}

lcs_rules lcs_comparison_rules(const lcs_query *query) {
    return (lcs_rules){query->quantity.higher_is_better,
                       query->quantity.is_fraction ? LCS_NEGLIGIBLE_SCORE : 0, query->level};
}

lcs_status lcs_comparison_judge(lcs_comparison *comparison, bool average, lcs_error *error) {
    lcs_query *query = comparison->query;
    size_t members = comparison->present[0] + comparison->present[1];
    comparison->verdict_count = 0;
    if (!comparison->present[0] || !comparison->present[1])
        return LCS_OK;
    for (size_t m = 0; m < members; m++) {
        lcs_curve_set_by_seed(query, &comparison->sets[m]);
        comparison->sizes_each = average ? lcs_curve_set_average(query, &comparison->sets[m]) : 1;
        comparison->curves[m] = comparison->sets[m].curves;
    }
    const lcs_family sides[2] = {
        {comparison->curves, comparison->present[0]},
        {comparison->curves + comparison->present[0], comparison->present[1]}};
    LCS_TRY(lcs_paired_test(sides, lcs_comparison_rules(query), comparison->verdicts, error));
    comparison->verdict_count = lcs_curve_set_seeds(comparison->sets)->columns;
    for (size_t k = 0; k < comparison->verdict_count; k++) {
        lcs_verdict *verdict = &comparison->verdicts[k];
        lcs_scope_count(query, verdict->contrast);
        if (query->quantity.is_fraction)
            verdict->difference = lcs_estimate_within(verdict->difference, -1, 1);
        if (comparison->sets->stated)
            lcs_query_note(query, "unpaired",
                           "Imported means cannot be paired by seed, so their standard "
                           "errors are added as if unrelated, which is cautious.");
        else if (verdict->contrast.seeds == 1 && members > 2 &&
                 !comparison->curves->design.shares_rows)
            lcs_query_note(query, "too_few_seeds",
                           "A family needs three seeds for an interval, as half of them choose "
                           "its member. A lone seed both chooses and judges, which flatters it.");
        else
            lcs_query_note_too_few(query, verdict->contrast.seeds, false);
        if (verdict->contrast.seeds > 0 && isnan(verdict->p))
            lcs_query_note(query, "untested",
                           "Some differences have no interval and no test. That neither side wins "
                           "there does not mean that they are equal.");
    }
    return LCS_OK;
}

size_t lcs_comparison_learner(const lcs_comparison *comparison, const lcs_verdict *verdict,
                              int side) {
    return comparison->sets[(side ? comparison->present[0] : 0) + verdict->member[side]]
        .pair.learner;
}

static int outcome_of(const lcs_verdict *verdict) {
    return verdict->contrast.seeds > 0 && isnan(verdict->p) ? LCS_NO_TEST : verdict->winner;
}

const char *lcs_comparison_sizes(const lcs_comparison *comparison, int outcome) {
    const lcs_verdict *verdicts = comparison->verdicts;
    lcs_text ranges = {0};
    double from = NAN, to = NAN;
    for (size_t k = 0; k <= comparison->verdict_count; k++) {
        bool ended = k == comparison->verdict_count;
        if (!ended && outcome_of(&verdicts[k]) == outcome) {
            to = comparison->sets->sizes[k];
            from = fmin(from, to);
        } else if (!isnan(from) && (ended || verdicts[k].contrast.seeds > 0)) {
            lcs_text_printf(&ranges, "%s%.0f", ranges.length ? ", " : "", from);
            if (to > from)
                lcs_text_printf(&ranges, " to %.0f", to);
            from = NAN;
        }
    }
    const char *kept = lcs_text_keep(&ranges, comparison->query->pool);
    return kept ? kept : "";
}

void lcs_comparison_add_wins(const lcs_comparison *comparison, lcs_sheet *table) {
    const char *no_wins = "no test";
    for (size_t k = 0; k < comparison->verdict_count; k++)
        no_wins = isnan(comparison->verdicts[k].p) ? no_wins : "none";
    for (int outcome = 0; outcome <= LCS_NO_TEST; outcome++) {
        const char *sizes = lcs_comparison_sizes(comparison, outcome);
        lcs_sheet_text(table, *sizes || outcome == LCS_NO_TEST ? sizes : no_wins);
    }
}

const char *lcs_comparison_confounds(const lcs_comparison *comparison) {
    static const struct {
        lcs_trait trait;
        const char *name;
    } confounds[] = {{LCS_TRAIT_NORMALIZE, "normalize"}, {LCS_TRAIT_BIAS, "bias"}};
    const lcs_entry_axis *learners = &comparison->query->catalog->learners;
    lcs_text found = {0};
    for (size_t c = 0; c < LCS_LENGTH(confounds); c++) {
        for (size_t k = 0; k < comparison->verdict_count; k++) {
            const lcs_verdict *verdict = &comparison->verdicts[k];
            const char *values[2];
            for (int side = 0; side < 2; side++)
                values[side] = learners->traits[confounds[c].trait]
                                               [lcs_comparison_learner(comparison, verdict, side)];
            if (verdict->contrast.seeds > 0 && *values[0] && *values[1] &&
                strcmp(values[0], values[1]) != 0) {
                lcs_text_printf(&found, "%s%s (%s against %s)", found.length ? " and " : "",
                                confounds[c].name, values[0], values[1]);
                break;
            }
        }
    }
    const char *kept = lcs_text_keep(&found, comparison->query->pool);
    return kept ? kept : "";
}

void lcs_comparison_note_confounds(const lcs_comparison *comparison) {
    const char *confounds = lcs_comparison_confounds(comparison);
    if (*confounds)
        lcs_query_warn(comparison->query, "sides_differ",
                       "the sides differ in %s, which alone can decide a comparison.", confounds);
}

void lcs_sheet_verdict(lcs_sheet *table, const lcs_query *query, const size_t learners[2],
                       const lcs_verdict *verdict) {
    for (int side = 0; side < 2; side++) {
        lcs_sheet_text(table, query->catalog->learners.specs[learners[side]]);
        lcs_sheet_text(table, query->learner_names[learners[side]]);
        lcs_sheet_number(table, verdict->mean[side]);
    }
    lcs_sheet_estimate(table, verdict->difference, query->quantity.style);
    LCS_SHEET_NUMBERS(table, verdict->p, verdict->adjusted_p);
    static const char *const words[] = {"", "A", "B", "no test"};
    lcs_sheet_text(table, words[verdict->winner + 1]);
    lcs_sheet_text(table, words[outcome_of(verdict) + 1]);
}

const char *lcs_contender_title(const lcs_query *query, lcs_contender party) {
    const char *title = party.learners.count == 1
                            ? query->learner_names[party.learners.index[0]]
                            : lcs_pool_printf(query->pool, "the best of %zu in %s",
                                              party.learners.count, party.name);
    return title ? title : "";
}
