/* The tables here say what names meant when those files were written, so they never change. What
 * cannot be worked out stays NaN, or is guessed towards the wider interval. */
#include "store/upgrade.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "result/imported.h"
#include "result/same_source.h"

// clang-format off
#define SCORE(title, role) {title, LCS_UNIT_FRACTION, LCS_HIGHER_IS_BETTER, NULL, {0, 1}, role, "classification"}
static const struct {
    const char *name;
    lcs_legend legend;
} variables[] = {
    {"accuracy", SCORE("test accuracy", LCS_METRIC)},
    {"balanced_accuracy", SCORE("balanced accuracy", LCS_METRIC)},
    {"auc", SCORE("area under the ROC curve", LCS_METRIC)},
    {"f1", SCORE("F1 score", LCS_METRIC)},
    {"average_precision", SCORE("average precision", LCS_METRIC)},
    {"log_loss", {"log loss", .range = {0, INFINITY}, .role = LCS_METRIC, .task = "classification"}},
    {"brier", {"Brier score", .range = {0, 2}, .role = LCS_METRIC, .task = "classification"}},
    {"train_accuracy", SCORE("training accuracy", LCS_FIGURE)},
    {"seconds", {"time to fit", LCS_UNIT_SECONDS, .range = {0, INFINITY}}},
    {"expected_loss", {"expected loss", .role = LCS_TESTED_FIGURE}},
    {"generalization_gap", {"generalization gap", .role = LCS_TESTED_FIGURE}},
    {"objective", {.title = "objective"}},
    {"weight_norm", {.title = "weight norm"}},
    {"gap", {.title = "relative duality gap"}},
    {"weights", {.title = "weight"}},
    {"intercept", {.title = "intercept"}},
    {"canyon", {.title = "canyon cosine"}},
    {"optimization_error", {.title = "optimization error"}},
    {"regret", {.title = "regret"}},
    {"regret_bound", {.title = "regret bound"}},
};
// clang-format on

/* These had keys for their strength, and no intercept unless `bias` gave them one. */
static const char *const regularised[] = {"sgd",      "asgd",    "svm",         "cutting-plane",
                                          "ridge",    "pegasos", "zeroone-reg", "zeroone",
                                          "logistic", "comid"};

static void upgrade_legend(lcs_variable *variable, bool imported) {
    lcs_legend *legend = &variable->legend;
    const char *why_blank = legend->why_blank;
    if (legend->unit == LCS_UNIT_FRACTION)
        legend->range = (lcs_range){0, 1};
    if (strncmp(variable->name, "chosen_", strlen("chosen_")) == 0)
        legend->role = LCS_CHOICE_OF_TUNING;
    else if (imported && !strstr(variable->name, LCS_STDERR_SUFFIX))
        legend->role = LCS_METRIC;
    for (size_t i = 0; i < LCS_LENGTH(variables); i++)
        if (strcmp(variables[i].name, variable->name) == 0)
            *legend = variables[i].legend;
    legend->why_blank = why_blank;
    if (why_blank && strcmp(why_blank, "the imported table had no such column") == 0)
        legend->role = LCS_FIGURE;
}

static const char *trait_of(const lcs_entry_axis *learners, size_t index, lcs_trait trait) {
    static const char *const keys[LCS_TRAITS] = {[LCS_TRAIT_LAMBDA_KEY] = "lambda",
                                                 [LCS_TRAIT_C_KEY] = "C",
                                                 [LCS_TRAIT_COST_KEY] = "cost",
                                                 [LCS_TRAIT_BIAS] = "bias",
                                                 [LCS_TRAIT_NORMALIZE] = "normalize"};
    bool known = false;
    for (size_t i = 0; i < LCS_LENGTH(regularised); i++)
        known |= strcmp(regularised[i], lcs_axis_text(learners, index, "kind")) == 0;
    const char *value = lcs_axis_text(learners, index, keys[trait]);
    if (trait == LCS_TRAIT_NORMALIZE)
        return value;
    if (!known)
        return "";
    if (trait != LCS_TRAIT_BIAS)
        return keys[trait];
    return *value || lcs_list_has(lcs_axis_text(learners, index, "tune"), "bias") ? value : "none";
}

/* The text is "NAME ROWS, NAME ROWS", and past 600 bytes it ends with " and COUNT more". Returns
 * the number of classes, and fills in the census if it has room. */
static size_t parse_census(const char *text, lcs_census census, lcs_pool *pool) {
    size_t count = 0;
    for (const char *at = text, *name = text; (at = strchr(at, ' '));) {
        const char *end = at + 1 + strspn(at + 1, "0123456789");
        char *rest = NULL;
        size_t more = strncmp(end, " and ", 5) == 0 ? strtoul(end + 5, &rest, 10) : 0;
        bool last = !*end || (rest && more <= UINT16_MAX && strcmp(rest, " more") == 0);
        if (end == ++at || !(last || strncmp(end, ", ", 2) == 0))
            continue;
        if (count < census.classes) {
            census.names[count] = lcs_pool_printf(pool, "%.*s", (int)(at - 1 - name), name);
            census.rows[count] = strtod(at, NULL);
        }
        count++;
        if (last)
            return count + more;
        at = name = end + 2;
    }
    return count;
}

/* The test rows were taken to hold the classes as the whole file does. Where the list was cut
 * short, the rarest class may have one test row. */
static double rare_share(lcs_census census, double majority, double test_units) {
    if (census.classes <= 2)
        return fmin(majority, 1 - majority);
    double share = lcs_rare_share(census.rows, census.classes);
    return isnan(share) ? (double)census.classes / 2 / test_units : share;
}

static void upgrade_sources(lcs_catalog *catalog, const char *const *class_counts, lcs_pool *pool) {
    const lcs_entry_axis *sources = &catalog->sources;
    double **facts = catalog->facts;
    for (size_t fact = 0; fact < LCS_FACTS; fact++) {
        bool absent = !facts[fact];
        facts[fact] = absent ? LCS_NEW(pool, double, sources->count) : facts[fact];
        for (size_t s = 0; absent && facts[fact] && s < sources->count; s++)
            facts[fact][s] = NAN;
    }
    if (!catalog->census)
        catalog->census = LCS_NEW(pool, lcs_census, sources->count);
    for (size_t s = 0; !pool->failed && s < sources->count; s++) {
        if (class_counts) {
            size_t classes = parse_census(class_counts[s], (lcs_census){0}, pool);
            catalog->census[s] = lcs_census_create(classes, pool);
            parse_census(class_counts[s], catalog->census[s], pool);
        }
        if (isnan(facts[LCS_FACT_FIXED_TEST][s]) &&
            !strcmp(lcs_axis_text(sources, s, "kind"), "file"))
            facts[LCS_FACT_FIXED_TEST][s] = *lcs_axis_text(sources, s, "test") != '\0';
        if (isnan(facts[LCS_FACT_RARE_SHARE][s]))
            facts[LCS_FACT_RARE_SHARE][s] =
                rare_share(catalog->census[s], facts[LCS_FACT_MAJORITY_RATE][s],
                           facts[LCS_FACT_TEST_UNITS][s]);
    }
}

/* Every sweep was one of classification. Imported curves may be of anything. */
static void upgrade_tasks(lcs_catalog *catalog, lcs_pool *pool) {
    static const char *const task[LCS_TASK_TRAITS] = {"classification", "accuracy", "majority"};
    for (size_t trait = 0; trait < LCS_TASK_TRAITS; trait++) {
        if (catalog->task[trait])
            continue;
        catalog->task[trait] = LCS_NEW(pool, const char *, catalog->sources.count);
        for (size_t s = 0; catalog->task[trait] && s < catalog->sources.count; s++)
            catalog->task[trait][s] =
                lcs_catalog_is_imported(catalog) || !task[trait] ? "" : task[trait];
    }
}

void lcs_catalog_upgrade(lcs_catalog *catalog, const char *const *class_counts, lcs_pool *pool) {
    for (size_t v = 0; catalog->upgraded && v < catalog->variable_count; v++)
        upgrade_legend(&catalog->variables[v], lcs_catalog_is_imported(catalog));
    upgrade_sources(catalog, class_counts, pool);
    upgrade_tasks(catalog, pool);
    lcs_entry_axis *learners = &catalog->learners;
    for (lcs_trait trait = 0; trait < LCS_TRAITS; trait++) {
        if (learners->traits[trait])
            continue;
        learners->traits[trait] = LCS_NEW(pool, const char *, learners->count);
        for (size_t l = 0; learners->traits[trait] && l < learners->count; l++)
            learners->traits[trait][l] = trait_of(learners, l, trait);
    }
}

/* Before there were findings, such columns were read as fractions. */
static double columns_of_thousands(const lcs_catalog *catalog, size_t source) {
    const char *json = catalog->task[LCS_TASK_FINDINGS][source];
    lcs_notes findings = {0};
    double count = *json && lcs_notes_read(json, &findings, &(lcs_error){0}) ? NAN : 0;
    for (size_t k = 0; k < findings.count; k++)
        count += strcmp(findings.of[k].code, "thousands_found") == 0;
    lcs_notes_free(&findings);
    return count;
}

/* Figures that tell how a source's file was read. NaN where the catalog does not say. */
static double reading(const lcs_catalog *catalog, size_t source, size_t figure, const char **what) {
    static const char *const names[] = {
        "classes",  "training rows (or groups)",  "test rows (or groups)", "test rows",
        "features", "column(s) read as thousands"};
    lcs_census census = catalog->census[source];
    if (figure >= LCS_LENGTH(names)) {
        size_t k = figure - LCS_LENGTH(names);
        *what = k < census.classes ? "rows in one of its classes" : NULL;
        return *what ? census.rows[k] : NAN;
    }
    /* The features of a test file used to count, which shaped no row. */
    bool counts_features = !*lcs_axis_text(&catalog->sources, source, "test");
    const double figures[] = {census.classes ? (double)census.classes : NAN,
                              catalog->facts[LCS_FACT_TRAIN_UNITS][source],
                              catalog->facts[LCS_FACT_TEST_UNITS][source],
                              (double)catalog->test_rows[source * catalog->learners.count],
                              counts_features ? (double)catalog->features[source] : NAN,
                              columns_of_thousands(catalog, source)};
    *what = names[figure];
    return figures[figure];
}

lcs_status lcs_catalog_check_same_reading(const lcs_catalog *a, const lcs_catalog *b,
                                          lcs_error *error) {
    for (size_t s = 0; s < a->sources.count; s++) {
        size_t other = lcs_catalog_find_source(a, s, b);
        if (other == LCS_ABSENT || strcmp(lcs_axis_text(&a->sources, s, "kind"), "file") != 0)
            continue;
        const char *what = "";
        for (size_t figure = 0; what; figure++) {
            double is = reading(b, other, figure, &what), was = reading(a, s, figure, &what);
            if (islessgreater(was, is))
                return LCS_FAIL(error, LCS_BAD_INPUT,
                                "'%.300s' has %.0f %s, but had %.0f when the stored cells were "
                                "computed, as another release read its file differently. The "
                                "changelog lists such changes; the stored results can still be "
                                "analysed, but new cells need a file of their own",
                                a->sources.specs[s], is, what, was);
        }
    }
    return LCS_OK;
}
