#include "advice/resolve.h"

#include "advice/findings.h"
#include "advice/repeats.h"
#include "advice/table.h"
#include "advice/units.h"
#include "read/roles/binding.h"

enum {
    FEWEST_SCALED = 20 /* rows; fewer say little of a column's spread */
};

lcs_status lcs_findings_apply(const lcs_notes *findings, lcs_config *keys, lcs_pool *pool,
                              lcs_error *error) {
    LCS_TRY(lcs_pool_check(&findings->pool, error));
    for (size_t i = 0; i < findings->count; i++)
        if (strcmp(findings->of[i].code, "key_chosen") == 0 && findings->of[i].value)
            LCS_TRY(lcs_config_set(keys, findings->of[i].key, findings->of[i].value, pool, error));
    return LCS_OK;
}

lcs_status lcs_keys_make_plain(lcs_config *keys, lcs_pool *pool, lcs_error *error) {
    static const lcs_setting plain[] = {{"duplicates", "keep"},    {"group", "none"},
                                        {"split", "random"},       {"stratify", "false"},
                                        {"scale", "none"},         {"missing", "error"},
                                        {"task", "classification"}};
    for (size_t i = 0; i < LCS_LENGTH(plain); i++)
        if (lcs_key_is_auto(keys, plain[i].key))
            LCS_TRY(lcs_config_set(keys, plain[i].key, plain[i].text, pool, error));
    return LCS_OK;
}

/* A reader of the results wants to know these, whoever chose them. */
static void note_given_keys(const lcs_config *keys, lcs_notes *findings) {
    static const char *const told[][2] = {{"label", "the label is"},
                                          {"ignore", "left out:"},
                                          {"group", "each split keeps whole groups of"},
                                          {"order", "the rows are put in the order of"},
                                          {"split", "the split is"},
                                          {"duplicates", "what is done with copied rows:"},
                                          {"keep", "features, whatever they look like:"}};
    for (size_t i = 0; i < LCS_LENGTH(told); i++) {
        const char *key = told[i][0], *value = lcs_column_key(keys, key);
        if (value && !lcs_key_is_auto(keys, key))
            lcs_notes_add(findings,
                          (lcs_message){LCS_NOTE, "key_given", .key = key, .value = value},
                          "%s %.200s (as given)", told[i][1], value);
    }
}

static lcs_status judge_table(lcs_judged_table *t, lcs_pool *pool, const char **plain_label) {
    size_t label;
    LCS_TRY(lcs_judge_columns(t, &label));
    note_given_keys(t->keys, t->findings);
    LCS_EACH_COLUMN(c, t) {
        bool is_free = c->kind != LCS_KIND_TAKEN && !c->is_named;
        if (t->frame->width > 0 && !lcs_config_given(t->keys, "label") &&
            (label == LCS_ABSENT ? is_free : c->place == label))
            *plain_label = c->name;
    }
    *plain_label = *plain_label ? lcs_pool_string(pool, *plain_label) : NULL;
    LCS_TRY(lcs_judge_label(t, label));
    LCS_TRY(lcs_judge_ties(t));
    lcs_judge_marks(t);
    LCS_TRY(lcs_judge_features(t));
    return lcs_pool_check(t->pool, t->error);
}

static lcs_status choose_duplicates(lcs_dataset *dataset, const char *test, lcs_notes *findings,
                                    lcs_pool *scratch, lcs_error *error) {
    lcs_repeats repeats;
    LCS_TRY(lcs_repeats_find(dataset, scratch, &repeats, error));
    if (test && repeats.test_is_train)
        return LCS_FAIL_AS(error, LCS_BAD_INPUT, "test_is_train", "test",
                           "%s has the rows of the training file, so its score would be one from "
                           "memory; test on other rows, or leave out test to hold some out. "
                           "duplicates=keep scores on them all the same",
                           lcs_data_name(test));
    if (!repeats.are_copies)
        return LCS_OK;
    LCS_CHOOSE(findings, "duplicates", "group",
               "%zu rows have a copy, so equal rows stay on one side of every split; "
               "duplicates=keep undoes this",
               repeats.repeated);
    return lcs_dataset_group_duplicates(dataset, error);
}

static lcs_status judge_rows(lcs_dataset *dataset, const char *test, const lcs_config *keys,
                             bool is_sparse, lcs_notes *findings, lcs_pool *scratch,
                             lcs_error *error) {
    if (lcs_key_is_auto(keys, "missing") && dataset->met_gaps)
        LCS_CHOOSE(findings, "missing", "impute",
                   "a missing number takes the training rows' median, unless the learner takes "
                   "gaps as they are, and a missing category is one "
                   "of its own; missing=drop would leave out such rows");
    else if (lcs_key_is_auto(keys, "missing"))
        dataset->schema.missing = LCS_MISSING_ERROR;
    if (lcs_key_is_auto(keys, "duplicates"))
        LCS_TRY(choose_duplicates(dataset, test, findings, scratch, error));
    const char *uneven = is_sparse || dataset->part[LCS_TRAIN_PART].rows < FEWEST_SCALED
                             ? NULL
                             : lcs_units_compare(dataset, scratch);
    if (uneven)
        LCS_CHOOSE(findings, "scale", lcs_units_remedy(dataset),
                   "the features are scaled by their training rows, as %s; scale=none undoes this",
                   uneven);
    return lcs_pool_check(scratch, error);
}

/* Nothing else in the file says which mark these columns have, or it says the other. */
static void find_marks_by_sizes(const lcs_schema *schema, lcs_notes *findings) {
    int usual = schema->decimal_mark ? schema->decimal_mark : schema->separator == ';' ? ',' : '.';
    for (const lcs_data_column *c = schema->columns; c < schema->columns + schema->column_count;
         c++)
        if (c->likely_mark && c->likely_mark != usual && !c->notation &&
            lcs_column_is_numeric(schema, c))
            lcs_notes_add(findings, (lcs_message){LCS_NOTE, "thousands_found", .column = c->name},
                          "in '%s', a number such as 1%c200 is read as 1200, since the others are "
                          "whole hundreds; set decimal if that is wrong",
                          c->name, usual);
}

lcs_status lcs_resolve_and_read(const char *train, const char *test, const lcs_config *keys,
                                lcs_dataset *dataset, lcs_notes *findings, const char **plain_label,
                                lcs_error *error) {
    lcs_frame frame = {0};
    lcs_pool scratch = {0};
    lcs_config chosen = *keys;
    lcs_judged_table table = {&frame, keys, .findings = findings, .pool = &scratch, .error = error};
    *plain_label = NULL;
    lcs_status status = lcs_dataset_read_frame(train, keys, &frame, dataset, error);
    if (status == LCS_OK)
        status = judge_table(&table, &dataset->pool, plain_label);
    if (status == LCS_BAD_INPUT)
        lcs_blank_control_codes(error->message);
    lcs_pool_free(&scratch);
    if (status == LCS_OK)
        status = lcs_findings_apply(findings, &chosen, &dataset->pool, error);
    bool is_sparse = frame.sparse, mark_is_given = frame.given_mark;
    if (lcs_key_is_auto(keys, "missing"))
        dataset->schema.missing = LCS_MISSING_IMPUTE;
    if (status == LCS_OK)
        status = lcs_dataset_from_frame(&frame, test, &chosen, dataset, error);
    if (status == LCS_OK && !mark_is_given)
        find_marks_by_sizes(&dataset->schema, findings);
    if (status == LCS_OK)
        status = judge_rows(dataset, test, keys, is_sparse, findings, &scratch, error);
    lcs_pool_free(&scratch);
    lcs_frame_free(&frame);
    return status;
}

void lcs_resolve_classes(const lcs_labelled_data *data, const lcs_config *keys, lcs_notes *findings,
                         lcs_pool *scratch) {
    enum {
        SURELY_TESTED = 16, /* a quarter of the file lacks so many rows once in a hundred times */
        TIMES_RARER = 5     /* than the average class */
    };
    const lcs_labelled_matrix *file = &data->part[LCS_TRAIN_PART];
    double *counts = LCS_NEW(scratch, double, file->classes), rows = (double)file->matrix.rows;
    if (!counts || file->classes < 2)
        return;
    for (size_t i = 0; i < file->matrix.rows; i++)
        counts[lcs_labelled_class(file, i)]++;
    size_t rare = 0;
    /* No split can both train and test on a class of one row. */
    for (size_t k = 0; k < file->classes; k++)
        rare = counts[k] > 1 && (counts[k] < counts[rare] || counts[rare] < 2) ? k : rare;
    const char *name = lcs_classes_name(&data->classes, rare, scratch);
    if (!name || counts[rare] == rows)
        return;
    double even = rows / (double)file->classes;
    if (lcs_key_is_auto(keys, "stratify") &&
        (TIMES_RARER * counts[rare] < even ||
         (counts[rare] < SURELY_TESTED && 2 * counts[rare] < even)))
        LCS_CHOOSE(findings, "stratify", "true",
                   "only %.0f of the %.0f rows are '%.*s', so every split keeps the ratio of the "
                   "classes; stratify=false undoes this",
                   counts[rare], rows, LCS_SHOWN(lcs_span_of(name)));
    /* Classes that are even but for chance keep the order of the alphabet. */
    bool is_rarer = rare == 0 && counts[0] < 0.45 * rows && even - counts[0] > sqrt(rows);
    if (file->classes == 2 && is_rarer && !lcs_config_given(keys, "positive") &&
        !lcs_classes_have_order(&data->classes))
        LCS_CHOOSE(
            findings, "positive", name,
            "'%.*s' is the positive class, as the rarer one, unless positive names the other",
            LCS_SHOWN(lcs_span_of(name)));
}
