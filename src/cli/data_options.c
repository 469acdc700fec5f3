#include "cli/data_options.h"

#include <stdio.h>

#include "data/span.h"

static lcs_status set_key(const lcs_args *args, const lcs_param *param, lcs_config *config,
                          lcs_error *error) {
    char *option = lcs_pool_string(args->pool, param->name);
    LCS_TRY(lcs_pool_check(args->pool, error));
    for (char *c = option; (c = strchr(c, '_'));)
        *c = '-';
    const char **values;
    size_t count;
    LCS_TRY(lcs_args_all(args, option, &values, &count, error));
    if (count == 0)
        return LCS_OK;
    const char *value = param->type == LCS_FLAG ? "true" : values[0];
    for (size_t i = 1; value && param->type == LCS_LIST && i < count; i++)
        value = lcs_pool_printf(args->pool, "%s,%s", value, values[i]);
    LCS_TRY(lcs_pool_check(args->pool, error));
    return lcs_config_set(config, param->name, value, args->pool, error);
}

lcs_status lcs_args_set_keys(const lcs_args *args, lcs_config *config, lcs_error *error) {
    for (const lcs_param *param = config->kind->params; param->name; param++)
        LCS_TRY(set_key(args, param, config, error));
    return lcs_config_finish(config, error);
}

void lcs_print_data_notes(const lcs_text *notes) {
    for (const char *line = lcs_text_string(notes); *line; line = lcs_line_end(line) + 1)
        fprintf(stderr, "lcsweep: %.*s\n", (int)(lcs_line_end(line) - line), line);
}
