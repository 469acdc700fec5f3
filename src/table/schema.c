#include "table/schema.h"

#include "core/encoding.h"
#include "table/limits.h"
#include "table/words.h"

lcs_features lcs_schema_features(const lcs_schema *schema, lcs_pool *pool) {
    if (!schema->columns)
        return (lcs_features){.count = schema->features};
    lcs_feature *of = LCS_NEW(pool, lcs_feature, schema->column_count);
    uint32_t *slot = LCS_NEW(pool, uint32_t, schema->column_count + 1);
    size_t count = 0;
    for (size_t c = 0; !pool->failed && c < schema->column_count; c++) {
        const lcs_data_column *column = &schema->columns[c];
        if (!lcs_column_is_feature(column))
            continue;
        of[count] = (lcs_feature){.type = (lcs_feature_type)column->role,
                                  .name = column->name,
                                  .place = column->place,
                                  .levels = column->levels.name,
                                  .level_count = column->levels.count,
                                  .declared = column->declared,
                                  .texts = &column->levels};
        for (size_t k = 0; column->role == LCS_COLUMN_TEXT && k < column->levels.count; k++)
            lcs_words_add(&of[count].words, column->levels.name[k], pool);
        lcs_words_sort(&of[count].words, pool);
        slot[count + 1] = slot[count] + (uint32_t)lcs_feature_width(&of[count]);
        count++;
    }
    return (lcs_features){count, of, .slot = slot};
}

/* A saved model has no use for groups and weights. */
static const char *role_name(lcs_column_role role) {
    static const char *const names[] = {"number", "onehot",  "time",    "text",
                                        "label",  "ignored", "ignored", "ignored"};
    return names[role];
}

static void add_column(lcs_text *json, const lcs_data_column *column, size_t index,
                       const lcs_feature *feature) {
    lcs_text_add(json, "{\"name\": ");
    lcs_text_add_quoted(json, column->name);
    lcs_text_printf(json, ", \"role\": \"%s\"", role_name(column->role));
    if (column->place != index)
        lcs_text_printf(json, ", \"place\": %zu", column->place);
    lcs_text_add(json, column->declared ? ", \"declared\": true" : "");
    if (column->notation) {
        lcs_text_add(json, ", \"notation\": ");
        lcs_text_add_quoted(json, column->notation);
    }
    if (column->likely_mark)
        lcs_text_printf(json, ", \"decimal\": \"%c\"", column->likely_mark);
    size_t listed = 0;
    for (size_t k = 0; k < column->levels.count; k++) {
        if (feature && (column->role == LCS_COLUMN_TEXT || !lcs_feature_knows(feature, k)))
            continue;
        lcs_text_add(json, listed++ ? ", " : ", \"levels\": [");
        lcs_text_add_quoted(json, column->levels.name[k]);
    }
    lcs_text_add(json, listed ? "]}" : "}");
}

/* Those for the test file alone say nothing of later files. */
static void add_renamings(lcs_text *json, const lcs_schema *schema) {
    size_t added = 0;
    for (size_t k = 0; k < schema->renaming_count; k++) {
        const lcs_renaming *renaming = &schema->renamings[k];
        if (renaming->test_only)
            continue;
        if (added == 0)
            lcs_json_add_key(json, "relabel");
        lcs_text_add(json, added++ ? ", " : "[");
        lcs_json_add_texts(json, (const char *[]){renaming->from, renaming->to}, 2);
    }
    lcs_text_add(json, added ? "]" : "");
}

void lcs_schema_write(const lcs_schema *schema, const lcs_feature *trained, lcs_text *json) {
    if (schema->columns || schema->missing == LCS_MISSING_DROP)
        lcs_json_add_flag(json, "drop_missing", schema->missing == LCS_MISSING_DROP);
    if (schema->missing == LCS_MISSING_IMPUTE)
        lcs_json_add_flag(json, "keep_missing", true);
    if (schema->na.marks) {
        lcs_json_add_key(json, "na");
        lcs_json_add_texts(json, schema->na.marks, schema->na.count);
    }
    add_renamings(json, schema);
    if (schema->exact_labels)
        lcs_json_add_flag(json, "exact_labels", true);
    if (!schema->columns) {
        lcs_json_add_figure(json, "features", (double)schema->features);
        lcs_json_add_figure(json, "first_index", schema->first_index);
        return;
    }
    lcs_json_add_flag(json, "header", schema->named);
    lcs_json_add_name(json, "separator", (char[]){schema->separator, '\0'});
    lcs_json_add_name(json, "decimal", (char[]){schema->decimal_mark, '\0'});
    lcs_json_add_key(json, "columns");
    for (size_t c = 0; c < schema->column_count; c++) {
        lcs_text_add(json, c ? ",\n    " : "[\n    ");
        bool marked = trained && lcs_column_is_feature(&schema->columns[c]);
        add_column(json, &schema->columns[c], c, marked ? trained++ : NULL);
    }
    lcs_text_add(json, "\n  ]");
}

/* A stored model may hold a name both composed and decomposed. Reading makes them one text, which
 * leaves such names doubled or out of order. */
bool lcs_has_accents(const char *name) {
    while (*name && (unsigned char)*name < 0x80)
        name++;
    return *name;
}

/* A list of different texts. A doubled one keeps its place, under a mark that reading drops. */
lcs_status lcs_json_get_names(const lcs_json_reader *reader, const lcs_json *object,
                              const char *key, lcs_names *names) {
    const lcs_json *list;
    LCS_TRY(lcs_json_get(reader, object, key, LCS_JSON_ARRAY, &list));
    for (const lcs_json *item = list->first; item && item->text; item = item->next) {
        const char *name = lcs_plain_string(item->text, reader->pool);
        if (lcs_has_accents(name) && lcs_names_find(names, lcs_span_of(name)) != LCS_ABSENT)
            name = lcs_pool_printf(reader->pool, "%s\u200b", name);
        if (name)
            lcs_names_add(names, lcs_span_of(name), reader->pool);
    }
    LCS_TRY(lcs_pool_check(reader->pool, reader->error));
    return names->count == list->count ? LCS_OK : lcs_json_fail(reader, key);
}

static lcs_status read_column(const lcs_json_reader *reader, const lcs_json *object,
                              lcs_data_column *column) {
    const char *role, *mark = "";
    LCS_TRY(lcs_json_get_text(reader, object, "name", &column->name));
    LCS_TRY(lcs_json_get_text(reader, object, "role", &role));
    if (lcs_json_find(object, "place"))
        LCS_TRY(lcs_json_get_whole(reader, object, "place", 0, LCS_MAX_COLUMNS, &column->place));
    column->declared = lcs_json_find(object, "declared");
    while (strcmp(role_name(column->role), role) != 0)
        if (column->role++ == LCS_COLUMN_IGNORED)
            return lcs_json_fail(reader, "role");
    if (lcs_json_find(object, "notation"))
        LCS_TRY(lcs_json_get_text(reader, object, "notation", &column->notation));
    if (lcs_json_find(object, "decimal"))
        LCS_TRY(lcs_json_get_text(reader, object, "decimal", &mark));
    column->likely_mark = *mark;
    if (column->role != LCS_COLUMN_ONEHOT &&
        !(column->role == LCS_COLUMN_TEXT && lcs_json_find(object, "levels")))
        return LCS_OK;
    LCS_TRY(lcs_json_get_names(reader, object, "levels", &column->levels));
    return column->levels.count > 0 ? LCS_OK : lcs_json_fail(reader, "levels");
}

static lcs_status read_columns(const lcs_json_reader *reader, const lcs_json *root,
                               lcs_schema *schema) {
    const lcs_json *list;
    const char *separator, *mark;
    LCS_TRY(lcs_json_get_flag(reader, root, "header", &schema->named));
    LCS_TRY(lcs_json_get_text(reader, root, "separator", &separator));
    LCS_TRY(lcs_json_get_text(reader, root, "decimal", &mark));
    schema->separator = *separator;
    schema->decimal_mark = *mark;
    LCS_TRY(lcs_json_get(reader, root, "columns", LCS_JSON_ARRAY, &list));
    schema->columns = LCS_NEW(reader->pool, lcs_data_column, list->count);
    LCS_TRY(lcs_pool_check(reader->pool, reader->error));
    size_t labels = 0;
    for (const lcs_json *object = list->first; object; object = object->next) {
        lcs_data_column *column = &schema->columns[schema->column_count];
        column->place = schema->column_count++;
        LCS_TRY(read_column(reader, object, column));
        schema->features += lcs_column_is_feature(column);
        labels += column->role == LCS_COLUMN_LABEL;
    }
    return labels == 1 && schema->features > 0 ? LCS_OK : lcs_json_fail(reader, "columns");
}

static lcs_status read_renamings(const lcs_json_reader *reader, const lcs_json *root,
                                 lcs_schema *schema) {
    const lcs_json *list;
    LCS_TRY(lcs_json_get(reader, root, "relabel", LCS_JSON_ARRAY, &list));
    schema->renamings = LCS_NEW(reader->pool, lcs_renaming, list->count);
    LCS_TRY(lcs_pool_check(reader->pool, reader->error));
    for (const lcs_json *pair = list->first; pair; pair = pair->next) {
        if (pair->type != LCS_JSON_ARRAY || pair->count != 2 || !pair->first->text ||
            !pair->first->next->text)
            return lcs_json_fail(reader, "relabel");
        schema->renamings[schema->renaming_count++] =
            (lcs_renaming){.from = pair->first->text, .to = pair->first->next->text};
    }
    return LCS_OK;
}

static lcs_status read_marks(const lcs_json_reader *reader, const lcs_json *list, lcs_na *na) {
    const char **marks = LCS_NEW(reader->pool, const char *, list->count);
    LCS_TRY(lcs_pool_check(reader->pool, reader->error));
    size_t count = 0;
    for (const lcs_json *mark = list->first; mark && mark->text; mark = mark->next)
        marks[count++] = mark->text;
    if (count != list->count || (list->type != LCS_JSON_ARRAY && list->type != LCS_JSON_NUMBERS))
        return lcs_json_fail(reader, "na");
    *na = lcs_na_make(marks, count, reader->pool);
    return lcs_pool_check(reader->pool, reader->error);
}

lcs_status lcs_schema_read(const lcs_json_reader *reader, const lcs_json *root,
                           lcs_schema *schema) {
    *schema = (lcs_schema){0};
    if (lcs_json_find(root, "exact_labels"))
        LCS_TRY(lcs_json_get_flag(reader, root, "exact_labels", &schema->exact_labels));
    bool drops = false;
    if (lcs_json_find(root, "columns") || lcs_json_find(root, "drop_missing"))
        LCS_TRY(lcs_json_get_flag(reader, root, "drop_missing", &drops));
    schema->missing = drops                                 ? LCS_MISSING_DROP
                      : lcs_json_find(root, "keep_missing") ? LCS_MISSING_IMPUTE
                                                            : LCS_MISSING_ERROR;
    if (lcs_json_find(root, "na"))
        LCS_TRY(read_marks(reader, lcs_json_find(root, "na"), &schema->na));
    if (lcs_json_find(root, "relabel"))
        LCS_TRY(read_renamings(reader, root, schema));
    if (lcs_json_find(root, "columns"))
        return read_columns(reader, root, schema);
    size_t first_index;
    LCS_TRY(
        lcs_json_get_whole(reader, root, "features", 1, LCS_MAX_FEATURES + 1.0, &schema->features));
    LCS_TRY(lcs_json_get_whole(reader, root, "first_index", 0, 1, &first_index));
    schema->first_index = (uint32_t)first_index;
    return LCS_OK;
}
