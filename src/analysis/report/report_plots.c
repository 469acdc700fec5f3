#include "analysis/report/report_plots.h"

#include <string.h>

#include "analysis/stats/forecast.h"

enum {
    MOST_BANDS = 3,      /* more hide each other */
    LINES_A_FIGURE = 10, /* more cannot be told apart by colour */
    LEAST_HEAT_ROWS = 4
};

/* Its text can still be read on a phone, and the page enlarges it elsewhere. */
static const double FIGURE_INCHES = 4.8;

/* Frees the figure. */
static lcs_status draw(lcs_gallery *g, lcs_figure *figure, lcs_status made) {
    lcs_text image = {0};
    figure->inches = FIGURE_INCHES;
    if (made == LCS_OK && !g->drawing.message[0] &&
        lcs_figure_draw(figure, LCS_SVG, &image, &g->drawing) == LCS_OK) {
        lcs_text_printf(g->page, "<figure>%s</figure>\n", lcs_text_string(&image));
        g->figures++;
    }
    g->page->failed |= image.failed;
    lcs_text_free(&image);
    lcs_figure_free(figure);
    return made == LCS_BAD_INPUT ? LCS_OK : made; /* these learners have no results yet */
}

static lcs_status add_figure(lcs_gallery *g, lcs_chart chart, lcs_error *error) {
    if (g->drawing.message[0])
        return LCS_OK;
    if (g->figures == g->most_figures) {
        lcs_query_note(g->query, "plots_left_out",
                       "There are more plots than fit here; draw them with 'lcsweep plot'.");
        return LCS_OK;
    }
    lcs_figure figure = lcs_figure_start();
    /* The findings take the mean over seeds of the median over shuffles. */
    chart.mean = g->query->picked.seeds.count > 1 || g->query->picked.shuffles.count == 1;
    chart.band = g->query->picked.learners.count > MOST_BANDS ? LCS_BAND_NONE : LCS_BAND_AUTO;
    return draw(g, &figure, lcs_chart_make(g->query, chart, &figure, error));
}

static lcs_picks slice(lcs_picks picks, size_t first, size_t most) {
    return (lcs_picks){LCS_MIN(most, picks.count - first), picks.index + first};
}

static lcs_status add_figures(lcs_gallery *g, lcs_picks learners, lcs_chart chart,
                              lcs_error *error) {
    lcs_selection *picked = &g->query->picked, whole = *picked;
    size_t most_lines = chart.heat || chart.x ? learners.count : LINES_A_FIGURE;
    lcs_status status = LCS_OK;
    for (size_t s = 0; s < whole.sources.count; s++) {
        for (size_t l = 0; status == LCS_OK && l < learners.count; l += most_lines) {
            picked->sources = slice(whole.sources, s, 1);
            picked->learners = slice(learners, l, most_lines);
            status = add_figure(g, chart, error);
        }
    }
    *picked = whole;
    return status;
}

/* The key by which a family's strength is swept, as the family's names spell it. */
static const char *strength_key(const lcs_query *query, lcs_picks family) {
    const char *name = query->learner_names[family.index[0]];
    return strstr(name, " C=")      ? "learner.C"
           : strstr(name, " cost=") ? "learner.cost"
                                    : "learner.lambda";
}

lcs_status lcs_gallery_add_curves(lcs_gallery *g, const lcs_families *families, size_t most_figures,
                                  lcs_error *error) {
    lcs_query *query = g->query;
    bool several_sizes = query->picked.sizes.count > 1;
    bool few = query->picked.learners.count <= LINES_A_FIGURE;
    bool by_family = !few && families->count * 3 <= query->picked.learners.count;
    g->figures = 0;
    g->most_figures = most_figures;
    lcs_text_add(g->page, "<div class=\"figures\">\n");
    if (!by_family)
        LCS_TRY(add_figures(g, query->picked.learners, (lcs_chart){0}, error));
    for (size_t f = 0; by_family && several_sizes && f < families->count; f++)
        LCS_TRY(add_figures(g, families->members[f], (lcs_chart){0}, error));
    for (size_t f = 0; f < families->count; f++) {
        const char *key = strength_key(query, families->members[f]);
        lcs_chart chart = several_sizes ? (lcs_chart){.heat = key} : (lcs_chart){.x = key};
        if (families->members[f].count >= LEAST_HEAT_ROWS)
            LCS_TRY(add_figures(g, families->members[f], chart, error));
        else if (by_family && !several_sizes)
            LCS_TRY(add_figures(g, families->members[f], (lcs_chart){0}, error));
    }
    lcs_text_add(g->page, "</div>\n");
    if (g->drawing.message[0])
        lcs_query_note(query, "no_plots", "Plots are left out: %s", g->drawing.message);
    else if (g->figures == 0)
        lcs_query_note(query, "no_plots", "There are no results to plot yet.");
    return LCS_OK;
}

lcs_status lcs_gallery_add_ranks(lcs_gallery *g, const lcs_ranking *ranking, lcs_error *error) {
    lcs_figure lines = lcs_figure_start(), diagram = lcs_figure_start();
    lcs_text_add(g->page, "<div class=\"figures\">\n");
    if (ranking->count > 1)
        LCS_TRY(draw(g, &lines, lcs_chart_ranks(g->query, ranking, false, false, &lines, error)));
    LCS_TRY(draw(
        g, &diagram,
        lcs_chart_diagram(g->query, ranking, ranking->by_size + ranking->count, &diagram, error)));
    lcs_text_add(g->page, "</div>\n");
    return LCS_OK;
}

lcs_status lcs_gallery_add_forecasts(lcs_gallery *g, const lcs_report_part *part,
                                     lcs_error *error) {
    lcs_selection *picked = &g->query->picked;
    size_t drawn =
        picked->sources.count > LCS_FEW_SOURCES || picked->sizes.count < LCS_FORECAST_SIZES
            ? 0
            : picked->sources.count;
    g->figures = 0;
    g->most_figures = LCS_FEW_SOURCES;
    lcs_text_add(g->page, "<div class=\"figures\">\n");
    for (size_t s = 0; s < drawn; s++) {
        size_t leader = part->opening.leaders[s];
        picked->sources = slice(part->picked.sources, s, 1);
        picked->learners = (lcs_picks){1, &leader};
        if (leader != LCS_ABSENT)
            LCS_TRY(add_figure(g, (lcs_chart){.forecast = true, .forecast_at = NAN}, error));
        *picked = part->picked;
    }
    lcs_text_add(g->page, "</div>\n");
    return LCS_OK;
}
