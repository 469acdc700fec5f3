/* Vector loops for blocks of kernel entries. Lanes never mix, and each sums its terms in the order
 * given without fusing, so an entry has the same bits on every path and in every block. */
#ifndef LCS_SIMD_KERNEL_LOOPS_H
#define LCS_SIMD_KERNEL_LOOPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LCS_LANES = 32
};

/* One number for each of the rows that a panel holds side by side. */
typedef struct {
    _Alignas(64) double lane[LCS_LANES];
} lcs_line;

/* The vector `scale` times `values`. Without an `index` it is dense. */
typedef struct {
    const void *values;
    const uint32_t *index;
    double scale;
    uint32_t length;
    bool single;
} lcs_operand;

typedef struct {
    /* dots[i] = the sum over features f of rows[i]'s value times panel[line_of[f]] */
    void (*dots)(const lcs_line *panel, const uint32_t *line_of, const lcs_operand *rows,
                 size_t count, lcs_line *dots);
    /* lines[i] = exp(-gamma (row_norms[i] + lane_norms - 2 lines[i])), and 0 below exp(-700) */
    void (*gaussian)(double gamma, const double *row_norms, const lcs_line *lane_norms,
                     lcs_line *lines, size_t count);
    /* lines[i] = 1 / (1 - nu lines[i]) */
    void (*lift)(double nu, lcs_line *lines, size_t count);
    /* sum += weights[i] lines[i] */
    void (*weigh)(const double *weights, const lcs_line *lines, size_t count, lcs_line *sum);
    /* y += weights[i] rows[i], for rows of floats if `single` and otherwise of doubles */
    void (*add_rows)(const double *weights, const void *const *rows, size_t count, bool single,
                     double *y, size_t length);
} lcs_kernel_loops;

extern const lcs_kernel_loops lcs_portable_kernel_loops, lcs_avx2_kernel_loops,
    lcs_avx512_kernel_loops;

/* Those of the path in use. */
const lcs_kernel_loops *lcs_kernel_loops_current(void);

#endif
