#include "read/footer.h"

enum {
    LONGEST_FOOTER = 12, /* rows */
    FEWEST_ADDED = 5
};

/* Of a column's numbers in the rows so far. */
typedef struct {
    double sum, largest;
    size_t gaps, added; /* zeros are neither */
    bool has_fractions;
} tally;

static size_t start_of(const lcs_frame *frame, size_t row) {
    return row ? frame->cells.end[row - 1] : 0;
}

static void add_row(const lcs_frame *frame, size_t row, tally *columns) {
    for (size_t k = start_of(frame, row); k < frame->cells.end[row]; k++) {
        tally *own = &columns[frame->cells.index[k]];
        double value = frame->cells.values[k];
        if (isnan(value) && isnan(value = lcs_frame_number(frame, frame->cells.index[k], value))) {
            own->gaps++;
            continue;
        }
        own->sum += value;
        own->largest = LCS_MAX(own->largest, fabs(value));
        own->added++;
        own->has_fractions = own->has_fractions || value != floor(value);
    }
}

/* Most of its numbers are the sums or the means of those above, and one could be no measurement: it
 * is far too large, or a fraction below whole numbers. */
static bool sums_up(const lcs_frame *frame, size_t row, const tally *columns) {
    size_t numbers = 0, sums = 0, means = 0;
    bool has_odd_mean = false, has_word = false;
    for (size_t c = 0; c < frame->width; c++) {
        const tally *own = &columns[c];
        lcs_cell cell = lcs_frame_cell(frame, row, c);
        double value = lcs_frame_number(frame, c, cell);
        has_word |= c > 0 && isnan(value) && !lcs_frame_is_gap(frame, row, c, cell);
        if (isnan(value) || own->added < FEWEST_ADDED)
            continue;
        double mean = own->sum / (double)(row - own->gaps);
        bool is_mean = fabs(value - mean) <= 0.005 * fmin(own->largest, fmax(fabs(mean), 1));
        numbers++;
        sums += fabs(value - own->sum) <= 1e-3 * fabs(value) && fabs(value) > 2 * own->largest;
        means += is_mean;
        has_odd_mean |= is_mean && !own->has_fractions && value != floor(value);
    }
    if (sums > 0)
        return 2 * (sums + means) > numbers;
    /* A row whose gaps were filled with means still has its own label. */
    return has_odd_mean && means > 1 && means == numbers && !has_word;
}

/* A few words in place of a row. A file that was cut has a number there, or a single word. */
static bool is_remark(const lcs_frame *frame, size_t row) {
    size_t fields = frame->origin[row].fields;
    bool has_number = false;
    for (size_t c = 0; c < fields; c++)
        has_number |= !isnan(lcs_frame_number(frame, c, lcs_frame_cell(frame, row, c)));
    lcs_span first = lcs_frame_text(frame, row, 0, lcs_frame_cell(frame, row, 0));
    return 2 * fields <= frame->fields && !has_number && memchr(first.text, ' ', first.length);
}

void lcs_drop_footer(lcs_frame *frame, lcs_notes *notes) {
    tally *columns =
        frame->separator ? LCS_NEW(&frame->pool, tally, frame->width + LCS_SIDES) : NULL;
    size_t rows = frame->cells.rows, end = rows, kept = 0;
    while (columns && end > 1 && is_remark(frame, end - 1))
        end--;
    for (; columns && kept < end; add_row(frame, kept++, columns))
        if (kept + LONGEST_FOOTER >= end && sums_up(frame, kept, columns))
            break;
    if (!columns || kept == rows)
        return;
    lcs_note(notes, "footer_skipped", frame->name, "the text from line %u on is left out, as %s",
             frame->origin[kept].line,
             kept < end ? "that line sums up the rows above" : "a remark below the table");
    while (frame->cells.stored > start_of(frame, kept))
        frame->columns[frame->cells.index[--frame->cells.stored]].stored--;
    frame->cells.rows = kept;
}
