#include "analysis/report/report.h"

#include <string.h>

#include "cli/analysis.h"
#include "core/output.h"

static lcs_status report(const lcs_args *args, lcs_query *query, lcs_text *out, lcs_error *error) {
    (void)out;
    const char *path = lcs_args_text(args, "output");
    LCS_TRY(lcs_output_check(path, LCS_OUTPUT_REPORT, error));
    const char *title = lcs_args_text(args, "title"), *slash = strrchr(args->operands[0], '/');
    if (!title)
        title = lcs_pool_printf(args->pool, "Learning curves: %s",
                                slash ? slash + 1 : args->operands[0]);
    LCS_TRY(lcs_pool_check(args->pool, error));
    size_t baseline = LCS_ABSENT;
    if (lcs_args_has(args, "baseline"))
        LCS_TRY(lcs_args_learner(args, "baseline", query, &baseline, error));
    lcs_text page = {0};
    lcs_status status = lcs_report_write(query, title, baseline, &page, error);
    if (status == LCS_OK)
        status = lcs_output_write(path, LCS_OUTPUT_REPORT, &page, error);
    lcs_text_free(&page);
    return status;
}

const lcs_command lcs_report_command = {
    .name = "report",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "write one HTML page with the plots and findings",
    .details = "Writes a page that needs no other file. It opens with the findings in plain "
               "sentences. Many sources then get their ranks by size, and a table of learners "
               "against data sets. "
               "Then come the curves, the comparisons, the forecast and any dips, for each "
               "recorded metric; "
               "the unconverged and failed cells, and the sweep and versions needed to repeat it.",
    .example = "report demo.h5 -o demo.html",
    .options = (const lcs_option[]){{.name = "output",
                                     .letter = 'o',
                                     .value = "OUT.html",
                                     .required = true,
                                     .help = "the page to write"},
                                    LCS_WHERE_OPTION,
                                    {.name = "title", .value = "TEXT", .help = "the page's title"},
                                    {.name = "baseline",
                                     .value = "LEARNER",
                                     .help = "what the others are compared with (the first that "
                                             "learns, and whose strength is not swept)"},
                                    LCS_INTERVAL_OPTIONS,
                                    {0}},
    .analyse = report};
