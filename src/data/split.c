#include "data/split.h"

#include <gsl/gsl_sort_uint.h>
#include <math.h>

#include "core/random.h"
#include "data/stratify.h"

/* The first index of LCS_STREAM_FILE_ORDER. */
enum {
    ORDER_OF_ROWS,
    ORDER_OF_HOLDING_GROUPS,
    ORDER_OF_TRAINING_GROUPS,
    FIRST_HELD_GROUP
};

typedef struct {
    const lcs_labelled_matrix *file;
    lcs_split_rule rule;
    uint64_t seed;
    lcs_pool *pool;
    lcs_error *error;
} drawing;

static size_t held_share(lcs_split_rule rule, size_t rows) {
    /* Rounded up, but not by the error in a product such as 0.07 * 100. */
    return (size_t)ceil(rule.holdout * (double)rows * (1 - 1e-14));
}

static uint32_t *group_sizes(const lcs_matrix *matrix, size_t first_row, lcs_pool *pool) {
    uint32_t *sizes = LCS_NEW(pool, uint32_t, matrix->groups);
    for (size_t i = first_row; sizes && i < matrix->rows; i++)
        sizes[matrix->group[i]]++;
    return sizes;
}

/* Room for any group to be tested on, but for one that is most of the file. */
static size_t room_for_groups(const lcs_matrix *matrix, const uint32_t *sizes, size_t share) {
    size_t largest = 0;
    for (size_t g = 0; g < matrix->groups; g++)
        if (2 * (size_t)sizes[g] <= matrix->rows)
            largest = LCS_MAX(largest, sizes[g]);
    return largest ? LCS_MAX(share, largest) : matrix->rows;
}

static lcs_split_sizes measure_groups(const lcs_matrix *matrix, bool ordered, size_t held,
                                      const uint32_t *sizes) {
    if (!ordered) {
        held = room_for_groups(matrix, sizes, held);
        double units = (double)matrix->groups;
        double held_units = fmax(1, floor(units * (double)held / (double)matrix->rows));
        return (lcs_split_sizes){matrix->rows - held, held, units - held_units, held_units};
    }
    lcs_split_sizes measured = {.held_rows = held};
    for (size_t i = 0; i < matrix->rows - held; i++)
        measured.train_rows += sizes[matrix->group[i]] == 0;
    for (size_t g = 0; g < matrix->groups; g++)
        *(sizes[g] ? &measured.held_units : &measured.train_units) += 1;
    return measured;
}

lcs_status lcs_split_measure(const lcs_matrix *matrix, lcs_split_rule rule, lcs_split_sizes *sizes,
                             lcs_error *error) {
    size_t held = held_share(rule, matrix->rows), rest = matrix->rows - held;
    *sizes = (lcs_split_sizes){rest, held, (double)(matrix->group ? matrix->groups : rest),
                               (double)held};
    if (!matrix->group || held == 0)
        return LCS_OK;
    lcs_pool scratch = {0};
    const uint32_t *counted = group_sizes(matrix, rule.ordered ? rest : 0, &scratch);
    if (!counted)
        return lcs_out_of_memory(error);
    *sizes = measure_groups(matrix, rule.ordered, held, counted);
    lcs_pool_free(&scratch);
    return LCS_OK;
}

static lcs_status permute(const drawing *d, uint64_t purpose, uint32_t *items, size_t count) {
    const uint32_t *before = lcs_pool_copy(d->pool, items, count, sizeof *items);
    LCS_TRY(lcs_pool_check(d->pool, d->error));
    lcs_stream stream = lcs_stream_open(d->seed, LCS_STREAM_FILE_ORDER, purpose, 0);
    lcs_stream_permutation(&stream, items, count);
    for (size_t i = 0; i < count; i++)
        items[i] = before[items[i]];
    return LCS_OK;
}

static lcs_status order_rows(const drawing *d, uint32_t *rows, size_t count) {
    LCS_TRY(permute(d, ORDER_OF_ROWS, rows, count));
    if (!d->rule.stratify)
        return LCS_OK;
    uint16_t *class_of = LCS_NEW(d->pool, uint16_t, d->file->matrix.rows);
    LCS_TRY(lcs_pool_check(d->pool, d->error));
    for (size_t i = 0; i < d->file->matrix.rows; i++)
        class_of[i] = (uint16_t)lcs_labelled_class(d->file, i);
    return lcs_stratify(rows, count, class_of, d->file->classes, d->pool, d->error);
}

/* Rows, gathered by their groups. Those of group g are row[start[g]] up to row[start[g + 1]]. */
typedef struct {
    uint32_t *row, *start;
    uint32_t *order; /* of the groups that have rows */
    size_t count;
} gathering;

/* A group stands for the class of which it holds the largest part. */
static lcs_status stratify_groups(const drawing *d, gathering *groups) {
    const lcs_labelled_matrix *file = d->file;
    uint16_t *class_of = LCS_NEW(d->pool, uint16_t, file->matrix.groups);
    uint64_t *total = LCS_NEW(d->pool, uint64_t, file->classes);
    uint64_t *own = LCS_NEW(d->pool, uint64_t, file->classes);
    LCS_TRY(lcs_pool_check(d->pool, d->error));
    for (size_t i = 0; i < file->matrix.rows; i++)
        total[lcs_labelled_class(file, i)]++;
    for (size_t g = 0; g < file->matrix.groups; g++) {
        size_t best = 0;
        for (size_t i = groups->start[g]; i < groups->start[g + 1]; i++) {
            size_t k = lcs_labelled_class(file, groups->row[i]);
            if (++own[k] * total[best] > own[best] * total[k] || own[best] == 0)
                best = k;
        }
        for (size_t i = groups->start[g]; i < groups->start[g + 1]; i++)
            own[lcs_labelled_class(file, groups->row[i])] = 0;
        class_of[g] = (uint16_t)best;
    }
    return lcs_stratify(groups->order, groups->count, class_of, file->classes, d->pool, d->error);
}

static lcs_status order_groups(const drawing *d, uint64_t purpose, const uint32_t *rows,
                               size_t count, gathering *groups) {
    const lcs_matrix *matrix = &d->file->matrix;
    *groups = (gathering){LCS_NEW(d->pool, uint32_t, count),
                          LCS_NEW(d->pool, uint32_t, matrix->groups + 1),
                          LCS_NEW(d->pool, uint32_t, matrix->groups), 0};
    LCS_TRY(lcs_pool_check(d->pool, d->error));
    for (size_t i = 0; i < count; i++)
        groups->start[matrix->group[rows[i]]]++;
    for (size_t g = 0; g < matrix->groups; g++) {
        if (groups->start[g] > (g ? groups->start[g - 1] : 0))
            groups->order[groups->count++] = (uint32_t)g;
        groups->start[g + 1] += groups->start[g];
    }
    for (size_t i = count; i-- > 0;)
        groups->row[--groups->start[matrix->group[rows[i]]]] = rows[i];
    LCS_TRY(permute(d, purpose, groups->order, groups->count));
    return d->rule.stratify ? stratify_groups(d, groups) : LCS_OK;
}

/* Named groups arrive one after another, as they would if more were collected. Equal rows do not:
 * a prefix would then be a few rows many times over. */
static lcs_status order_training(const drawing *d, uint32_t *rows, size_t count) {
    LCS_TRY(order_rows(d, rows, count));
    if (!d->file->matrix.named_groups)
        return LCS_OK;
    gathering groups;
    LCS_TRY(order_groups(d, ORDER_OF_TRAINING_GROUPS, rows, count, &groups));
    for (const uint32_t *g = groups.order; g < groups.order + groups.count; g++)
        for (size_t i = groups.start[*g]; i < groups.start[*g + 1]; i++)
            *rows++ = groups.row[i];
    return LCS_OK;
}

/* Takes groups until one does not fit. Filling up with the small ones would test on too many of
 * them, and is done only while the room is half empty. */
static lcs_status hold_groups(const drawing *d, const uint32_t *all, size_t room, bool *held) {
    gathering groups;
    LCS_TRY(order_groups(d, ORDER_OF_HOLDING_GROUPS, all, d->file->matrix.rows, &groups));
    /* Stratifying puts the classes in the same turns for every seed. From a fixed start, a class
     * whose share of the room is under one group would always be held out, or never. */
    lcs_stream stream = lcs_stream_open(d->seed, LCS_STREAM_FILE_ORDER, FIRST_HELD_GROUP, 0);
    size_t start = d->rule.stratify ? lcs_stream_below(&stream, (uint32_t)groups.count) : 0;
    for (size_t i = 0, filled = 0; i < groups.count; i++) {
        size_t g = groups.order[(start + i) % groups.count],
               size = groups.start[g + 1] - groups.start[g];
        held[g] = filled + size <= room;
        filled += held[g] ? size : 0;
        if (!held[g] && size <= room && 2 * filled >= room)
            break;
    }
    return LCS_OK;
}

/* In an ordered split, the earlier rows of a group that is tested on go to neither side. */
static lcs_status part_groups(const drawing *d, size_t room, lcs_split_places *places) {
    const lcs_matrix *matrix = &d->file->matrix;
    bool *held = LCS_NEW(d->pool, bool, matrix->groups);
    *places = (lcs_split_places){.train = places->train, .held = LCS_NEW(d->pool, uint32_t, room)};
    LCS_TRY(lcs_pool_check(d->pool, d->error));
    size_t first_held = d->rule.ordered ? matrix->rows - room : 0;
    for (size_t i = first_held; d->rule.ordered && i < matrix->rows; i++)
        held[matrix->group[i]] = true;
    if (!d->rule.ordered)
        LCS_TRY(hold_groups(d, places->train, room, held));
    for (uint32_t i = 0; i < matrix->rows; i++) {
        if (!held[matrix->group[i]])
            places->train[places->train_count++] = i;
        else if (i >= first_held)
            places->held[places->held_count++] = i;
    }
    return LCS_OK;
}

lcs_status lcs_split_draw(const lcs_labelled_matrix *file, lcs_split_rule rule, uint64_t seed,
                          lcs_pool *pool, lcs_split_places *places, lcs_error *error) {
    const drawing d = {file, rule, seed, pool, error};
    size_t rows = file->matrix.rows;
    lcs_split_sizes sizes;
    LCS_TRY(lcs_split_measure(&file->matrix, rule, &sizes, error));
    uint32_t *all = LCS_NEW(pool, uint32_t, rows);
    LCS_TRY(lcs_pool_check(pool, error));
    for (uint32_t i = 0; i < rows; i++)
        all[i] = i;
    *places = (lcs_split_places){all, all + sizes.train_rows, sizes.train_rows, sizes.held_rows};
    if (!file->matrix.group)
        return order_rows(&d, all, rule.ordered ? sizes.train_rows : rows);
    if (sizes.held_rows > 0)
        LCS_TRY(part_groups(&d, sizes.held_rows, places));
    LCS_TRY(order_training(&d, places->train, places->train_count));
    places->train_count = sizes.train_rows;
    return LCS_OK;
}

/* The classes that a label may flip to. One that only a test file has must not reach a model,
 * but of two classes a flip can only go to the other. */
typedef struct {
    uint16_t *classes, *place_of;
    uint32_t count;
} flips;

static flips list_flips(const lcs_labelled_matrix *file, lcs_pool *pool) {
    flips list = {LCS_NEW(pool, uint16_t, file->classes), LCS_NEW(pool, uint16_t, file->classes),
                  0};
    for (size_t i = 0; !pool->failed && i < file->matrix.rows; i++)
        list.place_of[lcs_labelled_class(file, i)] = 1;
    for (size_t k = 0; !pool->failed && k < file->classes; k++) {
        if (list.place_of[k] || file->classes == 2) {
            list.place_of[k] = (uint16_t)list.count;
            list.classes[list.count++] = (uint16_t)k;
        }
    }
    return list;
}

/* Keyed by the row's place in the file, so that it flips at every size or at none. */
static void add_noise(const drawing *d, flips list, size_t place, lcs_row *row) {
    lcs_stream stream = lcs_stream_open(d->seed, LCS_STREAM_FILE_NOISE, place, 0);
    if (lcs_stream_uniform(&stream) < d->rule.noise) {
        size_t step = 1 + lcs_stream_below(&stream, list.count - 1);
        row->label = lcs_label_of_class(
            list.classes[(list.place_of[lcs_row_class(row)] + step) % list.count]);
    }
}

static lcs_status take_rows(const drawing *d, lcs_split_places places, lcs_split *split) {
    const lcs_labelled_matrix *file = d->file;
    size_t size = places.train_count;
    if (d->rule.file_order) {
        gsl_sort_uint(places.train, 1, size);
        gsl_sort_uint(places.held, 1, places.held_count);
    }
    lcs_row *rows = LCS_NEW(d->pool, lcs_row, size + places.held_count);
    uint32_t *groups = file->matrix.group ? LCS_NEW(d->pool, uint32_t, size) : NULL;
    const uint32_t *times =
        d->rule.ordered ? lcs_pool_copy(d->pool, places.train, size, sizeof *times) : NULL;
    flips list = d->rule.noise > 0 ? list_flips(file, d->pool) : (flips){0};
    LCS_TRY(lcs_pool_check(d->pool, d->error));
    for (size_t i = 0; i < size; i++) {
        rows[i] = lcs_labelled_row(file, places.train[i]);
        if (list.count > 1)
            add_noise(d, list, places.train[i], &rows[i]);
        if (groups)
            groups[i] = file->matrix.group[places.train[i]];
    }
    for (size_t i = 0; i < places.held_count; i++)
        rows[size + i] = lcs_labelled_row(file, places.held[i]);
    *split = (lcs_split){{rows, size, file->features},
                         {rows + size, places.held_count, file->features},
                         groups,
                         times};
    return LCS_OK;
}

lcs_status lcs_split_rows(const lcs_labelled_matrix *file, lcs_split_rule rule, uint64_t seed,
                          size_t size, lcs_pool *pool, lcs_split *split, lcs_error *error) {
    lcs_pool scratch = {0};
    lcs_split_places places;
    lcs_status status = lcs_split_draw(file, rule, seed, &scratch, &places, error);
    places.train_count = size;
    if (status == LCS_OK)
        status = take_rows(&(drawing){file, rule, seed, pool, error}, places, split);
    lcs_pool_free(&scratch);
    return status;
}
