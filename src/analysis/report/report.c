#include "analysis/report/report.h"

#include <string.h>

#include "analysis/markup.h"
#include "analysis/report/compare.h"
#include "analysis/report/dips.h"
#include "analysis/report/extrapolate.h"
#include "analysis/report/failures.h"
#include "analysis/report/page.h"
#include "analysis/report/rank.h"
#include "analysis/report/report_plots.h"
#include "analysis/report/summary.h"
#include "result/imported.h"

enum {
    MOST_FIGURES = 40,    /* of the main plots; keeps the page quick to make and to open */
    MOST_SIDE_FIGURES = 4 /* of each other metric */
};

typedef struct {
    lcs_query *query;
    lcs_text *page;
    const lcs_report_part *part;
    size_t baseline;
    lcs_gallery gallery;
} reporter;

static void keep_detailed(lcs_query *query) {
    lcs_picks *sources = &query->picked.sources;
    size_t count = lcs_report_detailed(&query->picked);
    if (count < sources->count)
        lcs_query_note(query, "sources_left_out",
                       "These are the first %zu of %zu sources; pick others with --where.", count,
                       sources->count);
    sources->count = count;
}

typedef lcs_status adder(reporter *r, lcs_error *error);

/* Tables of single sources. They are folded away under `summary`, unless that is NULL. */
static lcs_status add_tables(reporter *r, adder *add, const char *summary, lcs_error *error) {
    lcs_picks sources = r->query->picked.sources;
    if (summary)
        lcs_text_printf(r->page, "<details><summary>%s</summary>\n", summary);
    keep_detailed(r->query);
    LCS_TRY(add(r, error));
    lcs_query_write_notes(r->query, LCS_HTML, "", r->page);
    lcs_text_add(r->page, summary ? "</details>\n" : "");
    r->query->picked.sources = sources;
    return LCS_OK;
}

static const char *fold_if_many(const reporter *r) {
    return r->part->picked.sources.count > LCS_FEW_SOURCES ? "The table for each source" : NULL;
}

static lcs_status add_curve_table(reporter *r, lcs_error *error) {
    return lcs_summary_shapes(r->query, LCS_MOST_REPORTED_CURVES, LCS_HTML, r->page, error);
}

static lcs_status add_curves(reporter *r, lcs_error *error) {
    LCS_TRY(lcs_gallery_add_curves(&r->gallery, &r->part->families, MOST_FIGURES, error));
    return add_tables(r, add_curve_table, fold_if_many(r), error);
}

static lcs_status add_dip_tables(reporter *r, lcs_error *error) {
    return lcs_dips_write(r->query, (lcs_dips_options){.mean = true, .jump = LCS_DEFAULT_JUMP},
                          LCS_HTML, r->page, error);
}

static lcs_status add_dips_under(reporter *r, const char *summary, lcs_error *error) {
    lcs_picks *sources = &r->query->picked.sources;
    *sources = r->part->opening.dipping[r->query->quantity.variable];
    lcs_status status = sources->count ? add_tables(r, add_dip_tables, summary, error) : LCS_OK;
    *sources = r->part->picked.sources;
    return status;
}

static lcs_status add_dips(reporter *r, lcs_error *error) {
    return add_dips_under(r, fold_if_many(r) ? "The tables for each source that has one" : NULL,
                          error);
}

/* Chosen without a look at the results: the first learner whose strength is not swept, but for one
 * that only guesses. */
static size_t usual_baseline(const lcs_query *query, const lcs_families *families) {
    const char *const *kinds = query->catalog->learners.coordinates[0].texts;
    const char *guess = query->catalog->task[LCS_TASK_BASELINE][*query->picked.sources.index];
    for (const lcs_picks *own = families->members; own < families->members + families->count; own++)
        if (own->count == 1 && strcmp(kinds[*own->index], guess) != 0)
            return *own->index;
    return families->members[0].index[0];
}

static lcs_status add_comparison_table(reporter *r, lcs_error *error) {
    lcs_query *query = r->query;
    const lcs_families *families = &r->part->families;
    size_t baseline = usual_baseline(query, families), count = 0;
    for (size_t l = 0; l < query->picked.learners.count; l++)
        baseline = query->picked.learners.index[l] == r->baseline ? r->baseline : baseline;
    lcs_contender *rivals = LCS_NEW(query->pool, lcs_contender, 2 * query->picked.learners.count);
    LCS_TRY(lcs_pool_check(query->pool, error));
    for (size_t f = 0; f < families->count; f++) {
        lcs_picks family = families->members[f];
        size_t before = count;
        for (size_t m = 0; m < family.count; m++)
            if (family.index[m] != baseline)
                rivals[count++] = (lcs_contender){{1, family.index + m}, NULL};
        if (family.count > 1 && count - before == family.count)
            rivals[count++] = (lcs_contender){family, families->names[f]};
    }
    size_t most = LCS_MAX(1, LCS_MOST_REPORTED_CURVES / query->picked.sources.count);
    if (count > most)
        lcs_query_note(query, "rivals_left_out", "Only the first %zu of %zu rivals are shown.",
                       most, count);
    return lcs_compare_with_each(query, (lcs_contender){{1, &baseline}, NULL}, rivals,
                                 LCS_MIN(count, most), LCS_HTML, r->page, error);
}

static lcs_status add_comparisons(reporter *r, lcs_error *error) {
    return r->query->picked.learners.count > 1
               ? add_tables(r, add_comparison_table, fold_if_many(r), error)
               : LCS_OK;
}

static lcs_status add_findings(reporter *r, lcs_error *error) {
    (void)error;
    if (r->part->ranked)
        lcs_ranking_write_findings(r->query, &r->part->ranking, r->page);
    lcs_text_add(r->page, r->part->ranks_only ? "" : r->part->opening.findings);
    return LCS_OK;
}

static void add_rank_table(reporter *r, const lcs_ranking *ranking) {
    lcs_text_add(r->page, "<div class=\"ranks\">\n");
    lcs_write_ranks(r->query, ranking, ranking->by_size, ranking->count + ranking->ends_differ,
                    LCS_HTML, r->page);
    lcs_text_add(r->page, "</div>\n");
}

static lcs_status add_ranks(reporter *r, lcs_error *error) {
    const lcs_ranking *ranking = &r->part->ranking;
    if (!r->part->ranked)
        return LCS_OK;
    LCS_TRY(lcs_gallery_add_ranks(&r->gallery, ranking, error));
    r->query->note_count = 0; /* the table has the sizes that the plot leaves out */
    add_rank_table(r, ranking);
    lcs_text_add(r->page, r->part->ranking_notes);
    return LCS_OK;
}

static lcs_status add_sources(reporter *r, lcs_error *error) {
    (void)error;
    lcs_text_add(r->page, r->part->opening.table);
    if (!fold_if_many(r))
        return LCS_OK;
    lcs_text_printf(r->page, "<details><summary>The findings on each source</summary>\n%s",
                    r->part->opening.each_source);
    keep_detailed(r->query);
    lcs_query_write_notes(r->query, LCS_HTML, "", r->page);
    lcs_text_add(r->page, "</details>\n");
    return LCS_OK;
}

static lcs_status add_forecast_table(reporter *r, lcs_error *error) {
    return lcs_extrapolate(r->query, (lcs_fit_options){NAN, NAN, .without_law = true}, LCS_HTML,
                           r->page, error);
}

static lcs_status add_forecast(reporter *r, lcs_error *error) {
    LCS_TRY(lcs_gallery_add_forecasts(&r->gallery, r->part, error));
    return add_tables(r, add_forecast_table, fold_if_many(r), error);
}

/* Its ranks or else its plots are shown, and its tables folded away. */
static lcs_status add_metric(reporter *r, lcs_error *error) {
    lcs_page_add_element(r->page, "h4", r->query->quantity.title);
    lcs_ranking ranking;
    bool ranked;
    LCS_TRY(lcs_report_find_ranks(r->query, false, &ranking, &ranked, error));
    if (ranked)
        add_rank_table(r, &ranking);
    else
        LCS_TRY(lcs_gallery_add_curves(&r->gallery, &r->part->families, MOST_SIDE_FIGURES, error));
    lcs_query_write_notes(r->query, LCS_HTML, "", r->page);
    LCS_TRY(add_tables(r, add_curve_table, "Curves", error));
    if (r->query->quantity.is_unranked)
        return LCS_OK;
    if (r->query->picked.learners.count > 1)
        LCS_TRY(add_tables(r, add_comparison_table, "Comparisons", error));
    LCS_TRY(add_tables(r, add_forecast_table, "Forecast", error));
    return add_dips_under(r, "Dips", error);
}

static bool is_other_metric(const lcs_query *query, size_t variable) {
    return variable != query->quantity.variable &&
           lcs_variable_is_metric(query->catalog, variable) && lcs_query_measures(query, variable);
}

static lcs_status add_other_metrics(reporter *r, lcs_error *error) {
    lcs_query *query = r->query;
    lcs_quantity first = query->quantity;
    for (size_t v = 0; v < query->catalog->variable_count; v++) {
        if (!is_other_metric(query, v))
            continue;
        LCS_TRY(lcs_quantity_find(query->catalog, query->catalog->variables[v].name, first.combine,
                                  query->pool, &query->quantity, error));
        LCS_TRY(add_metric(r, error));
        query->quantity = first;
    }
    return LCS_OK;
}

static lcs_status add_failures(reporter *r, lcs_error *error) {
    const size_t *cells = r->query->tally.status;
    if (cells[LCS_CELL_FAILED] + cells[LCS_CELL_UNCONVERGED] == 0)
        return LCS_OK;
    lcs_text_printf(r->page, "<details%s><summary>By source and learner</summary>\n",
                    fold_if_many(r) ? "" : " open");
    LCS_TRY(lcs_failures_write(r->query, LCS_HTML, r->page, error));
    lcs_text_add(r->page, "</details>\n");
    return LCS_OK;
}

static lcs_status add_recipe(reporter *r, lcs_error *error) {
    (void)error;
    const lcs_catalog *catalog = r->query->catalog;
    if (lcs_catalog_is_imported(catalog))
        return LCS_OK;
    lcs_caption(LCS_HTML, r->page,
                "Save this as sweep.yaml, and run 'lcsweep run sweep.yaml -o results.h5'.");
    lcs_page_add_element(r->page, "pre", catalog->sweep);
    lcs_caption(LCS_HTML, r->page, "Computed by lcsweep %s, with %s. Reported by lcsweep %s.",
                catalog->program_version, catalog->libraries, LCS_VERSION);
    if (strcmp(catalog->inputs, "[]") != 0) {
        lcs_text_add(r->page,
                     "<details><summary>Input files, from the sweep file's folder</summary>\n");
        lcs_page_add_element(r->page, "pre", catalog->inputs);
        lcs_text_add(r->page, "</details>\n");
    }
    return LCS_OK;
}

/* A section that adds nothing is left out. */
static const struct {
    const char *id, *heading;
    adder *add;
    enum {
        EACH_PART,
        EACH_TASK,
        ONCE
    } scope;
} sections[] = {{"findings", "Findings", add_findings, EACH_PART},
                {"sources", "Learners against data sets", add_sources, EACH_TASK},
                {"ranks", "Ranks by size", add_ranks, EACH_PART},
                {"curves", "Curves", add_curves, EACH_TASK},
                {"comparisons", "Comparisons", add_comparisons, EACH_TASK},
                {"forecast", "Forecast", add_forecast, EACH_TASK},
                {"dips", "Dips", add_dips, EACH_TASK},
                {"metrics", "Other metrics", add_other_metrics, EACH_TASK},
                {"troubles", "Unconverged and failed cells", add_failures, ONCE},
                {"repeat", "To repeat it", add_recipe, ONCE}};

static lcs_status add_section(reporter *r, size_t s, const lcs_report_part *parts, size_t count,
                              lcs_text *out, lcs_error *error) {
    lcs_status status = LCS_OK;
    count = sections[s].scope == ONCE ? 1 : count;
    for (r->part = parts; status == LCS_OK && r->part < parts + count; r->part++) {
        if (r->part->ranks_only && sections[s].scope == EACH_TASK)
            continue;
        r->query->picked = r->part->picked;
        LCS_TRY(lcs_query_use_default_metric(r->query, error));
        status = sections[s].add(r, error);
        lcs_query_write_notes(r->query, LCS_HTML, "", r->page);
        if (count > 1 && r->page->length > 0) {
            lcs_text_add(out, "<h3 class=\"task\">");
            lcs_text_add_html(out, r->part->title);
            lcs_text_add(out, "</h3>\n");
        }
        lcs_text_add(out, lcs_text_string(r->page));
        out->failed |= r->page->failed;
        lcs_text_free(r->page);
    }
    return status;
}

static lcs_status add_sections(reporter *r, lcs_text *links, lcs_text *body, lcs_error *error) {
    lcs_report_part *parts;
    size_t count;
    LCS_TRY(lcs_report_parts_find(r->query, &parts, &count, error));
    lcs_status status = LCS_OK;
    for (size_t s = 0; status == LCS_OK && s < LCS_LENGTH(sections); s++) {
        lcs_text own = {0};
        status = add_section(r, s, parts, count, &own, error);
        if (own.length > 0) {
            lcs_text_printf(links, "<a href=\"#%s\">%s</a>", sections[s].id, sections[s].heading);
            lcs_text_printf(body, "<h2 id=\"%s\">%s</h2>\n%s", sections[s].id, sections[s].heading,
                            own.data);
        }
        body->failed |= own.failed;
        lcs_text_free(&own);
    }
    return status;
}

lcs_status lcs_report_write(lcs_query *query, const char *title, size_t baseline, lcs_text *page,
                            lcs_error *error) {
    if (!lcs_variable_is_metric(query->catalog, query->quantity.variable))
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "a report needs a metric, such as accuracy, and the file has none");
    lcs_text links = {0}, body = {0}, section = {0};
    const lcs_selection whole = query->picked;
    reporter r = {.query = query,
                  .page = &section,
                  .baseline = baseline,
                  .gallery = {.query = query, .page = &section}};
    lcs_status status = add_sections(&r, &links, &body, error);
    query->picked = whole;
    lcs_page_write(query, title, lcs_text_string(&links), lcs_text_string(&body), page);
    page->failed |= links.failed || body.failed;
    lcs_text_free(&links);
    lcs_text_free(&body);
    if (r.gallery.drawing.message[0])
        lcs_query_note(query, "no_plots", "The report has no plots: %s", r.gallery.drawing.message);
    return status;
}
