#include "experiment/test_parts.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "learner/weighing.h"
#include "metric/registry.h"
#include "result/parts.h"

lcs_status lcs_test_parts_declare(const lcs_source *sources, lcs_catalog *catalog, lcs_pool *pool,
                                  lcs_error *error) {
    uint64_t metrics = 0;
    for (size_t s = 0; s < catalog->sources.count; s++)
        for (size_t v = 0; !sources[s].is_generated && v < catalog->variable_count; v++)
            if (catalog->variables[v].legend.role == LCS_METRIC &&
                strcmp(catalog->variables[v].legend.task, sources[s].task->name) == 0)
                metrics |= (uint64_t)1 << v;
    lcs_catalog_add_parts(catalog, metrics, false, pool);
    return lcs_pool_check(pool, error);
}

static void sum_parts(lcs_rows rows, const uint8_t *part, lcs_row_values values, double *entries) {
    double sums[LCS_ROW_PARTS] = {0}, weights[LCS_ROW_PARTS] = {0}, sum = 0, weight = 0,
           farthest = 0;
    for (size_t i = 0; i < rows.count; i++) {
        sums[part[i]] += rows.row[i].weight * values.of[i];
        weights[part[i]] += rows.row[i].weight;
    }
    for (size_t p = 0; p < LCS_ROW_PARTS; p++) {
        sum += sums[p];
        weight += weights[p];
    }
    double mean = sum / weight;
    for (size_t p = 0; p < LCS_ROW_PARTS; p++)
        entries[p] = (sums[p] - weights[p] * mean) / weight;
    for (size_t i = 0; values.extreme == 0 && i < rows.count; i++)
        farthest = LCS_MAX(rows.row[i].weight * fabs(values.of[i] - mean), farthest);
    entries[LCS_EXTREME_ROW] = values.extreme + farthest * (double)rows.count / weight;
}

/* Accuracy hardly moves with the odds of the classes, and a balanced learner ignores them. */
bool lcs_test_parts_use_odds(const lcs_metric *metric, const lcs_source *source,
                             const lcs_config *config) {
    return !source->is_generated && metric->of_confusion &&
           metric != lcs_default_metric(source->task) && !lcs_learner_reweighs(config);
}

/* The log odds of class `k` against the likeliest other one. Margins, which aim at -1 and 1, are
 * taken for half of the log odds. */
static double lead_of_class(const lcs_predictions *said, size_t row, size_t classes, size_t k,
                            size_t *rival) {
    *rival = k == 0;
    if (!said->probabilities && classes == 2)
        return (k ? 2 : -2) * said->scores[row];
    const double *of = (said->probabilities ? said->probabilities : said->scores) + row * classes;
    for (size_t other = 0; other < classes; other++)
        *rival = other != k && of[other] > of[*rival] ? other : *rival;
    return said->probabilities ? log(of[k] / of[*rival]) : of[k] - of[*rival];
}

/* Every seed's model learns the file's own share of the commonest class. So that class's odds are
 * moved by two standard errors each way, and half of the larger change is kept. */
static lcs_status find_class_luck(const lcs_metric *metric, const lcs_scored_fit *scored,
                                  double value, double *luck, lcs_pool *pool, lcs_error *error) {
    const lcs_evaluation *e = &scored->evaluation;
    const double *facts = scored->source->facts, *rows = scored->source->census.rows;
    size_t classes = e->model->classes, commonest = gsl_stats_max_index(rows, 1, classes), rival;
    double share = rows[commonest] / gsl_stats_mean(rows, 1, classes) / (double)classes;
    double units = facts[LCS_FACT_TRAIN_UNITS] +
                   (facts[LCS_FACT_FIXED_TEST] == 1 ? 0 : facts[LCS_FACT_TEST_UNITS]);
    double shift = 2 * sqrt(fmax(1, facts[LCS_FACT_SERIAL_FACTOR]) / (units * share * (1 - share)));
    lcs_confusion up = {classes, LCS_NEW(pool, lcs_class_outcomes, classes)};
    lcs_confusion down = {classes, LCS_NEW(pool, lcs_class_outcomes, classes)};
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t k = 0; k < classes; k++)
        up.of[k].left_out = down.of[k].left_out = e->confusion.of[k].left_out;
    for (size_t i = 0; i < e->rows.count; i++) {
        const lcs_row *row = &e->rows.row[i];
        double lead = lead_of_class(&e->predictions, i, classes, commonest, &rival);
        lcs_confusion_add(up, lcs_row_class(row), lead > -shift ? commonest : rival, row->weight);
        lcs_confusion_add(down, lcs_row_class(row), lead > shift ? commonest : rival, row->weight);
    }
    double high = metric->of_confusion(up), low = metric->of_confusion(down);
    double most = fmin(fabs(high - low), fmax(fabs(high - value), fabs(low - value)));
    *luck = isnan(high - low) ? 0 : copysign(most / 2, high - low);
    return LCS_OK;
}

lcs_status lcs_test_parts_score(const lcs_metric *metric, const lcs_scored_fit *scored,
                                const lcs_catalog *catalog, lcs_cells *cell, lcs_error *error) {
    lcs_evaluation evaluation = scored->evaluation;
    const uint8_t *part = scored->size->view.test_parts;
    double *value = cell->values[lcs_catalog_variable(catalog, metric->name)];
    size_t variable = part ? lcs_catalog_parts_of(catalog, metric->name, false) : LCS_ABSENT;
    if (variable == LCS_ABSENT)
        return lcs_metric_value(metric, &evaluation, value, error);
    lcs_pool pool = {0};
    lcs_row_values values = {LCS_NEW(&pool, double, evaluation.rows.count), 0};
    LCS_TRY(lcs_pool_check(&pool, error));
    evaluation.row_values = &values;
    lcs_status status = lcs_metric_value(metric, &evaluation, value, error);
    if (status == LCS_OK && !isnan(*value)) {
        double *entries = cell->values[variable];
        sum_parts(evaluation.rows, part, values, entries);
        entries[LCS_KURTOSIS] =
            evaluation.model->classes && isinf(metric->legend.range.highest)
                ? fmax(0, 3 + gsl_stats_kurtosis(values.of, 1, evaluation.rows.count))
                : evaluation.residuals.kurtosis;
        entries[LCS_CLASS_LUCK] = 0;
        if (lcs_test_parts_use_odds(metric, scored->source, scored->config) &&
            lcs_predictions_given(&evaluation.predictions))
            status =
                find_class_luck(metric, scored, *value, &entries[LCS_CLASS_LUCK], &pool, error);
    }
    lcs_pool_free(&pool);
    return status;
}
