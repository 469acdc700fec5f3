#include "result/catalog.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t lcs_catalog_cells(const lcs_catalog *catalog) {
    return lcs_catalog_cell(catalog, (lcs_place){.source = catalog->sources.count});
}

size_t lcs_catalog_cell(const lcs_catalog *catalog, lcs_place place) {
    size_t cell = place.source * catalog->learners.count + place.learner;
    cell = cell * catalog->seeds.count + place.seed;
    cell = cell * catalog->shuffles.count + place.shuffle;
    return cell * catalog->sizes.count + place.size;
}

lcs_place lcs_catalog_place(const lcs_catalog *catalog, size_t cell) {
    lcs_place place;
    place.size = cell % catalog->sizes.count;
    cell /= catalog->sizes.count;
    place.shuffle = cell % catalog->shuffles.count;
    cell /= catalog->shuffles.count;
    place.seed = cell % catalog->seeds.count;
    cell /= catalog->seeds.count;
    place.learner = cell % catalog->learners.count;
    place.source = cell / catalog->learners.count;
    return place;
}

size_t lcs_catalog_variable(const lcs_catalog *catalog, const char *name) {
    for (size_t i = 0; i < catalog->variable_count; i++)
        if (strcmp(catalog->variables[i].name, name) == 0)
            return i;
    return LCS_ABSENT;
}

size_t lcs_axis_find_spec(const lcs_entry_axis *axis, const char *spec) {
    for (size_t i = 0; i < axis->count; i++)
        if (strcmp(axis->specs[i], spec) == 0)
            return i;
    return LCS_ABSENT;
}

static int compare_whole(const void *a, const void *b) {
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

void lcs_axis_settle(lcs_whole_axis *axis) {
    qsort(axis->values, axis->count, sizeof *axis->values, compare_whole);
    size_t kept = 0;
    for (size_t i = 0; i < axis->count; i++)
        if (kept == 0 || axis->values[i] != axis->values[kept - 1])
            axis->values[kept++] = axis->values[i];
    axis->count = kept;
}

size_t lcs_axis_find_whole(const lcs_whole_axis *axis, int64_t value) {
    const int64_t *found = bsearch(&value, axis->values, axis->count, sizeof value, compare_whole);
    return found ? (size_t)(found - axis->values) : LCS_ABSENT;
}

const lcs_coordinate *lcs_axis_coordinate(const lcs_entry_axis *axis, const char *key) {
    for (size_t i = 0; i < axis->coordinate_count; i++)
        if (strcmp(axis->coordinates[i].key, key) == 0)
            return &axis->coordinates[i];
    return NULL;
}

double lcs_axis_number(const lcs_entry_axis *axis, size_t index, const char *key) {
    const lcs_coordinate *coordinate = lcs_axis_coordinate(axis, key);
    return coordinate && coordinate->numbers ? coordinate->numbers[index] : NAN;
}

const char *lcs_axis_text(const lcs_entry_axis *axis, size_t index, const char *key) {
    const lcs_coordinate *coordinate = lcs_axis_coordinate(axis, key);
    return coordinate && coordinate->texts ? coordinate->texts[index] : "";
}

static bool same_specs(const lcs_entry_axis *a, const lcs_entry_axis *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = strcmp(a->specs[i], b->specs[i]) == 0;
    return same;
}

static bool same_wholes(const lcs_whole_axis *a, const lcs_whole_axis *b) {
    return a->count == b->count && memcmp(a->values, b->values, a->count * sizeof *a->values) == 0;
}

bool lcs_catalog_same_grid(const lcs_catalog *a, const lcs_catalog *b) {
    return same_specs(&a->sources, &b->sources) && same_specs(&a->learners, &b->learners) &&
           same_wholes(&a->seeds, &b->seeds) && same_wholes(&a->shuffles, &b->shuffles) &&
           same_wholes(&a->sizes, &b->sizes);
}

size_t lcs_catalog_default_metric(const lcs_catalog *catalog, size_t source) {
    size_t found = lcs_catalog_variable(catalog, catalog->task[LCS_TASK_METRIC][source]);
    for (size_t v = 0; found >= catalog->variable_count && v < catalog->variable_count; v++)
        if (catalog->variables[v].legend.role == LCS_METRIC)
            found = v;
    return found == LCS_ABSENT || catalog->variables[found].axis ? LCS_ACCURACY : found;
}

bool lcs_catalog_measures(const lcs_catalog *catalog, size_t source, size_t variable) {
    const char *wanted = catalog->variables[variable].legend.task,
               *task = catalog->task[LCS_TASK_NAME][source];
    return !wanted || !*task || strcmp(wanted, task) == 0;
}
