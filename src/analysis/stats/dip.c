#include "analysis/stats/dip.h"

#include <stdlib.h>

enum {
    MOST_WINDOWS = 200,   /* every pair of them is tested, so the cost is their square */
    MOST_CHORD_SIZES = 32 /* and for chords, their cube */
};

/* Testing every pair of many sizes costs so much power that a deep, wide dip is missed. So the
 * sizes are also pooled into a few windows, and the resolutions share the error rate equally. */
static const size_t resolutions[] = {MOST_WINDOWS, 32, 8};

static const double POWER = 0.8; /* the customary one */

lcs_dip lcs_dip_find(const double *curve, size_t count, double sign, double jump) {
    lcs_dip dip = {0};
    for (size_t k = 1; k < count; k++) {
        if (sign * curve[k] < sign * curve[dip.worst])
            dip.worst = k;
        if (sign * curve[k] > sign * curve[dip.best])
            dip.best = k;
        if (sign * (curve[dip.best] - curve[k]) > dip.fall) {
            dip.fall = sign * (curve[dip.best] - curve[k]);
            dip.peak = dip.best;
            dip.bottom = k;
        }
        /* A step of exactly the threshold, as counted accuracies give, must not pass by rounding.
         */
        double limit = fmin(curve[k], curve[k - 1]) + jump, reached = fmax(curve[k], curve[k - 1]);
        dip.jumps += reached > limit && !lcs_tied(reached, limit);
    }
    return dip;
}

/* The smallest p-value so far. Its t statistic spares most contrasts the dear distribution. */
typedef struct {
    double p, t, value;
    size_t column;
} strongest;

static const strongest NONE_YET = {.p = 1, .value = NAN};

static void consider(strongest *best, lcs_contrast contrast, size_t column) {
    double t = contrast.value / lcs_contrast_error(contrast);
    if (!(contrast.value > LCS_NEGLIGIBLE_SCORE && t > best->t))
        return;
    double p = lcs_contrast_p_of_sign(contrast);
    if (p < best->p)
        *best = (strongest){p, lcs_contrast_lacks_spread(contrast) ? 0 : t, contrast.value, column};
}

static lcs_contrast lead_of(const lcs_replicates *curves, size_t better, size_t worse,
                            double sign) {
    return lcs_contrast_of((const lcs_term[]){{curves, better, sign}, {curves, worse, -sign}}, 2,
                           NULL);
}

/* Runs of sizes: first[w] ... first[w + 1] - 1. */
typedef struct {
    size_t count, first[MOST_WINDOWS + 1];
} windows;

/* Each size alone if they are few enough, and otherwise at most `most` spans of equal ratio. */
static windows cut_windows(const double *sizes, size_t count, size_t most) {
    windows cut = {0};
    double span = log(sizes[count - 1] / sizes[0]), previous = -1;
    for (size_t k = 0; k < count; k++) {
        double place =
            fmin(floor((double)most * log(sizes[k] / sizes[0]) / span), (double)most - 1);
        if (count <= most || place > previous)
            cut.first[cut.count++] = k;
        previous = place;
    }
    cut.first[cut.count] = count;
    return cut;
}

static double pairs_of(const windows *cut) {
    return (double)(cut->count * (cut->count - 1)) / 2;
}

/* Which of the columns `first` to `end` - 1 is most clearly better than `worse`. */
static strongest best_lead(const lcs_replicates *pooled, const double *means, size_t first,
                           size_t end, size_t worse, double sign) {
    strongest best = NONE_YET;
    for (size_t i = first; i < end; i++)
        if (sign * (means[i] - means[worse]) > LCS_NEGLIGIBLE_SCORE)
            consider(&best, lead_of(pooled, i, worse, sign), i);
    return best;
}

static void test_windows(const lcs_replicates *pooled, const windows *cut, double sign,
                         lcs_dip_test *test) {
    double means[MOST_WINDOWS], pairs = pairs_of(cut);
    for (size_t w = 0; w < cut->count; w++)
        means[w] = lcs_contrast_level(pooled, w).value;
    for (size_t j = 1; j < cut->count; j++) {
        strongest fall = best_lead(pooled, means, 0, j, j, sign);
        if (isnan(fall.value))
            continue;
        if (isnan(test->mean_fall) || pairs * fall.p < test->p) {
            test->from = cut->first[fall.column];
            test->to = cut->first[j + 1] - 1;
            test->mean_fall = fall.value;
            test->p = pairs * fall.p;
        }
        if (j + 1 == cut->count)
            test->dipping_p = fmin(test->dipping_p, pairs * fall.p);
        else if (pairs * fall.p < test->peaking_p)
            test->peaking_p =
                fmin(test->peaking_p,
                     pairs * fmax(fall.p, best_lead(pooled, means, j + 1, cut->count, j, sign).p));
    }
}

static int by_error(const void *a, const void *b) {
    double first = lcs_contrast_error(*(const lcs_contrast *)a),
           second = lcs_contrast_error(*(const lcs_contrast *)b);
    return (first > second) - (first < second);
}

/* The typical pair is the median one among those that lie half of the curve apart. */
static double detectable_fall(const lcs_replicates *pooled, double tail) {
    lcs_contrast pairs[MOST_WINDOWS];
    size_t columns = pooled->layer[LCS_SEEDS].columns, apart = columns / 2, count = 0;
    for (size_t i = 0; i < columns - apart; i++) {
        pairs[count] = lead_of(pooled, i, i + apart, 1);
        count += !pairs[count].withheld;
    }
    if (count == 0)
        return NAN;
    qsort(pairs, count, sizeof *pairs, by_error);
    lcs_contrast typical = pairs[count / 2];
    double errors =
        lcs_contrast_quantile(typical, tail) + lcs_contrast_quantile(typical, 1 - POWER);
    return fmax(LCS_NEGLIGIBLE_SCORE, errors * lcs_contrast_error(typical));
}

static bool can_be_tested(const lcs_replicates *curves, size_t least_columns) {
    size_t columns = curves->layer[LCS_SEEDS].columns;
    return columns >= least_columns &&
           !isnan(lcs_contrast_error(lead_of(curves, columns - 2, columns - 1, 1)));
}

lcs_status lcs_dip_test_run(const lcs_replicates *curves, const double *sizes, double sign,
                            double level, lcs_dip_test *test, lcs_error *error) {
    *test = (lcs_dip_test){0, 0, NAN, NAN, NAN, NAN, NAN};
    if (!can_be_tested(curves, 2))
        return LCS_OK;
    size_t columns = curves->layer[LCS_SEEDS].columns, used = 1;
    while (used < LCS_LENGTH(resolutions) && resolutions[LCS_LENGTH(resolutions) - used] < columns)
        used++;
    lcs_pool pool = {0};
    lcs_replicates pooled;
    for (size_t l = 0; l < LCS_LAYERS; l++)
        pooled.layer[l].values =
            LCS_NEW(&pool, double, curves->layer[l].rows *LCS_MIN(columns, MOST_WINDOWS));
    lcs_status status = lcs_pool_check(&pool, error);
    test->p = test->peaking_p = test->dipping_p = 1;
    for (size_t r = 0; status == LCS_OK && r < LCS_LENGTH(resolutions); r++) {
        if (r > 0 && resolutions[r] >= columns)
            continue;
        windows cut = cut_windows(sizes, columns, resolutions[r]);
        lcs_replicates_pool(curves, cut.first, cut.count, &pooled);
        test_windows(&pooled, &cut, sign, test);
        if (r == 0)
            test->detectable =
                detectable_fall(&pooled, (1 - level) / pairs_of(&cut) / (double)used);
    }
    test->p = fmin(1, test->p * (double)used);
    test->peaking_p = columns < 3 ? NAN : fmin(1, test->peaking_p * (double)used);
    test->dipping_p = fmin(1, test->dipping_p * (double)used);
    lcs_pool_free(&pool);
    return status;
}

/* Many sizes are thinned and not pooled, since a window's mean lies off a convex curve. */
double lcs_non_convex_p(const lcs_replicates *curves, const double *sizes, double sign) {
    if (!can_be_tested(curves, 3))
        return NAN;
    size_t columns = curves->layer[LCS_SEEDS].columns, count = LCS_MIN(columns, MOST_CHORD_SIZES);
    size_t at[MOST_CHORD_SIZES];
    double means[MOST_CHORD_SIZES], chords = 0;
    for (size_t i = 0; i < count; i++) {
        at[i] = i * (columns - 1) / (count - 1);
        means[i] = lcs_contrast_level(curves, at[i]).value;
    }
    strongest best = NONE_YET;
    for (size_t k = 2; k < count; k++) {
        for (size_t j = 1; j < k; j++) {
            for (size_t i = 0; i < j; i++) {
                double late = (sizes[at[j]] - sizes[at[i]]) / (sizes[at[k]] - sizes[at[i]]);
                const lcs_term terms[] = {{curves, at[i], sign * (1 - late)},
                                          {curves, at[k], sign * late},
                                          {curves, at[j], -sign}};
                if (sign * ((1 - late) * means[i] + late * means[k] - means[j]) > 0)
                    consider(&best, lcs_contrast_of(terms, LCS_LENGTH(terms), NULL), j);
                chords++;
            }
        }
    }
    return fmin(1, chords * best.p);
}
