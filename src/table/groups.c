#include "table/groups.h"

#include <stdlib.h>

#include "table/duplicates.h"

/* Rows that stay together form a tree, whose root is the earliest. */
static uint32_t root_of(uint32_t *parent, uint32_t row) {
    while (parent[row] != row)
        row = parent[row] = parent[parent[row]];
    return row;
}

static void join(uint32_t *parent, uint32_t a, uint32_t b) {
    a = root_of(parent, a);
    b = root_of(parent, b);
    parent[LCS_MAX(a, b)] = LCS_MIN(a, b);
}

static lcs_status find_duplicates(const lcs_matrix *matrix, lcs_pool *pool, uint32_t *first,
                                  lcs_error *error) {
    uint64_t *hashes = LCS_NEW(pool, uint64_t, matrix->rows);
    LCS_TRY(lcs_pool_check(pool, error));
    lcs_hash_rows(matrix, 0, NULL, hashes);
    return lcs_find_equal(hashes, matrix->rows, first, error);
}

static lcs_status join_rows(const lcs_matrix *matrix, size_t names, bool joins_duplicates,
                            lcs_pool *pool, uint32_t **parent, lcs_error *error) {
    *parent = LCS_NEW(pool, uint32_t, matrix->rows);
    uint32_t *first_named = LCS_NEW(pool, uint32_t, names); /* + 1 */
    LCS_TRY(lcs_pool_check(pool, error));
    if (joins_duplicates)
        LCS_TRY(find_duplicates(matrix, pool, *parent, error));
    for (uint32_t i = 0; i < matrix->rows; i++) {
        (*parent)[i] = joins_duplicates ? (*parent)[i] : i;
        uint32_t name = matrix->group ? matrix->group[i] : LCS_NO_GROUP;
        if (name != LCS_NO_GROUP && first_named[name])
            join(*parent, first_named[name] - 1, i);
        else if (name != LCS_NO_GROUP)
            first_named[name] = i + 1;
    }
    return LCS_OK;
}

static lcs_status number_groups(lcs_matrix *matrix, uint32_t *parent, lcs_error *error) {
    if (!matrix->group && !(matrix->group = calloc(matrix->rows, sizeof *matrix->group)))
        return lcs_out_of_memory(error);
    matrix->groups = 0;
    for (uint32_t i = 0; i < matrix->rows; i++) {
        uint32_t root = root_of(parent, i);
        matrix->group[i] = root == i ? (uint32_t)matrix->groups++ : matrix->group[root];
    }
    return LCS_OK;
}

lcs_status lcs_groups_settle(lcs_matrix *matrix, size_t names, bool joins_duplicates,
                             lcs_error *error) {
    if (matrix->rows == 0 || (!matrix->named_groups && !joins_duplicates))
        return LCS_OK;
    matrix->duplicates_grouped = joins_duplicates;
    lcs_pool scratch = {0};
    uint32_t *parent;
    lcs_status status = join_rows(matrix, names, joins_duplicates, &scratch, &parent, error);
    if (status == LCS_OK)
        status = number_groups(matrix, parent, error);
    lcs_pool_free(&scratch);
    return status;
}

/* Long ids would not survive as doubles. */
uint64_t lcs_group_hash(lcs_span name) {
    size_t start = 0, end;
    while (start < name.length && !lcs_is_digit(name.text[start]) && name.text[start] != '.')
        start++;
    for (end = start; end < name.length && lcs_is_digit(name.text[end]);)
        end++;
    size_t rest = end + (start == 0 && end > 0 && end < name.length && name.text[end] == '.');
    while (rest < name.length && name.text[rest] == '0')
        rest++;
    bool is_idle = rest == name.length;
    uint64_t hash = 0;
    for (size_t i = 0, length = is_idle ? end : name.length; i < length; i++) {
        if (i >= start && (is_idle &= name.text[i] == '0' && i + 1 < end))
            continue;
        hash = (hash + lcs_folded(name.text, i)) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return hash;
}

/* Codes such as b or aB3x may be told apart by case, as P7, Anna or 3F2A9C are not. */
static bool may_need_case(const char *name) {
    size_t length = strlen(name);
    bool has_small = false, has_inner_capital = false;
    for (size_t i = 0; i < length; i++) {
        has_small |= name[i] >= 'a' && name[i] <= 'z';
        has_inner_capital |=
            i > 0 && name[i] >= 'A' && name[i] <= 'Z' && !strchr(" _-./'", name[i - 1]);
    }
    return (has_small && has_inner_capital) || (length <= 2 && !lcs_is_digit(name[length - 1]));
}

lcs_status lcs_groups_match_spellings(const lcs_names *names, lcs_pool *pool, lcs_spellings *found,
                                      lcs_error *error) {
    uint64_t *hashes = LCS_NEW(pool, uint64_t, names->count);
    *found = (lcs_spellings){.first = LCS_NEW(pool, uint32_t, names->count)};
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t k = 0; k < names->count; k++)
        hashes[k] = lcs_group_hash(lcs_span_of(names->name[k]));
    LCS_TRY(lcs_find_equal(hashes, names->count, found->first, error));
    for (size_t k = 0; k < names->count; k++) {
        const char *one = names->name[found->first[k]], *other = names->name[k];
        if (one == other)
            continue;
        bool is_doubtful = may_need_case(one) || may_need_case(other);
        if (found->count++ == 0 || is_doubtful > found->is_doubtful)
            *found = (lcs_spellings){
                found->first, found->count, {lcs_span_of(one), lcs_span_of(other)}, is_doubtful};
    }
    return LCS_OK;
}
