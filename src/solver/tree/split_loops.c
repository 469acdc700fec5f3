/* Every kind of column becomes a list of whole codes, one for each row of the node, and is then
 * searched in the same way. Nothing is sorted by comparison: a small node tries each row's code as
 * the threshold at once, and a larger one sums its rows into bins of equal width between its own
 * least and greatest code. So the bins get finer as the tree gets deeper. */
#include "solver/tree/split_loops.h"

#include <endian.h>
#include <math.h>

#include "solver/tree/abreast_loops.h"
#include "solver/tree/lanes.h"

enum {
    SMALL_NODE = 32,
    LONG_NODE = 2048 /* rows, from which each try looks for a stop */
};

typedef struct {
    int32_t *codes;
    const lcs_packed *tallies;
    size_t count;
    size_t unlisted; /* further rows that the last item stands for */
    int32_t low, high;
} coded;

typedef struct {
    float gain;
    int32_t from;
} cut;

static const cut no_cut = {-1, 0};

INLINE void find_range(coded *x) {
    ints high = each_int(x->codes[0]), inverse_low = ~high, first = high;
    for (size_t i = 0; i < x->count; i += LANES) {
        ints own = pick(LANE_NUMBERS < (int32_t)(x->count - i), INTS(x->codes + i), first);
        high = greater_ints(high, own);
        inverse_low = greater_ints(inverse_low, ~own);
    }
    x->low = ~greatest_int(inverse_low);
    x->high = greatest_int(high);
}

/* Lists the places in the node, and the ranks, of its rows that a sparse column holds. */
static size_t find_stored(const lcs_split_search *s, const lcs_ranked_column *column,
                          int32_t *places, int32_t *ranks) {
    size_t found = 0;
    bool by_column = column->stored < 8 * s->count;
    for (size_t k = 0; by_column && k < column->stored; k++) {
        uint32_t place = s->place_of[column->rows[k]];
        if (place < s->count && s->rows[place] == column->rows[k]) {
            places[found] = (int32_t)place;
            ranks[found++] = (int32_t)column->wide[k];
        }
    }
    for (size_t i = 0; !by_column && i < s->count; i++) {
        size_t k = 0;
        for (size_t span = column->stored; span > 1; span -= span / 2)
            k += column->rows[k + span / 2] <= s->rows[i] ? span / 2 : 0;
        places[found] = (int32_t)i;
        ranks[found] = (int32_t)column->wide[k];
        found += column->rows[k] == s->rows[i];
    }
    return found;
}

/* Unless `each_row`, all the zeros are one item, or one for each class. */
static coded gather_sparse(const lcs_split_search *s, const lcs_ranked_column *column,
                           bool each_row) {
    int32_t *places = s->moved, *codes = s->codes;
    size_t found = find_stored(s, column, places, codes), count = found;
    if (found == 0)
        return (coded){0};
    coded x = {codes, s->tallies, s->count, 0, 0, 0};
    if (each_row) {
        for (size_t i = s->count; i-- > 0;)
            codes[i] = count && (size_t)places[count - 1] == i ? codes[--count] : column->zero;
    } else {
        lcs_packed *few = s->few_tallies, *rest = few + found;
        size_t kinds = s->classes > 2 ? s->classes : 1;
        for (size_t k = 0; k < kinds; k++)
            rest[k] = kinds > 1 ? lcs_packed_of(s->class_weights[k], (int32_t)k) : s->total;
        for (size_t k = 0; k < found; k++) {
            few[k] = s->tallies[places[k]];
            rest[kinds > 1 ? lcs_packed_target(few[k]) : 0] -=
                kinds > 1 ? (uint32_t)few[k] : few[k];
        }
        for (size_t k = 0; k < kinds; k++) {
            codes[count] = column->zero;
            few[count] = rest[k];
            count += lcs_packed_weight(rest[k]) > 0;
        }
        x = (coded){codes, few, count, s->count - count, 0, 0};
    }
    find_range(&x);
    return x;
}

INLINE coded gather(const lcs_split_search *s, const lcs_ranked_column *column, bool each_row) {
    if (column->rows)
        return gather_sparse(s, column, each_row);
    coded x = {s->codes, s->tallies, s->count, 0, 0, 0};
    const uint32_t *rows = s->rows;
    const uint16_t *narrow = column->narrow;
    const uint32_t *wide = column->wide;
    ints high = {0}, inverse_low = each_int(INT32_MIN);
    for (size_t i = 0; i < x.count; i += LANES) {
        /* The rows after the node's last are rows too. */
        ints own, within = LANE_NUMBERS < (int32_t)(x.count - i);
        if (narrow)
            own = FROM_LANES(narrow, rows + i);
        else
            own = FROM_LANES(wide, rows + i);
        INTS(x.codes + i) = own;
        high = greater_ints(high, own & within);
        inverse_low = greater_ints(inverse_low, pick(within, ~own, inverse_low));
    }
    x.low = ~greatest_int(inverse_low);
    x.high = greatest_int(high);
    return x;
}

/* A gain is compared by its bits, which are those of -1 where a side is empty. */
INLINE ints gains_of(floats squares, ints left, int32_t total) {
    floats both = to_floats(left) * to_floats(total - left);
    return (ints)(squares / both) | (both <= 0);
}

/* For two classes, with targets of 0 and 1, the Gini index is the squared error. */
INLINE ints gains_of_sums(ints weights, ints targets, lcs_packed total) {
    floats gap = to_floats(targets) * (float)lcs_packed_weight(total) -
                 to_floats(weights) * (float)lcs_packed_target(total);
    return gains_of(gap * gap, weights, lcs_packed_weight(total));
}

INLINE float gain_from(int32_t pattern) {
    float gain;
    memcpy(&gain, &pattern, sizeof gain);
    return pattern < 0 ? -1 : gain;
}

/* The lanes past the last row hold codes too, which part the rows as some row's does, or not at
 * all. */
INLINE cut cut_small(const lcs_split_search *s, coded x, size_t vectors) {
    ints own[SMALL_NODE / LANES], weights[SMALL_NODE / LANES], targets[SMALL_NODE / LANES];
    EACH(v, vectors) {
        own[v] = INTS(x.codes + LANES * v);
        weights[v] = targets[v] = (ints){0};
    }
    for (size_t i = 0; i < x.count; i++) {
        int32_t halves[2];
        memcpy(halves, &x.tallies[i], sizeof halves);
        EACH(v, vectors) {
            ints left = own[v] > x.codes[i];
            weights[v] += left & halves[__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__];
            targets[v] += left & halves[__BYTE_ORDER__ != __ORDER_BIG_ENDIAN__];
        }
    }
    ints gains[SMALL_NODE / LANES], top = each_int(-1), inverse = each_int(INT32_MIN);
    EACH(v, vectors) {
        gains[v] = gains_of_sums(weights[v], targets[v], s->total);
        top = greater_ints(top, gains[v]);
    }
    int32_t best = greatest_int(top);
    EACH(v, vectors) inverse = greater_ints(inverse, pick(gains[v] == best, ~own[v], inverse));
    return (cut){gain_from(best), ~greatest_int(inverse)};
}

/* Which of 64 marks are set. They are cleared. */
INLINE uint64_t take_marks(uint8_t *marks) {
    uint64_t set = 0;
#if LANES == 8
    EACH(k, 2)
    set |= (uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)INTS(marks + 32 * k)) << 32 * k;
#else
    EACH(k, 8) {
        uint64_t eight;
        memcpy(&eight, marks + 8 * k, sizeof eight);
        set |= (le64toh(eight) & 0x8040201008040201) * 0x0101010101010101 >> 56 << 8 * k;
    }
#endif
    memset(marks, 0, 64);
    return set;
}

/* The squared distance of the left side's class weights from their share of the node's. It first
 * moves `bin` to the left side. */
INLINE float class_squares(const lcs_split_search *s, ints *left, int32_t *bin, size_t groups,
                           float weight, float total) {
    floats sums[HALVES] = {{0}};
    for (size_t g = 0; g < groups; g++)
        EACH(h, HALVES) {
            size_t at = 8 * g + LANES * h;
            left[at / LANES] += INTS(bin + at);
            INTS(bin + at) = (ints){0};
            floats gap = to_floats(left[at / LANES]) * total -
                         to_floats(INTS(s->class_weights + at)) * weight;
            sums[h] = g ? sums[h] + gap * gap : gap * gap;
        }
    return sum_of_eight(sums);
}

/* Lists the bins that hold rows, each with the sums up to it. `groups` is the number of eights of
 * classes, or 0 where the tallies hold targets. */
INLINE size_t sum_bins(const lcs_split_search *s, coded x, int shift, size_t groups) {
    lcs_packed *bins = s->bins, sum = 0;
    int32_t *class_bins = s->class_bins, *touched = s->touched, *weights = s->left_weights,
            *targets = s->left_targets;
    uint8_t *marks = s->marks;
#pragma GCC unroll 2
    for (size_t i = 0; i < x.count; i++) {
        size_t bin = (uint32_t)(x.codes[i] - x.low) >> shift;
        lcs_packed own = x.tallies[i];
        bins[bin] += own;
        marks[bin] = UINT8_MAX;
        if (groups)
            class_bins[8 * groups * bin + (own >> 32)] += lcs_packed_weight(own);
    }
    ints near[2 * HALVES] = {{0}}, *left = groups > 2 ? (ints *)s->left_classes : near;
    if (groups > 2)
        memset(left, 0, 8 * groups * sizeof(int32_t));
    float total = (float)lcs_packed_weight(s->total);
    size_t count = 0, last = (uint32_t)(x.high - x.low) >> shift;
    for (size_t first = 0; first <= last; first += 64)
        for (uint64_t set = take_marks(marks + first); set; set &= set - 1, count++) {
            size_t bin = first + (size_t)__builtin_ctzll(set);
            sum += bins[bin];
            bins[bin] = 0;
            touched[count] = (int32_t)bin;
            weights[count] = lcs_packed_weight(sum);
            if (groups) {
                float squares = class_squares(s, left, class_bins + 8 * groups * bin, groups,
                                              (float)lcs_packed_weight(sum), total);
                memcpy(&targets[count], &squares, sizeof squares);
            } else {
                targets[count] = lcs_packed_target(sum);
            }
        }
    return count;
}

/* Empties the left side of each cut that leaves too few rows on either. */
static void forbid_small_leaves(const lcs_split_search *s, coded x, int shift, size_t count) {
    for (size_t i = 0; i < x.count; i++)
        s->row_bins[(x.codes[i] - x.low) >> shift] += i + 1 < x.count ? 1 : 1 + (int32_t)x.unlisted;
    for (size_t k = 0, left = 0; k < count; k++) {
        left += (size_t)s->row_bins[s->touched[k]];
        s->row_bins[s->touched[k]] = 0;
        if (left < s->min_leaf || s->count - left < s->min_leaf)
            s->left_weights[k] = 0;
    }
}

static cut cut_bins(const lcs_split_search *s, coded x) {
    int shift = 0;
    if ((size_t)(x.high - x.low) >= s->thresholds)
        shift =
            __builtin_clz((uint32_t)s->thresholds) + 1 - __builtin_clz((uint32_t)(x.high - x.low));
    size_t groups = s->classes > 2 ? (s->classes + 7) / 8 : 0;
    size_t count = groups == 0   ? sum_bins(s, x, shift, 0)
                   : groups == 1 ? sum_bins(s, x, shift, 1)
                   : groups == 2 ? sum_bins(s, x, shift, 2)
                                 : sum_bins(s, x, shift, groups);
    if (s->min_leaf > 1)
        forbid_small_leaves(s, x, shift, count);
    ints top = each_int(-1), inverse = {0};
    for (size_t k = 0; k < count; k += LANES) {
        ints place = LANE_NUMBERS + (int32_t)k;
        ints weights = INTS(s->left_weights + k) & (place < (int32_t)count);
        ints gains =
            groups ? gains_of(FLOATS(s->left_targets + k), weights, lcs_packed_weight(s->total))
                   : gains_of_sums(weights, INTS(s->left_targets + k), s->total);
        inverse = pick(gains > top, INT32_MAX - place, inverse);
        top = greater_ints(top, gains);
    }
    int32_t best = greatest_int(top);
    if (best < 0)
        return no_cut;
    int32_t place = INT32_MAX - greatest_int(inverse & (top == best));
    return (cut){gain_from(best), x.low + ((s->touched[place] + 1) << shift)};
}

INLINE cut best_cut(const lcs_split_search *s, coded x) {
    if (s->count > SMALL_NODE || s->classes > 2 || s->min_leaf > 1)
        return cut_bins(s, x);
    return x.count <= 8    ? cut_small(s, x, HALVES)
           : x.count <= 16 ? cut_small(s, x, 2 * HALVES)
           : x.count <= 24 ? cut_small(s, x, 3 * HALVES)
                           : cut_small(s, x, 4 * HALVES);
}

INLINE cut given_cut(const lcs_split_search *s, coded x, int32_t from) {
    lcs_packed sum = 0;
    size_t rows = x.codes[x.count - 1] < from ? x.unlisted : 0;
    for (size_t i = 0; s->min_leaf > 1 && i < x.count; i++)
        rows += x.codes[i] < from;
    if (s->min_leaf > 1 && (rows < s->min_leaf || s->count - rows < s->min_leaf))
        return no_cut;
    if (s->classes > 2) {
        for (size_t i = 0; i < x.count; i++) {
            lcs_packed own = x.tallies[i] & (0 - (lcs_packed)(x.codes[i] < from));
            s->class_bins[x.tallies[i] >> 32] += lcs_packed_weight(own);
            sum += own;
        }
        size_t groups = (s->classes + 7) / 8;
        for (size_t k = 0; k < 8 * groups; k += LANES)
            INTS(s->left_classes + k) = (ints){0};
        int32_t left = lcs_packed_weight(sum), total = lcs_packed_weight(s->total);
        float squares = class_squares(s, (ints *)s->left_classes, s->class_bins, groups,
                                      (float)left, (float)total);
        return (cut){squares / ((float)left * (float)(total - left)), from};
    }
    ints sums = {0};
    for (size_t i = 0; i < x.count; i += LANES) {
        ints left = (INTS(x.codes + i) < from) & (LANE_NUMBERS < (int32_t)(x.count - i));
        left = middle_swapped(left);
        sums += (INTS(x.tallies + i) & low_singles(left, left)) +
                (INTS(x.tallies + i + LANES / 2) & high_singles(left, left));
    }
    lcs_packed parts[LANES / 2];
    memcpy(parts, &sums, sizeof parts);
    EACH(k, LANES / 2) sum += parts[k];
    return (cut){lcs_gain_of_side(sum, s->total), from};
}

INLINE bool offer(lcs_split_search *s, const lcs_ranked_column *column, cut own, bool missing_left,
                  double distance) {
    if (!(own.gain > s->best.gain))
        return false;
    s->best = (lcs_split){own.gain, own.from, missing_left, column, distance, 0, 0};
    return true;
}

/* The first rank whose value is further than this from the least. */
INLINE int32_t rank_beyond(const double *values, coded x, double distance) {
    int32_t low = x.low, high = x.high;
    double least = values[low];
    /* A few rows are quicker to ask than a search, each of whose steps waits for the last. */
    bool few = x.count <= SMALL_NODE;
    for (size_t i = 0; few && i < x.count; i++) {
        int32_t own = x.codes[i] & -(int32_t)(values[x.codes[i]] - least <= distance);
        low = LCS_MAX(low, own);
    }
    for (int32_t span = high - low; !few && span > 1; span -= span / 2)
        low += values[low + span / 2] - least <= distance ? span / 2 : 0;
    return LCS_MIN(low + 1, LCS_MAX(high, x.low + 1));
}

/* A threshold that is uniform between the least and the greatest value, and the first rank above
 * it. */
INLINE int32_t draw_threshold(lcs_split_search *s, const double *values, coded x,
                              double *distance) {
    *distance = (values[x.high] / 2 - values[x.low] / 2) * (0x1p-31 * lcs_stream_word(&s->stream));
    return rank_beyond(values, x, *distance);
}

static void recode(coded *x, int32_t old, int32_t new) {
    for (size_t i = 0; i < x->count; i += LANES)
        INTS(x->codes + i) = pick(INTS(x->codes + i) == old, each_int(new), INTS(x->codes + i));
    find_range(x);
}

/* The missing values are tried above all others and below them, in a bin of their own. */
static void try_with_gaps(lcs_split_search *s, const lcs_ranked_column *column, coded x) {
    int32_t low = x.low;
    recode(&x, column->missing, -1);
    int32_t high = x.high, gap = (high - low) / 16 + 1;
    if (s->thresholds == 1) {
        double distance = 0;
        bool left = low < high && lcs_stream_word(&s->stream) & 1;
        int32_t from = draw_threshold(
            s, column->values, (coded){.count = SIZE_MAX, .low = low, .high = high}, &distance);
        recode(&x, -1, left ? -1 : high + 1);
        offer(s, column, given_cut(s, x, from), left, distance);
        return;
    }
    recode(&x, -1, high + gap);
    cut above = best_cut(s, x);
    offer(s, column, above, false, 0);
    recode(&x, high + gap, low - gap);
    offer(s, column, best_cut(s, x), true, 0);
}

/* Sums each level's rows about the node's mean target. Among many classes the target is the
 * heaviest one. Levels are listed as the rows meet them, so their names do not count. */
static size_t sum_levels(const lcs_split_search *s, coded x) {
    size_t count = 0, heaviest = 0;
    for (size_t k = 1; s->classes > 2 && k < s->classes; k++)
        heaviest = s->class_weights[k] > s->class_weights[heaviest] ? k : heaviest;
    double mean = (s->classes > 2 ? s->class_weights[heaviest] : lcs_packed_target(s->total)) /
                  (double)lcs_packed_weight(s->total);
    for (size_t i = 0; i < x.count; i++) {
        uint32_t *slot = &s->slot_of[x.codes[i]];
        if (!*slot) {
            s->levels[count++] = (lcs_level_sums){.rank = x.codes[i]};
            *slot = (uint32_t)count;
        }
        double weight = lcs_packed_weight(x.tallies[i]), target = lcs_packed_target(x.tallies[i]);
        double residual =
            (s->classes > 2 ? (target == (double)heaviest) * weight : target) - mean * weight;
        lcs_level_sums *level = &s->levels[*slot - 1];
        level->weight += weight;
        level->residual += residual;
        level->squares += residual * residual;
    }
    return count;
}

/* The best set of levels is a cut in the order of their mean targets. Many levels can fit anything,
 * so its gain is shrunk by the share of the variance between them that chance would give. Returns
 * false if little is left, and the column then counts for no more than a constant one. */
static bool try_levels(lcs_split_search *s, const lcs_ranked_column *column, coded x) {
    size_t count = sum_levels(s, x);

    double between = 0, chance = 0;
    for (uint32_t k = 0; k < count; k++) {
        const lcs_level_sums *level = &s->levels[k];
        double mean = level->residual / level->weight;
        between += mean * level->residual;
        chance += level->squares / level->weight;
        s->keyed[k] = (lcs_keyed){lcs_key_of((float)mean), k};
    }
    const lcs_keyed *sorted = lcs_sort_keyed(s->keyed, s->keyed + count, count);
    for (size_t k = 0; k < count; k++)
        s->levels[sorted[k].item].place = (int32_t)k;
    for (size_t i = 0; i < x.count; i++)
        x.codes[i] = s->levels[s->slot_of[x.codes[i]] - 1].place;
    for (size_t k = 0; k < count; k++)
        s->slot_of[s->levels[k].rank] = 0;
    x.low = 0;
    x.high = (int32_t)count - 1;
    cut own = s->thresholds == 1
                  ? given_cut(s, x, 1 + (int32_t)lcs_stream_below(&s->stream, (uint32_t)x.high))
                  : best_cut(s, x);
    double kept = 1 - (1 - 2 / (double)count) * fmin(chance / between, 1);
    own.gain *= own.gain > 0 ? (float)kept : 1;
    if (offer(s, column, own, false, 0)) {
        lcs_level_sums *former = s->best_levels;
        s->best_levels = s->levels;
        s->best_level_count = count;
        s->levels = former;
    }
    return kept > 0.25;
}

INLINE const lcs_ranked_column *keep_codes(lcs_split_search *s, coded x) {
    s->codes = s->best_codes;
    s->best_codes = x.codes;
    s->best.low = x.low;
    s->best.high = x.high;
    return s->best.column;
}

/* Tries all the plain columns. Returns the best, whose codes are then kept, or NULL. */
INLINE const lcs_ranked_column *try_abreast(lcs_split_search *s) {
    lcs_abreast_loops_current()->search(s);
    if (!s->best.column)
        return NULL;
    coded x = gather(s, s->best.column, true);
    s->best.from = rank_beyond(s->best.column->values, x, s->best.distance);
    return keep_codes(s, x);
}

/* Moves the plain columns to the end of the order, and returns where they start. */
static size_t set_plain_aside(const lcs_split_search *s) {
    size_t end = s->ranks.count;
    for (size_t k = end; k-- > s->constant;) {
        uint32_t index = s->order[k];
        if (s->ranks.of[index].is_plain) {
            s->order[k] = s->order[--end];
            s->order[end] = index;
        }
    }
    return end;
}

/* As in scikit-learn, a constant feature counts as a try, but the draws go on until one was not. */
static bool search(lcs_split_search *s) {
    size_t end = s->ranks.count;
    size_t idle = s->tries < s->features ? s->features - end + s->constant : 0;
    bool found = false;
    const lcs_ranked_column *kept = NULL;
    s->best = (lcs_split){.gain = -1};
    if (s->ranks.abreast.count && s->count > 2 && s->classes <= 2 && (kept = try_abreast(s))) {
        if (s->ranks.abreast.count == end)
            return true;
        end = set_plain_aside(s);
    }
    for (size_t tried = 0;
         s->constant < end && (tried < s->tries || !found) && s->best.gain < s->perfect; tried++) {
        idle = tried < s->tries ? idle : 0;
        size_t drawn = lcs_stream_below(&s->stream, (uint32_t)(idle + end - s->constant));
        if (drawn < idle) {
            idle--;
            continue;
        }
        if (s->count >= LONG_NODE && s->control->cancelled &&
            s->control->cancelled(s->control->context))
            return false;
        uint32_t *slot = &s->order[s->constant + drawn - idle], index = *slot;
        const lcs_ranked_column *column = &s->ranks.of[index];
        coded x = gather(s, column, s->count <= SMALL_NODE);
        size_t goes = x.low == x.high ? s->constant++ : --end;
        *slot = s->order[goes];
        s->order[goes] = index;
        if (x.low == x.high)
            continue;
        found |= !column->is_category || try_levels(s, column, x);
        if (column->is_category)
            continue;
        if (x.high == column->missing) {
            try_with_gaps(s, column, x);
            continue;
        }
        double distance = 0;
        cut own = s->thresholds == 1
                      ? given_cut(s, x, draw_threshold(s, column->values, x, &distance))
                      : best_cut(s, x);
        if (offer(s, column, own, false, distance) && !column->rows)
            kept = keep_codes(s, x);
    }
    if (s->best.column != kept)
        keep_codes(s, gather(s, s->best.column, true));
    return true;
}

LCS_DEFINE_LOOPS(lcs_split_loops) = {search};
