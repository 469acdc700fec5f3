#include "simd/kernel_loops.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx512f")))
#define LOOPS lcs_avx512_kernel_loops
#define widen(x) _mm512_cvtps_pd(_mm256_loadu_ps(x))

typedef __m512d vector;

#include "simd/kernel_body.h"
#endif
