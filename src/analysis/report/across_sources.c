/* Two sides over many sources, as Demšar (2006) advises: each data set gives one difference, and
 * their signed ranks give the verdict. */
#include <stdlib.h>

#include "analysis/report/compare.h"
#include "analysis/select/scope.h"
#include "analysis/select/study.h"

typedef struct {
    size_t source, learners[2];
    double from_size, to_size;
    double lead; /* of the first side, whichever way is better */
    lcs_verdict verdict;
} standing;

/* At one size, or on the means over the sizes. */
typedef struct {
    double size;
    size_t sources, data_sets, ahead[2];
    lcs_signed_ranks ranks;
} overall;

typedef struct {
    standing *standings;
    size_t count, ahead[2], wins[2];
    double median;
    lcs_study leads;
    lcs_value_matrix means; /* room for a lead on each source */
    overall whole;
    const char *winner;
} tournament;

static double *lead_of(const lcs_query *query, const lcs_verdict *verdict) {
    double lead = lcs_tied(verdict->mean[0], verdict->mean[1])
                      ? 0
                      : lcs_quantity_sign(&query->quantity) * verdict->difference.value;
    return verdict->contrast.seeds ? lcs_pool_copy(query->pool, &lead, 1, sizeof lead) : NULL;
}

static lcs_status gather(lcs_query *query, const lcs_contender sides[2], tournament *all,
                         lcs_error *error) {
    lcs_comparison comparison;
    all->standings = LCS_NEW(query->pool, standing, query->picked.sources.count);
    all->means.values = LCS_NEW(query->pool, double, query->picked.sources.count);
    LCS_TRY(lcs_study_create(query, 1, &all->leads, error));
    LCS_TRY(lcs_comparison_create(query, sides[0].learners.count + sides[1].learners.count,
                                  &comparison, error));
    for (size_t s = 0; s < query->picked.sources.count; s++) {
        size_t source = query->picked.sources.index[s];
        LCS_TRY(lcs_comparison_read(&comparison, source, sides, error));
        const lcs_scope shown = query->scope;
        LCS_TRY(lcs_comparison_judge(&comparison, false, error));
        query->scope = shown;
        for (size_t k = 0; k < comparison.verdict_count; k++)
            *lcs_study_row(&all->leads, s, k) = lead_of(query, &comparison.verdicts[k]);
        LCS_TRY(lcs_comparison_judge(&comparison, true, error));
        const lcs_verdict *verdict = comparison.verdicts;
        if (comparison.verdict_count == 0 || verdict->contrast.seeds == 0)
            continue;
        lcs_comparison_note_confounds(&comparison);
        *lcs_study_row(&all->leads, s, all->leads.sizes) = lead_of(query, verdict);
        all->standings[all->count++] =
            (standing){source,
                       {lcs_comparison_learner(&comparison, verdict, 0),
                        lcs_comparison_learner(&comparison, verdict, 1)},
                       comparison.sets->sizes[0],
                       comparison.sets->sizes[comparison.sizes_each - 1],
                       lcs_quantity_sign(&query->quantity) * verdict->difference.value,
                       .verdict = *verdict};
    }
    lcs_study_settle(&all->leads);
    lcs_compare_note_left_out(query, all->count);
    return LCS_OK;
}

static int by_lead(const void *first, const void *second) {
    const standing *a = first, *b = second;
    return a->lead != b->lead ? (a->lead < b->lead) - (a->lead > b->lead)
                              : (a->source > b->source) - (a->source < b->source);
}

static lcs_status judge_over_all(const lcs_query *query, tournament *all, size_t size,
                                 overall *found, lcs_error *error) {
    found->sources = lcs_study_means(&all->leads, size, &all->means);
    found->data_sets = all->means.rows;
    double *leads = all->means.values;
    for (size_t i = 0; i < found->data_sets; i++) {
        leads[i] = fabs(leads[i]) > lcs_comparison_rules(query).margin ? leads[i] : 0;
        found->ahead[leads[i] < 0] += leads[i] != 0;
    }
    return lcs_signed_rank_test(leads, found->data_sets, &found->ranks, error);
}

static const char *winner_of(const lcs_query *query, lcs_signed_ranks ranks, double p) {
    return !(p <= 1 - query->level) ? "" : ranks.above > ranks.below ? "A" : "B";
}

static lcs_status write_by_size(lcs_query *query, tournament *all, lcs_sheet_format format,
                                lcs_text *out, lcs_error *error) {
    static const lcs_sheet_column columns[] = {
        {"train_size", "size", LCS_AS_NUMBER},     {"sources", NULL, LCS_AS_NUMBER},
        {"data_sets", "data sets", LCS_AS_NUMBER}, {"a_ahead", "A ahead", LCS_AS_NUMBER},
        {"b_ahead", "B ahead", LCS_AS_NUMBER},     {"p_value", NULL, LCS_AS_CHANCE},
        {"p_adjusted", "p", LCS_AS_CHANCE},        {"winner", "winner", LCS_AS_TEXT}};
    size_t sizes = all->leads.sizes, count = 0;
    overall *found = LCS_NEW(query->pool, overall, sizes);
    double *p = LCS_NEW(query->pool, double, sizes),
           *adjusted = LCS_NEW(query->pool, double, sizes);
    LCS_TRY(lcs_pool_check(query->pool, error));
    for (size_t k = 0; k < sizes; k++) {
        if (!lcs_study_shares(&all->leads, k))
            continue;
        found[count].size = lcs_query_size(query, k);
        LCS_TRY(judge_over_all(query, all, k, &found[count], error));
        /* A size that could never give a verdict must not cost the others theirs. */
        p[count] =
            found[count].data_sets < lcs_median_needs(query->level) ? NAN : found[count].ranks.p;
        count++;
    }
    LCS_TRY(lcs_holm(p, count, adjusted, error));
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    for (size_t i = 0; i < count; i++) {
        const overall *own = &found[i];
        LCS_SHEET_NUMBERS(&table, own->size, (double)own->sources, (double)own->data_sets,
                          (double)own->ahead[0], (double)own->ahead[1], p[i], adjusted[i]);
        lcs_sheet_text(&table, winner_of(query, own->ranks, adjusted[i]));
    }
    lcs_caption(format, out,
                "The verdict at each size, by Wilcoxon's signed-rank test on the data sets' "
                "differences in %s; p is corrected for the number of sizes.",
                query->quantity.title);
    lcs_sheet_render(&table, format, out);
    return LCS_OK;
}

static lcs_status decide(lcs_query *query, tournament *all, lcs_error *error) {
    qsort(all->standings, all->count, sizeof *all->standings, by_lead);
    lcs_verdict *verdicts = LCS_NEW(query->pool, lcs_verdict, all->count);
    double *leads = LCS_NEW(query->pool, double, all->count);
    LCS_TRY(lcs_pool_check(query->pool, error));
    lcs_rules rules = lcs_comparison_rules(query);
    for (size_t i = 0; i < all->count; i++) {
        verdicts[i] = all->standings[i].verdict;
        leads[i] = fabs(all->standings[i].lead) > rules.margin ? all->standings[i].lead : 0;
    }
    LCS_TRY(lcs_verdicts_decide(verdicts, all->count, rules, error));
    for (size_t i = 0; i < all->count; i++) {
        all->standings[i].verdict = verdicts[i];
        all->ahead[leads[i] < 0] += leads[i] != 0;
        all->wins[verdicts[i].winner == 1] += verdicts[i].winner >= 0;
    }
    LCS_TRY(judge_over_all(query, all, all->leads.sizes, &all->whole, error));
    all->winner = winner_of(query, all->whole.ranks, all->whole.ranks.p);
    all->median = all->count == 0 ? NAN
                                  : (verdicts[(all->count - 1) / 2].difference.value +
                                     verdicts[all->count / 2].difference.value) /
                                        2;
    return LCS_OK;
}

static void add_row(lcs_sheet *table, const lcs_query *query, const tournament *all, size_t rank) {
    const standing *own = &all->standings[rank];
    lcs_sheet_source(table, query, own->source);
    LCS_SHEET_NUMBERS(table, (double)rank + 1, own->from_size, own->to_size,
                      (double)own->verdict.contrast.seeds);
    lcs_sheet_verdict(table, query, own->learners, &own->verdict);
    lcs_sheet_number(table, all->whole.ranks.p);
    lcs_sheet_text(table, all->winner);
}

lcs_status lcs_compare_across_sources(lcs_query *query, lcs_contender sides[2], bool by_size,
                                      lcs_sheet_format format, lcs_text *out, lcs_error *error) {
    tournament all = {0};
    LCS_TRY(lcs_compare_start(query, sides, format, out, error));
    LCS_TRY(gather(query, sides, &all, error));
    LCS_TRY(decide(query, &all, error));
    lcs_study_note_limits(query, all.count, all.whole.data_sets);
    if (by_size)
        return write_by_size(query, &all, format, out, error);
    const lcs_sheet_column columns[] = {{"source", NULL, LCS_AS_TEXT},
                                        {"source_name", "source", LCS_AS_TEXT},
                                        {"rank", NULL, LCS_AS_NUMBER},
                                        {"from_size", "from", LCS_AS_NUMBER},
                                        {"to_size", "to", LCS_AS_NUMBER},
                                        {"seeds", "seeds", LCS_AS_NUMBER},
                                        LCS_VERDICT_COLUMNS(sides, query->quantity.style),
                                        {"overall_p_value", NULL, LCS_AS_CHANCE},
                                        {"overall_winner", NULL, LCS_AS_TEXT}};
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    for (size_t rank = 0; rank < all.count; rank++)
        add_row(&table, query, &all, rank);
    lcs_caption(format, out,
                "Mean over seeds and sizes of %s, from A's best source to its worst, with paired "
                "%g%% intervals; p is corrected for the number of sources.",
                query->quantity.title, 100 * query->level);
    lcs_text_add(out, format == LCS_ALIGNED ? "\n" : "");
    lcs_sheet_render(&table, format, out);
    lcs_scope_write(query, format, out);
    lcs_text_add(out, format == LCS_ALIGNED ? "\n" : "");
    if (all.count > 0)
        lcs_caption(
            format, out,
            "Over all %zu sources, %s%s (Wilcoxon's signed-rank test on %zu data set%s, p = %.2g). "
            "A is ahead "
            "on %zu and wins %zu; B is ahead on %zu and wins %zu. The median of A - B is %s.",
            all.count, all.winner, *all.winner ? " is better" : "neither is shown to be better",
            all.whole.data_sets, all.whole.data_sets == 1 ? "" : "s", all.whole.ranks.p,
            all.ahead[0], all.wins[0], all.ahead[1], all.wins[1],
            lcs_format_styled(all.median, query->quantity.style).text);
    if (query->quantity.in_target_unit)
        lcs_query_note(query, "units_differ",
                       "%s is in each target's own unit, so the sources with the largest numbers "
                       "count most. To weigh them alike, compare r2.",
                       query->quantity.name);
    if (format == LCS_CSV || all.count == 0)
        return LCS_OK;
    lcs_text_add(out, "\n");
    return write_by_size(query, &all, format, out, error);
}
