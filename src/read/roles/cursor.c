#include "read/roles/cursor.h"

#include <gsl/gsl_sort_ulong.h>

#include "core/decimal.h"
#include "read/amounts.h"
#include "read/field.h"

/* Now that the roles are known, only the columns that are used as numbers speak for the file. */
static void weigh_marks(const lcs_binding *binding) {
    lcs_frame *frame = binding->frame;
    lcs_schema *schema = binding->schema;
    frame->marks = 0;
    for (size_t k = 0; k < schema->column_count; k++) {
        if (lcs_column_is_numeric(schema, &schema->columns[k]) && binding->source[k] != LCS_ABSENT)
            frame->marks |= frame->columns[binding->source[k]].marks;
    }
    if (frame->marks == 0 && schema->decimal_mark && schema->separator == frame->separator)
        frame->marks = schema->decimal_mark == ',' ? LCS_MARK_COMMA : LCS_MARK_POINT;
    unsigned marks = frame->given_mark ? frame->given_mark : frame->marks;
    if (binding->is_test)
        return;
    schema->separator = frame->separator;
    if (marks && marks != LCS_MARK_EITHER)
        schema->decimal_mark = marks == LCS_MARK_COMMA ? ',' : '.';
}

lcs_status lcs_cursor_open(const lcs_binding *binding, lcs_cursor *cursor, lcs_error *error) {
    lcs_frame *frame = binding->frame;
    const lcs_schema *schema = binding->schema;
    size_t columns = frame->width + LCS_SIDES;
    *cursor = (lcs_cursor){binding,
                           frame,
                           .cell = LCS_NEW(&frame->pool, lcs_cell, columns),
                           .active = LCS_NEW(&frame->pool, size_t, schema->column_count),
                           .listed = LCS_NEW(&frame->pool, size_t, columns),
                           .never_zero = LCS_NEW(&frame->pool, size_t, schema->column_count),
                           .feature_in = LCS_NEW(&frame->pool, size_t, columns)};
    LCS_TRY(lcs_pool_check(&frame->pool, error));
    for (size_t c = 0; c < columns; c++) {
        cursor->cell[c] = frame->columns[c].absent;
        cursor->feature_in[c] = LCS_ABSENT;
    }
    for (size_t k = 0; k < schema->column_count; k++) {
        size_t c = binding->source[k];
        if (!lcs_column_is_feature(&schema->columns[k]))
            continue;
        cursor->wants_first_number |= c == 0 && schema->columns[k].role == LCS_COLUMN_NUMBER;
        if (frame->origin && c >= frame->fields)
            cursor->cell[c] = frame->columns[c].absent = LCS_BLANK;
        if (schema->columns[k].role == LCS_COLUMN_NUMBER && frame->columns[c].absent == 0 &&
            !lcs_na_has_number(&frame->na, 0))
            cursor->feature_in[c] = k;
        else
            cursor->never_zero[cursor->never_zero_count++] = k;
    }
    weigh_marks(binding);
    lcs_cursor_rewind(cursor);
    return LCS_OK;
}

void lcs_cursor_rewind(lcs_cursor *cursor) {
    cursor->row = LCS_ABSENT;
    cursor->end = 0;
}

/* Two lists are merged, both of which rise unless a test file has its columns in another order. */
static void find_active(lcs_cursor *cursor) {
    size_t *active = cursor->active, count = 0, next = 0;
    bool rising = true;
    for (size_t i = 0; i < cursor->listed_count; i++) {
        size_t k = cursor->feature_in[cursor->listed[i]];
        if (k == LCS_ABSENT)
            continue;
        while (next < cursor->never_zero_count && cursor->never_zero[next] < k)
            active[count++] = cursor->never_zero[next++];
        rising &= count == 0 || active[count - 1] < k;
        active[count++] = k;
    }
    while (next < cursor->never_zero_count)
        active[count++] = cursor->never_zero[next++];
    if (!rising)
        gsl_sort_ulong(active, 1, count);
    cursor->active_count = count;
}

bool lcs_cursor_next(lcs_cursor *cursor) {
    const lcs_frame *frame = cursor->frame;
    const lcs_matrix *cells = &frame->cells;
    if (++cursor->row >= cells->rows)
        return false;
    for (size_t i = 0; i < cursor->listed_count; i++)
        cursor->cell[cursor->listed[i]] = frame->columns[cursor->listed[i]].absent;
    size_t k = cursor->end, count = 0;
    cursor->end = cells->end[cursor->row];
    for (; k < cursor->end && cells->index[k] < frame->width + LCS_SIDES; k++)
        cursor->cell[cursor->listed[count++] = cells->index[k]] = cells->values[k];
    cursor->bare = k;
    for (size_t s = 0; frame->origin && s < LCS_SIDES; s++) {
        size_t c = cursor->binding->side[s];
        if (c < frame->width && c >= frame->origin[cursor->row].fields)
            cursor->cell[cursor->listed[count++] = c] = LCS_BLANK;
    }
    cursor->listed_count = count;
    find_active(cursor);
    return true;
}

bool lcs_cursor_may_be_gap(const lcs_cursor *cursor, size_t column) {
    const lcs_binding *binding = cursor->binding;
    lcs_cell cell = cursor->cell[column];
    bool is_label = column == binding->side[LCS_SIDE_LABEL];
    bool is_gap = lcs_frame_is_gap(cursor->frame, cursor->row, column, cell);
    if (is_label && binding->schema->numeric_targets)
        return is_gap || (column >= cursor->frame->width && isnan(cell) &&
                          lcs_span_is_missing(lcs_cursor_text(cursor, column)));
    /* Where 0 or -1 marks a missing feature, it is still a class, or a weight. */
    if (!is_gap || !(is_label || column == binding->side[LCS_SIDE_WEIGHT]))
        return is_gap;
    lcs_csv_number number = lcs_csv_number_read(lcs_cursor_text(cursor, column));
    return !number.marks || fabs(number.with_point) > 1;
}

static bool lacks_side(const lcs_cursor *cursor, size_t side) {
    const lcs_binding *binding = cursor->binding;
    size_t c = binding->side[side];
    bool optional =
        binding->labels_optional || (side == LCS_SIDE_GROUP && c >= cursor->frame->width);
    return c != LCS_ABSENT && !optional && lcs_cursor_is_gap(cursor, c);
}

static bool lacks_time(const lcs_cursor *cursor) {
    return cursor->binding->order != LCS_ABSENT &&
           lcs_cursor_is_gap(cursor, cursor->binding->order);
}

size_t lcs_cursor_find_gap(const lcs_cursor *cursor) {
    const lcs_matrix *cells = &cursor->frame->cells;
    for (size_t i = 0; i < cursor->active_count; i++)
        if (lcs_cursor_is_gap(cursor, cursor->binding->source[cursor->active[i]]))
            return cursor->binding->source[cursor->active[i]];
    for (size_t k = cursor->bare; cells->has_gaps && k < cursor->end; k++)
        if (isnan(cells->values[k]))
            return cells->index[k];
    for (size_t s = 0; s < LCS_SIDES; s++)
        if (lacks_side(cursor, s))
            return cursor->binding->side[s];
    return lacks_time(cursor) ? cursor->binding->order : LCS_ABSENT;
}

static double declared_number(const lcs_cursor *cursor, size_t column) {
    lcs_span text = lcs_cursor_text(cursor, column);
    double number;
    const char *end = lcs_decimal_scan(text.text, cursor->frame->width ? '.' : ',', &number);
    return end == text.text + text.length ? number : NAN;
}

lcs_row_state lcs_cursor_state(const lcs_cursor *cursor) {
    const lcs_frame *frame = cursor->frame;
    size_t weight = cursor->binding->side[LCS_SIDE_WEIGHT];
    if (isnan(cursor->cell[0]) && !frame->columns->declared && cursor->wants_first_number &&
        !lcs_cell_is_doubtful(cursor->cell[0]) &&
        strncmp(lcs_cursor_text(cursor, 0).text, "# ", 2) == 0)
        return LCS_ROW_COMMENT;
    if (frame->origin && frame->origin[cursor->row].fields < frame->fields)
        return LCS_ROW_CUT_SHORT;
    if (weight != LCS_ABSENT &&
        (cursor->cell[weight] == 0 ||
         (isnan(cursor->cell[weight]) && declared_number(cursor, weight) == 0)))
        return LCS_ROW_WEIGHTLESS;
    if (lacks_side(cursor, LCS_SIDE_LABEL) || lacks_time(cursor))
        return LCS_ROW_UNLABELLED;
    bool complete = cursor->binding->schema->missing == LCS_MISSING_IMPUTE
                        ? !lacks_side(cursor, LCS_SIDE_WEIGHT)
                        : lcs_cursor_find_gap(cursor) == LCS_ABSENT;
    return complete ? LCS_ROW_USABLE : LCS_ROW_INCOMPLETE;
}

static lcs_status fail_on_text(const lcs_cursor *cursor, size_t column, lcs_error *error) {
    const lcs_frame *frame = cursor->frame;
    const lcs_binding *binding = cursor->binding;
    lcs_span field = lcs_cursor_text(cursor, column);
    if (frame->columns[column].type == LCS_FEATURE_TIME || column == binding->order)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "%s holds '%.*s', which is no time like the others; write it as in "
                        "2024-01-31 09:30, or list it in na if it marks a missing value",
                        lcs_frame_title(frame, column).text, LCS_SHOWN(field));
    const char *remedy =
        lcs_csv_number_read(field).marks && frame->given_mark ? "correct it, or change decimal"
        : binding->is_test || column == binding->side[LCS_SIDE_WEIGHT]
            ? "correct it, or remove the row"
        : column == binding->side[LCS_SIDE_LABEL]
            ? "task is regression, so correct it, or set label to another column"
        : frame->columns[column].has_numbers
            ? "correct it, or list it in na if it marks a missing value, or add the column to "
              "onehot (a feature for each value) or to ignore"
            : "add the column to onehot (a feature for each value), to text (word counts) or to "
              "ignore, or set label to "
              "it if it holds the classes";
    bool top = !frame->named && frame->separator && cursor->row == 0;
    return LCS_FAIL(error, LCS_BAD_INPUT, "%s holds '%.*s', which is not a finite number; %s%s",
                    lcs_frame_title(frame, column).text, LCS_SHOWN(field), remedy,
                    top ? ". If this line names the columns, set header=true" : "");
}

lcs_status lcs_cursor_number(lcs_cursor *cursor, size_t column, double *number, lcs_error *error) {
    const lcs_frame *frame = cursor->frame;
    lcs_cell cell = *number = cursor->cell[column];
    if (!lcs_cell_is_doubtful(cell)) {
        if (isnan(cell) && frame->columns[column].declared)
            *number = declared_number(cursor, column);
        return isnan(*number) ? fail_on_text(cursor, column, error) : LCS_OK;
    }
    unsigned mark = lcs_frame_mark(frame, column, cell);
    *number = lcs_cell_number(cell, mark);
    bool is_plain = fabs(*number) < 1000;
    if (frame->columns[column].notation)
        *number = lcs_amount_value(lcs_cursor_text(cursor, column), *number);
    if (mark && (cursor->noted_grouping || is_plain))
        return LCS_OK;
    lcs_span field = lcs_cursor_text(cursor, column);
    if (!mark)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "%s holds '%.*s', which may be %.15g or %.15g; set decimal=point or "
                        "decimal=comma",
                        lcs_frame_title(frame, column).text, LCS_SHOWN(field),
                        lcs_cell_number(cell, LCS_MARK_POINT),
                        lcs_cell_number(cell, LCS_MARK_COMMA));
    LCS_BINDING_NOTE(cursor->binding, "digit_grouping",
                     "'%.*s' %s is read as %.15g; set decimal if that is wrong", LCS_SHOWN(field),
                     lcs_frame_place(frame, cursor->row).text, *number);
    cursor->noted_grouping = true;
    return LCS_OK;
}
