/* Picks the command, and turns its status into a message and an exit status. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "analysis/markup.h"
#include "cli/analysis.h"
#include "cli/help.h"
#include "cluster/world.h"
#include "core/locale.h"
#include "sweep/runtime.h"

static const lcs_command *const commands[] = {
    &lcs_init_command,    &lcs_run_command,     &lcs_status_command,  &lcs_reduce_command,
    &lcs_merge_command,   &lcs_import_command,  &lcs_summary_command, &lcs_export_command,
    &lcs_dips_command,    &lcs_compare_command, &lcs_rank_command,    &lcs_fit_command,
    &lcs_inspect_command, &lcs_plot_command,    &lcs_report_command,  &lcs_generate_command,
    &lcs_train_command,   &lcs_predict_command, &lcs_list_command,    NULL};

static lcs_status find_command(const char *name, const lcs_command **command, lcs_error *error) {
    const char *names[32];
    size_t count = 0;
    for (; (*command = commands[count]); count++) {
        names[count] = (*command)->name;
        if (strcmp(names[count], name) == 0)
            return LCS_OK;
    }
    lcs_fail_unknown(error, "command", name, names, count);
    lcs_error_mark(error, LCS_BAD_INPUT, "usage", NULL);
    return LCS_BAD_INPUT;
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

/* Looked for before the arguments are parsed, as their faults are messages too. */
static bool asks_for_json(int argc, char **argv) {
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (strcmp(argv[i], "--messages=json") == 0 ||
            (strcmp(argv[i - 1], "--messages") == 0 && strcmp(argv[i], "json") == 0))
            return true;
    return false;
}

static lcs_status run_command(const lcs_command *command, int argc, char **argv, lcs_args *args,
                              lcs_error *error) {
    LCS_TRY(lcs_args_parse(command, argc, argv, args, error));
    LCS_TRY(lcs_args_choice(args, "messages", LCS_CHOICES("text", "json"), &(size_t){0}, error));
    lcs_csv_set_verbatim(lcs_args_has(args, "verbatim"));
    /* It may fail on some nodes only, so ranks do it together, in lcs_world_start. */
    if (!command->uses_ranks || !lcs_world_was_launched())
        LCS_TRY(lcs_runtime_start(error));
    return command->run ? command->run(args, error) : lcs_analyse(args, command->analyse, error);
}

static lcs_status dispatch(int argc, char **argv, lcs_pool *pool, bool *uses_ranks,
                           lcs_error *error) {
    if (asks_for_json(argc, argv))
        LCS_TRY(lcs_json_messages_start(error));
    if (argc < 2)
        return LCS_FAIL_AS(error, LCS_BAD_INPUT, "usage", NULL,
                           "a command is needed; 'lcsweep --help' lists them");
    if (strcmp(argv[1], "--version") == 0) {
        puts("lcsweep " LCS_VERSION);
        return LCS_OK;
    }
    if (strcmp(argv[1], "--man-page") == 0) {
        lcs_help_man_page(commands);
        return LCS_OK;
    }
    if (strcmp(argv[1], "--bash-completion") == 0) {
        lcs_help_completion(commands);
        return LCS_OK;
    }
    bool help = asks_for_help(argv[1]) || strcmp(argv[1], "help") == 0;
    if (help && argc == 2) {
        lcs_help_overview(commands);
        return LCS_OK;
    }
    const lcs_command *command;
    LCS_TRY(find_command(argv[help ? 2 : 1], &command, error));
    for (int i = 2; i < argc && strcmp(argv[i], "--") != 0; i++)
        help |= asks_for_help(argv[i]);
    if (help) {
        lcs_help_command(command);
        return LCS_OK;
    }
    lcs_args args = {.pool = pool};
    *uses_ranks = command->uses_ranks;
    lcs_status status = run_command(command, argc - 1, argv + 1, &args, error);
    lcs_given_option flag = args.misread_flag;
    if (status != LCS_OK && flag.name && access(flag.value, F_OK) != 0)
        lcs_error_prefix(
            error,
            "--%s takes no value, so give it alone or leave it out. '%s' was read as an argument: ",
            flag.name, flag.value);
    return status;
}

int lcs_main(int argc, char **argv) {
    signal(SIGXFSZ, SIG_IGN); /* a file-size limit then gives an ordinary error */
    lcs_pool pool = {0};
    lcs_error error = {0};
    locale_t earlier = lcs_locale_enter();
    bool uses_ranks = false;
    lcs_status status = dispatch(argc, argv, &pool, &uses_ranks, &error);
    lcs_locale_leave(earlier);
    lcs_pool_free(&pool);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == LCS_OK)
        status = LCS_FAIL(&error, LCS_IO_FAILED, "cannot write the output: %s", strerror(errno));

    /* Ranks agree on errors, so one speaks for all. They meet once more before leaving, as a
     * launcher kills the speaker as soon as another rank fails. Any other command may be running
     * on one task alone, where starting MPI would wait for the others for ever. */
    if (status != LCS_OK && error.message[0] && !(uses_ranks && lcs_world_launched_as_worker()))
        lcs_emit_error(&error);
    if (status == LCS_BAD_INPUT && uses_ranks && lcs_world_was_launched())
        lcs_world_start(&error);
    lcs_world_stop();
    lcs_json_messages_stop();
    return status == LCS_OK ? 0 : status == LCS_BAD_INPUT ? 2 : status == LCS_STOPPED ? 75 : 1;
}
