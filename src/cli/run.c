#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sysexits.h>
#include <unistd.h>

#include "analysis/report/summary.h"
#include "cli/command.h"
#include "cluster/job.h"
#include "cluster/stop.h"
#include "cluster/watchdog.h"
#include "cluster/world.h"

static lcs_status read_shard(const lcs_args *args, lcs_shard *shard, lcs_error *error) {
    static const lcs_param whole = {.name = "shard", .type = LCS_WHOLE};
    const char *text = lcs_args_has(args, "shard") ? lcs_args_text(args, "shard") : "0/1";
    char *rest = lcs_pool_string(args->pool, text);
    LCS_TRY(lcs_pool_check(args->pool, error));
    lcs_value index, count;
    if (lcs_param_parse(&whole, strsep(&rest, "/"), &index, error) != LCS_OK || !rest ||
        lcs_param_parse(&whole, rest, &count, error) != LCS_OK || index.number >= count.number)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "--shard is '%s', but must be I/N with I from 0 to N-1", text);
    *shard = (lcs_shard){(size_t)index.number, (size_t)count.number};
    return LCS_OK;
}

static lcs_status read_job(const lcs_args *args, lcs_job *job, double *time_limit,
                           lcs_error *error) {
    *job = (lcs_job){.sweep_path = args->operands[0],
                     .output = lcs_args_text(args, "output"),
                     .folder = lcs_args_text(args, "folder"),
                     .afresh = lcs_args_has(args, "force"),
                     .single_writer = lcs_args_has(args, "single-writer"),
                     .dry_run = lcs_args_has(args, "dry-run")};
    if (job->output ? !*job->output : !job->dry_run)
        return LCS_FAIL(error, LCS_BAD_INPUT, "run needs a result file; add '-o results.h5'");
    if (job->folder && access(job->folder, X_OK) != 0)
        return LCS_FAIL(error, LCS_BAD_INPUT, "--folder is '%s', but there is no such folder",
                        job->folder);
    const char **overrides;
    LCS_TRY(lcs_args_all(args, "set", &overrides, &job->override_count, error));
    job->overrides = overrides;
    size_t style;
    LCS_TRY(lcs_args_choice(args, "progress", LCS_CHOICES("auto", "bar", "lines", "none"), &style,
                            error));
    job->progress = (lcs_progress_style)style;
    LCS_TRY(read_shard(args, &job->shard, error));
    const char *limit = lcs_args_text(args, "time-limit");
    return limit ? lcs_parse_time_limit(limit, time_limit, error) : LCS_OK;
}

static lcs_status summarise(const char *path, lcs_error *error) {
    lcs_result *result;
    LCS_TRY(lcs_result_open(path, &result, error));
    lcs_watchdog_await(INFINITY, "the summary");
    lcs_status status = lcs_summary_write(result, stdout, error);
    fflush(stdout);
    lcs_watchdog_await(LCS_PATIENCE_WITH_FILES, "the other ranks to end");
    lcs_result_close(result);
    return status;
}

/* Exit handlers would wait for the very ranks and threads that are being left behind. A launcher
 * ends the other ranks once one has left like this. */
static void leave_silently(const lcs_error *error) {
    (void)error;
    _exit(EX_TEMPFAIL);
}

static void leave_and_tell(const lcs_error *error) {
    alarm(LCS_PATIENCE_WITH_FITS); /* in case nobody reads standard error any more */
    lcs_emit_error(error);
    leave_silently(error);
}

/* The other ranks hear of the time limit from rank 0. Their own is for when it is dead. */
static lcs_status bound_time(double time_limit, lcs_error *error) {
    bool worker = lcs_world_launched_as_worker();
    if (time_limit > 0)
        lcs_stop_after(time_limit + (worker ? LCS_PATIENCE_WITH_FITS : 0));
    lcs_watchdog_await(worker ? LCS_PATIENCE_WITH_ROOT : LCS_PATIENCE_WITH_FILES, "MPI to start");
    return lcs_watchdog_start(worker ? leave_silently : leave_and_tell, error);
}

static lcs_status run(const lcs_args *args, lcs_error *error) {
    lcs_job job;
    double time_limit = 0;
    LCS_TRY(read_job(args, &job, &time_limit, error));
    LCS_TRY(bound_time(time_limit, error));
    /* Before, as SIGUSR1 would kill a rank that is starting; after, as MPICH takes it for itself.
     */
    lcs_stop_on_signals();
    LCS_TRY(lcs_world_start(error));
    lcs_stop_on_signals();
    lcs_tally tally;
    LCS_TRY(lcs_job_run(&job, &tally, error));
    if (job.dry_run)
        return LCS_OK;
    LCS_TRY(lcs_world_agree(lcs_world_rank() == 0 ? summarise(job.output, error) : LCS_OK, error));
    return lcs_tally_check(&tally, error);
}

static const lcs_option options[] = {
    {.name = "output",
     .letter = 'o',
     .value = "FILE",
     .help = "the result file, to create or continue"},
    {.name = "set",
     .value = "KEY=VALUE",
     .repeats = true,
     .help = "override a key of the sweep file: n=400, 'svm.C=[1, 100]', learner.normalize=true, "
             "seeds=50"},
    {.name = "folder",
     .value = "DIR",
     .help = "where the sweep's relative paths start, if not beside the sweep file"},
    {.name = "dry-run", .help = "print cells, file size and memory a rank, and stop"},
    {.name = "time-limit",
     .value = "TIME",
     .help = "stop with status 75 after this many seconds, or M:S, H:M:S, D-H:M:S"},
    {.name = "shard",
     .value = "I/N",
     .help = "compute only part I of N, counting from 0; 'merge' joins the parts"},
    {.name = "single-writer",
     .help = "let rank 0 do all the writing, where MPI-IO is unsafe, as on NFS"},
    {.name = "force", .help = "discard the results in FILE and start afresh"},
    {.name = "progress", .value = "STYLE", .help = "auto, bar, lines or none"},
    {0},
};

const lcs_command lcs_run_command = {
    .name = "run",
    .operands = "SWEEP -o FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "run or continue a sweep",
    .details =
        "Computes every cell of the sweep file that FILE lacks, takes the medians and prints a "
        "summary. "
        "Start it alone, or under mpirun or srun; the results are the same.\n"
        "After any interruption, run the same command again. If the sweep file has gained seeds, "
        "shuffles, sizes, learners, sources or entries of record, the finished cells are kept.",
    .example = "run jobs/demo.yaml -o demo.h5 --set n=400",
    .options = options,
    .uses_ranks = true,
    .run = run,
};
