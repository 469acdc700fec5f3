#include "simd/simd.h"

#include <stdlib.h>

#include "core/param.h"

static const char *const path_names[] = {"portable", "avx2", "avx512", NULL};
static lcs_simd_path current_path = LCS_SIMD_PORTABLE;

static bool cpu_has(lcs_simd_path path) {
#ifdef __x86_64__
    if (path == LCS_SIMD_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512dq");
    if (path == LCS_SIMD_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
    return path == LCS_SIMD_PORTABLE;
}

bool lcs_simd_select(lcs_simd_path path) {
    if (!cpu_has(path))
        return false;
    current_path = path;
    return true;
}

lcs_status lcs_simd_start(lcs_error *error) {
    static const lcs_param setting = {
        .name = "LCSWEEP_SIMD", .type = LCS_CHOICE, .choices = path_names};
    const char *wanted = getenv(setting.name);
    if (!wanted || !*wanted) {
        for (int path = 0; path < LCS_SIMD_PATHS; path++)
            lcs_simd_select((lcs_simd_path)path);
        return LCS_OK;
    }
    lcs_value value;
    LCS_TRY(lcs_param_parse(&setting, wanted, &value, error));
    if (!lcs_simd_select((lcs_simd_path)value.number))
        return LCS_FAIL(error, LCS_BAD_INPUT, "%s is %s, which this CPU lacks; unset it",
                        setting.name, wanted);
    return LCS_OK;
}

lcs_simd_path lcs_simd_current(void) {
    return current_path;
}

const char *lcs_simd_name(lcs_simd_path path) {
    return path_names[path];
}

double lcs_dot(const double *x, const double *y, size_t length) {
    double sum = 0;
    for (size_t i = 0; i < length; i++)
        sum += x[i] * y[i];
    return sum;
}

double lcs_dot_single(const float *x, const double *y, size_t length) {
    double sum = 0;
    for (size_t i = 0; i < length; i++)
        sum += x[i] * y[i];
    return sum;
}

void lcs_axpy(double a, const double *x, double *y, size_t length) {
    for (size_t i = 0; i < length; i++)
        y[i] += a * x[i];
}

void lcs_axpy_single(double a, const float *x, double *y, size_t length) {
    for (size_t i = 0; i < length; i++)
        y[i] += a * x[i];
}
