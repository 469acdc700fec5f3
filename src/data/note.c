#include "data/note.h"

#include <stdarg.h>
#include <stdio.h>

void lcs_note(lcs_text *notes, const char *file, const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    size_t start = notes->length;
    lcs_text_printf(notes, "%s: %s", file, line);
    for (size_t i = start; i < notes->length; i++)
        if ((unsigned char)notes->data[i] < ' ')
            notes->data[i] = ' ';
    lcs_text_add(notes, "\n");
}
