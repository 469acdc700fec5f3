#include "analysis/report/shapes.h"

#include "analysis/select/scope.h"
#include "analysis/stats/dip.h"

static const double FLAT_SHARE = 0.05; /* of the range over all learners, as in LCDB */

static lcs_showing showing(const lcs_query *query, double p) {
    return isnan(p) ? LCS_UNTESTED : p <= 1 - query->level ? LCS_FOUND : LCS_NOT_SHOWN;
}

/* Keeps the direction. `parts`, unless NULL, has the layout of a curve set's. */
static void take_logarithms(const lcs_quantity *quantity, double least, lcs_value_matrix values,
                            double *parts) {
    for (size_t i = 0; i < values.rows * values.columns; i++) {
        double shortfall = lcs_quantity_shortfall(quantity, values.values[i]);
        shortfall = shortfall < least ? least : shortfall;
        values.values[i] = -lcs_quantity_sign(quantity) * log(shortfall);
        size_t row = i / values.columns * LCS_PART_DEPTH, column = i % values.columns;
        for (size_t p = 0; parts && p <= LCS_EXTREME_ROW; p++)
            parts[(row + p) * values.columns + column] /= shortfall;
    }
}

static double geometric_mean(const lcs_curve_set *set, size_t column, double sign) {
    return exp(-sign * lcs_contrast_level(&set->curves, column).value);
}

/* At a peak the seeds' errors differ by factors, so that a test of their mean finds nothing. The
 * falls come back in the quantity's unit, and the set as it was. */
static lcs_status test_logarithms(lcs_query *query, lcs_curve_set *set, lcs_dip_test *test,
                                  lcs_error *error) {
    const lcs_quantity *quantity = &query->quantity;
    double sign = lcs_quantity_sign(quantity);
    double least = lcs_quantity_least_shortfall(quantity, *lcs_curve_set_seeds(set)->values);
    take_logarithms(quantity, least, set->cells, set->has_parts ? set->parts : NULL);
    take_logarithms(quantity, least, (lcs_value_matrix){set->cells.rows, 1, set->anchors},
                    set->has_parts ? set->anchor_parts : NULL);
    lcs_curve_set_by_seed(query, set);
    lcs_curve_set_keep_complete(query, set);
    LCS_TRY(lcs_dip_test_run(&set->curves, set->sizes, sign, query->level, test, error));
    test->mean_fall = expm1(test->mean_fall) * geometric_mean(set, test->from, sign);
    test->detectable =
        expm1(test->detectable) * geometric_mean(set, lcs_curve_set_seeds(set)->columns / 2, sign);
    LCS_TRY(lcs_curve_set_read(query, set->pair, set, error));
    lcs_curve_set_by_seed(query, set);
    lcs_curve_set_keep_complete(query, set);
    return LCS_OK;
}

lcs_status lcs_shapes_find(lcs_query *query, lcs_curve_set *set, lcs_curve_shapes *shapes,
                           lcs_error *error) {
    lcs_curve_set_by_seed(query, set);
    lcs_curve_set_keep_complete(query, set);
    double sign = lcs_quantity_sign(&query->quantity);
    lcs_dip_test test;
    LCS_TRY(lcs_quantity_is_open(&query->quantity) && lcs_curve_set_seeds(set)->rows > 1
                ? test_logarithms(query, set, &test, error)
                : lcs_dip_test_run(&set->curves, set->sizes, sign, query->level, &test, error));
    *shapes = (lcs_curve_shapes){
        .pair = set->pair,
        .has = {showing(query, test.p), showing(query, test.peaking_p),
                showing(query, test.dipping_p),
                showing(query, lcs_non_convex_p(&set->curves, set->sizes, sign))},
        .from_size = isnan(test.mean_fall) ? NAN : set->sizes[test.from],
        .to_size = isnan(test.mean_fall) ? NAN : set->sizes[test.to],
        .fall = test.mean_fall,
        .p = test.p,
        .detectable_fall = test.detectable,
        .lowest = NAN,
        .highest = NAN};
    size_t sizes = lcs_curve_set_seeds(set)->columns;
    for (size_t k = 0; sizes > 1 && k < sizes; k++) {
        double mean = lcs_contrast_level(&set->curves, k).value;
        shapes->lowest = fmin(shapes->lowest, mean);
        shapes->highest = fmax(shapes->highest, mean);
    }
    if (sizes > 1)
        lcs_scope_count(query, lcs_contrast_of((const lcs_term[]){{&set->curves, 0, 1},
                                                                  {&set->curves, sizes - 1, -1}},
                                               2, NULL));
    return LCS_OK;
}

/* An open score's worst values have no bound, so the yardstick is how far the curves' best ones lie
 * apart, and at most the curve's own shortfall. */
void lcs_shapes_find_flat(const lcs_quantity *quantity, lcs_curve_shapes *curves, size_t count) {
    bool open = lcs_quantity_is_open(quantity), up = quantity->higher_is_better;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double lowest = NAN, highest = NAN;
        size_t learners = 0;
        for (; end < count && curves[end].pair.source == curves[first].pair.source; end++) {
            lowest = fmin(lowest, open && up ? curves[end].highest : curves[end].lowest);
            highest = fmax(highest, open && !up ? curves[end].lowest : curves[end].highest);
            learners += isnan(curves[end].lowest) ? 0U : 1U;
        }
        for (lcs_curve_shapes *own = curves + first; learners > 1 && own < curves + end; own++) {
            double shortfall = lcs_quantity_shortfall(quantity, up ? own->lowest : own->highest);
            double yardstick = fmin(highest - lowest, open ? shortfall : INFINITY);
            if (!isnan(own->lowest))
                own->has[LCS_SHAPE_FLAT] = own->highest - own->lowest <= FLAT_SHARE * yardstick
                                               ? LCS_FOUND
                                               : LCS_NOT_SHOWN;
        }
    }
}

void lcs_shapes_add_names(const lcs_curve_shapes *shapes, lcs_sheet *table) {
    static const char *const names[LCS_SHAPES] = {NULL, "peaking", "dipping", "non-convex", "flat"};
    lcs_text list = {0};
    for (size_t s = LCS_SHAPE_PEAKING; s < LCS_SHAPES; s++)
        if (shapes->has[s] == LCS_FOUND)
            lcs_text_printf(&list, "%s%s", list.length ? ", " : "", names[s]);
    lcs_sheet_take(table, &list);
}

/* Of one learner, or of all for LCS_ABSENT. */
static void add_shares(lcs_sheet *table, const lcs_query *query, const lcs_curve_shapes *curves,
                       size_t count, size_t learner) {
    double own = 0, tested[LCS_SHAPES] = {0}, found[LCS_SHAPES] = {0};
    for (const lcs_curve_shapes *curve = curves; curve < curves + count; curve++) {
        if (learner != LCS_ABSENT && curve->pair.learner != learner)
            continue;
        own++;
        for (size_t s = 0; s < LCS_SHAPES; s++) {
            tested[s] += curve->has[s] != LCS_UNTESTED;
            found[s] += curve->has[s] == LCS_FOUND;
        }
    }
    if (own == 0)
        return;
    lcs_sheet_text(table, learner == LCS_ABSENT ? "" : query->catalog->learners.specs[learner]);
    lcs_sheet_text(table, learner == LCS_ABSENT ? "all learners" : query->learner_names[learner]);
    lcs_sheet_number(table, own);
    for (size_t s = 0; s < LCS_SHAPES; s++)
        lcs_sheet_number(table, found[s] / tested[s]);
}

void lcs_shapes_write_shares(const lcs_query *query, const lcs_curve_shapes *curves, size_t count,
                             lcs_sheet_format format, lcs_text *out) {
    static const lcs_sheet_column columns[] = {{"learner", NULL, LCS_AS_TEXT},
                                               {"learner_name", "learner", LCS_AS_TEXT},
                                               {"curves", "curves", LCS_AS_NUMBER},
                                               {"dip", "dip", LCS_AS_PERCENT},
                                               {"peaking", "peaking", LCS_AS_PERCENT},
                                               {"dipping", "dipping", LCS_AS_PERCENT},
                                               {"non_convex", "non-convex", LCS_AS_PERCENT},
                                               {"flat", "flat", LCS_AS_PERCENT}};
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    for (size_t l = 0; l < query->picked.learners.count; l++)
        add_shares(&table, query, curves, count, query->picked.learners.index[l]);
    if (format != LCS_CSV && query->picked.learners.count > 1)
        add_shares(&table, query, curves, count, LCS_ABSENT);
    lcs_caption(format, out,
                "Share of each learner's curves (%%) that show each shape. Each curve is tested on "
                "its own, so chance alone can give up to %g%%.",
                100 * (1 - query->level));
    lcs_sheet_render(&table, format, out);
}
