#include "analysis/report/findings.h"

#include "analysis/markup.h"
#include "analysis/report/overview.h"
#include "analysis/report/source_findings.h"
#include "analysis/select/scope.h"

/* Adds one metric's items to each source's list. `all` is NULL for all but the first metric. */
static lcs_status find_for_metric(lcs_query *query, size_t detailed, lcs_text *lists,
                                  lcs_overview *all, lcs_opening *opening, lcs_error *error) {
    lcs_picks *dipping = &opening->dipping[query->quantity.variable];
    dipping->index = LCS_NEW(query->pool, size_t, query->picked.sources.count);
    lcs_standings standings;
    LCS_TRY(lcs_standings_create(query, &standings, error));
    for (size_t s = 0; s < (all ? query->picked.sources.count : detailed); s++) {
        size_t source = query->picked.sources.index[s];
        standings.hasty = s >= detailed;
        LCS_TRY(lcs_standings_find(query, source, &standings, error));
        if (all && s < LCS_FEW_SOURCES)
            opening->leaders[s] = standings.leader;
        if (standings.leader == LCS_ABSENT)
            continue;
        if (standings.dips > 0)
            dipping->index[dipping->count++] = source;
        lcs_prose prose = {.query = query, .out = &lists[s]};
        if (all) {
            lcs_say_standings(&prose, &standings, source);
            lcs_overview_add(all, query, &standings, source);
        } else {
            lcs_say_standings_briefly(&prose, &standings);
        }
    }
    return LCS_OK;
}

static void add_lists(lcs_query *query, const lcs_text *lists, size_t count, bool folded,
                      lcs_text *page) {
    for (size_t s = 0; s < count; s++) {
        size_t source = query->picked.sources.index[s];
        lcs_text title = {0};
        lcs_query_add_source_title(query, source, &title);
        lcs_text_add(page, folded ? "<details><summary>" : "<h3>");
        lcs_text_add_html(page, lcs_text_string(&title));
        lcs_text_printf(page, "%s\n<ul>\n%s</ul>%s\n", folded ? "</summary>" : "</h3>",
                        lists[s].length ? lists[s].data : "<li>There are no results yet.</li>\n",
                        folded ? "</details>" : "");
        page->failed |= title.failed || lists[s].failed;
        lcs_text_free(&title);
    }
}

lcs_status lcs_opening_find(lcs_query *query, size_t detailed, bool ranked, lcs_opening *opening,
                            lcs_error *error) {
    const lcs_catalog *catalog = query->catalog;
    size_t sources = query->picked.sources.count;
    lcs_pool *pool = query->pool;
    lcs_text *lists = LCS_NEW(pool, lcs_text, sources);
    lcs_overview all;
    LCS_TRY(lcs_overview_create(query, &all, error));
    lcs_quantity first = query->quantity;
    size_t notes = query->note_count;
    lcs_text top = {0}, each = {0};
    lcs_status status = find_for_metric(query, detailed, lists, &all, opening, error);
    bool folded = sources > LCS_FEW_SOURCES;
    lcs_text *page = folded ? &each : &top;
    opening->table = "";
    if (status == LCS_OK && folded && all.sources > 0) {
        lcs_overview_say(&all, catalog->variables[first.variable].legend.title, ranked,
                         &(lcs_prose){.query = query, .out = &top});
        opening->table = lcs_overview_table(&all, query);
    }
    for (size_t v = 0; status == LCS_OK && v < catalog->variable_count; v++) {
        if (v == first.variable || !lcs_variable_is_metric(catalog, v) ||
            !lcs_query_measures(query, v) ||
            catalog->variables[v].legend.direction == LCS_NEITHER_IS_BETTER)
            continue;
        status = lcs_quantity_find(catalog, catalog->variables[v].name, first.combine, pool,
                                   &query->quantity, error);
        status = status == LCS_OK ? find_for_metric(query, detailed, lists, NULL, opening, error)
                                  : status;
    }
    query->quantity = first;
    query->note_count = notes; /* the sections below give them beside their tables */
    add_lists(query, lists, detailed, folded, page);
    lcs_caption(
        LCS_HTML, page,
        "Brackets hold %g%% intervals%s. The leader's allows for its having been picked. Wins "
        "and dips allow for the number of sizes and of learners. 'lcsweep compare' and "
        "'lcsweep dips' test one pair or curve alone, and so may find more.",
        100 * query->level, lcs_scope_phrase(query));
    query->scope = (lcs_scope){0};
    for (size_t s = 0; s < sources; s++)
        lcs_text_free(&lists[s]);
    lcs_text_free(&all.rows);
    opening->findings = lcs_text_keep(&top, pool);
    opening->each_source = lcs_text_keep(&each, pool);
    return status == LCS_OK ? lcs_pool_check(pool, error) : status;
}
