/* What a file does not tell about a source is worked out from its keys and its cells, always
 * towards the wider interval. */
#include "analysis/select/sampling.h"

#include <string.h>

#include "core/note.h"
#include "core/span.h"

enum {
    MOST_LISTED_CLASSES = 5 /* that fit beside a source's name */
};

const char *lcs_source_classes(const lcs_catalog *catalog, size_t source, lcs_pool *pool) {
    lcs_census census = catalog->census[source];
    lcs_text text = {0};
    double least = INFINITY, most = 0, total = 0;
    for (size_t k = 0; k < census.classes; k++) {
        least = fmin(least, census.rows[k]);
        most = fmax(most, census.rows[k]);
        total += census.rows[k];
    }
    if (census.classes > MOST_LISTED_CLASSES || isnan(total)) {
        lcs_text_printf(&text, "%zu classes", census.classes);
        if (!isnan(total))
            lcs_text_printf(&text, " of %.0f to %.0f rows", least, most);
    } else {
        /* With labels that are numbers, "0 102, 1 98" would be a riddle. */
        for (size_t k = 0; k < census.classes; k++) {
            lcs_span name = lcs_span_of(census.names[k]);
            bool numeral = name.length > 0 && lcs_is_digit(census.names[k][name.length - 1]);
            lcs_text_printf(&text, "%s%.*s%s %.0f", k ? ", " : "", LCS_SHOWN(name),
                            numeral ? ":" : "", census.rows[k]);
        }
    }
    if (text.data)
        lcs_blank_control_codes(text.data);
    const char *kept = lcs_text_keep(&text, pool);
    return kept ? kept : "";
}

/* Goes by each learner's first curve. The file has at least as many rows as were trained on. The
 * rarer class is seldom smaller than the best learner's error, since always naming the other class
 * would then beat them all. */
static lcs_status consult_cells(lcs_result *result, size_t source, lcs_pool *scratch,
                                lcs_sampling *sampling, lcs_error *error) {
    const lcs_catalog *catalog = lcs_result_catalog(result);
    double largest_size = NAN, least_error = NAN;
    lcs_cells cells;
    LCS_TRY(lcs_cells_create(catalog, catalog->sizes.count, scratch, &cells, error));
    for (size_t learner = 0; learner < catalog->learners.count; learner++) {
        size_t first = lcs_catalog_cell(catalog, (lcs_place){.source = source, .learner = learner});
        LCS_TRY(lcs_result_read(result, first, cells.capacity, &cells, error));
        for (size_t k = 0; k < cells.count; k++) {
            sampling->has_size[k] |= cells.status[k] != LCS_CELL_SKIPPED;
            if (sampling->has_size[k])
                largest_size = fmax(largest_size, (double)catalog->sizes.values[k]);
            least_error = fmin(least_error, 1 - cells.values[LCS_ACCURACY][k]);
        }
    }
    if (isnan(sampling->train_rows))
        sampling->train_rows = largest_size;
    sampling->rare_share_guessed = isnan(sampling->rare_share);
    if (sampling->rare_share_guessed)
        sampling->rare_share = least_error > 0.5 ? 0.5 : least_error;
    return LCS_OK;
}

lcs_status lcs_sampling_find(lcs_result *result, size_t source, lcs_pool *pool,
                             lcs_sampling *sampling, lcs_error *error) {
    const lcs_catalog *catalog = lcs_result_catalog(result);
    double fixed = lcs_source_fact(catalog, source, LCS_FACT_FIXED_TEST);
    *sampling =
        (lcs_sampling){.known = true,
                       .is_file = !isnan(fixed),
                       .fixed_test = fixed == 1,
                       .test_rows = NAN,
                       .stated_splits = lcs_axis_number(&catalog->sources, source, "splits")};
    if (!sampling->is_file)
        return LCS_OK;
    const int64_t *test_rows = catalog->test_rows + source * catalog->learners.count;
    for (size_t learner = 0; learner < catalog->learners.count; learner++)
        if (test_rows[learner] > 0)
            sampling->test_rows = (double)test_rows[learner];
    double units = lcs_source_fact(catalog, source, LCS_FACT_TEST_UNITS);
    double holdout = lcs_axis_number(&catalog->sources, source, "holdout");
    sampling->test_units = isnan(units) ? sampling->test_rows : units;
    sampling->grouped = sampling->test_units < sampling->test_rows;
    double ratio = sampling->test_units / lcs_source_fact(catalog, source, LCS_FACT_TRAIN_UNITS);
    ratio = isnan(ratio) && !sampling->fixed_test ? holdout / (1 - holdout) : ratio;
    sampling->split_ratio = sampling->fixed_test ? 0 : ratio;
    sampling->train_rows = sampling->test_rows / ratio;
    sampling->rare_share = lcs_source_fact(catalog, source, LCS_FACT_RARE_SHARE);
    sampling->serial_factor = lcs_source_fact(catalog, source, LCS_FACT_SERIAL_FACTOR);
    sampling->stratified = !strcmp(lcs_axis_text(&catalog->sources, source, "stratify"), "true");
    sampling->has_size = LCS_NEW(pool, bool, catalog->sizes.count);
    LCS_TRY(lcs_pool_check(pool, error));
    lcs_pool scratch = {0};
    lcs_status status = consult_cells(result, source, &scratch, sampling, error);
    lcs_pool_free(&scratch);
    return status;
}

lcs_design lcs_sampling_design(const lcs_sampling *sampling, const lcs_quantity *quantity) {
    lcs_design design = {.shares_rows = sampling->is_file,
                         .stated_splits = sampling->stated_splits};
    if (!sampling->is_file || !quantity->is_tested)
        return design;
    design.split_ratio = sampling->split_ratio;
    design.fixed_test = sampling->fixed_test;
    design.test_units = sampling->test_units;
    design.test_rows = sampling->test_rows;
    design.serial_factor = sampling->serial_factor;
    design.scarce_class = !sampling->rare_share_guessed && sampling->rare_share < 0.15 &&
                          sampling->rare_share * (sampling->train_rows + sampling->test_rows) < 80;
    design.is_fraction = quantity->is_fraction;
    design.is_unbounded = isinf(quantity->most - quantity->least);
    design.worse = lcs_quantity_is_open(quantity) ? -lcs_quantity_sign(quantity) : 0;
    if (quantity->in_target_unit || lcs_quantity_is_r2(quantity))
        design.errors = strcmp(quantity->name, "mae") ? LCS_SQUARED_ERRORS : LCS_ABSOLUTE_ERRORS;
    design.bound_trials = NAN;
    if (!quantity->is_fraction)
        return design;
    bool counts_rows = quantity->variable == LCS_ACCURACY;
    double share = counts_rows ? 1 : sampling->rare_share;
    design.bound_trials = share * sampling->test_units;
    design.bound_trials = design.bound_trials < 1 ? 1 : design.bound_trials;
    if (counts_rows || quantity->higher_is_better)
        design.floor_trials =
            sampling->test_rows + (sampling->fixed_test ? 0 : sampling->train_rows);
    return design;
}
