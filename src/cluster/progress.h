/* Tells the user, on standard error, how far a run has come. */
#ifndef LCS_CLUSTER_PROGRESS_H
#define LCS_CLUSTER_PROGRESS_H

#include "cluster/dispatch.h"
#include "sweep/queue.h"

typedef enum {
    LCS_PROGRESS_AUTO,
    LCS_PROGRESS_BAR,
    LCS_PROGRESS_LINES,
    LCS_PROGRESS_NONE
} lcs_progress_style;

enum {
    LCS_MAX_WARNINGS = 5
};

typedef struct {
    lcs_progress_style style;
    lcs_workload total;
    size_t cells;
    double cost, started, next_show;
    uint64_t warnings[LCS_MAX_WARNINGS]; /* checksums of those shown */
    size_t warning_count;
} lcs_progress;

lcs_progress lcs_progress_start(lcs_progress_style style, lcs_workload total);

/* `report` may be NULL. */
void lcs_progress_update(lcs_progress *progress, const lcs_batch_report *report);
void lcs_progress_end(lcs_progress *progress);

#endif
