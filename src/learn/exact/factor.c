#include "learn/exact/factor.h"

#include <math.h>
#include <string.h>

#include "simd/blas.h"
#include "simd/simd.h"

lcs_factor lcs_factor_new(size_t capacity, lcs_pool *pool) {
    return (lcs_factor){.capacity = capacity,
                        .lower = LCS_NEW(pool, double, capacity *capacity),
                        .constraint = LCS_NEW(pool, double, capacity)};
}

static double *column(const lcs_factor *factor, size_t j) {
    return factor->lower + j * factor->capacity;
}

static void substitute(const lcs_factor *factor, const char *transpose, double *x) {
    int count = (int)factor->count, stride = (int)factor->capacity, one = 1;
    if (count > 0)
        dtrsv_("L", transpose, "N", &count, factor->lower, &stride, x, &one, 1, 1, 1);
}

void lcs_factor_forward(const lcs_factor *factor, double *x) {
    substitute(factor, "N", x);
}

void lcs_factor_backward(const lcs_factor *factor, double *x) {
    substitute(factor, "T", x);
}

void lcs_factor_inverse_column(const lcs_factor *factor, size_t place, double *x) {
    lcs_factor corner = {.count = factor->count - place,
                         .capacity = factor->capacity,
                         .lower = column(factor, place) + place};
    memset(x, 0, factor->count * sizeof *x);
    x[place] = 1;
    lcs_factor_forward(&corner, x + place);
    lcs_factor_backward(factor, x);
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
