/* Weighted sums of points on mean curves, such as a score, a difference or a fall, and how far each
 * may be from the truth. Every interval and test on a mean comes from here.
 *
 * The seeds of a generated source are independent. Those of a file share its rows, so their mean
 * has a second error, the luck of the file, which no number of seeds averages away. */
#ifndef LCS_ANALYSIS_STATS_CONTRAST_H
#define LCS_ANALYSIS_STATS_CONTRAST_H

#include "analysis/stats/estimates.h"
#include "result/parts.h"

/* What a metric of numeric targets is made of. */
typedef enum {
    LCS_NO_ERRORS,
    LCS_SQUARED_ERRORS,
    LCS_ABSOLUTE_ERRORS
} lcs_errors;

/* How the seeds share rows. Zeroed, they share none. */
typedef struct {
    bool shares_rows;
    double split_ratio; /* test rows over training rows, where each seed splits the file anew */
    bool fixed_test;
    bool same_training; /* no size left the seeds a choice of rows, so their luck is not known */
    double test_units;  /* the rows, or groups of them, that one seed is tested on */
    double test_rows;
    double anchor_ratio;  /* the anchor's rows over the rest */
    double serial_factor; /* rows in time order that are worth one independent row; else NaN */
    bool scarce_class;    /* so that a few rows may decide every seed's model alike */
    bool is_fraction, is_unbounded; /* the score */
    double worse;                   /* 1 or -1, the way in which a loss or R² has no end; else 0 */
    lcs_errors errors;
    double better; /* 1 or -1, the way of a fraction whose seeds may crowd at their best; else 0 */

    /* For cells without parts. On fixed test rows, a score p varies by at most p (1 - p) over
     * this. NaN if not known. */
    double bound_trials;
    double floor_trials; /* nor can it vary by less than p (1 - p) over this; 0 for no such floor */
    double stated_splits; /* behind a stated standard error; NaN if not known */
} lcs_design;

/* A seed's rows in a layer of parts are the entries of METRIC_influence, and then this. */
enum {
    LCS_PART_COUNT = LCS_INFLUENCE_WIDTH, /* how many parts its test rows were dealt into */
    LCS_PART_DEPTH
};

/* All layers have the same columns. One that does not apply has no rows. */
typedef enum {
    LCS_SEEDS,
    LCS_SEED_PARTS, /* for each seed, LCS_PART_DEPTH rows */
    /* Like those two, but scaled so that their variance is what the file's training rows cause. */
    LCS_TRAINING,
    LCS_TRAINING_PARTS,
    LCS_ANCHOR, /* at sizes above the anchor, which is at most half of the rows, its seeds; else 0
                 */
    LCS_STATED, /* the standard errors of a lone curve that is already a mean */
    LCS_LAYERS
} lcs_layer;

typedef struct {
    lcs_value_matrix layer[LCS_LAYERS];
    lcs_design design;
} lcs_replicates;

static inline lcs_replicates lcs_replicates_independent(lcs_value_matrix seeds) {
    return (lcs_replicates){.layer[LCS_SEEDS] = seeds};
}

/* Shrinks them to the columns that have a value, and then to the seeds that have all of those.
 * `labels`, one a column, is shrunk with them. */
void lcs_replicates_keep_complete(lcs_replicates *replicates, double *labels);

/* Column w of `pooled` becomes the mean of the columns first[w] ... first[w + 1] - 1. Its layers
 * have room for that, and may be those of `replicates`. */
void lcs_replicates_pool(const lcs_replicates *replicates, const size_t *first, size_t windows,
                         lcs_replicates *pooled);

typedef struct {
    const lcs_replicates *of;
    size_t column;
    double weight;
} lcs_term;

/* Why no honest interval is known. */
typedef enum {
    LCS_NOT_WITHHELD,
    LCS_HEAVY_TAILS,
    LCS_FEW_INDEPENDENT_ROWS,
    LCS_FEW_RARE_ROWS
} lcs_withheld;

typedef struct {
    double value;
    size_t seeds;
    double seed_variance, file_variance; /* of `value`; NaN where it cannot be told */
    double freedom, seed_freedom;        /* of both variances together, and of the first */
    bool same_training;                  /* as in the design */
    double least_variance;               /* for a seed that is worse than any that was seen */
    lcs_withheld withheld;
    double skew[2];      /* what the standard error gains, or loses, below the value and above it */
    bool has_long_tails; /* too long for a forecast, if not for an interval */
} lcs_contrast;

/* Over the seeds that have every term and, unless `chosen` is NULL, are chosen. The terms share one
 * design and one set of seeds. */
lcs_contrast lcs_contrast_of(const lcs_term *terms, size_t count, const bool *chosen);

static inline lcs_contrast lcs_contrast_level(const lcs_replicates *replicates, size_t column) {
    return lcs_contrast_of(&(lcs_term){replicates, column, 1}, 1, NULL);
}

static inline double lcs_contrast_error(lcs_contrast contrast) {
    double variance = contrast.withheld ? NAN : contrast.seed_variance + contrast.file_variance;
    return sqrt(variance < contrast.least_variance ? contrast.least_variance : variance);
}

/* Accuracies on a small test set can differ by the same amount on every seed. The t statistic is
 * then infinite, but the evidence is only that of the signs. */
static inline bool lcs_contrast_lacks_spread(lcs_contrast contrast) {
    return lcs_contrast_error(contrast) <= 1e-10 * fabs(contrast.value);
}

/* The number of standard errors that is exceeded with the chance `tail`. */
double lcs_contrast_quantile(lcs_contrast contrast, double tail);

lcs_estimate lcs_contrast_interval(lcs_contrast contrast, double level);

/* One-sided, for the value's own sign; NaN if there is no standard error. */
double lcs_contrast_p_of_sign(lcs_contrast contrast);

/* Adds the contrast's luck of the file to an interval that is over seeds alone. */
lcs_estimate lcs_contrast_widen(lcs_contrast contrast, lcs_estimate over_seeds, double level);

#endif
