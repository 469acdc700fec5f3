/* A figure as a table, from which another program can draw it. */
#include <math.h>

#include "analysis/plot/painter.h"
#include "analysis/sheet.h"

static void add_axis(lcs_sheet *table, const lcs_plot_axis *axis) {
    lcs_sheet_text(table, axis->label);
    lcs_sheet_text(table, axis->log ? "log" : "linear");
    LCS_SHEET_NUMBERS(table, axis->reversed ? axis->high : axis->low,
                      axis->reversed ? axis->low : axis->high);
}

static const char *category(const lcs_plot_axis *axis, double position) {
    return axis->categories && !isnan(position) ? axis->categories[(size_t)position] : NULL;
}

/* A guide that belongs to no line has the series LCS_ABSENT. */
static void add_row(lcs_sheet *table, const lcs_figure *figure, const char *role,
                    lcs_plot_point point) {
    bool guide = point.series == LCS_ABSENT;
    lcs_sheet_number(table, (double)point.panel);
    lcs_sheet_text(table, figure->panels[point.panel].title);
    lcs_sheet_text(table, role);
    lcs_sheet_text(table, guide ? NULL : figure->series[point.series].name);
    lcs_sheet_text(
        table, (guide ? lcs_guide_look(LCS_GUIDE_BAYES) : lcs_series_look(figure, point.series, 0))
                   .colour);
    LCS_SHEET_NUMBERS(table, point.x, point.y, point.low, point.high,
                      figure->heat.label ? point.heat : NAN);
    lcs_sheet_text(table, category(&figure->x, point.x));
    lcs_sheet_text(table, category(&figure->y, point.y));
    add_axis(table, &figure->x);
    add_axis(table, &figure->y);
    lcs_sheet_number(table, figure->y.reversed);
}

void lcs_figure_write(lcs_figure *figure, lcs_text *out) {
    static const char *const names[] = {
        "panel", "title",  "role",    "line",    "colour", "x",       "y",
        "y_low", "y_high", "heat",    "x_name",  "y_name", "x_label", "x_scale",
        "left",  "right",  "y_label", "y_scale", "bottom", "top",     "y_reversed"};
    static const char *const strokes[] = {"curve", "dots", "level", "reference"};
    lcs_sheet_column columns[LCS_LENGTH(names)];
    for (size_t c = 0; c < LCS_LENGTH(names); c++)
        columns[c] = (lcs_sheet_column){.name = names[c]};
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    size_t count;
    const lcs_plot_point *points = lcs_figure_sort(figure, &count);
    for (size_t i = 0; i < count; i++)
        add_row(&table, figure,
                figure->heat.label ? "heat"
                : figure->diagram  ? "diagram"
                                   : strokes[figure->series[points[i].series].stroke],
                points[i]);
    for (lcs_overlay overlay = 0; overlay < LCS_OVERLAYS; overlay++) {
        points = lcs_figure_overlay(figure, overlay, &count);
        for (size_t i = 0; i < count; i++)
            add_row(&table, figure, lcs_guide_names[lcs_guide_of(overlay)], points[i]);
    }
    for (size_t p = 0; p < figure->panel_count; p++) {
        const double levels[] = {[LCS_GUIDE_BAYES] = figure->panels[p].bayes,
                                 [LCS_GUIDE_MAJORITY] = figure->majority[p]};
        for (size_t guide = 0; guide < LCS_LENGTH(levels); guide++)
            if (!isnan(levels[guide]))
                add_row(&table, figure, lcs_guide_names[guide],
                        (lcs_plot_point){p, LCS_ABSENT, .x = NAN, levels[guide], NAN, NAN});
    }
    lcs_sheet_render(&table, LCS_CSV, out);
}
