/* What a command is: a table of options, from which parsing, help, the man page and completion all
 * come, and a function. Commands write data to stdout and notes to stderr, and return errors. */
#ifndef LCS_CLI_COMMAND_H
#define LCS_CLI_COMMAND_H

#include "analysis/select/query.h"
#include "core/emit.h"
#include "core/param.h"

typedef struct {
    const char *name; /* without its dashes */
    char letter;
    const char *value; /* what the help calls its value; NULL for a switch */
    bool takes_answer; /* a flag that may be followed by =false */
    bool required, repeats;
    /* Lists of options. It must come with one of the first, and with none of the second. */
    const char *needs, *excludes;
    const char *help;
} lcs_option;

#define LCS_CSV_OPTION                                                                             \
    {.name = "csv", .help = "write CSV instead of a table"},                                       \
        {.name = "latex", .excludes = "csv", .help = "write the table in LaTeX"},                  \
        LCS_VERBATIM_OPTION
#define LCS_VERBATIM_OPTION                                                                        \
    {                                                                                              \
        .name = "verbatim",                                                                        \
        .help = "in CSV, put no apostrophe before text that starts like a formula"                 \
    }

typedef struct {
    const char *name, *value;
} lcs_given_option;

typedef struct {
    char **operands;
    size_t operand_count;
    lcs_given_option *given;
    size_t given_count;
    lcs_given_option misread_flag; /* with the word after it, if that looks like its value */
    lcs_pool *pool;                /* freed when the command returns */
} lcs_args;

/* Adds what is to be printed to `out`. */
typedef lcs_status lcs_analysis(const lcs_args *args, lcs_query *query, lcs_text *out,
                                lcs_error *error);

typedef struct {
    const char *name, *operands;
    size_t min_operands, max_operands;
    const char *summary;       /* a few words, for the list of commands */
    const char *details;       /* wrapped by the help; a newline starts a paragraph */
    const char *example;       /* what follows "lcsweep " */
    const lcs_option *options; /* ends with a NULL name */
    const lcs_param *keys;     /* optional: each that is not required is an option too */
    bool uses_ranks;           /* under a launcher it calls lcs_world_start */
    lcs_status (*run)(const lcs_args *args, lcs_error *error);
    lcs_analysis *analyse; /* in place of `run`, to query the result file that comes first */
} lcs_command;

extern const lcs_command lcs_run_command, lcs_init_command, lcs_status_command, lcs_reduce_command,
    lcs_merge_command, lcs_summary_command, lcs_export_command, lcs_import_command,
    lcs_dips_command, lcs_compare_command, lcs_rank_command, lcs_fit_command, lcs_inspect_command,
    lcs_plot_command, lcs_report_command, lcs_generate_command, lcs_train_command,
    lcs_predict_command, lcs_list_command;

/* Its own and those of its keys. They end with a NULL name, and last until the next call. */
const lcs_option *lcs_command_options(const lcs_command *command);

/* Sets each key of the config for which an option of that name was given. */
lcs_status lcs_args_set_keys(const lcs_args *args, lcs_config *config, lcs_error *error);

/* argv[0] is the command's name. */
lcs_status lcs_args_parse(const lcs_command *command, int argc, char **argv, lcs_args *args,
                          lcs_error *error);

bool lcs_args_has(const lcs_args *args, const char *name);

/* NULL if the option was not given. */
const char *lcs_args_text(const lcs_args *args, const char *name);

/* Every value of an option that repeats, in the order given. */
lcs_status lcs_args_all(const lcs_args *args, const char *name, const char ***values, size_t *count,
                        lcs_error *error);

/* The option that `param` names, checked against its range; its default, or NaN, if not given. */
lcs_status lcs_args_number(const lcs_args *args, const lcs_param *param, double *number,
                           lcs_error *error);

/* The index of the option's value among `choices`, which ends with NULL; 0 if it is not given. */
lcs_status lcs_args_choice(const lcs_args *args, const char *name, const char *const *choices,
                           size_t *choice, lcs_error *error);

/* A whole number from 0, which is its default. */
lcs_status lcs_args_index(const lcs_args *args, const char *name, uint64_t *index,
                          lcs_error *error);

#endif
