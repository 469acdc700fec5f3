#include "analysis/report/predictions.h"

#include <math.h>

#include "analysis/markup.h"
#include "core/names.h"
#include "result/predictions.h"

enum {
    FLUSH_BYTES = 1 << 16
};

typedef struct {
    lcs_query *query;
    lcs_names classes; /* of all picked sources */
    size_t *own;       /* each one's place among those of the source at hand, or LCS_ABSENT */
    size_t lacking;
    bool has_two, has_many;
    lcs_text out, start;
} exporter;

static lcs_status add_header(exporter *e, lcs_error *error) {
    lcs_query *query = e->query;
    lcs_picks sources = query->picked.sources;
    for (size_t s = 0; s < sources.count; s++) {
        lcs_prediction_shape shape = query->catalog->predicted[sources.index[s]];
        e->has_two |= shape.classes == 2;
        e->has_many |= shape.classes > 2;
        for (size_t k = 0; k < shape.classes; k++)
            lcs_names_add(&e->classes, lcs_span_of(shape.names[k]), query->pool);
    }
    e->own = LCS_NEW(query->pool, size_t, e->classes.count);
    lcs_text_printf(&e->out,
                    "source,learner,learner_name,seed,shuffle,train_size,row,label,prediction,"
                    "weight%s",
                    e->has_two ? ",score" : "");
    for (int scores = e->has_many; scores >= 0; scores--)
        for (size_t k = 0; k < e->classes.count; k++) {
            const char *name = lcs_pool_printf(
                query->pool, "%s_%s", scores ? "score" : "probability", e->classes.name[k]);
            lcs_text_add(&e->out, ",");
            lcs_text_add_csv(&e->out, name ? name : "");
        }
    lcs_text_add(&e->out, "\n");
    return lcs_pool_check(query->pool, error);
}

static void add_number(lcs_text *out, int digits, double number) {
    if (isnan(number))
        lcs_text_add(out, ",");
    else
        lcs_text_printf(out, ",%.*g", digits, number);
}

static void add_row(exporter *e, lcs_prediction_shape shape, const lcs_slab *slabs,
                    const double *cell, size_t i) {
    lcs_text *out = &e->out;
    lcs_text_printf(out, "%s,%.0f", lcs_text_string(&e->start),
                    lcs_slab_get(slabs[LCS_SLAB_ROW], cell, i));
    static const size_t columns[] = {LCS_SLAB_LABEL, LCS_SLAB_PREDICTION, LCS_SLAB_WEIGHT};
    for (size_t c = 0; c < LCS_LENGTH(columns); c++) {
        double value = lcs_slab_get(slabs[columns[c]], cell, i);
        const char *name = NULL;
        if (!slabs[columns[c]].is_real && value < (double)shape.classes)
            name = shape.names[(size_t)value];
        lcs_text_add(out, ",");
        if (!name)
            lcs_text_add_csv_number(out, value);
        else if (name[0] == '-' && name[1] && !name[1 + strspn(name + 1, "0123456789.")])
            lcs_text_add(out, name); /* -1 is no formula */
        else
            lcs_text_add_csv(out, name);
    }
    lcs_slab score = slabs[LCS_SLAB_SCORE];
    bool is_log =
        shape.classes && lcs_slab_get(slabs[LCS_SLAB_SCORE_KIND], cell, 0) == LCS_LOG_SCORES;
    double odds = shape.classes == 2 ? lcs_slab_get(score, cell, i) : NAN;
    if (e->has_two)
        add_number(out, 9, odds);
    for (int scores = e->has_many; scores >= 0; scores--)
        for (const size_t *k = e->own; k < e->own + e->classes.count; k++) {
            double value = *k != LCS_ABSENT && shape.classes > 2
                               ? lcs_slab_get(score, cell, i * shape.classes + *k)
                               : NAN;
            if (scores || !is_log || *k == LCS_ABSENT)
                add_number(out, 9, scores ? value : NAN);
            else
                add_number(out, 15,
                           shape.classes > 2 ? exp(value) : 1 / (1 + exp(*k ? -odds : odds)));
        }
    lcs_text_add(out, "\n");
}

static lcs_status add_cell(exporter *e, lcs_place place, FILE *file, lcs_error *error) {
    lcs_query *query = e->query;
    const lcs_catalog *catalog = query->catalog;
    size_t index, v = lcs_catalog_variable(catalog, LCS_PREDICTIONS);
    LCS_TRY(lcs_query_read(query, place, &index, error));
    lcs_tally_add(&query->tally, &query->window, index);
    const double *cell = query->window.values[v] + index * catalog->variables[v].width;
    if (!lcs_cell_has_result(query->window.status[index]))
        return LCS_OK;
    const double blank = NAN; /* whose bytes are no two rows' numbers */
    if (memcmp((const char *)cell, (const char *)&blank, sizeof blank) == 0) {
        e->lacking++;
        return LCS_OK;
    }
    const char *const texts[] = {catalog->sources.specs[place.source],
                                 catalog->learners.specs[place.learner],
                                 query->learner_names[place.learner]};
    e->start.length = 0;
    for (size_t t = 0; t < LCS_LENGTH(texts); t++) {
        lcs_text_add_csv(&e->start, texts[t]);
        lcs_text_add(&e->start, ",");
    }
    lcs_text_printf(&e->start, "%lld,%lld,%lld", (long long)catalog->seeds.values[place.seed],
                    (long long)catalog->shuffles.values[place.shuffle],
                    (long long)catalog->sizes.values[place.size]);
    e->out.failed |= e->start.failed;
    lcs_prediction_shape shape = catalog->predicted[place.source];
    lcs_slab slabs[LCS_SLABS];
    for (size_t f = 0; f < LCS_SLABS; f++)
        slabs[f] = lcs_slab_of(shape, f);
    for (size_t i = 0; i < shape.rows && lcs_slab_get(slabs[LCS_SLAB_ROW], cell, i) > 0; i++) {
        add_row(e, shape, slabs, cell, i);
        if (e->out.length > FLUSH_BYTES)
            LCS_TRY(lcs_text_print(&e->out, file, error));
    }
    return LCS_OK;
}

static lcs_status stream(exporter *e, FILE *file, lcs_error *error) {
    lcs_query *query = e->query;
    LCS_TRY(add_header(e, error));
    for (size_t p = 0; p < lcs_query_pairs(query); p++) {
        lcs_place pair = lcs_query_pair(query, p);
        lcs_prediction_shape shape = query->catalog->predicted[pair.source];
        for (size_t k = 0; k < e->classes.count; k++)
            e->own[k] = LCS_ABSENT;
        for (size_t k = shape.classes; k-- > 0;)
            e->own[lcs_names_find(&e->classes, lcs_span_of(shape.names[k]))] = k;
        for (size_t cell = 0; cell < lcs_query_pair_cells(query) && !ferror(file); cell++)
            LCS_TRY(add_cell(e, lcs_query_place(query, pair, cell), file, error));
    }
    if (e->lacking)
        lcs_query_warn(query, "cells_lack_variables",
                       "%zu finished cells have no predictions yet; continue the run.", e->lacking);
    return lcs_text_print(&e->out, file, error);
}

lcs_status lcs_export_predictions(lcs_query *query, FILE *file, lcs_error *error) {
    if (!query->catalog->predicted)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "%s holds no predictions; add predictions to record, and run the sweep "
                        "again with the same output",
                        lcs_result_path(query->result));
    exporter e = {.query = query};
    lcs_status status = stream(&e, file, error);
    lcs_text_free(&e.out);
    lcs_text_free(&e.start);
    return status;
}
