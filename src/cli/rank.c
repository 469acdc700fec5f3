#include "analysis/report/rank.h"
#include "analysis/plot/rank_charts.h"
#include "cli/analysis.h"

static lcs_status draw(lcs_query *query, const lcs_ranking *ranking, const char *path,
                       lcs_error *error) {
    lcs_figure figure = lcs_figure_start();
    lcs_status status =
        lcs_chart_diagram(query, ranking, &ranking->by_size[ranking->count], &figure, error);
    status = status == LCS_OK ? lcs_figure_save(&figure, path, error) : status;
    lcs_figure_free(&figure);
    return status;
}

static lcs_status rank(const lcs_args *args, lcs_query *query, lcs_text *out, lcs_error *error) {
    static lcs_rank_table *const tables[] = {lcs_write_ranks, lcs_write_rank_pairs,
                                             lcs_write_rank_sources};
    size_t table;
    LCS_TRY(
        lcs_args_choice(args, "table", LCS_CHOICES("ranks", "pairs", "sources"), &table, error));
    bool own_metrics = !lcs_args_has(args, "variable");
    if (!own_metrics)
        LCS_TRY(lcs_query_keep_task(query, NULL, error));
    lcs_ranking ranking;
    LCS_TRY(lcs_ranking_find(query, own_metrics, &ranking, error));
    if (lcs_args_has(args, "output"))
        LCS_TRY(draw(query, &ranking, lcs_args_text(args, "output"), error));
    lcs_sheet_format format = lcs_args_format(args);
    bool any_shared = !ranking.ends_differ;
    for (size_t k = 0; k < ranking.count; k++)
        any_shared |= ranking.by_size[k].sources > 1;
    bool largest = lcs_args_has(args, "largest") || !any_shared;
    if (format != LCS_CSV && !largest)
        lcs_ranking_drop_lone_sizes(&ranking);
    const lcs_size_ranks *first = ranking.by_size + (largest ? ranking.count : 0);
    size_t count = largest ? 1 : ranking.count + (ranking.ends_differ && format != LCS_CSV);
    tables[table](query, &ranking, first, count, format, out);
    if (format == LCS_ALIGNED && ranking.ends_differ && !lcs_args_has(args, "table")) {
        lcs_text_add(out, "\n");
        lcs_write_rank_sources(query, &ranking, first, count, format, out);
    }
    return lcs_pool_check(query->pool, error);
}

const lcs_command lcs_rank_command = {
    .name = "rank",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "rank the learners over many sources, and test which differ",
    .details = "Ranks the learners on each data set by their mean over seeds, and gives their mean "
               "ranks at each size, with Friedman's test. Pairs are told apart by Wilcoxon's test "
               "with Holm's correction. Variants of one file or generator are one data set.",
    .example = "rank demo.h5",
    .options =
        (const lcs_option[]){
            LCS_WHERE_OPTION,
            {.name = "output",
             .letter = 'o',
             .value = "OUT",
             .help = "also draw the critical-difference diagram, as plot --across diagram does"},
            {.name = "largest", .help = "rank only at each source's own largest size"},
            {.name = "table",
             .value = "WHICH",
             .help = "ranks (the default), the tests of pairs, or the sources that count"},
            LCS_VARIABLE_OPTION,
            LCS_COMBINE_OPTION,
            LCS_LEVEL_OPTION,
            LCS_CSV_OPTION,
            {0}},
    .analyse = rank};
