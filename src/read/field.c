#include "read/field.h"

#include "core/decimal.h"

enum {
    LONGEST_GROUPED = 64
};

/* Takes the marks out from between groups of three digits, and reads what is left. */
static bool read_grouped(lcs_span field, char decimal, double *number) {
    char plain[LONGEST_GROUPED + 1] = "", digits[LONGEST_GROUPED + 1] = "";
    if (field.length > LONGEST_GROUPED)
        return false;
    const char *at = memcpy(plain, field.text, field.length);
    size_t sign = *at == '-' || *at == '+', length = sign + strspn(at + sign, "0123456789");
    char group = at[length];
    if (length == sign || length > sign + 3 || at[sign] == '0' || group == decimal || !group ||
        !strchr(".,' ", group))
        return false;
    memcpy(digits, at, length);
    /* India writes 12,34,567. */
    const char *pairs = at + length;
    for (at = pairs;
         group == ',' && *at == group && strspn(at + 1, "0123456789") == 2 && at[3] == group;
         at += 3, length += 2)
        memcpy(digits + length, at + 1, 2);
    if (at > pairs && strspn(at + 1, "0123456789") != 3)
        return false;
    for (; *at == group && strspn(at + 1, "0123456789") == 3; at += 4, length += 3)
        memcpy(digits + length, at + 1, 3);
    if (*at && (*at != decimal || at[1 + strspn(at + 1, "0123456789")]))
        return false;
    memcpy(digits + length, at, strlen(at) + 1);
    return lcs_decimal_scan(digits, decimal, number);
}

lcs_csv_number lcs_csv_number_read(lcs_span field) {
    lcs_csv_number number = {0};
    if (field.length == 0)
        return number;
    /* A comma just past the field separates columns, and must not be taken for a decimal mark. */
    bool comma = memchr(field.text, ',', field.length),
         point = memchr(field.text, '.', field.length);
    double plain;
    if (lcs_decimal_scan(field.text, comma ? ',' : '.', &plain) == field.text + field.length)
        number = (lcs_csv_number){comma   ? LCS_MARK_COMMA
                                  : point ? LCS_MARK_POINT
                                          : LCS_MARK_EITHER,
                                  plain, plain};
    else if (lcs_span_is_word(field, "true") || lcs_span_is_word(field, "false"))
        number = (lcs_csv_number){LCS_MARK_EITHER, field.length == 4, field.length == 4};
    /* A plain number can also be a grouped one only as in 1,234. */
    if (number.marks &&
        (field.length < 5 || field.length > 8 || lcs_is_digit(field.text[field.length - 4])))
        return number;
    if (!(number.marks & LCS_MARK_POINT) && read_grouped(field, '.', &number.with_point))
        number.marks |= LCS_MARK_POINT;
    if (!(number.marks & LCS_MARK_COMMA) && read_grouped(field, ',', &number.with_comma))
        number.marks |= LCS_MARK_COMMA;
    return number;
}

bool lcs_field_to_number(lcs_frame *frame, size_t column, lcs_span field, lcs_cell *cell) {
    lcs_frame_column *own = &frame->columns[column];
    lcs_csv_number number = lcs_csv_number_read(field);
    own->has_values |= field.length > 0;
    own->has_numbers |= number.marks != 0;
    own->marks |= number.marks == LCS_MARK_EITHER ? 0 : number.marks;
    unsigned marks = frame->given_mark ? number.marks & frame->given_mark : number.marks;
    *cell = marks == LCS_MARK_COMMA ? number.with_comma : number.with_point;
    if (marks != LCS_MARK_EITHER)
        return marks;
    if (number.with_point == number.with_comma) {
        own->has_whole = true;
    } else {
        own->has_doubtful = true;
        *cell = lcs_cell_doubtful(number.with_point, number.with_comma);
    }
    return marks;
}
