#include "solver/tree/ranks.h"

#include "core/huge_pages.h"

typedef struct {
    lcs_column_visitor visitor;
    lcs_ranked_columns *ranks;
    size_t rows;
    lcs_pool *pool;
} builder;

static lcs_status add_column(void *context, const lcs_sorted_column *sorted, lcs_error *error) {
    const builder *self = context;
    lcs_ranked_columns *ranks = self->ranks;
    lcs_ranked_column own = {
        .values = lcs_pool_copy(self->pool, sorted->values, sorted->distinct, sizeof(double)),
        .feature = (uint32_t)sorted->feature,
        .stored = (uint32_t)sorted->stored,
        .zero = (int32_t)sorted->zero,
        .missing = (int32_t)sorted->distinct,
        .is_category = sorted->is_category};
    uint16_t *narrow = NULL;
    uint32_t *wide = NULL;
    /* Sparse columns cost every node a little, so a few among dense ones are spelled out. */
    if (!own.is_category && LCS_SPARSE_RATIO * sorted->stored < self->rows &&
        LCS_SPARSE_RATIO * self->visitor.stored < self->rows * self->visitor.columns) {
        own.rows = lcs_pool_copy(self->pool, sorted->rows, own.stored, sizeof *own.rows);
        own.wide = lcs_pool_copy(self->pool, sorted->ranks, own.stored, sizeof *own.wide);
        ranks->any_sparse = true;
    } else if (sorted->distinct <= UINT16_MAX) {
        own.narrow = narrow = LCS_NEW(self->pool, uint16_t, self->rows);
    } else {
        own.wide = wide = LCS_NEW(self->pool, uint32_t, self->rows);
    }
    if (!ranks->of)
        ranks->of = LCS_NEW(self->pool, lcs_ranked_column, self->visitor.columns);
    LCS_TRY(lcs_pool_check(self->pool, error));
    for (size_t i = 0; narrow && own.zero && i < self->rows; i++)
        narrow[i] = (uint16_t)own.zero;
    for (size_t k = 0; narrow && k < own.stored; k++)
        narrow[sorted->rows[k]] = (uint16_t)sorted->ranks[k];
    for (size_t i = 0, k = 0; wide && i < self->rows; i++)
        wide[i] = k < own.stored && sorted->rows[k] == i ? sorted->ranks[k++] : sorted->zero;
    own.is_plain = !own.rows && !own.is_category && !sorted->counts[sorted->distinct];
    if (own.is_category)
        ranks->most_levels = LCS_MAX(ranks->most_levels, sorted->distinct + 1);
    ranks->of[ranks->count++] = own;
    return LCS_OK;
}

lcs_status lcs_rank_columns(const lcs_problem *problem, lcs_pool *pool, lcs_ranked_columns *ranks,
                            lcs_error *error) {
    *ranks = (lcs_ranked_columns){0};
    builder self = {{.visit = add_column, .context = &self}, ranks, problem->rows.count, pool};
    return lcs_visit_columns(problem, &self.visitor, error);
}

void lcs_put_abreast(lcs_ranked_columns *ranks, size_t rows, lcs_pool *pool) {
    uint32_t *place = LCS_NEW(pool, uint32_t, ranks->count);
    size_t count = 0;
    for (uint32_t j = 0; place && j < ranks->count; j++)
        if (ranks->of[j].is_plain)
            place[count++] = j;
    size_t blocks = (count + LCS_ABREAST - 1) / LCS_ABREAST;
    double *values = lcs_huge_alloc(pool, blocks * rows, LCS_ABREAST * sizeof *values);
    for (size_t k = 0; values && k < count; k++) {
        const lcs_ranked_column *column = &ranks->of[place[k]];
        double *own = values + (k - k % LCS_ABREAST) * rows + k % LCS_ABREAST;
        for (size_t i = 0; i < rows; i++)
            own[LCS_ABREAST * i] = column->values[lcs_rank_at(column, i)];
    }
    ranks->abreast = (lcs_abreast_columns){count, rows, values, place};
}
