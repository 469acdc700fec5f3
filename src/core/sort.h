/* A radix sort of items by their keys, for where sorting by comparison would take most of the time.
 */
#ifndef LCS_CORE_SORT_H
#define LCS_CORE_SORT_H

#include <stdint.h>
#include <string.h>

typedef struct {
    uint64_t key;
    uint32_t item;
} lcs_keyed;

/* Keys rise as the numbers do. */
static inline uint64_t lcs_key_of(double number) {
    uint64_t key;
    memcpy(&key, &number, sizeof key);
    return key >> 63 ? 0 - key : key | 1ULL << 63;
}

static inline double lcs_number_of_key(uint64_t key) {
    double number;
    key = key >> 63 ? key ^ 1ULL << 63 : 0 - key;
    memcpy(&number, &key, sizeof number);
    return number;
}

/* A stable sort. `spare` is as long, and the result is in one of the two. */
const lcs_keyed *lcs_sort_keyed(lcs_keyed *items, lcs_keyed *spare, size_t count);

#endif
