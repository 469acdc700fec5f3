/* Gives each column of a training file its role, from the keys `label`, `ignore`, `onehot`, `text`,
 * `group`, `weight` and `test_where`. */
#include "read/roles/binding.h"

#include <stdlib.h>

#include "core/encoding.h"

static const char *const side_keys[LCS_SIDES] = {"label", "group", "weight"};
static const lcs_column_role side_roles[LCS_SIDES] = {LCS_COLUMN_LABEL, LCS_COLUMN_GROUP,
                                                      LCS_COLUMN_WEIGHT};

/* The number of columns with this name, and the last of them. Case counts only if it must. */
static size_t count_named(const lcs_frame *frame, const char *name, size_t *column) {
    size_t count = 0;
    for (int exact = 1; exact >= 0 && count == 0 && *name; exact--) {
        for (size_t c = 0; c < frame->width; c++) {
            const char *own = frame->columns[c].name;
            if (exact ? strcmp(own, name) == 0 : lcs_span_is_word(lcs_span_of(own), name)) {
                *column = c;
                count++;
            }
        }
    }
    return count;
}

static lcs_status fail_on_unknown(lcs_frame *frame, const char *key, const char *name,
                                  lcs_error *error) {
    const char **names = LCS_NEW(&frame->pool, const char *, frame->width);
    LCS_TRY(lcs_pool_check(&frame->pool, error));
    for (size_t c = 0; c < frame->width; c++)
        names[c] = frame->columns[c].name;
    lcs_text advice = {0};
    if (frame->named)
        lcs_text_add_choices(&advice, name, names, frame->width);
    else
        lcs_text_add(&advice, "No header was found; give a number, or set header=true");
    lcs_error_set(
        error,
        "%s names the column '%.200s', which is not among the %zu of %s (numbers count from 1). %s",
        key, name, frame->width, frame->name, lcs_text_string(&advice));
    lcs_text_free(&advice);
    return LCS_BAD_INPUT;
}

lcs_status lcs_roles_find_column(lcs_frame *frame, const char *key, const char *name,
                                 size_t *column, lcs_error *error) {
    lcs_span given = lcs_span_trimmed(name, name + strlen(name));
    name = lcs_pool_printf(&frame->pool, "%.*s", (int)given.length, given.text);
    LCS_TRY(lcs_pool_check(&frame->pool, error));
    size_t count = count_named(frame, name, column);
    if (count > 1)
        return LCS_FAIL(
            error, LCS_BAD_INPUT,
            "%s names the column '%.200s', but %s has %zu of that name; give its number", key, name,
            frame->name, count);
    /* #3 is the third column, even if another is called 3. */
    const char *digits = name + strspn(name, "#");
    if (count == 0)
        *column = digits[strspn(digits, "0123456789")] ? LCS_ABSENT : strtoul(digits, NULL, 10) - 1;
    return *column < frame->width ? LCS_OK : fail_on_unknown(frame, key, name, error);
}

static lcs_status assign(lcs_frame *frame, const char *key, const char *name, lcs_column_role role,
                         lcs_column_role *roles, lcs_error *error) {
    size_t column;
    LCS_TRY(lcs_roles_find_column(frame, key, name, &column, error));
    /* A group is no feature, whatever the other keys would make of it. */
    bool overrules = role == LCS_COLUMN_GROUP && roles[column] != LCS_COLUMN_LABEL;
    if (roles[column] != LCS_COLUMN_NUMBER && roles[column] != role && !overrules)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "%s names %s of %s, and so does another key; keep one", key,
                        lcs_frame_title(frame, column).text, frame->name);
    roles[column] = role;
    return LCS_OK;
}

/* "*", which only `onehot` takes, waits until the label is known. */
static lcs_status assign_list(lcs_frame *frame, const lcs_config *keys, const char *key,
                              lcs_column_role role, lcs_column_role *roles, lcs_error *error) {
    const char **names;
    size_t count = lcs_list_split(lcs_plain_string(lcs_config_text(keys, key), &frame->pool),
                                  &frame->pool, &names);
    for (size_t i = 0; i < count; i++)
        if (role != LCS_COLUMN_ONEHOT || strcmp(names[i], "*") != 0)
            LCS_TRY(assign(frame, key, names[i], role, roles, error));
    return lcs_pool_check(&frame->pool, error);
}

/* A side column plays its role unless the key names another. */
static lcs_status assign_side(lcs_frame *frame, const lcs_config *keys, size_t s,
                              lcs_column_role *roles, lcs_error *error) {
    const char *name = lcs_plain_string(lcs_column_key(keys, side_keys[s]), &frame->pool);
    size_t side = lcs_frame_side(frame, s), column;
    bool is_meant = side != LCS_ABSENT &&
                    (!name || (count_named(frame, name, &column) == 0 &&
                               lcs_span_is_word(lcs_span_of(frame->columns[side].name), name)));
    roles[frame->width + s] = is_meant ? side_roles[s] : LCS_COLUMN_IGNORED;
    if (name && !is_meant && frame->width == 0)
        return LCS_FAIL(error, LCS_BAD_INPUT, "%s is '%.200s', but %s has no array of that name",
                        side_keys[s], name, frame->name);
    return name && !is_meant ? assign(frame, side_keys[s], name, side_roles[s], roles, error)
                             : LCS_OK;
}

/* The column of `order` or of `test_where`, or LCS_ABSENT. */
static lcs_status find_split_column(lcs_frame *frame, const lcs_config *keys, const char *key,
                                    size_t *column, lcs_error *error) {
    const char *name = lcs_plain_string(lcs_column_key(keys, key), &frame->pool);
    *column = LCS_ABSENT;
    if (name && strcmp(key, "test_where") == 0)
        name = lcs_pool_printf(&frame->pool, "%.*s", (int)strcspn(name, "="), name);
    return name ? lcs_roles_find_column(frame, key, name, column, error)
                : lcs_pool_check(&frame->pool, error);
}

/* pandas and R write row numbers or names in a first column that has no name. */
static void ignore_row_names(const lcs_frame *frame, lcs_column_role *roles, lcs_notes *notes) {
    const char *name = frame->columns[0].name;
    if (frame->named && roles[0] == LCS_COLUMN_NUMBER && frame->columns[0].has_values &&
        (!*name || strcmp(name, "Unnamed: 0") == 0)) {
        roles[0] = LCS_COLUMN_IGNORED;
        lcs_note(notes, "row_names", frame->name,
                 "column 1 has no name, and is left out as the names of the rows");
    }
}

static size_t label_by_header(const lcs_frame *frame, const lcs_column_role *roles) {
    size_t column;
    /* Beside an x, a y is a coordinate. */
    const char *const headers[] = {LCS_LABEL_HEADERS, count_named(frame, "x", &column) ? NULL : "y",
                                   NULL};
    for (const char *const *header = headers; *header; header++)
        if (count_named(frame, *header, &column) > 0 && roles[column] == LCS_COLUMN_NUMBER)
            return column;
    return LCS_ABSENT;
}

static size_t column_with(const lcs_frame *frame, const lcs_column_role *roles,
                          lcs_column_role role) {
    size_t column = frame->width + LCS_SIDES;
    while (column-- > 0)
        if (roles[column] == role &&
            (role != LCS_COLUMN_NUMBER || !lcs_frame_is_void(frame, column)))
            break;
    return column;
}

lcs_status lcs_roles_given(lcs_frame *frame, const lcs_config *keys, lcs_notes *notes,
                           lcs_column_role **given, size_t *label, lcs_error *error) {
    lcs_column_role *roles = *given =
        LCS_NEW(&frame->pool, lcs_column_role, frame->width + LCS_SIDES);
    LCS_TRY(lcs_pool_check(&frame->pool, error));
    LCS_TRY(assign_side(frame, keys, LCS_SIDE_LABEL, roles, error));
    LCS_TRY(assign_list(frame, keys, "ignore", LCS_COLUMN_IGNORED, roles, error));
    LCS_TRY(assign_list(frame, keys, "onehot", LCS_COLUMN_ONEHOT, roles, error));
    LCS_TRY(assign_list(frame, keys, "text", LCS_COLUMN_TEXT, roles, error));
    LCS_TRY(assign_side(frame, keys, LCS_SIDE_GROUP, roles, error));
    LCS_TRY(assign_side(frame, keys, LCS_SIDE_WEIGHT, roles, error));
    ignore_row_names(frame, roles, notes);
    *label = column_with(frame, roles, LCS_COLUMN_LABEL);
    *label = *label == LCS_ABSENT ? label_by_header(frame, roles) : *label;
    size_t site;
    LCS_TRY(find_split_column(frame, keys, "test_where", &site, error));
    if (site != LCS_ABSENT && site != *label && roles[site] <= LCS_COLUMN_TEXT)
        roles[site] = LCS_COLUMN_IGNORED;
    return LCS_OK;
}

static void follow_types(const lcs_binding *binding, lcs_column_role *roles) {
    lcs_frame *frame = binding->frame;
    const char **items;
    bool all_text = false;
    for (size_t i = lcs_list_split(lcs_config_text(binding->keys, "onehot"), &frame->pool, &items);
         i-- > 0;)
        all_text |= strcmp(items[i], "*") == 0;
    lcs_text names = {0};
    lcs_listing left_out = lcs_listing_start(&names);
    for (size_t c = 0; c < frame->width; c++) {
        const lcs_frame_column *column = &frame->columns[c];
        bool is_time = column->type == LCS_FEATURE_TIME;
        bool is_text = all_text && !column->has_numbers && (column->declared || !is_time);
        if (roles[c] != LCS_COLUMN_NUMBER ||
            !(is_text || is_time || (column->declared && column->type != LCS_FEATURE_NUMBER)))
            continue;
        /* ARFF declares ids and remarks as strings, and its dates are seldom predictors. */
        roles[c] = is_text || column->type == LCS_FEATURE_CATEGORY ? LCS_COLUMN_ONEHOT
                   : column->declared && frame->origin             ? LCS_COLUMN_IGNORED
                                                                   : (lcs_column_role)column->type;
        if (roles[c] == LCS_COLUMN_IGNORED && lcs_listing_next(&left_out))
            lcs_text_printf(&names, "'%.*s'", LCS_SHOWN(lcs_span_of(column->name)));
    }
    lcs_listing_end(&left_out);
    if (left_out.count > 0)
        LCS_BINDING_NOTE(binding, "columns_left_out",
                         "strings and dates are left out, unless onehot or text names them: %s",
                         lcs_text_string(&names));
    lcs_text_free(&names);
}

static void note_role(const lcs_binding *binding, size_t column, lcs_column_role role) {
    const lcs_frame *frame = binding->frame;
    if (role == LCS_COLUMN_LABEL && column < frame->width)
        lcs_notes_add(binding->notes,
                      (lcs_message){LCS_NOTE, "label_column", .file = frame->name,
                                    .column = frame->named ? frame->columns[column].name : NULL},
                      "the label is %s%s", lcs_frame_title(frame, column).text,
                      frame->named ? "" : ", and there is no header");
}

static lcs_status list_columns(lcs_binding *binding, const lcs_column_role *roles,
                               lcs_error *error) {
    lcs_frame *frame = binding->frame;
    lcs_schema *schema = binding->schema;
    binding->source = LCS_NEW(&frame->pool, size_t, frame->width + 1);
    schema->columns = LCS_NEW(binding->pool, lcs_data_column, frame->width + 1);
    schema->named = frame->named;
    schema->first_index = 0;
    LCS_TRY(lcs_pool_check(&frame->pool, error));
    for (size_t c = 0; !binding->pool->failed && c <= frame->width + LCS_SIDE_LABEL; c++) {
        if (roles[c] != LCS_COLUMN_LABEL && (c == frame->width || lcs_frame_is_void(frame, c)))
            continue;
        note_role(binding, c, roles[c]);
        lcs_data_column *column = &schema->columns[schema->column_count];
        *column = (lcs_data_column){lcs_pool_string(binding->pool, frame->columns[c].name), c,
                                    .role = roles[c]};
        if (frame->columns[c].likely_mark)
            column->likely_mark = frame->columns[c].likely_mark == LCS_MARK_COMMA ? ',' : '.';
        if (frame->columns[c].notation)
            column->notation = lcs_pool_string(binding->pool, frame->columns[c].notation);
        binding->source[schema->column_count++] = c;
        schema->features += lcs_column_is_feature(column);
    }
    return lcs_pool_check(binding->pool, error);
}

lcs_status lcs_roles_choose(lcs_binding *binding, lcs_error *error) {
    lcs_frame *frame = binding->frame;
    lcs_schema *schema = binding->schema;
    lcs_column_role *roles;
    size_t label;
    LCS_TRY(lcs_roles_given(frame, binding->keys, binding->notes, &roles, &label, error));
    LCS_TRY(find_split_column(frame, binding->keys, "order", &binding->order, error));
    LCS_TRY(find_split_column(frame, binding->keys, "test_where", &binding->site, error));
    label = label == LCS_ABSENT ? column_with(frame, roles, LCS_COLUMN_NUMBER) : label;
    if (label != LCS_ABSENT && (label == binding->order || label == binding->site))
        return LCS_FAIL(
            error, LCS_BAD_INPUT,
            "%s of %s is the label, so it cannot choose the test rows; set label to another column",
            lcs_frame_title(frame, label).text, frame->name);
    if (label == LCS_ABSENT)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "ignore and onehot leave no column of %s for the label; name fewer",
                        frame->name);
    roles[label] = LCS_COLUMN_LABEL;
    follow_types(binding, roles);
    for (size_t s = 0; s < LCS_SIDES; s++)
        binding->side[s] = column_with(frame, roles, side_roles[s]);
    schema->exact_labels = frame->columns[label].declares_alike;
    schema->open_ended = frame->open_ended;
    if (frame->width > 0)
        return list_columns(binding, roles, error);
    bool from_zero = frame->has_index_zero && lcs_config_is(binding->keys, "first_index", "auto");
    if (from_zero)
        LCS_BINDING_NOTE(binding, "index_from_zero",
                         "there is an index 0, so features count from 0");
    schema->first_index = !from_zero && !lcs_config_is(binding->keys, "first_index", "0");
    schema->features =
        frame->bare_count - (frame->open_ended && frame->bare_count ? schema->first_index : 0);
    return LCS_OK;
}
