#include "simd/kernel_loops.h"

#include "simd/simd.h"

const lcs_kernel_loops *lcs_kernel_loops_current(void) {
#ifdef __x86_64__
    if (lcs_simd_current() == LCS_SIMD_AVX512)
        return &lcs_avx512_kernel_loops;
    if (lcs_simd_current() == LCS_SIMD_AVX2)
        return &lcs_avx2_kernel_loops;
#endif
    return &lcs_portable_kernel_loops;
}
