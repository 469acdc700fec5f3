#include "analysis/report/export.h"
#include "analysis/report/predictions.h"
#include "cli/analysis.h"

static lcs_status export(const lcs_args *args, lcs_query *query, lcs_text *out, lcs_error *error) {
    (void)out; /* the rows may not fit in memory, so they are streamed */
    const char **variables;
    size_t count;
    LCS_TRY(lcs_args_all(args, "variable", &variables, &count, error));
    return lcs_args_has(args, "predictions") ? lcs_export_predictions(query, stdout, error)
                                             : lcs_export(query, variables, count, stdout, error);
}

const lcs_command lcs_export_command = {
    .name = "export",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "write one CSV row a cell",
    .details = "Writes each cell's place, status, variables and parameters as CSV. Numbers read "
               "back to the same bits, and are empty where there is none. A variable with a last "
               "axis has a column for each entry, such as canyon_1.",
    .example = "export demo.h5 --where learner.kind=svm --variable accuracy",
    .options =
        (const lcs_option[]){
            LCS_WHERE_OPTION,
            {.name = "variable",
             .value = "NAME",
             .repeats = true,
             .help = "write only the variables named"},
            {.name = "predictions",
             .excludes = "variable",
             .help = "write a row for each cell and test row, if record has predictions"},
            {.name = "csv", .help = "write CSV, as it does anyway"},
            LCS_VERBATIM_OPTION,
            {.name = "this-file", .help = "has no effect, as cells have no intervals"},
            {0}},
    .analyse = export};
