#include "source/file_sample.h"

#include <gsl/gsl_sort_uint.h>

#include "core/encoding.h"
#include "core/random.h"

lcs_split_rule lcs_file_split_rule(const lcs_source *source) {
    const lcs_config *config = source->config;
    bool holds_none = lcs_config_given(config, "test") ||
                      (source->single_fit && !lcs_config_given(config, "holdout"));
    lcs_split_rule rule = {.holdout = holds_none ? 0 : lcs_config_number(config, "holdout"),
                           .ordered = lcs_config_is(config, "split", "ordered")};
    lcs_pool pool = {0};
    const char *where = lcs_plain_string(lcs_config_text(config, "test_where"), &pool);
    const char *equals = where ? strchr(where, '=') : NULL;
    rule.by_site = equals;
    rule.site = equals ? lcs_site_hash(lcs_span_trimmed(equals + 1, where + strlen(where))) : 0;
    lcs_pool_free(&pool);
    return rule;
}

lcs_split_rule lcs_file_stratified_rule(const lcs_source *source, lcs_pool *pool) {
    lcs_split_rule rule = lcs_file_split_rule(source);
    if (lcs_config_flag(source->config, "stratify"))
        rule.strata = source->task->strata(&lcs_file_data(source)->part[LCS_TRAIN_PART], pool);
    return rule;
}

/* Held-out rows must add no feature to sparse text, and no level to a category. */
static lcs_status find_features(const lcs_labelled_data *data, lcs_split_places places,
                                lcs_sample *sample, lcs_error *error) {
    const lcs_labelled_matrix *file = &data->part[LCS_TRAIN_PART];
    lcs_features *features = &sample->features;
    if (data->parsed->schema.open_ended && places.held_count > 0) {
        size_t most = 1;
        for (size_t i = 0; i < places.train_count && most < features->count; i++) {
            lcs_row row = lcs_labelled_row(file, places.train[i]);
            while (row.length > 0 && lcs_row_value(&row, row.length - 1) == 0)
                row.length--;
            most = row.length ? LCS_MAX(most, lcs_row_feature(&row, row.length - 1) + 1) : most;
        }
        features->count = most;
    }
    if (!features->of || lcs_features_coded_count(*features) == features->count)
        return LCS_OK;
    lcs_feature *of = lcs_pool_copy(&sample->pool, features->of, features->count, sizeof *of);
    bool *trained = LCS_NEW(&sample->pool, bool, lcs_features_coded_count(*features));
    LCS_TRY(lcs_pool_check(&sample->pool, error));
    for (size_t i = 0; i < places.train_count; i++) {
        lcs_row row = lcs_labelled_row(file, places.train[i]);
        for (size_t j = 0, k = 0; j < features->count; j++) {
            double value = lcs_row_next_value(&row, j, &k);
            if (of[j].type == LCS_FEATURE_CATEGORY)
                trained[features->slot[j] + (size_t)value] = true;
        }
    }
    for (size_t j = 0; j < features->count; j++)
        of[j].trained = of[j].type == LCS_FEATURE_CATEGORY ? trained + features->slot[j] : NULL;
    features->of = of;
    return LCS_OK;
}

static uint32_t first_of_its_time(const lcs_matrix *matrix, uint32_t row) {
    for (uint32_t low = 0; matrix->time && low < row;) {
        uint32_t middle = low + (row - low) / 2;
        if (matrix->time[middle] < matrix->time[row])
            low = middle + 1;
        else
            row = middle;
    }
    return row;
}

static lcs_status take_rows(const lcs_source *source, lcs_split_places places, size_t size,
                            lcs_sample *sample, lcs_error *error) {
    const lcs_labelled_data *data = lcs_file_data(source);
    lcs_labelled_matrix file = data->part[LCS_TRAIN_PART];
    size_t width = file.features;
    file.features = sample->features.count;
    lcs_pool *pool = &sample->pool;
    lcs_row *rows = LCS_NEW(pool, lcs_row, size + places.held_count);
    uint32_t *groups = file.matrix.group ? LCS_NEW(pool, uint32_t, size) : NULL;
    uint32_t *times = lcs_file_split_rule(source).ordered ? LCS_NEW(pool, uint32_t, size) : NULL;
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t i = 0; i < size; i++) {
        rows[i] = lcs_row_within(lcs_labelled_row(&file, places.train[i]), file.features);
        if (times)
            times[i] = first_of_its_time(&file.matrix, places.train[i]);
        if (groups)
            groups[i] = file.matrix.group[places.train[i]];
    }
    for (size_t i = 0; i < places.held_count; i++)
        rows[size + i] = lcs_labelled_row(&file, places.held[i]);
    sample->train = (lcs_rows){rows, size, file.features};
    sample->test = (lcs_rows){rows + size, places.held_count, width};
    sample->groups = groups;
    sample->times = times;
    if (data->part[LCS_TEST_PART].matrix.rows == 0)
        return LCS_OK;
    return lcs_labelled_rows(&data->part[LCS_TEST_PART], pool, &sample->test, error);
}

/* Moves every feature down by one, and the first to `last`. */
static lcs_status drop_index_zero(lcs_rows rows, size_t last, lcs_pool *pool, lcs_error *error) {
    size_t room = 0;
    for (size_t i = 0; i < rows.count; i++)
        room += rows.row[i].length;
    lcs_matrix moved = {.values = LCS_NEW(pool, double, room),
                        .index = LCS_NEW(pool, uint32_t, room)};
    LCS_TRY(lcs_pool_check(pool, error));
    for (lcs_row *row = (lcs_row *)rows.row; row < rows.row + rows.count; row++) {
        size_t start = moved.stored, k = 0;
        double zeroth = lcs_row_next_value(row, 0, &k);
        for (; k < row->length; k++)
            lcs_matrix_put(&moved, (uint32_t)lcs_row_feature(row, k) - 1, lcs_row_value(row, k));
        lcs_matrix_put(&moved, (uint32_t)last, zeroth);
        size_t length = moved.stored - start;
        bool is_full = length == rows.features && moved.index[moved.stored - 1] == length - 1;
        lcs_row_set_values(row, moved.values + start, is_full ? NULL : moved.index + start, length);
    }
    return LCS_OK;
}

/* Where held-out rows alone made the features count from 0, they count from 1 again. */
static lcs_status settle_first_index(const lcs_source *source, lcs_split_places places,
                                     lcs_sample *sample, lcs_error *error) {
    const lcs_labelled_data *data = lcs_file_data(source);
    bool unused = data->parsed->schema.open_ended && data->parsed->schema.first_index == 0 &&
                  places.held_count > 0 && sample->features.count > 1 &&
                  lcs_config_is(source->config, "first_index", "auto");
    for (size_t i = 0; unused && i < places.train_count; i++) {
        lcs_row row = lcs_labelled_row(&data->part[LCS_TRAIN_PART], places.train[i]);
        unused = lcs_row_next_value(&row, 0, &(size_t){0}) == 0;
    }
    if (!unused)
        return LCS_OK;
    sample->train.features = --sample->features.count;
    uint32_t *slot = LCS_NEW(&sample->pool, uint32_t, sample->features.count);
    for (uint32_t j = 0; slot && j < sample->features.count; j++)
        slot[j] = j + 1;
    sample->features.slot = slot;
    LCS_TRY(drop_index_zero(sample->train, 0, &sample->pool, error));
    return drop_index_zero(sample->test, sample->test.features - 1, &sample->pool, error);
}

/* A row or group is in one part for every seed: at random, or in time order with its neighbours. */
static lcs_status deal_parts(const lcs_source *source, lcs_split_places places, lcs_sample *sample,
                             lcs_pool *scratch, lcs_error *error) {
    bool held = places.held_count > 0, ordered = source->facts[LCS_FACT_SERIAL_FACTOR] > 0;
    const lcs_matrix *matrix =
        &lcs_file_data(source)->part[held ? LCS_TRAIN_PART : LCS_TEST_PART].matrix;
    size_t units = matrix->group ? matrix->groups : matrix->rows, count = sample->test.count;
    uint32_t *turn = LCS_NEW(scratch, uint32_t, units), met = 0;
    uint8_t *parts = LCS_NEW(&sample->pool, uint8_t, count);
    LCS_TRY(lcs_pool_check(scratch, error));
    LCS_TRY(lcs_pool_check(&sample->pool, error));
    lcs_stream stream = lcs_stream_open(0, LCS_STREAM_PARTS, 0, 0);
    if (!ordered)
        lcs_stream_permutation(&stream, turn, units);
    for (size_t i = 0; i < count; i++) {
        size_t row = held ? places.held[i] : i, unit = matrix->group ? matrix->group[row] : row;
        if (ordered && turn[unit] == 0)
            turn[unit] = ++met;
        size_t run = (size_t)((turn[unit] - 0.5) * ordered * LCS_ROW_PARTS /
                              source->facts[LCS_FACT_TEST_UNITS]);
        parts[i] = (uint8_t)((ordered ? run : turn[unit]) % LCS_ROW_PARTS);
    }
    sample->test_parts = parts;
    return LCS_OK;
}

static lcs_status draw_in(lcs_pool *scratch, const lcs_source *source, size_t size,
                          lcs_sample *sample, lcs_error *error) {
    const lcs_labelled_data *data = lcs_file_data(source);
    lcs_noise noise = {&data->part[LCS_TRAIN_PART], .seed = sample->seed,
                       .chance = lcs_config_number(source->config, "noise")};
    lcs_split_rule rule = lcs_file_stratified_rule(source, scratch);
    LCS_TRY(lcs_pool_check(scratch, error));
    LCS_TRY(lcs_split_draw(&noise.file->matrix, rule, sample->seed, scratch, &noise.places, error));
    if (source->file_order) {
        gsl_sort_uint(noise.places.train, 1, noise.places.train_count);
        gsl_sort_uint(noise.places.held, 1, noise.places.held_count);
    }
    LCS_TRY(find_features(data, noise.places, sample, error));
    LCS_TRY(take_rows(source, noise.places, size, sample, error));
    LCS_TRY(settle_first_index(source, noise.places, sample, error));
    if (!source->single_fit)
        LCS_TRY(deal_parts(source, noise.places, sample, scratch, error));
    return noise.chance > 0
               ? source->task->add_noise(&noise, (lcs_row *)sample->train.row, size, scratch, error)
               : LCS_OK;
}

lcs_status lcs_file_draw(const lcs_source *source, size_t size, lcs_sample *sample,
                         lcs_error *error) {
    lcs_pool scratch = {0};
    lcs_status status = draw_in(&scratch, source, size, sample, error);
    lcs_pool_free(&scratch);
    return status;
}
