/* Sorts the words of a command line into operands and options. */
#include <string.h>

#include "cli/command.h"
#include "core/span.h"

static lcs_status find_option(const lcs_command *command, const char *word, lcs_pool *pool,
                              const lcs_option **found, lcs_error *error) {
    const char *names[2 * LCS_MAX_PARAMS] = {"--help"};
    size_t count = 1, length = strcspn(word, "=");
    for (const lcs_option *option = lcs_command_options(command); option->name; option++) {
        *found = option;
        if (word[1] == '-' ? strlen(option->name) + 2 == length &&
                                 strncmp(option->name, word + 2, length - 2) == 0
                           : option->letter == word[1] && !word[2])
            return LCS_OK;
        if (count < LCS_LENGTH(names))
            names[count++] = lcs_pool_printf(pool, "--%s", option->name);
    }
    const char *name = lcs_pool_printf(pool, "%.*s", (int)length, word);
    LCS_TRY(lcs_pool_check(pool, error));
    lcs_fail_unknown(error, "option", name, names, count);
    lcs_error_mark(error, LCS_BAD_INPUT, "usage", NULL);
    return LCS_BAD_INPUT;
}

static lcs_status check_company(const lcs_option *option, const lcs_args *args, lcs_error *error) {
    bool served = !option->needs;
    for (const lcs_given_option *other = args->given; other < args->given + args->given_count;
         other++) {
        served |= lcs_list_has(option->needs, other->name);
        if (lcs_list_has(option->excludes, other->name))
            return LCS_FAIL_AS(error, LCS_BAD_INPUT, "usage", option->name,
                               "--%s does not apply with --%s; keep one", other->name,
                               option->name);
    }
    if (served)
        return LCS_OK;
    lcs_text needed = {0};
    for (const char *c = option->needs; *c; c++)
        lcs_text_printf(&needed, *c == ',' ? " or --" : "%c", *c);
    lcs_status status =
        LCS_FAIL_AS(error, LCS_BAD_INPUT, "usage", option->name, "--%s has no effect without --%s",
                    option->name, lcs_text_string(&needed));
    lcs_text_free(&needed);
    return status;
}

static lcs_status check_complete(const lcs_command *command, const lcs_args *args,
                                 lcs_error *error) {
    if (args->operand_count < command->min_operands)
        return LCS_FAIL_AS(error, LCS_BAD_INPUT, "usage", NULL,
                           "%s needs %s; see 'lcsweep %s --help'", command->name, command->operands,
                           command->name);
    if (args->operand_count > command->max_operands)
        return LCS_FAIL_AS(error, LCS_BAD_INPUT, "usage", NULL,
                           "'%s' is one argument too many; quote a label that has spaces, or see "
                           "'lcsweep %s --help'",
                           args->operands[command->max_operands], command->name);
    for (const lcs_option *option = lcs_command_options(command); option->name; option++) {
        if (lcs_args_has(args, option->name))
            LCS_TRY(check_company(option, args, error));
        else if (option->required)
            return LCS_FAIL_AS(error, LCS_BAD_INPUT, "usage", option->name, "%s needs --%s %s (%s)",
                               command->name, option->name, option->value, option->help);
    }
    return LCS_OK;
}

lcs_status lcs_args_parse(const lcs_command *command, int argc, char **argv, lcs_args *args,
                          lcs_error *error) {
    args->operands = LCS_NEW(args->pool, char *, (size_t)argc);
    args->given = LCS_NEW(args->pool, lcs_given_option, (size_t)argc);
    LCS_TRY(lcs_pool_check(args->pool, error));
    static const char *const answers[] = {"true", "false", "yes", "no", NULL};
    bool options_ended = false;
    for (int i = 1; i < argc; i++) {
        char *word = argv[i];
        if (options_ended || word[0] != '-' || !word[1]) {
            args->operands[args->operand_count++] = word;
            continue;
        }
        if (strcmp(word, "--") == 0) {
            options_ended = true;
            continue;
        }
        const lcs_option *option;
        LCS_TRY(find_option(command, word, args->pool, &option, error));
        const char *equals = strchr(word, '=');
        if (equals && !option->value && !option->takes_answer)
            return LCS_FAIL_AS(error, LCS_BAD_INPUT, "usage", option->name, "--%s takes no value",
                               option->name);
        if (option->value && !equals && i + 1 == argc)
            return LCS_FAIL_AS(error, LCS_BAD_INPUT, "usage", option->name, "%s needs a value, %s",
                               word, option->value);
        if (option->value && !option->repeats && lcs_args_has(args, option->name))
            return LCS_FAIL_AS(error, LCS_BAD_INPUT, "usage", option->name,
                               "--%s is given twice; keep one", option->name);
        if (!option->value && i + 1 < argc && lcs_span_is_among(lcs_span_of(argv[i + 1]), answers))
            args->misread_flag = (lcs_given_option){option->name, argv[i + 1]};
        const char *value = equals ? equals + 1 : option->value ? argv[++i] : "";
        args->given[args->given_count++] = (lcs_given_option){option->name, value};
    }
    return check_complete(command, args, error);
}
