#include "analysis/import/import.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "analysis/markup.h"
#include "cli/command.h"
#include "core/encoding.h"
#include "experiment/record.h"
#include "store/lock.h"

static lcs_status read_options(const lcs_args *args, lcs_import_options *options,
                               lcs_error *error) {
    static const lcs_param holdout = {
        .name = "holdout", .max = 1, .above_min = true, .below_max = true};
    static const lcs_param test_rows = {.name = "test-rows", .type = LCS_WHOLE, .min = 1};
    static const lcs_param splits = {.name = "splits", .type = LCS_WHOLE, .min = 2};
    LCS_TRY(lcs_args_number(args, &holdout, &options->holdout, error));
    LCS_TRY(lcs_args_number(args, &test_rows, &options->test_rows, error));
    LCS_TRY(lcs_args_number(args, &splits, &options->splits, error));
    options->encoding = lcs_args_text(args, "encoding");
    options->independent = lcs_args_has(args, "independent");
    lcs_option_values *lower = &options->own_metrics[LCS_LOWER_IS_BETTER],
                      *higher = &options->own_metrics[LCS_HIGHER_IS_BETTER];
    LCS_TRY(lcs_args_all(args, "lower", &lower->items, &lower->count, error));
    LCS_TRY(lcs_args_all(args, "higher", &higher->items, &higher->count, error));
    LCS_TRY(lcs_args_all(args, "column", &options->renames.items, &options->renames.count, error));
    LCS_TRY(lcs_args_all(args, "key", &options->keys.items, &options->keys.count, error));
    lcs_option_values *const headers[] = {lower, higher, &options->renames, &options->keys};
    for (size_t k = 0; k < LCS_LENGTH(headers); k++)
        for (size_t i = 0; i < headers[k]->count; i++)
            headers[k]->items[i] = lcs_plain_string(headers[k]->items[i], args->pool);
    for (size_t i = 0; i < options->renames.count; i++)
        if (!strchr(options->renames.items[i], '='))
            return LCS_FAIL(error, LCS_BAD_INPUT,
                            "--column is '%s'; write NAME=HEADER, as in --column seed=fold",
                            options->renames.items[i]);
    return LCS_OK;
}

/* Even --force spares a file that is not a result file. */
static lcs_status check_output(const lcs_args *args, const char *output, lcs_error *error) {
    if (access(output, F_OK) != 0)
        return LCS_OK;
    lcs_result *result;
    LCS_TRY(lcs_result_open(output, &result, error));
    lcs_result_close(result);
    if (lcs_args_has(args, "force"))
        return LCS_OK;
    return LCS_FAIL_AS(error, LCS_BAD_INPUT, "output_exists", NULL,
                       "%s exists; choose another output, or replace it with --force",
                       lcs_args_text(args, "output"));
}

static lcs_status import(const lcs_args *args, lcs_error *error) {
    lcs_catalog known = {0};
    lcs_record_variables(
        (lcs_record){.metrics = UINT32_MAX, .targets = UINT32_MAX, .recorders = UINT32_MAX}, NULL,
        &known);
    lcs_import_options options = {.known = &known};
    LCS_TRY(read_options(args, &options, error));
    const char *output = lcs_real_path(lcs_args_text(args, "output"), args->pool);
    LCS_TRY(lcs_pool_check(args->pool, error));
    LCS_TRY(check_output(args, output, error));
    lcs_lock lock;
    lcs_notes notes = {0};
    lcs_status status = lcs_lock_take(output, &lock, error);
    if (status == LCS_OK)
        status = lcs_import(args->operands[0], &options, output, &notes, error);
    lcs_lock_release(&lock);
    if (status == LCS_OK)
        lcs_emit_notes("lcsweep: ", &notes);
    lcs_notes_free(&notes);
    return status;
}

const lcs_command lcs_import_command = {
    .name = "import",
    .operands = "CURVES.csv",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "make a result file of curves measured elsewhere",
    .details = "Reads a table with a row for each result, so that summary, dips, compare, fit, "
               "plot and report serve any model's curves. "
               "It needs the column size (or train_size) and a metric, such as accuracy, error or "
               "auc. The columns source, learner and seed are optional, and stderr is for curves "
               "that are already means. "
               "Curves may have different sizes and seeds. It also reads what export writes.\n"
               "With several seeds, or stderr, say how they were made: --holdout, --test-rows or "
               "--independent.",
    .example = "import curves.csv -o curves.h5 --holdout 0.2",
    .options =
        (const lcs_option[]){
            {.name = "output",
             .letter = 'o',
             .value = "FILE",
             .required = true,
             .help = "the result file to make"},
            {.name = "holdout",
             .value = "SHARE",
             .help = "the seeds are splits of one data set, each testing on this share; 0.2 for "
                     "five folds"},
            {.name = "test-rows",
             .value = "N",
             .help = "the rows behind each score; without --holdout, all seeds share them"},
            {.name = "independent",
             .excludes = "holdout,test-rows",
             .help = "each seed had fresh rows, as from a simulator"},
            {.name = "splits",
             .value = "N",
             .help = "the splits behind each mean that has a stderr (25)"},
            {.name = "column",
             .value = "NAME=HEADER",
             .repeats = true,
             .help = "read a column as if it had this name, as in seed=fold"},
            {.name = "key",
             .value = "HEADER",
             .repeats = true,
             .help = "a column, such as a model's size, each of whose values has its own curve"},
            {.name = "higher",
             .value = "HEADER",
             .repeats = true,
             .help = "a metric of your own that is better when higher"},
            {.name = "lower",
             .value = "HEADER",
             .repeats = true,
             .help = "one that is better when lower"},
            {.name = "encoding",
             .value = "NAME",
             .help = "the text's encoding, if it is not UTF-8 and has no byte-order mark"},
            {.name = "force", .help = "replace the result file if it exists"},
            {0}},
    .run = import};
