/* BLAS and LAPACK through their Fortran names. Every vendor exports those, and libgslcblas does
 * not, so it can never stand in for the tuned library. */
#ifndef LCS_SIMD_BLAS_H
#define LCS_SIMD_BLAS_H

/* Ranks already fill the cores, and threads would change the order of sums. */
void lcs_blas_use_one_thread(void);

#endif
