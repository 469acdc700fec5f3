#ifndef LCS_SWEEP_OVERRIDE_H
#define LCS_SWEEP_OVERRIDE_H

#include "core/document.h"

/* The keys at the top of a sweep file. */
extern const char *const lcs_sweep_keys[6];

/* Applies one `--set KEY=VALUE` to a sweep document whose blocks are prepared. */
lcs_status lcs_sweep_override(lcs_node *root, const char *setting, lcs_pool *pool,
                              lcs_error *error);

#endif
