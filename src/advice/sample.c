#include "advice/sample.h"

#include <stdlib.h>

#include "core/decimal.h"
#include "core/file.h"
#include "core/sort.h"
#include "table/duplicates.h"
#include "table/groups.h"

enum {
    MOST_CELLS = 400000, /* sorting so many takes a hundredth of a second */
    FEWEST_ROWS = 2000,
    MOST_ROWS = 24000,
    RUN_ROWS = 32 /* neighbours are sampled together, which shows counters and groups */
};

static const double least_word = 0x1p1000;

bool lcs_cell_is_word(double cell) {
    return cell >= least_word;
}

double lcs_word_cell(uint64_t hash) {
    return least_word * (1 + ldexp((double)(hash * 0x9e3779b97f4a7c15 >> 12), -52));
}

lcs_row_sample lcs_sample_rows(const lcs_frame *frame, size_t columns, lcs_pool *pool) {
    size_t rows = frame->cells.rows;
    size_t room = LCS_MAX(LCS_MIN(MOST_CELLS / (columns + 1), (size_t)MOST_ROWS), FEWEST_ROWS);
    lcs_row_sample sample = {frame, LCS_NEW(pool, uint32_t, LCS_MIN(room, rows)), .pool = pool};
    for (size_t i = 0; sample.row && i < LCS_MIN(room, rows); i++)
        sample.row[sample.count++] =
            (uint32_t)(rows <= room ? i : (i - i % RUN_ROWS) * rows / room + i % RUN_ROWS);
    return sample;
}

lcs_span lcs_sample_text(const lcs_row_sample *sample, size_t row, size_t column) {
    row = sample->row[row];
    return lcs_frame_text(sample->frame, row, column, lcs_frame_cell(sample->frame, row, column));
}

double lcs_row_at(const lcs_row *row, size_t j) {
    size_t low = 0, high = LCS_MIN(row->length, j + 1);
    for (size_t k = high - 1; low < high; k = low + (high - low) / 2) {
        if (lcs_row_feature(row, k) == j)
            return lcs_row_value(row, k);
        if (lcs_row_feature(row, k) < j)
            low = k + 1;
        else
            high = k;
    }
    return 0;
}

/* Neighbours in the file may be alike for other reasons, so ties are not left in its order. */
static void sort_cells(lcs_profile *p, lcs_keyed *room) {
    size_t count = p->filled;
    for (size_t i = 0; i < count; i++)
        room[i] = (lcs_keyed){lcs_scrambled(p->sorted[i].row), p->sorted[i].row};
    const lcs_keyed *order = lcs_sort_keyed(room, room + count, count);
    for (size_t i = 0; i < count; i++)
        room[i] = (lcs_keyed){lcs_key_of(p->cells[order[i].item]), order[i].item};
    order = lcs_sort_keyed(room, room + count, count);
    for (size_t i = 0; i < count; i++)
        p->sorted[i] = (lcs_sorted_cell){p->cells[order[i].item], order[i].item};
}

lcs_profile lcs_profile_cells(double *cells, size_t count, lcs_pool *pool) {
    lcs_profile p = {cells, LCS_NEW(pool, lcs_sorted_cell, count), .whole = true};
    lcs_keyed *room = pool->failed ? NULL : malloc((2 * count + 1) * sizeof *room);
    if ((pool->failed = !room))
        return (lcs_profile){0};
    for (uint32_t i = 0; i < count; i++) {
        if (isnan(cells[i]))
            continue;
        double step = p.filled ? cells[i] - p.sorted[p.filled - 1].value : 0;
        p.rises += step > 0;
        p.falls += step < 0;
        p.steps_of_one += fabs(step) == 1;
        p.whole &= cells[i] == floor(cells[i]);
        p.numbers += !lcs_cell_is_word(cells[i]);
        p.sorted[p.filled++] = (lcs_sorted_cell){cells[i], i};
    }
    sort_cells(&p, room);
    free(room);
    for (size_t i = 0; i < p.filled; i = lcs_level_end(&p, i))
        p.levels++;
    return p;
}

static lcs_profile join_spellings(const lcs_row_sample *sample, size_t column,
                                  const lcs_profile *p) {
    uint64_t *hashes = LCS_NEW(sample->pool, uint64_t, p->levels);
    uint32_t *first = LCS_NEW(sample->pool, uint32_t, p->levels);
    if (sample->pool->failed)
        return *p;
    for (size_t i = 0, k = 0; i < p->filled; i = lcs_level_end(p, i))
        hashes[k++] = lcs_group_hash(lcs_sample_text(sample, p->sorted[i].row, column));
    sample->pool->failed = lcs_find_equal(hashes, p->levels, first, &(lcs_error){0}) != LCS_OK;
    size_t k = 0;
    while (k < p->levels && first[k] == k)
        k++;
    double *cells =
        k < p->levels ? lcs_pool_copy(sample->pool, p->cells, sample->count, sizeof *cells) : NULL;
    if (!cells)
        return *p;
    for (size_t i = k = 0; i < p->filled; i++) {
        k += i > 0 && p->sorted[i].value != p->sorted[i - 1].value;
        cells[p->sorted[i].row] = lcs_word_cell(hashes[k]);
    }
    lcs_profile joined = lcs_profile_cells(cells, sample->count, sample->pool);
    joined.with_digits = p->with_digits;
    return joined;
}

lcs_profile lcs_profile_as_ids(const lcs_row_sample *sample, size_t column, const lcs_profile *p) {
    const lcs_frame_column *own =
        column < sample->frame->width ? &sample->frame->columns[column] : NULL;
    if (p->numbers == 0 && p->levels > 1 && p->tokens <= 3 * p->filled)
        return join_spellings(sample, column, p);
    if (!own || !own->has_doubtful || own->marks || own->notation || !p->cells || p->whole)
        return *p;
    double *cells = lcs_pool_copy(sample->pool, p->cells, sample->count, sizeof *cells);
    if (!cells)
        return *p;
    for (size_t i = 0; i < sample->count; i++)
        if (!isnan(cells[i]) &&
            lcs_cell_is_doubtful(lcs_frame_cell(sample->frame, sample->row[i], column)))
            cells[i] = round(1000 * cells[i]);
    return lcs_profile_cells(cells, sample->count, sample->pool);
}

lcs_profile lcs_profile_column(const lcs_row_sample *sample, size_t column) {
    const lcs_frame *frame = sample->frame;
    double *cells = LCS_NEW(sample->pool, double, sample->count);
    bool is_bare = column >= frame->width + LCS_SIDES, is_side = column >= frame->width;
    size_t tokens = 0, with_digits = 0;
    for (size_t i = 0; cells && i < sample->count; i++) {
        lcs_cell cell = lcs_frame_cell(frame, sample->row[i], column);
        bool is_gap = is_bare ? isnan(cell) : lcs_frame_is_gap(frame, sample->row[i], column, cell);
        cells[i] = is_gap ? NAN : lcs_frame_number(frame, column, cell);
        if (is_gap || !isnan(cells[i]))
            continue;
        lcs_span word = lcs_frame_text(frame, sample->row[i], column, cell);
        if (is_side && lcs_decimal_scan(word.text, ',', &cells[i]) == word.text + word.length)
            continue;
        cells[i] = is_side && lcs_span_is_missing(word)
                       ? NAN
                       : lcs_word_cell(lcs_checksum(word.text, word.length, 0));
        bool has_digit = false;
        for (size_t k = 0; k < word.length; k++) {
            has_digit |= lcs_is_digit(word.text[k]);
            tokens += word.text[k] != ' ' && (k == 0 || word.text[k - 1] == ' ');
        }
        with_digits += has_digit;
    }
    lcs_profile profile = lcs_profile_cells(cells, sample->count, sample->pool);
    profile.tokens = tokens;
    profile.with_digits = with_digits;
    return profile;
}
