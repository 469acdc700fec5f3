#include "data/note.h"

#include <stdarg.h>
#include <stdio.h>

void lcs_blank_control_codes(char *text) {
    for (; *text; text++)
        if ((unsigned char)*text < ' ')
            *text = ' ';
}

void lcs_note(lcs_text *notes, const char *file, const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    size_t start = notes->length;
    lcs_text_printf(notes, "%s: %s", file, line);
    if (!notes->failed)
        lcs_blank_control_codes(notes->data + start);
    lcs_text_add(notes, "\n");
}
