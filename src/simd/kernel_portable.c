#define TARGET
#define LOOPS lcs_portable_kernel_loops

typedef double vector __attribute__((vector_size(16)));

static inline vector widen(const float *x) {
    return (vector){x[0], x[1]};
}

#include "simd/kernel_body.h"
