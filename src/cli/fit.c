#include "analysis/report/extrapolate.h"
#include "cli/analysis.h"

static lcs_status fit(const lcs_args *args, lcs_query *query, lcs_text *out, lcs_error *error) {
    static const lcs_param at_param = {.name = "at", .type = LCS_WHOLE, .min = 1};
    static const lcs_param assurance_param = {
        .name = "assurance", .max = 1, .above_min = true, .below_max = true};
    const lcs_quantity *quantity = &query->quantity;
    static const lcs_param target_param = {.name = "target", .min = -INFINITY};
    LCS_TRY(lcs_query_keep_task(query, NULL, error));
    lcs_fit_options options = {0};
    LCS_TRY(lcs_args_number(args, &at_param, &options.at, error));
    LCS_TRY(lcs_args_number(args, &target_param, &options.target, error));
    LCS_TRY(lcs_args_number(args, &assurance_param, &options.assurance, error));
    if (quantity->most == 1 && options.target > 1 && options.target <= 100)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "--target is %g, but %s is at most 1; for %g%%, write %g", options.target,
                        quantity->name, options.target, options.target / 100);
    if (options.target <= quantity->least || options.target > quantity->most)
        return LCS_FAIL(error, LCS_BAD_INPUT, "--target is %g, but for %s it must be %s %g",
                        options.target, quantity->name,
                        options.target > quantity->most ? "at most" : "above",
                        options.target > quantity->most ? quantity->most : quantity->least);
    /* A slope is best at 1, so a target says from which side it is to be approached. */
    if (query->quantity.is_unranked && !isnan(options.target)) {
        query->quantity.is_unranked = false;
        query->quantity.higher_is_better = options.target <= 1;
        lcs_query_note(query, "one_sided_target",
                       "Any %s of at %s %g counts as reaching the target, "
                       "even on the other side of 1.",
                       query->quantity.name, options.target <= 1 ? "least" : "most",
                       options.target);
    }
    return lcs_extrapolate(query, options, lcs_args_format(args), out, error);
}

const lcs_command lcs_fit_command = {
    .name = "fit",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "estimate how much more data would help",
    .details =
        "Forecasts each curve's mean at a larger size, and the size needed for a target. The "
        "interval includes how far such forecasts missed on real curves, from 2 to 16 times "
        "the largest size. A backtest shows how it does on the curve's own last size.\n"
        "It also fits a power law with a floor, whose intervals in --csv assume that the law "
        "holds. That "
        "fit declines a curve that is not monotone, and says why; to fit the part after a dip, "
        "pick its sizes with --where.",
    .example = "fit demo.h5 --where 'size>=1000' --at 10000 --target 0.89",
    .options =
        (const lcs_option[]){
            LCS_WHERE_OPTION,
            {.name = "at",
             .value = "SIZE",
             .help = "where to predict (ten times each curve's largest size)"},
            {.name = "target",
             .value = "SCORE",
             .help = "give the size needed for this value, as in 0.9 for an accuracy of 90%"},
            {.name = "assurance",
             .value = "SHARE",
             .needs = "target",
             .help = "the size at which this share of training sets reach it, as in 0.8"},
            LCS_VARIABLE_OPTION,
            LCS_COMBINE_OPTION,
            LCS_INTERVAL_OPTIONS,
            LCS_CSV_OPTION,
            {0}},
    .analyse = fit};
