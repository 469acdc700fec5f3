#include "cluster/progress.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cluster/world.h"
#include "core/clock.h"
#include "core/file.h"

static const char clear_line[] = "\r\033[K";

/* A launcher puts a pipe between a rank and the terminal, so look at the launcher's own stream. */
static bool person_is_watching(void) {
    if (!lcs_world_was_launched())
        return isatty(STDERR_FILENO);
    char path[64], target[64] = "";
    snprintf(path, sizeof path, "/proc/%ld/fd/2", (long)getppid());
    return readlink(path, target, sizeof target - 1) > 0 &&
           (strncmp(target, "/dev/pts/", 9) == 0 || strncmp(target, "/dev/tty", 8) == 0);
}

lcs_progress lcs_progress_start(lcs_progress_style style, lcs_workload total) {
    if (style == LCS_PROGRESS_AUTO)
        style = person_is_watching() ? LCS_PROGRESS_BAR : LCS_PROGRESS_LINES;
    double now = lcs_wall_seconds();
    return (lcs_progress){.style = style,
                          .total = total,
                          .started = now,
                          .next_show = now + (style == LCS_PROGRESS_BAR ? 0.1 : 2)};
}

static void warn_once(lcs_progress *progress, const char *warning) {
    uint64_t checksum = lcs_checksum(warning, strcspn(warning, ":"), 0);
    for (size_t i = 0; i < progress->warning_count; i++)
        if (progress->warnings[i] == checksum)
            return;
    if (progress->warning_count == LCS_MAX_WARNINGS)
        return;
    progress->warnings[progress->warning_count++] = checksum;
    fprintf(stderr, "%swarning: %s\n", progress->style == LCS_PROGRESS_BAR ? clear_line : "",
            warning);
}

static void show(const lcs_progress *progress, double elapsed) {
    static const char full[] = "########################", empty[] = "........................";
    double done = fmin(1, progress->cost / progress->total.cost);
    char bar[64] = "", left[64] = "";
    int filled = (int)(done * (double)strlen(full));
    if (progress->style == LCS_PROGRESS_BAR)
        snprintf(bar, sizeof bar, "%s[%.*s%s] ", clear_line, filled, full, empty + filled);
    if (done > 0)
        snprintf(left, sizeof left, ", about %s left",
                 lcs_format_duration(elapsed * (1 - done) / done).text);
    fprintf(stderr, "%s%3.0f%%  %zu of %zu cells%s%s", bar, floor(100 * done), progress->cells,
            progress->total.cells, left, *bar ? "" : "\n");
}

void lcs_progress_update(lcs_progress *progress, const lcs_batch_report *report) {
    if (report) {
        progress->cells += report->cells;
        progress->cost += report->cost;
        if (report->warning[0])
            warn_once(progress, report->warning);
    }
    double now = lcs_wall_seconds(), elapsed = now - progress->started;
    if (progress->style == LCS_PROGRESS_NONE || now < progress->next_show)
        return;
    show(progress, elapsed);
    /* A log gets ever fewer lines as the run goes on. */
    progress->next_show =
        now + (progress->style == LCS_PROGRESS_BAR ? 0.2 : fmin(600, fmax(5, elapsed / 4)));
}

void lcs_progress_end(lcs_progress *progress) {
    if (progress->style != LCS_PROGRESS_NONE && progress->total.cells > 0)
        fprintf(stderr, "%scomputed %zu cells in %s\n",
                progress->style == LCS_PROGRESS_BAR ? clear_line : "", progress->cells,
                lcs_format_duration(lcs_wall_seconds() - progress->started).text);
}
