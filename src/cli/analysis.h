/* What the analysis commands share: their common options, and a query on their first operand. */
#ifndef LCS_CLI_ANALYSIS_H
#define LCS_CLI_ANALYSIS_H

#include "cli/command.h"

#define LCS_WHERE_OPTION                                                                           \
    {                                                                                              \
        .name = "where", .value = "CONDITION", .repeats = true,                                    \
        .help = "keep only what matches, as in n=200, learner.kind=svm, C=1,100, size=50..400, "   \
                "'seed<10' or 'learner!=sgd'; BLOCK.KEY narrows one block alone"                   \
    }
#define LCS_VARIABLE_OPTION                                                                        \
    {                                                                                              \
        .name = "variable", .value = "NAME",                                                       \
        .help =                                                                                    \
            "what to analyse: accuracy or r2 (the default), error, or any variable of the file"    \
    }
#define LCS_COMBINE_OPTION                                                                         \
    {                                                                                              \
        .name = "combine", .value = "HOW",                                                         \
        .help =                                                                                    \
            "how a seed's shuffles become one value: median (the default), mean, min, max, or "    \
            "for their spread sd or range"                                                         \
    }
#define LCS_STATISTIC_OPTION                                                                       \
    {                                                                                              \
        .name = "statistic", .value = "WHICH",                                                     \
        .help = "what to take over seeds: median (the default) or mean"                            \
    }
#define LCS_LEVEL_OPTION                                                                           \
    { .name = "level", .value = "P", .help = "the confidence of intervals and tests (0.95)" }
#define LCS_INTERVAL_OPTIONS                                                                       \
    LCS_LEVEL_OPTION, {                                                                            \
        .name = "this-file",                                                                       \
        .help =                                                                                    \
            "on a file source, cover only the luck of the split, and not that of the file's rows"  \
    }

/* Opens the file, applies the common options, runs `analysis`, and prints its output and notes.
 * It refuses an `--output` that is a result file. */
lcs_status lcs_analyse(const lcs_args *args, lcs_analysis *analysis, lcs_error *error);

static inline lcs_sheet_format lcs_args_format(const lcs_args *args) {
    return lcs_args_has(args, "csv")     ? LCS_CSV
           : lcs_args_has(args, "latex") ? LCS_LATEX
                                         : LCS_ALIGNED;
}

/* The one picked learner that the option, which is given, names. */
lcs_status lcs_args_learner(const lcs_args *args, const char *name, const lcs_query *query,
                            size_t *learner, lcs_error *error);

/* Whether `--statistic` asks for the mean rather than the median. */
lcs_status lcs_args_wants_mean(const lcs_args *args, bool *mean, lcs_error *error);

#endif
