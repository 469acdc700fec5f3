/* Each source, learner and size gives a point. Whatever runs along an axis is left out of the
 * names, and points whose names are then the same make one line. */
#include "analysis/plot/chart.h"

#include <string.h>

#include "analysis/block.h"
#include "analysis/names.h"
#include "analysis/plot/dimension.h"
#include "core/param.h"

enum {
    MOST_SIZES_AS_LINES = 6,
    MOST_BANDS = 8,
    MOST_LINES_A_PANEL = 12,
    MOST_HIDDEN = 64
};

enum {
    Y,
    X
};

typedef struct {
    lcs_query *query;
    lcs_chart asked;
    lcs_figure *figure;
    lcs_dimension x, up; /* the second in a heat map */
    const char *hidden[2][MOST_HIDDEN + 1];
    size_t hidden_count[2];
    const char **names[2]; /* of sources and learners */
    bool follows_size;
    const char *which_sizes; /* for the panels' titles */
    lcs_block blocks[2];     /* of y and, where it is a variable, of x */
    size_t fewest, most;     /* replicates behind a point */
} builder;

static void hide(builder *b, const lcs_dimension *dimension) {
    size_t axis = dimension->type == LCS_ALONG_LEARNER_KEY;
    b->follows_size |= dimension->type == LCS_ALONG_SIZE;
    if (dimension->key && b->hidden_count[axis] < MOST_HIDDEN)
        b->hidden[axis][b->hidden_count[axis]++] = dimension->key->key;
}

static size_t distinct_names(const char *const *names, lcs_picks picks) {
    size_t count = 0;
    for (size_t i = 0; i < picks.count && count <= LCS_MAX_SERIES; i++) {
        size_t earlier = 0;
        while (strcmp(names[picks.index[earlier]], names[picks.index[i]]) != 0)
            earlier++;
        count += earlier == i;
    }
    return count;
}

static lcs_status name_lines(builder *b, lcs_error *error) {
    const lcs_catalog *catalog = b->query->catalog;
    b->names[0] = b->query->source_names;
    if (b->hidden_count[0] > 0)
        LCS_TRY(
            lcs_short_names(&catalog->sources, b->hidden[0], b->query->pool, &b->names[0], error));
    return lcs_short_names(&catalog->learners, b->hidden[1], b->query->pool, &b->names[1], error);
}

static void hide_learner_numbers(builder *b, bool strength) {
    const lcs_label_axis *learners = &b->query->catalog->learners;
    for (size_t c = 0; c < learners->coordinate_count; c++) {
        const lcs_coordinate *key = &learners->coordinates[c];
        if (key->numbers && lcs_key_is_strength(key->key) == strength)
            hide(b, &(lcs_dimension){.type = LCS_ALONG_LEARNER_KEY, .key = key});
    }
}

/* Against a variable, lines follow the size; at one size, the learners' numeric keys. The strength
 * changes the objective, so it is followed only if no other key is swept. */
static lcs_status choose_along(builder *b, lcs_error *error) {
    lcs_query *query = b->query;
    const char **keys;
    size_t count = lcs_list_split(b->asked.along, query->pool, &keys);
    for (size_t k = 0; k < count; k++) {
        lcs_dimension along;
        LCS_TRY(lcs_dimension_find(query, keys[k], &along, error));
        if (along.type > LCS_ALONG_LEARNER_KEY)
            return LCS_FAIL(error, LCS_BAD_INPUT, "--along takes size or keys, not %s", keys[k]);
        hide(b, &along);
    }
    if (b->asked.along)
        return LCS_OK;
    b->follows_size = query->picked.sizes.count > 1 && !b->asked.average;
    if (b->follows_size)
        return LCS_OK;
    hide_learner_numbers(b, false);
    LCS_TRY(name_lines(b, error));
    if (distinct_names(b->names[1], query->picked.learners) == query->picked.learners.count)
        hide_learner_numbers(b, true);
    return LCS_OK;
}

static lcs_status choose_sizes(builder *b, lcs_error *error) {
    lcs_query *query = b->query;
    lcs_picks *sizes = &query->picked.sizes;
    double last = lcs_query_size(query, sizes->count - 1);
    b->which_sizes = "";
    if (b->asked.average && (b->follows_size || b->x.type == LCS_ALONG_ENTRY))
        return LCS_FAIL(error, LCS_BAD_INPUT, "--average needs a key or a variable for --x");
    if (b->follows_size)
        return LCS_OK;
    if (!b->asked.average && sizes->count > (b->asked.heat ? 1 : MOST_SIZES_AS_LINES)) {
        lcs_query_note(query,
                       "This is the largest size, %.0f; pick others with --where, or use "
                       "--average.",
                       last);
        *sizes = (lcs_picks){1, sizes->index + sizes->count - 1};
    }
    if (sizes->count == 1)
        b->which_sizes = lcs_pool_printf(query->pool, ", %.0f examples", last);
    else if (b->asked.average)
        b->which_sizes = lcs_pool_printf(query->pool, ", mean over sizes %.0f to %.0f",
                                         lcs_query_size(query, 0), last);
    return lcs_pool_check(query->pool, error);
}

static void choose_panels_and_band(builder *b) {
    const lcs_selection *picked = &b->query->picked;
    lcs_chart *asked = &b->asked;
    size_t learners = distinct_names(b->names[1], picked->learners);
    if (asked->panel == LCS_PANEL_AUTO)
        asked->panel = learners > MOST_LINES_A_PANEL && picked->sources.count <= 4
                           ? LCS_PANEL_BLOCK
                           : LCS_PANEL_SOURCE;
    size_t lines =
        asked->panel == LCS_PANEL_LEARNER ? distinct_names(b->names[0], picked->sources) : learners;
    lines *=
        LCS_MAX(asked->y_count, 1) * (b->follows_size || asked->average ? 1 : picked->sizes.count);
    if (asked->band == LCS_BAND_AUTO)
        asked->band = lines > MOST_BANDS ? LCS_BAND_NONE
                      : asked->mean      ? LCS_BAND_INTERVAL
                                         : LCS_BAND_QUARTILES;
    if (asked->heat)
        asked->band = LCS_BAND_NONE;
}

static lcs_status plan(builder *b, lcs_error *error) {
    lcs_query *query = b->query;
    lcs_figure *figure = b->figure;
    LCS_TRY(lcs_dimension_find(query, b->asked.x ? b->asked.x : "size", &b->x, error));
    hide(b, &b->x);
    if (b->asked.heat) {
        LCS_TRY(lcs_dimension_find(query, b->asked.heat, &b->up, error));
        if (b->up.type > LCS_ALONG_LEARNER_KEY || b->x.type == LCS_ALONG_VARIABLE ||
            b->asked.y_count > 1 || (b->up.type == b->x.type && b->up.key == b->x.key))
            return LCS_FAIL(error, LCS_BAD_INPUT,
                            "a heat map shows one variable over two different keys, as in "
                            "--x size --heat C");
        hide(b, &b->up);
        lcs_dimension_fit_scale(&b->up, query, !b->asked.log_given, &figure->y);
    }
    if (b->x.type == LCS_ALONG_VARIABLE)
        LCS_TRY(choose_along(b, error));
    else if (b->asked.along)
        return LCS_FAIL(error, LCS_BAD_INPUT, "--along applies only where --x is a variable");
    LCS_TRY(choose_sizes(b, error));
    LCS_TRY(name_lines(b, error));
    lcs_dimension_fit_scale(&b->x, query, !b->asked.log_given && !(figure->x.low <= 0), &figure->x);
    choose_panels_and_band(b);
    return LCS_OK;
}

static double bayes_level(const lcs_query *query, size_t source) {
    const lcs_measure *measure = &query->measure;
    double bayes = query->catalog->bayes_accuracy[source];
    if (measure->variable != LCS_ACCURACY || measure->combine >= LCS_COMBINE_SD)
        return NAN;
    return 100 * (measure->complement ? 1 - bayes : bayes);
}

static lcs_panel panel_of(const builder *b, lcs_place pair) {
    const char *source = b->names[0][pair.source], *learner = b->names[1][pair.learner];
    const char *first = b->asked.panel == LCS_PANEL_LEARNER && !b->asked.heat ? learner : source;
    const char *second = b->asked.heat ? learner
                         : b->asked.panel == LCS_PANEL_BLOCK
                             ? lcs_axis_block(&b->query->catalog->learners, pair.learner)
                             : "";
    return (lcs_panel){lcs_pool_printf(b->query->pool, "%s%s%s%s", first, *second ? ": " : "",
                                       second, b->which_sizes),
                       b->asked.heat ? NAN : bayes_level(b->query, pair.source)};
}

/* `size` is NaN unless each size has a line of its own. */
static const char *line_name(const builder *b, lcs_place pair, double size) {
    lcs_text name = {0};
    if (!b->asked.heat)
        lcs_text_add(&name, b->asked.panel == LCS_PANEL_LEARNER ? b->names[0][pair.source]
                                                                : b->names[1][pair.learner]);
    if (!isnan(size))
        lcs_text_printf(&name, ", %.0f examples", size);
    if (b->asked.y_count > 1)
        lcs_text_printf(&name, ": %s", b->query->measure.name);
    return lcs_text_keep(&name, b->query->pool);
}

static double position(const builder *b, const lcs_dimension *dimension, size_t column) {
    if (dimension->key)
        return lcs_dimension_key_at(dimension, b->blocks[Y].pair);
    if (dimension->type == LCS_ALONG_SIZE)
        return b->blocks[Y].sizes[column];
    if (dimension->type == LCS_ALONG_ENTRY)
        return (double)(b->query->measure.first + column % b->query->measure.count);
    lcs_description found = lcs_block_describe(b->query, &b->blocks[X], column);
    return lcs_chart_unit(&dimension->measure) * (b->asked.mean ? found.mean : found.median).value;
}

/* Its y is NaN if there is no point. */
static lcs_point point_at(builder *b, size_t column) {
    lcs_description found = lcs_block_describe(b->query, &b->blocks[Y], column);
    lcs_estimate centre = b->asked.mean ? found.mean : found.median;
    const lcs_extent bands[] = {[LCS_BAND_QUARTILES] = {found.q25, found.q75},
                                [LCS_BAND_INTERVAL] = {centre.low, centre.high},
                                [LCS_BAND_RANGE] = {found.min, found.max},
                                [LCS_BAND_NONE] = {NAN, NAN}};
    lcs_extent band = bands[found.count > 1 ? b->asked.band : LCS_BAND_NONE];
    double unit = lcs_chart_unit(&b->query->measure);
    lcs_point point = {.x = position(b, &b->x, column),
                       .y = unit * centre.value,
                       .low = unit * band.low,
                       .high = unit * band.high};
    if (found.count == 0)
        return point;
    b->fewest = LCS_MIN(b->fewest, found.count);
    b->most = LCS_MAX(b->most, found.count);
    if (b->asked.band == LCS_BAND_INTERVAL)
        lcs_query_note_too_few(b->query, found.count, !b->asked.mean);
    point.order = b->follows_size ? b->blocks[Y].sizes[column] : point.x;
    if (b->asked.heat) {
        point.heat = point.y;
        point.y = isnan(point.x) ? NAN : position(b, &b->up, column);
    }
    return point;
}

static lcs_status read_pair(builder *b, lcs_place pair, lcs_error *error) {
    lcs_query *query = b->query;
    size_t count = b->x.type == LCS_ALONG_VARIABLE ? 2 : 1;
    LCS_TRY(lcs_block_read(query, pair, &b->blocks[Y], error));
    if (count == 2) {
        lcs_measure y = query->measure;
        query->measure = b->x.measure;
        lcs_status status = lcs_block_read(query, pair, &b->blocks[X], error);
        query->measure = y;
        LCS_TRY(status);
        lcs_blocks_pair_cells(query, b->blocks, count);
    }
    for (size_t i = 0; i < count; i++) {
        lcs_block_by_replicate(query, &b->blocks[i]);
        if (b->asked.average)
            lcs_block_average(query, &b->blocks[i]);
    }
    return LCS_OK;
}

/* A heat map of a learner for which the key is not swept would be one stripe. */
static bool swept(const builder *b, const lcs_dimension *dimension, lcs_place pair) {
    if (dimension->type != LCS_ALONG_LEARNER_KEY)
        return true;
    lcs_picks picks = b->query->picked.learners;
    for (size_t i = 0; i < picks.count; i++)
        if (strcmp(b->names[1][picks.index[i]], b->names[1][pair.learner]) == 0 &&
            !lcs_coordinate_same(dimension->key, picks.index[i], pair.learner))
            return true;
    return false;
}

static lcs_status add_pair(builder *b, lcs_place pair, lcs_error *error) {
    if (b->asked.heat && !(swept(b, &b->up, pair) && swept(b, &b->x, pair))) {
        lcs_query_note(b->query, "Learners for which the key is not swept are left out.");
        return LCS_OK;
    }
    LCS_TRY(read_pair(b, pair, error));
    lcs_panel panel = panel_of(b, pair);
    lcs_series series = {line_name(b, pair, NAN), LCS_STROKE_CURVE};
    bool by_size = !b->follows_size && !*b->which_sizes;
    for (size_t c = 0; c < b->blocks[Y].curves.columns; c++) {
        if (by_size && c % lcs_measure_width(&b->query->measure) == 0)
            series.name = line_name(b, pair, b->blocks[Y].sizes[c]);
        lcs_point point = point_at(b, c);
        series.stroke = isnan(point.x) ? LCS_STROKE_LINE : LCS_STROKE_CURVE;
        if (!isnan(point.y))
            LCS_TRY(lcs_chart_add(b->query, b->figure, panel, series, point, error));
    }
    return LCS_OK;
}

static const char *caption(const builder *b) {
    static const char *const bands[] = {[LCS_BAND_QUARTILES] = "quartiles",
                                        [LCS_BAND_INTERVAL] = "intervals",
                                        [LCS_BAND_RANGE] = "the full range"};
    const lcs_query *query = b->query;
    lcs_text text = {0};
    if (b->most > 1) {
        lcs_text_add(&text, b->asked.mean ? "Mean of " : "Median of ");
        if (b->fewest < b->most)
            lcs_text_printf(&text, "%zu to ", b->fewest);
        lcs_text_printf(&text, "%zu %s", b->most,
                        b->blocks[Y].over_shuffles ? "shuffles of one seed" : "seeds");
    } else {
        lcs_text_add(&text, "One seed");
    }
    if (b->most > 1 && b->asked.band != LCS_BAND_NONE) {
        lcs_text_add(&text, "; bands show ");
        if (b->asked.band == LCS_BAND_INTERVAL)
            lcs_text_printf(&text, "%g%% ", 100 * query->level);
        lcs_text_add(&text, bands[b->asked.band]);
    }
    lcs_text_add(&text, query->tally.status[LCS_CELL_PENDING] ? "; partial results" : "");
    return lcs_text_keep(&text, query->pool);
}

static lcs_status add_variable(builder *b, lcs_text *label, lcs_error *error) {
    lcs_query *query = b->query;
    query->measure.apart = b->x.type == LCS_ALONG_ENTRY;
    if (lcs_measure_width(&query->measure) > 1 && b->asked.y_count > 1)
        return LCS_FAIL(error, LCS_BAD_INPUT, "--x %s takes one variable", b->asked.x);
    lcs_text_printf(label, "%s%s", label->length ? ", " : "", query->measure.title);
    LCS_TRY(lcs_block_create(query, &b->blocks[Y], error));
    if (b->x.type == LCS_ALONG_VARIABLE)
        LCS_TRY(lcs_block_create(query, &b->blocks[X], error));
    for (size_t pair = 0; pair < lcs_query_pairs(query); pair++)
        LCS_TRY(add_pair(b, lcs_query_pair(query, pair), error));
    return LCS_OK;
}

static lcs_status use_variable(const builder *b, size_t index, lcs_error *error) {
    lcs_query *query = b->query;
    if (b->asked.y_count == 0)
        return LCS_OK;
    return lcs_measure_find(query->catalog, b->asked.y[index], query->measure.combine, query->pool,
                            &query->measure, error);
}

lcs_status lcs_chart_make(lcs_query *query, lcs_chart chart, lcs_figure *figure, lcs_error *error) {
    builder b = {.query = query, .asked = chart, .figure = figure, .fewest = SIZE_MAX};
    LCS_TRY(use_variable(&b, 0, error));
    LCS_TRY(plan(&b, error));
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
    LCS_TRY(status);
    LCS_TRY(lcs_pool_check(query->pool, error));
    return lcs_chart_check(query, figure, error);
}
