#include "solver/tree/columns.h"

#include <math.h>

#include "core/huge_pages.h"

enum {
    BATCH = 1 << 16,  /* values that are turned from rows into columns at once, or else... */
    BATCH_COLUMNS = 8 /* ...so many full columns: a row's cache line */
};

typedef struct {
    size_t count;
    lcs_keyed *keyed, *spare;
    double *values;
    uint32_t *counts, *ranks;
} ranker;

/* Fills in the rest of a column from its stored values. */
static void rank(const ranker *self, const double *stored, lcs_sorted_column *column) {
    size_t count = 0, distinct = 0, zeros = self->count - column->stored;
    for (uint32_t k = 0; k < column->stored; k++)
        if (!isnan(stored[k]))
            self->keyed[count++] = (lcs_keyed){lcs_key_of(stored[k]), k};
    size_t missing = column->stored - count;
    if (zeros) /* one item stands for them all */
        self->keyed[count++] = (lcs_keyed){lcs_key_of(0), (uint32_t)column->stored};
    const lcs_keyed *sorted = lcs_sort_keyed(self->keyed, self->spare, count);
    memset(self->counts, 0, (count + 1) * sizeof *self->counts);
    for (size_t k = 0; k < count; k++) {
        uint32_t item = sorted[k].item, later = sorted[LCS_MIN(k + 16, count - 1)].item;
        __builtin_prefetch(&self->ranks[later], 1);
        distinct += k == 0 || sorted[k].key != sorted[k - 1].key;
        self->values[distinct - 1] = lcs_number_of_key(sorted[k].key);
        self->counts[distinct - 1]++;
        self->ranks[item] = (uint32_t)distinct - 1;
    }
    for (size_t k = 0; missing && k < column->stored; k++)
        self->ranks[k] = isnan(stored[k]) ? (uint32_t)distinct : self->ranks[k];
    column->zero = zeros ? self->ranks[column->stored] : 0;
    if (zeros)
        self->counts[column->zero] = (uint32_t)zeros;
    self->counts[distinct] = (uint32_t)missing;
    column->distinct = distinct;
    column->is_category &= !missing; /* which a level never is */
}

static lcs_status visit_in(lcs_pool *pool, const lcs_problem *problem, lcs_column_visitor *visitor,
                           lcs_error *error) {
    lcs_rows rows = problem->rows;
    /* Each feature's count of values, and within a batch where its next one goes. */
    size_t *place = LCS_NEW(pool, size_t, rows.features);
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t i = 0; i < rows.count; i++) {
        lcs_row row = rows.row[i];
        LCS_TRY(lcs_control_check(problem->control, error));
        for (size_t k = 0; k < row.length; k++)
            place[lcs_row_feature(&row, k)] += lcs_row_value(&row, k) != 0;
    }
    for (size_t j = 0; j < rows.features; j++) {
        visitor->columns += place[j] > 0;
        visitor->stored += place[j];
    }
    size_t room = LCS_MIN(visitor->stored, LCS_MAX(BATCH, BATCH_COLUMNS * rows.count));
    double *values = lcs_huge_alloc(pool, room, sizeof *values);
    uint32_t *owners = lcs_huge_alloc(pool, room, sizeof *owners);
    uint32_t *taken = LCS_NEW(pool, uint32_t, rows.count);
    ranker self = {rows.count,
                   lcs_huge_alloc(pool, rows.count, sizeof(lcs_keyed)),
                   lcs_huge_alloc(pool, rows.count, sizeof(lcs_keyed)),
                   LCS_NEW(pool, double, rows.count),
                   LCS_NEW(pool, uint32_t, rows.count + 1),
                   LCS_NEW(pool, uint32_t, rows.count)};
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t first = 0, end = 0; first < rows.features; first = end) {
        for (size_t used = 0; end < rows.features && used + place[end] <= room; end++) {
            used += place[end];
            place[end] = used - place[end];
        }
        for (uint32_t i = 0; i < rows.count; i++) {
            lcs_row row = rows.row[i];
            lcs_row_prefetch(&rows.row[LCS_MIN(i + 2 * (size_t)LCS_ROWS_AHEAD, rows.count - 1)]);
            if (i % 1024 == 0)
                LCS_TRY(lcs_control_check(problem->control, error));
            uint32_t k = taken[i];
            for (size_t j; k < row.length && (j = lcs_row_feature(&row, k)) < end; k++) {
                if (lcs_row_value(&row, k) == 0)
                    continue;
                values[place[j]] = lcs_row_value(&row, k);
                owners[place[j]++] = i;
            }
            taken[i] = k;
        }
        for (size_t j = first, start = 0; j < end; start = place[j++]) {
            lcs_sorted_column column = {.feature = j,
                                        .is_category =
                                            problem->features.of &&
                                            problem->features.of[j].type == LCS_FEATURE_CATEGORY,
                                        .values = self.values,
                                        .counts = self.counts,
                                        .stored = place[j] - start,
                                        .rows = owners + start,
                                        .ranks = self.ranks};
            if (column.stored == 0)
                continue;
            LCS_TRY(lcs_control_check(problem->control, error));
            rank(&self, values + start, &column);
            if (column.counts[0] < rows.count)
                LCS_TRY(visitor->visit(visitor->context, &column, error));
        }
    }
    return LCS_OK;
}

lcs_status lcs_visit_columns(const lcs_problem *problem, lcs_column_visitor *visitor,
                             lcs_error *error) {
    lcs_pool pool = {0};
    lcs_status status = visit_in(&pool, problem, visitor, error);
    lcs_pool_free(&pool);
    return status;
}

double lcs_visit_columns_bytes(const lcs_shape *shape) {
    double rows = (double)shape->rows;
    return 12 * fmin(rows * shape->values_per_row, fmax(BATCH, BATCH_COLUMNS * rows)) + 52 * rows +
           8 * (double)shape->features;
}
