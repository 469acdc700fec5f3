#include "solver/hinge/block_step.h"

#include <string.h>

/* Repeated rows make the Gram matrix singular. With this much more on its diagonal, the step along
 * such a direction is merely long, and ends at a bound. */
static const double damping = 1e-10;

lcs_block_step lcs_block_step_new(const lcs_exact *exact, size_t capacity, lcs_pool *pool) {
    return (lcs_block_step){.rows = LCS_NEW(pool, uint32_t, capacity),
                            .alpha = LCS_NEW(pool, double, capacity),
                            .factor = lcs_factor_new(capacity, pool),
                            .moving = LCS_NEW(pool, size_t, capacity),
                            .step = LCS_NEW(pool, double, capacity),
                            .slope = LCS_NEW(pool, double, capacity),
                            .dense_row = LCS_NEW(pool, double, exact->width)};
}

static void enter(lcs_block_step *block, const lcs_exact *exact, size_t place, const double *w,
                  double bias_weight) {
    size_t count = block->factor.count, i = block->rows[place];
    const lcs_row *row = &exact->rows.row[i];
    lcs_row_axpy(row, row->target, block->dense_row);
    block->dense_row[exact->rows.features] = row->target * bias_weight;
    for (size_t k = 0; k < count; k++)
        block->step[k] = lcs_exact_margin(exact, block->rows[block->moving[k]], block->dense_row);
    double square = (1 + damping) * lcs_exact_margin(exact, i, block->dense_row);
    lcs_row_axpy(row, -row->target, block->dense_row);
    if (lcs_factor_add(&block->factor, block->step, square, 0)) {
        block->moving[count] = place;
        block->slope[count] = 1 - lcs_exact_margin(exact, i, w);
    }
}

/* Heads for the maximum over the moving rows. Returns false on arrival, or else fixes the row that
 * met a bound. */
static bool advance(lcs_block_step *block, const lcs_exact *exact) {
    size_t count = block->factor.count, blocking = count;
    memcpy(block->step, block->slope, count * sizeof *block->step);
    lcs_factor_solve(&block->factor, block->step);
    double length = 1;
    for (size_t k = 0; k < count; k++) {
        double alpha = block->alpha[block->moving[k]], reached = alpha + length * block->step[k];
        double bound = lcs_exact_bound(exact, block->rows[block->moving[k]]);
        if (reached < 0 || reached > bound) {
            length = ((reached < 0 ? 0 : bound) - alpha) / block->step[k];
            blocking = k;
        }
    }
    for (size_t k = 0, kept = 0; k < count; k++) {
        double *alpha = &block->alpha[block->moving[k]];
        double bound = lcs_exact_bound(exact, block->rows[block->moving[k]]);
        *alpha = LCS_MIN(LCS_MAX(*alpha + length * block->step[k], 0), bound);
        if (k == blocking)
            *alpha = block->step[k] < 0 ? 0 : bound;
        block->slope[kept] = (1 - length) * block->slope[k];
        block->moving[kept] = block->moving[k];
        kept += k != blocking;
    }
    if (blocking < count)
        lcs_factor_remove(&block->factor, blocking);
    return blocking < count;
}

void lcs_block_step_solve(lcs_block_step *block, const lcs_exact *exact, const double *w,
                          const double *alpha, double bias_weight) {
    block->factor.count = 0;
    for (size_t place = 0; place < block->count; place++) {
        block->alpha[place] = alpha[block->rows[place]];
        enter(block, exact, place, w, bias_weight);
    }
    while (advance(block, exact))
        continue;
}
