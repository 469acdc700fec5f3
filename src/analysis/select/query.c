#include "analysis/select/query.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "analysis/markup.h"
#include "analysis/select/names.h"
#include "core/emit.h"
#include "result/imported.h"

enum {
    LEAST_READ = 4096 /* cells; a read of fewer takes as long */
};

static void note_overlap(lcs_query *query, const lcs_entry_axis *axis, lcs_picks picked) {
    const char *const *also_in = lcs_axis_also_in(axis);
    for (size_t k = 0; also_in && k < picked.count; k++) {
        size_t i = picked.index[k];
        if (*also_in[i]) {
            lcs_query_note(query, "blocks_overlap",
                           "Blocks overlap: '%s' is in '%s' and in '%s'. Any of these names picks "
                           "it, but tables, plots and reports group it under the first alone.",
                           axis->specs[i], lcs_axis_block(axis, i), also_in[i]);
            return;
        }
    }
}

lcs_status lcs_query_start(lcs_result *result, const char *const *conditions, size_t count,
                           lcs_pool *pool, lcs_query *query, lcs_error *error) {
    const lcs_catalog *catalog = lcs_result_catalog(result);
    *query = (lcs_query){
        .result = result, .catalog = catalog, .level = 0.95, .shows_intervals = true, .pool = pool};
    query->sampling = LCS_NEW(pool, lcs_sampling, catalog->sources.count);
    size_t pairs = catalog->sources.count * catalog->learners.count;
    query->counted = LCS_NEW(pool, bool, pairs);
    for (size_t v = 0; v < catalog->variable_count; v++)
        query->blanks[v] = (lcs_blank_cells){.counted = LCS_NEW(pool, bool, pairs),
                                             .seeds = LCS_NEW(pool, bool, catalog->seeds.count)};
    LCS_TRY(lcs_filter(catalog, conditions, count, pool, &query->picked, error));
    LCS_TRY(lcs_source_names(&catalog->sources, pool, &query->source_names, error));
    LCS_TRY(lcs_short_names(&catalog->learners, NULL, pool, &query->learner_names, error));
    LCS_TRY(lcs_cells_create(catalog, lcs_cells_per_pass(catalog), pool, &query->window, error));
    query->window.count = 0;
    note_overlap(query, &catalog->sources, query->picked.sources);
    note_overlap(query, &catalog->learners, query->picked.learners);
    return lcs_query_use_default_metric(query, error);
}

lcs_status lcs_query_use_default_metric(lcs_query *query, lcs_error *error) {
    size_t metric = lcs_catalog_default_metric(query->catalog, query->picked.sources.index[0]);
    return lcs_quantity_find(query->catalog, query->catalog->variables[metric].name,
                             query->quantity.combine, query->pool, &query->quantity, error);
}

bool lcs_query_measures(const lcs_query *query, size_t variable) {
    for (size_t k = 0; k < query->picked.sources.count; k++)
        if (lcs_catalog_measures(query->catalog, query->picked.sources.index[k], variable))
            return true;
    return false;
}

lcs_status lcs_query_keep_task(lcs_query *query, lcs_picks *others, lcs_error *error) {
    const lcs_catalog *catalog = query->catalog;
    lcs_picks all = query->picked.sources, *kept = &query->picked.sources;
    lcs_picks rest = {0, LCS_NEW(query->pool, size_t, all.count)};
    LCS_TRY(lcs_pool_check(query->pool, error));
    kept->count = 0;
    for (size_t k = 0; k < all.count; k++) {
        lcs_picks *side =
            lcs_catalog_measures(catalog, all.index[k], query->quantity.variable) ? kept : &rest;
        side->index[side->count++] = all.index[k];
    }
    if (others)
        *others = rest;
    if (rest.count == 0)
        return LCS_OK;
    const char *task = catalog->task[LCS_TASK_NAME][*rest.index],
               *metric = catalog->task[LCS_TASK_METRIC][*rest.index];
    if (kept->count == 0)
        return LCS_FAIL(error, LCS_BAD_INPUT, "a %s source has no %s; choose a variable such as %s",
                        task, query->quantity.name, metric);
    if (!others)
        lcs_query_note(query, "other_task",
                       "%zu of %zu sources are left out, as %s has no %s. To see them, pick them "
                       "with --where or ask for %s.",
                       rest.count, all.count, task, query->quantity.name, metric);
    return LCS_OK;
}

lcs_place lcs_query_pair(const lcs_query *query, size_t pair) {
    const lcs_selection *picked = &query->picked;
    return (lcs_place){.source = picked->sources.index[pair / picked->learners.count],
                       .learner = picked->learners.index[pair % picked->learners.count]};
}

size_t lcs_query_pair_cells(const lcs_query *query) {
    return query->picked.seeds.count * query->picked.shuffles.count * query->picked.sizes.count;
}

lcs_place lcs_query_place(const lcs_query *query, lcs_place pair, size_t cell) {
    const lcs_selection *picked = &query->picked;
    size_t curve = cell / picked->sizes.count;
    pair.seed = picked->seeds.index[curve / picked->shuffles.count];
    pair.shuffle = picked->shuffles.index[curve % picked->shuffles.count];
    pair.size = picked->sizes.index[cell % picked->sizes.count];
    return pair;
}

double lcs_query_size(const lcs_query *query, size_t k) {
    return (double)query->catalog->sizes.values[query->picked.sizes.index[k]];
}

lcs_status lcs_query_read(lcs_query *query, lcs_place place, size_t *index, lcs_error *error) {
    lcs_cells *window = &query->window;
    size_t cell = lcs_catalog_cell(query->catalog, place);
    if (cell < window->first || cell >= window->first + window->count) {
        /* From the curve's first size, as its anchor may come before the picked ones. */
        size_t start = place.size < window->capacity / 2 ? cell - place.size : cell;
        lcs_place last = lcs_query_place(query, place, lcs_query_pair_cells(query) - 1);
        size_t end = LCS_MAX(lcs_catalog_cell(query->catalog, last) + 1, cell + LEAST_READ);
        end = LCS_MIN(end, lcs_catalog_cells(query->catalog));
        size_t count = LCS_MIN(end - start, window->capacity);
        LCS_TRY(lcs_result_read(query->result, start, count, window, error));
    }
    *index = cell - window->first;
    return LCS_OK;
}

void lcs_tally_add(lcs_tally *tally, const lcs_cells *cells, size_t index) {
    tally->status[cells->status[index]]++;
    if (cells->status[index] == LCS_CELL_FAILED || cells->reason[index] == LCS_REASON_DAMAGED)
        tally->reason[cells->reason[index]]++;
}

void lcs_query_tell(lcs_query *query, lcs_level level, const char *code, const char *format, ...) {
    char note[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    lcs_blank_control_codes(note);
    for (size_t i = 0; i < query->note_count; i++)
        if (strcmp(query->notes[i].text, note) == 0)
            return;
    const char *kept = lcs_pool_string(query->pool, note);
    if (kept && query->note_count < LCS_LENGTH(query->notes))
        query->notes[query->note_count++] = (lcs_message){level, code, .text = kept};
}

static void note_blanks(lcs_query *query, size_t variable) {
    const lcs_blank_cells *blanks = &query->blanks[variable];
    if (blanks->cells == 0)
        return;
    size_t seeds = 0;
    for (size_t s = 0; s < query->catalog->seeds.count; s++)
        seeds += blanks->seeds[s];
    const lcs_variable *blank = &query->catalog->variables[variable];
    lcs_tally tally;
    lcs_error unused;
    if (lcs_result_may_lack(query->result, variable) &&
        lcs_result_tally(query->result, &tally, &unused) == LCS_OK && tally.partial > 0) {
        lcs_query_note(query, "cells_lack_variables",
                       "%zu cells were finished before record gained %s, and are left out; run the "
                       "sweep again to add it.",
                       blanks->cells, blank->name);
        return;
    }
    lcs_query_note(query, "undefined_values",
                   "%zu finished cells, in %zu of %zu seeds, have no %s and are left out: %s.",
                   blanks->cells, seeds, query->picked.seeds.count, blank->name,
                   blank->legend.why_blank ? blank->legend.why_blank
                                           : "it is not defined for those fits");
}

void lcs_query_note_tally(lcs_query *query) {
    const size_t *count = query->tally.status;
    size_t wanted = count[LCS_CELL_PENDING] + count[LCS_CELL_DONE] + count[LCS_CELL_UNCONVERGED] +
                    count[LCS_CELL_FAILED];
    if (count[LCS_CELL_PENDING])
        lcs_query_note(query, "cells_pending",
                       "%zu of %zu cells (%.3g%%) are still pending, so these results are partial.",
                       count[LCS_CELL_PENDING], wanted,
                       100 * (double)count[LCS_CELL_PENDING] / (double)wanted);
    for (unsigned reason = 0; reason < LCS_REASONS; reason++)
        if (query->tally.reason[reason])
            lcs_query_note(query, "cells_left_out", "%zu of %zu cells %s and are left out: %s.",
                           query->tally.reason[reason], wanted,
                           reason == LCS_REASON_DAMAGED ? "count as pending" : "failed",
                           lcs_reason_text(reason));
    if (count[LCS_CELL_UNCONVERGED])
        lcs_query_note(query, "unconverged",
                       "%zu of %zu cells are unconverged; their values are included.",
                       count[LCS_CELL_UNCONVERGED], wanted);
    if (query->large_gaps)
        lcs_query_warn(
            query, "large_gap",
            "%zu of %zu fits ended with a gap above 0.01, so they are no optimum "
            "(first: %s on %s). Badly scaled columns or too little regularisation are the "
            "usual causes: set scale: standard or lower C, and check the learner's own "
            "limits on steps and tolerance.",
            query->large_gaps, wanted, query->learner_names[query->first_large_gap.learner],
            query->source_names[query->first_large_gap.source]);
    for (size_t v = 0; v < query->catalog->variable_count; v++)
        note_blanks(query, v);
}

void lcs_query_note_too_few(lcs_query *query, size_t count, bool for_median) {
    if (count == 1 && lcs_catalog_is_imported(query->catalog))
        lcs_query_note(query, "too_few_seeds",
                       "One curve gives no interval and no test. Import its seeds, or a "
                       "column stderr.");
    else if (count == 1)
        lcs_query_note(query, "too_few_seeds",
                       "One seed gives no interval and no test: both rest on how results "
                       "vary between seeds. Add seeds to the sweep.");
    else if (for_median && count > 0 && count < lcs_median_needs(query->level))
        lcs_query_note(query, "too_few_seeds",
                       "A median needs %zu values for a %g%% interval; a mean needs 2.",
                       lcs_median_needs(query->level), 100 * query->level);
}

void lcs_query_write_notes(lcs_query *query, lcs_sheet_format format, const char *before,
                           lcs_text *out) {
    for (size_t i = 0; i < query->note_count; i++) {
        lcs_text_add(out, format == LCS_HTML ? "<p class=\"note\">" : before);
        lcs_text_add(out, query->notes[i].level == LCS_WARNING ? "Warning: " : "");
        (format == LCS_HTML ? lcs_text_add_html : lcs_text_add_printable)(out,
                                                                          query->notes[i].text);
        lcs_text_add(out, format == LCS_HTML ? "</p>\n" : "\n");
    }
    query->note_count = 0;
}

void lcs_query_emit_notes(lcs_query *query) {
    lcs_emit_notes("lcsweep: ", &(lcs_notes){query->notes, .count = query->note_count});
    query->note_count = 0;
}

void lcs_sheet_source(lcs_sheet *table, const lcs_query *query, size_t source) {
    lcs_sheet_text(table, query->catalog->sources.specs[source]);
    lcs_sheet_text(table, query->source_names[source]);
}

void lcs_sheet_pair(lcs_sheet *table, const lcs_query *query, lcs_place pair) {
    lcs_sheet_source(table, query, pair.source);
    lcs_sheet_text(table, query->catalog->learners.specs[pair.learner]);
    lcs_sheet_text(table, query->learner_names[pair.learner]);
}

lcs_estimate_text lcs_format_estimate(lcs_estimate estimate, lcs_style style, const char *unit) {
    lcs_estimate_text out;
    bool is_size = style == LCS_AS_WHOLE;
    size_t used = (size_t)snprintf(out.text, sizeof out.text, "%s%s",
                                   is_size && isinf(estimate.value)
                                       ? "out of reach"
                                       : lcs_format_styled(estimate.value, style).text,
                                   style == LCS_AS_PERCENT ? unit : "");
    if (isnan(estimate.value) || isnan(estimate.low) || (is_size && isinf(estimate.low)))
        return out;
    bool endless = is_size && isinf(estimate.high);
    snprintf(out.text + used, sizeof out.text - used, " [%s%s%s]",
             lcs_format_styled(estimate.low, style).text, endless ? " or more" : ", ",
             endless ? "" : lcs_format_styled(estimate.high, style).text);
    return out;
}

void lcs_sheet_estimate(lcs_sheet *table, lcs_estimate estimate, lcs_style style) {
    LCS_SHEET_NUMBERS(table, estimate.value, estimate.low, estimate.high);
    lcs_sheet_text(table, lcs_format_estimate(estimate, style, "").text);
}

void lcs_query_add_source_title(const lcs_query *query, size_t source, lcs_text *out) {
    double bayes = query->catalog->bayes_accuracy[source];
    double majority = lcs_source_fact(query->catalog, source, LCS_FACT_MAJORITY_RATE);
    const char *classes = lcs_source_classes(query->catalog, source, query->pool);
    lcs_text_add(out, query->source_names[source]);
    if (!isnan(bayes))
        lcs_text_printf(out, "; Bayes rate %.2f%%", 100 * bayes);
    if (*classes)
        lcs_text_printf(out, "; %s", classes);
    if (!isnan(majority))
        lcs_text_printf(out, "; majority rate %.2f%%", 100 * majority);
}

void lcs_sheet_baselines(lcs_sheet *table, const lcs_query *query, size_t source,
                         const char *more) {
    lcs_text title = {0};
    lcs_query_add_source_title(query, source, &title);
    lcs_text_add(&title, more);
    lcs_sheet_take(table, &title);
}

void lcs_sheet_large_gaps(lcs_sheet *table, size_t fits) {
    lcs_sheet_number(table, (double)fits);
    if (fits == 0)
        lcs_sheet_text(table, NULL);
    else
        lcs_sheet_printf(table, "%zu fit%s", fits, fits > 1 ? "s" : "");
}
