/* Each source, learner and size gives a point: a median or mean over seeds, with its band. */
#include <string.h>

#include "analysis/plot/chart_plan.h"
#include "analysis/report/extrapolate.h"
#include "analysis/select/names.h"
#include "analysis/select/scope.h"

enum {
    Y,
    X,
    SUBTRACTED = X,
    FORECAST_STEPS = 24 /* enough for a smooth line */
};

typedef struct {
    lcs_chart_plan plan;
    lcs_query *query;       /* the plan's */
    const lcs_chart *asked; /* the plan's, with its choices made */
    lcs_figure *figure;
    lcs_curve_set sets[2]; /* of y, and of x if that is a variable or else of what is subtracted */
    lcs_curve_forecast forecast;
    size_t fewest, most; /* replicates behind a point */
    bool noted_keyless;
} builder;

/* Where an accuracy such as the Bayes rate lies on the y axis; NaN if it does not belong there. */
static double level_of(const builder *b, double accuracy) {
    const lcs_quantity *quantity = &b->query->quantity;
    if (quantity->variable != LCS_ACCURACY || quantity->combine >= LCS_COMBINE_SD ||
        b->asked->heat || b->asked->difference)
        return NAN;
    return 100 * (quantity->complement ? 1 - accuracy : accuracy);
}

/* Or LCS_ABSENT if the panel has several. */
static size_t source_of_panel(const builder *b, lcs_place pair) {
    bool one = b->query->picked.sources.count == 1 ||
               (b->asked->panel != LCS_PANEL_LEARNER && b->plan.hidden_count[0] == 0);
    return one ? pair.source : LCS_ABSENT;
}

static double majority_of_panel(const builder *b, lcs_place pair) {
    size_t source = source_of_panel(b, pair);
    return source == LCS_ABSENT
               ? NAN
               : lcs_source_fact(b->query->catalog, source, LCS_FACT_MAJORITY_RATE);
}

static lcs_plot_panel panel_of(const builder *b, lcs_place pair) {
    const char *source = b->plan.names[0][pair.source], *learner = b->plan.names[1][pair.learner];
    const char *first = b->asked->panel == LCS_PANEL_LEARNER && !b->asked->heat ? learner : source;
    const char *second = b->asked->heat ? learner
                         : b->asked->panel == LCS_PANEL_BLOCK
                             ? lcs_axis_block(&b->query->catalog->learners, pair.learner)
                             : "";
    const lcs_query *query = b->query;
    lcs_text title = {0};
    lcs_text_printf(&title, "%s%s%s%s", first, *second ? ": " : "", second,
                    b->figure->short_titles ? "" : b->plan.which_sizes);
    double majority = majority_of_panel(b, pair);
    if (!isnan(majority) && !b->asked->heat && !b->asked->difference && !b->figure->short_titles) {
        const char *classes = lcs_source_classes(query->catalog, pair.source, query->pool);
        lcs_text_printf(&title, "\n%s%smajority rate %.1f%%", classes, *classes ? "; " : "",
                        100 * majority);
    }
    return (lcs_plot_panel){lcs_text_keep(&title, query->pool),
                            level_of(b, query->catalog->bayes_accuracy[pair.source]),
                            source_of_panel(b, pair) == LCS_ABSENT ? NULL : source};
}

/* Is another picked source (on axis 0) or learner (1) part of the same line? */
static bool shares_name(const builder *b, int axis, size_t index) {
    lcs_picks picks = axis ? b->query->picked.learners : b->query->picked.sources;
    for (size_t i = 0; i < picks.count; i++)
        if (picks.index[i] != index &&
            strcmp(b->plan.names[axis][picks.index[i]], b->plan.names[axis][index]) == 0)
            return true;
    return false;
}

/* What lacks the key on the x axis is a level line, which must not join those of its name. */
static void set_apart_if_level(const builder *b, lcs_place pair, lcs_text *name) {
    const lcs_dimension *x = &b->plan.x;
    int axis = x->type == LCS_ALONG_LEARNER_KEY;
    size_t index = axis ? pair.learner : pair.source;
    if (!x->key || lcs_coordinate_applies(x->key, index) || !shares_name(b, axis, index))
        return;
    lcs_text_printf(name, " (no %s: %s)", x->key->key,
                    (axis ? b->query->learner_names : b->query->source_names)[index]);
}

/* `size` is NaN unless each size has a line of its own. */
static lcs_series line_of(const builder *b, lcs_place pair, double size) {
    lcs_text name = {0};
    if (!b->asked->heat)
        lcs_text_add(&name, b->asked->panel == LCS_PANEL_LEARNER ? b->plan.names[0][pair.source]
                                                                 : b->plan.names[1][pair.learner]);
    set_apart_if_level(b, pair, &name);
    if (!isnan(size))
        lcs_text_printf(&name, ", %.0f examples", size);
    const char *subject = lcs_pool_string(b->query->pool, lcs_text_string(&name));
    if (b->asked->y_count > 1)
        lcs_text_printf(&name, ": %s", b->query->quantity.name);
    return (lcs_series){lcs_text_keep(&name, b->query->pool), LCS_STROKE_CURVE, subject};
}

static double position(const builder *b, const lcs_dimension *dimension, size_t column) {
    if (dimension->key)
        return lcs_dimension_key_at(dimension, b->sets[Y].pair);
    if (dimension->type == LCS_ALONG_SIZE)
        return b->sets[Y].sizes[column];
    if (dimension->type == LCS_ALONG_ENTRY)
        return (double)lcs_quantity_entry(&b->query->quantity, column % b->query->quantity.count);
    lcs_description found = lcs_curve_set_describe(b->query, &b->sets[X], column);
    return lcs_chart_unit(&dimension->quantity) *
           (b->asked->mean ? found.mean : found.median).value;
}

static lcs_description describe_difference(const builder *b, size_t column) {
    const lcs_term terms[] = {{&b->sets[Y].curves, column, 1},
                              {&b->sets[SUBTRACTED].curves, column, -1}};
    lcs_contrast difference = lcs_contrast_of(terms, LCS_LENGTH(terms), NULL);
    lcs_estimate mean = lcs_contrast_interval(difference, b->query->level);
    double most = b->query->quantity.is_fraction ? 1 : INFINITY;
    lcs_scope_count(b->query, difference);
    return (lcs_description){.count = difference.seeds,
                             .mean = lcs_estimate_within(mean, -most, most)};
}

/* Its y is NaN if there is no point. */
static lcs_plot_point point_at(builder *b, size_t column) {
    lcs_description found = b->asked->difference
                                ? describe_difference(b, column)
                                : lcs_curve_set_describe(b->query, &b->sets[Y], column);
    lcs_estimate centre = b->asked->mean ? found.mean : found.median;
    const lcs_extent bands[] = {[LCS_BAND_QUARTILES] = {found.q25, found.q75},
                                [LCS_BAND_INTERVAL] = {centre.low, centre.high},
                                [LCS_BAND_RANGE] = {found.min, found.max},
                                [LCS_BAND_NONE] = {NAN, NAN}};
    lcs_band wanted = b->asked->difference && b->asked->heat ? LCS_BAND_INTERVAL : b->asked->band;
    lcs_extent band =
        bands[found.count > 1 || wanted == LCS_BAND_INTERVAL ? wanted : LCS_BAND_NONE];
    double unit = lcs_chart_unit(&b->query->quantity);
    lcs_plot_point point = {.x = position(b, &b->plan.x, column),
                            .y = unit * centre.value,
                            .low = unit * band.low,
                            .high = unit * band.high};
    if (found.count == 0)
        return point;
    b->fewest = LCS_MIN(b->fewest, found.count);
    b->most = LCS_MAX(b->most, found.count);
    if (wanted == LCS_BAND_INTERVAL)
        lcs_curve_set_note_too_few(b->query, &b->sets[Y], found.count, !b->asked->mean);
    point.order = b->plan.follows_size ? b->sets[Y].sizes[column] : point.x;
    if (b->asked->heat) {
        point.heat = point.y;
        point.y = isnan(point.x) ? NAN : position(b, &b->plan.up, column);
    }
    return point;
}

static lcs_status read_pair(builder *b, lcs_place pair, lcs_error *error) {
    lcs_query *query = b->query;
    size_t count = b->plan.x.type == LCS_ALONG_VARIABLE || b->asked->difference ? 2 : 1;
    LCS_TRY(lcs_curve_set_read(query, pair, &b->sets[Y], error));
    if (b->asked->difference) {
        pair.learner = b->asked->minus;
        LCS_TRY(lcs_curve_set_read(query, pair, &b->sets[SUBTRACTED], error));
    } else if (count == 2) {
        lcs_quantity y = query->quantity;
        query->quantity = b->plan.x.quantity;
        lcs_status status = lcs_curve_set_read(query, pair, &b->sets[X], error);
        query->quantity = y;
        LCS_TRY(status);
    }
    if (count == 2)
        lcs_curve_sets_pair_cells(query, b->sets, count);
    for (size_t i = 0; i < count; i++) {
        (b->asked->difference || b->asked->forecast || b->asked->power_law
             ? lcs_curve_set_by_seed
             : lcs_curve_set_by_replicate)(query, &b->sets[i]);
        if (b->asked->average)
            lcs_curve_set_average(query, &b->sets[i]);
    }
    return LCS_OK;
}

/* A heat map of a learner for which the key is not swept would be one stripe. */
static bool swept(const builder *b, const lcs_dimension *dimension, lcs_place pair) {
    return dimension->type != LCS_ALONG_LEARNER_KEY || shares_name(b, 1, pair.learner);
}

/* Where a source runs at one size alone, as with `sizes: all`, lines need no size to part them. */
static bool runs_several_sizes(const builder *b) {
    size_t count = 0;
    for (size_t k = 0; k < b->query->picked.sizes.count; k++)
        count += !b->sets[Y].skipped[k];
    return count > 1;
}

/* Such as lambda=0, which has no C. One example stands for all. */
static void note_if_keyless(builder *b, const lcs_dimension *dimension, lcs_place pair) {
    lcs_query *query = b->query;
    int axis = dimension->type == LCS_ALONG_LEARNER_KEY;
    size_t index = axis ? pair.learner : pair.source;
    if (b->noted_keyless || !dimension->key || lcs_coordinate_applies(dimension->key, index) ||
        lcs_curve_set_skipped(query, &b->sets[Y]) ||
        !(b->asked->heat || shares_name(b, axis, index)))
        return;
    lcs_query_note(query, "key_absent", "%s with no %s, such as %s, are %s.",
                   axis ? "Learners" : "Sources", dimension->key->key,
                   (axis ? query->learner_names : query->source_names)[index],
                   b->asked->heat ? "left out" : "drawn as level lines");
    b->noted_keyless = true;
}

static double end_of_forecast(const builder *b, double last) {
    return isnan(b->asked->forecast_at) ? LCS_USUAL_REACH * last : b->asked->forecast_at;
}

static double step_between(double from, double to, int step) {
    return step == FORECAST_STEPS ? to : from * pow(to / from, (double)step / FORECAST_STEPS);
}

/* `point` is the curve's last. */
static void add_forecast(builder *b, lcs_plot_point point) {
    lcs_query *query = b->query;
    lcs_curve_forecast_make(query, &b->sets[Y], &b->forecast);
    double last = point.x, unit = lcs_chart_unit(&query->quantity);
    double end = end_of_forecast(b, last);
    if (!b->forecast.made || end <= last) {
        lcs_query_note(
            query, "no_forecast",
            "A curve with fewer than four sizes, or one that reaches --at, has no forecast.");
        return;
    }
    for (int step = 0; step <= FORECAST_STEPS; step++) {
        point.x = step_between(last, end, step);
        lcs_estimate at = lcs_curve_forecast_at(query, &b->forecast, point.x);
        point.y = unit * at.value;
        point.low = b->asked->band == LCS_BAND_NONE ? point.y : unit * at.low;
        point.high = b->asked->band == LCS_BAND_NONE ? point.y : unit * at.high;
        if (lcs_plot_axis_shows(&b->figure->y, point.y))
            lcs_figure_add_overlay(b->figure, LCS_OVERLAY_FORECAST, point);
    }
}

/* It has no band, since the law's own intervals are too narrow on real data. */
static lcs_status add_power_law(builder *b, lcs_plot_point point, lcs_error *error) {
    lcs_query *query = b->query;
    lcs_curve_set *set = &b->sets[Y];
    lcs_power_fit fit;
    size_t notes = query->note_count;
    lcs_curve_forecast_make(query, set, &b->forecast); /* for its scale, and not for its notes */
    query->note_count = notes;
    lcs_curve_set_keep_complete(query, set);
    LCS_TRY(lcs_curve_law_fit(query, set, &b->forecast, &fit, error));
    if (fit.declined) {
        lcs_query_note(query, "no_forecast",
                       "Some curves get no power law; 'lcsweep fit' says why.");
        return LCS_OK;
    }
    double end = fmax(point.x, end_of_forecast(b, point.x));
    if (lcs_power_fit_is_poor(&fit, end))
        lcs_query_warn(query, "misfit", "the power law fits some curves badly; see 'lcsweep fit'.");
    for (int step = 0; step <= FORECAST_STEPS; step++) {
        point.x = step_between(*set->sizes, end, step);
        point.low = point.high = point.y =
            lcs_chart_unit(&query->quantity) * lcs_curve_law_at(&b->forecast, &fit, point.x).value;
        if (lcs_plot_axis_shows(&b->figure->y, point.y))
            lcs_figure_add_overlay(b->figure, LCS_OVERLAY_POWER_LAW, point);
    }
    return LCS_OK;
}

static void add_marks(builder *b, size_t column, lcs_plot_point point) {
    size_t large_gaps = 0;
    for (size_t i = 0; i <= (b->asked->difference ? SUBTRACTED : Y); i++)
        large_gaps += b->asked->average
                          ? lcs_curve_set_large_gaps(b->query, &b->sets[i])
                          : b->sets[i].large_gaps[column / lcs_quantity_width(&b->query->quantity)];
    if (large_gaps > 0)
        lcs_figure_add_overlay(b->figure, LCS_OVERLAY_LARGE_GAP, point);
    if (b->asked->heat && (point.low > 0 || point.high < 0))
        lcs_figure_add_overlay(b->figure, LCS_OVERLAY_NOT_ZERO, point);
}

static lcs_status add_pair(builder *b, lcs_place pair, lcs_error *error) {
    if (b->asked->difference && pair.learner == b->asked->minus)
        return LCS_OK;
    if (b->asked->heat && !(swept(b, &b->plan.up, pair) && swept(b, &b->plan.x, pair))) {
        lcs_query_note(b->query, "learners_left_out",
                       "Learners for which the key is not swept are left out.");
        return LCS_OK;
    }
    LCS_TRY(read_pair(b, pair, error));
    note_if_keyless(b, &b->plan.up, pair);
    note_if_keyless(b, &b->plan.x, pair);
    lcs_plot_panel panel = panel_of(b, pair);
    lcs_series series = line_of(b, pair, NAN);
    bool by_size = !b->plan.follows_size && !*b->plan.which_sizes && runs_several_sizes(b);
    lcs_plot_point last = {.panel = LCS_ABSENT};
    for (size_t c = 0; c < lcs_curve_set_seeds(&b->sets[Y])->columns; c++) {
        if (by_size && c % lcs_quantity_width(&b->query->quantity) == 0)
            series = line_of(b, pair, b->sets[Y].sizes[c]);
        lcs_plot_point point = point_at(b, c);
        series.stroke = isnan(point.x) ? LCS_STROKE_LINE : LCS_STROKE_CURVE;
        if (isnan(point.y))
            continue;
        LCS_TRY(lcs_chart_add(b->query, b->figure, panel, series, &point, error));
        last = point;
        if (point.panel == LCS_ABSENT)
            continue;
        add_marks(b, c, point);
        double majority = level_of(b, majority_of_panel(b, pair));
        if (!isnan(majority))
            b->figure->majority[point.panel] = majority;
    }
    if (b->asked->forecast && last.panel != LCS_ABSENT)
        add_forecast(b, last);
    return b->asked->power_law && last.panel != LCS_ABSENT ? add_power_law(b, last, error) : LCS_OK;
}

static const char *caption(const builder *b) {
    static const char *const bands[] = {[LCS_BAND_QUARTILES] = "quartiles",
                                        [LCS_BAND_INTERVAL] = "intervals",
                                        [LCS_BAND_RANGE] = "the full range"};
    const lcs_query *query = b->query;
    lcs_text text = {0};
    if (b->most > 1) {
        lcs_text_add(&text, b->asked->mean ? "Mean of " : "Median of ");
        if (b->fewest < b->most)
            lcs_text_printf(&text, "%zu to ", b->fewest);
        lcs_text_printf(&text, "%zu %s", b->most,
                        b->sets[Y].over_shuffles ? "shuffles of one seed" : "seeds");
    } else {
        lcs_text_add(&text, b->sets[Y].stated ? "Imported means" : "One seed");
    }
    bool intervals = b->asked->band == LCS_BAND_INTERVAL;
    if (b->asked->band != LCS_BAND_NONE &&
        (b->most > 1 || (intervals && (b->sets[Y].stated || b->asked->forecast)))) {
        lcs_text_add(&text, "; bands show ");
        if (intervals)
            lcs_text_printf(&text, "%g%% ", 100 * query->level);
        lcs_text_add(&text, bands[b->asked->band]);
        lcs_text_add(&text, intervals ? lcs_scope_phrase(query) : "");
    } else if (b->asked->difference && b->asked->heat) {
        lcs_text_printf(&text, "; %g%% intervals%s", 100 * query->level, lcs_scope_phrase(query));
    }
    if (b->asked->difference && (intervals || b->asked->heat))
        lcs_text_add(&text, ", each on its own");
    if (b->figure->short_titles && *b->plan.which_sizes)
        lcs_text_printf(&text, ";%s", b->plan.which_sizes + 1);
    lcs_text_add(&text, b->plan.fixed_keys ? b->plan.fixed_keys : "");
    lcs_text_add(&text, query->tally.status[LCS_CELL_PENDING] ? "; partial results" : "");
    return lcs_text_keep(&text, query->pool);
}

static lcs_status add_variable(builder *b, lcs_text *label, lcs_error *error) {
    lcs_query *query = b->query;
    query->quantity.apart = b->plan.x.type == LCS_ALONG_ENTRY;
    if (lcs_quantity_width(&query->quantity) > 1 && b->asked->y_count > 1)
        return LCS_FAIL(error, LCS_BAD_INPUT, "--x %s takes one variable", b->asked->x);
    lcs_text_printf(label, "%s%s", label->length ? ", " : "", query->quantity.title);
    if (b->asked->difference)
        lcs_text_printf(label, " minus that of %s", query->learner_names[b->asked->minus]);
    size_t notes = query->note_count;
    if (b->asked->forecast || b->asked->power_law)
        LCS_TRY(lcs_curve_forecast_create(query, &b->forecast, error));
    query->note_count = b->asked->forecast ? query->note_count : notes;
    LCS_TRY(lcs_curve_set_create(query, &b->sets[Y], error));
    if (b->plan.x.type == LCS_ALONG_VARIABLE || b->asked->difference)
        LCS_TRY(lcs_curve_set_create(query, &b->sets[X], error));
    for (size_t pair = 0; pair < lcs_query_pairs(query); pair++)
        LCS_TRY(add_pair(b, lcs_query_pair(query, pair), error));
    return LCS_OK;
}

static lcs_status use_variable(const builder *b, size_t index, lcs_error *error) {
    lcs_query *query = b->query;
    if (b->asked->y_count == 0)
        return LCS_OK;
    return lcs_quantity_find(query->catalog, b->asked->y[index], query->quantity.combine,
                             query->pool, &query->quantity, error);
}

/* Candidates such as C = 0.01 ... 100 want a log axis. */
static bool spans_decades(const lcs_figure *figure) {
    size_t count;
    const lcs_plot_point *points = lcs_figure_points(figure, &count);
    double low = INFINITY, high = 0;
    for (size_t i = 0; i < count; i++) {
        low = fmin(low, figure->heat.label ? points[i].heat : fmin(points[i].y, points[i].low));
        high = fmax(high, figure->heat.label ? points[i].heat : fmax(points[i].y, points[i].high));
    }
    return low > 0 && high >= 10 * low;
}

/* Errors of different targets share no axis, and a wild R² must not flatten the other curves. */
static void suit_axis_to_regression(lcs_query *query, lcs_figure *figure) {
    figure->free_y |= query->quantity.in_target_unit && query->picked.sources.count > 1;
    size_t count, below = 0, above = 0;
    const lcs_plot_point *points = lcs_figure_points(figure, &count);
    for (size_t i = 0; i < count; i++) {
        below += fmin(points[i].y, points[i].low) < 2 * LCS_LEAST_DRAWN_R2;
        above += points[i].y > 0;
    }
    if (!lcs_quantity_is_r2(&query->quantity) || !below || !above || figure->y.log ||
        !isnan(figure->y.low) || !isnan(figure->y.high))
        return;
    figure->y.low = LCS_LEAST_DRAWN_R2;
    lcs_query_note(query, "axis_cut",
                   "The plot ends at an R² of %g, and some curves go below that. To see them "
                   "whole, give --y-range, or plot rmse with --log y.",
                   LCS_LEAST_DRAWN_R2);
}

lcs_status lcs_chart_make(lcs_query *query, lcs_chart chart, lcs_figure *figure, lcs_error *error) {
    builder b = {.plan = {.query = query, .asked = chart},
                 .query = query,
                 .asked = &b.plan.asked,
                 .figure = figure,
                 .fewest = SIZE_MAX};
    figure->short_titles |= query->picked.sources.count > LCS_MANY_PANELS;
    LCS_TRY(use_variable(&b, 0, error));
    LCS_TRY(lcs_chart_plan_make(&b.plan, figure, error));
    query->shows_intervals =
        b.plan.asked.band == LCS_BAND_INTERVAL || (chart.heat && chart.difference);
    lcs_text label = {0};
    lcs_status status = LCS_OK;
    for (size_t i = 0; status == LCS_OK && i < LCS_MAX(chart.y_count, 1); i++) {
        status = use_variable(&b, i, error);
        status = status == LCS_OK ? add_variable(&b, &label, error) : status;
    }
    lcs_plot_axis *values = chart.heat ? &figure->heat : &figure->y;
    const char *usual = lcs_text_keep(&label, query->pool);
    values->label = values->label ? values->label : usual;
    figure->caption = figure->caption ? figure->caption : caption(&b);
    if (query->quantity.is_choice && !chart.log_given && !(values->low <= 0))
        values->log = spans_decades(figure);
    if (!chart.heat && !chart.difference)
        suit_axis_to_regression(query, figure);
    query->shows_intervals = true;
    query->scope = (lcs_scope){0};
    LCS_TRY(status);
    LCS_TRY(lcs_pool_check(query->pool, error));
    return lcs_chart_check(query, figure, error);
}
