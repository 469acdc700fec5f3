/* Decides which points of a chart make one line. Whatever runs along an axis is left out of the
 * names of sources and learners, and points whose names are then the same are joined. */
#ifndef LCS_ANALYSIS_PLOT_CHART_PLAN_H
#define LCS_ANALYSIS_PLOT_CHART_PLAN_H

#include "analysis/plot/chart.h"
#include "analysis/plot/dimension.h"

enum {
    LCS_MAX_HIDDEN = 64
};

typedef struct {
    lcs_query *query;
    lcs_chart asked;     /* afterwards, with nothing left to choose */
    lcs_dimension x, up; /* the second in a heat map */
    /* Of sources, and of learners. */
    const char *hidden[2][LCS_MAX_HIDDEN + 1];
    size_t hidden_count[2];
    const char **names[2];

    bool follows_size;
    const char *which_sizes; /* for the panels' titles */
    const char *fixed_keys;  /* for the caption, or NULL */
} lcs_chart_plan;

/* Starts from `query` and `asked`. It labels the figure's axes, and may narrow the picked sizes. */
lcs_status lcs_chart_plan_make(lcs_chart_plan *plan, lcs_figure *figure, lcs_error *error);

#endif
