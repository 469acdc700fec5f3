/* Reads the rows of a table of curves, and refuses what has more than one reading. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/import/curve_table.h"
#include "core/number.h"
#include "read/field.h"
#include "read/format.h"

static lcs_span field_at(const lcs_curve_table *table, size_t column) {
    return lcs_csv_field(&table->record, column);
}

/* Export puts an apostrophe before a text that a spreadsheet would run. */
static lcs_span text_at(lcs_curve_table *table, size_t column) {
    lcs_span text = lcs_csv_text(field_at(table, column), &table->scratch);
    bool guarded = table->exported && text.length > 1 && *text.text == '\'' &&
                   strchr("=+-@\t\r\n ", text.text[1]);
    return (lcs_span){text.text + guarded, text.length - guarded};
}

const char *lcs_curve_table_text(lcs_curve_table *table, size_t column) {
    lcs_span text = text_at(table, column);
    const char *kept = lcs_pool_printf(&table->pool, "%.*s", (int)text.length, text.text);
    return kept ? kept : "";
}

static bool ends_in_percent(lcs_span field) {
    return field.length > 0 && field.text[field.length - 1] == '%';
}

static lcs_csv_number number_in(lcs_span field) {
    if (lcs_span_is_word(field, "true") || lcs_span_is_word(field, "false"))
        return (lcs_csv_number){0};
    return lcs_csv_number_read(
        lcs_span_trimmed(field.text, field.text + field.length - ends_in_percent(field)));
}

double lcs_curve_table_number(const lcs_curve_table *table, size_t column) {
    lcs_csv_number number = number_in(field_at(table, column));
    unsigned mark = number.marks == LCS_MARK_EITHER ? table->decimal_mark : number.marks;
    return !mark ? NAN : mark == LCS_MARK_COMMA ? number.with_comma : number.with_point;
}

typedef lcs_status row_visitor(lcs_curve_table *table, lcs_error *error);

static lcs_status visit_rows(lcs_curve_table *table, row_visitor *visit, lcs_error *error) {
    for (lcs_csv_cursor cursor = table->body;;) {
        lcs_status status = lcs_csv_next(&cursor, &table->record, error);
        if (status == LCS_OK && table->record.count == 0)
            return LCS_OK;
        status = status == LCS_OK ? visit(table, error) : status;
        if (status != LCS_OK) {
            lcs_error_prefix(error, "line %zu: ", table->record.start.line);
            return status;
        }
    }
}

/* A number such as 0,85 proves the mark, and so settles one such as 1,024. */
static lcs_status learn_mark(lcs_curve_table *table, lcs_error *error) {
    (void)error;
    for (size_t i = 0; !table->decimal_mark && i < table->value_count; i++)
        table->decimal_mark =
            number_in(field_at(table, table->values[i].column)).marks % LCS_MARK_EITHER;
    return LCS_OK;
}

static lcs_status fail_on_field(const lcs_curve_table *table, size_t column, const char *wanted,
                                lcs_error *error) {
    return LCS_FAIL(error, LCS_BAD_INPUT, "'%s' is '%.*s', and must be %s", table->headers[column],
                    LCS_SHOWN(field_at(table, column)), wanted);
}

static bool is_whole(double number, double least) {
    return number == floor(number) && number >= least && number <= LCS_MAX_WHOLE;
}

static lcs_status read_place(lcs_curve_table *table, lcs_curve_row *row, lcs_error *error) {
    const size_t *field = table->field;
    double size = lcs_curve_table_number(table, field[LCS_FIELD_SIZE]);
    if (!is_whole(size, 1) || ends_in_percent(field_at(table, field[LCS_FIELD_SIZE])))
        return fail_on_field(table, field[LCS_FIELD_SIZE],
                             "a whole number of training rows, and no share of them", error);
    row->size = (int64_t)size;
    double shuffle = field[LCS_FIELD_SHUFFLE] == LCS_ABSENT
                         ? 0
                         : lcs_curve_table_number(table, field[LCS_FIELD_SHUFFLE]);
    if (!is_whole(shuffle, 0))
        return fail_on_field(table, field[LCS_FIELD_SHUFFLE], "a whole number", error);
    row->shuffle = (int64_t)shuffle;
    for (size_t f = LCS_FIELD_SOURCE; f <= LCS_FIELD_SEED; f++)
        if (field[f] != LCS_ABSENT && field_at(table, field[f]).length == 0)
            return fail_on_field(table, field[f], "filled in on every row", error);
    double seed = field[LCS_FIELD_SEED] == LCS_ABSENT
                      ? 0
                      : lcs_curve_table_number(table, field[LCS_FIELD_SEED]);
    row->seed =
        is_whole(seed, 0)
            ? (int64_t)seed
            : -1 - (int64_t)lcs_names_add(&table->seed_words, text_at(table, field[LCS_FIELD_SEED]),
                                          &table->pool);
    return LCS_OK;
}

/* Keeps the further columns of the record at hand, and adds to the learner's label. */
static void read_further(lcs_curve_table *table, lcs_text *label) {
    for (size_t i = 0; i < table->further_count; i++) {
        lcs_further_column *own = &table->further[i];
        double number = own->key ? lcs_curve_table_number(table, own->column) : 0;
        lcs_short_text digits;
        snprintf(digits.text, sizeof digits.text, "%.12g", number);
        lcs_span text = isnan(number) ? lcs_csv_text(lcs_csv_field(&table->record, own->column),
                                                     &table->scratch)
                                      : lcs_span_of(digits.text);
        size_t level = lcs_names_add(&own->levels, text, &table->pool);
        lcs_text_append(&table->levels, (const char *)&level, sizeof level);
        if (own->in_label && text.length > 0)
            lcs_text_printf(label, " %s=%.*s", own->key, (int)text.length, text.text);
    }
}

static size_t label_number(lcs_curve_table *table, int axis) {
    const char *slash = strrchr(table->path, '/');
    size_t column = table->field[LCS_FIELD_SOURCE + axis], known = table->labels[axis].count;
    lcs_span label = column != LCS_ABSENT ? text_at(table, column)
                                          : lcs_span_of(axis    ? LCS_UNNAMED_LEARNER
                                                        : slash ? slash + 1
                                                                : table->path);
    lcs_text whole = {0};
    lcs_text_append(&whole, label.text, label.length);
    if (axis == 1)
        read_further(table, &whole);
    size_t number = lcs_names_add(&table->labels[axis],
                                  (lcs_span){lcs_text_string(&whole), whole.length}, &table->pool);
    table->pool.failed |= whole.failed;
    lcs_text_free(&whole);
    if (number == known)
        lcs_text_append(&table->first_rows[axis], (const char *)&table->record.start,
                        sizeof(lcs_csv_cursor));
    return number;
}

static void read_state(lcs_curve_table *table, lcs_curve_row *row) {
    row->status = LCS_CELL_DONE;
    for (uint8_t status = 0; table->exported && status < LCS_CELL_STATUSES; status++)
        if (lcs_span_is_word(field_at(table, table->field[LCS_FIELD_STATE]),
                             lcs_cell_status_name(status)))
            row->status = status;
    for (uint8_t reason = 0; row->status == LCS_CELL_FAILED && reason < LCS_REASONS; reason++)
        if (lcs_span_is_word(field_at(table, table->field[LCS_FIELD_REASON]),
                             lcs_reason_text(reason)))
            row->reason = reason;
}

static lcs_status read_value(lcs_curve_table *table, lcs_value_column *own, double *value,
                             lcs_error *error) {
    lcs_span field = field_at(table, own->column);
    *value = lcs_curve_table_number(table, own->column);
    if (table->exported && (lcs_span_is_word(field, "inf") || lcs_span_is_word(field, "-inf")))
        *value = *field.text == '-' ? -INFINITY : INFINITY;
    if (isnan(*value))
        return lcs_span_is_missing(field)
                   ? LCS_OK
                   : fail_on_field(table, own->column, "a number or empty", error);
    own->percent |= ends_in_percent(field);
    own->filled = true;
    return LCS_OK;
}

static lcs_status read_row(lcs_curve_table *table, lcs_error *error) {
    if (*table->record.start.at == '#' && table->record.count < table->width)
        return LCS_OK;
    if (table->record.width > table->width)
        return LCS_FAIL(
            error, LCS_BAD_INPUT,
            "it has %zu fields, and the header %zu; quote a field that holds the separator",
            table->record.width, table->width);
    size_t size_column = table->field[LCS_FIELD_SIZE];
    if (lcs_span_is_word(field_at(table, size_column), table->headers[size_column]))
        return LCS_OK; /* the header again, as where files were joined */
    lcs_curve_row row = {.line = table->record.start.line,
                         .values = table->numbers.length / sizeof(double)};
    LCS_TRY(read_place(table, &row, error));
    read_state(table, &row);
    bool any =
        row.status == LCS_CELL_FAILED || (table->exported && lcs_cell_has_result(row.status));
    for (size_t i = 0; i < table->value_count; i++) {
        double value;
        LCS_TRY(read_value(table, &table->values[i], &value, error));
        lcs_text_append(&table->numbers, (const char *)&value, sizeof value);
        any |= !isnan(value);
    }
    if (!any) {
        table->numbers.length = row.values * sizeof(double);
        table->empty_rows += row.status != LCS_CELL_SKIPPED;
        return LCS_OK;
    }
    row.source = label_number(table, 0);
    row.learner = label_number(table, 1);
    lcs_text_append(&table->rows, (const char *)&row, sizeof row);
    return lcs_pool_check(&table->pool, error);
}

static int by_cell(const lcs_curve_row *a, const lcs_curve_row *b) {
    const int64_t keys[][2] = {{(int64_t)a->source, (int64_t)b->source},
                               {(int64_t)a->learner, (int64_t)b->learner},
                               {a->seed, b->seed},
                               {a->shuffle, b->shuffle},
                               {a->size, b->size}};
    for (size_t k = 0; k < LCS_LENGTH(keys); k++)
        if (keys[k][0] != keys[k][1])
            return keys[k][0] < keys[k][1] ? -1 : 1;
    return 0;
}

static int by_cell_and_line(const void *first, const void *second) {
    const lcs_curve_row *a = first, *b = second;
    int order = by_cell(a, b);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static bool same_values(const lcs_curve_table *table, const lcs_curve_row *a,
                        const lcs_curve_row *b) {
    return !memcmp(lcs_curve_row_values(table, a), lcs_curve_row_values(table, b),
                   table->value_count * sizeof(double));
}

/* Sorts the rows. True if two of one cell differ, and a new key in the labels parts them. */
static bool found_key(lcs_curve_table *table) {
    size_t count;
    lcs_curve_row *rows = lcs_curve_table_rows(table, &count);
    qsort(rows, count, sizeof *rows, by_cell_and_line);
    for (const lcs_curve_row *row = rows + 1; row < rows + count; row++)
        if (by_cell(row - 1, row) == 0 && !same_values(table, row - 1, row))
            return lcs_curve_table_tell_apart(table, row - 1, row);
    return false;
}

static lcs_status drop_repeats(lcs_curve_table *table, lcs_error *error) {
    size_t count, kept = 1;
    lcs_curve_row *rows = lcs_curve_table_rows(table, &count);
    for (size_t i = 1; i < count; i++) {
        const lcs_curve_row *last = &rows[kept - 1];
        if (by_cell(last, &rows[i]) != 0)
            rows[kept++] = rows[i];
        else if (!same_values(table, last, &rows[i]))
            return LCS_FAIL(
                error, LCS_BAD_INPUT,
                "lines %zu and %zu give different results for '%.200s' on '%.200s' at size %lld. "
                "Rows are told apart by the columns source, learner and seed; add the one that is "
                "lacking, or name it, as in --column seed=HEADER or --key HEADER%s%.500s",
                last->line, rows[i].line, table->labels[1].name[last->learner],
                table->labels[0].name[last->source], (long long)last->size,
                table->ignored.length ? ". Not used now: " : "", lcs_text_string(&table->ignored));
    }
    if (kept < count)
        lcs_note(table->notes, "repeated_rows", NULL,
                 "%zu rows repeat an earlier one exactly, and count once", count - kept);
    table->rows.length = kept * sizeof *rows;
    return LCS_OK;
}

/* No curve of a score stays within 1%, so one that does, among percentages, is in fractions. */
static lcs_status check_one_unit(const lcs_curve_table *table, size_t value, lcs_error *error) {
    size_t count;
    const lcs_curve_row *rows = lcs_curve_table_rows(table, &count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        double most = 0;
        for (; end < count && rows[end].source == rows[first].source &&
               rows[end].learner == rows[first].learner && rows[end].seed == rows[first].seed;
             end++)
            most = fmax(most, lcs_curve_row_values(table, &rows[end])[value]);
        if (most > 0 && most <= 1)
            return LCS_FAIL(error, LCS_BAD_INPUT,
                            "'%s' has percentages, but the curve on line %zu never passes 1, so it "
                            "seems to be in fractions. Give the column one unit; if all are "
                            "percentages, add %% to its header",
                            table->headers[table->values[value].column], rows[first].line);
    }
    return LCS_OK;
}

/* Most numbers above 1 make a column one of percentages; a few are more likely slips. */
static lcs_status find_unit(lcs_curve_table *table, size_t value, lcs_error *error) {
    lcs_value_column *own = &table->values[value];
    const char *header = table->headers[own->column];
    if (own->scale_of != LCS_ABSENT) {
        own->percent |= table->values[own->scale_of].percent;
        return LCS_OK;
    }
    size_t count, above = 0, filled = 0, line = 0;
    const lcs_curve_row *rows = lcs_curve_table_rows(table, &count);
    for (size_t i = 0; i < count; i++) {
        double number = lcs_curve_row_values(table, &rows[i])[value];
        filled += number > 0;
        if (number > 1 + 1e-9 && above++ == 0)
            line = rows[i].line;
    }
    if (above > 0 && !strchr(header, '%') && !own->percent && 2 * above < filled)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "line %zu: '%s' is above 1, where most rows have fractions. Give the "
                        "column one unit; if all are percentages, add %% to its header",
                        line, header);
    if (above > 0 && !own->percent)
        lcs_note(table->notes, "percentages", NULL,
                 "'%s' is read as percentages, since it has numbers above 1", header);
    own->percent |= above > 0;
    return own->percent && !strchr(header, '%') && !own->complement
               ? check_one_unit(table, value, error)
               : LCS_OK;
}

static lcs_status convert(lcs_curve_table *table, size_t value, lcs_error *error) {
    const lcs_value_column *own = &table->values[value];
    const lcs_legend *legend = &table->catalog.variables[own->variable].legend;
    bool fraction = legend->unit == LCS_UNIT_FRACTION;
    bool bounded = legend->range.lowest < legend->range.highest;
    double least = fraction ? 0 : bounded ? legend->range.lowest : -INFINITY;
    double most = fraction ? 1 : bounded ? legend->range.highest : INFINITY;
    if (fraction)
        LCS_TRY(find_unit(table, value, error));
    size_t count;
    const lcs_curve_row *rows = lcs_curve_table_rows(table, &count);
    for (size_t i = 0; i < count; i++) {
        double *number = lcs_curve_row_values(table, &rows[i]) + value, written = *number;
        *number /= own->percent ? 100 : 1;
        if (*number < least || *number > most + 1e-9)
            return LCS_FAIL(error, LCS_BAD_INPUT,
                            "line %zu: '%s' is %g, which is %s %g%s; correct it, or leave it empty",
                            rows[i].line, table->headers[own->column], written,
                            *number < least ? "below" : "above",
                            *number < least ? least
                            : fraction      ? 100
                                            : most,
                            fraction && *number > most ? "%" : "");
        *number = *number > most ? most : *number;
        *number = own->complement ? 1 - *number : *number;
    }
    return LCS_OK;
}

lcs_status lcs_curve_table_read_rows(lcs_curve_table *table, lcs_error *error) {
    LCS_TRY(visit_rows(table, learn_mark, error));
    if (!table->decimal_mark)
        table->decimal_mark = table->body.separator == ';' ? LCS_MARK_COMMA : LCS_MARK_POINT;
    do {
        table->rows.length = table->numbers.length = table->levels.length = 0;
        table->first_rows[1].length = table->empty_rows = 0;
        table->labels[1] = (lcs_names){0};
        LCS_TRY(visit_rows(table, read_row, error));
        if (table->rows.failed || table->numbers.failed || table->first_rows[0].failed ||
            table->first_rows[1].failed || table->scratch.failed || table->levels.failed)
            return lcs_out_of_memory(error);
        if (table->rows.length == 0)
            return LCS_FAIL(error, LCS_BAD_INPUT, "no row below the header has a result");
    } while (found_key(table));
    if (table->empty_rows > 0)
        lcs_note(table->notes, "rows_dropped", NULL, "%zu rows have no result, and are left out",
                 table->empty_rows);
    LCS_TRY(drop_repeats(table, error));
    lcs_curve_table_place_keys(table);
    for (size_t i = 0; i < table->value_count; i++)
        LCS_TRY(convert(table, i, error));
    return LCS_OK;
}
