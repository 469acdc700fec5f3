#include <math.h>

#include "analysis/block.h"
#include "analysis/summary.h"

/* Describes one column of the block's curves, which stands for `count` sizes from `first` on. */
static void add_row(lcs_table *table, lcs_query *query, const lcs_block *block, size_t first,
                    size_t count, size_t unconverged) {
    lcs_description found = lcs_block_describe(query, block, first);
    if (block->over_shuffles)
        lcs_query_note(query, "With one seed the intervals are over its shuffles: they show the "
                              "effect of the rows' order alone, not that of other rows. A learner "
                              "that ignores the order has none.");
    lcs_query_note_too_few(query, found.count, true);
    lcs_table_pair(table, query, block->pair);
    lcs_table_text(table, query->measure.name);
    lcs_table_number(table, count ? block->sizes[first] : NAN);
    lcs_table_number(table, count ? block->sizes[first + count - 1] : NAN);
    lcs_table_number(table, (double)count);
    lcs_table_text(table, block->over_shuffles ? "shuffles" : "seeds");
    lcs_table_number(table, (double)found.count);
    lcs_table_estimate(table, found.median, query->measure.style);
    lcs_table_estimate(table, found.mean, query->measure.style);
    const double spread[] = {found.deviation, found.min, found.q25, found.q75, found.max};
    for (size_t i = 0; i < LCS_LENGTH(spread); i++)
        lcs_table_number(table, spread[i]);
    lcs_table_number(table, (double)unconverged);
}

static lcs_status fill(lcs_table *table, lcs_query *query, bool average, lcs_block *block,
                       lcs_error *error) {
    for (size_t pair = 0; pair < lcs_query_pairs(query); pair++) {
        LCS_TRY(lcs_block_read(query, lcs_query_pair(query, pair), block, error));
        if (lcs_block_skipped(query, block))
            continue;
        lcs_block_by_replicate(query, block);
        if (average) {
            size_t sizes = lcs_block_average(query, block);
            add_row(table, query, block, 0, sizes, block->tally.status[LCS_CELL_UNCONVERGED]);
        }
        for (size_t k = 0; !average && k < block->curves.columns; k++)
            if (!block->skipped[k])
                add_row(table, query, block, k, 1, block->unconverged[k]);
    }
    return LCS_OK;
}

lcs_status lcs_summary_estimates(lcs_query *query, bool average, lcs_table_format format,
                                 lcs_text *out, lcs_error *error) {
    lcs_style style = query->measure.style;
    const lcs_column columns[] = {
        LCS_PAIR_COLUMNS,
        {"variable", NULL, LCS_AS_TEXT},
        {average ? "from_size" : "train_size", average ? "from" : "size", LCS_AS_NUMBER},
        {average ? "to_size" : NULL, average ? "to" : NULL, LCS_AS_NUMBER},
        {average ? "sizes" : NULL, NULL, LCS_AS_NUMBER},
        {"over", NULL, LCS_AS_TEXT},
        {"count", "count", LCS_AS_NUMBER},
        LCS_ESTIMATE_COLUMNS("median", "median"),
        LCS_ESTIMATE_COLUMNS("mean", "mean"),
        {"sd", "sd", style},
        {"min", "min", style},
        {"q25", NULL, style},
        {"q75", NULL, style},
        {"max", "max", style},
        {"unconverged", NULL, LCS_AS_NUMBER}};
    lcs_block block;
    LCS_TRY(lcs_block_create(query, &block, error));
    lcs_table table = lcs_table_start(columns, LCS_LENGTH(columns));
    lcs_status status = fill(&table, query, average, &block, error);
    lcs_caption(format, out, "%s %s, with %g%% intervals over %s",
                average ? "Mean over the sizes of" : "At each size,", query->measure.title,
                100 * query->level, block.over_shuffles ? "the shuffles of one seed" : "seeds");
    lcs_table_render(&table, format, out);
    return status;
}
