#include "read/amounts.h"

#include <stdio.h>
#include <utf8proc.h>

#include "read/field.h"

enum {
    LONGEST = 64,
    LONGEST_UNIT = 12,
    WORDS_TRIED = 50,
    FEW_CODES = 12
};

typedef struct {
    char number[LONGEST + 2], unit[LONGEST_UNIT + 1];
    bool is_bound;
} amount;

bool lcs_is_currency(lcs_span unit) {
    static const char *const codes[] = {
        "USD", "EUR", "GBP", "JPY", "CHF", "CNY", "RMB", "CAD", "AUD", "NZD", "SEK", "NOK", "DKK",
        "PLN", "CZK", "HUF", "RUB", "INR", "BRL", "MXN", "ZAR", "KRW", "TRY", "HKD", "SGD", "IDR",
        "kr",  "kr.", "Fr.", "Rs",  "Rs.", "Rp",  "zł",  "Kč",  "Ft",  "円",  "元",  NULL};
    utf8proc_int32_t code = 0;
    for (size_t i = 0; i < unit.length; i++)
        if (utf8proc_iterate((const uint8_t *)unit.text + i, (ssize_t)(unit.length - i), &code) >
                0 &&
            utf8proc_category(code) == UTF8PROC_CATEGORY_SC)
            return true;
    return lcs_span_is_among(unit, codes);
}

static bool strip(lcs_span *text, const char *start, const char *end) {
    size_t head = strlen(start), tail = strlen(end);
    if (text->length <= head + tail || memcmp(text->text, start, head) != 0 ||
        memcmp(text->text + text->length - tail, end, tail) != 0)
        return false;
    *text = lcs_span_trimmed(text->text + head, text->text + text->length - tail);
    return true;
}

static int strip_sign(lcs_span *text) {
    strip(text, "+", "");
    return strip(text, "(", ")") || strip(text, "-", "");
}

/* Only a currency or a percent sign may lead, since P017 is an id. */
static bool strip_unit(lcs_span *text, char *unit) {
    const char *start = text->text, *end = start + text->length, *first = start, *last = end;
    while (first < end && !lcs_is_digit(*first) && !strchr("(-+", *first))
        first++;
    while (last > first && !lcs_is_digit(last[-1]) && last[-1] != ')')
        last--;
    first -= first > start && first[-1] == '.' &&
             (first - 1 == start || first[-2] < 'a'); /* $.50, but Rs.50 */
    lcs_span before = lcs_span_trimmed(start, first), after = lcs_span_trimmed(last, end);
    lcs_span own = before.length ? before : after;
    if ((before.length && (after.length || before.length > 6 ||
                           !(lcs_is_currency(before) || lcs_span_is_word(before, "%")))) ||
        own.length > LONGEST_UNIT || (after.length && strchr("+-.,:/_*?", *after.text)))
        return false;
    if (memchr(own.text, ',', own.length))
        return false;
    memcpy(unit, own.text, own.length);
    *text = lcs_span_trimmed(first, last);
    return true;
}

static bool parse(lcs_span text, amount *found) {
    static const char *const bounds[] = {"<=", ">=", "<", ">", "≤", "≥"};
    *found = (amount){0};
    for (size_t k = 0; k < LCS_LENGTH(bounds) && !found->is_bound; k++)
        found->is_bound = strip(&text, bounds[k], "");
    for (size_t i = 0; i < text.length; i++)
        if (strchr("\t\n;|\"#&=@", text.text[i]))
            return false;
    /* The accounting format writes 0 as a dash beside the currency. */
    lcs_span rest = text;
    if (rest.length <= LONGEST_UNIT && (strip(&rest, "-", "") || strip(&rest, "", "-")) &&
        !memchr(rest.text, '-', rest.length) && strcspn(rest.text, "0123456789") >= rest.length &&
        lcs_is_currency(rest)) {
        memcpy(found->unit, rest.text, rest.length);
        *found->number = '0';
        return true;
    }
    int signs = strip_sign(&text);
    if (text.length > LONGEST || !strip_unit(&text, found->unit))
        return false;
    signs += strip_sign(&text);
    snprintf(found->number, sizeof found->number, "%s%.*s", signs ? "-" : "", (int)text.length,
             text.text);
    return signs < 2 && lcs_csv_number_read(lcs_span_of(found->number)).marks;
}

bool lcs_is_amount(lcs_span field) {
    return parse(field, &(amount){0});
}

double lcs_amount_value(lcs_span field, double number) {
    bool is_below = field.length > 1 && *field.text == '<' && field.text[1] != '=';
    return is_below && number > 0 ? number / 2 : number;
}

typedef struct {
    size_t amounts, bounds, plain, words;
    size_t last_new_unit; /* its row */
    double least, most;   /* of the values that are no bounds */
    bool has_bare;        /* a number other than 0 has no unit */
    char unit[LONGEST_UNIT + 1], other_unit[LONGEST_UNIT + 1];
} census;

static census take_census(const lcs_frame *frame, size_t c) {
    census all = {.least = INFINITY, .most = -INFINITY};
    for (size_t row = 0; row < frame->cells.rows; row++) {
        lcs_cell cell = lcs_frame_cell(frame, row, c);
        double value = lcs_cell_number(cell, LCS_MARK_POINT);
        amount own = {0};
        if (lcs_frame_is_gap(frame, row, c, cell))
            continue;
        if (!isnan(value)) {
            all.plain++;
        } else if (parse(lcs_frame_text(frame, row, c, cell), &own)) {
            lcs_csv_number number = lcs_csv_number_read(lcs_span_of(own.number));
            value = fabs(number.with_comma) > fabs(number.with_point) ? number.with_comma
                                                                      : number.with_point;
            all.amounts++;
        } else {
            all.words++;
            continue;
        }
        all.bounds += own.is_bound;
        all.least = own.is_bound ? all.least : fmin(all.least, value);
        all.most = own.is_bound ? all.most : fmax(all.most, value);
        all.has_bare |= !*own.unit && value != 0 && !own.is_bound;
        if (*own.unit && !*all.other_unit && strcmp(own.unit, all.unit) != 0) {
            memcpy(*all.unit ? all.other_unit : all.unit, own.unit, sizeof own.unit);
            all.last_new_unit = row;
        }
    }
    return all;
}

static void convert(lcs_frame *frame, size_t c) {
    for (size_t row = 0; row < frame->cells.rows; row++) {
        lcs_cell cell = lcs_frame_cell(frame, row, c);
        if (!isnan(cell) || lcs_frame_is_gap(frame, row, c, cell))
            continue;
        lcs_span field = lcs_frame_text(frame, row, c, cell);
        amount own;
        if (!parse(field, &own) || !lcs_field_to_number(frame, c, lcs_span_of(own.number), &cell))
            continue;
        /* A doubtful cell gets its value when it is settled. */
        lcs_frame_replace(frame, row, c, lcs_amount_value(field, cell));
    }
}

void lcs_read_amounts(lcs_frame *frame, size_t c, bool must_be) {
    lcs_frame_column *column = &frame->columns[c];
    bool likely = false;
    for (size_t k = 0; k < LCS_MIN(column->words.count, (size_t)WORDS_TRIED); k++)
        likely = likely || lcs_is_amount(lcs_span_of(column->words.name[k]));
    census all = likely ? take_census(frame, c) : (census){0};
    /* Bands such as <30, 30-60 and >60 are categories. */
    bool are_numbers =
        4 * all.words <= all.amounts + all.plain && (all.bounds == 0 || all.most > all.least);
    if (all.amounts == 0 || !(are_numbers || must_be))
        return;
    bool is_money = lcs_is_currency(lcs_span_of(all.unit));
    if (*all.other_unit || (*all.unit && all.has_bare && !is_money)) {
        /* 1st and 2nd, or the seats 12A and 12B, are codes. */
        bool are_codes = column->words.count <= FEW_CODES || (!all.unit[1] && *all.unit < 'a');
        if (!(is_money || *all.unit == '%' || !are_codes || must_be))
            return;
        size_t row = all.last_new_unit;
        lcs_span field = lcs_frame_text(frame, row, c, lcs_frame_cell(frame, row, c));
        column->doubt = lcs_pool_printf(
            &frame->pool, "holds '%.*s' %s, and values %s%s; write them all in one unit",
            LCS_SHOWN(field), lcs_frame_place(frame, row).text,
            *all.other_unit ? "in " : "without a unit", *all.other_unit ? all.unit : "");
        return;
    }
    convert(frame, c);
    column->notation = lcs_pool_string(&frame->pool, all.unit);
    column->type = all.words ? column->type : LCS_FEATURE_NUMBER;
}
