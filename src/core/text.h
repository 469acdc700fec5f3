/* A growing string. Like a pool it remembers a failed allocation, and starts zeroed. */
#ifndef LCS_CORE_TEXT_H
#define LCS_CORE_TEXT_H

#include "core/pool.h"

typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
} lcs_text;

void lcs_text_append(lcs_text *text, const char *bytes, size_t length);
void lcs_text_add(lcs_text *text, const char *string);
void lcs_text_printf(lcs_text *text, const char *format, ...) LCS_PRINTF(2, 3);

/* Adds `string` in double quotes, escaped so that it is both JSON and YAML. */
void lcs_text_add_quoted(lcs_text *text, const char *string);

/* Adds `word` as a POSIX shell would need it typed. */
void lcs_text_add_shell_word(lcs_text *text, const char *word);

/* Adds "Did you mean 'x'? " if a choice is near `given`, then "Choose from: a, b, c". */
void lcs_text_add_choices(lcs_text *text, const char *given, const char *const *choices,
                          size_t count);

/* Never NULL. */
const char *lcs_text_string(const lcs_text *text);

/* Moves the string into `pool`, which inherits any failure, and frees `text`. */
char *lcs_text_keep(lcs_text *text, lcs_pool *pool);
void lcs_text_free(lcs_text *text);

/* Fails with "unknown WHAT 'GIVEN'" and the choices. */
lcs_status lcs_fail_unknown(lcs_error *error, const char *what, const char *given,
                            const char *const *choices, size_t count);

#endif
