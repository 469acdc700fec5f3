#include "advice/units.h"

enum {
    MOST_FEATURES = 4000000,
    MOST_ROWS = 5000,
    OVERSIZE = 25,          /* the square of this ratio is the condition that a solver meets */
    MOST_CENTRED = 20000000 /* values of a table with many categories that may be made dense */
};

typedef struct {
    double sum, squares, nonzero, gaps;
} moments;

const char *lcs_feature_title(lcs_features features, size_t j, lcs_pool *pool) {
    const lcs_feature *of = features.of;
    const char *title = of && *of[j].name
                            ? lcs_pool_printf(pool, "'%.*s'", LCS_SHOWN(lcs_span_of(of[j].name)))
                            : lcs_pool_printf(pool, "%s %zu", of ? "column" : "feature",
                                              (of ? of[j].place : j) + 1);
    return title ? title : "";
}

const char *lcs_units_compare(const lcs_dataset *dataset, lcs_pool *pool) {
    const lcs_matrix *matrix = &dataset->part[LCS_TRAIN_PART];
    lcs_features features = dataset->columns;
    moments *of = matrix->width <= MOST_FEATURES ? LCS_NEW(pool, moments, matrix->width) : NULL;
    double rows = 0, largest = 0, least = INFINITY;
    for (size_t i = 0; of && i < matrix->rows; i += matrix->rows / MOST_ROWS + 1, rows++) {
        for (size_t start = i ? matrix->end[i - 1] : 0, k = start; k < matrix->end[i]; k++) {
            moments *m = &of[matrix->dense ? k - start : matrix->index[k]];
            double value = isnan(matrix->values[k]) ? 0 : matrix->values[k];
            *m = (moments){m->sum + value, m->squares + value * value, m->nonzero + (value != 0),
                           m->gaps + (value != matrix->values[k])};
        }
    }
    size_t wide = 0, narrow = 0;
    for (size_t j = 0; of && j < matrix->width; j++) {
        double n = rows - of[j].gaps, size = sqrt(of[j].squares / n);
        double spread = sqrt(size * size - pow(of[j].sum / n, 2));
        if (10 * of[j].nonzero < rows) /* the spread of a rare feature says little */
            continue;
        bool varies = spread > 1e-7 * size;
        if (features.of && features.of[j].type != LCS_FEATURE_NUMBER)
            size = spread = varies ? 0.5 : 0;
        /* A constant's spread is rounding, but its size still swamps a gradient. */
        spread = varies ? spread : INFINITY;
        wide = size > largest ? j : wide;
        narrow = spread < least ? j : narrow;
        largest = fmax(largest, size);
        least = fmin(least, spread);
    }
    if (!(largest >= OVERSIZE * least))
        return NULL;
    if (features.of && features.of[narrow].type != LCS_FEATURE_NUMBER)
        return lcs_pool_printf(pool, "%s is about %.3g in size, while %s gives features of about 1",
                               lcs_feature_title(features, wide, pool), largest,
                               lcs_feature_title(features, narrow, pool));
    return lcs_pool_printf(pool, "%s is about %.3g in size, while %s varies by %.2g",
                           lcs_feature_title(features, wide, pool), largest,
                           wide == narrow ? "it" : lcs_feature_title(features, narrow, pool),
                           least);
}

const char *lcs_units_remedy(const lcs_dataset *dataset) {
    const lcs_matrix *matrix = &dataset->part[LCS_TRAIN_PART];
    size_t coded = lcs_features_coded_count(dataset->columns);
    bool may_centre = (matrix->dense && coded == matrix->width) ||
                      (!dataset->schema.open_ended && matrix->rows * coded <= MOST_CENTRED);
    return may_centre ? "standard" : "minmax";
}
