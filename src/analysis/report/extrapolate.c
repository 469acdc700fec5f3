#include "analysis/report/extrapolate.h"

#include "analysis/select/assurance.h"
#include "analysis/select/scope.h"
#include "analysis/stats/dip.h"

static const lcs_estimate NONE = {NAN, NAN, NAN};

typedef struct {
    lcs_place pair;
    double seeds, last_size, at;
    lcs_estimate forecast, forecast_size;
    lcs_backtest backtest;
    /* The power law's. */
    lcs_estimate exponent, limit, expected, size_needed;
    double scale, residual;
    const char *declined;
    bool poor;
} outlook;

lcs_estimate lcs_curve_law_at(const lcs_curve_forecast *curve, const lcs_power_fit *fit,
                              double size) {
    lcs_estimate error = lcs_power_fit_error_at(fit, size);
    return lcs_curve_forecast_unscore(
        curve, (lcs_estimate){1 - error.value, 1 - error.high, 1 - error.low});
}

/* A split's ratio applies to any statistic of the seeds. On fixed test rows the training rows are
 * given as much again as the seeds show, and the test rows move the whole curve. */
static lcs_power_terms terms_for(const lcs_query *query, const lcs_curve_set *set,
                                 const lcs_curve_forecast *curve) {
    const lcs_design *design = &set->curves.design;
    lcs_power_terms terms = {
        .least_floor = 1 - curve->ceiling, .level = query->level, .is_open = curve->power > 0};
    if (!design->shares_rows || curve->count == 0)
        return terms;
    lcs_curve_point last = curve->points[curve->count - 1];
    double to_linear = fabs(curve->factor) / lcs_curve_forecast_margin(curve, curve->last, 1);
    terms.shared_ratio = set->has_training
                             ? fmin(1, last.size / fmax(1, set->pool_rows - last.size))
                             : design->split_ratio;
    /* What the ratio does not account for of the last score's luck. */
    double counted =
        pow(last.seed_margin, 2) * terms.shared_ratio * (double)lcs_curve_set_seeds(set)->rows;
    terms.score_margin =
        curve->withheld ? NAN : to_linear * sqrt(fmax(0, pow(last.file_margin, 2) - counted));
    return terms;
}

lcs_status lcs_curve_law_fit(lcs_query *query, lcs_curve_set *set, const lcs_curve_forecast *curve,
                             lcs_power_fit *fit, lcs_error *error) {
    lcs_dip_test dip;
    LCS_TRY(lcs_dip_test_run(&set->curves, set->sizes, lcs_quantity_sign(&query->quantity),
                             query->level, &dip, error));
    lcs_power_terms terms = terms_for(query, set, curve);
    terms.dips = dip.p <= 1 - query->level;
    const lcs_value_matrix *errors = lcs_curve_set_seeds(set);
    for (size_t i = 0; i < errors->rows * errors->columns; i++)
        errors->values[i] = 1 - curve->offset - curve->factor * errors->values[i];
    return lcs_power_fit_run(errors, set->sizes, terms, fit, error);
}

static lcs_status fit_law(lcs_query *query, lcs_curve_set *set, const lcs_curve_forecast *curve,
                          double target, outlook *found, lcs_error *error) {
    lcs_power_fit fit;
    LCS_TRY(lcs_curve_law_fit(query, set, curve, &fit, error));
    found->declined = fit.declined;
    if (fit.declined)
        return LCS_OK;
    found->exponent = lcs_power_fit_exponent(&fit);
    found->scale = fit.bound.law.scale / fabs(curve->factor);
    found->limit = lcs_curve_law_at(curve, &fit, INFINITY);
    found->expected = lcs_curve_law_at(curve, &fit, found->at);
    if (!isnan(target))
        found->size_needed =
            lcs_power_fit_size_for(&fit, 1 - curve->offset - curve->factor * target);
    found->residual = fit.residual / fabs(curve->factor);
    found->poor = lcs_power_fit_is_poor(&fit, found->at);
    return LCS_OK;
}

static lcs_status examine(lcs_query *query, lcs_fit_options options, lcs_curve_set *set,
                          lcs_curve_forecast *curve, outlook *found, lcs_error *error) {
    lcs_curve_set_by_seed(query, set);
    lcs_estimate needed = NONE;
    if (options.assurance > 0)
        LCS_TRY(
            lcs_assured_size(query, set, options.target, options.assurance, curve, &needed, error));
    lcs_curve_forecast_make(query, set, curve);
    double last_size = lcs_curve_forecast_last_size(curve);
    double at = isnan(options.at) ? LCS_USUAL_REACH * last_size : options.at;
    *found =
        (outlook){.pair = set->pair,
                  .last_size = last_size,
                  .at = at,
                  .forecast = lcs_curve_forecast_at(query, curve, at),
                  .forecast_size = options.assurance > 0
                                       ? needed
                                       : lcs_curve_forecast_size_for(query, curve, options.target),
                  .backtest = lcs_curve_forecast_backtest(query, curve),
                  .scale = NAN,
                  .residual = NAN};
    found->exponent = found->limit = found->expected = found->size_needed = NONE;
    if (isinf(found->forecast_size.value))
        lcs_query_note(query, "out_of_reach",
                       "Some forecasts level off short of the target, so they give no size for it. "
                       "The interval's lower end, if it has one, is the least that might do.");
    if (curve->count < LCS_FORECAST_SIZES)
        lcs_query_note(query, "no_forecast", "A forecast needs results at four sizes or more.");
    if (options.without_law)
        return LCS_OK;
    lcs_curve_set_keep_complete(query, set);
    found->seeds = (double)lcs_curve_set_seeds(set)->rows;
    lcs_curve_set_note_too_few(query, set, lcs_curve_set_seeds(set)->rows, false);
    /* The law is the mean's, and its size would pass for an assured one. */
    return fit_law(query, set, curve, options.assurance > 0 ? NAN : options.target, found, error);
}

static bool backtest_missed(const lcs_query *query, lcs_backtest backtest) {
    double slack = LCS_NEGLIGIBLE_SCORE * lcs_quantity_scale(&query->quantity, backtest.measured);
    return backtest.measured < backtest.forecast.low - slack ||
           backtest.measured > backtest.forecast.high + slack;
}

static void note_doubts(lcs_query *query, const outlook *outlooks, size_t count, bool with_law) {
    size_t poor = 0, missed = 0, tested = 0;
    lcs_place first_poor = {0};
    for (const outlook *found = outlooks; found < outlooks + count; found++) {
        if (found->poor && poor++ == 0)
            first_poor = found->pair;
        tested += isnan(found->backtest.measured) ? 0U : 1U;
        missed += backtest_missed(query, found->backtest);
    }
    if (missed > 0)
        lcs_query_note(query, "backtest_missed",
                       "The backtest missed on %zu of %zu curves, where %g%% should; trust the "
                       "forecasts of those less.",
                       missed, tested, 100 * (1 - query->level));
    if (poor > 0)
        lcs_query_warn(query, "misfit",
                       "the misfit is larger than the power law's interval is wide, for "
                       "%zu of %zu curves (first: %s on %s). The law describes them badly, so "
                       "distrust its intervals; leaving out small sizes with --where may help.",
                       poor, count, query->learner_names[first_poor.learner],
                       query->source_names[first_poor.source]);
    bool has_bayes = false;
    for (size_t i = 0; i < count; i++)
        has_bayes |= !isnan(query->catalog->bayes_accuracy[outlooks[i].pair.source]);
    bool of_numbers = query->quantity.in_target_unit || lcs_quantity_is_r2(&query->quantity);
    if (of_numbers && query->scope.files)
        lcs_query_note(query, "uncapped_forecast",
                       "On a file it is not known how much of the target is noise, so a forecast "
                       "may lie beyond what any model can reach.");
    else if (!of_numbers && query->quantity.variable != LCS_ACCURACY && (with_law || has_bayes))
        lcs_query_note(query, "uncapped_forecast",
                       "Only accuracy is capped at the Bayes rate. With noisy labels, this "
                       "limit and forecast may lie beyond what any model can reach.");
}

/* Beyond the measured sizes the law's intervals are far too narrow on real data, so people get
 * none. */
static void add_by_law(lcs_sheet *table, lcs_estimate estimate, lcs_style style) {
    LCS_SHEET_NUMBERS(table, estimate.value, estimate.low, estimate.high);
    lcs_sheet_text(table,
                   lcs_format_estimate((lcs_estimate){estimate.value, NAN, NAN}, style, "").text);
}

static void add_row(lcs_sheet *table, const lcs_query *query, const outlook *found,
                    lcs_fit_options options) {
    lcs_style style = query->quantity.style;
    lcs_sheet_pair(table, query, found->pair);
    lcs_sheet_number(table, found->seeds);
    lcs_sheet_estimate(table, found->exponent, LCS_AS_HUNDREDTHS);
    lcs_sheet_number(table, found->scale);
    add_by_law(table, found->limit, style);
    lcs_sheet_number(table, found->at);
    add_by_law(table, found->expected, style);
    lcs_sheet_number(table, options.target);
    add_by_law(table, found->size_needed, LCS_AS_WHOLE);
    lcs_sheet_number(table, found->residual);
    lcs_sheet_text(table, found->declined);
    lcs_sheet_estimate(table, found->forecast, style);
    lcs_sheet_estimate(table, found->forecast_size, LCS_AS_WHOLE);
    LCS_SHEET_NUMBERS(table, found->backtest.from_size,
                      isnan(found->backtest.measured) ? NAN : found->last_size);
    lcs_sheet_estimate(table, found->backtest.forecast, style);
    lcs_sheet_number(table, found->backtest.measured);
    lcs_sheet_text(table, backtest_missed(query, found->backtest) ? "missed" : "");
    lcs_sheet_number(table, options.assurance);
}

/* CSV has every column. People get the forecast and the law as two tables, for width. */
static void render(const lcs_query *query, const outlook *outlooks, size_t count,
                   lcs_fit_options options, bool law, lcs_sheet_format format, lcs_text *out) {
    lcs_style style = query->quantity.style;
    bool percent = style == LCS_AS_PERCENT;
    const char *needed =
        lcs_pool_printf(query->pool, "%ssize for %g%s", options.assurance > 0 ? "assured " : "",
                        (percent ? 100 : 1) * options.target, percent ? "%" : "");
    const lcs_sheet_column columns[] = {
        LCS_PAIR_COLUMNS,
        {"seeds", law ? "seeds" : NULL, LCS_AS_NUMBER},
        LCS_ESTIMATE_COLUMNS("exponent", law ? "exponent" : NULL),
        {"scale", NULL, LCS_AS_NUMBER},
        LCS_ESTIMATE_COLUMNS("limit", law ? "limit" : NULL),
        {"at_size", "at size", LCS_AS_NUMBER},
        LCS_ESTIMATE_COLUMNS("expected", law ? "expected" : NULL),
        {"target", NULL, LCS_AS_NUMBER},
        LCS_ESTIMATE_COLUMNS("size_needed", law ? needed : NULL),
        {"residual", law ? "misfit" : NULL, style},
        {"declined", law ? "declined" : NULL, LCS_AS_TEXT},
        LCS_ESTIMATE_COLUMNS("forecast", law ? NULL : "forecast"),
        LCS_ESTIMATE_COLUMNS("forecast_size", law ? NULL : needed),
        {"backtest_from_size", law ? NULL : "backtest from", LCS_AS_NUMBER},
        {"backtest_size", law ? NULL : "to", LCS_AS_NUMBER},
        LCS_ESTIMATE_COLUMNS("backtest", law ? NULL : "gave"),
        {"backtest_measured", law ? NULL : "measured", style},
        {NULL, law ? NULL : "", LCS_AS_TEXT},
        {"assurance", NULL, LCS_AS_NUMBER}};
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    for (size_t i = 0; i < count; i++)
        add_row(&table, query, &outlooks[i], options);
    lcs_sheet_render(&table, format, out);
}

lcs_status lcs_extrapolate(lcs_query *query, lcs_fit_options options, lcs_sheet_format format,
                           lcs_text *out, lcs_error *error) {
    lcs_curve_forecast curve;
    lcs_curve_set set;
    outlook *outlooks = LCS_NEW(query->pool, outlook, lcs_query_pairs(query));
    LCS_TRY(lcs_curve_forecast_create(query, &curve, error));
    LCS_TRY(lcs_curve_set_create(query, &set, error));
    size_t count = 0;
    for (size_t pair = 0; pair < lcs_query_pairs(query); pair++) {
        LCS_TRY(lcs_curve_set_read(query, lcs_query_pair(query, pair), &set, error));
        if (!lcs_curve_set_skipped(query, &set))
            LCS_TRY(examine(query, options, &set, &curve, &outlooks[count++], error));
    }
    note_doubts(query, outlooks, count, !options.without_law);
    lcs_caption(format, out,
                "Forecast of %s, as a mean over seeds. Its %g%% interval includes how far such "
                "forecasts missed "
                "on real curves. The backtest forecasts a curve's last size from its first ones.",
                query->quantity.title, 100 * query->level);
    if (options.assurance > 0)
        lcs_caption(format, out, "At the assured size, %g%% of training sets reach the target.",
                    100 * options.assurance);
    render(query, outlooks, count, options, false, format, out);
    if (format != LCS_CSV && !options.without_law) {
        lcs_text_add(out, "\n");
        lcs_caption(format, out,
                    "The power law, limit %c scale / size^exponent. On real data it seldom "
                    "holds, so quote the forecast.",
                    query->quantity.higher_is_better ? '-' : '+');
        render(query, outlooks, count, options, true, format, out);
    }
    query->scope.intervals = query->scope.saturated = 0; /* seeds are not what limits a forecast */
    lcs_scope_write(query, format, out);
    return lcs_pool_check(query->pool, error);
}
