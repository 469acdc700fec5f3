/* `lcsweep train`: one fit on one file, printed as JSON. */
#include <stdio.h>
#include <sys/stat.h>

#include "advice/sorted.h"
#include "cli/command.h"
#include "cluster/world.h"
#include "core/note.h"
#include "core/output.h"
#include "experiment/predictor.h"
#include "learner/tuning/learner_spec.h"
#include "source/file.h"

typedef struct {
    const lcs_args *args;
    bool launched;
    lcs_config learner, keys;
    lcs_inputs inputs;
    lcs_source source;
    lcs_samples samples;
    lcs_trial trial;
} training;

static lcs_status check_path(const training *t, const char *path, lcs_error *error) {
    struct stat file;
    bool pipe = strcmp(path, "-") == 0 || (stat(path, &file) == 0 && S_ISFIFO(file.st_mode));
    if (pipe && t->launched && lcs_world_size() > 1)
        return LCS_FAIL_AS(error, LCS_BAD_INPUT, "pipe_on_ranks", NULL,
                           "%s is a pipe, but every rank reads the data; save it to a file",
                           lcs_data_name(path));
    return LCS_OK;
}

static lcs_status read_options(training *t, lcs_error *error) {
    const lcs_args *args = t->args;
    LCS_TRY(lcs_learner_parse(lcs_args_text(args, "learner"), args->pool, &t->learner, error));
    LCS_TRY(lcs_output_check(lcs_args_text(args, "output"), LCS_OUTPUT_MODEL, error));
    LCS_TRY(lcs_args_index(args, "seed", &t->trial.request.seed, error));
    LCS_TRY(lcs_args_index(args, "shuffle", &t->trial.shuffle, error));
    t->keys = lcs_config_start(&lcs_file_source.kind);
    LCS_TRY(lcs_config_set(&t->keys, "train", args->operands[0], args->pool, error));
    LCS_TRY(lcs_args_set_keys(args, &t->keys, error));
    const char *test = lcs_config_text(&t->keys, "test");
    if (test && strcmp(test, "-") == 0 && strcmp(args->operands[0], "-") == 0)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "standard input can be read only once; give --test a file");
    LCS_TRY(check_path(t, args->operands[0], error));
    return test ? check_path(t, test, error) : LCS_OK;
}

/* A learner that meets the rows in turn forgets the early ones, so it must not meet them sorted. */
static lcs_status choose_order(training *t, lcs_error *error) {
    size_t choice;
    LCS_TRY(lcs_args_choice(t->args, "row-order", LCS_CHOICES("auto", "file", "drawn"), &choice,
                            error));
    t->source.file_order = choice != 2;
    if (choice != 0 || t->trial.shuffle > 0 ||
        lcs_config_learner(&t->learner)->order != LCS_ORDER_PERMUTED)
        return LCS_OK;
    lcs_sample sample;
    bool sorted = false;
    lcs_status status =
        lcs_source_draw(&t->source, t->trial.request.seed, t->source.max_rows, &sample, error);
    if (status == LCS_OK)
        status = lcs_rows_look_sorted(sample.train, t->source.classes, &sorted, error);
    lcs_pool_free(&sample.pool);
    t->source.file_order = !sorted;
    if (sorted)
        lcs_note(&t->inputs.notes, "rows_shuffled", lcs_data_name(t->args->operands[0]),
                 "the labels follow the order of the rows, so the rows are fitted in the random "
                 "order of a sweep (--row-order file keeps theirs)");
    return status;
}

static lcs_status open_rows(training *t, lcs_error *error) {
    LCS_TRY(lcs_source_open_for_single_fit(&t->keys, &t->inputs, &t->source, error));
    lcs_view_request *request = &t->trial.request;
    *request =
        (lcs_view_request){&t->source, &t->learner, request->seed, .size = t->source.max_rows};
    t->trial.samples = &t->samples;
    const lcs_data_use use = {
        &(int64_t){(int64_t)request->seed}, 1, request->size,
        lcs_learner_minds_scale(&t->learner, t->source.traits) ? t->learner.kind->name : NULL};
    LCS_TRY(lcs_file_source.warn(&t->source, &use, &t->inputs.notes, error));
    return choose_order(t, error);
}

static lcs_status check_can_save(const training *t, const lcs_model_type *type, lcs_error *error) {
    if (!lcs_args_has(t->args, "output") || type->write || type == &lcs_pipeline_model_type)
        return LCS_OK;
    return LCS_FAIL(error, LCS_BAD_INPUT,
                    "a model of %s cannot be saved; leave out -o, and score it with --test",
                    t->learner.kind->name);
}

static lcs_status prepare(training *t, lcs_error *error) {
    LCS_TRY(read_options(t, error));
    lcs_status status = open_rows(t, error);
    if (!lcs_world_launched_as_worker())
        lcs_emit_notes("lcsweep: ", &t->inputs.notes);
    LCS_TRY(status);
    if (t->launched)
        t->trial.control = lcs_world_shared_fit();
    return check_can_save(t, lcs_learner_model_type(&t->learner, t->source.classes), error);
}

static lcs_status report(const training *t, lcs_error *error) {
    const lcs_trial *trial = &t->trial;
    double score;
    LCS_TRY(check_can_save(
        t, lcs_pipeline_parts_of(trial->view.steps, &trial->fit.model).model.type, error));
    LCS_TRY(lcs_trial_score(trial, &score, error));
    if (trial->fit.warning)
        lcs_emit("lcsweep: ", trial->fit.warning);
    if (!trial->fit.converged)
        lcs_emitf(
            "lcsweep: ", (lcs_message){LCS_WARNING, .code = "unconverged"},
            "the fit did not converge, so its status is 2; scale the data, or regularise more");
    lcs_text json = {0};
    lcs_predictor_write(trial, score, t->args->pool, &json);
    const char *output = lcs_args_text(t->args, "output");
    lcs_status status = json.failed ? lcs_out_of_memory(error)
                        : output    ? lcs_output_write(output, LCS_OUTPUT_MODEL, &json, error)
                                    : LCS_OK;
    if (!json.failed)
        fputs(lcs_text_string(&json), stdout);
    lcs_text_free(&json);
    return status;
}

static lcs_status agree(const training *t, lcs_status status, lcs_error *error) {
    return t->launched ? lcs_world_agree(status, error) : status;
}

static lcs_status train(training *t, lcs_error *error) {
    if (t->launched)
        LCS_TRY(lcs_world_start(error));
    LCS_TRY(agree(t, prepare(t, error), error));
    LCS_TRY(agree(t, lcs_trial_fit(&t->trial, error), error));
    bool speaks = !t->launched || lcs_world_rank() == 0;
    return agree(t, speaks ? report(t, error) : LCS_OK, error);
}

static lcs_status run(const lcs_args *args, lcs_error *error) {
    training t = {.args = args, .launched = lcs_world_was_launched()};
    lcs_status status = train(&t, error);
    lcs_pool_free(&t.trial.pool);
    lcs_samples_free(&t.samples);
    lcs_inputs_free(&t.inputs);
    return status;
}

static const lcs_option options[] = {
    {.name = "learner",
     .value = "LEARNER",
     .required = true,
     .help = "the learner and its keys, such as 'svm C=100'"},
    {.name = "test", .value = "FILE", .help = "add the score on this file"},
    {.name = "output", .letter = 'o', .value = "MODEL", .help = "save the model for predict"},
    {.name = "seed", .value = "S", .help = "keys random draws, holdout and noise (0)"},
    {.name = "shuffle", .value = "K", .help = "keys the order of rows, or their draws (0)"},
    {.name = "holdout", .value = "SHARE", .help = "test on this share of the rows instead"},
    {.name = "row-order",
     .value = "auto|file|drawn",
     .help = "fit the rows as the file has them, or as a sweep draws them; auto draws them if they "
             "are sorted"},
    {0}};

const lcs_command lcs_train_command = {
    .name = "train",
    .operands = "DATA",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "fit one model to a file",
    .details = "Fits the learner to the rows of DATA, and prints the model as JSON. "
               "DATA is LIBSVM text, CSV, ARFF or an .npz, plain or packed; - reads standard "
               "input.\nThe JSON's status is 1, or 2 if the fit did not converge. Under mpirun, "
               "learners that can share one fit among the ranks do so.",
    .example = "train mail.csv --learner 'svm C=100' --ignore id --scale standard -o mail.json",
    .options = options,
    .keys = lcs_file_params,
    .uses_ranks = true,
    .run = run};
