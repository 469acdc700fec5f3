#include <stdio.h>

#include "analysis/sheet.h"
#include "cli/analysis.h"
#include "store/lock.h"
#include "store/result.h"

static const char *state_of(const lcs_tally *tally, bool running, bool reduced) {
    if (running)
        return "running";
    if (tally->remaining)
        return "unfinished";
    if (!reduced)
        return "not yet reduced";
    return tally->status[LCS_CELL_PENDING] || tally->partial ? "shard finished" : "finished";
}

static lcs_status print_row(const lcs_tally *tally, size_t cells, const char *state,
                            lcs_sheet_format format, lcs_error *error) {
    static const lcs_sheet_column columns[] = {{"state", "state", LCS_AS_TEXT},
                                               {"cells", "cells", LCS_AS_NUMBER},
                                               {"pending", "pending", LCS_AS_NUMBER},
                                               {"done", "done", LCS_AS_NUMBER},
                                               {"unconverged", "unconverged", LCS_AS_NUMBER},
                                               {"failed", "failed", LCS_AS_NUMBER},
                                               {"skipped", "skipped", LCS_AS_NUMBER},
                                               {"damaged", "damaged", LCS_AS_NUMBER},
                                               {"remaining", "remaining", LCS_AS_NUMBER},
                                               {"partial", "partial", LCS_AS_NUMBER}};
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    lcs_sheet_text(&table, state);
    lcs_sheet_number(&table, (double)cells);
    for (size_t status = 0; status < LCS_CELL_STATUSES; status++)
        lcs_sheet_number(&table, (double)tally->status[status]);
    LCS_SHEET_NUMBERS(&table, (double)tally->reason[LCS_REASON_DAMAGED], (double)tally->remaining,
                      (double)tally->partial);
    return lcs_sheet_print(&table, format, stdout, error);
}

static void print_lines(const char *path, const lcs_tally *tally, size_t cells, const char *state) {
    size_t elsewhere = tally->status[LCS_CELL_PENDING] + tally->partial - tally->remaining;
    printf("%s: %s, %zu of %zu cells to go\n", path, state, tally->remaining, cells);
    for (unsigned status = 0; status < LCS_CELL_STATUSES; status++) {
        printf("  %-12s%10zu\n", lcs_cell_status_name(status), tally->status[status]);
        if (status == LCS_CELL_PENDING && elsewhere && tally->status[status])
            printf("  %22zu: left to other shards\n", LCS_MIN(elsewhere, tally->status[status]));
        for (unsigned reason = 1; reason < LCS_REASONS; reason++)
            if (tally->reason[reason] && lcs_reason_status(reason) == status)
                printf("  %22zu: %s\n", tally->reason[reason], lcs_reason_text(reason));
    }
    if (tally->partial)
        printf("%zu of the finished cells still lack variables that record has gained\n",
               tally->partial);
}

static lcs_status run(const lcs_args *args, lcs_error *error) {
    const char *path = args->operands[0];
    lcs_result *result;
    LCS_TRY(lcs_result_open(path, &result, error));
    size_t cells = lcs_catalog_cells(lcs_result_catalog(result));
    lcs_tally tally;
    lcs_status status = lcs_result_tally(result, &tally, error);
    int64_t reduced = 0;
    if (status == LCS_OK)
        status = lcs_result_mark(result, LCS_MARK_REDUCED, &reduced, error);
    lcs_result_close(result);
    LCS_TRY(status);

    const char *state = state_of(&tally, lcs_lock_is_taken(path), reduced);
    if (lcs_args_format(args) != LCS_ALIGNED)
        LCS_TRY(print_row(&tally, cells, state, lcs_args_format(args), error));
    else
        print_lines(path, &tally, cells, state);
    if (lcs_args_has(args, "check") && (tally.remaining || !reduced))
        return LCS_STOPPED;
    if (lcs_args_has(args, "check") && tally.status[LCS_CELL_FAILED])
        return LCS_FAILED;
    return LCS_OK;
}

static const lcs_option options[] = {
    {.name = "check", .help = "exit as a run would: 75 if work remains, 1 if cells failed, else 0"},
    LCS_CSV_OPTION,
    {0},
};

const lcs_command lcs_status_command = {
    .name = "status",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "count finished, failed and missing cells",
    .details =
        "Says how far a sweep has come, and why cells failed or were skipped. Every checksum is "
        "verified. It is safe while the sweep is running.",
    .example = "status demo.h5",
    .options = options,
    .run = run,
};
