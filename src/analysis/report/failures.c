#include "analysis/report/failures.h"

typedef struct {
    double cells, from_size, to_size, largest_gap;
} trouble;

static lcs_status add_pair(lcs_sheet *table, lcs_query *query, lcs_place pair, lcs_error *error) {
    trouble found[LCS_REASONS + 1]; /* the failures by reason, and then the unconverged */
    for (size_t i = 0; i < LCS_LENGTH(found); i++)
        found[i] = (trouble){0, NAN, NAN, NAN};
    for (size_t cell = 0, index; cell < lcs_query_pair_cells(query); cell++) {
        lcs_place place = lcs_query_place(query, pair, cell);
        LCS_TRY(lcs_query_read(query, place, &index, error));
        unsigned status = query->window.status[index];
        if (status != LCS_CELL_FAILED && status != LCS_CELL_UNCONVERGED)
            continue;
        trouble *same =
            &found[status == LCS_CELL_FAILED ? query->window.reason[index] : LCS_REASONS];
        double size = (double)query->catalog->sizes.values[place.size];
        *same = (trouble){same->cells + 1, fmin(same->from_size, size), fmax(same->to_size, size),
                          fmax(same->largest_gap, query->window.values[LCS_GAP][index])};
    }
    for (unsigned i = 0; i < LCS_LENGTH(found); i++) {
        if (found[i].cells == 0)
            continue;
        lcs_sheet_pair(table, query, pair);
        lcs_sheet_text(
            table, lcs_cell_status_name(i < LCS_REASONS ? LCS_CELL_FAILED : LCS_CELL_UNCONVERGED));
        LCS_SHEET_NUMBERS(table, found[i].cells, found[i].from_size, found[i].to_size,
                          found[i].largest_gap);
        lcs_sheet_text(table, i < LCS_REASONS ? lcs_reason_text(i) : "");
    }
    return LCS_OK;
}

lcs_status lcs_failures_write(lcs_query *query, lcs_sheet_format format, lcs_text *out,
                              lcs_error *error) {
    static const lcs_sheet_column columns[] = {LCS_PAIR_COLUMNS,
                                               {"state", "state", LCS_AS_TEXT},
                                               {"cells", "cells", LCS_AS_NUMBER},
                                               {"from_size", "from size", LCS_AS_NUMBER},
                                               {"to_size", "to size", LCS_AS_NUMBER},
                                               {"largest_gap", "largest gap", LCS_AS_NUMBER},
                                               {"reason", "reason", LCS_AS_TEXT}};
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    lcs_status status = LCS_OK;
    for (size_t pair = 0; status == LCS_OK && pair < lcs_query_pairs(query); pair++)
        status = add_pair(&table, query, lcs_query_pair(query, pair), error);
    if (lcs_sheet_rows(&table) == 0)
        lcs_caption(format, out, "No cell is unconverged or failed.");
    lcs_sheet_render(&table, format, out);
    return status;
}
