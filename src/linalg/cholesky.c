#include "linalg/cholesky.h"

#include <math.h>
#include <string.h>

#include "linalg/blas.h"
#include "linalg/gram.h"
#include "linalg/simd.h"

enum {
    PANEL = 8,         /* the doubles in a cache line */
    NARROW_PANEL = 48, /* columns factored at once; dtrsm on more is slow beside a small dsyrk */
    WIDE_PANEL = 128,  /* the same for a matrix that outgrows the cache */
    WIDE_FROM = 1024
};

/* LAPACK's own steps, a panel at a time. */
lcs_status lcs_cholesky_stoppable(double *matrix, size_t order, size_t stride,
                                  const lcs_control *control, bool *definite, lcs_error *error) {
    const double one = 1;
    size_t step = order < WIDE_FROM ? NARROW_PANEL : WIDE_PANEL;
    int lead = (int)stride, failed = 0;
    for (size_t first = 0; first < order; first += step) {
        LCS_TRY(lcs_control_check(control, error));
        int size = (int)LCS_MIN(step, order - first), rest = (int)(order - first) - size;
        double *corner = matrix + first * (stride + 1), *panel = corner + size;
        dpotrf_("L", &size, corner, &lead, &failed, 1);
        if (failed || rest == 0)
            break;
        dtrsm_("R", "L", "T", "N", &rest, &size, &one, corner, &lead, panel, &lead, 1, 1, 1, 1);
        lcs_gram_sum_add((lcs_triangle){panel + step * stride, (size_t)rest, stride, false}, -1,
                         panel, step, stride, false);
    }
    *definite = !failed;
    return LCS_OK;
}

bool lcs_cholesky(double *matrix, size_t order, size_t stride) {
    bool definite = false;
    lcs_error unused;
    return lcs_cholesky_stoppable(matrix, order, stride, &(lcs_control){0}, &definite, &unused) ==
               LCS_OK &&
           definite;
}

void lcs_cholesky_solve(double *lower, size_t order, size_t stride, double *x, size_t sides) {
    if (sides == 1) {
        const lcs_factor factor = {.count = order, .capacity = stride, .lower = lower};
        lcs_factor_solve(&factor, x);
        return;
    }
    const double one = 1;
    int rows = (int)order, columns = (int)sides, lead = (int)stride;
    for (const char *transpose = "NT"; order > 0 && *transpose; transpose++)
        dtrsm_("L", "L", transpose, "N", &rows, &columns, &one, lower, &lead, x, &rows, 1, 1, 1, 1);
}

lcs_factor lcs_factor_new(size_t capacity, lcs_pool *pool) {
    return (lcs_factor){.capacity = capacity,
                        .lower = LCS_NEW(pool, double, capacity *capacity),
                        .constraint = LCS_NEW(pool, double, capacity)};
}

static double *column(const lcs_factor *factor, size_t j) {
    return factor->lower + j * factor->capacity;
}

/* y -= op(the columns from `first` to `end`, below their own triangle) x */
static void subtract_panel(const lcs_factor *factor, const char *transpose, size_t first,
                           size_t end, const double *x, double *y) {
    const double minus_one = -1, one = 1;
    int rows = (int)(factor->count - end), columns = (int)(end - first),
        stride = (int)factor->capacity, step = 1;
    if (rows > 0)
        dgemv_(transpose, &rows, &columns, &minus_one, column(factor, first) + end, &stride, x,
               &step, &one, y, &step, 1);
}

/* dtrsv works on panels so wide that at these orders most of its time goes on short loops. */
void lcs_factor_forward(const lcs_factor *factor, double *x) {
    for (size_t first = 0; first < factor->count; first += PANEL) {
        size_t end = LCS_MIN(first + PANEL, factor->count);
        for (size_t j = first; j < end; j++) {
            const double *entries = column(factor, j);
            double solved = x[j] *= 1 / entries[j];
            for (size_t i = j + 1; i < end; i++)
                x[i] -= entries[i] * solved;
        }
        subtract_panel(factor, "N", first, end, x + first, x + end);
    }
}

void lcs_factor_backward(const lcs_factor *factor, double *x) {
    for (size_t end = factor->count, first; end > 0; end = first) {
        first = (end - 1) / PANEL * PANEL;
        subtract_panel(factor, "T", first, end, x + end, x + first);
        for (size_t j = end; j-- > first;) {
            const double *entries = column(factor, j);
            double left = x[j];
            for (size_t i = end - 1; i > j; i--)
                left -= entries[i] * x[i];
            x[j] = left * (1 / entries[j]);
        }
    }
}

double lcs_factor_constrain(const lcs_factor *factor, double *x, double target) {
    const double *u = factor->constraint;
    double t = (lcs_dot(u, x, factor->count) - target) / lcs_dot(u, u, factor->count);
    lcs_axpy(-t, u, x, factor->count);
    return t;
}

bool lcs_factor_add(lcs_factor *factor, double *products, double square, double constraint) {
    size_t last = factor->count;
    lcs_factor_forward(factor, products);
    double left = square - lcs_dot(products, products, last);
    if (last == factor->capacity || !(left > 1e-14 * square))
        return false;
    for (size_t j = 0; j < last; j++)
        column(factor, j)[last] = products[j];
    column(factor, last)[last] = sqrt(left);
    factor->constraint[last] =
        (constraint - lcs_dot(products, factor->constraint, last)) / sqrt(left);
    factor->count++;
    return true;
}

/* Without its row, L has one entry above the diagonal in each later column. Rotations clear them.
 */
void lcs_factor_remove(lcs_factor *factor, size_t place) {
    size_t count = --factor->count;
    for (size_t j = 0; j <= count; j++) {
        size_t from = LCS_MAX(j, place + 1);
        memmove(column(factor, j) + from - 1, column(factor, j) + from,
                (count + 1 - from) * sizeof(double));
    }
    for (size_t j = place; j < count; j++) {
        double *left = column(factor, j) + j, *right = column(factor, j + 1) + j;
        double length = sqrt(*left * *left + *right * *right);
        double cosine = *left / length, sine = *right / length;
        int rows = (int)(count - j), one = 1;
        drot_(&rows, left, &one, right, &one, &cosine, &sine);
        double *u = factor->constraint + j, first = u[0];
        u[0] = cosine * first + sine * u[1];
        u[1] = cosine * u[1] - sine * first;
    }
}
