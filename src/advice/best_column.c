/* Each column is scored by a regression tree of its own, cross-validated. */
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sort_double.h>
#include <stdlib.h>

#include "advice/findings.h"
#include "advice/hints.h"
#include "advice/sample.h"
#include "advice/units.h"

enum {
    MOST_ROWS = 3000,
    MOST_SCORED = 24, /* columns; a wider table is screened first */
    MOST_SCREENED = 2000000,
    SCREENED_CLASSES = 4,
    FOLDS = 4,
    DEEPEST = 8,
    MOST_LEAKS = 3, /* if more columns each give the label, the task is simply easy */
    FEWEST_ROWS = 40
};

/* A row as one column shows it. The target is 1 for a class, or else the distance from the mean. */
typedef struct {
    double value, target;
    uint32_t class_number;
} point;

typedef struct {
    size_t count, classes;
    lcs_row *rows;
    uint8_t *folds;
    double *sums[2]; /* of each class, or of the targets, on either side of a cut */
    double mean;
    bool is_category;
} scoring;

/* Points in the order of their values. */
typedef struct {
    const point *first, *end;
} range;

/* Adds to one side, and returns the growth of the sum of the squared sums. */
static inline double tally(double *sums, const point *at, double sign) {
    double before = sums[at->class_number], after = before + sign * at->target;
    sums[at->class_number] = after;
    return after * after - before * before;
}

/* Takes from the start of a range the points up to a value. */
static range take_up_to(range *all, double value) {
    range taken = {all->first, all->first};
    while (taken.end < all->end && taken.end->value <= value)
        taken.end++;
    all->first = taken.end;
    return taken;
}

/* The loss on `held` of a tree that is grown on `train`. `guess` serves if that is empty. */
static double held_loss(const scoring *s, range train, range held, size_t depth, double guess) {
    if (held.first == held.end)
        return 0;
    double *below = memset(s->sums[0], 0, LCS_MAX(s->classes, 1) * sizeof(double));
    double *above = memset(s->sums[1], 0, LCS_MAX(s->classes, 1) * sizeof(double));
    double n = (double)(train.end - train.first), squares[2] = {0}, total = 0, best = 0, loss = 0;
    size_t commonest = s->classes ? (size_t)guess : 0;
    for (const point *at = train.first; at < train.end; at++) {
        squares[1] += tally(above, at, 1);
        total += at->target * at->target;
        commonest = above[at->class_number] > above[commonest] ? at->class_number : commonest;
    }
    guess = s->classes ? (double)commonest : n > 0 ? *above / n : guess;
    double unsplit = squares[1] / n, threshold = NAN;
    for (const point *at = train.first; depth > 0 && !s->is_category && at + 1 < train.end; at++) {
        squares[0] += tally(below, at, 1);
        squares[1] += tally(above, at, -1);
        if (at[1].value == at->value)
            continue;
        double left = (double)(at + 1 - train.first);
        double gain = squares[0] / left + squares[1] / (n - left) - unsplit;
        threshold = gain > best ? at->value / 2 + at[1].value / 2 : threshold;
        best = LCS_MAX(gain, best);
    }
    /* Noise alone gains about so much at its best cut. */
    bool cuts = best > 1e-9 * total + 1.5 * log(n + 1) * (total - unsplit) / n /
                                          fmax((double)s->classes - 1, 1);
    if (cuts) {
        loss = held_loss(s, take_up_to(&train, threshold), take_up_to(&held, threshold), depth - 1,
                         guess);
        return loss + held_loss(s, train, held, depth - 1, guess);
    }
    while (depth > 0 && s->is_category && held.first < held.end) {
        double level = held.first->value;
        take_up_to(&train, nextafter(level, -INFINITY));
        loss += held_loss(s, take_up_to(&train, level), take_up_to(&held, level), 0, guess);
    }
    for (const point *at = held.first; at < held.end; at++)
        loss += s->classes ? at->class_number != commonest
                           : (at->target - guess) * (at->target - guess);
    return loss;
}

/* With a depth of 0 it is the loss of the baseline. Gaps sort below every number. */
static double column_loss(scoring *s, lcs_features features, size_t j, size_t depth,
                          lcs_pool *pool) {
    double *cells = LCS_NEW(pool, double, s->count), loss = 0;
    for (size_t i = 0; cells && i < s->count; i++) {
        double value = lcs_row_at(&s->rows[i], j);
        cells[i] = isnan(value) ? -1e300 : value;
    }
    point *points = LCS_NEW(pool, point, 2 * s->count);
    const lcs_sorted_cell *sorted = lcs_profile_cells(cells, s->count, pool).sorted;
    s->is_category = features.of && (features.of[j].type == LCS_FEATURE_CATEGORY ||
                                     features.of[j].type == LCS_FEATURE_TEXT);
    for (size_t fold = 0; sorted && fold < FOLDS; fold++) {
        point *held = points + s->count, *ends[] = {points, held};
        for (const lcs_sorted_cell *c = sorted; c < sorted + s->count; c++) {
            const lcs_row *row = &s->rows[c->row];
            *ends[s->folds[c->row] == fold]++ =
                s->classes ? (point){c->value, 1, (uint32_t)lcs_row_class(row)}
                           : (point){c->value, row->target - s->mean, 0};
        }
        loss += held_loss(s, (range){points, ends[0]}, (range){held, ends[1]}, depth, 0);
    }
    return loss;
}

/* For each feature, the share of its variance that goes with the label; categories come first. */
static double *screen(const scoring *s, lcs_features features, lcs_pool *pool) {
    size_t sets = s->classes ? LCS_MIN(s->classes, (size_t)SCREENED_CLASSES) : 1, step = sets + 2;
    double *sums = LCS_NEW(pool, double, features.count *step), sizes[SCREENED_CLASSES] = {0};
    double *shares = LCS_NEW(pool, double, features.count), n = (double)s->count;
    for (const lcs_row *row = s->rows; !pool->failed && row < s->rows + s->count; row++) {
        size_t set = s->classes ? lcs_row_class(row) % sets : 0;
        double weight = s->classes ? 1 : row->target - s->mean;
        sizes[set] += weight * weight;
        for (size_t k = 0; k < row->length; k++) {
            double *own = sums + lcs_row_feature(row, k) * step, value = lcs_row_value(row, k);
            value = isnan(value) ? -1 : value;
            own[0] += value;
            own[1] += value * value;
            own[2 + set] += weight * value;
        }
    }
    for (size_t j = 0; !pool->failed && j < features.count; j++) {
        const double *own = sums + j * step;
        double centre = own[0] * own[0] / n, between = s->classes ? -centre : 0;
        for (size_t set = 0; set < sets; set++)
            between += sizes[set] > 0 ? own[2 + set] * own[2 + set] / sizes[set] : 0;
        shares[j] = own[1] - centre > 1e-12 * own[1] ? between / (own[1] - centre) : 0;
        shares[j] += features.of && features.of[j].type == LCS_FEATURE_CATEGORY ? 0.1 : 0;
    }
    return shares;
}

static scoring take_rows(const lcs_labelled_matrix *file, lcs_pool *pool) {
    size_t count = LCS_MIN(file->matrix.rows, (size_t)MOST_ROWS);
    scoring s = {count, file->classes, LCS_NEW(pool, lcs_row, count), LCS_NEW(pool, uint8_t, count),
                 .sums = {LCS_NEW(pool, double, file->classes + 1),
                          LCS_NEW(pool, double, file->classes + 1)}};
    for (size_t i = 0; !pool->failed && i < count; i++) {
        size_t start = i * file->matrix.rows / count, end = (i + 1) * file->matrix.rows / count;
        uint32_t row = (uint32_t)(start + lcs_scrambled((uint32_t)i) % (end - start));
        s.rows[i] = lcs_labelled_row(file, row);
        s.folds[i] = lcs_scrambled(file->matrix.group ? file->matrix.group[row] : row) % FOLDS;
        s.mean += s.rows[i].target / (double)count;
    }
    return s;
}

static bool is_kept(const lcs_config *keys, lcs_features features, size_t j) {
    const char *list = lcs_config_text(keys, "keep");
    size_t place = features.of ? features.of[j].place : j;
    lcs_pool pool = {0};
    const char **names;
    bool kept = false;
    for (size_t i = lcs_list_split(list, &pool, &names); i-- > 0;)
        kept |= strcmp(names[i], "*") == 0 || strtoul(names[i], NULL, 10) == place + 1 ||
                (features.of && lcs_span_is_word(lcs_span_of(features.of[j].name), names[i]));
    lcs_pool_free(&pool);
    return kept;
}

lcs_status lcs_find_best_column(const lcs_labelled_data *data, const lcs_config *keys,
                                bool may_stop, lcs_notes *findings, lcs_pool *scratch,
                                lcs_error *error) {
    lcs_features features = data->columns;
    if (features.count > MOST_SCREENED)
        return LCS_OK;
    scoring s = take_rows(&data->part[LCS_TRAIN_PART], scratch);
    const double *shares = screen(&s, features, scratch);
    LCS_TRY(lcs_pool_check(scratch, error));
    size_t scored = LCS_MIN(features.count, (size_t)MOST_SCORED), order[MOST_SCORED];
    gsl_sort_largest_index(order, scored, shares, 1, features.count);
    double n = (double)s.count, baseline = column_loss(&s, features, 0, 0, scratch);
    double least = INFINITY;
    size_t best = 0, leaks = 0, unkept = LCS_ABSENT;
    for (const size_t *j = order; j < order + scored; j++) {
        double loss = column_loss(&s, features, *j, DEEPEST, scratch);
        /* A cut between two training rows may pass a held one on the wrong side. */
        bool gives_label = s.classes ? loss <= 0.02 * baseline + 1 : loss <= 0.003 * baseline;
        leaks += gives_label;
        unkept = gives_label && unkept == LCS_ABSENT && !is_kept(keys, features, *j) ? *j : unkept;
        best = loss < least ? *j : best;
        least = fmin(least, loss);
    }
    LCS_TRY(lcs_pool_check(scratch, error));
    /* A column of noise sets k of n rows apart from the rest with a chance of 2 / (n choose k). */
    bool is_chance =
        s.count < FEWEST_ROWS || baseline == 0 ||
        (s.classes && log(2e4 * n * (double)features.count) >
                          gsl_sf_lnchoose((unsigned)n, (unsigned)fmin(baseline, n / 2)));
    bool is_leak =
        !is_chance && unkept != LCS_ABSENT && leaks <= MOST_LEAKS && leaks < features.count;
    if (is_leak && may_stop)
        return LCS_FAIL_AS(error, LCS_BAD_INPUT, "leaky_column", "ignore",
                           "%s: %s alone gives the label all but without error. If it is a copy of "
                           "the label, or is not known before it, add it to ignore; if it is an "
                           "honest feature, add it to keep",
                           data->file[LCS_TRAIN_PART],
                           lcs_feature_title(features, unkept, scratch));
    double score = s.classes ? 1 - least / n : 1 - least / fmax(baseline, 1e-300);
    const char *figures =
        s.classes ? lcs_pool_printf(scratch,
                                    "an accuracy of %.1f%%, where the commonest class gives %.1f%%",
                                    100 * score, 100 * (1 - baseline / n))
                  : lcs_pool_printf(scratch, "an R2 of %.3f", score);
    const char *column =
        features.of && *features.of[best].name
            ? features.of[best].name
            : lcs_pool_printf(scratch, "%zu", (features.of ? features.of[best].place : best) + 1);
    bool is_strong = may_stop && !is_chance && features.count > 1 && least < baseline / 2;
    LCS_TRY(lcs_pool_check(scratch, error));
    lcs_notes_add(
        findings,
        (lcs_message){is_leak ? LCS_WARNING : LCS_NOTE, is_leak ? "leaky_column" : "best_column",
                      .column = column, .key = is_strong ? "ignore" : NULL,
                      .value = lcs_format_exact(score).text},
        "the best single column, %s, alone gives %s%s", lcs_feature_title(features, best, scratch),
        figures, is_strong ? "; leave it out if it is not known before the label" : "");
    return LCS_OK;
}
