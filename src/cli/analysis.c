#include "cli/analysis.h"

lcs_status lcs_args_learner(const lcs_args *args, const char *name, const lcs_query *query,
                            size_t *learner, lcs_error *error) {
    lcs_picks found;
    LCS_TRY(lcs_filter_learners(query->catalog, lcs_args_text(args, name), query->picked.learners,
                                args->pool, &found, error));
    *learner = found.index[0];
    if (found.count > 1)
        return LCS_FAIL(error, LCS_BAD_INPUT, "--%s matches %zu learners; name one, such as '%s'",
                        name, found.count, query->learner_names[*learner]);
    return LCS_OK;
}

lcs_status lcs_args_wants_mean(const lcs_args *args, bool *mean, lcs_error *error) {
    size_t choice;
    LCS_TRY(lcs_args_choice(args, "statistic", LCS_CHOICES("median", "mean"), &choice, error));
    *mean = choice == 1;
    return LCS_OK;
}

static lcs_status start_query(const lcs_args *args, lcs_result *result, lcs_query *query,
                              lcs_error *error) {
    static const lcs_param level = {
        .name = "level", .min = 0.5, .max = 1, .below_max = true, .fallback = "0.95"};
    const char **conditions, *variable = lcs_args_text(args, "variable");
    size_t count, combine;
    LCS_TRY(lcs_args_all(args, "where", &conditions, &count, error));
    LCS_TRY(lcs_query_start(result, conditions, count, args->pool, query, error));
    query->this_file = lcs_args_has(args, "this-file");
    LCS_TRY(lcs_args_number(args, &level, &query->level, error));
    LCS_TRY(lcs_args_choice(args, "combine", lcs_combine_names, &combine, error));
    if (combine >= LCS_COMBINE_SD && query->picked.shuffles.count < 2)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "--combine %s needs two shuffles or more; add shuffles to the sweep",
                        lcs_combine_names[combine]);
    return lcs_quantity_find(query->catalog, variable ? variable : query->quantity.name,
                             (lcs_combine)combine, args->pool, &query->quantity, error);
}

static lcs_status answer(const lcs_args *args, lcs_analysis *analysis, lcs_result *result,
                         lcs_text *out, lcs_error *error) {
    lcs_query query;
    LCS_TRY(start_query(args, result, &query, error));
    LCS_TRY(analysis(args, &query, out, error));
    LCS_TRY(lcs_text_print(out, stdout, error));
    fflush(stdout); /* so that the notes come after it in a shared log */
    lcs_query_note_tally(&query);
    lcs_query_emit_notes(&query);
    return LCS_OK;
}

lcs_status lcs_analyse(const lcs_args *args, lcs_analysis *analysis, lcs_error *error) {
    lcs_result *result;
    LCS_TRY(lcs_result_open(args->operands[0], &result, error));
    lcs_text out = {0};
    lcs_status status = answer(args, analysis, result, &out, error);
    lcs_text_free(&out);
    lcs_result_close(result);
    return status;
}
