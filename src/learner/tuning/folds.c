#include "learner/tuning/folds.h"

#include "core/sort.h"

enum {
    SINGLE_SPLIT_PARTS = 5 /* one fold validates on as much as each of the default five does */
};

static const lcs_keyed *sorted_by(const uint32_t *keys, size_t rows, lcs_pool *pool) {
    lcs_keyed *items = LCS_NEW(pool, lcs_keyed, 2 * rows);
    for (uint32_t i = 0; items && i < rows; i++)
        items[i] = (lcs_keyed){keys[i], i};
    return items ? lcs_sort_keyed(items, items + rows, rows) : NULL;
}

static lcs_status number_groups(lcs_folds *folds, lcs_pool *pool, lcs_error *error) {
    size_t rows = folds->raw->rows.count;
    const lcs_keyed *sorted = sorted_by(folds->raw->groups, rows, pool);
    folds->group = LCS_NEW(pool, uint32_t, rows);
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t i = 0; i < rows; i++) {
        folds->groups += i == 0 || sorted[i].key != sorted[i - 1].key;
        folds->group[sorted[i].item] = (uint32_t)folds->groups - 1;
    }
    return LCS_OK;
}

/* The rows are dealt in turn, one class after another, so each part has its share of each. */
static lcs_status deal_by_class(lcs_folds *folds, size_t classes, size_t parts, lcs_pool *pool,
                                lcs_error *error) {
    lcs_rows rows = folds->raw->rows;
    size_t *next = LCS_NEW(pool, size_t, classes + 2);
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t i = 0; i < rows.count; i++)
        next[(classes ? lcs_row_class(&rows.row[i]) : 0) + 1]++;
    for (size_t k = 1; k < classes; k++)
        next[k] += next[k - 1];
    for (size_t i = 0; i < rows.count; i++)
        folds->part[i] = (uint32_t)(next[classes ? lcs_row_class(&rows.row[i]) : 0]++ % parts);
    return LCS_OK;
}

/* Each group, as it is first met, joins the part with the fewest rows. */
static lcs_status deal_by_group(lcs_folds *folds, size_t parts, lcs_pool *pool, lcs_error *error) {
    size_t rows = folds->raw->rows.count;
    size_t *unplaced = LCS_NEW(pool, size_t, folds->groups), *filled = LCS_NEW(pool, size_t, parts);
    uint32_t *part_of = LCS_NEW(pool, uint32_t, folds->groups);
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t i = 0; i < rows; i++)
        unplaced[folds->group[i]]++;
    for (size_t i = 0; i < rows; i++) {
        uint32_t group = folds->group[i];
        for (uint32_t p = 1; unplaced[group] && p < parts; p++)
            part_of[group] = filled[p] < filled[part_of[group]] ? p : part_of[group];
        filled[part_of[group]] += unplaced[group];
        unplaced[group] = 0;
        folds->part[i] = part_of[group];
    }
    return LCS_OK;
}

/* Runs of equal length, with the rows left over in the earliest, as scikit-learn's TimeSeriesSplit
 * has them. Rows of one time stay in one run. */
static lcs_status cut_by_time(lcs_folds *folds, size_t parts, lcs_pool *pool, lcs_error *error) {
    size_t rows = folds->raw->rows.count, length = rows / parts, extra = rows % parts;
    const lcs_keyed *sorted = sorted_by(folds->raw->times, rows, pool);
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t i = extra; i < rows; i++)
        folds->part[sorted[i].item] = i > 0 && sorted[i].key == sorted[i - 1].key
                                          ? folds->part[sorted[i - 1].item]
                                          : (uint32_t)((i - extra) / length);
    return LCS_OK;
}

lcs_status lcs_folds_make(const lcs_raw_rows *raw, size_t classes, size_t wanted, lcs_pool *pool,
                          lcs_folds *folds, lcs_error *error) {
    *folds = (lcs_folds){.raw = raw, .part = LCS_NEW(pool, uint32_t, raw->rows.count)};
    LCS_TRY(lcs_pool_check(pool, error));
    if (raw->groups)
        LCS_TRY(number_groups(folds, pool, error));
    /* In time, the earliest part is only ever trained on. */
    size_t parts = wanted == 1 ? SINGLE_SPLIT_PARTS : wanted + (raw->times != NULL);
    parts = LCS_MIN(parts, raw->groups && !raw->times ? folds->groups : raw->rows.count);
    if (parts < 2)
        return LCS_OK;
    folds->count = wanted == 1 ? 1 : parts - (raw->times != NULL);
    if (raw->times) {
        folds->first_part = parts - folds->count;
        return cut_by_time(folds, parts, pool, error);
    }
    return raw->groups ? deal_by_group(folds, parts, pool, error)
                       : deal_by_class(folds, classes, parts, pool, error);
}

lcs_status lcs_fold_rows(const lcs_folds *folds, size_t fold, lcs_rows rows, lcs_pool *pool,
                         lcs_rows *train, lcs_rows *validation, lcs_error *error) {
    lcs_rows all = folds->raw->rows;
    size_t held = folds->first_part + fold;
    lcs_row *kept = LCS_NEW(pool, lcs_row, all.count), *tested = LCS_NEW(pool, lcs_row, all.count);
    bool *group_is_tested = LCS_NEW(pool, bool, folds->groups);
    LCS_TRY(lcs_pool_check(pool, error));
    *train = (lcs_rows){kept, 0, rows.features};
    *validation = (lcs_rows){tested, 0, rows.features};
    for (size_t i = 0; i < all.count; i++) {
        if (folds->part[i] != held)
            continue;
        tested[validation->count++] = rows.row[i];
        if (folds->group)
            group_is_tested[folds->group[i]] = true;
    }
    for (size_t i = 0; i < all.count; i++) {
        bool usable = folds->raw->times ? folds->part[i] < held : folds->part[i] != held;
        if (usable && !(folds->group && group_is_tested[folds->group[i]]))
            kept[train->count++] = rows.row[i];
    }
    return LCS_OK;
}
