#include "analysis/plot/rank_charts.h"

#include <gsl/gsl_statistics_double.h>

#include "analysis/plot/dimension.h"

static const char *metric_of(const lcs_query *query, const lcs_ranking *ranking) {
    return ranking->mixed_metrics ? "each source's default metric" : query->quantity.title;
}

static lcs_status add_point(lcs_query *query, const lcs_ranking *ranking, size_t learner,
                            lcs_plot_point point, lcs_figure *figure, lcs_error *error) {
    lcs_series line = {.name = query->learner_names[ranking->learners.index[learner]]};
    point.order = point.x;
    point.low = point.high = NAN;
    return lcs_chart_add(query, figure, (lcs_plot_panel){"", NAN, NULL}, line, &point, error);
}

static lcs_status finish(lcs_query *query, lcs_text *caption, lcs_figure *figure,
                         lcs_error *error) {
    lcs_text_add(caption, query->tally.status[LCS_CELL_PENDING] ? "; partial results" : "");
    const char *usual = lcs_text_keep(caption, query->pool);
    figure->caption = figure->caption ? figure->caption : usual;
    LCS_TRY(lcs_pool_check(query->pool, error));
    return lcs_chart_check(query, figure, error);
}

lcs_status lcs_chart_diagram(lcs_query *query, const lcs_ranking *ranking, const lcs_size_ranks *at,
                             lcs_figure *figure, lcs_error *error) {
    if (isnan(at->size) && !ranking->ends_differ && ranking->count > 0)
        at = &ranking->by_size[ranking->count - 1];
    const lcs_ranks *ranks = figure->diagram = &at->ranks;
    for (size_t l = 0; l < ranks->learners; l++)
        LCS_TRY(add_point(query, ranking, l, (lcs_plot_point){.x = ranks->mean_rank[l]}, figure,
                          error));
    figure->x.label = figure->x.label ? figure->x.label : "mean rank";
    lcs_text caption = {0};
    lcs_text_printf(&caption, "By %s on %zu data set%s, ", metric_of(query, ranking),
                    ranks->data_sets, ranks->data_sets == 1 ? "" : "s");
    if (isnan(at->size))
        lcs_text_add(&caption, "each at its largest size");
    else
        lcs_text_printf(&caption, "at %.0f examples", at->size);
    if (!isnan(ranks->friedman_p))
        lcs_text_printf(&caption, "; Friedman's p is %s",
                        lcs_format_styled(ranks->friedman_p, LCS_AS_CHANCE).text);
    lcs_text_printf(&caption,
                    "; a bar joins learners that are not shown to differ at the %g%% level "
                    "(Wilcoxon, Holm)",
                    100 * query->level);
    return finish(query, &caption, figure, error);
}

/* On each data set the worst learner has 0 and the best 1. If all tie, they are half way. */
static double mean_normalised(const lcs_value_matrix *means, size_t learner) {
    double sum = 0;
    for (size_t r = 0; r < means->rows; r++) {
        const double *row = lcs_value_matrix_row(means, r);
        double worst, best;
        gsl_stats_minmax(&worst, &best, row, 1, means->columns);
        sum += lcs_tied(best, worst) ? 0.5 : (row[learner] - worst) / (best - worst);
    }
    return sum / (double)means->rows;
}

lcs_status lcs_chart_ranks(lcs_query *query, const lcs_ranking *ranking, bool scores,
                           bool log_given, lcs_figure *figure, lcs_error *error) {
    const lcs_size_ranks *first = ranking->by_size, *end = first + ranking->count;
    size_t most = 0, told = 0;
    for (const lcs_size_ranks *at = first; at < end; at++)
        most = LCS_MAX(most, at->ranks.data_sets);
    if (most < LCS_MIN(end->ranks.data_sets, 2))
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "the sources share no size; give sizes in rows, or use --across diagram");
    lcs_dimension size;
    lcs_value_matrix means = {.values = LCS_NEW(query->pool, double, lcs_query_pairs(query))};
    LCS_TRY(lcs_pool_check(query->pool, error));
    LCS_TRY(lcs_dimension_find(query, "size", &size, error));
    lcs_dimension_fit_scale(&size, query, !log_given && !(figure->x.low <= 0), &figure->x);
    figure->y.reversed = !scores;
    if (!figure->y.label)
        figure->y.label = scores ? "mean normalised score" : "mean rank (1 is best)";
    lcs_text caption = {0};
    lcs_text_printf(&caption, "By %s%s", metric_of(query, ranking),
                    scores ? ", from 0 for the worst learner on a data set to 1 for the best" : "");
    lcs_status status = LCS_OK;
    for (const lcs_size_ranks *at = first; at < end; at++) {
        size_t sets = at->ranks.data_sets;
        if (2 * sets < most) {
            lcs_query_note(query, "points_left_out",
                           "Sizes that fewer than half of the data sets have are left out; pick "
                           "them with --where to see them.");
            continue;
        }
        if (told == 0)
            lcs_text_printf(&caption, "; %zu data set%s", sets, sets == 1 ? "" : "s");
        else if (sets != told)
            lcs_text_printf(&caption, ", %zu from size %.0f", sets, at->size);
        told = sets;
        lcs_study_means(&ranking->study, at->column, &means);
        for (size_t l = 0; status == LCS_OK && l < at->ranks.learners; l++) {
            double y = scores ? mean_normalised(&means, l) : at->ranks.mean_rank[l];
            status = add_point(query, ranking, l, (lcs_plot_point){.x = at->size, .y = y}, figure,
                               error);
        }
    }
    if (status == LCS_OK)
        return finish(query, &caption, figure, error);
    lcs_text_free(&caption);
    return status;
}
