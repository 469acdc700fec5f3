#include "analysis/block.h"

#include <math.h>
#include <string.h>

lcs_status lcs_block_create(lcs_query *query, lcs_block *block, lcs_error *error) {
    const lcs_selection *picked = &query->picked;
    size_t rows = picked->seeds.count * picked->shuffles.count;
    size_t columns = picked->sizes.count * lcs_measure_width(&query->measure);
    size_t curves = picked->seeds.count > 1 ? picked->seeds.count : rows;
    *block = (lcs_block){.cells = {rows, columns, LCS_NEW(query->pool, double, rows *columns)},
                         .unconverged = LCS_NEW(query->pool, size_t, picked->sizes.count),
                         .skipped = LCS_NEW(query->pool, bool, picked->sizes.count),
                         .curves.values = LCS_NEW(query->pool, double, curves *columns),
                         .sizes = LCS_NEW(query->pool, double, columns),
                         .scratch = LCS_NEW(query->pool, double, rows)};
    if (query->measure.count > 1 && !query->measure.apart)
        lcs_query_note(query, "%s is averaged over its last axis; for one entry write %s[0].",
                       query->measure.name, query->measure.name);
    return lcs_pool_check(query->pool, error);
}

static bool all_nan(const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isnan(numbers[i]))
            return false;
    return true;
}

lcs_status lcs_block_read(lcs_query *query, lcs_place pair, lcs_block *block, lcs_error *error) {
    size_t sizes = query->picked.sizes.count, width = lcs_measure_width(&query->measure);
    size_t which = pair.source * query->catalog->learners.count + pair.learner;
    lcs_blanks *blanks = &query->blanks[query->measure.variable];
    block->pair = pair;
    block->tally = (lcs_tally){0};
    memset(block->unconverged, 0, sizes * sizeof(size_t));
    for (size_t row = 0; row < block->cells.rows; row++) {
        lcs_place place = lcs_query_place(query, pair, row * sizes);
        for (size_t k = 0, index; k < sizes; k++) {
            place.size = query->picked.sizes.index[k];
            LCS_TRY(lcs_query_read(query, place, &index, error));
            double *numbers = lcs_sheet_row(&block->cells, row) + k * width;
            lcs_measure_take(&query->measure, query->catalog, &query->window, index, numbers);
            if (!blanks->counted[which] && all_nan(numbers, width) &&
                lcs_cell_has_result(query->window.status[index])) {
                blanks->cells++;
                blanks->seeds[place.seed] = true;
            }
            block->unconverged[k] += query->window.status[index] == LCS_CELL_UNCONVERGED;
            block->skipped[k] = query->window.status[index] == LCS_CELL_SKIPPED;
            lcs_tally_add(&block->tally, &query->window, index);
            if (!query->counted[which])
                lcs_tally_add(&query->tally, &query->window, index);
        }
    }
    query->counted[which] = blanks->counted[which] = true;
    return LCS_OK;
}

bool lcs_block_skipped(const lcs_query *query, const lcs_block *block) {
    return block->tally.status[LCS_CELL_SKIPPED] == lcs_query_pair_cells(query);
}

void lcs_blocks_pair_cells(lcs_query *query, lcs_block *blocks, size_t count) {
    bool dropped = false;
    for (size_t i = 0; i < blocks->cells.rows * blocks->cells.columns; i++) {
        size_t having = 0;
        for (size_t b = 0; b < count; b++)
            having += isnan(blocks[b].cells.values[i]) ? 0U : 1U;
        for (size_t b = 0; having > 0 && having < count && b < count; b++) {
            blocks[b].cells.values[i] = NAN;
            dropped = true;
        }
    }
    if (dropped)
        lcs_query_note(query, "Cells that lack a counterpart to be paired with are left out.");
}

static void combine_rows(const lcs_query *query, size_t together, lcs_block *block) {
    size_t columns = block->cells.columns;
    block->curves.rows = block->cells.rows / together;
    block->curves.columns = columns;
    for (size_t c = 0; c < columns; c++)
        block->sizes[c] = lcs_query_size(query, c / lcs_measure_width(&query->measure));
    for (size_t row = 0; row < block->curves.rows; row++) {
        const double *first = lcs_sheet_row(&block->cells, row * together);
        for (size_t c = 0; c < columns; c++) {
            size_t count = lcs_gather(first + c, together, columns, block->scratch);
            lcs_sheet_row(&block->curves, row)[c] =
                lcs_combine_apply(query->measure.combine, block->scratch, count);
        }
    }
}

void lcs_block_by_seed(const lcs_query *query, lcs_block *block) {
    block->over_shuffles = false;
    combine_rows(query, query->picked.shuffles.count, block);
}

void lcs_block_by_replicate(const lcs_query *query, lcs_block *block) {
    block->over_shuffles = query->picked.seeds.count == 1 && query->picked.shuffles.count > 1 &&
                           query->measure.combine == LCS_COMBINE_MEDIAN;
    combine_rows(query, block->over_shuffles ? 1 : query->picked.shuffles.count, block);
}

void lcs_block_keep_complete(lcs_query *query, lcs_block *block) {
    lcs_sheet before = block->curves;
    size_t begun = 0; /* the notes on cells account for a row that has no value at all */
    for (size_t row = 0; row < before.rows; row++)
        begun += !all_nan(lcs_sheet_row(&before, row), before.columns);
    lcs_sheet_keep_complete(&block->curves, block->sizes);
    if (block->curves.columns > 0 && block->curves.rows < begun)
        lcs_query_note(query, "%s that lack a size which others have are left out.",
                       block->over_shuffles ? "Shuffles" : "Seeds");
    if (block->curves.columns > 0 && block->curves.columns < before.columns)
        lcs_query_note(query, "Sizes at which a curve has no result are left out.");
}

size_t lcs_block_average(lcs_query *query, lcs_block *block) {
    lcs_block_keep_complete(query, block);
    size_t sizes = block->curves.columns;
    lcs_sheet_average_rows(&block->curves);
    return sizes;
}

lcs_description lcs_block_describe(const lcs_query *query, const lcs_block *block, size_t column) {
    lcs_description found =
        lcs_describe_column(&block->curves, column, query->level, block->scratch);
    /* One exact fit serves every shuffle: its copies say nothing about its uncertainty. */
    if (block->over_shuffles && found.min == found.max)
        found.mean.low = found.mean.high = found.median.low = found.median.high = NAN;
    return found;
}
