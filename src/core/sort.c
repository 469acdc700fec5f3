#include "core/sort.h"

enum {
    FEW = 40 /* items are sorted by insertion */
};

const lcs_keyed *lcs_sort_keyed(lcs_keyed *items, lcs_keyed *spare, size_t count) {
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++) {
        lcs_keyed own = items[i];
        size_t j = i;
        for (; count <= FEW && j > 0 && items[j - 1].key > own.key; j--)
            items[j] = items[j - 1];
        items[j] = own;
        varying |= own.key ^ items[0].key;
    }
    /* A byte at a time, from the lowest bit that varies. Whole numbers have few that do. */
    while (count > FEW && varying) {
        int shift = __builtin_ctzll(varying);
        varying &= ~(255ULL << shift);
        uint32_t next[257] = {0};
        for (size_t i = 0; i < count; i++)
            next[(items[i].key >> shift & 255) + 1]++;
        for (size_t k = 1; k < 256; k++)
            next[k] += next[k - 1];
        for (size_t i = 0; i < count; i++)
            spare[next[items[i].key >> shift & 255]++] = items[i];
        lcs_keyed *sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}
