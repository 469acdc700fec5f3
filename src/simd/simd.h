/* Vector kernels. Every path sums in the same order, so all of them give the same bits. */
#ifndef LCS_SIMD_SIMD_H
#define LCS_SIMD_SIMD_H

#include "core/error.h"

typedef enum {
    LCS_SIMD_PORTABLE,
    LCS_SIMD_AVX2,
    LCS_SIMD_AVX512,
    LCS_SIMD_PATHS
} lcs_simd_path;

/* Picks the widest path that the CPU has, or the one that LCSWEEP_SIMD names. */
lcs_status lcs_simd_start(lcs_error *error);

/* False, and no change, if the CPU lacks the path. */
bool lcs_simd_select(lcs_simd_path path);
lcs_simd_path lcs_simd_current(void);
const char *lcs_simd_name(lcs_simd_path path);

double lcs_dot(const double *x, const double *y, size_t length);
double lcs_dot_single(const float *x, const double *y, size_t length);

/* |a x|^2 */
double lcs_squares(double a, const double *x, size_t length);
double lcs_squares_single(double a, const float *x, size_t length);

/* y = a x, where y may be x */
void lcs_scale(double a, const double *x, double *y, size_t length);
void lcs_scale_single(double a, const float *x, double *y, size_t length);

/* y += a x */
void lcs_axpy(double a, const double *x, double *y, size_t length);
void lcs_axpy_single(double a, const float *x, double *y, size_t length);

enum {
    LCS_TRIALS = 16
};

/* One number for each of several small models that meet the same rows. */
typedef struct {
    _Alignas(64) float lane[LCS_TRIALS];
} lcs_trials;

/* dots = x.w and w += a x in every lane. x[k] belongs to w[index[k]], or with no index to w[k]. */
void lcs_trials_dot(const float *x, const uint32_t *index, size_t length, const lcs_trials *w,
                    lcs_trials *dots);
void lcs_trials_axpy(const lcs_trials *a, const float *x, const uint32_t *index, size_t length,
                     lcs_trials *w);

#endif
