#include "inspect/inspect.h"

#include "experiment/scoring.h"
#include "model/python/worker.h"
#include "result/imported.h"

static lcs_status narrow(lcs_query *query, lcs_error *error) {
    lcs_selection *picked = &query->picked;
    lcs_picks *axes[] = {&picked->shuffles, &picked->seeds, &picked->sizes};
    static const char *const kept[] = {"first shuffle", "first seed", "largest size"};
    if (lcs_query_pairs(query) > LCS_MAX_INSPECTED)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "inspect refits at most %d cells, but %zu curves are picked; pick sources "
                        "and learners with --where",
                        LCS_MAX_INSPECTED, lcs_query_pairs(query));
    for (size_t a = 0; a < LCS_LENGTH(axes); a++) {
        if (lcs_query_pairs(query) * lcs_query_pair_cells(query) <= LCS_MAX_INSPECTED ||
            axes[a]->count == 1)
            continue;
        *axes[a] =
            (lcs_picks){1, axes[a]->index + (axes[a] == &picked->sizes ? axes[a]->count - 1 : 0)};
        lcs_query_note(query, "first_picked",
                       "Only the %s is inspected; pick another with --where.", kept[a]);
    }
    return LCS_OK;
}

static lcs_status refit(lcs_inspection *inspection, lcs_place place, lcs_error *error) {
    lcs_query *query = inspection->query;
    size_t index;
    LCS_TRY(lcs_query_read(query, place, &index, error));
    lcs_tally_add(&query->tally, &query->window, index);
    unsigned status = query->window.status[index];
    if (status == LCS_CELL_SKIPPED || status == LCS_CELL_FAILED)
        return LCS_OK;
    lcs_inspected_fit *inspected = &inspection->fits[inspection->count++];
    inspected->place = place;
    inspected->score = query->window.values[query->quantity.variable][index];
    LCS_TRY(lcs_refit_cell(&inspection->refitter, place, &inspected->refit, error));
    if (!inspected->refit.trial.fit.converged)
        lcs_query_note(query, "unconverged", "The fit of cell %zu did not converge.",
                       inspection->count);
    for (size_t p = 0; p < LCS_CANYON_PAIRS; p++)
        inspected->cosines[p] = NAN;
    lcs_hyperplane plane = lcs_model_hyperplane(&inspected->refit.trial.fit.model);
    size_t features = inspection->refitter.grid.sources[place.source].features;
    double *w = LCS_NEW(&inspected->refit.trial.pool, double, plane.w ? features : 0);
    LCS_TRY(lcs_pool_check(&inspected->refit.trial.pool, error));
    if (lcs_view_weights(&inspected->refit.trial.view, &inspected->refit.trial.fit.model, features,
                         w))
        inspected->plane = (lcs_hyperplane){features, w, plane.b};
    if (!plane.w) {
        lcs_query_note(
            query, "not_linear",
            "A model that is not linear has no w, so no angles, clusters or canyon cosines.");
        return LCS_OK;
    }
    if (inspected->refit.trial.view.classes != 2)
        return LCS_OK;
    lcs_canyon canyon = {0};
    LCS_TRY(
        lcs_canyon_extend(&canyon, inspected->refit.trial.view.train, &(lcs_control){0}, error));
    lcs_canyon_cosines(&canyon, inspected->refit.trial.view.train, plane, inspected->cosines);
    return LCS_OK;
}

/* It goes by the stored sweep, which is what would be fitted, and not by the file's labels. */
static lcs_status refuse_user_code(const lcs_query *query, const lcs_grid *grid, lcs_error *error) {
    for (size_t k = 0; k < query->picked.learners.count; k++) {
        const lcs_entry *learner = &grid->sweep->learners.entries[query->picked.learners.index[k]];
        if (lcs_config_learner(&learner->config)->runs_user_code)
            return LCS_FAIL(error, LCS_BAD_INPUT,
                            "fitting '%s' again would run code that the file names; add "
                            "--run-code if you trust the file, or pick other learners with --where",
                            learner->spec);
    }
    return LCS_OK;
}

lcs_status lcs_inspection_open(lcs_query *query, bool may_run_code, lcs_inspection *inspection,
                               lcs_error *error) {
    *inspection = (lcs_inspection){.query = query};
    LCS_TRY(lcs_catalog_check_has_sweep(query->catalog, error));
    LCS_TRY(lcs_query_keep_task(query, NULL, error));
    LCS_TRY(narrow(query, error));
    LCS_TRY(lcs_refitter_open(query->catalog, lcs_result_path(query->result), &inspection->refitter,
                              error));
    if (may_run_code)
        lcs_python_search_in(inspection->refitter.inputs.folder);
    else
        LCS_TRY(refuse_user_code(query, &inspection->refitter.grid, error));
    for (size_t pair = 0; pair < lcs_query_pairs(query); pair++)
        for (size_t cell = 0; cell < lcs_query_pair_cells(query); cell++)
            LCS_TRY(refit(inspection, lcs_query_place(query, lcs_query_pair(query, pair), cell),
                          error));
    if (inspection->count == 0)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "every picked cell is skipped or failed; pick others with --where");
    return LCS_OK;
}

void lcs_inspection_close(lcs_inspection *inspection) {
    for (size_t i = 0; i < inspection->count; i++)
        lcs_refit_free(&inspection->fits[i].refit);
    lcs_refitter_close(&inspection->refitter);
}

static double length_of(lcs_hyperplane plane) {
    return sqrt(lcs_dot(plane.w, plane.w, plane.features));
}

/* From the chords between the unit vectors, since a cosine loses small angles. */
static double angle(const lcs_inspection *inspection, const lcs_inspected_fit *inspected,
                    size_t other) {
    const lcs_inspected_fit *second = &inspection->fits[other];
    lcs_hyperplane a = inspected->plane, b = second->plane;
    if (!a.w || !b.w || inspected->place.source != second->place.source)
        return NAN;
    double a_length = length_of(a), b_length = length_of(b), apart = 0, together = 0;
    for (size_t i = 0; i < a.features; i++) {
        apart += pow(a.w[i] / a_length - b.w[i] / b_length, 2);
        together += pow(a.w[i] / a_length + b.w[i] / b_length, 2);
    }
    return 2 * atan2(sqrt(apart), sqrt(together)) * 180 / M_PI;
}

static double cluster_accuracy(const lcs_inspection *inspection, const lcs_inspected_fit *inspected,
                               size_t index) {
    const lcs_refit *refit = &inspected->refit;
    const lcs_mixture *mixture = refit->trial.view.mixture;
    const lcs_source *source = &inspection->refitter.grid.sources[inspected->place.source];
    if (!mixture || index >= mixture->count ||
        lcs_exactness_of(source, refit->trial.request.learner) == LCS_EXACT_NOTHING)
        return NAN;
    const lcs_cluster *cluster = &mixture->clusters[index];
    double positive = lcs_cluster_positive(cluster, lcs_model_hyperplane(&refit->trial.fit.model),
                                           lcs_learner_normalizes(refit->trial.request.learner));
    double agreeing = cluster->label > 0 ? positive : 1 - positive;
    return agreeing * (1 - mixture->noise) + (1 - agreeing) * mixture->noise;
}

static double cosine(const lcs_inspection *inspection, const lcs_inspected_fit *inspected,
                     size_t pair) {
    (void)inspection;
    return inspected->cosines[pair];
}

#define CELL_COLUMNS                                                                               \
    {"cell", "cell", LCS_AS_NUMBER}, LCS_PAIR_COLUMNS, {"seed", "seed", LCS_AS_NUMBER},            \
        {"shuffle", "shuffle", LCS_AS_NUMBER}, {                                                   \
        "train_size", "size", LCS_AS_NUMBER                                                        \
    }

static void add_cell(lcs_sheet *table, const lcs_inspection *inspection, size_t index) {
    const lcs_catalog *catalog = inspection->query->catalog;
    lcs_place place = inspection->fits[index].place;
    lcs_sheet_number(table, (double)index + 1);
    lcs_sheet_pair(table, inspection->query, place);
    LCS_SHEET_NUMBERS(table, (double)catalog->seeds.values[place.seed],
                      (double)catalog->shuffles.values[place.shuffle],
                      (double)catalog->sizes.values[place.size]);
}

static void write_fits(const lcs_inspection *inspection, lcs_sheet_format format, lcs_text *out) {
    const lcs_quantity *score = &inspection->query->quantity;
    const lcs_source *source = &inspection->refitter.grid.sources[inspection->fits->place.source];
    const char *trained = source->task->train_variable;
    const lcs_sheet_column columns[] = {
        CELL_COLUMNS,
        {score->name, score->is_fraction ? "test %" : score->name, score->style},
        {trained, score->is_fraction ? "train %" : trained, score->style},
        {"weight_norm", "|w|", LCS_AS_NUMBER},
        {"intercept", "b", LCS_AS_NUMBER},
        {"canyon", "mean canyon cosine", LCS_AS_NUMBER}};
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    for (size_t i = 0; i < inspection->count; i++) {
        const lcs_inspected_fit *inspected = &inspection->fits[i];
        double cosines[LCS_CANYON_PAIRS];
        size_t pairs = lcs_gather(inspected->cosines, LCS_CANYON_PAIRS, 1, cosines);
        add_cell(&table, inspection, i);
        LCS_SHEET_NUMBERS(&table, inspected->score, inspected->refit.trial.fit.train_score,
                          inspected->refit.trial.fit.weight_norm,
                          lcs_model_intercept(&inspected->refit.trial.fit.model),
                          lcs_combine_apply(LCS_COMBINE_MEAN, cosines, pairs));
    }
    lcs_caption(format, out, "The cells, fitted again");
    lcs_sheet_render(&table, format, out);
}

/* A number for each cell and item. */
typedef struct {
    const char *caption, *item, *item_heading, *value;
    size_t first_item, items;
    lcs_style style;
    double (*of)(const lcs_inspection *inspection, const lcs_inspected_fit *inspected, size_t item);
} listing;

static void write_long(const lcs_inspection *inspection, listing list, lcs_text *out) {
    const lcs_sheet_column columns[] = {
        CELL_COLUMNS, {list.item, NULL, LCS_AS_NUMBER}, {list.value, NULL, LCS_AS_NUMBER}};
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    for (size_t i = 0; i < inspection->count; i++) {
        for (size_t item = 0; item < list.items; item++) {
            double value = list.of(inspection, &inspection->fits[i], item);
            if (isnan(value))
                continue;
            add_cell(&table, inspection, i);
            LCS_SHEET_NUMBERS(&table, (double)(list.first_item + item), value);
        }
    }
    lcs_sheet_render(&table, LCS_CSV, out);
}

static void write_wide(const lcs_inspection *inspection, listing list, lcs_sheet_format format,
                       lcs_text *out) {
    lcs_sheet_column columns[LCS_MAX_INSPECTED + 1] = {{NULL, list.item_heading, LCS_AS_NUMBER}};
    lcs_short_text headings[LCS_MAX_INSPECTED];
    for (size_t i = 0; i < inspection->count; i++) {
        snprintf(headings[i].text, sizeof headings[i].text, "cell %zu", i + 1);
        columns[i + 1] = (lcs_sheet_column){NULL, headings[i].text, list.style};
    }
    lcs_sheet table = lcs_sheet_start(columns, inspection->count + 1);
    for (size_t item = 0; item < list.items; item++) {
        double values[LCS_MAX_INSPECTED], present[LCS_MAX_INSPECTED];
        for (size_t i = 0; i < inspection->count; i++)
            values[i] = list.of(inspection, &inspection->fits[i], item);
        if (lcs_gather(values, inspection->count, 1, present) == 0)
            continue;
        lcs_sheet_number(&table, (double)(list.first_item + item));
        for (size_t i = 0; i < inspection->count; i++)
            lcs_sheet_number(&table, values[i]);
    }
    if (lcs_sheet_rows(&table) > 0)
        lcs_text_printf(out, "%s%s%s\n", out->length ? "\n" : "", format == LCS_LATEX ? "% " : "",
                        list.caption);
    lcs_sheet_render(&table, format, out);
}

void lcs_inspection_write(const lcs_inspection *inspection, lcs_inspect_table which,
                          lcs_sheet_format format, lcs_text *out) {
    size_t clusters = 0;
    for (size_t i = 0; i < inspection->count; i++) {
        const lcs_mixture *mixture = inspection->fits[i].refit.trial.view.mixture;
        clusters = LCS_MAX(clusters, mixture ? mixture->count : 0);
    }
    const listing lists[] = {
        [LCS_INSPECT_ANGLES] = {"Angles between the weight vectors, in degrees", "other_cell",
                                "cell", "degrees", 1, inspection->count, LCS_AS_HUNDREDTHS, angle},
        [LCS_INSPECT_CLUSTERS] = {"Accuracy on each cluster (%), label noise included", "cluster",
                                  "cluster", "accuracy", 0, clusters, LCS_AS_PERCENT,
                                  cluster_accuracy},
        [LCS_INSPECT_CANYON] = {"Cosines of w with the closest opposite-label pairs' differences",
                                "pair", "pair", "cosine", 1, LCS_CANYON_PAIRS, LCS_AS_THOUSANDTHS,
                                cosine}};
    if (which == LCS_INSPECT_FITS)
        write_fits(inspection, format, out);
    else if (format == LCS_CSV)
        write_long(inspection, lists[which], out);
    else
        write_wide(inspection, lists[which], format, out);
}
