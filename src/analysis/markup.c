#include "analysis/markup.h"

#include <math.h>
#include <string.h>

#include "core/number.h"

static bool continues(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* The bytes of the printable character at `c`, or 0 if there is none. */
static size_t printable_length(const char *c) {
    static const uint32_t least[] = {0, 0x20, 0xa0, 0x800, 0x10000};
    unsigned char lead = (unsigned char)*c;
    size_t length = lead < 0x7f ? 1 : lead < 0xc0 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (length == 0 || lead > 0xf4)
        return 0;
    uint32_t code = length == 1 ? lead : lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!continues(c[i]))
            return 0;
        code = code << 6 | ((unsigned char)c[i] & 0x3fU);
    }
    bool reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
    return code >= least[length] && code <= 0x10ffff && !reserved ? length : 0;
}

/* Adds the character at `c` and returns the next one. */
static const char *add_character(lcs_text *text, const char *c) {
    size_t length = printable_length(c);
    lcs_text_append(text, length ? c : "?", LCS_MAX(length, 1));
    return c + LCS_MAX(length, 1);
}

void lcs_text_add_printable(lcs_text *text, const char *string) {
    while (*string)
        string = add_character(text, string);
}

void lcs_text_add_wrapped(lcs_text *text, const char *string, size_t width) {
    for (size_t column = 0; *string;) {
        size_t word = 0;
        for (const char *c = string + 1; *string == ' ' && *c && *c != ' ' && *c != '\n'; c++)
            word += !continues(*c);
        if (*string == '\n' || column >= width ||
            (word > 0 && word <= width && column + 1 + word > width)) {
            lcs_text_add(text, "\n");
            string += *string == ' ' || *string == '\n';
            column = 0;
        } else {
            string = add_character(text, string);
            column++;
        }
    }
}

void lcs_text_add_csv(lcs_text *text, const char *string) {
    char first = string[strspn(string, " ")];
    bool formula = first && strchr("=+-@\t\r\n", first);
    const char *quote = formula || strpbrk(string, ",;\"\t\r\n") ? "\"" : "";
    lcs_text_printf(text, "%s%s", quote, formula ? "'" : "");
    for (const char *c = string; *c; c++)
        lcs_text_append(text, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    lcs_text_add(text, quote);
}

void lcs_text_add_csv_number(lcs_text *text, double number) {
    if (!isnan(number))
        lcs_text_add(text, lcs_format_exact(number).text);
}

void lcs_text_add_html(lcs_text *text, const char *string) {
    while (*string) {
        if (strchr("&<>\"'`\t", *string))
            lcs_text_printf(text, "&#%d;", *string++);
        else if (*string == '\n')
            lcs_text_append(text, string++, 1);
        else
            string = add_character(text, string);
    }
}

size_t lcs_string_width(const char *string) {
    size_t width = 0;
    for (; *string; string++)
        width += !continues(*string);
    return width;
}
