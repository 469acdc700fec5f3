#include "read/arrays.h"

#include <math.h>
#include <stdlib.h>

#include "core/number.h"
#include "read/field.h"
#include "table/limits.h"
#include "task/classes.h"

typedef struct {
    uint32_t feature;
    double value;
} entry;

typedef struct {
    lcs_frame *frame;
    const lcs_arrays *arrays;
    entry *entries; /* of the row at hand */
    size_t entry_count;
    lcs_cell **level_cells; /* for each column of a category or of text */
    lcs_decoder decoder;
    lcs_text scratch;
} conversion;

static lcs_status check_vector(const lcs_array *array, const char *name, size_t rows,
                               const char *unit, lcs_error *error) {
    if (!array->items || (array->rows == rows && array->columns == 1))
        return LCS_OK;
    return LCS_FAIL(error, LCS_BAD_INPUT,
                    "%s is %zu by %zu, but must hold one value for each of the %zu %s", name,
                    array->rows, array->columns, rows, unit);
}

static lcs_status check_shapes(const lcs_reader *reader, const lcs_arrays *arrays, size_t most,
                               lcs_error *error) {
    if (arrays->features == 0 || arrays->features > most)
        return LCS_FAIL(error, LCS_BAD_INPUT, "X has %zu columns, but must have from 1 to %zu",
                        arrays->features, most);
    if (!lcs_array_is_numeric(arrays->dense.items ? &arrays->dense : &arrays->values))
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "X holds text; convert it with astype(float), or save the table as CSV");
    if (!arrays->side[LCS_SIDE_LABEL].items && !reader->labels_optional && most > LCS_MAX_COLUMNS)
        return LCS_FAIL(error, LCS_BAD_INPUT, "there is no array y; add the labels by that name");
    LCS_TRY(check_vector(&arrays->names, "columns", arrays->features, "columns of X", error));
    return check_vector(&arrays->types, "types", arrays->features, "columns of X", error);
}

static lcs_status fail_on_sparse(lcs_error *error) {
    return LCS_FAIL(error, LCS_BAD_INPUT,
                    "data, indices and indptr do not make a sparse matrix of this shape; save "
                    "those of X.tocsr()");
}

static bool is_whole_type(const lcs_array *array) {
    return array->items && (array->kind == 'i' || array->kind == 'u') && array->columns == 1;
}

static lcs_status find_longest_row(const lcs_arrays *arrays, size_t *longest, lcs_error *error) {
    *longest = arrays->dense.items ? arrays->features : 0;
    if (arrays->dense.items)
        return LCS_OK;
    if (!is_whole_type(&arrays->indices) || !is_whole_type(&arrays->starts) ||
        arrays->starts.rows != arrays->rows + 1 || arrays->values.columns != 1 ||
        arrays->indices.rows != arrays->values.rows || lcs_array_number(&arrays->starts, 0) != 0)
        return fail_on_sparse(error);
    for (size_t i = 0; i < arrays->rows; i++) {
        double start = lcs_array_number(&arrays->starts, i);
        double end = lcs_array_number(&arrays->starts, i + 1);
        if (end < start || end > (double)arrays->values.rows)
            return fail_on_sparse(error);
        *longest = LCS_MAX(*longest, (size_t)(end - start));
    }
    return LCS_OK;
}

static int by_feature(const void *a, const void *b) {
    const entry *x = a, *y = b;
    return (x->feature > y->feature) - (x->feature < y->feature);
}

static lcs_status take_sparse_row(conversion *c, size_t row, lcs_error *error) {
    const lcs_arrays *arrays = c->arrays;
    size_t start = (size_t)lcs_array_number(&arrays->starts, row);
    size_t count = (size_t)lcs_array_number(&arrays->starts, row + 1) - start;
    bool rising = true;
    for (size_t k = 0; k < count; k++) {
        double feature = lcs_array_number(&arrays->indices, start + k);
        if (feature < 0 || feature >= (double)arrays->features)
            return fail_on_sparse(error);
        c->entries[k] = (entry){(uint32_t)feature, lcs_array_number(&arrays->values, start + k)};
        rising &= k == 0 || c->entries[k - 1].feature <= c->entries[k].feature;
    }
    if (!rising)
        qsort(c->entries, count, sizeof *c->entries, by_feature);
    c->entry_count = 0;
    for (size_t k = 0; k < count; k++) {
        if (k > 0 && c->entries[c->entry_count - 1].feature == c->entries[k].feature)
            c->entries[c->entry_count - 1].value += c->entries[k].value;
        else
            c->entries[c->entry_count++] = c->entries[k];
    }
    return LCS_OK;
}

static double dense_value(const lcs_array *dense, size_t row, size_t j) {
    return lcs_array_number(dense,
                            dense->by_columns ? j * dense->rows + row : row * dense->columns + j);
}

static void take_dense_row(conversion *c, size_t row) {
    c->entry_count = c->arrays->features;
    for (size_t j = 0; j < c->entry_count; j++)
        c->entries[j] = (entry){(uint32_t)j, dense_value(&c->arrays->dense, row, j)};
}

static lcs_status take_text(conversion *c, const lcs_array *array, const char *name, size_t i,
                            lcs_span *text, lcs_error *error) {
    *text = array->items ? lcs_array_text(array, i, &c->decoder, &c->scratch) : lcs_span_of("");
    if (!c->scratch.failed)
        return LCS_OK;
    lcs_status status = lcs_decoder_fail(&c->decoder, error);
    lcs_error_prefix(error, "%s[%zu] is not text: ", name, i);
    return status;
}

static lcs_status declare_levels(conversion *c, size_t j, lcs_error *error) {
    const lcs_array *levels = j < c->arrays->level_lists ? &c->arrays->levels[j] : NULL;
    lcs_frame *frame = c->frame;
    if (!levels || !levels->items || levels->columns != 1)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "column %zu of X needs levels_%zu, a list of its values", j, j);
    c->level_cells[j] = LCS_NEW(&frame->pool, lcs_cell, levels->rows + 1);
    LCS_TRY(lcs_pool_check(&frame->pool, error));
    /* Every level is listed, so that none has to be looked up. */
    frame->columns[j].lists_words = true;
    for (size_t k = 0; k < levels->rows; k++) {
        lcs_span text;
        LCS_TRY(take_text(c, levels, "levels", k, &text, error));
        text = lcs_span_trimmed(text.text, text.text + text.length);
        if (frame->columns[j].declared ||
            !lcs_field_to_number(frame, j, text, &c->level_cells[j][k]))
            c->level_cells[j][k] = lcs_frame_word(frame, j, text);
    }
    frame->columns[j].lists_words = false;
    frame->columns[j].absent = levels->rows ? c->level_cells[j][0] : LCS_BLANK;
    return LCS_OK;
}

static lcs_status declare_column(conversion *c, size_t j, lcs_error *error) {
    static const char *const types[] = {"number", "category", "time", "text"};
    lcs_frame_column *column = &c->frame->columns[j];
    lcs_span text;
    LCS_TRY(take_text(c, &c->arrays->names, "columns", j, &text, error));
    text = lcs_span_trimmed(text.text, text.text + text.length);
    *column =
        (lcs_frame_column){lcs_pool_printf(&c->frame->pool, "%.*s", (int)text.length, text.text),
                           .declared = true, .has_values = true, .gaps = LCS_GAPS_GIVEN};
    LCS_TRY(take_text(c, &c->arrays->types, "types", j, &text, error));
    /* What they are is left to be found out, as in CSV. */
    if (lcs_span_is_word(text, "words")) {
        column->declared = false;
        column->gaps = LCS_GAPS_USUAL;
        return declare_levels(c, j, error);
    }
    while (c->arrays->types.items && !lcs_span_is_word(text, types[column->type]))
        if (column->type++ == LCS_FEATURE_TEXT)
            return LCS_FAIL(
                error, LCS_BAD_INPUT,
                "types[%zu] is '%.*s', but must be number, category, time, text or words", j,
                LCS_SHOWN(text));
    column->has_numbers = column->type == LCS_FEATURE_NUMBER || column->type == LCS_FEATURE_TIME;
    return column->has_numbers ? LCS_OK : declare_levels(c, j, error);
}

static lcs_status put_entry(conversion *c, size_t row, entry e, lcs_error *error) {
    lcs_frame *frame = c->frame;
    if (isinf(e.value))
        return LCS_FAIL(
            error, LCS_BAD_INPUT,
            "X[%zu, %u] is %g, which is not a finite number; correct it, or remove the row", row,
            e.feature, e.value);
    if (frame->width == 0) {
        bool is_gap = isnan(e.value) || lcs_na_has_number(&frame->na, e.value);
        frame->cells.has_gaps |= is_gap;
        lcs_matrix_put(&frame->cells, e.feature + LCS_SIDES, is_gap ? LCS_BLANK : e.value);
        return LCS_OK;
    }
    const lcs_cell *levels = isnan(e.value) ? NULL : c->level_cells[e.feature];
    if (levels && !(e.value >= 0 && e.value < (double)c->arrays->levels[e.feature].rows &&
                    e.value == floor(e.value)))
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "X[%zu, %u] is %g, which is no place in levels_%u; count from 0, and write "
                        "NaN for a missing value",
                        row, e.feature, e.value, e.feature);
    lcs_frame_put(frame, e.feature,
                  levels           ? levels[(size_t)e.value]
                  : isnan(e.value) ? LCS_BLANK
                                   : e.value);
    return LCS_OK;
}

static lcs_status put_sides(conversion *c, size_t row, lcs_error *error) {
    for (size_t s = 0, column = c->frame->width; s < LCS_SIDES; s++, column++) {
        const lcs_array *array = &c->arrays->side[s];
        if (!array->items)
            continue;
        lcs_cell cell = lcs_array_is_numeric(array) ? lcs_array_number(array, row) : NAN;
        if (!isfinite(cell)) {
            lcs_span text;
            LCS_TRY(take_text(c, array, c->frame->columns[column].name, row, &text, error));
            cell = lcs_frame_word(c->frame, column, text);
        }
        lcs_frame_put(c->frame, column, cell);
    }
    return LCS_OK;
}

static lcs_status add_row(conversion *c, size_t row, lcs_error *error) {
    if (c->arrays->dense.items)
        take_dense_row(c, row);
    else
        LCS_TRY(take_sparse_row(c, row, error));
    LCS_TRY(lcs_frame_start_row(c->frame, c->entry_count, NULL, error));
    if (c->frame->width == 0)
        LCS_TRY(put_sides(c, row, error));
    for (size_t k = 0; k < c->entry_count; k++)
        LCS_TRY(put_entry(c, row, c->entries[k], error));
    if (c->frame->width > 0)
        LCS_TRY(put_sides(c, row, error));
    lcs_frame_end_row(c->frame);
    return LCS_OK;
}

static lcs_span spell(void *file, size_t row, size_t column) {
    conversion *c = file;
    const lcs_frame *frame = c->frame;
    if (column >= frame->width)
        return lcs_array_text(&c->arrays->side[column - frame->width], row, &c->decoder,
                              &c->scratch);
    const lcs_array *dense = &c->arrays->dense;
    double value = 0;
    if (dense->items)
        value = dense_value(dense, row, column);
    else if (take_sparse_row(c, row, &(lcs_error){0}) == LCS_OK)
        for (const entry *e = c->entries; e < c->entries + c->entry_count; e++)
            value = e->feature == column ? e->value : value;
    if (c->level_cells[column] && !isnan(value)) {
        lcs_span level =
            lcs_array_text(&c->arrays->levels[column], (size_t)value, &c->decoder, &c->scratch);
        return lcs_span_trimmed(level.text, level.text + level.length);
    }
    c->scratch.length = 0;
    lcs_text_add(&c->scratch, lcs_format_exact(value + 0.0).text);
    return lcs_span_of(lcs_text_string(&c->scratch));
}

static lcs_status declare_columns(conversion *c, bool is_table, lcs_error *error) {
    static const char *const usual[LCS_SIDES] = {"y", "group", "weight"};
    const lcs_arrays *arrays = c->arrays;
    lcs_frame *frame = c->frame;
    frame->bare_count = is_table ? 0 : arrays->features;
    frame->named = arrays->names.items;
    frame->sparse = !arrays->dense.items;
    c->level_cells = LCS_NEW(&frame->pool, lcs_cell *, is_table ? arrays->features : 0);
    LCS_TRY(lcs_frame_make_columns(frame, is_table ? arrays->features : 0, error));
    for (size_t j = 0; j < frame->width; j++)
        LCS_TRY(declare_column(c, j, error));
    if (is_table)
        frame->columns[frame->width + LCS_SIDE_LABEL].gaps = LCS_GAPS_GIVEN;
    for (size_t s = 0; s < LCS_SIDES; s++) {
        const char *name = arrays->side_name[s] ? arrays->side_name[s] : usual[s];
        LCS_TRY(check_vector(&arrays->side[s], name, arrays->rows, "rows", error));
        frame->columns[frame->width + s].name = arrays->side[s].items ? name : NULL;
    }
    return lcs_pool_check(&frame->pool, error);
}

static lcs_status convert(const lcs_reader *reader, conversion *c, lcs_error *error) {
    const lcs_arrays *arrays = c->arrays;
    bool is_table = arrays->names.items || arrays->types.items;
    size_t longest;
    LCS_TRY(check_shapes(reader, arrays, is_table ? LCS_MAX_COLUMNS : LCS_MAX_FEATURES, error));
    LCS_TRY(find_longest_row(arrays, &longest, error));
    LCS_TRY(lcs_decoder_open(lcs_config_text(reader->keys, "encoding"), &c->decoder, error));
    c->entries = LCS_NEW(&c->frame->pool, entry, arrays->rows ? longest : 0);
    LCS_TRY(declare_columns(c, is_table, error));
    for (size_t row = 0; row < arrays->rows; row++)
        LCS_TRY(add_row(c, row, error));
    lcs_frame_column *labels = &c->frame->columns[c->frame->width + LCS_SIDE_LABEL];
    labels->declares_alike = lcs_labels_look_alike(&labels->words, &c->frame->pool);
    return LCS_OK;
}

static void release(void *file) {
    lcs_decoder_close(&((conversion *)file)->decoder);
    lcs_text_free(&((conversion *)file)->scratch);
}

lcs_status lcs_read_arrays(lcs_reader *reader, const lcs_arrays *arrays, lcs_error *error) {
    lcs_frame *frame = reader->frame;
    conversion *c = frame->file = LCS_NEW(&frame->pool, conversion, 1);
    LCS_TRY(lcs_pool_check(&frame->pool, error));
    *c = (conversion){.frame = frame, .arrays = arrays};
    lcs_pool_on_free(&frame->pool, release, c);
    frame->spell = spell;
    lcs_status status = convert(reader, c, error);
    if (status == LCS_BAD_INPUT)
        lcs_error_prefix(error, "%s: ", frame->name);
    return status;
}
