/* Reasons to stop early: SIGUSR1, SIGTERM, SIGINT and the time limit. */
#ifndef LCS_CLUSTER_STOP_H
#define LCS_CLUSTER_STOP_H

#include "core/error.h"

/* Takes over the signals. `seconds` from now is the limit; 0 means none. */
void lcs_stop_watch(double seconds);

/* Why to stop, or NULL. */
const char *lcs_stop_reason(void);

/* Plain seconds, or Slurm's M:S, H:M:S, D-H, D-H:M and D-H:M:S. */
lcs_status lcs_parse_time_limit(const char *text, double *seconds, lcs_error *error);

#endif
