#include "read/dataset.h"

#include "read/footer.h"
#include "read/format.h"
#include "read/notation.h"
#include "read/roles/convert.h"
#include "table/groups.h"
#include "table/limits.h"

const lcs_kind lcs_reading_kind = {
    .name = "data",
    .help = "how a data file is read",
    .params = (const lcs_param[]){LCS_TARGET_PARAMS, LCS_READING_PARAMS, {0}}};

const char *lcs_data_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

/* Keys that are given replace what a saved schema says. */
static lcs_status take_keys(const lcs_config *keys, lcs_dataset *dataset, lcs_error *error) {
    lcs_schema *schema = &dataset->schema;
    lcs_pool *pool = &dataset->pool;
    const char **items;
    if (!lcs_config_is(keys, "missing", "auto"))
        schema->missing = (lcs_missing_rule)(lcs_config_whole(keys, "missing") - 1);
    if (lcs_config_given(keys, "na")) {
        size_t count =
            lcs_list_split(lcs_plain_string(lcs_config_text(keys, "na"), pool), pool, &items);
        schema->na = lcs_na_make(items, count, pool);
    }
    if (lcs_config_given(keys, "relabel")) {
        size_t count =
            lcs_list_split(lcs_plain_string(lcs_config_text(keys, "relabel"), pool), pool, &items);
        schema->renamings = LCS_NEW(pool, lcs_renaming, count);
        schema->renaming_count = count;
        for (size_t k = 0; !pool->failed && k < count; k++)
            LCS_TRY(lcs_renaming_parse(items[k], pool, &schema->renamings[k], error));
    }
    schema->numeric_targets |= lcs_config_is(keys, "task", lcs_regression.name);
    return lcs_pool_check(pool, error);
}

static lcs_status check_keys_apply(const lcs_config *keys, lcs_frame *frame, lcs_error *error) {
    const char *group = lcs_column_key(keys, "group"), *na = lcs_config_text(keys, "na");
    if (lcs_config_given(keys, "ignore") || lcs_config_given(keys, "onehot") ||
        (lcs_config_given(keys, "keep") && !lcs_config_is(keys, "keep", "*")) ||
        lcs_column_key(keys, "order") || (na && strchr(na, '=')) ||
        (group && lcs_frame_side(frame, LCS_SIDE_GROUP) == LCS_ABSENT))
        LCS_TRY(lcs_frame_number_columns(frame, error));
    /* For arrays the list ends early, as they take the last two. */
    const char *const table_keys[] = {"label",
                                      "ignore",
                                      "onehot",
                                      "text",
                                      "order",
                                      "test_where",
                                      frame->open_ended ? "na" : NULL,
                                      "weight",
                                      NULL};
    for (const char *const *key = table_keys; frame->width == 0 && *key; key++)
        if (lcs_column_key(keys, *key))
            return LCS_FAIL(error, LCS_BAD_INPUT,
                            "%s is for CSV and ARFF, but %s is %s; remove the key, or %s", *key,
                            frame->name, frame->format->title,
                            frame->open_ended ? "set format=csv"
                                              : "name X's columns in an array called columns");
    return LCS_OK;
}

/* What a message quotes from a file must not steer the terminal. */
static lcs_status made_safe(lcs_status status, lcs_error *error) {
    if (status != LCS_OK)
        lcs_blank_control_codes(error->message);
    return status;
}

static lcs_status read_frame(const char *path, lcs_reader how, lcs_dataset *dataset,
                             lcs_error *error) {
    how.notes = &dataset->notes;
    how.frame->na = dataset->schema.na;
    LCS_TRY(made_safe(lcs_frame_read(path, lcs_data_name(path), how, error), error));
    dataset->checksum[how.trained ? LCS_TEST_PART : LCS_TRAIN_PART] = how.frame->checksum;
    if (how.trained && how.trained->columns && !how.trained->named)
        LCS_TRY(lcs_frame_number_columns(how.frame, error));
    bool has_other_format = how.trained && how.trained->columns && how.frame->width == 0;
    return has_other_format ? LCS_OK : check_keys_apply(how.keys, how.frame, error);
}

/* Frees the frame, whose text need not be held beside dense rows. */
static lcs_status add_part(lcs_binding binding, lcs_dataset *dataset, lcs_error *error) {
    lcs_matrix *rows = &dataset->part[binding.is_test ? LCS_TEST_PART : LCS_TRAIN_PART];
    binding.schema = &dataset->schema;
    binding.notes = &dataset->notes;
    binding.pool = &dataset->pool;
    binding.frame->na = dataset->schema.na;
    lcs_labeller labeller = {&binding, &dataset->labels, dataset->trained_labels,
                             .trained_count = dataset->trained_count};
    lcs_status status =
        binding.is_test ? lcs_roles_match(&binding, error) : lcs_roles_choose(&binding, error);
    if (status == LCS_OK && binding.is_test)
        lcs_drop_footer(binding.frame, binding.notes);
    lcs_blank_own_marks(binding.frame);
    if (status == LCS_OK)
        status = lcs_frame_to_rows(&labeller, &dataset->groups, rows, &dataset->met_gaps, error);
    if (status == LCS_OK && dataset->schema.features == 0)
        status = LCS_FAIL(error, LCS_BAD_INPUT,
                          "%s has no features; a row needs a label and values, as in "
                          "'+1 1:0.5 2:3' or '0.5,3,yes'",
                          binding.frame->name);
    lcs_frame_free(binding.frame);
    LCS_TRY(made_safe(status, error));
    if (rows->time)
        LCS_TRY(lcs_matrix_sort_by_time(rows, error));
    return lcs_matrix_finish(rows, error);
}

static lcs_status add_test_part(const char *test, const lcs_config *keys, bool labels_optional,
                                lcs_dataset *dataset, lcs_error *error) {
    lcs_frame frame = {0};
    lcs_status status =
        read_frame(test, (lcs_reader){keys, &dataset->schema, labels_optional, .frame = &frame},
                   dataset, error);
    if (status == LCS_OK)
        status = add_part((lcs_binding){&frame, .keys = keys, .is_test = true,
                                        .labels_optional = labels_optional},
                          dataset, error);
    lcs_frame_free(&frame);
    return status;
}

static lcs_status join_spellings(const char *file, const lcs_config *keys, lcs_dataset *dataset,
                                 lcs_error *error) {
    lcs_spellings found;
    LCS_TRY(lcs_groups_match_spellings(&dataset->groups, &dataset->pool, &found, error));
    if (found.count == 0)
        return LCS_OK;
    lcs_span one = found.example[0], other = found.example[1];
    const char *keep = lcs_config_text(keys, "keep"), *group = lcs_column_key(keys, "group");
    if (found.is_doubtful && !lcs_list_has(keep, "*") && !(group && lcs_list_has(keep, group)))
        return LCS_FAIL_AS(error, LCS_BAD_INPUT, "similar_groups", "group",
                           "%s: the groups '%.*s' and '%.*s' differ only in case; spell them alike "
                           "if they are one, or else set %s%.100s%skeep=%.100s",
                           file, LCS_SHOWN(one), LCS_SHOWN(other), group ? "group=" : "",
                           group ? group : "", group ? " and " : "", group ? group : "*");
    if (found.is_doubtful) {
        lcs_warn(&dataset->notes, "similar_groups", file,
                 "'%.*s' and '%.*s' are kept as two groups, which flatters the scores if they are "
                 "one (such pairs: %zu)",
                 LCS_SHOWN(one), LCS_SHOWN(other), found.count);
        return LCS_OK;
    }
    lcs_note(&dataset->notes, "groups_joined", file,
             "'%.*s' and '%.*s' are taken as one group (such pairs: %zu)", LCS_SHOWN(one),
             LCS_SHOWN(other), found.count);
    for (lcs_matrix *matrix = dataset->part; matrix < dataset->part + LCS_PARTS; matrix++)
        for (size_t i = 0; matrix->named_groups && i < matrix->rows; i++)
            if (matrix->group[i] != LCS_NO_GROUP)
                matrix->group[i] = found.first[matrix->group[i]];
    return LCS_OK;
}

static void warn_of_shared_groups(const char *test, size_t trained_groups, lcs_dataset *dataset) {
    size_t shared = 0;
    const lcs_matrix *matrix = &dataset->part[LCS_TEST_PART];
    for (size_t i = 0; matrix->named_groups && i < matrix->rows; i++)
        shared += matrix->group[i] < trained_groups;
    if (shared > 0)
        lcs_warn(&dataset->notes, "groups_in_both_files", lcs_data_name(test),
                 "%zu of its %zu rows are of groups that the training file has too, which may "
                 "flatter the scores. A test file is used as it is; join the files to split by "
                 "group",
                 shared, matrix->rows);
}

lcs_status lcs_dataset_read_frame(const char *train, const lcs_config *keys, lcs_frame *frame,
                                  lcs_dataset *dataset, lcs_error *error) {
    LCS_TRY(take_keys(keys, dataset, error));
    LCS_TRY(read_frame(train, (lcs_reader){keys, .frame = frame}, dataset, error));
    dataset->schema.na = frame->na;
    lcs_find_notations(frame, keys, &dataset->notes);
    lcs_drop_footer(frame, &dataset->notes);
    lcs_blank_own_marks(frame);
    return lcs_pool_check(&frame->pool, error);
}

lcs_status lcs_dataset_from_frame(lcs_frame *frame, const char *test, const lcs_config *keys,
                                  lcs_dataset *dataset, lcs_error *error) {
    const char *name = frame->name;
    LCS_TRY(take_keys(keys, dataset, error));
    if (dataset->schema.na.number_count > frame->na.number_count)
        LCS_TRY(lcs_frame_number_columns(frame, error));
    LCS_TRY(check_keys_apply(keys, frame, error));
    LCS_TRY(add_part((lcs_binding){frame, .keys = keys}, dataset, error));
    size_t trained_groups = dataset->groups.count;
    if (test) {
        dataset->trained_labels = dataset->labels.name;
        dataset->trained_count = dataset->labels.count;
        LCS_TRY(add_test_part(test, keys, false, dataset, error));
    }
    if (dataset->groups.count > 1)
        LCS_TRY(join_spellings(name, keys, dataset, error));
    if (test)
        warn_of_shared_groups(test, trained_groups, dataset);
    for (lcs_matrix *matrix = dataset->part; matrix < dataset->part + LCS_PARTS; matrix++)
        LCS_TRY(lcs_groups_settle(matrix, dataset->groups.count,
                                  lcs_config_is(keys, "duplicates", "group"), error));
    LCS_TRY(lcs_pool_check(&dataset->notes.pool, error));
    return lcs_dataset_find_columns(dataset, &dataset->pool, error);
}

lcs_status lcs_dataset_read(const char *train, const char *test, const lcs_config *keys,
                            lcs_dataset *dataset, lcs_error *error) {
    lcs_frame frame = {0};
    lcs_status status = lcs_dataset_read_frame(train, keys, &frame, dataset, error);
    if (status == LCS_OK)
        status = lcs_dataset_from_frame(&frame, test, keys, dataset, error);
    lcs_frame_free(&frame);
    return status;
}

/* `stray` is the target of a label that is of no class. */
static lcs_labelled_matrix label_part(const lcs_dataset *dataset, size_t part,
                                      const lcs_classes *classes, double stray, lcs_pool *pool) {
    size_t count = lcs_classes_count(classes), spellings = count ? dataset->labels.count : 0;
    double *targets = LCS_NEW(pool, double, spellings);
    for (size_t k = 0; targets && k < spellings; k++) {
        targets[k] =
            lcs_classes_target(classes, dataset->labels.name[k], dataset->schema.exact_labels);
        targets[k] = isnan(targets[k]) ? stray : targets[k];
    }
    return (lcs_labelled_matrix){dataset->part[part], dataset->schema.features, count, spellings,
                                 targets};
}

lcs_status lcs_dataset_read_like(const char *test, const lcs_schema *schema,
                                 const lcs_classes *classes, const lcs_config *keys,
                                 lcs_dataset *dataset, lcs_rows *rows, lcs_error *error) {
    lcs_pool *pool = &dataset->pool;
    dataset->schema = *schema;
    for (size_t k = 0; k < schema->column_count; k++)
        if (schema->columns[k].role == LCS_COLUMN_TEXT)
            schema->columns[k].levels = (lcs_names){0};
    dataset->trained_count = lcs_classes_count(classes);
    dataset->schema.numeric_targets = dataset->trained_count == 0;
    const char **names = LCS_NEW(pool, const char *, dataset->trained_count);
    for (size_t k = 0; names && k < dataset->trained_count; k++)
        names[k] = lcs_classes_name(classes, k, pool);
    dataset->trained_labels = names;
    LCS_TRY(take_keys(keys, dataset, error));
    LCS_TRY(add_test_part(test, keys, true, dataset, error));
    lcs_labelled_matrix file = label_part(dataset, LCS_TEST_PART, classes, NAN, pool);
    return lcs_labelled_rows(&file, pool, rows, error);
}

lcs_status lcs_dataset_group_duplicates(lcs_dataset *dataset, lcs_error *error) {
    lcs_matrix *matrix = &dataset->part[LCS_TRAIN_PART];
    return lcs_groups_settle(matrix, matrix->groups, true, error);
}

/* Words do, and the larger categories of a table that they would make large. */
static const bool *find_sparse_slots(lcs_features columns, size_t rows, lcs_pool *pool) {
    enum {
        FEW_LEVELS = 100,
        MOST_FILLED = 20000000
    };
    size_t coded = lcs_features_coded_count(columns);
    bool *sparse = NULL, is_large = (double)rows * (double)coded > MOST_FILLED;
    for (size_t j = 0; columns.of && j < columns.count; j++) {
        const lcs_feature *column = &columns.of[j];
        if (column->type != LCS_FEATURE_TEXT && !(is_large && column->level_count > FEW_LEVELS))
            continue;
        if (sparse || (sparse = LCS_NEW(pool, bool, coded)))
            memset(sparse + columns.slot[j], true, lcs_feature_width(column));
    }
    return sparse;
}

lcs_status lcs_dataset_find_columns(lcs_dataset *dataset, lcs_pool *pool, lcs_error *error) {
    dataset->columns = lcs_schema_features(&dataset->schema, pool);
    LCS_TRY(lcs_pool_check(pool, error));
    const lcs_matrix *matrix = &dataset->part[LCS_TRAIN_PART];
    lcs_feature *of = (lcs_feature *)dataset->columns.of;
    size_t coded = 0;
    for (size_t j = 0; of && j < dataset->columns.count; j++)
        coded += lcs_feature_width(&of[j]);
    if (coded > LCS_MAX_FEATURES)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "onehot gives more features than the limit of %d; ignore some columns",
                        LCS_MAX_FEATURES);
    for (size_t i = 0, k = 0; of && i < matrix->rows; i++)
        for (size_t start = k; k < matrix->end[i]; k++)
            of[matrix->dense ? k - start : matrix->index[k]].filled += matrix->values[k] != 0;
    for (size_t j = 0; of && j < dataset->columns.count; j++)
        of[j].filled /= (double)matrix->rows;
    dataset->columns.stays_sparse = find_sparse_slots(dataset->columns, matrix->rows, pool);
    return lcs_pool_check(pool, error);
}

static const size_t *count_spellings(const lcs_dataset *dataset, size_t part, lcs_pool *pool) {
    size_t *rows = LCS_NEW(pool, size_t, dataset->labels.count);
    for (size_t i = 0; rows && !dataset->part[part].target && i < dataset->part[part].rows; i++)
        rows[dataset->part[part].label[i]]++;
    return rows;
}

lcs_status lcs_data_label_rows(const lcs_dataset *dataset, const lcs_config *keys,
                               const char *train, const char *test, lcs_pool *pool,
                               lcs_labelled_data *data, lcs_notes *notes, lcs_error *error) {
    *data = (lcs_labelled_data){.file = {lcs_data_name(train), test ? lcs_data_name(test) : NULL},
                                .columns = dataset->columns,
                                .parsed = dataset,
                                .task = lcs_learning_task_named(lcs_config_text(keys, "task"))};
    data->task = data->task ? data->task : &lcs_classification;
    const lcs_label_census census = {dataset->labels.name,
                                     dataset->labels.count,
                                     count_spellings(dataset, LCS_TRAIN_PART, pool),
                                     count_spellings(dataset, LCS_TEST_PART, pool),
                                     data->file[LCS_TRAIN_PART],
                                     data->file[LCS_TEST_PART]};
    LCS_TRY(lcs_pool_check(pool, error));
    lcs_class_rule rule = {lcs_plain_string(lcs_config_text(keys, "positive"), pool),
                           lcs_config_flag(keys, "many_classes"), dataset->schema.exact_labels};
    LCS_TRY(data->task->read_labels(&census, rule, pool, &data->classes, notes, error));
    for (size_t part = 0; part < LCS_PARTS; part++)
        data->part[part] = label_part(dataset, part, &data->classes, -1, pool);
    return lcs_pool_check(pool, error);
}

void lcs_dataset_free(lcs_dataset *dataset) {
    for (size_t part = 0; part < LCS_PARTS; part++)
        lcs_matrix_free(&dataset->part[part]);
    lcs_notes_free(&dataset->notes);
    lcs_pool_free(&dataset->pool);
    *dataset = (lcs_dataset){0};
}
