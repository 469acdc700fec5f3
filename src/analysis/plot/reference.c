#include "analysis/plot/reference.h"

#include "read/dataset.h"

typedef struct {
    lcs_query *query;
    lcs_figure *figure;
    const char *file; /* without its folder */
    const char *x;    /* as the user names it */
    size_t earlier;   /* the series that were there before */
} laying;

static bool is_panel(const lcs_plot_panel *panel, const char *name) {
    return lcs_span_equal((lcs_span){panel->title, strcspn(panel->title, "\n")},
                          (lcs_span){name, strcspn(name, "\n")}) ||
           (panel->source && strcmp(name, panel->source) == 0);
}

/* Adds the point to the panels of `source`, or to all if that is NULL. A line that is named as an
 * earlier one takes its colour. */
static lcs_status add_point(const laying *l, lcs_series line, const char *source,
                            lcs_plot_point point, lcs_error *error) {
    lcs_figure *figure = l->figure;
    line.stroke = LCS_STROKE_REFERENCE;
    for (size_t s = 0; line.name && s < l->earlier; s++)
        if (strcmp(figure->series[s].name, line.name) == 0)
            line.name = lcs_pool_printf(l->query->pool, "%s (%s)", line.name, l->file);
    if (!isnan(point.x) && !lcs_plot_axis_shows(&figure->x, point.x))
        return LCS_OK;
    point.y = lcs_plot_axis_shows(&figure->y, point.y) ? point.y : NAN;
    point.low = point.high = NAN;
    for (point.panel = 0; point.panel < figure->panel_count; point.panel++) {
        if (source && !is_panel(&figure->panels[point.panel], source))
            continue;
        LCS_TRY(lcs_figure_series(figure, line, &point.series, error));
        lcs_figure_add(figure, point);
    }
    return LCS_OK;
}

static const char *text_at(const lcs_frame *frame, size_t row, size_t column, lcs_pool *pool) {
    lcs_span text = lcs_frame_text(frame, row, column, lcs_frame_cell(frame, row, column));
    return lcs_pool_printf(pool, "%.*s", (int)text.length, text.text);
}

/* NaN for a gap, or at a pole. */
static lcs_status number_at(const lcs_frame *frame, size_t row, size_t column, double *number,
                            lcs_error *error) {
    lcs_cell cell = lcs_frame_cell(frame, row, column);
    lcs_span text = lcs_frame_text(frame, row, column, cell);
    *number = lcs_frame_number(frame, column, cell);
    if (!isnan(*number) || lcs_frame_is_gap(frame, row, column, cell) ||
        lcs_span_is_among(text, LCS_CHOICES("inf", "-inf", "infinity", "-infinity")))
        return LCS_OK;
    return LCS_FAIL(error, LCS_BAD_INPUT,
                    "%s holds '%.*s'; a reference has a column for x, then one of numbers for each "
                    "line, and perhaps one called source",
                    lcs_frame_title(frame, column).text, LCS_SHOWN(text));
}

typedef struct {
    const lcs_frame *frame;
    size_t source, x, y;
} columns;

static lcs_status add_cell(const laying *l, columns at, size_t row, lcs_series line,
                           lcs_error *error) {
    lcs_query *query = l->query;
    const lcs_frame_column *column = &at.frame->columns[at.y];
    bool percent = strchr(column->name, '%') || (column->notation && strchr(column->notation, '%'));
    lcs_plot_point point = {0};
    LCS_TRY(number_at(at.frame, row, at.x, &point.x, error));
    LCS_TRY(number_at(at.frame, row, at.y, &point.y, error));
    if (query->quantity.is_fraction && !percent && fabs(point.y) > 1)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "%s holds %g; give %s as a fraction, or put %% in the column's name",
                        lcs_frame_title(at.frame, at.y).text, point.y, query->quantity.name);
    point.y *= lcs_chart_unit(&query->quantity) / (percent ? 100 : 1);
    point.order = point.x;
    const char *source =
        at.source == LCS_ABSENT ? NULL : text_at(at.frame, row, at.source, query->pool);
    return isnan(point.x) ? LCS_OK : add_point(l, line, source, point, error);
}

static lcs_status add_frame(const laying *l, const lcs_frame *frame, lcs_error *error) {
    lcs_query *query = l->query;
    columns at = {frame, LCS_ABSENT, LCS_ABSENT, 0};
    for (size_t c = 0; c < frame->width; c++) {
        const char *name = frame->columns[c].name;
        if (lcs_span_is_word(lcs_span_of(name), "source"))
            at.source = c;
        else if (lcs_span_is_word(lcs_span_of(name), l->x) ||
                 (lcs_key_is_size(name) && lcs_key_is_size(l->x)))
            at.x = c;
    }
    for (; at.y < frame->width; at.y++) {
        const char *name = frame->columns[at.y].name;
        if (at.y == at.source || (frame->named && !*name)) /* such as pandas' index */
            continue;
        at.x = at.x == LCS_ABSENT ? at.y : at.x;
        lcs_series line = {.name = *name ? lcs_pool_string(query->pool, name)
                                         : lcs_pool_printf(query->pool, "reference %zu", at.y)};
        line.subject = line.name;
        for (size_t row = 0; at.y != at.x && row < frame->cells.rows; row++)
            LCS_TRY(lcs_frame_blame(frame, row, add_cell(l, at, row, line, error), error));
    }
    return LCS_OK;
}

static lcs_status add_table(const laying *l, const char *path, lcs_error *error) {
    lcs_config keys = lcs_config_start(&lcs_reading_kind);
    lcs_frame frame = {0};
    lcs_dataset dataset = {0};
    lcs_status status = lcs_dataset_read_frame(path, &keys, &frame, &dataset, error);
    if (status == LCS_OK)
        status = add_frame(l, &frame, error);
    lcs_frame_free(&frame);
    lcs_dataset_free(&dataset);
    return status;
}

static lcs_status add_result(const laying *l, lcs_chart chart, lcs_result *result,
                             lcs_reference_curves reference, lcs_figure *drawn, lcs_error *error) {
    lcs_query other, *query = l->query;
    if (chart.difference)
        return LCS_FAIL(error, LCS_BAD_INPUT, "with --minus, a reference must be a table");
    LCS_TRY(lcs_query_start(result, reference.conditions, reference.condition_count, query->pool,
                            &other, error));
    LCS_TRY(lcs_quantity_find(other.catalog, query->quantity.name, query->quantity.combine,
                              query->pool, &other.quantity, error));
    chart.mean |= chart.forecast || chart.power_law;
    chart.forecast = chart.power_law = false;
    chart.band = LCS_BAND_NONE;
    drawn->short_titles = l->figure->short_titles;
    LCS_TRY(lcs_chart_make(&other, chart, drawn, error));
    lcs_query_note_tally(&other);
    for (size_t i = 0; i < other.note_count; i++)
        lcs_query_tell(query, other.notes[i].level, other.notes[i].code, "In the reference: %s",
                       other.notes[i].text);
    size_t count;
    const lcs_plot_point *points = lcs_figure_points(drawn, &count);
    for (const lcs_plot_point *point = points; point < points + count; point++) {
        const char *title = drawn->panel_count > 1 ? drawn->panels[point->panel].title : NULL;
        LCS_TRY(add_point(l, drawn->series[point->series], title, *point, error));
    }
    return LCS_OK;
}

lcs_status lcs_reference_add(lcs_query *query, lcs_chart chart, lcs_reference_curves reference,
                             lcs_figure *figure, lcs_error *error) {
    if (figure->heat.label || figure->x.categories)
        return LCS_FAIL(error, LCS_BAD_INPUT, "--reference needs lines over an axis of numbers");
    size_t before = figure->points.length;
    const char *slash = strrchr(reference.path, '/');
    laying l = {query, figure, slash ? slash + 1 : reference.path, chart.x ? chart.x : "size",
                figure->series_count};
    lcs_result *result;
    if (lcs_result_open(reference.path, &result, error) == LCS_OK) {
        lcs_figure drawn = lcs_figure_start();
        lcs_status status = add_result(&l, chart, result, reference, &drawn, error);
        lcs_figure_free(&drawn);
        lcs_result_close(result);
        if (status != LCS_OK)
            lcs_error_prefix(error, "%s: ", reference.path);
        LCS_TRY(status);
    } else {
        LCS_TRY(add_table(&l, reference.path, error));
    }
    if (figure->points.length > before)
        return lcs_pool_check(query->pool, error);
    return LCS_FAIL(error, LCS_BAD_INPUT,
                    "%s has no point for any panel. A table needs a column for x and one for each "
                    "line, and several sources must be named as the panels are",
                    reference.path);
}
