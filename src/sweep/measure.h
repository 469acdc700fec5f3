/* From a fit to the values of its cell. */
#ifndef LCS_SWEEP_MEASURE_H
#define LCS_SWEEP_MEASURE_H

#include "source/score.h"
#include "sweep/canyon.h"
#include "sweep/grid.h"
#include "sweep/reference.h"
#include "sweep/samples.h"

/* What the fits at one size share. */
typedef struct {
    const lcs_grid *grid;
    const lcs_source *source;
    lcs_view view;
    const lcs_control *control;
    lcs_canyon canyon;
    lcs_reference reference;
} lcs_gauge;

bool lcs_measure_needs_test_rows(const lcs_grid *grid, const lcs_source *source,
                                 const lcs_config *config);

/* Exact where it can be, and otherwise from `test_scores`. */
lcs_status lcs_view_confusion(const lcs_view *view, const lcs_source *source,
                              const lcs_config *config, const lcs_model *model,
                              const double *test_scores, lcs_confusion *confusion,
                              lcs_error *error);

/* Fills the values of `cell`, which is one cell, all but `seconds`. `test_scores` is NULL unless
 * the learner needs test rows. */
lcs_status lcs_gauge_measure(lcs_gauge *gauge, const lcs_config *config, const lcs_fit *fit,
                             const double *test_scores, lcs_cells *cell, lcs_error *error);

#endif
