#include "data/scaling.h"

#include <math.h>

#include "core/number.h"

enum {
    MOST_FILLED = 250000000 /* zeros that shifting may turn into stored values */
};

typedef struct {
    double least, most, mean, squares;
    size_t stored;
} column;

static void find_ranges(lcs_rows rows, column *columns) {
    for (size_t i = 0; i < rows.count; i++) {
        for (size_t k = 0; k < rows.row[i].length; k++) {
            column *c = &columns[lcs_row_feature(&rows.row[i], k)];
            double x = lcs_row_value(&rows.row[i], k);
            c->least = c->stored ? LCS_MIN(c->least, x) : x;
            c->most = c->stored ? LCS_MAX(c->most, x) : x;
            c->stored++;
        }
    }
    for (column *c = columns; c < columns + rows.features; c++) {
        if (c->stored > 0 && c->stored < rows.count) {
            c->least = LCS_MIN(c->least, 0);
            c->most = LCS_MAX(c->most, 0);
        }
    }
}

/* Where x lies in the column's range. Moments of this neither overflow nor cancel. */
static double position(const column *c, double x) {
    return c->most > c->least ? (x - c->least) / (c->most - c->least) : 0;
}

static void find_moments(lcs_rows rows, column *columns) {
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < rows.count; i++) {
            for (size_t k = 0; k < rows.row[i].length; k++) {
                column *c = &columns[lcs_row_feature(&rows.row[i], k)];
                double at = position(c, lcs_row_value(&rows.row[i], k));
                if (pass == 0)
                    c->mean += at;
                else
                    c->squares += (at - c->mean) * (at - c->mean);
            }
        }
        for (column *c = columns; c < columns + rows.features; c++) {
            double zeros = (double)(rows.count - c->stored), at = position(c, 0);
            if (c->stored > 0 && pass == 0)
                c->mean = (c->mean + zeros * at) / (double)rows.count;
            else if (c->stored > 0)
                c->squares += zeros * (at - c->mean) * (at - c->mean);
        }
    }
}

static lcs_status settle(const column *columns, size_t rows, lcs_scale_mode mode,
                         lcs_scaling *scaling, lcs_error *error) {
    for (size_t j = 0; j < scaling->features; j++) {
        const column *c = &columns[j];
        double range = c->most - c->least;
        double spread =
            mode == LCS_SCALE_STANDARD ? range * sqrt(c->squares / (double)rows) : range;
        scaling->shift[j] = c->least + range * c->mean;
        scaling->factor[j] = range > 0 ? 1 / spread : 1;
        if (!isfinite(range) || !isfinite(scaling->factor[j]))
            return LCS_FAIL(
                error, LCS_NOT_FINITE,
                "feature %zu runs from %g to %g, which cannot be scaled; change its unit", j + 1,
                c->least, c->most);
    }
    return LCS_OK;
}

lcs_status lcs_scaling_fit(lcs_rows rows, lcs_scale_mode mode, lcs_pool *pool, lcs_scaling *scaling,
                           lcs_error *error) {
    *scaling = (lcs_scaling){0};
    if (mode == LCS_SCALE_NONE)
        return LCS_OK;
    *scaling = (lcs_scaling){rows.features, LCS_NEW(pool, double, rows.features),
                             LCS_NEW(pool, double, rows.features)};
    LCS_TRY(lcs_pool_check(pool, error));
    lcs_pool scratch = {0};
    column *columns = LCS_NEW(&scratch, column, rows.features);
    if (!columns)
        return lcs_out_of_memory(error);
    find_ranges(rows, columns);
    if (mode == LCS_SCALE_STANDARD)
        find_moments(rows, columns);
    lcs_status status = settle(columns, rows.count, mode, scaling, error);
    lcs_pool_free(&scratch);
    return status;
}

lcs_status lcs_scaling_check_fill(size_t rows, size_t stored, size_t shifted, lcs_error *error) {
    double filled = (double)rows * (double)shifted - (double)stored;
    if (filled <= LCS_MAX((double)MOST_FILLED, 3 * (double)stored))
        return LCS_OK;
    return LCS_FAIL(error, LCS_BAD_INPUT,
                    "scale would fill in the zeros of these sparse rows, which takes %s; use "
                    "normalize=true, or scale=minmax if no value is negative",
                    lcs_format_bytes(filled * sizeof(double)).text);
}

static double scaled_value(const lcs_scaling *scaling, size_t j, double x) {
    return j < scaling->features ? (x - scaling->shift[j]) * scaling->factor[j] : x;
}

/* The features whose zeros do not stay zero, and the room for what is written. */
typedef struct {
    const lcs_scaling *scaling;
    const uint32_t *shifted;
    size_t shifted_count, features;
    double *values;
    uint32_t *index; /* NULL if the rows are written dense */
} scaler;

static size_t write_dense(const scaler *s, const lcs_row *row) {
    for (size_t k = 0; k < row->length; k++)
        s->values[lcs_row_feature(row, k)] = lcs_row_value(row, k);
    for (size_t j = 0; j < s->features; j++)
        s->values[j] = scaled_value(s->scaling, j, s->values[j]);
    return s->features;
}

static size_t write_sparse(const scaler *s, const lcs_row *row) {
    size_t length = 0;
    for (size_t k = 0, next = 0; k < row->length || next < s->shifted_count; length++) {
        size_t own = k < row->length ? lcs_row_feature(row, k) : SIZE_MAX;
        size_t shifted = next < s->shifted_count ? s->shifted[next] : SIZE_MAX;
        size_t j = LCS_MIN(own, shifted);
        s->index[length] = (uint32_t)j;
        s->values[length] = scaled_value(s->scaling, j, own == j ? lcs_row_value(row, k++) : 0);
        next += shifted == j;
    }
    return length;
}

lcs_status lcs_scaling_apply(const lcs_scaling *scaling, lcs_rows rows, lcs_pool *pool,
                             lcs_rows *scaled, lcs_error *error) {
    *scaled = rows;
    if (scaling->features == 0)
        return LCS_OK;
    uint32_t *shifted = LCS_NEW(pool, uint32_t, scaling->features);
    LCS_TRY(lcs_pool_check(pool, error));
    scaler s = {scaling, shifted, .features = LCS_MAX(rows.features, scaling->features)};
    for (size_t j = 0; j < scaling->features; j++)
        if (scaling->shift[j] != 0)
            shifted[s.shifted_count++] = (uint32_t)j;
    size_t stored = 0;
    for (size_t i = 0; i < rows.count; i++)
        stored += rows.row[i].length;
    LCS_TRY(lcs_scaling_check_fill(rows.count, stored, s.shifted_count, error));

    size_t room = stored + rows.count * s.shifted_count, full = rows.count * s.features;
    bool dense = 2 * room >= full;
    s.values = LCS_NEW(pool, double, dense ? full : room);
    s.index = dense ? NULL : LCS_NEW(pool, uint32_t, room);
    lcs_row *out = LCS_NEW(pool, lcs_row, rows.count);
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t i = 0; i < rows.count; i++) {
        size_t length = dense ? write_dense(&s, &rows.row[i]) : write_sparse(&s, &rows.row[i]);
        out[i] = (lcs_row){s.values,
                           s.index,
                           .scale = 1,
                           .length = (uint32_t)length,
                           .label = rows.row[i].label,
                           .layout = dense ? LCS_ROW_DOUBLE : LCS_ROW_SPARSE};
        s.values += length;
        s.index = dense ? NULL : s.index + length;
    }
    *scaled = (lcs_rows){out, rows.count, s.features};
    return LCS_OK;
}
