#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void lcs_error_set(lcs_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void lcs_error_prefix(lcs_error *error, const char *format, ...) {
    lcs_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    size_t used = strlen(error->message);
    int room = (int)(sizeof error->message - used - 1);
    snprintf(error->message + used, sizeof error->message - used, "%.*s", room, cause.message);
}
