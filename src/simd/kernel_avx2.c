#include "simd/kernel_loops.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx2")))
#define LOOPS lcs_avx2_kernel_loops
#define widen(x) _mm256_cvtps_pd(_mm_loadu_ps(x))

typedef __m256d vector;

#include "simd/kernel_body.h"
#endif
