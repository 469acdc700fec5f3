#include "analysis/select/curve_set.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "result/imported.h"

static size_t parts_variable(const lcs_query *query, bool old) {
    const lcs_catalog *catalog = query->catalog;
    return lcs_catalog_parts_of(catalog, catalog->variables[query->quantity.variable].name, old);
}

static bool stores_parts(const lcs_query *query) {
    return parts_variable(query, false) != LCS_ABSENT || parts_variable(query, true) != LCS_ABSENT;
}

static size_t stated_variable(const lcs_query *query) {
    char name[128];
    snprintf(name, sizeof name, "%s" LCS_STDERR_SUFFIX,
             query->catalog->variables[query->quantity.variable].name);
    return lcs_catalog_variable(query->catalog, name);
}

lcs_status lcs_curve_set_create(lcs_query *query, lcs_curve_set *set, lcs_error *error) {
    const lcs_selection *picked = &query->picked;
    lcs_pool *pool = query->pool;
    size_t rows = picked->seeds.count * picked->shuffles.count;
    size_t width = lcs_quantity_width(&query->quantity), columns = picked->sizes.count * width;
    size_t curves = picked->seeds.count > 1 ? picked->seeds.count : rows;
    size_t parts = stores_parts(query) ? LCS_PART_DEPTH : 0;
    bool stated = rows == 1 && width == 1 && stated_variable(query) != LCS_ABSENT;
    *set = (lcs_curve_set){.cells = {rows, columns, LCS_NEW(pool, double, rows *columns)},
                           .unconverged = LCS_NEW(pool, size_t, picked->sizes.count),
                           .large_gaps = LCS_NEW(pool, size_t, picked->sizes.count),
                           .skipped = LCS_NEW(pool, bool, picked->sizes.count),
                           .anchors = LCS_NEW(pool, double, rows *width),
                           .parts = LCS_NEW(pool, double, rows *parts *columns),
                           .anchor_parts = LCS_NEW(pool, double, rows *parts),
                           .stated = stated ? LCS_NEW(pool, double, columns) : NULL,
                           .sizes = LCS_NEW(pool, double, columns),
                           .scratch = LCS_NEW(pool, double, rows)};
    for (size_t l = 0; l < LCS_LAYERS; l++) {
        size_t depth = l == LCS_SEED_PARTS || l == LCS_TRAINING_PARTS ? parts : 1;
        set->curves.layer[l].values = LCS_NEW(pool, double, curves *depth *columns);
    }
    if (query->quantity.count > 1 && !query->quantity.apart)
        lcs_query_note(query, "axis_averaged",
                       "%s is averaged over its last axis; for one entry write %s[1].",
                       query->quantity.name, query->quantity.name);
    return lcs_pool_check(pool, error);
}

/* The largest size that is at most half of the rows, or else the smallest that is not all. */
static size_t anchor_of(const lcs_query *query, lcs_place pair, double rows) {
    const lcs_whole_axis *sizes = &query->catalog->sizes;
    const bool *used = query->sampling[pair.source].has_size;
    size_t anchor = LCS_ABSENT;
    for (size_t k = 0; k < sizes->count && (double)sizes->values[k] < rows - 0.5; k++)
        if (used[k] && (anchor == LCS_ABSENT || 2 * (double)sizes->values[k] <= rows + 0.5))
            anchor = k;
    return anchor;
}

static lcs_status choose_design(lcs_query *query, lcs_curve_set *set, size_t *anchor,
                                lcs_error *error) {
    lcs_sampling *sampling = &query->sampling[set->pair.source];
    if (!sampling->known)
        LCS_TRY(lcs_sampling_find(query->result, set->pair.source, query->pool, sampling, error));
    query->scope.files |= sampling->is_file;
    set->design = query->this_file ? (lcs_design){.stated_splits = sampling->stated_splits}
                                   : lcs_sampling_design(sampling, &query->quantity);
    if (!sampling->is_file && query->quantity.is_tested && query->quantity.is_fraction)
        set->design.better = lcs_quantity_sign(&query->quantity);
    set->has_parts = set->design.shares_rows && query->quantity.is_tested && stores_parts(query);
    set->has_training = set->design.shares_rows && set->design.split_ratio == 0;
    set->pool_rows = sampling->train_rows +
                     (sampling->fixed_test || isnan(sampling->test_rows) ? 0 : sampling->test_rows);
    *anchor = set->design.shares_rows ? anchor_of(query, set->pair, set->pool_rows) : LCS_ABSENT;
    set->anchor_size = *anchor == LCS_ABSENT ? NAN : (double)query->catalog->sizes.values[*anchor];
    set->design.anchor_ratio = set->anchor_size / (set->pool_rows - set->anchor_size);
    set->design.same_training = set->has_training && *anchor == LCS_ABSENT;
    return LCS_OK;
}

static void note_design(lcs_query *query, const lcs_curve_set *set) {
    const lcs_sampling *sampling = &query->sampling[set->pair.source];
    if (set->design.same_training && (set->cells.rows > 1 || set->stated)) {
        lcs_query_note(query, "same_training_rows",
                       "Every seed may have trained on the same rows, so their luck is not "
                       "known, and there is no interval and no test. Add a size of at most "
                       "half of them, or use --this-file.");
        return;
    }
    if (query->picked.seeds.count < 2 && !set->stated)
        return;
    if (!sampling->is_file && !query->this_file &&
        !strcmp(query->catalog->sources.coordinates[0].texts[set->pair.source], LCS_IMPORTED_KIND))
        lcs_query_note(query, "seeds_taken_as_independent",
                       "The imported seeds count as independent samples. If they are splits "
                       "of one data set, intervals are about that set alone; for its "
                       "population, import with --holdout or --test-rows.");
    if (!set->design.fixed_test || isnan(set->design.bound_trials) || set->has_parts)
        return;
    lcs_query_note(query, "binomial_bound",
                   "The luck of the fixed test rows is taken from a binomial bound, which is wide "
                   "for a difference%s.",
                   lcs_catalog_is_imported(query->catalog)
                       ? ""
                       : "; a fresh run stores what gives narrower intervals");
    if (sampling->rare_share_guessed && query->quantity.variable != LCS_ACCURACY)
        lcs_query_note(query, "no_class_counts",
                       "The file has no class counts, so that bound takes the rarer class "
                       "to be as small as the least error.");
}

/* With two or so rows of a class to train on, the file's own count of them decides the model. And a
 * loss leaps where a training set lacks the class, which all the seeds may have missed. */
static bool has_few_rare_rows(const lcs_query *query, const lcs_curve_set *set, size_t size) {
    const lcs_sampling *sampling = &query->sampling[set->pair.source];
    double rows = (double)query->catalog->sizes.values[size];
    double lacking = pow(1 - sampling->rare_share, rows);
    return (set->design.scarce_class && rows * sampling->rare_share < 3) ||
           (set->design.is_unbounded && !sampling->stratified && !sampling->rare_share_guessed &&
            lacking > 0.02 && lacking * (double)query->picked.seeds.count < 5);
}

/* Takes the cell's parts into a column of `parts`, and leaves NaN there if it has none. Old parts
 * cut through groups, whose rows would then pass for independent. */
static void take_parts(const lcs_query *query, const lcs_curve_set *set, const size_t variables[2],
                       size_t size, size_t index, double *parts, size_t stride) {
    double *const *values = query->window.values;
    double entries[LCS_PART_DEPTH] = {NAN};
    if (variables[0] != LCS_ABSENT) {
        memcpy(entries, values[variables[0]] + index * LCS_INFLUENCE_WIDTH,
               LCS_INFLUENCE_WIDTH * sizeof(double));
        entries[LCS_EXTREME_ROW] += has_few_rare_rows(query, set, size) ? INFINITY : 0;
        entries[LCS_PART_COUNT] = LCS_ROW_PARTS;
    }
    if (isnan(entries[0]) && variables[1] != LCS_ABSENT &&
        !query->sampling[set->pair.source].grouped) {
        const double *scores = values[variables[1]] + index * LCS_OLD_PARTS;
        double mean = gsl_stats_mean(scores, 1, LCS_OLD_PARTS);
        for (size_t p = 0; p < LCS_PART_COUNT; p++)
            entries[p] = p < LCS_OLD_PARTS ? (scores[p] - mean) / LCS_OLD_PARTS : 0;
        entries[LCS_PART_COUNT] = LCS_OLD_PARTS;
    }
    for (size_t p = 0; p < LCS_PART_DEPTH; p++)
        parts[p * stride] = isnan(entries[0]) ? NAN : entries[p];
}

static void count_cell(lcs_query *query, lcs_curve_set *set, lcs_place place, size_t k,
                       size_t index, bool blank) {
    const lcs_cells *window = &query->window;
    size_t which = place.source * query->catalog->learners.count + place.learner;
    lcs_blank_cells *blanks = &query->blanks[query->quantity.variable];
    if (blank && !blanks->counted[which] && !query->quantity.is_choice &&
        lcs_cell_has_result(window->status[index])) {
        blanks->cells++;
        blanks->seeds[place.seed] = true;
    }
    bool large_gap = window->values[LCS_GAP][index] > LCS_LARGE_GAP;
    set->unconverged[k] += window->status[index] == LCS_CELL_UNCONVERGED;
    set->large_gaps[k] += large_gap;
    set->skipped[k] &= window->status[index] == LCS_CELL_SKIPPED;
    lcs_tally_add(&set->tally, window, index);
    if (query->counted[which])
        return;
    lcs_tally_add(&query->tally, window, index);
    if (large_gap && query->large_gaps++ == 0)
        query->first_large_gap = place;
}

static lcs_status read_row(lcs_query *query, lcs_curve_set *set, size_t row, size_t anchor,
                           lcs_error *error) {
    size_t sizes = query->picked.sizes.count, width = lcs_quantity_width(&query->quantity), index;
    const size_t parts[] = {parts_variable(query, false), parts_variable(query, true)};
    size_t stated = set->stated ? stated_variable(query) : LCS_ABSENT;
    lcs_place place = lcs_query_place(query, set->pair, row * sizes);
    for (size_t k = 0; k < sizes; k++) {
        place.size = query->picked.sizes.index[k];
        LCS_TRY(lcs_query_read(query, place, &index, error));
        double *numbers = lcs_value_matrix_row(&set->cells, row) + k * width;
        lcs_quantity_take(&query->quantity, query->catalog, &query->window, index, numbers);
        count_cell(query, set, place, k, index, !lcs_has_number(numbers, width, 1));
        if (set->has_parts)
            take_parts(query, set, parts, place.size, index,
                       set->parts + row * LCS_PART_DEPTH * sizes + k, sizes);
        if (set->stated)
            set->stated[k] = query->window.values[stated][index];
    }
    for (size_t i = 0; i < width; i++)
        set->anchors[row * width + i] = NAN;
    if (anchor == LCS_ABSENT)
        return LCS_OK;
    place.size = anchor;
    LCS_TRY(lcs_query_read(query, place, &index, error));
    lcs_quantity_take(&query->quantity, query->catalog, &query->window, index,
                      set->anchors + row * width);
    if (set->has_parts)
        take_parts(query, set, parts, anchor, index, set->anchor_parts + row * LCS_PART_DEPTH, 1);
    return LCS_OK;
}

lcs_status lcs_curve_set_read(lcs_query *query, lcs_place pair, lcs_curve_set *set,
                              lcs_error *error) {
    size_t which = pair.source * query->catalog->learners.count + pair.learner, anchor;
    set->pair = pair;
    set->tally = (lcs_tally){0};
    for (size_t k = 0; k < query->picked.sizes.count; k++) {
        set->unconverged[k] = set->large_gaps[k] = 0;
        set->skipped[k] = true;
    }
    LCS_TRY(choose_design(query, set, &anchor, error));
    for (size_t row = 0; row < set->cells.rows; row++)
        LCS_TRY(read_row(query, set, row, anchor, error));
    size_t values = set->cells.rows * set->cells.columns;
    set->has_parts = set->has_parts && lcs_has_number(set->parts, values * LCS_PART_DEPTH, 1);
    if (query->shows_intervals && lcs_has_number(set->cells.values, values, 1))
        note_design(query, set);
    query->counted[which] = query->blanks[query->quantity.variable].counted[which] = true;
    return LCS_OK;
}

bool lcs_curve_set_skipped(const lcs_query *query, const lcs_curve_set *set) {
    return set->tally.status[LCS_CELL_SKIPPED] == lcs_query_pair_cells(query) ||
           (query->quantity.is_choice &&
            !lcs_has_number(set->cells.values, set->cells.rows * set->cells.columns, 1));
}

size_t lcs_curve_set_large_gaps(const lcs_query *query, const lcs_curve_set *set) {
    size_t total = 0;
    for (size_t k = 0; k < query->picked.sizes.count; k++)
        total += set->large_gaps[k];
    return total;
}

void lcs_curve_sets_pair_cells(lcs_query *query, lcs_curve_set *sets, size_t count) {
    bool dropped = false;
    for (size_t i = 0; i < sets->cells.rows * sets->cells.columns; i++) {
        size_t having = 0;
        for (size_t b = 0; b < count; b++)
            having += isnan(sets[b].cells.values[i]) ? 0U : 1U;
        for (size_t b = 0; having > 0 && having < count && b < count; b++) {
            sets[b].cells.values[i] = NAN;
            dropped = true;
        }
    }
    if (dropped)
        lcs_query_note(query, "unpaired_cells",
                       "Cells that lack a counterpart to be paired with are left out.");
}
