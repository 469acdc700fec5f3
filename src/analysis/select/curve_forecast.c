#include "analysis/select/curve_forecast.h"

#include <gsl/gsl_math.h>
#include <string.h>

#include "analysis/select/scope.h"

static const lcs_estimate NONE = {NAN, NAN, NAN};

/* A backtest reaches as far as it can up to this, which is near the usual reach. */
static const double BACKTEST_REACH = 8;

bool lcs_curve_forecast_is_calibrated(const lcs_quantity *quantity) {
    return quantity->variable == LCS_ACCURACY || strcmp(quantity->name, "auc") == 0 ||
           strcmp(quantity->name, "r2") == 0 || quantity->in_target_unit;
}

lcs_status lcs_curve_forecast_create(lcs_query *query, lcs_curve_forecast *curve,
                                     lcs_error *error) {
    const lcs_quantity *quantity = &query->quantity;
    if (!lcs_quantity_is_score(quantity))
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "a forecast needs a score, such as accuracy, auc, r2 or rmse, not %s",
                        quantity->title);
    *curve = (lcs_curve_forecast){
        .points = LCS_NEW(query->pool, lcs_curve_point, query->picked.sizes.count)};
    if (!lcs_curve_forecast_is_calibrated(quantity))
        lcs_query_note(query, "uncalibrated_metric",
                       "The forecast's interval was calibrated on accuracy, AUC and the metrics of "
                       "regression, but "
                       "not on %s; judge it by the backtest.",
                       quantity->name);
    if (quantity->in_target_unit && lcs_catalog_variable(query->catalog, "r2") != LCS_ABSENT) {
        lcs_query aside = *query;
        LCS_TRY(lcs_quantity_find(query->catalog, "r2", LCS_COMBINE_MEDIAN, query->pool,
                                  &aside.quantity, error));
        curve->r2 = aside.quantity;
        LCS_TRY(lcs_curve_set_create(&aside, &curve->r2_set, error));
    }
    return lcs_pool_check(query->pool, error);
}

static double shortfall_of(const lcs_curve_forecast *curve, double value) {
    return fmax(curve->least_shortfall, curve->factor > 0 ? 1 - value : value);
}

static double score_of(const lcs_curve_forecast *curve, double value) {
    return curve->power > 0 ? -curve->power * log(shortfall_of(curve, value))
                            : curve->offset + curve->factor * value;
}

double lcs_curve_forecast_margin(const lcs_curve_forecast *curve, double value, double margin) {
    return margin *
           (curve->power > 0 ? curve->power / shortfall_of(curve, value) : fabs(curve->factor));
}

/* For the power law, a loss's worst mean is made to look like an error of one half. */
static void choose_scale(const lcs_query *query, size_t source, lcs_curve_forecast *curve) {
    const lcs_quantity *quantity = &query->quantity;
    double bayes = query->catalog->bayes_accuracy[source], worst = 0;
    for (size_t k = 0; k < curve->count; k++)
        worst = fmax(worst, curve->points[k].score);
    bool is_loss = !quantity->higher_is_better && !quantity->is_fraction;
    curve->offset = quantity->higher_is_better ? 0 : 1;
    curve->factor = lcs_quantity_sign(quantity) / (is_loss && worst > 0 ? 2 * worst : 1);
    curve->ceiling = quantity->variable == LCS_ACCURACY && !isnan(bayes) ? bayes : 1;
    bool is_root = quantity->in_target_unit && strcmp(quantity->name, "mse") != 0;
    curve->power = is_root ? 2 : is_loss || lcs_quantity_is_r2(quantity);
    curve->least_shortfall = lcs_quantity_least_shortfall(quantity, curve->points->score);
}

/* The best score of a point. No model of the source `linear` errs by less than its noise. */
static double ceiling_of(const lcs_query *query, size_t source, const lcs_curve_forecast *curve) {
    double noise = pow(lcs_axis_number(&query->catalog->sources, source, "sigma"), 2);
    double signal = lcs_axis_number(&query->catalog->sources, source, "signal");
    if (curve->power == 0)
        return curve->ceiling;
    if (isnan(noise + signal) || !lcs_curve_forecast_is_calibrated(&query->quantity))
        return INFINITY;
    return -log(query->quantity.higher_is_better           ? noise / (noise + signal)
                : strcmp(query->quantity.name, "mae") == 0 ? noise * M_2_PI
                                                           : noise);
}

/* An R² that cannot be read counts as one that is not known. */
static void add_r2(lcs_query *query, lcs_place pair, lcs_curve_forecast *curve) {
    const lcs_quantity own = query->quantity;
    lcs_curve_set *set = &curve->r2_set;
    lcs_error unused;
    query->quantity = curve->r2;
    if (lcs_curve_set_read(query, pair, set, &unused) == LCS_OK) {
        lcs_curve_set_by_seed(query, set);
        for (size_t k = 0, i = 0; i < curve->count && k < set->cells.columns; k++)
            if (set->sizes[k] == curve->points[i].size)
                curve->points[i++].r2 = lcs_contrast_level(&set->curves, k).value;
    }
    query->quantity = own;
}

void lcs_curve_forecast_make(lcs_query *query, const lcs_curve_set *set,
                             lcs_curve_forecast *curve) {
    lcs_contrast mean = {0};
    curve->count = 0;
    for (size_t k = 0; k < lcs_curve_set_seeds(set)->columns; k++) {
        lcs_contrast own = lcs_contrast_level(&set->curves, k);
        if (own.seeds == 0)
            continue;
        mean = own;
        double errors = lcs_contrast_quantile(mean, (1 - query->level) / 2);
        curve->points[curve->count++] =
            (lcs_curve_point){set->sizes[k], mean.value, fmax(0, errors * sqrt(mean.seed_variance)),
                              fmax(0, errors * sqrt(mean.file_variance)), 0};
    }
    if (curve->r2.name)
        add_r2(query, set->pair, curve);
    mean.withheld = mean.has_long_tails ? LCS_HEAVY_TAILS : mean.withheld;
    lcs_scope_count(query, mean);
    curve->withheld = mean.withheld != LCS_NOT_WITHHELD;
    if (mean.seeds == 1 && !set->stated)
        lcs_query_note(query, "lone_curve",
                       "The forecast's interval takes a lone curve for a mean of many seeds, "
                       "so it leaves out that curve's own noise.");
    lcs_curve_forecast_finish(query, set->pair.source, curve);
}

void lcs_curve_forecast_finish(lcs_query *query, size_t source, lcs_curve_forecast *curve) {
    choose_scale(query, source, curve);
    size_t astray = 0; /* points up to the last that is out of range */
    for (lcs_curve_point *point = curve->points; point < curve->points + curve->count; point++) {
        double value = curve->last = point->score;
        point->score = score_of(curve, value);
        point->seed_margin = lcs_curve_forecast_margin(curve, value, point->seed_margin);
        point->file_margin = lcs_curve_forecast_margin(curve, value, point->file_margin);
        point->r2 = lcs_quantity_is_r2(&query->quantity) ? value : point->r2;
        double linear = curve->offset + curve->factor * value;
        if (!(linear <= 1 && isfinite(point->score) && (linear >= 0 || curve->power > 0)))
            astray = (size_t)(point - curve->points) + 1;
    }
    /* A score whose range is not known may start far below 0, which says little of its end. */
    bool in_range = astray == 0 || astray + LCS_FORECAST_SIZES <= curve->count;
    if (in_range)
        memmove(curve->points, curve->points + astray,
                (curve->count -= astray) * sizeof *curve->points);
    if (!in_range)
        lcs_query_note(query, "no_forecast",
                       "A curve gets no forecast if its score leaves 0 to 1, or its loss is "
                       "below 0, at one of its last four sizes.");
    curve->made = in_range && curve->count >= LCS_FORECAST_SIZES;
    if (curve->made)
        curve->forecast =
            lcs_forecast_make(curve->points, curve->count, ceiling_of(query, source, curve),
                              curve->power > 0, query->level);
}

lcs_estimate lcs_curve_forecast_unscore(const lcs_curve_forecast *curve, lcs_estimate score) {
    double ends[2] = {(score.low - curve->offset) / curve->factor + 0.0,
                      (score.high - curve->offset) / curve->factor + 0.0};
    return (lcs_estimate){(score.value - curve->offset) / curve->factor + 0.0,
                          ends[curve->factor < 0], ends[curve->factor > 0]};
}

/* From the unit of the points to that of the quantity. */
static lcs_estimate in_own_unit(const lcs_curve_forecast *curve, lcs_estimate score) {
    if (curve->power == 0)
        return lcs_curve_forecast_unscore(curve, score);
    double value = exp(-score.value / curve->power), least = exp(-score.high / curve->power),
           most = exp(-score.low / curve->power);
    return curve->factor > 0 ? (lcs_estimate){1 - value, 1 - most, 1 - least}
                             : (lcs_estimate){value, least, most};
}

static lcs_estimate unless_withheld(const lcs_curve_forecast *curve, lcs_estimate found) {
    return curve->withheld ? (lcs_estimate){found.value, NAN, NAN} : found;
}

static void note_if_beyond(lcs_query *query, const lcs_curve_forecast *curve, double size) {
    if (size > LCS_FORECAST_REACH * lcs_curve_forecast_last_size(curve))
        lcs_query_warn(query, "beyond_calibration",
                       "the forecast is calibrated up to %d times a curve's largest size, "
                       "and is asked to go further, for a size or for a target. There its interval "
                       "is a guess.",
                       LCS_FORECAST_REACH);
}

lcs_estimate lcs_curve_forecast_at(lcs_query *query, const lcs_curve_forecast *curve, double size) {
    if (!curve->made)
        return NONE;
    note_if_beyond(query, curve, size);
    if (size < curve->points->size)
        lcs_query_note(query, "no_forecast", "There is no forecast below a curve's smallest size.");
    return unless_withheld(curve, in_own_unit(curve, lcs_forecast_at(&curve->forecast, size)));
}

lcs_estimate lcs_curve_forecast_size_for(lcs_query *query, const lcs_curve_forecast *curve,
                                         double target) {
    if (!curve->made || isnan(target))
        return NONE;
    lcs_estimate size = lcs_forecast_size_for(&curve->forecast, score_of(curve, target));
    note_if_beyond(query, curve, size.value);
    return unless_withheld(curve, size);
}

lcs_backtest lcs_curve_forecast_backtest(const lcs_query *query, const lcs_curve_forecast *curve) {
    if (!curve->made || curve->count == LCS_FORECAST_SIZES)
        return (lcs_backtest){NAN, NAN, NONE};
    lcs_curve_point last = curve->points[curve->count - 1];
    size_t seen = LCS_FORECAST_SIZES;
    while (curve->points[seen].size * BACKTEST_REACH <= last.size)
        seen++;
    lcs_forecast early = lcs_forecast_make(curve->points, seen, curve->forecast.ceiling,
                                           curve->power > 0, query->level);
    return (lcs_backtest){curve->points[seen - 1].size, curve->last,
                          in_own_unit(curve, lcs_forecast_at(&early, last.size))};
}
