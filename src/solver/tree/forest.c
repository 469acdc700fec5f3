#include "solver/tree/forest.h"

#include <float.h>
#include <math.h>

#include "core/huge_pages.h"
#include "solver/tree/split_loops.h"

enum {
    MOST_CLASS_BINS = 1 << 22,
    MOST_WAITING = 64, /* the smaller child is grown first, so under one for each halving */
    NODES_A_LOOK = 64,
    NEAR_ROWS =
        4096, /* a branch of so few is grown on a copy of its rows, which the cache holds... */
    FAR_ROWS = 1 << 17 /* ...if the tree has so many */
};

typedef struct {
    uint32_t node, first, count, depth, constant;
} branch;

/* What is known of each row. A weight includes the times that the row was drawn. */
typedef struct {
    double *weights, *targets;
    lcs_packed *tallies; /* whole weights; of two classes, the first row's is the target */
    uint16_t *classes;
    uint32_t *rows; /* those drawn, node by node, and rising within each */
    lcs_ranked_column *columns;
} row_facts;

typedef struct {
    const lcs_problem *problem;
    const lcs_forest_settings *settings;
    lcs_split_search search;
    lcs_pool *pool;
    row_facts by_row, near;
    uint32_t *near_ranks; /* NULL if no branch is copied */
    double *residuals;    /* of a node's rows */
    /* A node numbers its classes as its rows meet them, so that their names change no bit. */
    uint16_t *number_of, *class_of;
    double *shares;
    lcs_tree_node *nodes;
    uint32_t *levels;
    size_t node_count, level_count, level_room;
    bool errs; /* on some training row */
} grower;

/* Numbers the node's classes, and returns how many it has. */
static size_t number_classes(grower *self) {
    const lcs_split_search *s = &self->search;
    size_t count = 0;
    for (size_t i = 0; i < s->count && count < self->problem->classes; i++) {
        uint16_t own = self->by_row.classes[s->rows[i]];
        if (self->number_of[own])
            continue;
        self->class_of[count++] = own;
        self->number_of[own] = (uint16_t)count;
    }
    return count;
}

/* Returns how many classes the node has. Where the source has two, they are not numbered yet. */
static size_t tally_classes(grower *self) {
    lcs_split_search *s = &self->search;
    const lcs_packed *of_row = self->by_row.tallies;
    const uint32_t *rows = s->rows;
    lcs_packed *tallies = s->tallies, total = 0;
    size_t count = s->count, classes = 2;
    if (self->problem->classes == 2) {
        for (size_t i = 0; i < count; i++)
            total += tallies[i] = of_row[rows[i]];
    } else if ((classes = number_classes(self)) > 1) {
        memset(s->class_weights, 0, (classes + 7) * sizeof *s->class_weights);
        for (size_t i = 0; i < count; i++) {
            int32_t weight = lcs_packed_weight(of_row[rows[i]]);
            int32_t number = self->number_of[self->by_row.classes[rows[i]]] - 1;
            if (classes > 2)
                s->class_weights[number] += weight;
            total += tallies[i] = lcs_packed_of(weight, classes > 2 ? number : number * weight);
        }
    }
    s->total = total;
    if (classes != 2)
        return classes;
    int32_t one = lcs_packed_target(total), other = lcs_packed_weight(total) - one;
    s->perfect = 0.999999F * (float)one * (float)other;
    return one && other ? 2 : 1;
}

static lcs_tree_node class_leaf(grower *self) {
    const lcs_split_search *s = &self->search;
    double total = 0, *shares = self->shares;
    *self->class_of = self->by_row.classes[*s->rows];
    if (s->classes > 1 && self->problem->classes == 2)
        number_classes(self);
    for (size_t k = 0; s->classes > 1 && k < s->classes; k++)
        shares[k] = 0;
    for (size_t i = 0; s->classes > 1 && i < s->count; i++) {
        shares[self->number_of[self->by_row.classes[s->rows[i]]] - 1] +=
            self->by_row.weights[s->rows[i]];
        total += self->by_row.weights[s->rows[i]];
    }
    if (self->problem->classes == 2) {
        double lead = s->classes > 1 ? fmax(fmin((shares[0] - shares[1]) / total, 1), -1) : 1;
        return lcs_tree_node_of(LCS_LEAF, 0, *self->class_of ? lead : 0 - lead, 0);
    }
    size_t next = s->classes > 1 ? self->node_count : 0;
    for (size_t k = 1; k < s->classes; k++, self->node_count++)
        self->nodes[self->node_count] =
            lcs_tree_node_of(LCS_LEAF, self->class_of[k], shares[k] / total,
                             k + 1 < s->classes ? self->node_count + 1 : 0);
    return lcs_tree_node_of(LCS_LEAF, *self->class_of, next ? *shares / total : 1, next);
}

/* The mean is exact where the targets are all the same. Returns false then. */
static bool find_mean(const grower *self, double *mean) {
    const lcs_split_search *s = &self->search;
    double first = self->by_row.targets[*s->rows], weight = 0, sum = 0;
    bool varies = false;
    for (size_t i = 0; i < s->count; i++) {
        double own = self->residuals[i] = self->by_row.targets[s->rows[i]] - first;
        weight += self->by_row.weights[s->rows[i]];
        sum += self->by_row.weights[s->rows[i]] * own;
        varies |= own != 0;
    }
    *mean = sum / weight;
    return varies;
}

/* Each node has its own unit, so an outlier blunts no split once it is set apart. Returns false if
 * the targets overflow. */
static bool tally_targets(grower *self, double mean) {
    lcs_split_search *s = &self->search;
    double spread = 0;
    for (size_t i = 0; i < s->count; i++) {
        self->residuals[i] = (self->residuals[i] - mean) * self->by_row.weights[s->rows[i]];
        spread += fabs(self->residuals[i]);
    }
    if (!(spread < DBL_MAX))
        return false;
    double scale = spread > 1e-290 ? 0x1p30 / spread : 0;
    lcs_packed total = 0;
    for (size_t i = 0, count = s->count; i < count; i++)
        total += s->tallies[i] = lcs_packed_of(lcs_packed_weight(self->by_row.tallies[s->rows[i]]),
                                               (int32_t)(self->residuals[i] * scale));
    s->total = total;
    return true;
}

/* Lists the lighter side's levels, so that a new level goes with most of the rows. Leaves the codes
 * as 1 for the rows that have one of them, and otherwise 0. */
static lcs_status list_levels(grower *self, lcs_tree_node *node, lcs_error *error) {
    lcs_split_search *s = &self->search;
    const lcs_level_sums *levels = s->best_levels;
    size_t count = s->best_level_count, start = self->level_count;
    if (start + count + 1 > self->level_room) {
        self->level_room = 2 * (start + count + 1);
        uint32_t *longer = LCS_NEW(self->pool, uint32_t, self->level_room);
        LCS_TRY(lcs_pool_check(self->pool, error));
        self->levels = start ? memcpy(longer, self->levels, start * sizeof *longer) : longer;
    }
    double lead = 0;
    for (size_t k = 0; k < count; k++)
        lead += levels[k].place < s->best.from ? levels[k].weight : -levels[k].weight;
    for (size_t k = 0; k < count; k++)
        if ((s->slot_of[levels[k].rank] = (levels[k].place < s->best.from) == (lead < 0)))
            self->levels[++self->level_count] = (uint32_t)s->best.column->values[levels[k].rank];
    self->levels[start] = (uint32_t)(self->level_count++ - start);
    for (size_t i = 0; i < s->count; i++)
        s->best_codes[i] = (int32_t)s->slot_of[s->best_codes[i]];
    for (size_t k = 0; k < count; k++)
        s->slot_of[levels[k].rank] = 0;
    s->best.from = 1;
    *node = lcs_tree_node_of(LCS_LISTED_RIGHT, s->best.column->feature, (double)start,
                             self->node_count);
    return LCS_OK;
}

/* The threshold lies midway between the two sides, unless it was drawn. Where no row of the node
 * lacks the value, one that does goes with most of the rows. Returns how many went left. */
static size_t part_rows(grower *self, uint32_t *rows, lcs_tree_node *node) {
    const lcs_split_search *s = &self->search;
    const lcs_split best = s->best;
    const int32_t missing = best.column->missing, *codes = s->best_codes;
    const int32_t from = LCS_MIN(best.from, missing),
                  until = best.missing_left ? missing : INT32_MAX;
    uint32_t *moved = (uint32_t *)s->moved;
    size_t right = 0, count = s->count;
    /* Unsigned distances from `from`, in which the other side's codes are huge. */
    uint32_t above = UINT32_MAX, below = 0;
    const int32_t least = best.low;
    for (size_t i = 0; i < count; i++) {
        uint32_t row = rows[i], distance = (uint32_t)codes[i] - (uint32_t)from;
        rows[i - right] = moved[right] = row;
        right += distance < (uint32_t)until - (uint32_t)from;
        above = LCS_MIN(above, distance);
        below = LCS_MAX(below, distance);
    }
    memcpy(rows + count - right, moved, right * sizeof *rows);
    if (best.column->is_category)
        return count - right;
    const double *values = best.column->values;
    int32_t low = (int32_t)(below + (uint32_t)from), high = (int32_t)(above + (uint32_t)from);
    double threshold = least >= from     ? -DBL_MAX
                       : high == missing ? DBL_MAX
                                         : lcs_midway(values[low], values[high]);
    if (s->thresholds == 1 && high != missing) {
        double drawn = values[least] + best.distance;
        drawn = drawn - values[least] > best.distance ? nextafter(drawn, -INFINITY) : drawn;
        threshold = drawn >= values[low] && drawn < values[high] ? drawn : threshold;
    }
    bool missing_left = best.high == missing ? best.missing_left : 2 * right < count;
    *node = lcs_tree_node_of(missing_left ? LCS_MISSING_LEFT : LCS_MISSING_RIGHT,
                             best.column->feature, threshold, self->node_count);
    return count - right;
}

/* Makes a leaf or a split. `left` is the number of rows that go left, and 0 for a leaf. */
static lcs_status grow_node(grower *self, branch at, size_t *left, lcs_error *error) {
    lcs_split_search *s = &self->search;
    lcs_tree_node *node = &self->nodes[at.node];
    s->rows = self->by_row.rows + at.first;
    s->count = at.count;
    s->constant = at.constant;
    s->perfect = at.count == 2 ? 0 : INFINITY;
    s->best.column = NULL;
    s->classes = self->problem->classes ? tally_classes(self) : 0;
    double mean = 0;
    bool mixed = s->classes ? s->classes > 1 : find_mean(self, &mean);
    if (mixed && at.depth < self->settings->max_depth && at.count / 2 >= s->min_leaf &&
        (s->classes || tally_targets(self, mean))) {
        for (uint32_t i = 0; s->place_of && i < at.count; i++)
            s->place_of[s->rows[i]] = i;
        if (!lcs_split_loops_current()->search(s))
            return LCS_FAIL(error, LCS_STOPPED, "stopped before the fit was finished");
    }
    self->errs |= mixed && !s->best.column;
    if (!s->best.column)
        *node = s->classes
                    ? class_leaf(self)
                    : lcs_tree_node_of(LCS_LEAF, 0, self->by_row.targets[*s->rows] + mean, 0);
    else if (s->best.column->is_category)
        LCS_TRY(list_levels(self, node, error));
    for (size_t k = 0; k < s->classes; k++)
        self->number_of[self->class_of[k]] = 0;
    *left = s->best.column ? part_rows(self, self->by_row.rows + at.first, node) : 0;
    if (!isfinite(node->value))
        return LCS_FAIL(error, LCS_NOT_FINITE, "the targets overflowed; scale them");
    return LCS_OK;
}

static size_t draw_rows(grower *self) {
    lcs_rows all = self->problem->rows;
    int32_t *times = self->search.moved;
    for (size_t i = 0; i < all.count; i++)
        times[i] = !self->settings->bootstrap;
    for (size_t i = 0; self->settings->bootstrap && i < all.count; i++)
        times[lcs_stream_below(&self->search.stream, (uint32_t)all.count)]++;
    double total = 0;
    for (size_t i = 0; i < all.count; i++)
        total += self->by_row.weights[i] =
            self->problem->as_given ? times[i] * all.row[i].weight : times[i];
    /* Whole weights must fit in 31 bits together, though each is rounded up. */
    double unit =
        self->problem->as_given ? fmin((double)(INT32_MAX - all.count) / 2 / total, DBL_MAX) : 1;
    size_t count = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        int32_t whole = LCS_MAX((int32_t)(self->by_row.weights[i] * unit + 0.5), 1);
        self->by_row.tallies[i] =
            lcs_packed_of(whole, whole * (self->by_row.classes[i] == self->by_row.classes[0]));
        self->by_row.rows[count] = i;
        count += times[i] > 0;
    }
    return count;
}

/* Copies the branch's rows side by side, in their order, so no split changes. */
static void bring_near(grower *self, branch *at) {
    const row_facts far = self->by_row, near = self->near;
    const uint32_t *rows = far.rows + at->first;
    for (uint32_t i = 0; i < at->count; i++) {
        near.rows[i] = i;
        near.weights[i] = far.weights[rows[i]];
        near.tallies[i] = far.tallies[rows[i]];
        if (self->problem->classes)
            near.classes[i] = far.classes[rows[i]];
        else
            near.targets[i] = far.targets[rows[i]];
    }
    for (size_t j = 0; j < self->search.ranks.count; j++) {
        const lcs_ranked_column column = far.columns[j];
        uint32_t *ranks = self->near_ranks + j * NEAR_ROWS;
        for (size_t i = 0; i < at->count; i++)
            ranks[i] = lcs_rank_at(&column, rows[i]);
        near.columns[j] = column;
        near.columns[j].narrow = NULL;
        near.columns[j].wide = ranks;
    }
    self->by_row = near;
    at->first = 0;
}

static lcs_status grow_tree(grower *self, size_t number, lcs_tree *tree, lcs_error *error) {
    const lcs_problem *problem = self->problem;
    self->search.stream =
        lcs_stream_open(problem->seed, LCS_STREAM_DRAWS, problem->shuffle, problem->rows.count);
    self->search.stream.counter[3] = number; /* a third index, which the stream leaves free */
    branch waiting[MOST_WAITING] = {{.count = (uint32_t)draw_rows(self)}};
    self->node_count = 1;
    self->level_count = 0;
    const row_facts far = self->by_row;
    for (size_t top = 1, grown = 0, left = 0, near_from = SIZE_MAX; top > 0; grown++) {
        branch at = waiting[--top];
        if (top < near_from) {
            self->by_row = far;
            bool copies = self->near_ranks && at.count <= NEAR_ROWS && at.count > NODES_A_LOOK;
            near_from = copies ? top : SIZE_MAX;
            if (copies)
                bring_near(self, &at);
            self->search.ranks.of = self->by_row.columns;
        }
        if (grown % NODES_A_LOOK == 0 || at.count > NEAR_ROWS)
            LCS_TRY(lcs_control_check(problem->control, error));
        LCS_TRY(grow_node(self, at, &left, error));
        if (left == 0)
            continue;
        branch child = {(uint32_t)self->node_count, at.first, (uint32_t)left, at.depth + 1,
                        (uint32_t)self->search.constant};
        bool left_first = 2 * left < at.count;
        waiting[top + left_first] = child;
        child.node++;
        child.first += child.count;
        child.count = at.count - child.count;
        waiting[top + !left_first] = child;
        top += 2;
        self->node_count += 2;
    }
    self->by_row = far;
    lcs_pool *results = problem->results;
    *tree = (lcs_tree){
        .nodes = lcs_pool_copy(results, self->nodes, self->node_count, sizeof *self->nodes),
        .levels = lcs_pool_copy(results, self->levels, self->level_count, sizeof *self->levels),
        .node_count = self->node_count,
        .level_count = self->level_count};
    return lcs_pool_check(results, error);
}

/* A power of two, and fewer than asked for where each has thousands of classes to count. */
static size_t affordable_thresholds(const lcs_forest_settings *settings, size_t rows,
                                    size_t classes) {
    size_t thresholds = settings->thresholds;
    while (thresholds > 64 && (thresholds * classes > MOST_CLASS_BINS || thresholds > 4 * rows))
        thresholds /= 2;
    return thresholds;
}

static void make_room(lcs_split_search *s, size_t rows, size_t classes, lcs_pool *pool) {
    size_t bins = s->thresholds + LCS_SPLIT_PADDING, items = rows + classes + LCS_SPLIT_PADDING;
    size_t levels = s->ranks.most_levels;
    s->tallies = LCS_NEW(pool, lcs_packed, items);
    s->class_weights = LCS_NEW(pool, int32_t, classes + 8);
    s->left_classes = LCS_NEW(pool, int32_t, classes + 8);
    s->place_of = s->ranks.any_sparse ? LCS_NEW(pool, uint32_t, rows) : NULL;
    s->few_tallies = s->ranks.any_sparse ? LCS_NEW(pool, lcs_packed, items) : NULL;
    s->order = LCS_NEW(pool, uint32_t, s->ranks.count);
    s->codes = LCS_NEW(pool, int32_t, items);
    s->moved = LCS_NEW(pool, int32_t, items);
    s->best_codes = LCS_NEW(pool, int32_t, items);
    s->bins = LCS_NEW(pool, lcs_packed, bins);
    s->class_bins = LCS_NEW(pool, int32_t, classes > 2 ? s->thresholds * (classes + 7) : 0);
    s->row_bins = LCS_NEW(pool, int32_t, bins);
    s->marks = LCS_NEW(pool, uint8_t, bins);
    s->touched = LCS_NEW(pool, int32_t, bins);
    s->left_weights = LCS_NEW(pool, int32_t, bins);
    s->left_targets = LCS_NEW(pool, int32_t, bins);
    s->slot_of = LCS_NEW(pool, uint32_t, levels);
    s->levels = LCS_NEW(pool, lcs_level_sums, levels);
    s->best_levels = LCS_NEW(pool, lcs_level_sums, levels);
    s->keyed = LCS_NEW(pool, lcs_keyed, 2 * levels);
}

static row_facts make_facts(size_t rows, size_t classes, lcs_ranked_column *columns,
                            lcs_pool *pool) {
    return (row_facts){lcs_huge_alloc(pool, rows, sizeof(double)),
                       lcs_huge_alloc(pool, classes ? 0 : rows, sizeof(double)),
                       lcs_huge_alloc(pool, rows, sizeof(lcs_packed)),
                       LCS_NEW(pool, uint16_t, rows),
                       LCS_NEW(pool, uint32_t, rows + LCS_SPLIT_PADDING),
                       columns};
}

static bool tries_abreast(const lcs_forest_settings *settings, size_t features) {
    return settings->thresholds == 1 && settings->tries >= features && settings->min_leaf == 1;
}

static lcs_status grow_in(lcs_pool *pool, const lcs_problem *problem,
                          const lcs_forest_settings *settings, lcs_tree *trees, bool *errs,
                          lcs_error *error) {
    size_t rows = problem->rows.count, classes = problem->classes;
    lcs_ranked_columns ranks;
    LCS_TRY(lcs_rank_columns(problem, pool, &ranks, error));
    if (tries_abreast(settings, problem->rows.features))
        lcs_put_abreast(&ranks, rows, pool);
    grower self = {problem,
                   settings,
                   {.ranks = ranks,
                    .features = problem->rows.features,
                    .tries = settings->tries,
                    .thresholds = affordable_thresholds(settings, rows, classes),
                    .min_leaf = settings->min_leaf,
                    .control = problem->control},
                   pool,
                   .by_row = make_facts(rows, classes, ranks.of, pool),
                   .residuals = LCS_NEW(pool, double, classes ? 0 : rows),
                   .number_of = LCS_NEW(pool, uint16_t, classes),
                   .class_of = LCS_NEW(pool, uint16_t, classes),
                   .shares = LCS_NEW(pool, double, classes),
                   .nodes = LCS_NEW(pool, lcs_tree_node, 2 * rows)};
    make_room(&self.search, rows, classes, pool);
    /* A copy takes every column, and spares the tries of about ten levels. */
    if (rows >= FAR_ROWS && !ranks.any_sparse && !ranks.abreast.count &&
        ranks.count <= 10 * settings->tries) {
        self.near =
            make_facts(NEAR_ROWS, classes, LCS_NEW(pool, lcs_ranked_column, ranks.count), pool);
        self.near_ranks = LCS_NEW(pool, uint32_t, ranks.count * NEAR_ROWS);
    }
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t i = 0; i < rows; i++)
        if (classes)
            self.by_row.classes[i] = (uint16_t)lcs_row_class(&problem->rows.row[i]);
        else
            self.by_row.targets[i] = problem->rows.row[i].target;
    for (uint32_t j = 0; j < ranks.count; j++)
        self.search.order[j] = j;
    for (size_t t = 0; t < settings->trees; t++)
        LCS_TRY(grow_tree(&self, t, &trees[t], error));
    *errs = self.errs || settings->bootstrap || self.node_count == 1;
    return LCS_OK;
}

lcs_status lcs_grow_forest(const lcs_problem *problem, const lcs_forest_settings *settings,
                           lcs_ensemble *forest, bool *errs, lcs_error *error) {
    lcs_tree *trees = LCS_NEW(problem->results, lcs_tree, settings->trees);
    LCS_TRY(lcs_pool_check(problem->results, error));
    *forest = (lcs_ensemble){.trees = trees, .count = settings->trees};
    lcs_pool pool = {0};
    lcs_status status = grow_in(&pool, problem, settings, trees, errs, error);
    lcs_pool_free(&pool);
    return status;
}

static double rows_a_tree(const lcs_forest_settings *settings, const lcs_shape *shape) {
    return (double)shape->rows * (settings->bootstrap ? 0.64 : 1);
}

double lcs_forest_seconds(const lcs_forest_settings *settings, const lcs_shape *shape) {
    double rows = rows_a_tree(settings, shape), tries = (double)settings->tries;
    double depth = fmin(1.3 * log2(rows + 1), (double)settings->max_depth);
    /* Sparse rows make trees that are many times as deep, but a try meets few of them. */
    double visits = lcs_is_sparse(shape)
                        ? 8 * (2 + 4 * tries * shape->values_per_row / (double)shape->features)
                        : 3 + tries * (shape->classes > 2 ? 1.5 : 1);
    return 1e-9 * (30 * (double)shape->rows * shape->values_per_row +
                   2 * (double)settings->trees * rows * depth * visits);
}

/* A tree has at most a leaf for each row. Classes leave fewer: half as many if two are pure noise.
 */
double lcs_forest_bytes(const lcs_forest_settings *settings, const lcs_shape *shape) {
    double rows = (double)shape->rows, classes = (double)shape->classes;
    double leaves = rows_a_tree(settings, shape) / (double)settings->min_leaf;
    leaves *= shape->classes && settings->thresholds > 1 ? 1 - 1 / classes : 1;
    leaves = fmin(leaves, exp2((double)settings->max_depth));
    double shares = fmin(rows_a_tree(settings, shape) - leaves, leaves * fmax(classes - 1, 0));
    bool pure = settings->min_leaf == 1 && settings->max_depth >= shape->rows;
    double tree = sizeof(lcs_tree_node) * (2 * leaves + (pure || classes <= 2 ? 0 : shares)) + 200;
    double values = rows * shape->values_per_row;
    double ranks =
        values * (lcs_is_sparse(shape) ? 20 : 8) + 300 * fmin((double)shape->features, values) +
        (lcs_is_sparse(shape) ? 0 : rows * (double)shape->features * (rows > UINT16_MAX ? 4 : 2));
    if (tries_abreast(settings, shape->features))
        ranks +=
            sizeof(double) * rows *
            (fmin((double)shape->features, LCS_SPARSE_RATIO * shape->values_per_row) + LCS_ABREAST);
    double bins = (double)affordable_thresholds(settings, shape->rows, shape->classes);
    double growing = 90 * rows + bins * (60 + 4 * classes) + (double)settings->trees * tree;
    return ranks + fmax(lcs_visit_columns_bytes(shape), growing);
}
