#include "simd/column_loops.h"

#include "simd/simd.h"

const lcs_column_loops *lcs_column_loops_current(void) {
#ifdef __x86_64__
    if (lcs_simd_current() == LCS_SIMD_AVX512)
        return &lcs_avx512_column_loops;
    if (lcs_simd_current() == LCS_SIMD_AVX2)
        return &lcs_avx2_column_loops;
#endif
    return &lcs_portable_column_loops;
}
