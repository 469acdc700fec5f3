#include "analysis/report/dips.h"
#include "cli/analysis.h"

static lcs_status find_dips(const lcs_args *args, lcs_query *query, lcs_text *out,
                            lcs_error *error) {
    static const lcs_param jump = {.name = "jump", .max = 1, .below_max = true};
    LCS_TRY(lcs_query_keep_task(query, NULL, error));
    lcs_dips_options options = {.shares = lcs_args_has(args, "shares")};
    LCS_TRY(lcs_args_wants_mean(args, &options.mean, error));
    LCS_TRY(lcs_args_number(args, &jump, &options.jump, error));
    options.jump = isnan(options.jump) ? LCS_DEFAULT_JUMP : options.jump;
    return lcs_dips_write(query, options, lcs_args_format(args), out, error);
}

const lcs_command lcs_dips_command = {
    .name = "dips",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "find where more data makes a learner worse",
    .details =
        "Takes from each seed's curve its worst and best point, its largest fall from an "
        "earlier peak, and the noisy examples a dimension at the bottom of that fall, and "
        "gives each with an interval over seeds.\n"
        "A dip is called significant if the mean curve falls between some two sizes, by "
        "paired t tests corrected for all the pairs. That usually takes about ten "
        "seeds. Where none is shown, it gives the fall that could have been detected.\n"
        "It also names each mean curve's shapes: peaking (worse in the middle than before and "
        "after), dipping (the last size is worse than an earlier one), non-convex and flat.",
    .example = "dips demo.h5 --where learner.kind=svm",
    .options =
        (const lcs_option[]){
            LCS_WHERE_OPTION,
            LCS_STATISTIC_OPTION,
            {.name = "jump",
             .value = "STEP",
             .help = "count steps between neighbouring sizes that are "
                     "larger than this fraction (0.04); for rmse, mse and mae, of the last value"},
            {.name = "shares",
             .help = "give only the share of each learner's curves that have each shape"},
            LCS_VARIABLE_OPTION,
            LCS_COMBINE_OPTION,
            LCS_INTERVAL_OPTIONS,
            LCS_CSV_OPTION,
            {0}},
    .analyse = find_dips};
