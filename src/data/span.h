/* A piece of a longer text. */
#ifndef LCS_DATA_SPAN_H
#define LCS_DATA_SPAN_H

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *text;
    size_t length;
} lcs_span;

/* The arguments of a "%.*s" that quotes a span in a message. */
#define LCS_SHOWN(span) lcs_span_shown_length(span), (span).text

static inline lcs_span lcs_span_of(const char *text) {
    return (lcs_span){text, strlen(text)};
}

static inline lcs_span lcs_span_between(const char *start, const char *end) {
    return (lcs_span){start, (size_t)(end - start)};
}

/* Cuts a long span between two characters of UTF-8. */
static inline int lcs_span_shown_length(lcs_span span) {
    size_t length = span.length < 80 ? span.length : 80;
    while (length > 0 && length < span.length && (span.text[length] & 0xc0) == 0x80)
        length--;
    return (int)length;
}

/* In a text whose every line ends with a newline. */
static inline const char *lcs_line_end(const char *at) {
    return strchrnul(at, '\n');
}

static inline bool lcs_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool lcs_is_blank(char c) {
    return c == ' ' || c == '\t';
}

#endif
