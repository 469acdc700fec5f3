#ifndef LCS_SWEEP_RUNTIME_H
#define LCS_SWEEP_RUNTIME_H

#include "core/error.h"

/* Readies the numerical libraries for this process. Calling it again does no harm. */
lcs_status lcs_runtime_start(lcs_error *error);

#endif
