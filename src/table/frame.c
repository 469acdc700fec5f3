#include "table/frame.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/decimal.h"
#include "table/limits.h"

enum {
    MOST_WORDS = 10000 /* of a category; those of a column of text are looked up in the file */
};

typedef union {
    lcs_cell cell;
    uint64_t bits;
} cell_bits;

/* A NaN holds one of these beside a word's number, or the digits of a doubtful number. */
static const uint64_t listed_word = 1ULL << 32, unlisted_word = 1ULL << 33,
                      grouped_by_point = 1ULL << 34, grouped_by_comma = 1ULL << 35;

static lcs_cell boxed(uint64_t kind, uint32_t payload) {
    return (cell_bits){.bits = (cell_bits){LCS_BLANK}.bits | kind | payload}.cell;
}

static bool is_kind(lcs_cell cell, uint64_t kinds) {
    return isnan(cell) && (cell_bits){cell}.bits & kinds;
}

static uint32_t payload_of(lcs_cell cell) {
    return (uint32_t)(cell_bits){cell}.bits;
}

lcs_status lcs_frame_make_columns(lcs_frame *frame, size_t width, lcs_error *error) {
    frame->width = width;
    frame->columns = LCS_NEW(&frame->pool, lcs_frame_column, width + LCS_SIDES);
    for (size_t c = 0; frame->columns && c < width + LCS_SIDES; c++)
        frame->columns[c] = c < width ? (lcs_frame_column){.name = ""}
                                      : (lcs_frame_column){.declared = true, .gaps = LCS_GAPS_NONE};
    return lcs_pool_check(&frame->pool, error);
}

lcs_status lcs_frame_number_columns(lcs_frame *frame, lcs_error *error) {
    const lcs_frame_column *sides = frame->columns;
    size_t width = frame->bare_count;
    if (frame->width > 0 || frame->sparse || width > LCS_MAX_COLUMNS)
        return LCS_OK;
    LCS_TRY(lcs_frame_make_columns(frame, width, error));
    memcpy(frame->columns + width, sides, LCS_SIDES * sizeof *sides);
    for (size_t c = 0; c < width; c++)
        frame->columns[c] = (lcs_frame_column){"", .declared = true, .has_values = true,
                                               .has_numbers = true, .gaps = LCS_GAPS_GIVEN};
    lcs_matrix *cells = &frame->cells;
    for (size_t i = 0, k = 0; i < cells->rows; k = cells->end[i++]) {
        /* The side cells move from the front of the row to its end. */
        uint32_t side_index[LCS_SIDES];
        double side_values[LCS_SIDES];
        size_t count = 0;
        for (; k < cells->end[i] && cells->index[k] < LCS_SIDES; k++) {
            side_index[count] = cells->index[k] + (uint32_t)width;
            side_values[count++] = cells->values[k];
        }
        for (; k < cells->end[i]; k++) {
            cells->values[k - count] = cells->values[k];
            frame->columns[cells->index[k - count] = cells->index[k] - LCS_SIDES].stored++;
        }
        memcpy(cells->index + k - count, side_index, count * sizeof *side_index);
        memcpy(cells->values + k - count, side_values, count * sizeof *side_values);
    }
    frame->bare_count = 0;
    cells->has_gaps = false;
    return LCS_OK;
}

lcs_status lcs_frame_start_row(lcs_frame *frame, size_t cells, const lcs_row_origin *origin,
                               lcs_error *error) {
    LCS_TRY(lcs_matrix_reserve(&frame->cells, cells + LCS_SIDES, error));
    if (!origin)
        return LCS_OK;
    if (frame->origin_room < frame->cells.row_room) {
        lcs_row_origin *moved = reallocarray(frame->origin, frame->cells.row_room, sizeof *moved);
        if (!moved)
            return lcs_out_of_memory(error);
        frame->origin = moved;
        frame->origin_room = frame->cells.row_room;
    }
    frame->origin[frame->cells.rows] = *origin;
    return LCS_OK;
}

lcs_cell lcs_frame_word(lcs_frame *frame, size_t column, lcs_span text) {
    lcs_frame_column *own = &frame->columns[column];
    if (text.length == 0)
        return LCS_BLANK;
    size_t known = own->words.count;
    bool full = known >= MOST_WORDS && frame->spell && !own->lists_words &&
                !(own->declared && own->type == LCS_FEATURE_CATEGORY);
    size_t word =
        full ? lcs_names_find(&own->words, text) : lcs_names_add(&own->words, text, &frame->pool);
    if (word >= known && !own->declared && !lcs_frame_word_is_gap(frame, column, text))
        own->type = full ? LCS_FEATURE_TEXT : LCS_FEATURE_CATEGORY;
    return word == LCS_ABSENT ? boxed(unlisted_word, 0) : boxed(listed_word, (uint32_t)word);
}

lcs_cell lcs_cell_doubtful(double with_point, double with_comma) {
    bool by_comma = fabs(with_point) > fabs(with_comma);
    return boxed(by_comma ? grouped_by_comma : grouped_by_point,
                 (uint32_t)(int32_t)(by_comma ? with_point : with_comma));
}

bool lcs_cell_is_doubtful(lcs_cell cell) {
    return is_kind(cell, grouped_by_point | grouped_by_comma);
}

double lcs_cell_number(lcs_cell cell, unsigned mark) {
    if (!lcs_cell_is_doubtful(cell))
        return isnan(cell) ? NAN : cell;
    double digits = (int32_t)payload_of(cell);
    return is_kind(cell, grouped_by_comma) == (mark == LCS_MARK_COMMA) ? digits / 1000 : digits;
}

unsigned lcs_frame_mark(const lcs_frame *frame, size_t column, lcs_cell cell) {
    const lcs_frame_column *own = &frame->columns[column];
    unsigned marks = own->marks ? own->marks : own->likely_mark ? own->likely_mark : frame->marks;
    unsigned usual = frame->separator == ';' ? LCS_MARK_COMMA : LCS_MARK_POINT;
    if (marks == 0 && fabs(lcs_cell_number(cell, usual)) < 1000)
        return usual;
    return marks == LCS_MARK_EITHER ? 0 : marks;
}

double lcs_frame_number(const lcs_frame *frame, size_t column, lcs_cell cell) {
    return lcs_cell_number(cell,
                           lcs_cell_is_doubtful(cell) ? lcs_frame_mark(frame, column, cell) : 0);
}

static lcs_cell *find_stored(const lcs_matrix *cells, size_t row, size_t column) {
    size_t low = row ? cells->end[row - 1] : 0, high = LCS_MIN(cells->end[row], low + column + 1);
    for (size_t middle = high - 1; low < high; middle = low + (high - low) / 2) {
        if (cells->index[middle] == column)
            return &cells->values[middle];
        if (cells->index[middle] < column)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

lcs_cell lcs_frame_cell(const lcs_frame *frame, size_t row, size_t column) {
    if (frame->origin && column >= frame->origin[row].fields && column < frame->width)
        return LCS_BLANK;
    const lcs_cell *stored = find_stored(&frame->cells, row, column);
    return stored ? *stored : column < frame->width + LCS_SIDES ? frame->columns[column].absent : 0;
}

void lcs_frame_replace(lcs_frame *frame, size_t row, size_t column, lcs_cell cell) {
    lcs_cell *stored = find_stored(&frame->cells, row, column);
    if (stored)
        *stored = cell;
}

lcs_span lcs_frame_text(const lcs_frame *frame, size_t row, size_t column, lcs_cell cell) {
    if (is_kind(cell, listed_word))
        return lcs_span_of(frame->columns[column].words.name[payload_of(cell)]);
    bool blank = isnan(cell) && !is_kind(cell, unlisted_word) && !lcs_cell_is_doubtful(cell);
    return blank || !frame->spell ? lcs_span_of("") : frame->spell(frame->file, row, column);
}

bool lcs_frame_word_is_gap(const lcs_frame *frame, size_t column, lcs_span word) {
    lcs_gap_rule rule = frame->columns[column].gaps;
    if (rule == LCS_GAPS_NONE || (rule == LCS_GAPS_GIVEN && !frame->na.marks) ||
        (rule == LCS_GAPS_BUT_QUESTION && lcs_span_equal(word, lcs_span_of("?"))))
        return word.length == 0;
    double number;
    if (frame->na.number_count && word.length > 0 &&
        lcs_decimal_scan(word.text, '.', &number) == word.text + word.length)
        return lcs_na_has_number(&frame->na, number);
    return lcs_na_has_text(&frame->na, word);
}

bool lcs_frame_is_gap(const lcs_frame *frame, size_t row, size_t column, lcs_cell cell) {
    double number = lcs_frame_number(frame, column, cell);
    if (isnan(number))
        return lcs_frame_word_is_gap(frame, column, lcs_frame_text(frame, row, column, cell));
    return lcs_na_has_number(&frame->na, number) && frame->columns[column].gaps != LCS_GAPS_NONE;
}

lcs_phrase lcs_frame_title(const lcs_frame *frame, size_t column) {
    lcs_phrase title;
    lcs_span name = lcs_span_of(frame->columns[column].name);
    if (column >= frame->width)
        snprintf(title.text, sizeof title.text, "%.*s", LCS_SHOWN(name));
    else
        snprintf(title.text, sizeof title.text, "column %zu%s%.*s%s", column + 1,
                 name.length ? " ('" : "", LCS_SHOWN(name), name.length ? "')" : "");
    return title;
}

lcs_phrase lcs_frame_place(const lcs_frame *frame, size_t row) {
    lcs_phrase place;
    snprintf(place.text, sizeof place.text, "%s %zu", frame->origin ? "on line" : "at index",
             frame->origin ? frame->origin[row].line : row);
    return place;
}

lcs_status lcs_frame_blame(const lcs_frame *frame, size_t row, lcs_status status,
                           lcs_error *error) {
    if (status == LCS_BAD_INPUT && frame->origin)
        lcs_error_prefix(error, "%s:%u: ", frame->name, frame->origin[row].line);
    else if (status == LCS_BAD_INPUT)
        lcs_error_prefix(error, "%s: at index %zu, ", frame->name, row);
    return status;
}

void lcs_frame_free(lcs_frame *frame) {
    lcs_matrix_free(&frame->cells);
    free(frame->origin);
    lcs_pool_free(&frame->pool);
    *frame = (lcs_frame){0};
}
