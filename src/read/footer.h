/* The totals, means and notes that a spreadsheet has below its table. */
#ifndef LCS_READ_FOOTER_H
#define LCS_READ_FOOTER_H

#include "core/note.h"
#include "table/frame.h"

/* Removes them from CSV whose amounts have been read. Check the frame's pool afterwards. */
void lcs_drop_footer(lcs_frame *frame, lcs_notes *notes);

#endif
