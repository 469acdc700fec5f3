#include "learn/exact/group.h"

#include <string.h>

/* Repeated rows make the Gram matrix singular. With this much more on its diagonal, the step along
 * such a direction is merely long, and ends at a bound. */
static const double damping = 1e-10;

lcs_group lcs_group_new(const lcs_exact *exact, size_t capacity, lcs_pool *pool) {
    return (lcs_group){.rows = LCS_NEW(pool, uint32_t, capacity),
                       .alpha = LCS_NEW(pool, double, capacity),
                       .factor = lcs_factor_new(capacity, pool),
                       .moving = LCS_NEW(pool, size_t, capacity),
                       .step = LCS_NEW(pool, double, capacity),
                       .slope = LCS_NEW(pool, double, capacity),
                       .dense_row = LCS_NEW(pool, double, exact->width)};
}

static void enter(lcs_group *group, const lcs_exact *exact, size_t place, const double *w,
                  double bias_weight) {
    size_t count = group->factor.count, i = group->rows[place];
    const lcs_row *row = &exact->rows.row[i];
    lcs_row_axpy(row, row->label, group->dense_row);
    group->dense_row[exact->rows.features] = row->label * bias_weight;
    for (size_t k = 0; k < count; k++)
        group->step[k] = lcs_exact_margin(exact, group->rows[group->moving[k]], group->dense_row);
    double square = (1 + damping) * lcs_exact_margin(exact, i, group->dense_row);
    lcs_row_axpy(row, -row->label, group->dense_row);
    if (lcs_factor_add(&group->factor, group->step, square, 0)) {
        group->moving[count] = place;
        group->slope[count] = 1 - lcs_exact_margin(exact, i, w);
    }
}

/* Heads for the maximum over the moving rows. Returns false on arrival, or else fixes the row that
 * met a bound. */
static bool advance(lcs_group *group, double bound) {
    size_t count = group->factor.count, blocking = count;
    memcpy(group->step, group->slope, count * sizeof *group->step);
    lcs_factor_forward(&group->factor, group->step);
    lcs_factor_backward(&group->factor, group->step);
    double length = 1;
    for (size_t k = 0; k < count; k++) {
        double alpha = group->alpha[group->moving[k]], reached = alpha + length * group->step[k];
        if (reached < 0 || reached > bound) {
            length = ((reached < 0 ? 0 : bound) - alpha) / group->step[k];
            blocking = k;
        }
    }
    for (size_t k = 0, kept = 0; k < count; k++) {
        double *alpha = &group->alpha[group->moving[k]];
        *alpha = LCS_MIN(LCS_MAX(*alpha + length * group->step[k], 0), bound);
        if (k == blocking)
            *alpha = group->step[k] < 0 ? 0 : bound;
        group->slope[kept] = (1 - length) * group->slope[k];
        group->moving[kept] = group->moving[k];
        kept += k != blocking;
    }
    if (blocking < count)
        lcs_factor_remove(&group->factor, blocking);
    return blocking < count;
}

void lcs_group_solve(lcs_group *group, const lcs_exact *exact, const double *w, const double *alpha,
                     double bias_weight) {
    group->factor.count = 0;
    for (size_t place = 0; place < group->count; place++) {
        group->alpha[place] = alpha[group->rows[place]];
        enter(group, exact, place, w, bias_weight);
    }
    while (advance(group, exact->bound))
        continue;
}
