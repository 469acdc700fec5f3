/* A score adds its terms in the order of the support. Rows that only other models use add an exact
 * zero, so it has the same bits in any company. */
#include "learn/kernel/score.h"

#include "learn/kernel/kernel.h"
#include "learn/kernel/panel.h"

typedef struct {
    size_t models;
    lcs_prepared support; /* the rows that any model uses */
    double *weights;      /* for each model, one for each of those */
    lcs_panel *panel;
    lcs_line *sums;
} scorer;

bool lcs_kernel_models_alike(const lcs_model *a, const lcs_model *b) {
    return lcs_kernel_equal(a->kernel, b->kernel) && a->support.row == b->support.row &&
           a->support.count == b->support.count;
}

static bool any_uses(const lcs_model *const *models, size_t count, size_t row) {
    for (size_t k = 0; k < count; k++)
        if (models[k]->coefficients[row] != 0)
            return true;
    return false;
}

static lcs_status start(const lcs_model *const *models, size_t count, lcs_rows rows, lcs_pool *pool,
                        scorer *self, lcs_error *error) {
    lcs_rows support = models[0]->support;
    size_t used = 0;
    for (size_t j = 0; j < support.count; j++)
        used += any_uses(models, count, j);
    rows.features = LCS_MAX(rows.features, LCS_MAX(support.features, models[0]->features));
    *self = (scorer){.models = count,
                     .support = lcs_prepared_start(used, pool),
                     .weights = LCS_NEW(pool, double, (count * used)),
                     .panel = lcs_panel_new(models[0]->kernel, rows, pool),
                     .sums = LCS_NEW(pool, lcs_line, count)};
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t j = 0; j < support.count; j++) {
        if (!any_uses(models, count, j))
            continue;
        for (size_t k = 0; k < count; k++)
            self->weights[k * used + self->support.count] = models[k]->coefficients[j];
        lcs_prepared_add(&self->support, &support.row[j]);
    }
    return LCS_OK;
}

static void sum_for_held_rows(const scorer *self) {
    size_t used = self->support.count;
    lcs_line tile[LCS_TILE];
    for (size_t k = 0; k < self->models; k++)
        self->sums[k] = (lcs_line){0};
    for (size_t first = 0; first < used; first += LCS_TILE) {
        size_t count = LCS_MIN(LCS_TILE, used - first);
        lcs_panel_entries(self->panel, &self->support, first, count, tile);
        for (size_t k = 0; k < self->models; k++)
            self->panel->loops->weigh(self->weights + k * used + first, tile, count,
                                      &self->sums[k]);
    }
}

static lcs_status score(const lcs_model *const *models, size_t count, lcs_rows rows,
                        const lcs_control *control, lcs_pool *pool, double *const *scores,
                        lcs_error *error) {
    scorer self;
    LCS_TRY(start(models, count, rows, pool, &self, error));
    for (size_t first = 0; first < rows.count; first += LCS_LANES) {
        LCS_TRY(lcs_control_check(control, error));
        lcs_panel_hold(self.panel, rows.row + first, LCS_MIN(LCS_LANES, rows.count - first));
        sum_for_held_rows(&self);
        for (size_t k = 0; k < count; k++)
            for (size_t j = 0; j < self.panel->count; j++)
                scores[k][first + j] = self.sums[k].lane[j] + models[k]->b;
    }
    return LCS_OK;
}

lcs_status lcs_kernel_score(const lcs_model *const *models, size_t count, lcs_rows rows,
                            const lcs_control *control, double *const *scores, lcs_error *error) {
    LCS_TRY(lcs_kernel_check_rows(models[0]->kernel, rows, "test", error));
    lcs_pool pool = {0};
    lcs_status status = score(models, count, rows, control, &pool, scores, error);
    lcs_pool_free(&pool);
    return status;
}
