#include <stdlib.h>

#include "cluster/job.h"
#include "cluster/world.h"
#include "core/locale.h"

static lcs_status run(const lcs_job *job, lcs_error *error) {
    /* MPI cannot start twice, so it stays up for later sweeps. */
    static bool ends_at_exit;
    lcs_status status = lcs_world_start(error);
    if (!ends_at_exit)
        ends_at_exit = atexit(lcs_world_stop) == 0;
    LCS_TRY(status);
    lcs_tally tally;
    LCS_TRY(lcs_job_run(job, &tally, error));
    return lcs_tally_check(&tally, error);
}

lcs_status lcs_run(const char *sweep_path, const char *output_path, const char *const *settings,
                   lcs_error *error) {
    lcs_job job = {.sweep_path = sweep_path,
                   .output = output_path,
                   .overrides = settings,
                   .shard.count = 1,
                   .progress = LCS_PROGRESS_NONE};
    while (settings && settings[job.override_count])
        job.override_count++;
    locale_t earlier = lcs_locale_enter();
    lcs_status status = run(&job, error);
    lcs_locale_leave(earlier);
    return status;
}
