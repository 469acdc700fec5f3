#include "analysis/report/rank.h"

static lcs_short_text size_name(double size) {
    return isnan(size) ? (lcs_short_text){"largest"} : lcs_format_styled(size, LCS_AS_WHOLE);
}

static void add_learner(lcs_sheet *table, const lcs_query *query, size_t learner) {
    lcs_sheet_text(table, query->catalog->learners.specs[learner]);
    lcs_sheet_text(table, query->learner_names[learner]);
}

/* A letter for each of its groups; after z comes a1. */
static const char *letters_of(const lcs_ranks *ranks, size_t learner, lcs_pool *pool) {
    lcs_text letters = {0};
    for (size_t g = 0; g < ranks->group_count; g++)
        for (size_t i = ranks->groups[g].first; i <= ranks->groups[g].last; i++)
            if (ranks->order[i] == learner)
                lcs_text_printf(&letters, "%c%.0zu", (int)('a' + g % 26), g / 26);
    const char *kept = lcs_text_keep(&letters, pool);
    return kept ? kept : "";
}

static void write_long(const lcs_query *query, const lcs_ranking *ranking,
                       const lcs_size_ranks *first, size_t count, lcs_text *out) {
    static const lcs_sheet_column columns[] = {{.name = "train_size"},   {.name = "learner"},
                                               {.name = "learner_name"}, {.name = "mean_rank"},
                                               {.name = "sources"},      {.name = "data_sets"},
                                               {.name = "friedman_p"},   {.name = "groups"}};
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    for (const lcs_size_ranks *own = first; own < first + count; own++) {
        for (size_t i = 0; i < own->ranks.learners; i++) {
            size_t l = own->ranks.order[i];
            lcs_sheet_number(&table, own->size);
            add_learner(&table, query, ranking->learners.index[l]);
            LCS_SHEET_NUMBERS(&table, own->ranks.mean_rank[l], (double)own->sources,
                              (double)own->ranks.data_sets, own->ranks.friedman_p);
            lcs_sheet_text(&table, letters_of(&own->ranks, l, query->pool));
        }
    }
    lcs_sheet_render(&table, LCS_CSV, out);
}

/* Learners down and sizes across, in the order of the last size. */
static void write_wide(const lcs_query *query, const lcs_ranking *ranking,
                       const lcs_size_ranks *first, size_t count, lcs_sheet_format format,
                       lcs_text *out) {
    lcs_sheet_column *columns = LCS_NEW(query->pool, lcs_sheet_column, count + 1);
    lcs_short_text *headings = LCS_NEW(query->pool, lcs_short_text, count);
    if (!columns || !headings)
        return;
    columns[0].heading = "rows";
    for (size_t k = 0; k < count; k++) {
        headings[k] = size_name(first[k].size);
        columns[k + 1].heading = headings[k].text;
    }
    lcs_sheet table = lcs_sheet_start(columns, count + 1);
    for (size_t i = 0; i < ranking->learners.count; i++) {
        size_t l = first[count - 1].ranks.order[i];
        lcs_sheet_text(&table, query->learner_names[ranking->learners.index[l]]);
        for (const lcs_size_ranks *own = first; own < first + count; own++)
            lcs_sheet_printf(&table, "%.2f %s", own->ranks.mean_rank[l],
                             letters_of(&own->ranks, l, query->pool));
    }
    lcs_sheet_text(&table, "data sets");
    for (size_t k = 0; k < count; k++)
        lcs_sheet_number(&table, (double)first[k].ranks.data_sets);
    lcs_sheet_text(&table, "Friedman's p");
    for (size_t k = 0; k < count; k++)
        lcs_sheet_text(&table, lcs_format_styled(first[k].ranks.friedman_p, LCS_AS_CHANCE).text);
    lcs_sheet_render(&table, format, out);
}

void lcs_write_ranks(const lcs_query *query, const lcs_ranking *ranking,
                     const lcs_size_ranks *first, size_t count, lcs_sheet_format format,
                     lcs_text *out) {
    lcs_caption(format, out,
                "Mean rank by %s; 1 is best. Learners that share a letter are not shown to differ "
                "at the %g%% level (Wilcoxon's test with Holm's correction, at each size). Where "
                "sizes have different data sets, ranks may move for that reason alone.",
                ranking->mixed_metrics ? "each source's default metric" : query->quantity.title,
                100 * query->level);
    if (format == LCS_CSV)
        write_long(query, ranking, first, count, out);
    else
        write_wide(query, ranking, first, count, format, out);
}

void lcs_write_rank_pairs(const lcs_query *query, const lcs_ranking *ranking,
                          const lcs_size_ranks *first, size_t count, lcs_sheet_format format,
                          lcs_text *out) {
    static const lcs_sheet_column columns[] = {{.name = "train_size"},
                                               {NULL, "size", LCS_AS_NUMBER},
                                               {.name = "a"},
                                               {"a_name", "A", LCS_AS_TEXT},
                                               {.name = "b"},
                                               {"b_name", "B", LCS_AS_TEXT},
                                               {.name = "p_value"},
                                               {"p_adjusted", "p", LCS_AS_CHANCE},
                                               {"winner", "winner", LCS_AS_TEXT}};
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    size_t k = ranking->learners.count;
    for (const lcs_size_ranks *own = first; own < first + count; own++) {
        const lcs_ranks *ranks = &own->ranks;
        for (size_t i = 0; i < k; i++) {
            for (size_t j = i + 1; j < k; j++) {
                size_t a = ranks->order[i], b = ranks->order[j];
                lcs_sheet_number(&table, own->size);
                lcs_sheet_text(&table, size_name(own->size).text);
                add_learner(&table, query, ranking->learners.index[a]);
                add_learner(&table, query, ranking->learners.index[b]);
                LCS_SHEET_NUMBERS(&table, ranks->p[a * k + b], ranks->adjusted_p[a * k + b]);
                lcs_sheet_text(&table, ranks->beats[a * k + b]   ? "A"
                                       : ranks->beats[b * k + a] ? "B"
                                                                 : "");
            }
        }
    }
    lcs_caption(format, out,
                "Wilcoxon's signed-rank test over the data sets; p is corrected for the number of "
                "pairs. A has the better mean rank.");
    lcs_sheet_render(&table, format, out);
}

void lcs_write_rank_sources(const lcs_query *query, const lcs_ranking *ranking,
                            const lcs_size_ranks *first, size_t count, lcs_sheet_format format,
                            lcs_text *out) {
    static const lcs_sheet_column columns[] = {{.name = "source"},
                                               {"source_name", "source", LCS_AS_TEXT},
                                               {"data_set", "data set", LCS_AS_NUMBER},
                                               {"largest_size", "largest", LCS_AS_NUMBER},
                                               {"train_sizes", "counts at", LCS_AS_TEXT}};
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    const lcs_study *study = &ranking->study;
    for (size_t s = 0; s < study->sources; s++) {
        lcs_text sizes = {0};
        for (const lcs_size_ranks *own = first; own < first + count; own++)
            if (!isnan(own->size) && *lcs_study_row(study, s, own->column))
                lcs_text_printf(&sizes, "%s%.0f", sizes.length ? " " : "", own->size);
        lcs_sheet_source(&table, query, query->picked.sources.index[s]);
        LCS_SHEET_NUMBERS(&table, (double)study->data_set[s] + 1,
                          study->last[s] == LCS_ABSENT ? NAN
                                                       : lcs_query_size(query, study->last[s]));
        lcs_sheet_take(&table, &sizes);
    }
    lcs_caption(format, out, "A source counts where every learner has a result.");
    lcs_sheet_render(&table, format, out);
}
