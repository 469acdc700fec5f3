#include <stdio.h>

#include "cli/command.h"
#include "core/output.h"
#include "core/spec.h"
#include "experiment/samples.h"

/* 17 digits, also for a float: a reader that parses doubles then gets the very same number. */
static void print_rows(lcs_rows rows, const lcs_view *view) {
    const int *names = view->mixture ? view->mixture->names : NULL;
    for (const lcs_row *row = rows.row; row < rows.row + rows.count; row++) {
        if (view->classes <= 2)
            printf(view->classes ? "%+.0f" : "%.17g", row->target);
        else
            printf("%d", names ? names[lcs_row_class(row)] : (int)lcs_row_class(row));
        for (size_t k = 0; k < row->length; k++)
            printf(" %zu:%.17g", lcs_row_feature(row, k) + 1, lcs_row_value(row, k));
        putchar('\n');
    }
}

static lcs_status write_mixture(const lcs_mixture *mixture, const char *path, lcs_error *error) {
    if (!mixture)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "--mixture is for mixtures of Gaussians; leave it out");
    lcs_text text = {0};
    lcs_mixture_write(mixture, &text);
    lcs_status status = lcs_output_write(path, LCS_OUTPUT_MIXTURE, &text, error);
    lcs_text_free(&text);
    return status;
}

static lcs_status generate(const lcs_args *args, lcs_inputs *inputs, lcs_samples *samples,
                           lcs_error *error) {
    LCS_TRY(lcs_output_check(lcs_args_text(args, "mixture"), LCS_OUTPUT_MIXTURE, error));
    uint64_t seed, shuffle;
    double size;
    LCS_TRY(lcs_args_index(args, "seed", &seed, error));
    LCS_TRY(lcs_args_index(args, "shuffle", &shuffle, error));
    LCS_TRY(lcs_args_number(
        args, &(lcs_param){.name = "size", .type = LCS_WHOLE, .min = 1, .max = LCS_MAX_SIZE}, &size,
        error));
    lcs_config config;
    lcs_source source;
    LCS_TRY(lcs_spec_parse(args->operands[0], lcs_source_find, args->pool, &config, error));
    LCS_TRY(lcs_source_open(&config, inputs, &source, error));
    lcs_emit_notes("", &inputs->notes);
    if ((size_t)size > source.max_rows)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "--size is %zu, but the source has %zu training rows; ask for fewer",
                        (size_t)size, source.max_rows);

    bool test = lcs_args_has(args, "test-rows");
    const lcs_view_request request = {.source = &source,
                                      .seed = seed,
                                      .size = (size_t)size,

                                      .with_test = test};
    lcs_view view;
    LCS_TRY(lcs_samples_view(samples, &request, &view, error));
    if (lcs_args_has(args, "mixture"))
        LCS_TRY(write_mixture(view.mixture, lcs_args_text(args, "mixture"), error));
    lcs_rows rows = view.test;
    if (!test)
        LCS_TRY(lcs_rows_shuffle(view.train, request.seed, shuffle, args->pool, &rows, error));
    print_rows(rows, &view);
    return LCS_OK;
}

static lcs_status run(const lcs_args *args, lcs_error *error) {
    lcs_inputs inputs = {0};
    lcs_samples samples = {0};
    lcs_status status = generate(args, &inputs, &samples, error);
    lcs_samples_free(&samples);
    lcs_inputs_free(&inputs);
    return status;
}

static const lcs_option options[] = {
    {.name = "size", .value = "M", .required = true, .help = "the number of training rows"},
    {.name = "seed", .value = "S", .help = "the seed (0)"},
    {.name = "shuffle",
     .value = "K",
     .help = "print them in the order of this shuffle (0, as drawn)"},
    {.name = "mixture",
     .value = "OUT.json",
     .help = "also write the means, sigma, label, weight and noise"},
    {.name = "test-rows",
     .excludes = "shuffle",
     .help = "print the test rows that go with them instead"},
    {0},
};

const lcs_command lcs_generate_command = {
    .name = "generate",
    .operands = "SOURCE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "print the rows that a sweep trains on",
    .details =
        "Prints the training rows of one cell as LIBSVM text that reads back to the same bits. "
        "SOURCE is a label, such as one from a result file.\nTwo classes are +1 and -1. More keep "
        "a mixture's own numbers, and a file's are numbered from 0 in sorted order.",
    .example = "generate 'random8 n=200' --seed 3 --size 500 > rows.svm",
    .options = options,
    .run = run,
};
