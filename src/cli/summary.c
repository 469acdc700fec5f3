#include "analysis/report/summary.h"
#include "analysis/report/about_data.h"
#include "analysis/report/failures.h"
#include "cli/analysis.h"

static lcs_status summarise(const lcs_args *args, lcs_query *query, lcs_text *out,
                            lcs_error *error) {
    lcs_sheet_format format = lcs_args_format(args);
    bool by_size = lcs_args_has(args, "by-size"), average = lcs_args_has(args, "average");
    if (lcs_args_has(args, "troubles"))
        return lcs_failures_write(query, format, out, error);
    lcs_about_data_write(query, format, out);
    size_t most =
        format != LCS_ALIGNED || lcs_args_has(args, "all") ? SIZE_MAX : LCS_SUMMARY_CURVES;
    if (!by_size && !average && format == LCS_ALIGNED && !lcs_args_has(args, "variable"))
        return lcs_summary_each_task(query, most, out, error);
    LCS_TRY(lcs_query_keep_task(query, NULL, error));
    if (by_size || average)
        return lcs_summary_estimates(query, average, format, out, error);
    return lcs_summary_shapes(query, most, format, out, error);
}

const lcs_command lcs_summary_command = {
    .name = "summary",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "show each curve's shape, or its values with intervals",
    .details = "Shows the median curve of each source and learner, with its first, worst and last "
               "value, and counts pending, unconverged and failed cells. The file may be partial, "
               "or one that a run is writing.\n"
               "With --by-size or --average it gives the median and the mean over seeds, each with "
               "an interval. Where there is one seed they are over its shuffles.",
    .example = "summary demo.h5 --average --where 'size<=400'",
    .options =
        (const lcs_option[]){
            LCS_WHERE_OPTION,
            {.name = "by-size",
             .excludes = "average",
             .help = "give values with intervals at each size"},
            {.name = "average", .help = "give them for each curve's mean over the sizes"},
            {.name = "troubles",
             .excludes = "by-size,average",
             .help = "list the unconverged and failed cells of each curve"},
            {.name = "all", .help = "show every curve's shape, however many there are"},
            LCS_VARIABLE_OPTION,
            LCS_COMBINE_OPTION,
            LCS_INTERVAL_OPTIONS,
            LCS_CSV_OPTION,
            {0}},
    .analyse = summarise};
