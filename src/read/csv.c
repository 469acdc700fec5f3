/* CSV and its kin. */
#include "core/decimal.h"
#include "read/csv_layout.h"
#include "read/field.h"

enum {
    VOTES = 20 /* lines enough to outvote a title and a header */
};

typedef struct {
    lcs_reader *reader;
    lcs_csv_layout layout;
    lcs_csv_record record;
    lcs_text scratch;
    bool noted_comment, noted_header;
} csv_file;

static bool starts_pair(const char *at) {
    size_t digits = strspn(at, "0123456789");
    return (digits > 0 && at[digits] == ':') || strncmp(at, "qid:", 4) == 0;
}

static bool has_colon(const char *token) {
    return token[strcspn(token, ": \t\n#")] == ':';
}

static const char *next_token(const char *token) {
    token += strcspn(token, " \t\n#");
    return token + strspn(token, " \t");
}

/* A number, a list of whole ones, or a word; but no date, and no row of CSV up to a space. */
static bool could_be_label(const char *token) {
    size_t length = strcspn(token, " \t\n#"), sign = *token == '-' || *token == '+';
    const char *end = lcs_decimal_scan(token, '.', &(double){0});
    return end ? end == token + length || sign + strspn(token + sign, "0123456789,") == length
               : strcspn(token, ",;|\" \t\n#") == length;
}

/* +1 for CSV, -1 for LIBSVM text, 0 for a line that could be either. */
static int vote(const char *line) {
    line += strspn(line, " \t");
    const char *second = next_token(line);
    bool separated = strcspn(line, ",;|\" \t\n#") < strcspn(line, " \t\n#");
    if (*second == '\n' || *second == '#')
        return separated ? !starts_pair(line) : -starts_pair(line);
    if (!(could_be_label(line) || starts_pair(line)) || !has_colon(second))
        return 1;
    /* Between tabs, a time of day looks like a pair. */
    for (const char *token = second; second[-1] == '\t' && *token != '\n' && *token != '#';
         token = next_token(token))
        if (!has_colon(token))
            return 1;
    return -1;
}

static lcs_status recognise(lcs_reader *reader, bool *recognised, lcs_error *error) {
    int votes = 0, balance = 0;
    *recognised = reader->trained && reader->trained->columns;
    for (size_t at = 0; votes < VOTES;) {
        const char *line;
        LCS_TRY(lcs_reader_peek(reader, &at, &line, error));
        if (!line)
            break;
        int cast = vote(line);
        /* Ids such as #12 make every row look like a comment. */
        *recognised |= line[0] == '#' && line[1] > ' ' && vote(line + 1) > 0;
        votes += cast != 0;
        balance += cast;
    }
    *recognised = votes > 0 ? balance > 0 : *recognised;
    return LCS_OK;
}

/* A row may start with a # too, as in the id #12. After "# " it must have the table's fields: as
 * many, and no word where a number is due. Whether one is due in the first is up to its role. */
static bool is_comment(csv_file *csv) {
    const lcs_csv_record *record = &csv->record;
    const lcs_frame *frame = csv->reader->frame;
    if (*record->start.at != '#')
        return false;
    if (record->start.at[1] != ' ')
        return record->count == 1 && frame->width > 1;
    if (record->count < frame->width || record->width > frame->width)
        return true;
    for (size_t c = 1; c < frame->width; c++) {
        if (!csv->layout.numeric[c] || lcs_csv_number_read(record->field[c]).marks ||
            lcs_frame_word_is_gap(frame, c, record->field[c]))
            continue;
        if (!csv->noted_comment)
            lcs_note(csv->reader->notes, "comment_skipped", frame->name,
                     "line %zu is taken as a comment, as %s has no number there",
                     record->start.line, lcs_frame_title(frame, c).text);
        csv->noted_comment = true;
        return true;
    }
    return false;
}

/* Files that were joined bring their headers along. */
static bool repeats_header(csv_file *csv) {
    lcs_span header = csv->layout.header;
    if (header.length == 0 || strncmp(csv->record.start.at, header.text, header.length) != 0)
        return false;
    if (!csv->noted_header)
        lcs_note(csv->reader->notes, "header_repeated", csv->reader->frame->name,
                 "line %zu repeats the header; such lines are left out", csv->record.start.line);
    return csv->noted_header = true;
}

static lcs_status add_row(csv_file *csv, lcs_error *error) {
    const lcs_csv_record *record = &csv->record;
    lcs_frame *frame = csv->reader->frame;
    if (record->width > frame->width)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "the row has %zu fields, but the %s has %zu; put quotes around a field "
                        "that holds the separator, or set separator",
                        record->width, frame->named ? "header" : "first row", frame->width);
    size_t count = LCS_MIN(record->count, frame->width);
    const lcs_row_origin origin = {(size_t)(record->start.at - csv->reader->lines.buffer.data),
                                   (uint32_t)record->start.line, (uint32_t)count};
    LCS_TRY(lcs_frame_start_row(frame, record->count, &origin, error));
    for (size_t c = 0; c < count; c++) {
        lcs_cell cell;
        if (!lcs_field_to_number(frame, c, record->field[c], &cell))
            cell = lcs_frame_word(frame, c, lcs_csv_text(record->field[c], &csv->scratch));
        lcs_frame_put(frame, c, cell);
    }
    lcs_frame_end_row(frame);
    frame->fields = LCS_MAX(frame->fields, record->width);
    return LCS_OK;
}

/* The record has room for any row, and each was scanned once, so this cannot fail. */
static lcs_span spell(void *file, size_t row, size_t column) {
    csv_file *csv = file;
    lcs_csv_cursor cursor = csv->layout.body;
    cursor.at = csv->reader->lines.buffer.data + csv->reader->frame->origin[row].offset;
    lcs_error unused;
    if (csv->record.start.at != cursor.at && lcs_csv_next(&cursor, &csv->record, &unused) != LCS_OK)
        return lcs_span_of("");
    return lcs_csv_text(lcs_csv_field(&csv->record, column), &csv->scratch);
}

static void release(void *file) {
    lcs_csv_record_free(&((csv_file *)file)->record);
    lcs_text_free(&((csv_file *)file)->scratch);
}

static lcs_status read_rows(lcs_reader *reader, lcs_error *error) {
    lcs_frame *frame = reader->frame;
    csv_file *csv = frame->file = LCS_NEW(&frame->pool, csv_file, 1);
    LCS_TRY(lcs_pool_check(&frame->pool, error));
    csv->reader = reader;
    lcs_pool_on_free(&frame->pool, release, csv);
    frame->spell = spell;
    LCS_TRY(lcs_lines_extend_to_end(&reader->lines, error));
    LCS_TRY(lcs_csv_find_layout(reader, &csv->layout, error));
    frame->separator = csv->layout.body.separator;
    for (lcs_csv_cursor cursor = csv->layout.body;;) {
        lcs_status status = lcs_csv_next(&cursor, &csv->record, error);
        if (status == LCS_OK && (csv->record.count == 0 || !csv->layout.numeric))
            return csv->scratch.failed ? lcs_out_of_memory(error) : LCS_OK;
        if (status == LCS_OK && !repeats_header(csv) && !is_comment(csv))
            status = add_row(csv, error);
        LCS_TRY(lcs_reader_blame(reader, csv->record.start.line, status, error));
    }
}

const lcs_format lcs_csv_format = {
    .name = "csv", .title = "CSV", .recognise = recognise, .read = read_rows};
