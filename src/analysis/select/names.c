#include "analysis/select/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/spec.h"

enum {
    SHORT_LABEL = 40 /* characters that leave room in a table for the figures */
};

const char *lcs_axis_block(const lcs_entry_axis *axis, size_t index) {
    const char *name = axis->coordinates[1].texts[index];
    return *name ? name : axis->coordinates[0].texts[index];
}

const char *const *lcs_axis_also_in(const lcs_entry_axis *axis) {
    const lcs_coordinate *others = lcs_axis_coordinate(axis, LCS_ALSO_IN);
    return others ? others->texts : NULL;
}

bool lcs_coordinate_applies(const lcs_coordinate *coordinate, size_t index) {
    return coordinate->numbers ? !isnan(coordinate->numbers[index])
                               : coordinate->texts[index][0] != '\0';
}

bool lcs_coordinate_same(const lcs_coordinate *coordinate, size_t a, size_t b) {
    if (!coordinate->numbers)
        return strcmp(coordinate->texts[a], coordinate->texts[b]) == 0;
    double first = coordinate->numbers[a], second = coordinate->numbers[b];
    return first == second || (isnan(first) && isnan(second));
}

void lcs_coordinate_write(const lcs_coordinate *coordinate, size_t index, lcs_text *text) {
    lcs_spec_add_value(text, coordinate->numbers
                                 ? &(lcs_value){.number = coordinate->numbers[index]}
                                 : &(lcs_value){.text = coordinate->texts[index]});
}

static bool has_trait(const lcs_entry_axis *axis, size_t index, lcs_trait trait, const char *text) {
    return axis->traits[trait] && *text && strcmp(axis->traits[trait][index], text) == 0;
}

static bool is_strength(const lcs_entry_axis *axis, size_t index, const char *key) {
    return has_trait(axis, index, LCS_TRAIT_LAMBDA_KEY, key) ||
           has_trait(axis, index, LCS_TRAIT_C_KEY, key) ||
           has_trait(axis, index, LCS_TRAIT_COST_KEY, key);
}

bool lcs_axis_has_strength(const lcs_entry_axis *axis, const char *key) {
    for (size_t i = 0; i < axis->count; i++)
        if (is_strength(axis, i, key))
            return true;
    return false;
}

static bool spec_gives(const char *spec, const char *key) {
    for (const char *at = spec; (at = strstr(at + 1, key));)
        if (at[-1] == ' ' && at[strlen(key)] == '=')
            return true;
    return false;
}

/* The key by which an entry's spec gives its strength, or NULL if it has the default. */
static const char *spelling(const lcs_entry_axis *axis, size_t index) {
    for (size_t c = 0; *axis->specs[index] && c < axis->coordinate_count; c++) {
        const char *key = axis->coordinates[c].key;
        if (*key && spec_gives(axis->specs[index], key) && is_strength(axis, index, key))
            return key;
    }
    return NULL;
}

/* Hiding one spelling of the strength hides them all. */
static bool is_hidden(const lcs_entry_axis *axis, size_t index, const char *key,
                      const char *const *hidden) {
    for (; hidden && *hidden; hidden++)
        if (strcmp(key, *hidden) == 0 ||
            (is_strength(axis, index, key) &&
             (strcmp(*hidden, LCS_ANY_STRENGTH) == 0 || lcs_axis_has_strength(axis, *hidden))))
            return true;
    return strcmp(key, "name") == 0 || strcmp(key, LCS_ALSO_IN) == 0;
}

typedef struct {
    size_t *members, count;
    bool *varies;         /* for each coordinate */
    const char *spelling; /* for members whose label has none */
    bool mixed_spellings;
} block;

static void survey_block(const lcs_entry_axis *axis, size_t first, block *found) {
    *found = (block){.members = found->members, .varies = found->varies};
    memset(found->varies, 0, axis->coordinate_count * sizeof(bool));
    const char *const *also_in = lcs_axis_also_in(axis), *title = lcs_axis_block(axis, first);
    for (size_t i = also_in ? 0 : first; i < axis->count; i++) {
        if (strcmp(lcs_axis_block(axis, i), title) == 0)
            found->members[found->count++] = i;
        else if (!also_in || !lcs_list_has(also_in[i], title))
            continue;
        for (size_t c = 0; c < axis->coordinate_count; c++)
            found->varies[c] |= !lcs_coordinate_same(&axis->coordinates[c], first, i);
        const char *own = spelling(axis, i);
        found->mixed_spellings |= own && found->spelling && own != found->spelling;
        found->spelling = found->spelling ? found->spelling : own;
    }
}

/* Beside `sgd normalize=false`, a bare `asgd` would pass for one on raw rows. */
static bool hides_normalizing(const lcs_entry_axis *axis, const lcs_coordinate *coordinate,
                              size_t index) {
    if (*axis->coordinates[1].texts[index] || strcmp(coordinate->key, "normalize") != 0 ||
        !has_trait(axis, index, LCS_TRAIT_NORMALIZE, "true"))
        return false;
    for (size_t i = 0; i < axis->count; i++)
        if (!lcs_coordinate_same(coordinate, i, index))
            return true;
    return false;
}

/* A bare `knn` would pass for one with its defaults. */
static bool hides_tuning(const lcs_entry_axis *axis, const lcs_coordinate *coordinate,
                         size_t index) {
    return !*axis->coordinates[1].texts[index] && strcmp(coordinate->key, "tune") == 0;
}

static bool agree_where_it_applies(const lcs_coordinate *coordinate, const block *home,
                                   size_t index) {
    bool lacked = false;
    for (size_t i = 0; i < home->count; i++) {
        bool applies = lcs_coordinate_applies(coordinate, home->members[i]);
        if (applies && !lcs_coordinate_same(coordinate, home->members[i], index))
            return false;
        lacked |= !applies;
    }
    return lacked;
}

static char *name_member(const lcs_entry_axis *axis, const block *home, size_t index,
                         const char *const *hidden, lcs_pool *pool) {
    const char *own = spelling(axis, index), *strength = own ? own : home->spelling;
    lcs_text name = {0};
    lcs_text_add(&name, lcs_axis_block(axis, index));
    for (size_t c = 0; c < axis->coordinate_count; c++) {
        const lcs_coordinate *coordinate = &axis->coordinates[c];
        bool telling = home->varies[c];
        if ((telling || home->mixed_spellings) && is_strength(axis, index, coordinate->key))
            telling = strength ? strcmp(coordinate->key, strength) == 0
                               : has_trait(axis, index, LCS_TRAIT_LAMBDA_KEY, coordinate->key);
        if (telling && *axis->specs[index] && !spec_gives(axis->specs[index], coordinate->key) &&
            agree_where_it_applies(coordinate, home, index) &&
            !is_strength(axis, index, coordinate->key))
            telling =
                false; /* a default of a key that the others lack, such as a tuned one's folds */
        telling |=
            hides_normalizing(axis, coordinate, index) || hides_tuning(axis, coordinate, index);
        if (telling && lcs_coordinate_applies(coordinate, index) &&
            !is_hidden(axis, index, coordinate->key, hidden)) {
            lcs_text_printf(&name, " %s=", coordinate->key);
            lcs_coordinate_write(coordinate, index, &name);
        }
    }
    return lcs_text_keep(&name, pool);
}

typedef struct {
    const char *name;
    size_t index;
} named_entry;

static int by_name(const void *a, const void *b) {
    return strcmp(((const named_entry *)a)->name, ((const named_entry *)b)->name);
}

/* A block's name may look like another's short name. Specs never coincide. */
static lcs_status separate_twins(const lcs_entry_axis *axis, lcs_pool *pool, const char **names,
                                 lcs_error *error) {
    named_entry *sorted = LCS_NEW(pool, named_entry, axis->count);
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t i = 0; i < axis->count; i++)
        sorted[i] = (named_entry){names[i], i};
    qsort(sorted, axis->count, sizeof *sorted, by_name);
    for (size_t i = 1; i < axis->count; i++)
        if (by_name(&sorted[i - 1], &sorted[i]) == 0)
            for (size_t k = i - 1; k <= i; k++)
                names[sorted[k].index] =
                    lcs_pool_printf(pool, "%s (%s)", sorted[k].name, axis->specs[sorted[k].index]);
    return lcs_pool_check(pool, error);
}

lcs_status lcs_short_names(const lcs_entry_axis *axis, const char *const *hidden, lcs_pool *pool,
                           const char ***names, lcs_error *error) {
    *names = LCS_NEW(pool, const char *, axis->count);
    block home = {.members = LCS_NEW(pool, size_t, axis->count),
                  .varies = LCS_NEW(pool, bool, axis->coordinate_count)};
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t first = 0; first < axis->count; first++) {
        if ((*names)[first])
            continue;
        survey_block(axis, first, &home);
        for (size_t i = 0; i < home.count; i++)
            (*names)[home.members[i]] = name_member(axis, &home, home.members[i], hidden, pool);
    }
    LCS_TRY(lcs_pool_check(pool, error));
    return hidden && *hidden ? LCS_OK : separate_twins(axis, pool, *names, error);
}

lcs_status lcs_source_names(const lcs_entry_axis *axis, lcs_pool *pool, const char ***names,
                            lcs_error *error) {
    LCS_TRY(lcs_short_names(axis, NULL, pool, names, error));
    for (size_t i = 0; i < axis->count; i++)
        if (strcmp((*names)[i], axis->coordinates[0].texts[i]) == 0 &&
            strlen(axis->specs[i]) <= SHORT_LABEL)
            (*names)[i] = axis->specs[i];
    return LCS_OK;
}
