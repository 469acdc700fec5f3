#include <string.h>

#include "analysis/plot/rank_charts.h"
#include "analysis/plot/reference.h"
#include "cli/analysis.h"

enum {
    MOST_CLEAR_LINES = 20
};

static bool parse_end(const char *text, size_t length, lcs_pool *pool, double *end) {
    const char *copy = lcs_pool_printf(pool, "%.*s", (int)length, text);
    return length == 0 || (copy && lcs_parse_number(copy, end));
}

static lcs_status read_range(const lcs_args *args, const char *name, lcs_plot_axis *scale,
                             lcs_error *error) {
    const char *text = lcs_args_text(args, name);
    if (!text)
        return LCS_OK;
    const char *dots = strstr(text, ".."), *cut = dots ? dots : strchr(text, ':');
    const char *rest = cut ? cut + (dots ? 2 : 1) : "";
    if (!cut || !parse_end(text, (size_t)(cut - text), args->pool, &scale->low) ||
        !parse_end(rest, strlen(rest), args->pool, &scale->high) || scale->low >= scale->high)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "--%s is '%s'; write a rising range such as 70..95, 70.. or ..95", name,
                        text);
    if ((!isnan(scale->low) && !lcs_plot_axis_shows(scale, scale->low)) ||
        (!isnan(scale->high) && !lcs_plot_axis_shows(scale, scale->high)))
        return LCS_FAIL(error, LCS_BAD_INPUT, "--%s is '%s', but %s", name, text,
                        scale->log ? "a log axis starts above 0" : "that is too wide to draw");
    return LCS_OK;
}

static lcs_status read_length(const lcs_args *args, const char *name, double *inches,
                              lcs_error *error) {
    static const struct {
        const char *name;
        double an_inch;
    } units[] = {{"in", 1}, {"cm", 2.54}, {"mm", 25.4}, {"pt", 72}, {"px", LCS_UNITS_AN_INCH}};
    const char *text = lcs_args_text(args, name);
    size_t length = text ? strlen(text) : 0;
    for (size_t i = 0; length > 2 && i < LCS_LENGTH(units); i++) {
        if (strcmp(text + length - 2, units[i].name) == 0 &&
            parse_end(text, length - 2, args->pool, inches)) {
            *inches /= units[i].an_inch;
            if (*inches >= 1 && *inches <= 50)
                return LCS_OK;
        }
    }
    return text ? LCS_FAIL(error, LCS_BAD_INPUT,
                           "--%s is '%s'; give from 1 to 50 inches with a unit, as in 3.3in, "
                           "8.5cm, 85mm, 240pt or 600px",
                           name, text)
                : LCS_OK;
}

static lcs_status read_looks(const lcs_args *args, lcs_figure *figure, lcs_error *error) {
    static const lcs_param columns_param = {
        .name = "columns", .type = LCS_WHOLE, .min = 1, .max = 8};
    static const lcs_param font_param = {.name = "font-size", .min = 4, .max = 40, .fallback = "9"};
    LCS_TRY(lcs_args_number(args, &font_param, &figure->font_points, error));
    LCS_TRY(read_length(args, "width", &figure->inches, error));
    LCS_TRY(read_length(args, "height", &figure->tall, error));
    double columns;
    size_t log;
    LCS_TRY(lcs_args_number(args, &columns_param, &columns, error));
    LCS_TRY(lcs_args_choice(args, "log", LCS_CHOICES("none", "x", "y", "xy"), &log, error));
    figure->columns = isnan(columns) ? 0 : (size_t)columns;
    figure->x.log = log & 1;
    figure->y.log = log & 2;
    figure->title = lcs_args_text(args, "title");
    figure->caption = lcs_args_text(args, "caption");
    figure->x.label = lcs_args_text(args, "x-label");
    figure->y.label = lcs_args_text(args, "y-label");
    figure->short_titles = lcs_args_has(args, "short-titles");
    figure->free_x = lcs_args_has(args, "free-x");
    figure->free_y = lcs_args_has(args, "free-y");
    LCS_TRY(read_range(args, "x-range", &figure->x, error));
    return read_range(args, "y-range", lcs_args_has(args, "heat") ? &figure->heat : &figure->y,
                      error);
}

/* It need not be among the picked learners, which are the ones to be drawn. */
static lcs_status read_minus(const lcs_args *args, const lcs_query *query, lcs_chart *chart,
                             lcs_error *error) {
    chart->difference = lcs_args_has(args, "minus");
    if (!chart->difference ||
        lcs_args_learner(args, "minus", query, &chart->minus, error) == LCS_OK)
        return LCS_OK;
    lcs_query whole = *query;
    LCS_TRY(lcs_filter(query->catalog, NULL, 0, args->pool, &whole.picked, error));
    return lcs_args_learner(args, "minus", &whole, &chart->minus, error);
}

static lcs_status read_chart(const lcs_args *args, lcs_chart *chart, lcs_error *error) {
    size_t band, panel, y_count;
    const char **y;
    LCS_TRY(lcs_args_all(args, "y", &y, &y_count, error));
    LCS_TRY(lcs_args_choice(
        args, "band", LCS_CHOICES("auto", "quartiles", "interval", "range", "none"), &band, error));
    LCS_TRY(lcs_args_choice(args, "panel", LCS_CHOICES("auto", "source", "learner", "block"),
                            &panel, error));
    *chart = (lcs_chart){.x = lcs_args_text(args, "x"),
                         .y = y,
                         .y_count = y_count,
                         .heat = lcs_args_text(args, "heat"),
                         .along = lcs_args_text(args, "along"),
                         .average = lcs_args_has(args, "average"),
                         .log_given = lcs_args_has(args, "log"),
                         .band = (lcs_band)band,
                         .panel = (lcs_panel_choice)panel};
    static const lcs_param at = {.name = "at", .type = LCS_WHOLE, .min = 1};
    LCS_TRY(lcs_args_number(args, &at, &chart->forecast_at, error));
    chart->power_law = lcs_args_has(args, "power-law");
    chart->forecast =
        lcs_args_has(args, "forecast") || (lcs_args_has(args, "at") && !chart->power_law);
    LCS_TRY(lcs_args_wants_mean(args, &chart->mean, error));
    if ((chart->forecast || chart->power_law || lcs_args_has(args, "minus")) &&
        lcs_args_has(args, "statistic") && !chart->mean)
        return LCS_FAIL(
            error, LCS_BAD_INPUT,
            "--forecast, --power-law and --minus are about means; leave out --statistic");
    return LCS_OK;
}

static lcs_status make_across(const lcs_args *args, lcs_query *query, lcs_chart chart,
                              lcs_figure *figure, lcs_error *error) {
    enum {
        RANK,
        SCORE,
        DIAGRAM
    };
    size_t shown;
    lcs_ranking ranking;
    LCS_TRY(
        lcs_args_choice(args, "across", LCS_CHOICES("rank", "score", "diagram"), &shown, error));
    for (const char *const *name = LCS_CHOICES("log", "x-range", "y-range", "y-label"); *name;
         name++)
        if (shown == DIAGRAM && lcs_args_has(args, *name))
            return LCS_FAIL(error, LCS_BAD_INPUT, "--%s does not apply with --across diagram",
                            *name);
    LCS_TRY(lcs_ranking_find(query, chart.y_count == 0, &ranking, error));
    if (shown == DIAGRAM)
        return lcs_chart_diagram(query, &ranking, &ranking.by_size[ranking.count], figure, error);
    return lcs_chart_ranks(query, &ranking, shown == SCORE, chart.log_given, figure, error);
}

static lcs_status make(const lcs_args *args, lcs_query *query, lcs_chart chart, lcs_figure *figure,
                       lcs_error *error) {
    bool across = lcs_args_has(args, "across");
    if (chart.y_count == 1)
        LCS_TRY(lcs_quantity_find(query->catalog, chart.y[0], query->quantity.combine, args->pool,
                                  &query->quantity, error));
    if (chart.y_count == 1 || (chart.y_count == 0 && !across))
        LCS_TRY(lcs_query_keep_task(query, NULL, error));
    LCS_TRY(read_minus(args, query, &chart, error));
    if (!across && !lcs_args_has(args, "against"))
        return lcs_chart_make(query, chart, figure, error);
    if (chart.y_count > 1)
        return LCS_FAIL(error, LCS_BAD_INPUT, "--%s takes one variable; keep one --y",
                        across ? "across" : "against");
    if (across)
        return make_across(args, query, chart, figure, error);
    size_t rival;
    LCS_TRY(lcs_args_learner(args, "against", query, &rival, error));
    return lcs_chart_against(query, rival, figure, error);
}

static lcs_status finish(const lcs_args *args, lcs_query *query, lcs_chart chart,
                         lcs_figure *figure, lcs_error *error) {
    const char **values;
    size_t count;
    lcs_reference_curves reference;
    LCS_TRY(lcs_args_all(args, "reference-where", &reference.conditions, &reference.condition_count,
                         error));
    LCS_TRY(lcs_args_all(args, "reference", &values, &count, error));
    for (size_t i = 0; i < count; i++) {
        reference.path = values[i];
        LCS_TRY(lcs_reference_add(query, chart, reference, figure, error));
    }
    LCS_TRY(lcs_args_all(args, "rename", &values, &count, error));
    for (size_t i = 0; i < count; i++)
        LCS_TRY(lcs_figure_rename(figure, values[i], args->pool, error));
    const char *path = lcs_args_text(args, "output");
    return path ? lcs_figure_save(figure, path, error) : LCS_OK;
}

static lcs_status plot(const lcs_args *args, lcs_query *query, lcs_text *out, lcs_error *error) {
    const char *path = lcs_args_text(args, "output");
    lcs_image_format format;
    lcs_figure figure = lcs_figure_start();
    lcs_chart chart;
    if (path)
        LCS_TRY(lcs_image_check_output(path, &format, error));
    else if (!lcs_args_has(args, "csv"))
        return LCS_FAIL(error, LCS_BAD_INPUT, "plot needs --output OUT, or --csv for its numbers");
    LCS_TRY(read_looks(args, &figure, error));
    LCS_TRY(read_chart(args, &chart, error));
    lcs_status status = make(args, query, chart, &figure, error);
    if (status == LCS_OK)
        status = finish(args, query, chart, &figure, error);
    if (status == LCS_OK && lcs_args_has(args, "csv"))
        lcs_figure_write(&figure, out);
    if (!chart.heat && !figure.diagram && figure.series_count > MOST_CLEAR_LINES)
        lcs_query_note(query, "many_lines",
                       "%zu lines are hard to tell apart; pick fewer with --where.",
                       figure.series_count);
    lcs_figure_free(&figure);
    return status;
}

#define OF_CURVES                                                                                  \
    "x,heat,along,average,band,panel,statistic,minus,forecast,power-law,at,reference,free-x"

const lcs_command lcs_plot_command = {
    .name = "plot",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "draw curves, heat maps and scatter plots",
    .details =
        "Draws a median line with a band for each learner, in a panel for each source, with "
        "the Bayes rate or the majority rate where it is known. Bands are over seeds; where one "
        "seed is picked, "
        "over its shuffles. It needs gnuplot.\n"
        "With a key for --x, learners or sources that differ only in that key make one line, "
        "and a learner without the key is a level line.",
    .example = "plot demo.h5 -o by-C.svg --x C --where size=500",
    .options =
        (const lcs_option[]){
            {.name = "output", .letter = 'o', .value = "OUT", .help = "an .svg, .png or .pdf file"},
            {.name = "csv", .help = "write the points as CSV, in the axes' units"},
            LCS_VERBATIM_OPTION,
            LCS_WHERE_OPTION,
            {.name = "x",
             .letter = 'x',
             .value = "WHAT",
             .help = "size (the default), a key such as C or n, a variable, or the last axis of y: "
                     "pair or "
                     "feature"},
            {.name = "y",
             .letter = 'y',
             .value = "VARIABLE",
             .repeats = true,
             .help =
                 "accuracy or r2 (the default), error, or any variable of the file; repeat it for "
                 "several"},
            {.name = "heat",
             .excludes = "band,panel",
             .value = "KEY",
             .help = "draw a heat map of y, with this key going up"},
            {.name = "across",
             .excludes = OF_CURVES ",against,this-file",
             .value = "WHAT",
             .help = "over all sources: rank or normalised score against the size, or the "
                     "critical-difference diagram"},
            {.name = "against",
             .excludes = OF_CURVES,
             .value = "LEARNER",
             .help = "scatter each other learner's y against this one's"},
            {.name = "minus",
             .value = "LEARNER",
             .help = "draw each other learner's mean less this one's, with the paired interval; "
                     "also as a heat map"},
            {.name = "forecast",
             .help = "continue each mean curve by its forecast, with the interval"},
            {.name = "power-law", .help = "draw the power law that fit gives for each mean curve"},
            {.name = "at",
             .value = "SIZE",
             .help = "where the forecast or law ends (ten times a curve's largest size)"},
            {.name = "reference",
             .value = "FILE",
             .repeats = true,
             .help = "lay these curves over: a CSV file with x and then a column for each line, "
                     "or another result file"},
            {.name = "reference-where",
             .needs = "reference",
             .value = "CONDITION",
             .repeats = true,
             .help = "what --where is for FILE, for that other result file"},
            {.name = "along",
             .value = "KEYS",
             .help = "where x is a variable, what a line follows: size, or keys such as "
                     "epochs,epsilon"},
            {.name = "average", .help = "where x is not the size, take the mean over the sizes"},
            LCS_STATISTIC_OPTION,
            LCS_COMBINE_OPTION,
            {.name = "band",
             .value = "WHAT",
             .help = "quartiles (the default for a few median lines), interval, range or none"},
            LCS_INTERVAL_OPTIONS,
            {.name = "panel",
             .value = "WHAT",
             .help = "a panel for each source (the default), learner, or block of learners"},
            {.name = "columns", .value = "N", .help = "panels in a row"},
            {.name = "log",
             .value = "AXES",
             .help = "x, y, xy or none; by default x, if its values are spread that way"},
            {.name = "x-range", .value = "A..B", .help = "either end may be left out"},
            {.name = "y-range",
             .value = "A..B",
             .help =
                 "in the axis's unit, so accuracy in percent; in a heat map, the colours' range"},
            {.name = "free-x", .help = "give each panel an x range of its own"},
            {.name = "free-y", .help = "give each panel a y range of its own"},
            {.name = "width",
             .value = "LENGTH",
             .help = "of the whole figure, as in 3.3in, 85mm or 240pt"},
            {.name = "height", .value = "LENGTH", .help = "of the whole figure"},
            {.name = "font-size", .value = "POINTS", .help = "of its labels (9)"},
            {.name = "title", .value = "TEXT", .help = "above the figure"},
            {.name = "short-titles",
             .help = "title panels by their names alone, as is done with over 12 sources"},
            {.name = "rename",
             .value = "OLD=NEW",
             .repeats = true,
             .help = "another title for a panel, or name for a line"},
            {.name = "caption",
             .value = "TEXT",
             .help = "below it, in place of the line on seeds and bands"},
            {.name = "x-label", .value = "TEXT", .help = "in place of the x axis's own"},
            {.name = "y-label", .value = "TEXT", .help = "in place of the y axis's own"},
            {0}},
    .analyse = plot};
