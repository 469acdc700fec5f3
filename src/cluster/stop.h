/* Reasons to stop early: SIGUSR1, SIGTERM, SIGINT and the time limit. */
#ifndef LCS_CLUSTER_STOP_H
#define LCS_CLUSTER_STOP_H

#include "core/error.h"

/* Takes over the signals. Calling it again forgets none that has arrived. */
void lcs_stop_on_signals(void);

/* Sets the limit to `seconds` from now. */
void lcs_stop_after(double seconds);

/* Why to stop, or NULL. */
const char *lcs_stop_reason(void);

/* Plain seconds, or Slurm's M:S, H:M:S, D-H, D-H:M and D-H:M:S. */
lcs_status lcs_parse_time_limit(const char *text, double *seconds, lcs_error *error);

#endif
