#include "analysis/names.h"

#include <math.h>
#include <string.h>

#include "core/label.h"

enum {
    SHORT_LABEL = 40
};

static const char *const strengths[] = {"C", "lambda", "cost"};

const char *lcs_axis_block(const lcs_label_axis *axis, size_t index) {
    const char *name = axis->coordinates[1].texts[index];
    return *name ? name : axis->coordinates[0].texts[index];
}

const char *const *lcs_axis_also_in(const lcs_label_axis *axis) {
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
    lcs_label_add_value(text, coordinate->numbers
                                  ? &(lcs_value){.number = coordinate->numbers[index]}
                                  : &(lcs_value){.text = coordinate->texts[index]});
}

bool lcs_key_is_strength(const char *key) {
    for (size_t i = 0; i < LCS_LENGTH(strengths); i++)
        if (strcmp(key, strengths[i]) == 0)
            return true;
    return false;
}

/* The spelling of the strength in a label, or NULL if it has the default. */
static const char *spelling(const char *label) {
    static const char *const words[] = {" C=", " lambda=", " cost="};
    for (size_t i = 0; i < LCS_LENGTH(strengths); i++)
        if (strstr(label, words[i]))
            return strengths[i];
    return NULL;
}

static bool is_hidden(const char *key, const char *const *hidden) {
    for (; hidden && *hidden; hidden++)
        if (strcmp(key, *hidden) == 0 || (lcs_key_is_strength(key) && lcs_key_is_strength(*hidden)))
            return true;
    return strcmp(key, "name") == 0 || strcmp(key, LCS_ALSO_IN) == 0;
}

typedef struct {
    size_t *members, count;
    bool *varies;         /* for each coordinate */
    const char *spelling; /* for members whose label has none */
    bool mixed_spellings;
} block;

static void survey_block(const lcs_label_axis *axis, size_t first, block *found) {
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
        const char *own = spelling(axis->labels[i]);
        found->mixed_spellings |= own && found->spelling && own != found->spelling;
        found->spelling = found->spelling ? found->spelling : own;
    }
}

/* Beside `sgd normalize=false`, a bare `asgd` would pass for one on raw rows. */
static bool hides_normalizing(const lcs_label_axis *axis, const lcs_coordinate *coordinate,
                              size_t index) {
    if (*axis->coordinates[1].texts[index] || strcmp(coordinate->key, "normalize") != 0 ||
        !coordinate->texts || strcmp(coordinate->texts[index], "true") != 0)
        return false;
    for (size_t i = 0; i < axis->count; i++)
        if (!lcs_coordinate_same(coordinate, i, index))
            return true;
    return false;
}

static char *name_member(const lcs_label_axis *axis, const block *home, size_t index,
                         const char *const *hidden, lcs_pool *pool) {
    const char *own = spelling(axis->labels[index]);
    const char *strength = own ? own : home->spelling ? home->spelling : "lambda";
    lcs_text name = {0};
    lcs_text_add(&name, lcs_axis_block(axis, index));
    for (size_t c = 0; c < axis->coordinate_count; c++) {
        const lcs_coordinate *coordinate = &axis->coordinates[c];
        bool telling = home->varies[c];
        if (lcs_key_is_strength(coordinate->key))
            telling = (telling || home->mixed_spellings) && strcmp(coordinate->key, strength) == 0;
        telling |= hides_normalizing(axis, coordinate, index);
        if (telling && lcs_coordinate_applies(coordinate, index) &&
            !is_hidden(coordinate->key, hidden)) {
            lcs_text_printf(&name, " %s=", coordinate->key);
            lcs_coordinate_write(coordinate, index, &name);
        }
    }
    return lcs_text_keep(&name, pool);
}

lcs_status lcs_short_names(const lcs_label_axis *axis, const char *const *hidden, lcs_pool *pool,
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
    return lcs_pool_check(pool, error);
}

lcs_status lcs_source_names(const lcs_label_axis *axis, lcs_pool *pool, const char ***names,
                            lcs_error *error) {
    LCS_TRY(lcs_short_names(axis, NULL, pool, names, error));
    for (size_t i = 0; i < axis->count; i++)
        if (strcmp((*names)[i], axis->coordinates[0].texts[i]) == 0 &&
            strlen(axis->labels[i]) <= SHORT_LABEL)
            (*names)[i] = axis->labels[i];
    return LCS_OK;
}
