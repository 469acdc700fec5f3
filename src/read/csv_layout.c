/* Finds the separator, the header and the first row of data, from the first records. The last
 * third of those is taken to be data, and shows which columns hold numbers. */
#include "read/csv_layout.h"

#include "read/amounts.h"
#include "read/field.h"

enum {
    SAMPLE_RECORDS = 120, /* enough to see past a preamble */
    FEWEST_RECORDS = 12,
    FEWEST_BELOW = 5,      /* a row of units */
    SAMPLE_BYTES = 1 << 20 /* bounds the time spent on very wide rows */
};

typedef struct {
    lcs_csv_record record[SAMPLE_RECORDS];
    size_t count, typical; /* the records from `typical` on are taken to be data */
    size_t filled, width;  /* the most that those have */
    bool *numeric;         /* for each column */
    bool has_numbers, has_fractions;
    lcs_text scratch;
} sample;

/* A fault ends the sample. It is met again, and reported, when the whole text is read. */
static void take_sample(const char *text, char separator, sample *s) {
    lcs_csv_cursor cursor = {text, 1, separator};
    lcs_error unused;
    for (s->count = 0; s->count < SAMPLE_RECORDS; s->count++) {
        lcs_csv_record *record = &s->record[s->count];
        bool enough = s->count >= FEWEST_RECORDS && cursor.at - text > SAMPLE_BYTES;
        if (enough || lcs_csv_next(&cursor, record, &unused) != LCS_OK || record->count == 0)
            break;
    }
    s->typical = s->count - (s->count + 2) / 3;
}

static bool is_number(lcs_span field) {
    return lcs_csv_number_read(field).marks;
}

/* 0 unless the separator splits most rows; the more of their text it makes numbers, the higher. */
static size_t merit(const sample *s) {
    size_t split = 0, numeric_bytes = 0;
    for (size_t r = s->count / 3; r < s->count; r++) {
        const lcs_csv_record *record = &s->record[r];
        split += record->count > 1;
        for (size_t c = 0; c < record->count; c++)
            numeric_bytes += is_number(record->field[c]) || lcs_is_amount(record->field[c])
                                 ? record->field[c].length
                                 : 0;
    }
    return 2 * split >= s->count - s->count / 3 && split > 0 ? 1 + numeric_bytes : 0;
}

static char choose_separator(const lcs_config *keys, const char *text, sample *s) {
    static const char separators[] = "\t;|, ";
    static const char *const names[] = {"tab", "semicolon", "bar", "comma", "space"};
    for (size_t i = 0; i < LCS_LENGTH(names); i++)
        if (lcs_config_is(keys, "separator", names[i]))
            return separators[i];
    char best = ',';
    size_t most = 0;
    for (const char *separator = separators; *separator; separator++) {
        if (*separator == ' ' && most > 0)
            break;
        take_sample(text, *separator, s);
        size_t own = merit(s);
        if (own > most) {
            most = own;
            best = *separator;
        }
    }
    return best;
}

static lcs_status profile_columns(sample *s, lcs_pool *pool, lcs_error *error) {
    for (size_t r = s->typical; r < s->count; r++) {
        s->filled = LCS_MAX(s->filled, s->record[r].filled);
        s->width = LCS_MAX(s->width, s->record[r].width);
    }
    s->numeric = LCS_NEW(pool, bool, s->width);
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t c = 0; c < s->width; c++) {
        size_t numbers = 0, words = 0;
        for (size_t r = s->typical; r < s->count; r++) {
            lcs_span field = lcs_csv_field(&s->record[r], c);
            unsigned marks = lcs_csv_number_read(field).marks;
            numbers += marks != 0;
            words += !marks && !lcs_span_is_missing(field);
            s->has_fractions |= marks && marks != LCS_MARK_EITHER;
        }
        s->numeric[c] = numbers > 0 && numbers >= words;
        s->has_numbers |= s->numeric[c];
    }
    return LCS_OK;
}

static bool recurs_below(const sample *s, size_t r, size_t c) {
    for (size_t later = r + 1; later < s->count; later++)
        if (lcs_span_equal(s->record[r].field[c], lcs_csv_field(&s->record[later], c)))
            return true;
    return false;
}

/* What a record has in common with the data below it. */
typedef struct {
    size_t numbers, words; /* in the columns that hold numbers */
    size_t counting;       /* numbers that run 0, 1, 2 from the first */
    bool recurs;           /* a word of it stands lower in its column too */
    bool names_label;
} likeness;

static likeness compare_with_data(const lcs_reader *reader, const sample *s, size_t r) {
    const char *const headers[] = {LCS_LABEL_HEADERS, lcs_reader_key(reader, "label"), NULL};
    likeness like = {0};
    for (size_t c = 0; c < s->record[r].count; c++) {
        lcs_span field = s->record[r].field[c];
        lcs_csv_number number = lcs_csv_number_read(field);
        bool numeric = c < s->width && s->numeric[c];
        if (number.marks) {
            like.counting += strspn(field.text, "0123456789") == field.length &&
                             number.with_point == (double)like.numbers;
            like.numbers += numeric || like.counting > like.numbers;
        } else if (!lcs_span_is_missing(field)) {
            bool recurs = !numeric && recurs_below(s, r, c);
            like.words += numeric;
            like.recurs |= recurs;
            like.names_label |= !recurs && lcs_span_is_among(field, headers);
        }
    }
    return like;
}

/* Whether a record of a test file starts like the training file's header, which settles a header
 * of numbers. */
static bool repeats_training_header(const lcs_schema *schema, const lcs_csv_record *record) {
    size_t next = 0, found = 0;
    for (size_t k = 0; schema && schema->named && k < schema->column_count; k++) {
        const lcs_data_column *column = &schema->columns[k];
        if (lcs_span_is_word(lcs_csv_field(record, next), column->name))
            next++, found += *column->name != '\0';
        else if (lcs_column_is_feature(column))
            return false;
    }
    return found > 1;
}

static bool names_first_feature(const lcs_schema *schema, const lcs_csv_record *record) {
    if (!schema)
        return false;
    size_t k = 0;
    while (k < schema->column_count && lcs_column_is_feature(&schema->columns[k]) == 0)
        k++;
    for (size_t c = 0; k < schema->column_count && c < record->count; c++)
        if (*schema->columns[k].name && lcs_span_is_word(record->field[c], schema->columns[k].name))
            return true;
    return false;
}

/* Such a row could be data, unless its last number, the likely label, never comes again. */
static bool counts_from_one(const sample *s, size_t r) {
    const lcs_csv_record *record = &s->record[r];
    bool counts = r == 0 && record->count > 2 && s->has_fractions && s->count >= FEWEST_RECORDS;
    for (size_t c = 0; counts && c < record->count; c++)
        counts = strspn(record->field[c].text, "0123456789") == record->field[c].length &&
                 lcs_csv_number_read(record->field[c]).with_point == (double)c + 1;
    return counts && !recurs_below(s, r, record->count - 1);
}

typedef enum {
    TITLE,
    HEADER,
    DOUBTFUL, /* a short row with a number: data, unless a header follows */
    DATA
} record_kind;

static record_kind classify(const lcs_reader *reader, const sample *s, size_t r) {
    const lcs_csv_record *record = &s->record[r];
    likeness like = compare_with_data(reader, s, r);
    bool wide = 2 * record->filled > s->filled;
    if (repeats_training_header(reader->trained, record))
        return HEADER;
    if (like.numbers == 0 && !like.recurs && names_first_feature(reader->trained, record))
        return HEADER;
    if (like.numbers == 0 && !wide)
        return like.recurs ? DOUBTFUL : TITLE;
    /* A test file may be too short for its words to recur. */
    bool all_words = !s->has_numbers && !reader->trained;
    bool unlike_data = like.words > 1 || (!like.recurs && (like.words == 1 || all_words));
    if (like.numbers == 0)
        return unlike_data || like.names_label ? HEADER : DATA;
    /* pandas names columns 0, 1, 2. */
    bool counted = like.counting == like.numbers && like.numbers > 2 && s->has_fractions && r == 0;
    if (wide && !like.recurs && (like.names_label || counted || counts_from_one(s, r)))
        return HEADER;
    bool detail = record->filled <= 2 && !is_number(record->field[0]) && record->filled < s->filled;
    return !wide || detail ? DOUBTFUL : DATA;
}

/* Of several rows that could be the header, one after another, the first of the fullest is. An
 * empty row or a comment starts the search afresh. */
static void find_header(const lcs_reader *reader, const sample *s, size_t *header, size_t *first) {
    *header = *first = LCS_ABSENT;
    for (size_t r = 0; r < s->count; r++) {
        const lcs_csv_record *record = &s->record[r];
        record_kind kind = classify(reader, s, r);
        bool found = *header != LCS_ABSENT;
        bool parted = found && (record->after_gap || s->record[*header].field[0].text[0] == '#');
        bool better = !found || (parted && s->has_numbers) ||
                      (record->filled > s->record[*header].filled && r < s->count - 1);
        if (kind == HEADER && better)
            *header = r;
        if (kind >= DOUBTFUL)
            *first = LCS_MIN(*first, r);
        if (kind == DATA || (found && !better && !s->has_numbers))
            break;
    }
    const lcs_config *keys = reader->keys;
    if (lcs_config_is(keys, "header", "false") || lcs_config_is(keys, "header", "true"))
        *first = LCS_MIN(*first, *header);
    if (lcs_config_is(keys, "header", "false"))
        *header = LCS_ABSENT;
    if (*first == LCS_ABSENT)
        *first = 0;
    if (lcs_config_is(keys, "header", "true") && *header == LCS_ABSENT)
        *header = *first;
}

/* Units or questions: words where the rows below have numbers, with no value that data could have.
 * One word alone may be a slip in a row of data, unless it is all that the row has, a question
 * or in brackets. */
static bool describes_columns(const sample *s, size_t r) {
    const lcs_csv_record *record = &s->record[r];
    size_t words = 0;
    if (r >= s->typical || s->count < r + FEWEST_BELOW)
        return false;
    for (size_t c = 0; c < record->count; c++) {
        lcs_span field = record->field[c], below = lcs_csv_field(&s->record[s->count - 1], c);
        if (lcs_span_is_missing(field))
            continue;
        if (is_number(field) || lcs_is_amount(field) || recurs_below(s, r, c))
            return false;
        if ((c < s->width && s->numeric[c]) || lcs_is_amount(below))
            words += 1U + (record->filled == 1 || memchr(field.text, '?', field.length) ||
                           strchr("([", *field.text));
    }
    return words > 1 && *record->start.at != '#';
}

/* R writes a header with no place for its quoted row names. */
static bool lacks_corner(const sample *s, size_t header) {
    bool lacks = header + 1 < s->count;
    for (size_t r = header + 1; r < s->count; r++)
        lacks &= s->record[r].width == s->record[header].count + 1 && *s->record[r].start.at == '"';
    return lacks;
}

/* A test file may be too short to show it. */
static bool is_numeric(const lcs_reader *reader, const sample *s, size_t c) {
    const lcs_schema *trained = reader->trained;
    if (trained && c < trained->column_count && trained->columns[c].place == c &&
        (!reader->frame->named ||
         strcmp(trained->columns[c].name, reader->frame->columns[c].name) == 0))
        return trained->columns[c].role == LCS_COLUMN_NUMBER;
    return c < s->width && s->numeric[c];
}

static lcs_status name_columns(const lcs_reader *reader, sample *s, size_t header,
                               lcs_csv_layout *layout, lcs_error *error) {
    lcs_frame *frame = reader->frame;
    const lcs_csv_record *record = &s->record[header];
    size_t corner = frame->named && lacks_corner(s, header);
    /* NumPy writes "# " before the first name. */
    size_t skipped =
        frame->named && layout->body.separator == ' ' && lcs_span_is_word(record->field[0], "#");
    layout->numeric = LCS_NEW(&frame->pool, bool, record->count + corner);
    LCS_TRY(lcs_frame_make_columns(frame, record->count + corner - skipped, error));
    for (size_t c = corner; frame->named && c < frame->width; c++) {
        lcs_span name = lcs_csv_text(record->field[c - corner + skipped], &s->scratch);
        if (c == 0 && name.length > 2 && strncmp(name.text, "# ", 2) == 0)
            name = (lcs_span){name.text + 2, name.length - 2};
        frame->columns[c].name = lcs_pool_printf(&frame->pool, "%.*s", (int)name.length, name.text);
    }
    LCS_TRY(lcs_pool_check(&frame->pool, error));
    for (size_t c = 0; c < frame->width; c++)
        layout->numeric[c] = is_numeric(reader, s, c);
    return LCS_OK;
}

static lcs_status find_layout(const lcs_reader *reader, sample *s, lcs_csv_layout *layout,
                              lcs_error *error) {
    const char *text = lcs_text_string(&reader->lines.buffer);
    layout->body = (lcs_csv_cursor){text, 1, choose_separator(reader->keys, text, s)};
    take_sample(text, layout->body.separator, s);
    if (s->count == 0)
        return LCS_OK;
    LCS_TRY(profile_columns(s, &reader->frame->pool, error));
    size_t header, first;
    find_header(reader, s, &header, &first);
    bool named = reader->frame->named = header != LCS_ABSENT;
    size_t top = named ? header : first;
    layout->body = s->record[top].start;
    if (top > 0)
        lcs_note(reader->notes, "title_skipped", reader->lines.name,
                 "the text above line %zu is taken as a title", layout->body.line);
    if (named && !is_number(s->record[top].field[s->record[top].width - 1]))
        layout->header = lcs_span_between(layout->body.at, lcs_line_end(layout->body.at) + 1);
    if (named)
        LCS_TRY(lcs_csv_next(&layout->body, &s->record[top], error));
    for (size_t r = top + 1; named && r <= top + 2 && describes_columns(s, r); r++) {
        lcs_note(reader->notes, "units_skipped", reader->lines.name,
                 "line %zu has words where numbers are due, and is taken as units or questions",
                 s->record[r].start.line);
        layout->body = s->record[r + 1].start;
    }
    return name_columns(reader, s, top, layout, error);
}

lcs_status lcs_csv_find_layout(const lcs_reader *reader, lcs_csv_layout *layout, lcs_error *error) {
    sample s = {0};
    lcs_status status = find_layout(reader, &s, layout, error);
    for (size_t r = 0; r < SAMPLE_RECORDS; r++)
        lcs_csv_record_free(&s.record[r]);
    lcs_text_free(&s.scratch);
    return status;
}
