#ifndef LCS_CORE_HUGE_PAGES_H
#define LCS_CORE_HUGE_PAGES_H

#include <stdlib.h>
#include <sys/mman.h>

#include "core/pool.h"

static inline void *lcs_on_huge_pages(char *start, size_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t page = 2 << 20, skipped = page - (uintptr_t)start % page;
    if (bytes >= skipped + page)
        madvise(start + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
#endif
    return start;
}

/* lcs_pool_alloc for a matrix whose rows are met in random order. On small pages each would miss
 * the TLB, and the first touches would cost several times as much. */
static inline void *lcs_huge_alloc(lcs_pool *pool, size_t rows, size_t row_bytes) {
    char *start = lcs_pool_alloc(pool, rows, row_bytes);
    return lcs_on_huge_pages(start, pool->failed ? 0 : rows * row_bytes);
}

/* The same without the zeros, so that memory which an earlier fit has freed is reused as it is. */
static inline void *lcs_huge_uncleared(lcs_pool *pool, size_t rows, size_t row_bytes) {
    char *start = malloc(rows * row_bytes + 64);
    pool->failed |= !start;
    lcs_pool_on_free(pool, free, start);
    return pool->failed ? NULL
                        : lcs_on_huge_pages(start + (64 - (uintptr_t)start % 64), rows * row_bytes);
}

#endif
