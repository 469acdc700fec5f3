/* A batch of rows is laid out by column, and goes down each tree as a list that every split parts
 * in two. No branch then depends on a row. */
#include "model/tree_pass.h"

#include <math.h>
#include <string.h>

#include "core/huge_pages.h"
#include "linalg/elementary.h"
#include "model/class_scores.h"
#include "model/replay_loops.h"

typedef struct {
    uint32_t node, first, count, side;
} visit;

typedef struct {
    size_t features, scores, columns, levels, room;
    uint32_t *column_of; /* each feature; column 0 takes those that no tree asks for */
    double *values, *sums;
    uint32_t *lists[2], *everyone;
    uint8_t *listed; /* for each level, and then for any other */
    visit *waiting;
    bool has_gaps;
    lcs_cuts *cuts; /* of each column, or NULL if no tree is to be replayed */
} batch;

static void survey(batch *self, const lcs_ensemble *ensemble) {
    self->columns = 1;
    for (const lcs_tree *tree = ensemble->trees; tree < ensemble->trees + ensemble->count; tree++) {
        for (size_t k = 0; k < tree->node_count && self->columns <= self->features; k++)
            if (tree->nodes[k].kind != LCS_LEAF && !self->column_of[tree->nodes[k].place])
                self->column_of[tree->nodes[k].place] = (uint32_t)self->columns++;
        for (size_t k = 0; k < tree->level_count; k++)
            self->levels = LCS_MAX(self->levels, tree->levels[k] + 1);
    }
}

/* False if a column has too many thresholds. */
static bool list_cuts(const batch *self, const lcs_ensemble *ensemble) {
    for (const lcs_tree *tree = ensemble->trees; tree < ensemble->trees + ensemble->count; tree++)
        for (const lcs_tree_node *node = tree->nodes; node < tree->nodes + tree->node_count;
             node++) {
            if (node->kind == LCS_LEAF || tree->level_count)
                continue;
            lcs_cuts *own = &self->cuts[self->column_of[node->place]];
            size_t at = lcs_cuts_below(own, node->value);
            if (at < own->count && own->at[at] == node->value)
                continue;
            if (own->count == LCS_MOST_CUTS)
                return false;
            memmove(own->at + at + 1, own->at + at, (own->count++ - at) * sizeof *own->at);
            own->at[at] = node->value;
        }
    return true;
}

static void code_columns(const batch *self, size_t rows) {
    for (size_t j = 1; j < self->columns; j++) {
        const lcs_cuts *own = &self->cuts[j];
        const double *x = self->values + j * self->room;
        for (size_t i = 0; i < rows; i++)
            own->codes[i] = (int8_t)((int)lcs_cuts_below(own, x[i]) + INT8_MIN);
    }
}

static void lay_out(batch *self, lcs_rows rows, bool clear) {
    bool has_gaps = false;
    for (size_t i = 0; i < rows.count; i++) {
        lcs_row row = lcs_row_within(rows.row[i], self->features);
        lcs_row_prefetch(&rows.row[LCS_MIN(i + 2 * (size_t)LCS_ROWS_AHEAD, rows.count - 1)]);
        for (size_t k = 0; k < row.length; k++) {
            double value = clear ? 0 : lcs_row_value(&row, k);
            self->values[self->column_of[lcs_row_feature(&row, k)] * self->room + i] = value;
            has_gaps |= isnan(value);
        }
    }
    self->has_gaps = has_gaps;
}

/* Those that go left fill `to` from its start, and the others from its end. */
static inline __attribute__((always_inline)) size_t
part(const batch *self, const lcs_tree_node *node, lcs_tree_node_kind kind, const uint32_t *from,
     size_t count, uint32_t *to) {
    const double *x = self->values + self->column_of[node->place] * self->room;
    const double cut = node->value, levels = (double)self->levels;
    uint32_t *last = to + count - 1;
    ptrdiff_t back = 0;
#pragma GCC unroll 4
    for (const uint32_t *end = from + count; from < end; from++, to++) {
        uint32_t row = *from;
        double value = x[row];
        to[back] = last[back] = row;
        back -= kind == LCS_MISSING_LEFT ? value > cut
                : kind == LCS_MISSING_RIGHT
                    ? !(value <= cut)
                    : self->listed[(uint32_t)(value >= 0 && value < levels ? value : levels)];
    }
    return count + (size_t)back;
}

static size_t part_by_level(const batch *self, const lcs_tree *tree, const lcs_tree_node *node,
                            const uint32_t *from, size_t count, uint32_t *to) {
    const uint32_t *list = tree->levels + (size_t)node->value;
    for (size_t k = 1; k <= *list; k++)
        self->listed[list[k]] = 1;
    size_t left = part(self, node, LCS_LISTED_RIGHT, from, count, to);
    for (size_t k = 1; k <= *list; k++)
        self->listed[list[k]] = 0;
    return left;
}

static void add_leaf(const batch *self, const lcs_tree *tree, const lcs_tree_node *leaf,
                     const uint32_t *rows, size_t count) {
    for (; leaf; leaf = leaf->next ? &tree->nodes[leaf->next] : NULL) {
        double *sums = self->sums + leaf->place * self->room, value = leaf->value;
        for (size_t i = 0; i < count; i++)
            sums[rows[i]] += value;
    }
}

static __attribute__((noinline)) void pass_down(const batch *self, const lcs_tree *tree,
                                                size_t rows) {
    visit *top = self->waiting;
    *top++ = (visit){.count = (uint32_t)rows};
    while (top > self->waiting) {
        visit at = *--top;
        const lcs_tree_node *node = &tree->nodes[at.node];
        const uint32_t *from = (at.node ? self->lists[at.side] : self->everyone) + at.first;
        uint32_t *to = self->lists[!at.side] + at.first;
        if (node->kind == LCS_LEAF) {
            add_leaf(self, tree, node, from, at.count);
            continue;
        }
        uint32_t left = (uint32_t)(node->kind == LCS_LISTED_RIGHT
                                       ? part_by_level(self, tree, node, from, at.count, to)
                                   : node->kind * self->has_gaps == LCS_MISSING_LEFT
                                       ? part(self, node, LCS_MISSING_LEFT, from, at.count, to)
                                       : part(self, node, LCS_MISSING_RIGHT, from, at.count, to));
        *top = (visit){node->next + 1, at.first + left, at.count - left, !at.side};
        top += left < at.count;
        *top = (visit){node->next, at.first, left, !at.side};
        top += left > 0;
    }
}

/* The scores are the shares of the votes, or else the logarithms of the probabilities. */
static void give_classes(const batch *self, const lcs_ensemble *ensemble, const double *sums,
                         size_t row, lcs_predictions *out) {
    size_t classes = self->scores, best = 0;
    double top = *sums, total = 0;
    for (size_t k = 1; k < classes; k++) {
        best = sums[k * self->room] > top ? k : best;
        top = sums[k * self->room] > top ? sums[k * self->room] : top;
    }
    out->classes[row] = (uint16_t)best;
    if (!out->scores && !out->probabilities)
        return;
    double *shares = (out->probabilities ? out->probabilities : out->scores) + row * classes;
    for (size_t k = 0; k < classes; k++)
        total += shares[k] =
            ensemble->start ? lcs_exp(sums[k * self->room] - top) : sums[k * self->room];
    double divisor = ensemble->start ? total : (double)ensemble->count;
    double log_total = ensemble->start ? log(total) : 0;
    for (size_t k = 0; k < classes; k++) {
        shares[k] /= divisor;
        if (out->scores)
            out->scores[row * classes + k] =
                ensemble->start ? (sums[k * self->room] - top) - log_total : shares[k];
    }
}

static void give(const batch *self, const lcs_model *model, size_t first, size_t rows,
                 lcs_predictions *out) {
    const lcs_ensemble *ensemble = model->state;
    double trees = ensemble->start ? 1 : (double)ensemble->count;
    for (size_t i = 0, row = first; i < rows; i++, row++) {
        double sum = self->sums[i];
        if (model->classes > 2) {
            give_classes(self, ensemble, self->sums + i, row, out);
        } else if (model->classes && ensemble->start) {
            lcs_predict_from_lead(sum, row, out);
        } else {
            if (out->classes)
                out->classes[row] = sum > 0;
            if (out->scores)
                out->scores[row] = sum / trees;
            for (size_t k = 0; out->probabilities && k < model->classes; k++)
                out->probabilities[2 * row + k] = (trees + (k ? sum : -sum)) / (2 * trees);
        }
    }
}

static const lcs_ensemble *longest(const lcs_model *const *models, size_t count) {
    const lcs_ensemble *best = models[0]->state;
    for (size_t k = 1; k < count; k++) {
        const lcs_ensemble *own = models[k]->state;
        best = own->count > best->count ? own : best;
    }
    return best;
}

static lcs_status predict_in(lcs_pool *pool, const lcs_model *const *models, size_t count,
                             lcs_rows rows, const lcs_control *control,
                             lcs_predictions *const *predictions, lcs_error *error) {
    const lcs_ensemble *all = longest(models, count);
    batch self = {.features = models[0]->features,
                  .scores = lcs_scores_per_row(models[0]->classes),
                  .column_of = LCS_NEW(pool, uint32_t, models[0]->features)};
    LCS_TRY(lcs_pool_check(pool, error));
    survey(&self, all);
    size_t fitting = LCS_TREE_PASS_BYTES / (9 * self.columns + 8 * self.scores + 28);
    /* Coding a column costs about what replaying saves on a tree. */
    bool replays = all->start && self.columns <= all->count && fitting >= LCS_REPLAY_ROWS;
    /* Small trees gain nothing from more rows than the cache holds. */
    size_t at_once = LCS_MIN(fitting + 1, all->start ? LCS_MIN(rows.count, 8192) : rows.count);
    /* Columns a power of two apart would compete for one set of the cache. */
    self.room = (at_once + (replays ? LCS_REPLAY_ROWS : 0)) | 8;
    self.cuts = replays ? LCS_NEW(pool, lcs_cuts, self.columns) : NULL;
    int8_t *codes = LCS_NEW(pool, int8_t, replays ? self.columns * self.room : 0);
    self.values = lcs_huge_alloc(pool, self.columns * self.room, sizeof *self.values);
    self.sums = LCS_NEW(pool, double, (self.scores * self.room));
    self.lists[0] = LCS_NEW(pool, uint32_t, self.room);
    self.lists[1] = LCS_NEW(pool, uint32_t, self.room);
    self.everyone = LCS_NEW(pool, uint32_t, self.room);
    self.listed = LCS_NEW(pool, uint8_t, self.levels + 1);
    self.waiting = LCS_NEW(pool, visit, self.room + 1);
    LCS_TRY(lcs_pool_check(pool, error));
    for (uint32_t i = 0; i < self.room; i++)
        self.everyone[i] = i;
    for (size_t j = 0; replays && j < self.columns; j++)
        self.cuts[j].codes = codes + j * self.room;
    replays = replays && list_cuts(&self, all);
    for (size_t first = 0; first < rows.count; first += at_once) {
        lcs_rows some = {rows.row + first, LCS_MIN(at_once, rows.count - first), rows.features};
        lay_out(&self, some, false);
        bool coded = replays && !self.has_gaps;
        if (coded)
            code_columns(&self, some.count);
        for (size_t k = 0; k < self.scores; k++)
            for (size_t i = 0; i < some.count; i++)
                self.sums[k * self.room + i] = all->start ? all->start[k] : 0;
        for (size_t done = 0; done <= all->count; done++) {
            LCS_TRY(lcs_control_check(control, error));
            for (size_t k = 0; k < count; k++)
                if (((const lcs_ensemble *)models[k]->state)->count == done)
                    give(&self, models[k], first, some.count, predictions[k]);
            if (done < all->count && !(coded && lcs_replay_loops_current()->replay(
                                                    &all->trees[done], self.cuts, self.column_of,
                                                    some.count, self.sums, self.room)))
                pass_down(&self, &all->trees[done], some.count);
        }
        if (first + some.count < rows.count)
            lay_out(&self, some, true);
    }
    return LCS_OK;
}

lcs_status lcs_trees_predict(const lcs_model *const *models, size_t count, lcs_rows rows,
                             const lcs_control *control, lcs_predictions *const *predictions,
                             lcs_error *error) {
    lcs_pool pool = {0};
    lcs_status status = predict_in(&pool, models, count, rows, control, predictions, error);
    lcs_pool_free(&pool);
    return status;
}
