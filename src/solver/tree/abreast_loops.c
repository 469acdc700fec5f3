#include "solver/tree/abreast_loops.h"

#include "linalg/vector.h"

enum {
    VECTORS = LCS_ABREAST / WIDTH
};

/* The random bits of one column at a node, by SplitMix64 (Steele, Lea and Flood, 2014). */
INLINE uint64_t bits_of(uint64_t node, size_t column) {
    uint64_t x = node + 0x9e3779b97f4a7c15 * column;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

/* Draws each column's distance from its least value, and sums the rows that are within it. */
INLINE void sum_left(const lcs_split_search *s, const double *values, const double *shares,
                     double *distances, lcs_packed *left) {
    vector least[VECTORS], most[VECTORS];
    bits sums[VECTORS];
    EACH(v, VECTORS) least[v] = most[v] = get(values + LCS_ABREAST * (size_t)*s->rows + WIDTH * v);
    for (size_t i = 1; i < s->count; i++)
        EACH(v, VECTORS) {
            vector own = get(values + LCS_ABREAST * (size_t)s->rows[i] + WIDTH * v);
            least[v] = if_greater(least[v], own, own, least[v]);
            most[v] = if_greater(own, most[v], own, most[v]);
        }
    vector within[VECTORS];
    EACH(v, VECTORS) {
        within[v] = (most[v] / 2 - least[v] / 2) * get(shares + WIDTH * v);
        put(distances + WIDTH * v, within[v]);
        sums[v] = (bits){0};
    }
    for (size_t i = 0; i < s->count; i++)
        EACH(v, VECTORS) {
            vector own = get(values + LCS_ABREAST * (size_t)s->rows[i] + WIDTH * v);
            sums[v] += (bits)(own - least[v] <= within[v]) & s->tallies[i];
        }
    memcpy(left, sums, sizeof sums);
}

static void search(lcs_split_search *s) {
    const lcs_abreast_columns *all = &s->ranks.abreast;
    uint64_t node = lcs_stream_word(&s->stream), top = 0;
    node = node << 32 | lcs_stream_word(&s->stream);
    for (size_t first = 0; first < all->count; first += LCS_ABREAST) {
        double shares[LCS_ABREAST], distances[LCS_ABREAST];
        uint64_t drawn[LCS_ABREAST];
        lcs_packed left[LCS_ABREAST];
        EACH(k, LCS_ABREAST) {
            drawn[k] = bits_of(node, first + k);
            shares[k] = 0x1p-31 * (uint32_t)(drawn[k] >> 32);
        }
        sum_left(s, all->values + first * all->rows, shares, distances, left);
        float gains[LCS_ABREAST];
        for (size_t k = 0; k < LCS_ABREAST; k++)
            gains[k] = lcs_gain_of_side(left[k], s->total);
        uint32_t patterns[LCS_ABREAST];
        memcpy(patterns, gains, sizeof patterns);
        uint64_t best = 0;
        EACH(k, LCS_ABREAST) {
            /* Gains rise as their bits do, and chance breaks ties. The last bits are the lane. */
            uint64_t score = (uint64_t)patterns[k] << 32 | (uint32_t)(drawn[k] << 4) | 8 | k;
            score &= 0 - (uint64_t)(left[k] != s->total);
            best = LCS_MAX(best, score);
        }
        if (best <= top)
            continue;
        top = best;
        size_t k = best % LCS_ABREAST;
        s->best = (lcs_split){.gain = gains[k],
                              .column = &s->ranks.of[all->place[first + k]],
                              .distance = distances[k]};
    }
}

LCS_DEFINE_LOOPS(lcs_abreast_loops) = {search};
