#include "analysis/report/dips.h"

#include "analysis/report/shapes.h"
#include "analysis/select/names.h"
#include "analysis/select/scope.h"
#include "analysis/stats/dip.h"

/* What is taken from each seed's curve. */
enum {
    WORST_SIZE,
    WORST,
    BEST,
    DEPTH,
    JUMPS,
    FALL,
    PEAK_SIZE,
    BOTTOM_SIZE,
    NOISY,
    TRAITS
};

typedef struct {
    size_t seeds, sizes, jumps;
    lcs_estimate traits[TRAITS];
} finding;

/* Flipped labels for each training row and dimension; NaN for a source without noise. */
static double noise_per_dimension(const lcs_catalog *catalog, size_t source) {
    double noise = lcs_axis_number(&catalog->sources, source, "noise");
    return noise > 0 && catalog->features[source] > 0 ? noise / (double)catalog->features[source]
                                                      : NAN;
}

static void take_traits(const lcs_curve_set *set, size_t seed, const lcs_quantity *quantity,
                        double jump, double noise, double *traits) {
    const double *curve = lcs_value_matrix_row(lcs_curve_set_seeds(set), seed);
    size_t sizes = lcs_curve_set_seeds(set)->columns;
    double scale = lcs_quantity_scale(quantity, curve[sizes - 1]);
    lcs_dip dip = lcs_dip_find(curve, sizes, lcs_quantity_sign(quantity), jump * scale);
    traits[WORST_SIZE] = set->sizes[dip.worst];
    traits[WORST] = curve[dip.worst];
    traits[BEST] = curve[dip.best];
    traits[DEPTH] = fabs(curve[dip.best] - curve[dip.worst]);
    traits[JUMPS] = (double)dip.jumps;
    traits[FALL] = dip.fall;
    traits[PEAK_SIZE] = dip.fall > LCS_NEGLIGIBLE_SCORE * scale ? set->sizes[dip.peak] : NAN;
    traits[BOTTOM_SIZE] = dip.fall > LCS_NEGLIGIBLE_SCORE * scale ? set->sizes[dip.bottom] : NAN;
    traits[NOISY] = noise * traits[BOTTOM_SIZE];
}

static bool is_score(size_t trait) {
    return trait == WORST || trait == BEST || trait == DEPTH || trait == FALL;
}

static bool is_size(size_t trait) {
    return trait == WORST_SIZE || trait == PEAK_SIZE || trait == BOTTOM_SIZE;
}

/* A trait is no weighted sum of a curve's points. So its luck of the file is the split's ratio of
 * its variance between seeds (on fixed test rows, all of it), and for a score at least that of the
 * mean curve at the matching sizes. */
static lcs_contrast luck_of(const lcs_curve_set *set, lcs_dip of_mean, size_t trait,
                            lcs_description found) {
    const lcs_replicates *curves = &set->curves;
    size_t high = trait == FALL ? of_mean.peak : trait == WORST ? of_mean.worst : of_mean.best;
    const lcs_term terms[] = {{curves, high, 1},
                              {curves, trait == FALL ? of_mean.bottom : of_mean.worst, -1}};
    lcs_contrast luck = {.freedom = (double)found.count - 1};
    lcs_contrast of_points = lcs_contrast_of(terms, trait == WORST || trait == BEST ? 1 : 2, NULL);
    luck.file_variance = is_score(trait) ? of_points.file_variance : 0;
    luck.withheld = of_points.withheld;
    double own = (set->has_training ? 1 : curves->design.split_ratio) * pow(found.deviation, 2);
    luck.file_variance = luck.file_variance < own ? own : luck.file_variance;
    return luck;
}

static void take_all_traits(lcs_query *query, lcs_dips_options options, const lcs_curve_set *set,
                            lcs_value_matrix traits, double *means, finding *found) {
    const lcs_quantity *quantity = &query->quantity;
    traits.rows = lcs_curve_set_seeds(set)->rows;
    *found = (finding){.seeds = traits.rows, .sizes = lcs_curve_set_seeds(set)->columns};
    double noise = noise_per_dimension(query->catalog, set->pair.source);
    double sign = lcs_quantity_sign(quantity);
    for (size_t seed = 0; seed < traits.rows; seed++) {
        take_traits(set, seed, quantity, options.jump, noise, lcs_value_matrix_row(&traits, seed));
        found->jumps += (size_t)lcs_value_matrix_row(&traits, seed)[JUMPS];
    }
    for (size_t k = 0; k < found->sizes; k++)
        means[k] = lcs_contrast_level(&set->curves, k).value;
    lcs_dip of_mean = lcs_dip_find(means, found->sizes, sign, 0);
    for (size_t t = 0; t < TRAITS; t++) {
        lcs_description over_seeds = lcs_describe_column(&traits, t, query->level, set->scratch);
        lcs_estimate trait = options.mean || t == JUMPS ? over_seeds.mean : over_seeds.median;
        if (set->curves.design.shares_rows && over_seeds.count > 1) {
            trait = lcs_contrast_widen(luck_of(set, of_mean, t, over_seeds), trait, query->level);
            if (is_size(t))
                trait = lcs_estimate_within(trait, set->sizes[0], set->sizes[found->sizes - 1]);
        }
        found->traits[t] =
            t == WORST || t == BEST
                ? lcs_estimate_within(trait, quantity->least, quantity->most)
                : lcs_estimate_within(trait, 0,
                                      is_score(t) ? quantity->most - quantity->least : INFINITY);
    }
    lcs_curve_set_note_too_few(query, set, traits.rows, !options.mean);
}

static void add_row(lcs_sheet *table, const lcs_query *query, const finding *found,
                    const lcs_curve_shapes *shapes) {
    static const char *const answers[] = {
        [LCS_UNTESTED] = "", [LCS_NOT_SHOWN] = "no", [LCS_FOUND] = "yes"};
    static const char *const verdicts[] = {
        [LCS_UNTESTED] = "no test", [LCS_NOT_SHOWN] = "not shown", [LCS_FOUND] = "yes"};
    lcs_style style = query->quantity.style;
    lcs_sheet_pair(table, query, shapes->pair);
    LCS_SHEET_NUMBERS(table, (double)found->seeds, (double)found->sizes);
    for (size_t t = 0; t < TRAITS; t++)
        lcs_sheet_estimate(table, found->traits[t],
                           is_score(t)  ? style
                           : is_size(t) ? LCS_AS_WHOLE
                                        : LCS_AS_HUNDREDTHS);
    LCS_SHEET_NUMBERS(table, (double)found->jumps, shapes->from_size, shapes->to_size, shapes->fall,
                      shapes->p);
    for (size_t s = 0; s < LCS_SHAPES; s++)
        lcs_sheet_text(table, answers[shapes->has[s]]);
    lcs_sheet_number(table, shapes->detectable_fall);
    bool not_shown = shapes->has[LCS_SHAPE_DIP] == LCS_NOT_SHOWN;
    lcs_sheet_text(table, verdicts[shapes->has[LCS_SHAPE_DIP]]);
    lcs_sheet_number(table, not_shown ? shapes->detectable_fall : NAN);
    lcs_shapes_add_names(shapes, table);
}

/* CSV has every column. People get the extremes and the falls as two tables, for width. */
static void render(const lcs_query *query, const finding *findings, const lcs_curve_shapes *shapes,
                   size_t count, bool falls, lcs_sheet_format format, lcs_text *out) {
    bool up = query->quantity.higher_is_better;
    const lcs_sheet_column columns[] = {
        LCS_PAIR_COLUMNS,
        {"seeds", falls ? NULL : "seeds", LCS_AS_NUMBER},
        {"sizes", NULL, LCS_AS_NUMBER},
        LCS_ESTIMATE_COLUMNS("worst_size", falls ? NULL : "size at worst"),
        LCS_ESTIMATE_COLUMNS("worst", falls ? NULL : "seed's worst"),
        LCS_ESTIMATE_COLUMNS("best", falls ? NULL : "seed's best"),
        LCS_ESTIMATE_COLUMNS("best_minus_worst", falls ? NULL
                                                 : up  ? "best - worst"
                                                       : "worst - best"),
        LCS_ESTIMATE_COLUMNS("jumps", NULL),
        LCS_ESTIMATE_COLUMNS("fall", !falls ? NULL
                                     : up   ? "largest fall"
                                            : "largest rise"),
        LCS_ESTIMATE_COLUMNS("peak_size", NULL),
        LCS_ESTIMATE_COLUMNS("bottom_size", !falls ? NULL
                                            : up   ? "size at bottom"
                                                   : "size at top"),
        LCS_ESTIMATE_COLUMNS("noisy_per_dimension", falls ? "noisy/dimension" : NULL),
        {"jumps_total", falls ? "jumps" : NULL, LCS_AS_NUMBER},
        {"test_from_size", NULL, LCS_AS_NUMBER},
        {"test_to_size", NULL, LCS_AS_NUMBER},
        {"test_fall", NULL, LCS_AS_NUMBER},
        {"p_value", falls ? "p" : NULL, LCS_AS_CHANCE},
        {"significant", NULL, LCS_AS_TEXT},
        {"peaking", NULL, LCS_AS_TEXT},
        {"dipping", NULL, LCS_AS_TEXT},
        {"non_convex", NULL, LCS_AS_TEXT},
        {"flat", NULL, LCS_AS_TEXT},
        {"detectable_fall", NULL, LCS_AS_NUMBER},
        {NULL, falls ? "dip" : NULL, LCS_AS_TEXT},
        {NULL, falls ? "detectable" : NULL, query->quantity.style},
        {NULL, falls ? "shape" : NULL, LCS_AS_TEXT}};
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    for (size_t i = 0; i < count; i++)
        add_row(&table, query, &findings[i], &shapes[i]);
    lcs_sheet_render(&table, format, out);
}

static void write_tables(const lcs_query *query, lcs_dips_options options, const finding *findings,
                         const lcs_curve_shapes *shapes, size_t count, lcs_sheet_format format,
                         lcs_text *out) {
    lcs_caption(format, out, "Extremes of each seed's curve of %s: %s over seeds [%g%% interval]",
                query->quantity.title, options.mean ? "mean" : "median", 100 * query->level);
    render(query, findings, shapes, count, false, format, out);
    if (format == LCS_CSV)
        return;
    lcs_text_add(out, "\n");
    const lcs_quantity *quantity = &query->quantity;
    const char *fall = lcs_quantity_worsening(quantity);
    lcs_caption(format, out,
                "Largest %s from an earlier %s. Noise alone gives each seed some %s; 'dip' "
                "says whether the %s gets worse, with p corrected for the many sizes. Where "
                "that is not shown, 'detectable' is the %s that would be found four times in five. "
                "'jumps' counts steps of over %g%s, in all seeds together.",
                fall, quantity->higher_is_better ? "peak" : "low", fall,
                lcs_quantity_is_open(quantity) ? "error's geometric mean" : "mean curve", fall,
                (quantity->is_fraction || quantity->in_target_unit ? 100 : 1) * options.jump,
                quantity->is_fraction      ? " points"
                : quantity->in_target_unit ? "% of the last value"
                                           : "");
    render(query, findings, shapes, count, true, format, out);
    lcs_text_add(out, query->picked.sources.count > 1 ? "\n" : "");
}

lcs_status lcs_dips_write(lcs_query *query, lcs_dips_options options, lcs_sheet_format format,
                          lcs_text *out, lcs_error *error) {
    if (!lcs_quantity_is_score(&query->quantity))
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "dips needs a score, such as accuracy, auc, r2 or rmse, not %s",
                        query->quantity.title);
    lcs_pool *pool = query->pool;
    lcs_curve_set set;
    finding *findings = LCS_NEW(pool, finding, lcs_query_pairs(query));
    lcs_curve_shapes *shapes = LCS_NEW(pool, lcs_curve_shapes, lcs_query_pairs(query));
    lcs_value_matrix traits = {0, TRAITS, LCS_NEW(pool, double, query->picked.seeds.count *TRAITS)};
    double *means = LCS_NEW(pool, double, query->picked.sizes.count);
    LCS_TRY(lcs_curve_set_create(query, &set, error));
    size_t count = 0;
    for (size_t pair = 0; pair < lcs_query_pairs(query); pair++) {
        LCS_TRY(lcs_curve_set_read(query, lcs_query_pair(query, pair), &set, error));
        if (lcs_curve_set_skipped(query, &set))
            continue;
        LCS_TRY(lcs_shapes_find(query, &set, &shapes[count], error));
        take_all_traits(query, options, &set, traits, means, &findings[count++]);
    }
    lcs_shapes_find_flat(&query->quantity, shapes, count);
    if (!options.shares)
        write_tables(query, options, findings, shapes, count, format, out);
    if (options.shares || (format != LCS_CSV && query->picked.sources.count > 1))
        lcs_shapes_write_shares(query, shapes, count, format, out);
    lcs_scope_write(query, format, out);
    return LCS_OK;
}
