/* With J seeds whose values have the variance s², their mean has the variance s²/J. A file adds
 * the luck of its rows, in testing and in training; docs/statistics.md derives the terms. */
#include "analysis/stats/contrast.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>

/* Student's distribution is as good as normal here, and GSL's functions are still accurate. */
static const double MOST_FREEDOM = 1e5;

/* A mean of unknown splits counts as one of many, which is the cautious guess. */
static const double USUAL_SPLITS = 25;

/* For each unit of `heaviness`, the file's luck grows by this share, and the standard error on the
 * bad side by so many farthest rows. Both come from simulations: see docs/statistics.md. */
static const double TAIL_WIDENING = 0.3, TAIL_ROWS = 4;

/* A log loss beyond this kurtosis has far rows, each of which moves most seeds' models alike. */
static const double FAR_LOSS_KURTOSIS = 20;

/* Under the heaviest tails, a difference of this many standard errors is still told, with that
 * error taken to be so many times as large. */
static const double VAST_LEAD = 8, HEAVY_TAIL_FACTOR = 3;

static void move_column(lcs_value_matrix *matrix, size_t from, size_t to) {
    for (size_t r = 0; r < matrix->rows; r++)
        lcs_value_matrix_row(matrix, r)[to] = lcs_value_matrix_row(matrix, r)[from];
}

static bool lacks_number(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (isnan(values[i]))
            return true;
    return false;
}

void lcs_replicates_keep_complete(lcs_replicates *replicates, double *labels) {
    const lcs_value_matrix seeds = replicates->layer[LCS_SEEDS];
    size_t columns = 0, kept = 0, depth[LCS_LAYERS];
    for (size_t l = 0; l < LCS_LAYERS; l++)
        depth[l] = seeds.rows ? replicates->layer[l].rows / seeds.rows : 0;
    for (size_t c = 0; c < seeds.columns; c++) {
        if (!lcs_has_number(seeds.values + c, seeds.rows, seeds.columns))
            continue;
        for (size_t l = 0; l < LCS_LAYERS; l++)
            move_column(&replicates->layer[l], c, columns);
        labels[columns++] = labels[c];
    }
    for (size_t seed = 0; columns > 0 && seed < seeds.rows; seed++) {
        if (lacks_number(lcs_value_matrix_row(&seeds, seed), columns))
            continue;
        for (size_t l = 0; l < LCS_LAYERS; l++) {
            lcs_value_matrix *layer = &replicates->layer[l];
            for (size_t i = 0; i < depth[l]; i++)
                memmove(layer->values + (kept * depth[l] + i) * columns,
                        lcs_value_matrix_row(layer, seed * depth[l] + i), columns * sizeof(double));
        }
        kept++;
    }
    for (size_t l = 0; l < LCS_LAYERS; l++) {
        replicates->layer[l].rows = kept * depth[l];
        replicates->layer[l].columns = columns;
    }
}

void lcs_replicates_pool(const lcs_replicates *replicates, const size_t *first, size_t windows,
                         lcs_replicates *pooled) {
    pooled->design = replicates->design;
    for (size_t l = 0; l < LCS_LAYERS; l++) {
        const lcs_value_matrix from = replicates->layer[l];
        lcs_value_matrix *to = &pooled->layer[l];
        *to = (lcs_value_matrix){from.rows, windows, to->values};
        for (size_t r = 0; r < from.rows; r++)
            for (size_t w = 0; w < windows; w++)
                lcs_value_matrix_row(to, r)[w] = gsl_stats_mean(
                    lcs_value_matrix_row(&from, r) + first[w], 1, first[w + 1] - first[w]);
    }
}

/* Welford's running mean and central sums. */
typedef struct {
    double count, mean, squares, cubes;
} moments;

static void add_value(moments *m, double value) {
    double step = value - m->mean;
    m->mean += step / ++m->count;
    double square = step * (value - m->mean);
    m->cubes += step / m->count * (square * (m->count - 2) - 3 * m->squares);
    m->squares += square;
}

static double variance_of(moments m) {
    return m.count > 1 ? m.squares / (m.count - 1) : NAN;
}

typedef struct {
    const lcs_term *terms;
    size_t count;
    const bool *chosen;
} weighted_sum;

static double sum_at(weighted_sum sum, lcs_layer layer, size_t row) {
    double total = 0;
    for (const lcs_term *term = sum.terms; term < sum.terms + sum.count; term++) {
        const lcs_value_matrix *matrix = &term->of->layer[layer];
        if (row >= matrix->rows)
            return NAN;
        total += term->weight * lcs_value_matrix_row(matrix, row)[term->column];
    }
    return total;
}

static bool counts(weighted_sum sum, size_t seed) {
    return (!sum.chosen || sum.chosen[seed]) && !isnan(sum_at(sum, LCS_SEEDS, seed));
}

static moments over_seeds(weighted_sum sum, lcs_layer layer) {
    moments found = {0};
    for (size_t seed = 0; seed < sum.terms->of->layer[layer].rows; seed++) {
        double value = sum_at(sum, layer, seed);
        if (!isnan(value) && (!sum.chosen || sum.chosen[seed]) &&
            (layer == LCS_SEEDS || counts(sum, seed)))
            add_value(&found, value);
    }
    return found;
}

/* What the parts show of the test rows. The variances are NaN if too few seeds have parts. */
typedef struct {
    bool is_current; /* and not of the second release's kind */
    double parts;
    double one_seed;            /* the variance that its test rows give one seed's value */
    double of_mean;             /* that they give the mean over these seeds... */
    double shared;              /* ...and the mean over endless seeds */
    double mean[LCS_ROW_PARTS]; /* over seeds */
    double extreme, kurtosis;   /* the most of any term */
    double net_extreme;         /* what a row that is extreme for every term adds to their sum */
    double class_luck;
} test_luck;

static double tested_share(const lcs_design *design) {
    return design->fixed_test ? 1 : design->split_ratio / (1 + design->split_ratio);
}

static double tested_rows(const lcs_design *design) {
    return design->test_rows / tested_share(design);
}

static double entry_of(const lcs_term *term, lcs_layer layer, size_t seed, size_t entry) {
    return lcs_value_matrix_row(&term->of->layer[layer],
                                seed * LCS_PART_DEPTH + entry)[term->column];
}

/* Of the seeds whose every term has so many parts, as parts of two kinds cannot be subtracted. */
static test_luck survey_parts(weighted_sum sum, lcs_layer layer, double parts) {
    const lcs_design *design = &sum.terms->of->design;
    test_luck luck = {.is_current = parts == LCS_ROW_PARTS};
    double all = 0, seeds = 0;
    for (size_t seed = 0; seed < sum.terms->of->layer[layer].rows / LCS_PART_DEPTH; seed++) {
        bool usable = counts(sum, seed);
        all += usable;
        for (const lcs_term *term = sum.terms; usable && term < sum.terms + sum.count; term++)
            usable = term->of->layer[layer].rows > 0 &&
                     fabs(entry_of(term, layer, seed, LCS_PART_COUNT) - parts) < 1e-9;
        if (!usable)
            continue;
        seeds++;
        double sums[LCS_ROW_PARTS] = {0}, extreme = 0, kurtosis = 0;
        for (const lcs_term *term = sum.terms; term < sum.terms + sum.count; term++) {
            for (size_t p = 0; p < LCS_ROW_PARTS; p++)
                sums[p] += term->weight * entry_of(term, layer, seed, p);
            extreme =
                fmax(extreme, fabs(term->weight) * entry_of(term, layer, seed, LCS_EXTREME_ROW));
            kurtosis = fmax(kurtosis, entry_of(term, layer, seed, LCS_KURTOSIS));
            luck.net_extreme += term->weight * entry_of(term, layer, seed, LCS_EXTREME_ROW);
            luck.class_luck += term->weight * entry_of(term, layer, seed, LCS_CLASS_LUCK);
        }
        for (size_t p = 0; p < LCS_ROW_PARTS; p++) {
            luck.mean[p] += sums[p];
            luck.one_seed += sums[p] * sums[p];
        }
        luck.extreme += extreme;
        luck.kurtosis += kurtosis;
    }
    if (seeds < 2 || 2 * seeds < all || !(design->test_units >= 2))
        return (test_luck){.one_seed = NAN, .of_mean = NAN, .shared = NAN};
    for (size_t p = 0; p < LCS_ROW_PARTS; p++) {
        luck.mean[p] /= seeds;
        luck.of_mean += luck.mean[p] * luck.mean[p];
    }
    /* Centring takes a share from each sum of squares, and more where seeds test different rows. */
    luck.parts = fmin(parts, design->test_units / tested_share(design));
    double centring = design->fixed_test ? 1 : design->test_units / (design->test_units - 1);
    luck.one_seed *= luck.parts / (luck.parts - 1) * centring / seeds;
    luck.of_mean *= luck.parts / (luck.parts - 1) * centring * centring;
    luck.shared = fmin(fmax(0, (seeds * luck.of_mean - luck.one_seed) / (seeds - 1)),
                       luck.one_seed * tested_share(design));
    luck.extreme /= seeds;
    luck.kurtosis /= seeds;
    luck.net_extreme /= seeds;
    luck.class_luck /= seeds;
    return luck;
}

static test_luck luck_of_tests(weighted_sum sum, lcs_layer layer) {
    test_luck luck = survey_parts(sum, layer, LCS_ROW_PARTS);
    return isnan(luck.shared) ? survey_parts(sum, layer, LCS_OLD_PARTS) : luck;
}

/* Neighbouring parts in time may be alike, which only the slowest waves along them take in (Lazarus
 * and others, 2018). */
static double slow_variance(const test_luck *luck, double waves) {
    double squares = 0;
    for (int wave = 1; wave <= (int)waves; wave++) {
        double amplitude = 0;
        for (int p = 0; p < LCS_ROW_PARTS; p++)
            amplitude += luck->mean[p] * cos(M_PI * wave * (p + 0.5) / LCS_ROW_PARTS);
        squares += 2 * amplitude * amplitude;
    }
    return squares / waves;
}

/* After Agresti and Coull, so that a perfect score on few rows is not taken for certain. */
static double binomial_variance(double score, double trials) {
    double p = (fmin(1, fmax(0, score)) * trials + 2) / (trials + 4);
    return p * (1 - p) / trials;
}

/* As if the terms' errors were unrelated. Learners tend to err on the same rows, so it is wide. */
static double test_bound(weighted_sum sum, double trials) {
    double variance = 0;
    for (const lcs_term *term = sum.terms; term < sum.terms + sum.count; term++) {
        weighted_sum alone = {&(lcs_term){term->of, term->column, 1}, 1, sum.chosen};
        variance += term->weight * term->weight *
                    binomial_variance(over_seeds(alone, LCS_SEEDS).mean, trials);
    }
    return variance;
}

/* Stratified splits hide the luck of the class counts, and a few rows can decide every seed alike.
 * But a difference d needs a share |d| of the rows on which the two sides disagree. */
static double test_floor(weighted_sum sum, double value, double trials) {
    if (!(trials > 0))
        return 0;
    return sum.count == 1 ? binomial_variance(fabs(value), trials)
                          : fabs(value) * (1 - fmin(1, fabs(value))) / trials;
}

/* Where the anchor has no results, the seeds' own variance has to stand in. */
static double training_variance(weighted_sum sum, const test_luck *scaled, double between_seeds) {
    if (sum.terms->of->layer[LCS_TRAINING].rows == 0)
        return 0;
    double variance = variance_of(over_seeds(sum, LCS_TRAINING));
    if (isnan(variance))
        return between_seeds;
    return isnan(scaled->shared) ? variance : fmax(0, variance - scaled->one_seed + scaled->shared);
}

/* The luck of a file, by what each share of it is estimated from. */
typedef struct {
    double from_seeds, from_parts, part_freedom;
    double bound, floor; /* which have no error of their own; the second is one under the test's */
} file_luck;

static lcs_withheld reason_to_withhold(const lcs_design *design, const test_luck *test) {
    if (design->test_rows / design->serial_factor < (design->is_unbounded ? 30 : 5) &&
        design->serial_factor > 2)
        return LCS_FEW_INDEPENDENT_ROWS;
    if (test->kurtosis > fmax(15, tested_rows(design) / 50) && design->errors == LCS_SQUARED_ERRORS)
        return LCS_HEAVY_TAILS;
    return isinf(test->extreme) ? LCS_FEW_RARE_ROWS : LCS_NOT_WITHHELD;
}

static file_luck luck_by_parts(weighted_sum sum, const test_luck *test, double between_seeds) {
    const lcs_design *design = &sum.terms->of->design;
    test_luck scaled = luck_of_tests(sum, LCS_TRAINING_PARTS);
    double share = tested_share(design), training = training_variance(sum, &scaled, between_seeds);
    /* A whole group may go wrong; but two learners would then tend to go wrong together. */
    bool by_group = design->is_fraction && sum.count == 1;
    double rows = (by_group ? design->test_units : design->test_rows) / share /
                  fmax(1, design->serial_factor);
    file_luck luck = {training, test->shared, test->parts - 1,
                      isinf(test->extreme) ? 0 : pow(test->extreme / rows, 2), 0};
    if (design->serial_factor > 0) {
        luck.part_freedom = floor(fmin(8, fmax(3, design->test_rows / design->serial_factor / 5)));
        luck.from_parts += fmax(0, slow_variance(test, luck.part_freedom) - test->of_mean);
        luck.from_seeds *= design->serial_factor;
    }
    double by_classes = pow(test->class_luck, 2); /* which all seeds share, and so cannot show */
    if (design->fixed_test) {
        luck.from_parts += fmax(0, by_classes - luck.from_seeds);
        return luck;
    }
    /* A row that one seed tests on is a training row of others. So pairs of rows count twice, and
     * the two kinds of luck may go together. The seeds' own variance sets a limit to that,
     * unless a few rows may decide them all. */
    luck.from_parts += 2 * fmax(0, scaled.one_seed * share - scaled.shared);
    double together = sqrt(test->shared * training);
    double room = fmax(0, design->split_ratio * between_seeds - luck.from_parts);
    double kept = design->scarce_class ? 1 : fmin(1, room / (training + 2 * together));
    luck.from_seeds = kept * (training + together);
    luck.from_parts += kept * together;
    if (design->worse != 0 && !design->errors && test->kurtosis > FAR_LOSS_KURTOSIS)
        luck.from_seeds = fmax(luck.from_seeds, training + (1 - kept) * together);
    /* A model may break down on rows that the file is lucky to lack, as it does on fewer of them.
     */
    double at_anchor = variance_of(over_seeds(sum, LCS_ANCHOR)) - test->one_seed;
    if (design->is_fraction)
        luck.from_seeds = fmax(luck.from_seeds, 0.1 * design->anchor_ratio * at_anchor);
    double least = pow(sqrt(test->shared) + sqrt(by_classes), 2);
    luck.from_parts = fmax(luck.from_parts, least - luck.from_seeds);
    return luck;
}

/* 0 for normal errors. Many rows tame the tails of squared errors. Absolute errors also feel how
 * far training rows pull a least-squares fit, and that share stays at any number of rows. */
static double heaviness(const lcs_design *design, const test_luck *test) {
    double tame = design->errors == LCS_SQUARED_ERRORS ? fmax(3, tested_rows(design) / 150) : 3;
    return design->errors ? log(fmax(1, test->kurtosis / tame)) : 0;
}

/* About the farthest value's distance from the mean, if it stands alone. */
static double third_over_second(moments m) {
    return m.squares > 0 ? m.cubes / m.squares : 0;
}

/* A file that lacks far rows, or seeds that lack a wild fit, show a low loss and a small variance
 * together. So the interval leans as the third moments of the parts and the seeds do (Johnson,
 * 1978), and under heavy tails it reaches further on the bad side. */
static void find_skew(weighted_sum sum, const test_luck *test, lcs_contrast *found) {
    const lcs_design *design = &sum.terms->of->design;
    moments parts = {0}, seeds = over_seeds(sum, LCS_SEEDS);
    for (size_t p = 0; p < LCS_ROW_PARTS; p++)
        add_value(&parts, test->mean[p]);
    double lean = third_over_second(parts) + third_over_second(seeds) / seeds.count;
    double reach = design->worse * TAIL_ROWS * heaviness(design, test) * test->net_extreme /
                   tested_rows(design);
    found->skew[lean > 0] = fabs(lean);
    found->skew[lean <= 0] = -fmin(fabs(lean) / 2, lcs_contrast_error(*found) / 4);
    found->skew[reach > 0] += fabs(reach);
}

/* Wider: by Nadeau and Bengio (2003) for a holdout, and else by old parts or a binomial bound. */
static file_luck luck_by_bounds(weighted_sum sum, const test_luck *test, double value,
                                double between_seeds) {
    const lcs_design *design = &sum.terms->of->design;
    test_luck scaled = luck_of_tests(sum, LCS_TRAINING_PARTS);
    double held = design->split_ratio * between_seeds;
    file_luck luck = {design->split_ratio == 0 ? training_variance(sum, &scaled, between_seeds)
                                               : held,
                      fmax(0, test->of_mean), LCS_OLD_PARTS - 1, 0, 0};
    if (design->fixed_test && isnan(test->of_mean))
        luck.bound = test_bound(sum, design->bound_trials);
    luck.floor =
        fmax(0, test_floor(sum, value, design->floor_trials) - held - luck.from_parts - luck.bound);
    return luck;
}

/* Where most seeds crowd at the best value, the mean hangs on rare bad ones that may all have been
 * missed. So it varies at least as if one seed had fallen a quarter of the way to chance. Seeds
 * that crowd less get a part of that. */
static double unseen_seed_variance(weighted_sum sum, double seen) {
    double better = sum.terms->of->design.better, most = 0;
    for (const lcs_term *term = sum.terms; better != 0 && term < sum.terms + sum.count; term++) {
        weighted_sum alone = {&(lcs_term){term->of, term->column, better}, 1, sum.chosen};
        moments seeds = over_seeds(alone, LCS_SEEDS);
        double best = -INFINITY, fall = fabs(better * seeds.mean - 0.5) / 4;
        for (size_t seed = 0; seed < term->of->layer[LCS_SEEDS].rows; seed++)
            best = counts(alone, seed) ? fmax(best, sum_at(alone, LCS_SEEDS, seed)) : best;
        double crowding = (sqrt(variance_of(seeds)) + 1e-12) / fmax(0, best - seeds.mean);
        double limit = crowding >= 1.5 ? INFINITY : seen * pow(crowding, 8);
        if (limit >= 0)
            most = fmax(most, fmin(limit, pow(term->weight * fall / seeds.count, 2)));
    }
    return most;
}

static double stated_variance(weighted_sum sum) {
    double variance = 0;
    for (size_t i = 0; i < sum.count; i++)
        variance += pow(sum_at((weighted_sum){sum.terms + i, 1, NULL}, LCS_STATED, 0), 2);
    return variance;
}

lcs_contrast lcs_contrast_of(const lcs_term *terms, size_t count, const bool *chosen) {
    const lcs_design *design = &terms->of->design;
    weighted_sum sum = {terms, count, chosen};
    moments seeds = over_seeds(sum, LCS_SEEDS);
    double between_seeds = variance_of(seeds);
    lcs_contrast found = {seeds.count > 0 ? seeds.mean : NAN,
                          (size_t)seeds.count,
                          between_seeds / seeds.count,
                          0,
                          seeds.count - 1,
                          seeds.count - 1,
                          design->same_training,
                          unseen_seed_variance(sum, between_seeds / seeds.count),
                          LCS_NOT_WITHHELD,
                          {0, 0},
                          false};
    if (seeds.count == 1 && terms->of->layer[LCS_STATED].rows > 0) {
        double splits = isnan(design->stated_splits) ? USUAL_SPLITS : design->stated_splits;
        found.seed_variance = stated_variance(sum);
        found.freedom = found.seed_freedom = splits - 1;
        between_seeds = splits * found.seed_variance;
    }
    if (!design->shares_rows || isnan(between_seeds))
        return found;

    test_luck test = luck_of_tests(sum, LCS_SEED_PARTS);
    file_luck luck = test.is_current ? luck_by_parts(sum, &test, between_seeds)
                                     : luck_by_bounds(sum, &test, found.value, between_seeds);
    found.withheld = reason_to_withhold(design, &test);
    found.has_long_tails = design->errors && test.kurtosis > fmax(7, tested_rows(design) / 200);
    double plain = found.seed_variance + luck.from_seeds + luck.from_parts + luck.bound;
    double widening = 1 + TAIL_WIDENING * heaviness(design, &test);
    if (found.withheld == LCS_HEAVY_TAILS && count > 1 && !isinf(test.extreme) &&
        fabs(found.value) > VAST_LEAD * sqrt(plain)) {
        found.withheld = LCS_NOT_WITHHELD;
        luck.bound += (pow(HEAVY_TAIL_FACTOR, 2) - 1) * plain * widening * widening;
    }
    luck.from_seeds *= widening * widening;
    luck.from_parts *= widening * widening;
    double added = design->same_training ? NAN : luck.from_seeds + luck.from_parts + luck.bound;
    found.file_variance = added + luck.floor;
    if (test.is_current && !found.withheld)
        find_skew(sum, &test, &found);
    /* Satterthwaite's degrees of freedom. */
    double doubt = pow(found.seed_variance + luck.from_seeds, 2) / found.freedom +
                   pow(luck.from_parts, 2) / luck.part_freedom;
    if (found.seed_variance + added > 0)
        found.freedom = fmin(MOST_FREEDOM, pow(found.seed_variance + added, 2) / doubt);
    return found;
}

double lcs_contrast_quantile(lcs_contrast contrast, double tail) {
    return contrast.freedom > 0 ? gsl_cdf_tdist_Qinv(tail, contrast.freedom) : NAN;
}

/* With very few seeds, Satterthwaite's rule could make a contrast surer for the luck of the file
 * than without it. So no interval or test is bolder than this one. */
static lcs_contrast seeds_alone(lcs_contrast contrast) {
    contrast.file_variance = contrast.skew[0] = contrast.skew[1] = 0;
    contrast.freedom = contrast.seed_freedom;
    return contrast;
}

static double margin_of(lcs_contrast contrast, double level, bool above) {
    return lcs_contrast_quantile(contrast, (1 - level) / 2) *
           (lcs_contrast_error(contrast) + contrast.skew[above]);
}

lcs_estimate lcs_contrast_interval(lcs_contrast contrast, double level) {
    double least = contrast.file_variance > 0 ? margin_of(seeds_alone(contrast), level, true) : NAN;
    return (lcs_estimate){contrast.value,
                          contrast.value - fmax(least, margin_of(contrast, level, false)),
                          contrast.value + fmax(least, margin_of(contrast, level, true))};
}

static double tail_of(lcs_contrast contrast) {
    double error = lcs_contrast_error(contrast) + contrast.skew[contrast.value < 0];
    if (isnan(error))
        return NAN;
    if (lcs_contrast_lacks_spread(contrast))
        return contrast.value != 0 ? pow(0.5, (double)contrast.seeds) : 1;
    return gsl_cdf_tdist_Q(fabs(contrast.value) / error, contrast.freedom);
}

double lcs_contrast_p_of_sign(lcs_contrast contrast) {
    double p = tail_of(contrast);
    bool has_both = contrast.file_variance > 0 && !lcs_contrast_lacks_spread(seeds_alone(contrast));
    return has_both ? fmax(p, tail_of(seeds_alone(contrast))) : p;
}

lcs_estimate lcs_contrast_widen(lcs_contrast contrast, lcs_estimate over_seeds, double level) {
    if (contrast.file_variance == 0 && !contrast.withheld)
        return over_seeds;
    double margin = lcs_contrast_quantile(contrast, (1 - level) / 2) *
                    (contrast.withheld ? NAN : sqrt(contrast.file_variance));
    double value = over_seeds.value;
    return (lcs_estimate){value, value - hypot(value - over_seeds.low, margin),
                          value + hypot(over_seeds.high - value, margin)};
}
