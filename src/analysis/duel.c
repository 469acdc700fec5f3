#include "analysis/duel.h"

#include <string.h>

lcs_status lcs_duel_create(lcs_query *query, size_t members, lcs_duel *duel, lcs_error *error) {
    *duel = (lcs_duel){.query = query,
                       .blocks = LCS_NEW(query->pool, lcs_block, members),
                       .curves = LCS_NEW(query->pool, lcs_sheet, members),
                       .verdicts = LCS_NEW(query->pool, lcs_verdict, query->picked.sizes.count)};
    LCS_TRY(lcs_pool_check(query->pool, error));
    for (size_t m = 0; m < members; m++)
        LCS_TRY(lcs_block_create(query, &duel->blocks[m], error));
    return LCS_OK;
}

static bool has_value(const lcs_sheet *matrix) {
    for (size_t i = 0; i < matrix->rows * matrix->columns; i++)
        if (!isnan(matrix->values[i]))
            return true;
    return false;
}

lcs_status lcs_duel_read(lcs_duel *duel, size_t source, const lcs_party sides[2],
                         lcs_error *error) {
    lcs_query *query = duel->query;
    lcs_block *next = duel->blocks;
    for (int s = 0; s < 2; s++) {
        duel->present[s] = 0;
        for (size_t m = 0; m < sides[s].learners.count; m++) {
            lcs_place pair = {.source = source, .learner = sides[s].learners.index[m]};
            LCS_TRY(lcs_block_read(query, pair, next, error));
            if (has_value(&next->cells)) {
                duel->present[s]++;
                next++;
            } else if (!lcs_block_skipped(query, next)) {
                lcs_query_note(query, "Learners with no %s on a source are left out there.",
                               query->measure.name);
            }
        }
    }
    lcs_blocks_pair_cells(query, duel->blocks, duel->present[0] + duel->present[1]);
    return LCS_OK;
}

lcs_status lcs_duel_judge(lcs_duel *duel, bool average, lcs_error *error) {
    lcs_query *query = duel->query;
    size_t members = duel->present[0] + duel->present[1];
    duel->verdict_count = 0;
    if (!duel->present[0] || !duel->present[1])
        return LCS_OK;
    for (size_t m = 0; m < members; m++) {
        lcs_block_by_seed(query, &duel->blocks[m]);
        duel->sizes_each = average ? lcs_block_average(query, &duel->blocks[m]) : 1;
        duel->curves[m] = duel->blocks[m].curves;
    }
    const lcs_contestant sides[2] = {{duel->curves, duel->present[0]},
                                     {duel->curves + duel->present[0], duel->present[1]}};
    lcs_rules rules = {query->measure.higher_is_better,
                       query->measure.style == LCS_AS_PERCENT ? LCS_NEGLIGIBLE_SCORE : 0,
                       query->level};
    LCS_TRY(lcs_contest(sides, rules, duel->verdicts, error));
    duel->verdict_count = duel->curves->columns;
    for (size_t k = 0; k < duel->verdict_count; k++) {
        if (duel->verdicts[k].seeds == 1 && members > 2)
            lcs_query_note(query,
                           "A family needs three seeds for an interval, as half of them choose "
                           "its member. A lone seed both chooses and judges, which flatters it.");
        else
            lcs_query_note_too_few(query, duel->verdicts[k].seeds, false);
    }
    return LCS_OK;
}

size_t lcs_duel_learner(const lcs_duel *duel, const lcs_verdict *verdict, int side) {
    return duel->blocks[(side ? duel->present[0] : 0) + verdict->member[side]].pair.learner;
}

void lcs_duel_add_wins(const lcs_duel *duel, lcs_table *table) {
    const double *sizes = duel->blocks->sizes;
    const lcs_verdict *verdicts = duel->verdicts;
    bool tested = false;
    for (int side = 0; side < 2; side++) {
        lcs_text ranges = {0};
        for (size_t k = 0; k < duel->verdict_count; k++) {
            tested |= verdicts[k].seeds > 1;
            if (verdicts[k].winner != side)
                continue;
            if (k == 0 || verdicts[k - 1].winner != side)
                lcs_text_printf(&ranges, "%s%.0f", ranges.length ? ", " : "", sizes[k]);
            else if (k + 1 == duel->verdict_count || verdicts[k + 1].winner != side)
                lcs_text_printf(&ranges, " to %.0f", sizes[k]);
        }
        lcs_table_text(table, ranges.length ? ranges.data : tested ? "none" : "too few seeds");
        table->strings.failed |= ranges.failed;
        lcs_text_free(&ranges);
    }
}

static const char *setting(const lcs_catalog *catalog, const char *key, size_t learner,
                           const char *absent) {
    const lcs_coordinate *coordinate = lcs_axis_coordinate(&catalog->learners, key);
    return coordinate && coordinate->texts && *coordinate->texts[learner]
               ? coordinate->texts[learner]
               : absent;
}

const char *lcs_duel_confounds(const lcs_duel *duel) {
    static const char *const keys[][2] = {{"normalize", "false"}, {"bias", "none"}};
    lcs_text found = {0};
    for (size_t key = 0; key < LCS_LENGTH(keys); key++) {
        for (size_t k = 0; k < duel->verdict_count; k++) {
            const char *values[2];
            for (int side = 0; side < 2; side++)
                values[side] =
                    setting(duel->query->catalog, keys[key][0],
                            lcs_duel_learner(duel, &duel->verdicts[k], side), keys[key][1]);
            if (duel->verdicts[k].seeds > 0 && strcmp(values[0], values[1]) != 0) {
                lcs_text_printf(&found, "%s%s (%s against %s)", found.length ? " and " : "",
                                keys[key][0], values[0], values[1]);
                break;
            }
        }
    }
    const char *kept = lcs_text_keep(&found, duel->query->pool);
    return kept ? kept : "";
}

const char *lcs_party_title(const lcs_query *query, lcs_party party) {
    const char *title = party.learners.count == 1
                            ? query->learner_names[party.learners.index[0]]
                            : lcs_pool_printf(query->pool, "the best of %zu in %s",
                                              party.learners.count, party.name);
    return title ? title : "";
}
