#include "analysis/report/compare.h"
#include "cli/analysis.h"

static lcs_status compare(const lcs_args *args, lcs_query *query, lcs_text *out, lcs_error *error) {
    LCS_TRY(lcs_query_keep_task(query, NULL, error));
    lcs_contender sides[2];
    for (int s = 0; s < 2; s++) {
        sides[s].name = args->operands[1 + s];
        lcs_status status =
            lcs_filter_learners(query->catalog, sides[s].name, query->picked.learners, args->pool,
                                &sides[s].learners, error);
        if (status != LCS_OK) {
            lcs_error_prefix(error, "side %c: ", "AB"[s]);
            return status;
        }
    }
    lcs_sheet_format format = lcs_args_format(args);
    if (lcs_args_has(args, "crossing"))
        return lcs_compare_crossing(query, sides, format, out, error);
    if (lcs_args_has(args, "across-sources"))
        return lcs_compare_across_sources(query, sides, lcs_args_has(args, "by-size"), format, out,
                                          error);
    return lcs_compare(query, sides, lcs_args_has(args, "average"), format, out, error);
}

const lcs_command lcs_compare_command = {
    .name = "compare",
    .operands = "FILE A B",
    .min_operands = 3,
    .max_operands = 3,
    .summary = "test at which sizes one learner beats another",
    .details = "Gives the mean of A - B on the same seeds at each size, with an interval, and the "
               "sizes that each side wins after correcting for their number. Accuracies and AUC "
               "win by being higher, and losses and everything else by being lower.\n"
               "A and B are labels, short names, or filters such as svm or 'svm C<=100'. A filter "
               "that matches several learners means their best: half of the seeds choose it, and "
               "the others judge it. That choice rests on test scores; a learner with 'tune' makes "
               "it on the training rows.",
    .example = "compare demo.h5 'sgd normalize=true' svm",
    .options =
        (const lcs_option[]){
            LCS_WHERE_OPTION,
            {.name = "average", .help = "compare the means over the sizes"},
            {.name = "across-sources",
             .help = "rank the sources by that difference, and give one verdict over all of them"},
            {.name = "by-size",
             .needs = "across-sources",
             .excludes = "average,this-file",
             .help = "with --across-sources, give only the verdict at each size"},
            {.name = "crossing",
             .excludes = "average,across-sources",
             .help = "give the size from which one side is ahead"},
            LCS_VARIABLE_OPTION,
            LCS_COMBINE_OPTION,
            LCS_INTERVAL_OPTIONS,
            LCS_CSV_OPTION,
            {0}},
    .analyse = compare};
