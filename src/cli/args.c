/* The values of the options that were given. */
#include <string.h>

#include "cli/command.h"

bool lcs_args_has(const lcs_args *args, const char *name) {
    return lcs_args_text(args, name);
}

const char *lcs_args_text(const lcs_args *args, const char *name) {
    for (size_t i = 0; i < args->given_count; i++)
        if (strcmp(args->given[i].name, name) == 0)
            return args->given[i].value;
    return NULL;
}

lcs_status lcs_args_all(const lcs_args *args, const char *name, const char ***values, size_t *count,
                        lcs_error *error) {
    *values = LCS_NEW(args->pool, const char *, args->given_count);
    *count = 0;
    LCS_TRY(lcs_pool_check(args->pool, error));
    for (size_t i = 0; i < args->given_count; i++)
        if (strcmp(args->given[i].name, name) == 0)
            (*values)[(*count)++] = args->given[i].value;
    return LCS_OK;
}

lcs_status lcs_args_number(const lcs_args *args, const lcs_param *param, double *number,
                           lcs_error *error) {
    const char *text = lcs_args_text(args, param->name);
    lcs_value value = lcs_param_default(param);
    if (text && lcs_param_parse(param, text, &value, error) != LCS_OK) {
        lcs_error_prefix(error, "--");
        return LCS_BAD_INPUT;
    }
    *number = value.number;
    return LCS_OK;
}

lcs_status lcs_args_choice(const lcs_args *args, const char *name, const char *const *choices,
                           size_t *choice, lcs_error *error) {
    const lcs_param param = {.name = name, .type = LCS_CHOICE, .choices = choices};
    double index;
    LCS_TRY(lcs_args_number(args, &param, &index, error));
    *choice = (size_t)index;
    return LCS_OK;
}

lcs_status lcs_args_index(const lcs_args *args, const char *name, uint64_t *index,
                          lcs_error *error) {
    const lcs_param param = {.name = name, .type = LCS_WHOLE, .fallback = "0"};
    double number;
    LCS_TRY(lcs_args_number(args, &param, &number, error));
    *index = (uint64_t)number;
    return LCS_OK;
}
