#ifndef LCS_ANALYSIS_PLOT_SVG_H
#define LCS_ANALYSIS_PLOT_SVG_H

#include "core/text.h"

#define LCS_FONT "DejaVu Sans"

/* Copies gnuplot's SVG without what draws nothing. It can stand alone or inside an HTML page. */
void lcs_svg_tidy(const char *svg, lcs_text *out);

#endif
