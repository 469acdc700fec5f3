/* Reads a saved model back, trusting nothing in it. */
#include "learn/model_file.h"

#include <math.h>

#include "data/dataset.h"
#include "data/json.h"
#include "data/limits.h"
#include "data/read/lines.h"

typedef struct {
    lcs_pool *pool;
    lcs_error *error;
} loader;

static lcs_status fail_on(const loader *l, const char *key) {
    return LCS_FAIL(l->error, LCS_BAD_INPUT,
                    "\"%s\" is missing or wrong, so this is no sound model; save one with 'lcsweep "
                    "train -o'",
                    key);
}

static lcs_status get(const loader *l, const lcs_json *object, const char *key, lcs_json_type type,
                      const lcs_json **value) {
    *value = lcs_json_find(object, key);
    if (*value && (*value)->type == type)
        return LCS_OK;
    fail_on(l, key);
    return LCS_BAD_INPUT;
}

static lcs_status get_number(const loader *l, const lcs_json *object, const char *key, double least,
                             double most, double *number) {
    const lcs_json *value;
    LCS_TRY(get(l, object, key, LCS_JSON_NUMBER, &value));
    *number = value->number;
    return *number >= least && *number <= most ? LCS_OK : fail_on(l, key);
}

static lcs_status get_whole(const loader *l, const lcs_json *object, const char *key, double least,
                            double most, size_t *whole) {
    double number;
    LCS_TRY(get_number(l, object, key, least, most, &number));
    *whole = (size_t)number;
    return number == floor(number) ? LCS_OK : fail_on(l, key);
}

static lcs_status get_flag(const loader *l, const lcs_json *object, const char *key, bool *flag) {
    const lcs_json *value;
    LCS_TRY(get(l, object, key, LCS_JSON_FLAG, &value));
    *flag = value->number != 0;
    return LCS_OK;
}

static lcs_status get_text(const loader *l, const lcs_json *object, const char *key,
                           const char **text) {
    const lcs_json *value;
    LCS_TRY(get(l, object, key, LCS_JSON_STRING, &value));
    *text = value->text;
    return LCS_OK;
}

static lcs_status get_text_or_null(const loader *l, const lcs_json *object, const char *key,
                                   const char **text) {
    const lcs_json *value = lcs_json_find(object, key);
    return value && value->type == LCS_JSON_NULL ? LCS_OK : get_text(l, object, key, text);
}

static lcs_status get_numbers(const loader *l, const lcs_json *object, const char *key,
                              size_t count, double **numbers) {
    const lcs_json *value;
    LCS_TRY(get(l, object, key, LCS_JSON_NUMBERS, &value));
    *numbers = value->numbers;
    return value->count == count ? LCS_OK : fail_on(l, key);
}

static lcs_status read_levels(const loader *l, const lcs_json *object, lcs_names *levels) {
    const lcs_json *list;
    LCS_TRY(get(l, object, "levels", LCS_JSON_ARRAY, &list));
    for (const lcs_json *level = list->first; level && level->text; level = level->next)
        lcs_names_add(levels, lcs_span_of(level->text), l->pool);
    LCS_TRY(lcs_pool_check(l->pool, l->error));
    return levels->count == list->count ? LCS_OK : fail_on(l, "levels");
}

static lcs_status read_column(const loader *l, const lcs_json *object, lcs_data_column *column) {
    const char *role;
    LCS_TRY(get_text(l, object, "name", &column->name));
    LCS_TRY(get_text(l, object, "role", &role));
    while (strcmp(lcs_column_role_name(column->role), role) != 0)
        if (column->role++ == LCS_COLUMN_IGNORED)
            return fail_on(l, "role");
    return column->role == LCS_COLUMN_ONEHOT ? read_levels(l, object, &column->levels) : LCS_OK;
}

static lcs_status read_columns(const loader *l, const lcs_json *root, lcs_schema *schema) {
    const lcs_json *list;
    const char *separator, *mark;
    LCS_TRY(get_flag(l, root, "header", &schema->named));
    LCS_TRY(get_flag(l, root, "drop_missing", &schema->drops_incomplete));
    LCS_TRY(get_text(l, root, "separator", &separator));
    LCS_TRY(get_text(l, root, "decimal", &mark));
    schema->separator = *separator;
    schema->decimal_mark = *mark;
    LCS_TRY(get(l, root, "columns", LCS_JSON_ARRAY, &list));
    schema->columns = LCS_NEW(l->pool, lcs_data_column, list->count);
    LCS_TRY(lcs_pool_check(l->pool, l->error));
    size_t features = 0, labels = 0;
    for (const lcs_json *object = list->first; object; object = object->next) {
        lcs_data_column *column = &schema->columns[schema->column_count++];
        LCS_TRY(read_column(l, object, column));
        features += lcs_column_features(column);
        labels += column->role == LCS_COLUMN_LABEL;
    }
    return labels == 1 && features <= schema->features ? LCS_OK : fail_on(l, "columns");
}

static lcs_status read_schema(const loader *l, const lcs_json *root, lcs_schema *schema) {
    LCS_TRY(get_whole(l, root, "features", 1, LCS_MAX_FEATURES + 1.0, &schema->features));
    if (lcs_json_find(root, "columns"))
        return read_columns(l, root, schema);
    size_t first_index;
    LCS_TRY(get_whole(l, root, "first_index", 0, 1, &first_index));
    schema->first_index = (uint32_t)first_index;
    return LCS_OK;
}

static lcs_status read_index(const loader *l, const lcs_json *object, size_t features,
                             lcs_row *row) {
    double *written;
    LCS_TRY(get_numbers(l, object, "index", row->length, &written));
    uint32_t *index = LCS_NEW(l->pool, uint32_t, row->length);
    LCS_TRY(lcs_pool_check(l->pool, l->error));
    for (size_t k = 0; k < row->length; k++) {
        double j = written[k];
        if (j <= (k ? written[k - 1] : -1) || j >= (double)features || j != floor(j))
            return fail_on(l, "index");
        index[k] = (uint32_t)j;
    }
    row->index = index;
    row->layout = LCS_ROW_SPARSE;
    return LCS_OK;
}

static lcs_status read_support_row(const loader *l, const lcs_json *object, size_t features,
                                   lcs_row *row, double *coefficient) {
    static const double no_values[1];
    const lcs_json *values;
    LCS_TRY(get_number(l, object, "coefficient", -INFINITY, INFINITY, coefficient));
    LCS_TRY(get_number(l, object, "scale", 0, INFINITY, &row->scale));
    LCS_TRY(get(l, object, "values", LCS_JSON_NUMBERS, &values));
    if (values->count > features)
        return fail_on(l, "values");
    row->values = values->count ? values->numbers : no_values;
    row->length = (uint32_t)values->count;
    row->label = *coefficient > 0 ? 1 : -1;
    row->layout = LCS_ROW_DOUBLE;
    return lcs_json_find(object, "index") ? read_index(l, object, features, row) : LCS_OK;
}

static lcs_status read_expansion(const loader *l, const lcs_json *root, lcs_model *model) {
    const lcs_json *list = lcs_json_find(root, "support");
    if (list->type != LCS_JSON_ARRAY && (list->type != LCS_JSON_NUMBERS || list->count > 0))
        return fail_on(l, "support");
    LCS_TRY(get_number(l, root, "gamma", 0, INFINITY, &model->kernel.gamma));
    LCS_TRY(get_number(l, root, "nu", 0, 1, &model->kernel.nu));
    lcs_row *rows = LCS_NEW(l->pool, lcs_row, list->count);
    model->coefficients = LCS_NEW(l->pool, double, list->count);
    LCS_TRY(lcs_pool_check(l->pool, l->error));
    model->support = (lcs_rows){rows, list->count, model->features};
    size_t j = 0;
    for (const lcs_json *object = list->first; object; object = object->next, j++)
        LCS_TRY(read_support_row(l, object, model->features, &rows[j], &model->coefficients[j]));
    return LCS_OK;
}

static lcs_status check_version(const loader *l, const lcs_json *root) {
    size_t version;
    LCS_TRY(get_whole(l, root, "format_version", 1, LCS_MAX_WHOLE, &version));
    if (version > LCS_MODEL_FORMAT)
        return LCS_FAIL(
            l->error, LCS_BAD_INPUT,
            "the model has format %zu, and this lcsweep reads up to %d; use a newer one", version,
            LCS_MODEL_FORMAT);
    return LCS_OK;
}

static lcs_status read_predictor(const loader *l, const lcs_json *root, lcs_predictor *predictor) {
    lcs_classes *classes = &predictor->classes;
    lcs_scaling *scaling = &predictor->scaling;
    lcs_model *model = &predictor->model;
    LCS_TRY(check_version(l, root));
    LCS_TRY(get_text(l, root, "learner", &predictor->learner));
    LCS_TRY(get_text_or_null(l, root, "positive", &classes->positive));
    LCS_TRY(classes->positive ? get_text_or_null(l, root, "negative", &classes->negative)
                              : get_text(l, root, "negative", &classes->negative));
    LCS_TRY(read_schema(l, root, &predictor->schema));
    model->features = predictor->schema.features;
    if (lcs_json_find(root, "shift") || lcs_json_find(root, "factor")) {
        scaling->features = model->features;
        LCS_TRY(get_numbers(l, root, "shift", scaling->features, &scaling->shift));
        LCS_TRY(get_numbers(l, root, "factor", scaling->features, &scaling->factor));
    }
    LCS_TRY(get_flag(l, root, "normalize", &predictor->normalize));
    LCS_TRY(get_number(l, root, "b", -INFINITY, INFINITY, &model->b));
    return lcs_json_find(root, "support") ? read_expansion(l, root, model)
                                          : get_numbers(l, root, "w", model->features, &model->w);
}

static lcs_status read_text(lcs_lines *lines, const loader *l, lcs_predictor *predictor) {
    lines->any_length = true;
    LCS_TRY(lcs_lines_extend(lines, l->error));
    const char *text = lcs_text_string(&lines->block);
    if (text[strspn(text, " \t\n")] != '{')
        return LCS_FAIL(l->error, LCS_BAD_INPUT,
                        "%s is not a model; give the file that 'lcsweep train -o' saved first, and "
                        "the data after it",
                        lines->name);
    LCS_TRY(lcs_lines_extend_to_end(lines, l->error));
    lcs_json *root;
    lcs_status status = lcs_json_parse(lcs_text_string(&lines->block), l->pool, &root, l->error);
    bool parsed = status == LCS_OK;
    if (parsed)
        status = read_predictor(l, root, predictor);
    if (status == LCS_BAD_INPUT)
        lcs_error_prefix(l->error, "%s:%s", lines->name, parsed ? " " : "");
    return status;
}

lcs_status lcs_model_read(const char *path, lcs_pool *pool, lcs_predictor *predictor,
                          lcs_error *error) {
    *predictor = (lcs_predictor){0};
    lcs_lines lines;
    lcs_status status = lcs_lines_open(path, lcs_data_name(path), &lines, error);
    if (status == LCS_OK)
        status = read_text(&lines, &(loader){pool, error}, predictor);
    lcs_lines_close(&lines);
    return status;
}
