/* Rough time and memory, from a learner's own figures plus what the engine adds around a fit. */
#ifndef LCS_SWEEP_ESTIMATE_H
#define LCS_SWEEP_ESTIMATE_H

#include "sweep/plan.h"

/* Likely seconds at one size: `once`, and `each` for every shuffle. */
typedef struct {
    double once, each;
} lcs_size_cost;

/* These use the tile's source and learners only. */
lcs_size_cost lcs_estimate_size(const lcs_grid *grid, const lcs_tile *tile, size_t size, bool warm);
double lcs_estimate_memory(const lcs_grid *grid, const lcs_tile *tile, size_t size);

double lcs_estimate_draw(const lcs_source *source, size_t size);

#endif
