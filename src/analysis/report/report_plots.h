/* The figures of a report. */
#ifndef LCS_ANALYSIS_REPORT_REPORT_PLOTS_H
#define LCS_ANALYSIS_REPORT_REPORT_PLOTS_H

#include "analysis/plot/rank_charts.h"
#include "analysis/report/report_parts.h"

typedef struct {
    lcs_query *query;
    lcs_text *page;
    size_t figures, most_figures;
    lcs_error drawing; /* why gnuplot could not draw */
} lcs_gallery;

/* Each adds a row of figures. */
lcs_status lcs_gallery_add_curves(lcs_gallery *gallery, const lcs_families *families,
                                  size_t most_figures, lcs_error *error);
lcs_status lcs_gallery_add_ranks(lcs_gallery *gallery, const lcs_ranking *ranking,
                                 lcs_error *error);

/* Only each leader's is drawn, as the wide bands of several hide each other. */
lcs_status lcs_gallery_add_forecasts(lcs_gallery *gallery, const lcs_report_part *part,
                                     lcs_error *error);

#endif
