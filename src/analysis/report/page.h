/* The frame of a report: its style, title and table of contents. */
#ifndef LCS_ANALYSIS_REPORT_PAGE_H
#define LCS_ANALYSIS_REPORT_PAGE_H

#include "analysis/select/query.h"

void lcs_page_add_element(lcs_text *page, const char *tag, const char *text);

/* `links` and `body` are HTML. It is written last, since its top counts the cells that were read.
 */
void lcs_page_write(lcs_query *query, const char *title, const char *links, const char *body,
                    lcs_text *page);

#endif
