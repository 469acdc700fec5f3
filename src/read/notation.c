#include "read/notation.h"

#include "core/decimal.h"
#include "read/amounts.h"
#include "read/roles/binding.h"
#include "read/times.h"

static const char *given_order(const lcs_config *keys) {
    return lcs_config_is(keys, "dates", "dmy")   ? "dmy"
           : lcs_config_is(keys, "dates", "mdy") ? "mdy"
                                                 : NULL;
}

/* Sets the mark that a column of numbers such as 1,234 suggests, though none of them proves it.
 * Money has no three decimals, but for a small price such as that of fuel. Nor has a column whose
 * hundreds have none, if it writes a final zero as in 1,250, or never spares one in many numbers.
 * But a few means may have filled its gaps, and between commas a point is a decimal mark. */
static void suggest_mark(lcs_frame *frame, size_t c) {
    enum {
        FEW_HUNDREDS = 3, /* different ones, short of the codes for a gap from 990 on */
        MANY_ENDINGS = 30
    };
    lcs_frame_column *column = &frame->columns[c];
    bool is_money = column->notation && lcs_is_currency(lcs_span_of(column->notation));
    if (column->notation && column->marks % LCS_MARK_EITHER)
        column->likely_mark = column->marks;
    if (column->marks || column->likely_mark || !column->has_doubtful ||
        !(is_money || column->has_whole))
        return;
    /* The second of each pair is for the doubtful numbers, read as thousands. */
    double sum[2] = {0}, count[2] = {0}, different[2] = {0}, most = 0;
    bool met[2][1000] = {0}, has_final_zero = false;
    unsigned marks = 0;
    for (size_t row = 0; row < frame->cells.rows; row++) {
        lcs_cell cell = lcs_frame_cell(frame, row, c);
        double with_point = fabs(lcs_cell_number(cell, LCS_MARK_POINT));
        double size = fmax(with_point, fabs(lcs_cell_number(cell, LCS_MARK_COMMA)));
        if (isnan(size))
            continue;
        size_t k = lcs_cell_is_doubtful(cell), ending = (size_t)fmod(size, 1000);
        marks |= !k ? 0 : size == with_point ? LCS_MARK_POINT : LCS_MARK_COMMA;
        most = fmax(most, size);
        has_final_zero |= k && ending % 10 == 0;
        sum[k] += size;
        count[k]++;
        if (k || (size >= 100 && size < 990)) {
            different[k] += !met[k][ending];
            met[k][ending] = true;
        }
    }
    bool are_thousands = different[0] >= FEW_HUNDREDS &&
                         !(frame->separator == ',' && marks == LCS_MARK_COMMA) &&
                         (different[1] >= MANY_ENDINGS ||
                          (has_final_zero && sum[1] / count[1] < 300 * sum[0] / count[0]));
    if ((is_money && most >= 10000) || are_thousands)
        column->likely_mark = marks % LCS_MARK_EITHER;
}

void lcs_find_notations(lcs_frame *frame, const lcs_config *keys, lcs_notes *notes) {
    lcs_text names = {0};
    lcs_listing amounts = lcs_listing_start(&names);
    for (size_t c = 0; c < frame->width; c++) {
        const lcs_frame_column *column = &frame->columns[c];
        if (column->declared ? column->type == LCS_FEATURE_TIME
                             : column->type != LCS_FEATURE_NUMBER)
            lcs_read_times(frame, c, given_order(keys), NULL, column->declared);
        if (column->declared || column->type == LCS_FEATURE_NUMBER ||
            column->type == LCS_FEATURE_TIME)
            continue;
        lcs_read_amounts(frame, c, false);
        if (column->doubt)
            lcs_warn(notes, "mixed_units", frame->name, "%s is not read as numbers, as it %s",
                     lcs_frame_title(frame, c).text, column->doubt);
        if (column->notation && lcs_listing_next(&amounts))
            lcs_text_add(&names, lcs_frame_title(frame, c).text);
    }
    for (size_t c = 0; c < frame->width; c++) {
        suggest_mark(frame, c);
        frame->marks |= frame->columns[c].marks;
    }
    lcs_listing_end(&amounts);
    if (amounts.count > 0)
        lcs_note(notes, "amounts_read", frame->name,
                 "units are dropped, (5) is -5, <5 is 2.5 and >5 is 5, in %s",
                 lcs_text_string(&names));
    lcs_text_free(&names);
}

void lcs_follow_notation(lcs_frame *frame, size_t c, const lcs_config *keys,
                         const lcs_data_column *trained, bool is_numeric) {
    lcs_frame_column *column = &frame->columns[c];
    if (trained->role == LCS_COLUMN_TIME) {
        lcs_read_times(frame, c, given_order(keys), trained->notation, true);
        if (column->type != LCS_FEATURE_TIME)
            column->doubt = "holds numbers where the training file has times; write them alike";
    }
    if (!is_numeric || column->declared)
        return;
    lcs_read_amounts(frame, c, true);
    suggest_mark(frame, c);
    const char *own = column->notation ? column->notation : "";
    const char *unit = trained->notation ? trained->notation : "";
    bool differ = *own && *unit ? strcmp(own, unit) != 0
                                : (*own || *unit) && column->has_numbers && column->stored > 0 &&
                                      !lcs_is_currency(lcs_span_of(*own ? own : unit));
    if (differ && !column->doubt)
        column->doubt = lcs_pool_printf(
            &frame->pool, "has the unit '%s', and '%s' in the training file; write them alike", own,
            unit);
}

void lcs_blank_own_marks(lcs_frame *frame) {
    for (const char **mark = frame->na.marks; mark && *mark; mark++) {
        const char *equals = strrchr(*mark, '=');
        double number;
        const char *end = equals ? lcs_decimal_scan(equals + 1, '.', &number) : NULL;
        const char *name = end && !*end
                               ? lcs_pool_printf(&frame->pool, "%.*s", (int)(equals - *mark), *mark)
                               : NULL;
        size_t c;
        if (!name || lcs_roles_find_column(frame, "na", name, &c, &(lcs_error){0}) != LCS_OK)
            continue;
        for (size_t row = 0; row < frame->cells.rows; row++)
            if (lcs_frame_number(frame, c, lcs_frame_cell(frame, row, c)) == number)
                lcs_frame_replace(frame, row, c, LCS_BLANK);
    }
}
