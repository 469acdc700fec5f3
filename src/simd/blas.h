/* BLAS and LAPACK through their Fortran names. Every vendor exports those, and libgslcblas does
 * not, so it can never stand in for the tuned library. */
#ifndef LCS_SIMD_BLAS_H
#define LCS_SIMD_BLAS_H

#include <stddef.h>

/* Matrices are stored by columns. Fortran takes the length of each text as a last argument. */
void dgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
            const double *beta, double *c, const int *ldc, size_t, size_t);
void dsyrk_(const char *uplo, const char *trans, const int *n, const int *k, const double *alpha,
            const double *a, const int *lda, const double *beta, double *c, const int *ldc, size_t,
            size_t);
void dpotrf_(const char *uplo, const int *n, double *a, const int *lda, int *info, size_t);

/* Ranks already fill the cores, and threads would change the order of sums. */
void lcs_blas_use_one_thread(void);

#endif
