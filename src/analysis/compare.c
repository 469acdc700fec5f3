#include "analysis/compare.h"

#include <string.h>

#include "analysis/block.h"
#include "analysis/contest.h"

typedef struct {
    lcs_query *query;
    lcs_comparison asked;
    lcs_table table, wins;
    /* The members of both sides that have results on the present source: A's, then B's. */
    lcs_block *blocks;
    lcs_matrix *curves;
    size_t present[2];
    lcs_verdict *verdicts;
} comparer;

static bool holds(lcs_picks picks, size_t index) {
    for (size_t i = 0; i < picks.count; i++)
        if (picks.index[i] == index)
            return true;
    return false;
}

/* A learner on both sides leaves the larger one, so `svm C=1` against `svm` means the other Cs. */
static lcs_status separate(lcs_picks sides[2], lcs_pool *pool, lcs_error *error) {
    int larger = sides[1].count >= sides[0].count;
    lcs_picks rest = {.index = LCS_NEW(pool, size_t, sides[larger].count)};
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t i = 0; i < sides[larger].count; i++)
        if (!holds(sides[!larger], sides[larger].index[i]))
            rest.index[rest.count++] = sides[larger].index[i];
    sides[larger] = rest;
    if (rest.count == 0)
        return LCS_FAIL(error, LCS_BAD_INPUT, "both sides mean the same learners; name others");
    return LCS_OK;
}

static bool has_value(const lcs_matrix *matrix) {
    for (size_t i = 0; i < matrix->rows * matrix->columns; i++)
        if (!isnan(matrix->values[i]))
            return true;
    return false;
}

static lcs_status read_members(comparer *c, size_t source, lcs_error *error) {
    lcs_block *next = c->blocks;
    for (int s = 0; s < 2; s++) {
        c->present[s] = 0;
        for (size_t m = 0; m < c->asked.sides[s].count; m++) {
            lcs_place pair = {.source = source, .learner = c->asked.sides[s].index[m]};
            LCS_TRY(lcs_block_read(c->query, pair, next, error));
            if (has_value(&next->cells)) {
                c->present[s]++;
                next++;
            } else if (!lcs_block_skipped(c->query, next)) {
                lcs_query_note(c->query, "Learners with no %s on a source are left out there.",
                               c->query->measure.name);
            }
        }
    }
    return LCS_OK;
}

static const char *setting(const lcs_catalog *catalog, const char *key, size_t learner,
                           const char *absent) {
    const lcs_coordinate *coordinate = lcs_axis_coordinate(&catalog->learners, key);
    return coordinate && coordinate->texts && *coordinate->texts[learner]
               ? coordinate->texts[learner]
               : absent;
}

static void warn_of_confounds(comparer *c, const size_t learners[2]) {
    static const char *const keys[][2] = {{"normalize", "false"}, {"bias", "none"}};
    for (size_t k = 0; k < LCS_LENGTH(keys); k++) {
        const char *a = setting(c->query->catalog, keys[k][0], learners[0], keys[k][1]);
        const char *b = setting(c->query->catalog, keys[k][0], learners[1], keys[k][1]);
        if (strcmp(a, b) != 0)
            lcs_query_note(c->query,
                           "Warning: the sides differ in %s (%s against %s), which alone can "
                           "decide a comparison.",
                           keys[k][0], a, b);
    }
}

static void add_verdict(comparer *c, const lcs_verdict *verdict, const double *sizes,
                        size_t count) {
    lcs_query *query = c->query;
    lcs_table *table = &c->table;
    size_t learners[2] = {c->blocks[verdict->member[0]].pair.learner,
                          c->blocks[c->present[0] + verdict->member[1]].pair.learner};
    lcs_table_source(table, query, c->blocks->pair.source);
    lcs_table_number(table, sizes[0]);
    lcs_table_number(table, sizes[count - 1]);
    lcs_table_number(table, (double)verdict->seeds);
    for (int s = 0; s < 2; s++) {
        lcs_table_text(table, query->catalog->learners.labels[learners[s]]);
        lcs_table_text(table, query->learner_names[learners[s]]);
        lcs_table_number(table, verdict->mean[s]);
    }
    lcs_table_estimate(table, verdict->difference, query->measure.style);
    lcs_table_number(table, verdict->p);
    lcs_table_number(table, verdict->adjusted_p);
    lcs_table_text(table, verdict->winner < 0 ? "" : verdict->winner ? "B" : "A");
    warn_of_confounds(c, learners);
    if (verdict->seeds == 1 && c->present[0] + c->present[1] > 2)
        lcs_query_note(query,
                       "A family needs three seeds for an interval, as half of them choose "
                       "its member. A lone seed both chooses and judges, which flatters it.");
    else
        lcs_query_note_too_few(query, verdict->seeds, false);
}

static void add_wins(comparer *c, size_t columns) {
    const double *sizes = c->blocks->sizes;
    lcs_table_text(&c->wins, c->query->source_names[c->blocks->pair.source]);
    bool tested = false;
    for (size_t k = 0; k < columns; k++)
        tested |= c->verdicts[k].seeds > 1;
    for (int side = 0; side < 2; side++) {
        lcs_text ranges = {0};
        for (size_t k = 0; k < columns; k++) {
            if (c->verdicts[k].winner != side)
                continue;
            if (k == 0 || c->verdicts[k - 1].winner != side)
                lcs_text_printf(&ranges, "%s%.0f", ranges.length ? ", " : "", sizes[k]);
            else if (k + 1 == columns || c->verdicts[k + 1].winner != side)
                lcs_text_printf(&ranges, " to %.0f", sizes[k]);
        }
        lcs_table_text(&c->wins, ranges.length ? ranges.data : tested ? "none" : "too few seeds");
        c->wins.strings.failed |= ranges.failed;
        lcs_text_free(&ranges);
    }
}

static lcs_status compare_on(comparer *c, size_t source, lcs_error *error) {
    LCS_TRY(read_members(c, source, error));
    if (!c->present[0] || !c->present[1])
        return LCS_OK;
    lcs_blocks_pair_cells(c->query, c->blocks, c->present[0] + c->present[1]);
    size_t sizes = 1;
    for (size_t m = 0; m < c->present[0] + c->present[1]; m++) {
        lcs_block_by_seed(c->query, &c->blocks[m]);
        if (c->asked.average)
            sizes = lcs_block_average(c->query, &c->blocks[m]);
        c->curves[m] = c->blocks[m].curves;
    }
    const lcs_side sides[2] = {{c->curves, c->present[0]},
                               {c->curves + c->present[0], c->present[1]}};
    const lcs_measure *measure = &c->query->measure;
    lcs_rules rules = {measure->higher_is_better,
                       measure->style == LCS_AS_PERCENT ? LCS_NEGLIGIBLE_SCORE : 0,
                       c->query->level};
    LCS_TRY(lcs_contest(sides, rules, c->verdicts, error));
    for (size_t k = 0; k < c->curves->columns; k++)
        if (c->verdicts[k].seeds > 0)
            add_verdict(c, &c->verdicts[k], c->blocks->sizes + k, sizes);
    if (!c->asked.average)
        add_wins(c, c->curves->columns);
    return LCS_OK;
}

static lcs_status compare_all(comparer *c, lcs_error *error) {
    lcs_query *query = c->query;
    size_t members = c->asked.sides[0].count + c->asked.sides[1].count;
    c->blocks = LCS_NEW(query->pool, lcs_block, members);
    c->curves = LCS_NEW(query->pool, lcs_matrix, members);
    c->verdicts = LCS_NEW(query->pool, lcs_verdict, query->picked.sizes.count);
    LCS_TRY(lcs_pool_check(query->pool, error));
    for (size_t m = 0; m < members; m++)
        LCS_TRY(lcs_block_create(query, &c->blocks[m], error));
    for (size_t s = 0; s < query->picked.sources.count; s++)
        LCS_TRY(compare_on(c, query->picked.sources.index[s], error));
    if (lcs_table_rows(&c->table) == 0)
        lcs_query_note(query, "The two sides have no results on the same cells.");
    return LCS_OK;
}

static const char *side_title(const comparer *c, int s) {
    lcs_picks side = c->asked.sides[s];
    const char *title = side.count == 1
                            ? c->query->learner_names[side.index[0]]
                            : lcs_pool_printf(c->query->pool, "the best of %zu learners in %s",
                                              side.count, c->asked.names[s]);
    return title ? title : "";
}

static void render(comparer *c, lcs_table_format format, lcs_text *out) {
    const lcs_query *query = c->query;
    bool family = c->asked.sides[0].count + c->asked.sides[1].count > 2;
    lcs_text_add(out, format == LCS_HTML ? "<div class=\"sides\">" : "");
    lcs_caption(format, out, "A is %s; B is %s.", side_title(c, 0), side_title(c, 1));
    lcs_text_add(out, format == LCS_HTML ? "</div>\n" : "");
    if (!c->asked.brief) {
        lcs_caption(format, out, "Mean over seeds%s of %s, with paired %g%% intervals%s.%s",
                    c->asked.average ? " and sizes" : "", query->measure.title, 100 * query->level,
                    c->asked.average ? "" : "; p is corrected for the number of sizes",
                    family ? " Half of the seeds choose a family's best, and the others judge it."
                           : "");
        lcs_table_render(&c->table, format, out);
        lcs_text_add(out, format == LCS_ALIGNED && !c->asked.average ? "\n" : "");
    }
    if (format != LCS_CSV)
        lcs_table_render(&c->wins, format, out);
}

lcs_status lcs_compare(lcs_query *query, lcs_comparison comparison, lcs_table_format format,
                       lcs_text *out, lcs_error *error) {
    LCS_TRY(separate(comparison.sides, query->pool, error));
    bool average = comparison.average;
    const lcs_column columns[] = {
        LCS_SOURCE_COLUMNS,
        {average ? "from_size" : "train_size", average ? "from" : "size", LCS_AS_NUMBER},
        {average ? "to_size" : NULL, average ? "to" : NULL, LCS_AS_NUMBER},
        {"seeds", "seeds", LCS_AS_NUMBER},
        {"a", NULL, LCS_AS_TEXT},
        {"a_name", comparison.sides[0].count > 1 ? "chosen for A" : NULL, LCS_AS_TEXT},
        {"a_mean", "A", query->measure.style},
        {"b", NULL, LCS_AS_TEXT},
        {"b_name", comparison.sides[1].count > 1 ? "chosen for B" : NULL, LCS_AS_TEXT},
        {"b_mean", "B", query->measure.style},
        LCS_ESTIMATE_COLUMNS("difference", "A - B"),
        {"p_value", NULL, LCS_AS_CHANCE},
        {"p_adjusted", "p", LCS_AS_CHANCE},
        {"winner", "winner", LCS_AS_TEXT}};
    static const lcs_column win_columns[] = {{NULL, "source", LCS_AS_TEXT},
                                             {NULL, "sizes where A wins", LCS_AS_TEXT},
                                             {NULL, "sizes where B wins", LCS_AS_TEXT}};
    comparer c = {.query = query,
                  .asked = comparison,
                  .table = lcs_table_start(columns, LCS_LENGTH(columns)),
                  .wins = lcs_table_start(win_columns, LCS_LENGTH(win_columns))};
    lcs_status status = compare_all(&c, error);
    if (status == LCS_OK)
        render(&c, format, out);
    lcs_table_free(&c.table);
    lcs_table_free(&c.wins);
    return status;
}
