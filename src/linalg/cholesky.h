/* Cholesky's factor L of a positive definite matrix K = L L'. Matrices are stored by columns. */
#ifndef LCS_LINALG_CHOLESKY_H
#define LCS_LINALG_CHOLESKY_H

#include "core/control.h"
#include "core/pool.h"

/* Replaces the lower triangle by L. False if the matrix is not positive definite; symmetric.h then
 * damps it and tries again. */
bool lcs_cholesky(double *matrix, size_t order, size_t stride);

/* The same for a matrix so large that the user may not wait for it. */
lcs_status lcs_cholesky_stoppable(double *matrix, size_t order, size_t stride,
                                  const lcs_control *control, bool *definite, lcs_error *error);

/* x = K^-1 x, for `sides` vectors that follow each other. */
void lcs_cholesky_solve(double *lower, size_t order, size_t stride, double *x, size_t sides);

/* The factor of the Gram matrix of a changing set of vectors, for active-set methods with one
 * linear constraint c.x on their unknowns. A change costs O(count^2) (Gill, Golub, Murray and
 * Saunders, "Methods for modifying matrix factorizations", 1974). */
typedef struct {
    size_t count, capacity;
    double *lower;      /* by columns, `capacity` apart */
    double *constraint; /* L^-1 c */
} lcs_factor;

lcs_factor lcs_factor_new(size_t capacity, lcs_pool *pool);

/* Appends a vector, given its products with the others and itself, and its element of c. False if
 * it depends on the others to working precision, or there is no room. Either way `products` is left
 * as L^-1 products. */
bool lcs_factor_add(lcs_factor *factor, double *products, double square, double constraint);

/* The later vectors move down one place. */
void lcs_factor_remove(lcs_factor *factor, size_t place);

/* x = L^-1 x, and x = L'^-1 x */
void lcs_factor_forward(const lcs_factor *factor, double *x);
void lcs_factor_backward(const lcs_factor *factor, double *x);

static inline void lcs_factor_solve(const lcs_factor *factor, double *x) {
    lcs_factor_forward(factor, x);
    lcs_factor_backward(factor, x);
}

/* Between forward and backward, makes the solution of K x + t c = r meet c.x = target, and returns
 * t. */
double lcs_factor_constrain(const lcs_factor *factor, double *x, double target);

#endif
