/* The `file` source: its keys, and what its rows are like for any seed. */
#include "source/file.h"

#include "advice/warnings.h"
#include "core/random.h"
#include "source/file_buffer.h"
#include "source/file_keys.h"
#include "source/file_sample.h"

static lcs_status measure_split(const lcs_labelled_data *data, lcs_split_rule rule,
                                lcs_split_sizes *sizes, lcs_notes *notes, lcs_error *error) {
    const lcs_matrix *matrix = &data->part[LCS_TRAIN_PART].matrix;
    const char *file = data->file[LCS_TRAIN_PART];
    LCS_TRY(lcs_split_measure(matrix, rule, sizes, error));
    if (rule.by_site && (sizes->held_rows == 0 || sizes->train_rows == 0))
        return LCS_FAIL_KEY(
            error, "test_where", "test_where %s of %s; %s",
            sizes->held_rows ? "leaves no row to train on, as it reaches every row or group"
                             : "matches no row",
            file, sizes->held_rows ? "choose another column" : "spell the value as the file does");
    if (sizes->train_rows == 0 && rule.ordered && matrix->time &&
        matrix->time[0] == matrix->time[matrix->rows - 1])
        return LCS_FAIL_KEY(error, "order",
                            "all the rows of %s have one time; set order to another column", file);
    if (sizes->train_rows == 0 && matrix->group)
        return LCS_FAIL_KEY(
            error, "holdout",
            "holdout is %.12g, and the %zu rows of %s form %zu group%s, %s; lower it, "
            "group them otherwise, or give a test file",
            rule.holdout, matrix->rows, file, matrix->groups, matrix->groups == 1 ? "" : "s",
            rule.ordered ? "none of which ends before the test rows begin"
                         : "which leaves none to train on");
    if (sizes->train_rows == 0)
        return LCS_FAIL_KEY(
            error, "holdout",
            "holdout is %.12g, which leaves none of the %zu rows of %s to train on; "
            "lower it, or give a test file",
            rule.holdout, matrix->rows, file);
    size_t unused = matrix->rows - sizes->train_rows - sizes->held_rows;
    if (unused > 0)
        lcs_note(notes, "rows_left_out", file,
                 "%zu %srows are left out, as their groups reach the test rows", unused,
                 rule.by_site ? "" : "earlier ");
    return LCS_OK;
}

/* Roughly, for estimates. */
static double words_in_a_text(const lcs_feature *column) {
    double bytes = 0;
    for (size_t k = 0; k < column->level_count; k++)
        bytes += (double)strlen(column->levels[k]);
    return fmin(bytes / 6 / (double)column->level_count, (double)column->words.count);
}

static lcs_status describe_columns(lcs_source *source, const lcs_labelled_data *data,
                                   lcs_pool *scratch, lcs_error *error) {
    const lcs_matrix *train = &data->part[LCS_TRAIN_PART].matrix;
    lcs_features columns = source->columns = data->columns;
    source->features = lcs_features_coded_count(columns);
    source->traits.scale = (lcs_scale_mode)(lcs_config_whole(source->config, "scale") - 1);
    /* A model that is saved may meet gaps later. */
    if (train->has_gaps || data->part[LCS_TEST_PART].matrix.has_gaps ||
        (source->single_fit && data->parsed->schema.missing == LCS_MISSING_IMPUTE))
        source->traits.holds |= LCS_MISSING_VALUES;
    source->traits.holds |= train->weight ? LCS_WEIGHTS : 0;
    source->used_features = columns.count;
    source->values_per_row = (double)train->stored / (double)train->rows;
    double filled = 0;
    for (size_t j = 0; columns.of && j < columns.count; j++) {
        bool is_number = columns.of[j].type == LCS_FEATURE_NUMBER;
        source->traits.holds |= is_number ? 0 : 1U << columns.of[j].type;
        filled += is_number                                ? columns.of[j].filled
                  : columns.of[j].type == LCS_FEATURE_TIME ? LCS_CALENDAR_FEATURES
                  : columns.of[j].type == LCS_FEATURE_TEXT ? words_in_a_text(&columns.of[j])
                                                           : 1;
    }
    if (source->traits.holds & (LCS_CATEGORIES | LCS_TIMES | LCS_TEXTS))
        source->values_per_row = filled;
    if (train->dense || columns.of)
        return LCS_OK;
    bool *used = LCS_NEW(scratch, bool, columns.count);
    LCS_TRY(lcs_pool_check(scratch, error));
    source->used_features = 0;
    for (size_t k = 0; k < train->stored; k++) {
        source->used_features += !used[train->index[k]];
        used[train->index[k]] = true;
    }
    return LCS_OK;
}

/* Of the rows that a fixed split holds out, or of the others. With no `held` rows, of all. */
static double *count_classes(const lcs_labelled_matrix *file, lcs_split_rule rule, size_t held,
                             bool tested, bool weighed, lcs_pool *pool) {
    double *counts = LCS_NEW(pool, double, file->classes);
    for (size_t i = 0; counts && i < file->matrix.rows; i++)
        if (held == 0 || lcs_split_holds(&file->matrix, rule, held, i) == tested)
            counts[lcs_labelled_class(file, i)] += weighed ? lcs_labelled_row(file, i).weight : 1;
    return counts;
}

/* A class that no split can both train and test, such as one mistyped label, says nothing of a
 * learner, and must not weigh as much as a real class. Its count in `tested` becomes 0. */
static bool *leave_out_strays(size_t classes, bool fixed_test, const double *trained,
                              double *tested, lcs_pool *pool) {
    bool *left_out = classes > 2 ? LCS_NEW(pool, bool, classes) : NULL;
    size_t kept = 0;
    for (size_t k = 0; left_out && k < classes; k++) {
        left_out[k] = fixed_test ? trained[k] == 0 || tested[k] == 0 : trained[k] < 2;
        tested[k] *= !left_out[k];
        kept += !left_out[k];
    }
    return kept >= 2 ? left_out : NULL;
}

/* Where each seed splits anew, the whole file stands for both sides. */
static lcs_status describe_classes(lcs_source *source, const lcs_labelled_data *data,
                                   size_t fixed_held, lcs_pool *scratch, lcs_pool *pool,
                                   lcs_error *error) {
    const lcs_labelled_matrix *train = &data->part[LCS_TRAIN_PART];
    const lcs_labelled_matrix *test =
        data->file[LCS_TEST_PART] ? &data->part[LCS_TEST_PART] : train;
    lcs_split_rule rule = lcs_file_split_rule(source);
    const double *all = count_classes(train, rule, 0, false, false, scratch);
    const double *trained = count_classes(train, rule, fixed_held, false, false, scratch);
    double *tested = count_classes(test, rule, fixed_held, true, false, scratch);
    const double *trained_weight = count_classes(train, rule, fixed_held, false, true, scratch);
    const double *tested_weight = count_classes(test, rule, fixed_held, true, true, scratch);
    LCS_TRY(lcs_pool_check(scratch, error));
    size_t commonest = 0;
    double total = 0;
    for (size_t k = 0; k < train->classes; k++) {
        commonest = trained_weight[k] > trained_weight[commonest] ? k : commonest;
        total += tested_weight[k];
    }
    source->facts[LCS_FACT_MAJORITY_RATE] = tested_weight[commonest] / total;
    source->left_out = leave_out_strays(train->classes, source->facts[LCS_FACT_FIXED_TEST] == 1,
                                        trained, tested, pool);
    source->facts[LCS_FACT_RARE_SHARE] = lcs_rare_share(tested, train->classes);
    source->census = lcs_census_create(train->classes, pool);
    for (size_t k = 0; k < source->census.classes; k++) {
        const char *name = lcs_classes_name(&data->classes, k, scratch);
        source->census.names[k] = lcs_pool_string(pool, name ? name : "");
        source->census.rows[k] = all[k];
    }
    return lcs_pool_check(pool, error);
}

/* (1 + r) / (1 - r), where r is the correlation of neighbours' targets: one less the ratio of how
 * far neighbours differ to how far any two rows do. */
static double serial_factor(const lcs_labelled_matrix *file) {
    lcs_stream stream = lcs_stream_open(0, LCS_STREAM_PARTS, 1, 0);
    double apart[2] = {0, 0}, rows = (double)file->matrix.rows;
    for (size_t i = 1; i < file->matrix.rows; i++) {
        const size_t others[] = {i - 1, lcs_stream_below(&stream, (uint32_t)file->matrix.rows)};
        for (int k = 0; k < 2; k++) {
            double gap =
                lcs_labelled_row(file, i).target - lcs_labelled_row(file, others[k]).target;
            apart[k] += file->classes ? gap != 0 : gap * gap;
        }
    }
    return fmin(rows, fmax(1, 2 * apart[1] / apart[0] - 1));
}

static lcs_status describe(lcs_source *source, lcs_inputs *inputs, lcs_notes *notes,
                           lcs_pool *scratch, lcs_error *error) {
    lcs_labelled_data *data = LCS_NEW(&inputs->pool, lcs_labelled_data, 1);
    LCS_TRY(lcs_pool_check(&inputs->pool, error));
    LCS_TRY(lcs_file_resolve(source, inputs, data, notes, scratch, error));
    source->data = data;
    source->task = data->task;
    source->classes = lcs_classes_count(&data->classes);
    const lcs_matrix *test = &data->part[LCS_TEST_PART].matrix;
    lcs_split_rule rule = lcs_file_split_rule(source);
    lcs_split_sizes sizes;
    LCS_TRY(measure_split(data, rule, &sizes, notes, error));
    source->max_rows = sizes.train_rows;
    source->test_rows = sizes.held_rows + test->rows;
    source->facts[LCS_FACT_TRAIN_UNITS] = sizes.train_units;
    source->facts[LCS_FACT_TEST_UNITS] =
        sizes.held_units + (double)(test->group ? test->groups : test->rows);
    source->facts[LCS_FACT_FIXED_TEST] = sizes.held_rows == 0 || lcs_split_is_fixed(rule);
    if (rule.ordered)
        source->facts[LCS_FACT_SERIAL_FACTOR] = serial_factor(&data->part[LCS_TRAIN_PART]);
    LCS_TRY(describe_columns(source, data, scratch, error));
    return source->classes
               ? describe_classes(source, data, lcs_split_is_fixed(rule) ? sizes.held_rows : 0,
                                  scratch, &inputs->pool, error)
               : LCS_OK;
}

static lcs_status open_files(lcs_source *source, lcs_inputs *inputs, lcs_error *error) {
    lcs_notes notes = {0};
    lcs_pool scratch = {0};
    lcs_status status = describe(source, inputs, &notes, &scratch, error);
    if (status == LCS_OK && inputs->files && !inputs->unresolved)
        status = lcs_file_examine(source, &notes, &scratch, error);
    lcs_add_new_notes(&inputs->notes, &notes);
    lcs_notes_free(&notes);
    lcs_pool_free(&scratch);
    return status;
}

static lcs_status warn(const lcs_source *source, const lcs_data_use *use, lcs_notes *notes,
                       lcs_error *error) {
    lcs_notes found = {0};
    lcs_pool scratch = {0};
    lcs_split_rule rule = lcs_file_stratified_rule(source, &scratch);
    lcs_status status = lcs_pool_check(&scratch, error);
    if (status == LCS_OK)
        status = lcs_data_warn(lcs_file_data(source), rule, use, &found, error);
    lcs_file_keep_warnings(source->findings, &found);
    lcs_add_new_notes(notes, &found);
    lcs_notes_free(&found);
    lcs_pool_free(&scratch);
    return status;
}

static lcs_status check(const lcs_config *config, lcs_error *error) {
    if (lcs_config_given(config, "test") && lcs_config_given(config, "holdout"))
        return LCS_FAIL_KEY(error, "holdout",
                            "holdout and test both say where the test rows come from; keep one");
    const char *where = lcs_config_text(config, "test_where");
    if (where && (lcs_config_given(config, "test") || lcs_config_given(config, "holdout")))
        return LCS_FAIL_KEY(error, "test_where",
                            "test_where and %s both say where the test rows come from; keep one",
                            lcs_config_given(config, "test") ? "test" : "holdout");
    if (where && !strchr(where, '='))
        return LCS_FAIL_KEY(error, "test_where", "test_where is '%.200s', but must be COLUMN=VALUE",
                            where);
    return LCS_OK;
}

const lcs_param lcs_file_params[] = {
    {.name = "train", .type = LCS_PATH, .required = true, .help = "the training file"},
    {.name = "test", .type = LCS_PATH, .help = "the test file"},
    {.name = "holdout",
     .max = 1,
     .above_min = true,
     .below_max = true,
     .fallback = "0.25",
     .help = "the share of rows kept for testing, where there is no test file"},
    {.name = "split",
     .type = LCS_CHOICE,
     .choices = LCS_CHOICES("auto", "random", "ordered"),
     .help = "with ordered, the last rows, in the file or by order, are the test rows"},
    {.name = "noise", .max = 1, .fallback = "0", .help = "the chance that a training label flips"},
    {.name = "stratify",
     .type = LCS_FLAG,
     .choices = LCS_CHOICES("auto"),
     .fallback = "auto",
     .help = "keep the ratio of the classes at every size"},
    LCS_TARGET_PARAMS,
    {.name = "scale",
     .type = LCS_CHOICE,
     .choices = LCS_CHOICES("auto", "none", "standard", "minmax"),
     .help = "scale each feature, as fitted on the training rows alone"},
    LCS_READING_PARAMS,
    {0}};

const lcs_source_type lcs_file_source = {
    .kind = {.name = "file",
             .help = "rows from a data file, scored on a test file or on held-out rows",
             .params = lcs_file_params,
             .check = check},
    .open = open_files,
    .draw = lcs_file_draw,
    .warn = warn};
