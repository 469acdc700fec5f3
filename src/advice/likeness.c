#include "advice/likeness.h"

enum {
    MOST_PAIRS = 3000
};

static lcs_compared_column make_series(const lcs_judged_table *t, const lcs_profile *p,
                                       bool by_name) {
    lcs_compared_column s = {.cells = p->cells};
    double n = (double)(by_name ? p->filled : p->numbers), sum = 0, squares = 0;
    if (n < 2 || p->levels < 2)
        return (lcs_compared_column){0};
    for (size_t i = 0, end; by_name && i < p->filled; i = end) {
        end = lcs_level_end(p, i);
        squares += (double)(end - i) * (double)(end - i - 1);
    }
    s.mismatch = by_name ? 1 / (1 - squares / n / (n - 1)) : 0;
    if (by_name || !(s.cells = LCS_NEW(t->pool, double, t->sample.count)))
        return s;
    /* Ranks, so that no outlier decides. */
    for (size_t i = 0; i < t->sample.count; i++)
        s.cells[i] = NAN;
    for (size_t i = 0, end; i < p->numbers; i = end) {
        end = lcs_level_end(p, i);
        for (size_t k = i; k < end; k++) {
            sum = s.cells[p->sorted[k].row] = (double)(i + end) - n;
            squares += sum * sum;
        }
    }
    for (size_t i = 0; i < t->sample.count; i++)
        s.cells[i] /= sqrt(2 * squares / (n - 1));
    return s;
}

static inline double distance(const lcs_compared_column *s, uint32_t a, uint32_t b) {
    double step = s->cells[a] - s->cells[b];
    return s->mismatch > 0 && !isnan(step) ? (step != 0) * s->mismatch : step * step;
}

void lcs_likeness_add(const lcs_comparison *with, const lcs_judged_column *key, uint32_t a,
                      uint32_t b, lcs_likeness *sum) {
    double total = 0, label = distance(&with->label, a, b);
    size_t columns = 0;
    for (const lcs_compared_column *s = with->features; s < with->features + with->count; s++) {
        double own = distance(s, a, b);
        if (s->column == key || isnan(own))
            continue;
        total += own;
        columns++;
    }
    if (isnan(label) ||
        (total == 0 && columns >= 3 && lcs_is_feature(key) && key->kind != LCS_KIND_CATEGORY))
        return;
    sum->label += 1 - label;
    sum->features += columns > 0 ? 1 - total / (double)columns : 0;
    sum->columns += (double)columns;
    sum->pairs++;
}

void lcs_comparison_leave_out(lcs_comparison *with, const lcs_judged_column *column) {
    for (lcs_compared_column *s = with->features; s < with->features + with->count; s++)
        if (s->column == column)
            *s = with->features[--with->count];
}

lcs_likeness lcs_likeness_mean(lcs_likeness sum) {
    double n = fmax(sum.pairs, 1);
    return (lcs_likeness){sum.label / n, sum.features / n, sum.pairs, sum.columns / n};
}

lcs_likeness lcs_likeness_of_levels(const lcs_comparison *with, const lcs_judged_column *key,
                                    const lcs_profile *p, bool neighbouring) {
    lcs_likeness sum = {0};
    size_t most = LCS_MIN(2 * p->filled, MOST_PAIRS) / p->levels + 2;
    size_t stride =
        (neighbouring ? p->levels : LCS_MIN(p->levels, p->filled - p->levels)) / MOST_PAIRS + 1;
    for (size_t i = 0, end, level = 0; i < p->filled; i = end) {
        end = lcs_level_end(p, i);
        size_t other = neighbouring ? end : i + 1;
        size_t stop = neighbouring && end < p->filled ? lcs_level_end(p, end) : end;
        if (other == stop || level++ % stride)
            continue;
        for (size_t k = 0; k < most && i + k < end && other + k < stop; k++)
            lcs_likeness_add(with, key, p->sorted[i + k].row, p->sorted[other + k].row, &sum);
    }
    return lcs_likeness_mean(sum);
}

lcs_likeness lcs_likeness_at_lag(const lcs_comparison *with, const lcs_judged_column *c, size_t lag,
                                 bool in_file) {
    const lcs_profile *p = &c->profile;
    lcs_likeness sum = {0};
    for (size_t i = lag; i < p->filled; i += p->filled / MOST_PAIRS + 1)
        lcs_likeness_add(with, c, in_file ? (uint32_t)(i - lag) : p->sorted[i - lag].row,
                         in_file ? (uint32_t)i : p->sorted[i].row, &sum);
    return lcs_likeness_mean(sum);
}

lcs_comparison lcs_comparison_of(lcs_judged_table *t) {
    lcs_comparison with = {t, .label = make_series(t, &t->label, !t->is_regression)};
    size_t usable = 0, seen = 0;
    LCS_EACH_COLUMN(c, t)
    usable += lcs_is_feature(c) && c->profile.cells;
    LCS_EACH_COLUMN(c, t) {
        if (!lcs_is_feature(c) || !c->profile.cells ||
            seen++ * LCS_MOST_COMPARED < with.count * usable || c->kind == LCS_KIND_TIME ||
            c->kind == LCS_KIND_TEXT)
            continue;
        with.features[with.count] = make_series(t, &c->profile, c->kind != LCS_KIND_NUMBER);
        with.features[with.count].column = c;
        with.count += with.features[with.count].cells != NULL;
    }
    return with;
}
