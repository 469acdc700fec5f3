#ifndef LCS_DATA_NOTE_H
#define LCS_DATA_NOTE_H

#include "core/text.h"

/* Adds the one line "FILE: ...". Control codes that it quotes from a file become spaces. */
void lcs_note(lcs_text *notes, const char *file, const char *format, ...) LCS_PRINTF(3, 4);

#endif
