#include "analysis/report/overview.h"

#include "analysis/markup.h"

enum {
    MOST_TABLE_CELLS = 20000
};

lcs_status lcs_overview_create(lcs_query *query, lcs_overview *all, lcs_error *error) {
    *all = (lcs_overview){
        .leads = LCS_NEW(query->pool, size_t, query->catalog->learners.count),
        .dips = LCS_NEW(query->pool, size_t, query->catalog->learners.count),
        .gains = {0, 3, LCS_NEW(query->pool, double, 3 * query->picked.sources.count)}};
    return lcs_pool_check(query->pool, error);
}

static void add_table_row(const lcs_query *query, const lcs_standings *s, size_t source, bool clear,
                          lcs_text *rows) {
    const lcs_quantity *quantity = &query->quantity;
    lcs_style style = lcs_quantity_is_r2(quantity) ? LCS_AS_THOUSANDTHS : quantity->style;
    lcs_text_add(rows, "<tr><th>");
    lcs_text_add_html(rows, query->source_names[source]);
    lcs_text_printf(rows, "</th><td>%.0f</td>", s->size);
    for (size_t l = 0; l < s->means.rows; l++) {
        double mean = lcs_value_matrix_row(&s->means, l)[s->column];
        bool best = lcs_tied(mean, s->score.value);
        lcs_text_printf(rows, "<td%s>%s</td>",
                        !best   ? ""
                        : clear ? " class=\"best clear\""
                                : " class=\"best\"",
                        lcs_format_styled(mean, style).text);
    }
    lcs_text_add(rows, "</tr>\n");
}

void lcs_overview_add(lcs_overview *all, const lcs_query *query, const lcs_standings *s,
                      size_t source) {
    bool clear = true;
    for (size_t r = 0; r < s->rival_count; r++)
        clear &= !isnan(s->rivals[r].beaten_from);
    all->sources++;
    all->leads[s->leader]++;
    all->clear += clear;
    all->curves += s->curve_count;
    for (size_t c = 0; c < s->curve_count; c++)
        all->dips[s->shapes[c].pair.learner] += s->shapes[c].has[LCS_SHAPE_DIP] == LCS_FOUND;
    if (!isnan(s->gain.low)) {
        double *row = lcs_value_matrix_row(&all->gains, all->gains.rows++);
        row[0] = s->gain.value, row[1] = s->gain.low, row[2] = s->gain.high;
    }
    if (all->sources * s->means.rows <= MOST_TABLE_CELLS)
        add_table_row(query, s, source, clear && s->rival_count > 0, &all->rows);
}

const char *lcs_overview_table(const lcs_overview *all, const lcs_query *query) {
    lcs_picks learners = query->picked.learners;
    lcs_text table = {.failed = all->rows.failed};
    lcs_caption(
        LCS_HTML, &table,
        "Mean %s at each source's largest size. The best is bold, and shaded if that source "
        "alone shows it to beat every other learner.",
        query->quantity.title);
    lcs_text_add(&table, "<table class=\"scores\">\n<thead><tr><th>source</th><th>rows</th>");
    for (size_t l = 0; l < learners.count; l++) {
        lcs_text_add(&table, "<th>");
        lcs_text_add_html(&table, query->learner_names[learners.index[l]]);
        lcs_text_add(&table, "</th>");
    }
    lcs_text_printf(&table, "</tr></thead>\n%s</table>\n", lcs_text_string(&all->rows));
    if (all->sources * learners.count > MOST_TABLE_CELLS)
        lcs_caption(LCS_HTML, &table, "The other sources are in 'lcsweep summary --all'.");
    return lcs_text_keep(&table, query->pool);
}

static void say_gain(const lcs_overview *all, const char *metric, lcs_prose *p) {
    size_t count = all->gains.rows;
    double medians[3], *column = LCS_NEW(p->query->pool, double, count);
    if (count == 0 || !column)
        return;
    for (size_t c = 0; c < LCS_LENGTH(medians); c++)
        medians[c] =
            lcs_combine_apply(LCS_COMBINE_MEDIAN, column,
                              lcs_gather(all->gains.values + c, count, all->gains.columns, column));
    lcs_say(p,
            " On the median source, %d times the rows are forecast to improve its best learner's "
            "%s by %s. These are the medians of the %zu forecasts that have an interval, and of "
            "their bounds.",
            LCS_USUAL_REACH, metric,
            lcs_format_estimate((lcs_estimate){medians[0], medians[1], medians[2]},
                                p->query->quantity.style, " points")
                .text,
            count);
}

void lcs_overview_say(const lcs_overview *all, const char *metric, bool ranked, lcs_prose *p) {
    size_t leader = 0, dipper = 0, dips = 0;
    for (size_t l = 0; l < p->query->catalog->learners.count; l++) {
        leader = all->leads[l] > all->leads[leader] ? l : leader;
        dipper = all->dips[l] > all->dips[dipper] ? l : dipper;
        dips += all->dips[l];
    }
    lcs_text_add(p->out, "<ul>\n");
    if (!ranked)
        lcs_say(
            p, " At the largest size, “%s” most often has the best mean %s: on %zu of %zu sources.",
            lcs_prose_name(p, leader), metric, all->leads[leader], all->sources);
    lcs_prose_end_item(p, "The lead.");
    if (p->query->picked.learners.count > 1)
        lcs_say(p, " Taken alone, %zu of %zu sources show one learner to beat all others.",
                all->clear, all->sources);
    lcs_prose_end_item(p, "Single sources.");
    lcs_say(p, " More rows are shown to make things worse on %zu of %zu curves", dips, all->curves);
    if (dips > 0)
        lcs_say(p, ", most often (%zu) for “%s”", all->dips[dipper], lcs_prose_name(p, dipper));
    lcs_say(p, ".");
    lcs_prose_end_item(p, "Dips.");
    say_gain(all, metric, p);
    lcs_prose_end_item(p, "More data.");
    lcs_text_add(p->out, "</ul>\n");
}
