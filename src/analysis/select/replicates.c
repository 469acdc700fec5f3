/* From a set's cells to its replicates: one curve for each seed, and what the luck of a file is
 * estimated from. */
#include <string.h>

#include "analysis/select/curve_set.h"
#include "analysis/select/scope.h"

/* Makes one row of `width` numbers from `together` rows that start `stride` numbers apart. */
static void combine(lcs_combine how, const double *from, size_t together, size_t stride,
                    size_t width, double *scratch, double *to) {
    for (size_t c = 0; c < width; c++)
        to[c] = lcs_combine_apply(how, scratch, lcs_gather(from + c, together, stride, scratch));
}

/* Seeds draw m of the file's N rows, so the variance between them lacks the part that those N rows
 * have in common. That part is at most m / (N - m) times the rest (Hoeffding, 1948). Nearer N than
 * the anchor the seeds hardly differ, so the anchor's stands in, as it does exactly if the variance
 * falls like 1 / m. A holdout keeps m well below N, and as a rule takes m / N. `cells` and
 * `anchors` have `depth` rows for each seed and shuffle. */
static void fill_layers(const lcs_query *query, lcs_curve_set *set, size_t together, size_t depth,
                        const double *cells, const double *anchors, lcs_layer layer) {
    lcs_value_matrix *scores = &set->curves.layer[layer];
    lcs_value_matrix *training = &set->curves.layer[layer + LCS_TRAINING];
    lcs_value_matrix *at_anchor = &set->curves.layer[LCS_ANCHOR];
    size_t columns = set->cells.columns, width = lcs_quantity_width(&query->quantity);
    lcs_combine how = depth > 1 ? LCS_COMBINE_MEAN : query->quantity.combine;
    bool anchored = set->has_training || set->design.scarce_class;
    scores->rows = set->cells.rows / together * depth;
    training->rows =
        (set->has_training || set->has_parts) && !set->over_shuffles ? scores->rows : 0;
    at_anchor->rows = training->rows / depth;
    for (size_t row = 0; row < scores->rows; row++) {
        size_t first = row / depth * together * depth + row % depth;
        double *own = lcs_value_matrix_row(scores, row);
        combine(how, cells + first * columns, together, depth * columns, columns, set->scratch,
                own);
        for (size_t c = 0; training->rows > 0 && c < columns; c++) {
            double value = own[c];
            bool is_above = !(set->sizes[c] <= set->anchor_size);
            if (is_above && (anchored || depth == 1))
                combine(how, anchors + first * width + c % width, together, depth * width, 1,
                        set->scratch, &value);
            if (depth == 1)
                lcs_value_matrix_row(at_anchor, row)[c] = is_above ? value : 0;
            double size = anchored ? fmin(set->sizes[c], set->anchor_size) : set->sizes[c];
            double share = size / (set->pool_rows - (anchored ? size : 0));
            lcs_value_matrix_row(training, row)[c] =
                (anchored ? value : own[c]) * (row % depth < LCS_ROW_PARTS ? sqrt(share) : 1);
        }
    }
}

static void combine_rows(const lcs_query *query, size_t together, lcs_curve_set *set) {
    size_t columns = set->cells.columns;
    for (size_t c = 0; c < columns; c++)
        set->sizes[c] = lcs_query_size(query, c / lcs_quantity_width(&query->quantity));
    for (size_t l = 0; l < LCS_LAYERS; l++)
        set->curves.layer[l] = (lcs_value_matrix){0, columns, set->curves.layer[l].values};
    set->curves.design = set->design;
    if (set->over_shuffles) { /* which all share their seed's test rows */
        set->curves.design.fixed_test = set->design.shares_rows && query->quantity.is_tested;
        set->curves.design.split_ratio = set->curves.design.better = 0;
    }
    fill_layers(query, set, together, 1, set->cells.values, set->anchors, LCS_SEEDS);
    if (set->has_parts)
        fill_layers(query, set, together, LCS_PART_DEPTH, set->parts, set->anchor_parts,
                    LCS_SEED_PARTS);
    if (set->stated) {
        set->curves.layer[LCS_STATED].rows = 1;
        memcpy(set->curves.layer[LCS_STATED].values, set->stated, columns * sizeof(double));
    }
}

void lcs_curve_set_by_seed(const lcs_query *query, lcs_curve_set *set) {
    set->over_shuffles = false;
    combine_rows(query, query->picked.shuffles.count, set);
}

void lcs_curve_set_by_replicate(const lcs_query *query, lcs_curve_set *set) {
    set->over_shuffles = query->picked.seeds.count == 1 && query->picked.shuffles.count > 1 &&
                         query->quantity.combine == LCS_COMBINE_MEDIAN;
    combine_rows(query, set->over_shuffles ? 1 : query->picked.shuffles.count, set);
}

void lcs_curve_set_keep_complete(lcs_query *query, lcs_curve_set *set) {
    const lcs_value_matrix *seeds = lcs_curve_set_seeds(set);
    size_t begun = 0, asked = 0; /* the notes on cells account for a row that has no value at all */
    for (size_t row = 0; row < seeds->rows; row++)
        begun += lcs_has_number(lcs_value_matrix_row(seeds, row), seeds->columns, 1);
    for (size_t k = 0; k < query->picked.sizes.count; k++)
        asked += !set->skipped[k];
    lcs_replicates_keep_complete(&set->curves, set->sizes);
    if (seeds->columns > 0 && seeds->rows < begun)
        lcs_query_note(query, "replicates_left_out",
                       "%s that lack a size which others have are left out.",
                       set->over_shuffles ? "Shuffles" : "Seeds");
    if (seeds->columns > 0 && seeds->columns < asked)
        lcs_query_note(query, "sizes_left_out",
                       "Sizes at which a curve has no result are left out.");
}

size_t lcs_curve_set_average(lcs_query *query, lcs_curve_set *set) {
    lcs_curve_set_keep_complete(query, set);
    size_t sizes = lcs_curve_set_seeds(set)->columns;
    lcs_replicates_pool(&set->curves, (const size_t[]){0, sizes}, 1, &set->curves);
    return sizes;
}

lcs_description lcs_curve_set_describe(lcs_query *query, const lcs_curve_set *set, size_t column) {
    lcs_description found =
        lcs_describe_column(lcs_curve_set_seeds(set), column, query->level, set->scratch);
    if (set->curves.design.shares_rows || set->curves.design.better != 0 || set->stated) {
        lcs_contrast mean = lcs_contrast_level(&set->curves, column);
        lcs_scope_count(query, mean);
        found.mean = lcs_contrast_interval(mean, query->level);
        found.median = lcs_contrast_widen(mean, found.median, query->level);
    }
    /* One exact fit serves every shuffle: its copies say nothing about its uncertainty. */
    if (set->over_shuffles && !set->curves.design.fixed_test && found.min == found.max)
        found.mean.low = found.mean.high = found.median.low = found.median.high = NAN;
    const lcs_quantity *quantity = &query->quantity;
    double least = quantity->is_choice ? found.min : quantity->least;
    double most = quantity->is_choice ? found.max : quantity->most;
    found.mean = lcs_estimate_within(found.mean, least, most);
    found.median = lcs_estimate_within(found.median, least, most);
    return found;
}

void lcs_curve_set_note_too_few(lcs_query *query, const lcs_curve_set *set, size_t count,
                                bool for_median) {
    if (!set->stated)
        lcs_query_note_too_few(query, count, for_median);
}
