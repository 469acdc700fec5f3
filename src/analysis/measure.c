#include "analysis/measure.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

const char *const lcs_combine_names[] = {"median", "mean", "min", "max", "sd", "range", NULL};

static const struct {
    const char *name, *title;
    bool is_score;
} titles[] = {{"accuracy", "test accuracy", true},
              {"train_accuracy", "training accuracy", true},
              {"balanced_accuracy", "balanced accuracy", true},
              {"auc", "area under the ROC curve", true},
              {"error", "test error", false},
              {"gap", "relative duality gap", false},
              {"seconds", "time to fit (s)", false},
              {"canyon", "canyon cosine", false},
              {"weights", "weight", false}};

static void describe(lcs_measure *measure, const char *base, lcs_pool *pool) {
    char *spaced = lcs_pool_string(pool, base);
    if (!spaced)
        return;
    for (char *c = spaced; (c = strchr(c, '_'));)
        *c = ' ';
    const char *title = spaced;
    bool is_score = false;
    for (size_t i = 0; i < LCS_LENGTH(titles); i++) {
        if (strcmp(base, titles[i].name) == 0) {
            title = titles[i].title;
            is_score = titles[i].is_score;
        }
    }
    bool percent = is_score || measure->complement, usual = measure->combine == LCS_COMBINE_MEDIAN;
    measure->style = percent ? LCS_AS_PERCENT : LCS_AS_NUMBER;
    measure->higher_is_better = is_score && measure->combine < LCS_COMBINE_SD;
    measure->title =
        lcs_pool_printf(pool, "%s%s%s%s%s%s", title, measure->name + strlen(base),
                        usual ? "" : ", ", usual ? "" : lcs_combine_names[measure->combine],
                        usual ? "" : " over shuffles", percent ? " (%)" : "");
}

static lcs_status fail_variable(const lcs_catalog *catalog, const char *name, lcs_error *error) {
    const char *names[LCS_MAX_VARIABLES + 1] = {"error"};
    for (size_t v = 0; v < catalog->variable_count; v++)
        names[v + 1] = catalog->variables[v].name;
    lcs_fail_unknown(error, "variable", name, names, catalog->variable_count + 1);
    return LCS_BAD_INPUT;
}

static lcs_status take_entry(const lcs_variable *variable, const char *brackets,
                             lcs_measure *measure, lcs_error *error) {
    size_t digits = strspn(brackets + 1, "0123456789"), entry = 0;
    for (size_t i = 1; i <= digits && entry <= variable->width; i++)
        entry = 10 * entry + (size_t)(brackets[i] - '0');
    if (!variable->axis)
        return LCS_FAIL(error, LCS_BAD_INPUT, "%s has one number a cell; leave out %s",
                        variable->name, brackets);
    if (entry == 0 || strcmp(brackets + 1 + digits, "]") != 0 || entry > variable->width)
        return LCS_FAIL(error, LCS_BAD_INPUT, "there is no %s; choose from %s[1] to %s[%zu]",
                        measure->name, variable->name, variable->name, variable->width);
    measure->first = entry - 1;
    measure->count = 1;
    return LCS_OK;
}

lcs_status lcs_measure_find(const lcs_catalog *catalog, const char *name, lcs_combine combine,
                            lcs_pool *pool, lcs_measure *measure, lcs_error *error) {
    size_t length = strcspn(name, "[");
    const char *base = lcs_pool_printf(pool, "%.*s", (int)length, name);
    LCS_TRY(lcs_pool_check(pool, error));
    *measure =
        (lcs_measure){.name = name, .complement = strcmp(base, "error") == 0, .combine = combine};
    measure->variable = measure->complement ? LCS_ACCURACY : lcs_catalog_variable(catalog, base);
    if (measure->variable == LCS_ABSENT)
        return fail_variable(catalog, base, error);
    const lcs_variable *variable = &catalog->variables[measure->variable];
    measure->count = variable->width;
    if (name[length])
        LCS_TRY(take_entry(variable, name + length, measure, error));
    describe(measure, base, pool);
    return lcs_pool_check(pool, error);
}

void lcs_measure_take(const lcs_measure *measure, const lcs_catalog *catalog,
                      const lcs_cells *cells, size_t index, double *numbers) {
    size_t width = catalog->variables[measure->variable].width, present = 0;
    const double *entries = cells->values[measure->variable] + index * width + measure->first;
    bool has_result = lcs_cell_has_result(cells->status[index]);
    double sum = 0;
    for (size_t i = 0; i < measure->count; i++) {
        double entry = !has_result ? NAN : measure->complement ? 1 - entries[i] : entries[i];
        if (measure->apart) {
            numbers[i] = entry;
        } else if (!isnan(entry)) {
            sum += entry;
            present++;
        }
    }
    if (!measure->apart)
        numbers[0] = present ? sum / (double)present : NAN;
}

double lcs_combine_apply(lcs_combine combine, double *numbers, size_t count) {
    if (count < (combine >= LCS_COMBINE_SD ? 2U : 1U))
        return NAN;
    switch (combine) {
    case LCS_COMBINE_MEDIAN:
        return gsl_stats_median(numbers, 1, count);
    case LCS_COMBINE_MEAN:
        return gsl_stats_mean(numbers, 1, count);
    case LCS_COMBINE_MIN:
        return gsl_stats_min(numbers, 1, count);
    case LCS_COMBINE_MAX:
        return gsl_stats_max(numbers, 1, count);
    case LCS_COMBINE_SD:
        return gsl_stats_sd(numbers, 1, count);
    default:
        return gsl_stats_max(numbers, 1, count) - gsl_stats_min(numbers, 1, count);
    }
}
