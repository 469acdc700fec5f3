/* Whether rows are independent. One statistic serves for ids, the prefixes of names, and times: how
 * much more alike two rows are than two random ones, when they share the column's value, and when
 * they have neighbouring values. An id gives likeness that ends at once. A measurement gives
 * likeness that fades, and a category gives little outside the label. */
#include "advice/findings.h"
#include "advice/table.h"
#include "read/roles/binding.h"
#include "table/groups.h"

enum {
    MOST_COMPARED = 24, /* features */
    MOST_PAIRS = 3000,
    FEWEST_GROUPS = 8,
    MANY_GROUPS = 18,
    MANY_TIMES = 20,    /* keeping the rows of fewer together would move the cut too far */
    MOST_SEPARATORS = 4 /* in the prefix of a name */
};

#define SEPARATORS "_./ :#-"

/* A column in units in which two random rows differ by 1, in the mean of the squares. */
typedef struct {
    const lcs_judged_column *column;
    double *cells;
    double mismatch; /* the distance of two different categories; 0 for numbers */
} series;

typedef struct {
    lcs_judged_table *table;
    series label, features[MOST_COMPARED];
    size_t count;
} comparison;

/* 1 for equal rows, and 0 for independent ones: a correlation within pairs. */
typedef struct {
    double label, features;
    double pairs, columns;
} likeness;

static series make_series(const lcs_judged_table *t, const lcs_profile *p, bool by_name) {
    series s = {.cells = p->cells};
    double n = (double)(by_name ? p->filled : p->numbers), sum = 0, squares = 0;
    if (n < 2 || p->levels < 2)
        return (series){0};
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

static inline double distance(const series *s, uint32_t a, uint32_t b) {
    double step = s->cells[a] - s->cells[b];
    return s->mismatch > 0 && !isnan(step) ? (step != 0) * s->mismatch : step * step;
}

/* Copies say nothing of a column, as they agree in every one. */
static void add_pair(const comparison *with, const lcs_judged_column *key, uint32_t a, uint32_t b,
                     likeness *sum) {
    double total = 0, label = distance(&with->label, a, b);
    size_t columns = 0;
    for (const series *s = with->features; s < with->features + with->count; s++) {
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

static void leave_out(comparison *with, const lcs_judged_column *column) {
    for (series *s = with->features; s < with->features + with->count; s++)
        if (s->column == column)
            *s = with->features[--with->count];
}

static likeness mean_of(likeness sum) {
    double n = fmax(sum.pairs, 1);
    return (likeness){sum.label / n, sum.features / n, sum.pairs, sum.columns / n};
}

/* Each level takes part with at most a few times its even share, so that no common value decides.
 */
static likeness compare_levels(const comparison *with, const lcs_judged_column *key,
                               const lcs_profile *p, bool neighbouring) {
    likeness sum = {0};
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
            add_pair(with, key, p->sorted[i + k].row, p->sorted[other + k].row, &sum);
    }
    return mean_of(sum);
}

/* In standard errors. Features are correlated, so many count as a few. */
static double label_evidence(likeness l) {
    return l.label * sqrt(l.pairs);
}

static double feature_evidence(likeness l) {
    return l.features * sqrt(l.pairs * fmin(l.columns, 4));
}

static bool stand_together(const lcs_profile *p) {
    return 10 * (p->rises + p->falls) < 11 * p->levels;
}

/* Ids are handed out in turn, or are long, or their rows stand together or are equally many. */
static bool has_form_of_id(const lcs_profile *p) {
    double size = (double)p->filled / (double)p->levels, variance = 0;
    for (size_t i = 0; i < p->filled; i = lcs_level_end(p, i))
        variance += pow((double)(lcs_level_end(p, i) - i) - size, 2) / (double)p->levels;
    if (variance < (size - 1) / 4 || stand_together(p))
        return true;
    if (p->numbers < p->filled)
        return p->with_digits + p->numbers == p->filled;
    double span = p->sorted[p->filled - 1].value - p->sorted[0].value;
    return (span < 2 * (double)p->levels || p->sorted[p->filled / 4].value >= 1000) &&
           variance < 2 * size * size;
}

/* How strongly the values tie rows together; 0 if a measurement or a category could do as much. */
static double binding_of(const comparison *with, const lcs_judged_column *key,
                         const lcs_profile *p) {
    const lcs_judged_table *t = with->table;
    double share = (double)t->sample.count / (double)t->frame->cells.rows;
    if (!p->whole || p->levels < FEWEST_GROUPS || 2 * p->filled < t->sample.count ||
        (double)(p->filled - p->levels) < 0.3 * share * (double)p->filled)
        return 0;
    likeness in = compare_levels(with, key, p, false);
    if (!(feature_evidence(in) > 4.5 || in.label > 0.98))
        return 0;
    likeness by = p->numbers == p->filled ? compare_levels(with, key, p, true) : (likeness){0};
    likeness jump = {in.label - fmax(by.label, 0), in.features - fmax(by.features, 0),
                     by.pairs > 0 ? 1 / (1 / in.pairs + 1 / by.pairs) : in.pairs, in.columns};
    bool many = p->levels >= MANY_GROUPS, is_id = has_form_of_id(p);
    bool in_label = label_evidence(in) > 3 && in.label > 0.1;
    bool in_features = feature_evidence(in) > 4.5 && feature_evidence(jump) > 3 &&
                       jump.features > 0.6 * in.features && in.columns >= 1.5;
    double needed =
        is_id ? (many ? (in_label ? 0.15 : 0.5)
                      : (in_label ? (in.label > 0.55 && p->filled <= 50 * p->levels ? 0.18 : 0.4)
                                  : 0.75))
              : (many && p->numbers == 0 ? 0.6 : INFINITY);
    /* A threshold on a feature changes the label once, and an id at every other value. */
    bool fixes_label = many && is_id && in.label > 0.98 && label_evidence(in) > 5 &&
                       jump.label > 0.6 && p->filled <= 30 * p->levels &&
                       key->kind != LCS_KIND_TEXT;
    return (in_features && jump.features >= needed) || fixes_label
               ? 1 + jump.features + 0.5 / (double)p->levels + 0.1 * (p->numbers == 0)
               : 0;
}

/* Up to the separator of this number; or for 0, to the end of the first digits. */
static size_t prefix_length(lcs_span name, size_t separators) {
    size_t i = 0;
    for (size_t met = 0; separators > 0 && i < name.length; i++)
        if (strchr(SEPARATORS, name.text[i]) && ++met == separators)
            break;
    while (separators == 0 && i < name.length &&
           (i == 0 || lcs_is_digit(name.text[i]) || !lcs_is_digit(name.text[i - 1])))
        i++;
    return i;
}

static const char *binding_pattern(const comparison *with, const lcs_judged_column *c) {
    lcs_judged_table *t = with->table;
    double *cells = LCS_NEW(t->pool, double, t->sample.count);
    bool may_be = c->profile.numbers == 0 && c->profile.with_digits == t->sample.count;
    for (size_t form = 1; cells && may_be && form <= MOST_SEPARATORS + 1; form++) {
        size_t separators = form % (MOST_SEPARATORS + 1), shortened = 0;
        for (size_t i = 0; i < t->sample.count; i++) {
            lcs_span name = lcs_sample_text(&t->sample, i, c->place);
            lcs_span prefix = {name.text, prefix_length(name, separators)};
            shortened += prefix.length < name.length;
            cells[i] = lcs_word_cell(lcs_group_hash(prefix));
        }
        lcs_profile p = lcs_profile_cells(cells, shortened ? t->sample.count : 0, t->pool);
        p.with_digits = p.filled;
        /* No name has more separators either. */
        form = shortened ? form : LCS_MAX(form, (size_t)MOST_SEPARATORS);
        if (p.levels < c->profile.levels && binding_of(with, c, &p) > 0)
            return separators == 0 ? "^([^0-9]*[0-9]*)"
                   : separators == 1
                       ? "^([^" SEPARATORS "]*)"
                       : lcs_pool_printf(t->pool, "^([^%s]*([%s][^%s]*){0,%zu})", SEPARATORS,
                                         SEPARATORS, SEPARATORS, separators - 1);
    }
    return NULL;
}

/* As in 12.1 and 12.2, which R also calls the copies of row 12. Measurements so short would repeat.
 */
static const char *binding_whole_part(const comparison *with, const lcs_judged_column *c) {
    lcs_judged_table *t = with->table;
    const lcs_profile *p = &c->profile;
    bool may_be = !p->whole && p->numbers == t->sample.count && 20 * p->levels >= 19 * p->filled;
    for (size_t i = 0; may_be && i < p->filled; i++)
        may_be = p->cells[i] >= 0 && fabs(remainder(100 * p->cells[i], 1)) < 1e-6;
    double *cells = may_be ? LCS_NEW(t->pool, double, p->filled) : NULL;
    for (size_t i = 0; cells && i < p->filled; i++)
        cells[i] = floor(p->cells[i]);
    lcs_profile wholes = lcs_profile_cells(cells, cells ? p->filled : 0, t->pool);
    return binding_of(with, c, &wholes) > 0 ? "^([^.,]*)" : NULL;
}

static bool is_named_as_date(const char *name) {
    static const char *const parts[] = {"date", "datum", "fecha", "tarih",
                                        "дата", "Дата",  "日",    NULL};
    for (const char *const *part = parts; *part; part++)
        if (strcasestr(name, *part))
            return true;
    return lcs_name_has_word(name, LCS_CHOICES("data", "dato", "day", "dt", "timestamp"));
}

static bool is_named_as_clock(const char *name) {
    static const char *const words[] = {
        "t",      "time",    "timestep", "step",    "tick", "frame",   "period", "epoch", "cycle",
        "year",   "yr",      "quarter",  "month",   "mnth", "week",    "wk",     "day",   "hour",
        "hr",     "minute",  "sec",      "seconds", "zeit", "jahr",    "monat",  "woche", "tag",
        "stunde", "periode", "temps",    "annee",   "mois", "semaine", "jour",   "heure", "tiempo",
        "tempo",  "periodo", "ano",      "anno",    "mes",  "mese",    "semana", "dia",   "hora",
        "jaar",   "maand",   "tijd",     NULL};
    return lcs_name_has_word(name, words) || is_named_as_date(name) ||
           lcs_span_is_among(lcs_span_of(name),
                             LCS_CHOICES("année", "año", "período", "día", "год", "年", "月"));
}

/* Rows so far apart in the column's order, or in the file's. */
static likeness compare_at_lag(const comparison *with, const lcs_judged_column *c, size_t lag,
                               bool in_file) {
    const lcs_profile *p = &c->profile;
    likeness sum = {0};
    for (size_t i = lag; i < p->filled; i += p->filled / MOST_PAIRS + 1)
        add_pair(with, c, in_file ? (uint32_t)(i - lag) : p->sorted[i - lag].row,
                 in_file ? (uint32_t)i : p->sorted[i].row, &sum);
    return mean_of(sum);
}

static bool drifts_in_label(likeness next) {
    return label_evidence(next) > 3.3 && next.label > 0.1;
}

static bool drifts_in_features(likeness next) {
    return feature_evidence(next) > 4.5 && next.features > 0.25;
}

/* Without a date, a counter or a year may show that the file is in order of time. One that is
 * sorted by a measured duration has alike neighbours too, but rows much further apart are as alike.
 */
static const lcs_judged_column *find_counter(comparison with) {
    const lcs_judged_column *finest = NULL;
    LCS_EACH_COLUMN(c, with.table) {
        const lcs_profile *p = &c->profile;
        if (p->numbers < with.table->sample.count || c->kind == LCS_KIND_TAKEN ||
            !is_named_as_clock(c->name))
            continue;
        leave_out(&with, c);
        if (p->falls == 0 && p->levels > (finest ? finest->profile.levels : 1))
            finest = c;
    }
    if (!finest)
        return NULL;
    likeness next = compare_at_lag(&with, finest, 1, true);
    likeness far = compare_at_lag(&with, finest, finest->profile.filled / 10 + 1, true);
    bool fades = next.features - fmax(far.features, 0) > fmax(0.1, (1 - next.features) / 4);
    return drifts_in_label(next) && drifts_in_features(next) && fades ? finest : NULL;
}

/* Are rows of one id alike within a site, and hardly so across sites? A glance at a few pairs. */
static bool needs_site(comparison with, const lcs_judged_column *id,
                       const lcs_judged_column *site) {
    enum {
        GLANCES = 200,
        REACH = 100
    };
    const lcs_profile *p = &id->ids;
    const double *sites = site->ids.cells;
    likeness sums[2] = {0};
    leave_out(&with, site);
    for (const lcs_sorted_cell *a = p->sorted, *end = a + p->filled; a < end;
         a += p->filled / GLANCES + 1) {
        bool met[2] = {0};
        for (const lcs_sorted_cell *b = a + 1;
             b < end && b < a + REACH && b->value == a->value && !(met[0] && met[1]); b++) {
            bool is_same = sites[a->row] == sites[b->row];
            if (!met[is_same])
                add_pair(&with, id, a->row, b->row, &sums[is_same]);
            met[is_same] = true;
        }
    }
    likeness within = mean_of(sums[1]);
    return within.features > 0.15 && feature_evidence(within) > 3 &&
           mean_of(sums[0]).features < within.features / 2;
}

static void add_ranks(const lcs_profile *p, double unit, double *cells) {
    for (size_t i = 0, rank = 1; i < p->filled; i++) {
        rank += i > 0 && p->sorted[i].value != p->sorted[i - 1].value;
        cells[p->sorted[i].row] += unit * (double)rank;
    }
}

/* Ids may start again at each site, which stands next to them or among the first columns. */
static const lcs_judged_column *binding_site(const comparison *with, const lcs_judged_column *c) {
    enum {
        LEADING = 4,
        FEWEST_IDS = 4
    };
    lcs_judged_table *t = with->table;
    const lcs_profile *ids = &c->ids;
    if (!ids->whole || ids->levels < FEWEST_IDS || 4 * ids->levels > ids->filled)
        return NULL;
    /* Every site has a first subject, whereas the least of a measurement is rare. */
    if (ids->numbers > 0 && 3 * lcs_level_end(ids, 0) * ids->levels < ids->filled)
        return NULL;
    bool is_named =
        lcs_name_has_word(c->name, LCS_CHOICES("id", "subject", "patient", "participant"));
    if (!(is_named || c < t->columns + LEADING) || is_named_as_clock(c->name) ||
        !has_form_of_id(ids))
        return NULL;
    LCS_EACH_COLUMN(site, t) {
        const lcs_profile *p = &site->ids;
        if (site == c || !(site < t->columns + LEADING || site + 1 == c || site == c + 1) ||
            site->kind == LCS_KIND_TAKEN || !p->whole || p->levels < 2 ||
            8 * p->levels > p->filled || !needs_site(*with, c, site))
            continue;
        double *cells = LCS_NEW(t->pool, double, t->sample.count);
        if (!cells)
            return NULL;
        /* A subject's neighbour is then the next at its site. */
        add_ranks(p, 1e5, cells);
        add_ranks(ids, 1, cells);
        lcs_profile pairs = lcs_profile_cells(cells, t->sample.count, t->pool);
        comparison others = *with;
        leave_out(&others, site);
        /* Two plain categories may have a joint effect too. */
        bool are_ids = is_named || ids->with_digits > 0 || ids->levels > LCS_FEW_LEVELS ||
                       stand_together(&pairs) ||
                       lcs_name_has_word(site->name, LCS_CHOICES("site", "centre", "center"));
        if (are_ids && binding_of(&others, c, &pairs) > 0)
            return site;
    }
    return NULL;
}

/* A spreadsheet saves cells that are merged down a subject's rows as one id and blanks. */
static lcs_status refuse_merged_ids(const comparison *with) {
    lcs_judged_table *t = with->table;
    for (const lcs_judged_column *c = t->columns; c < t->columns + LCS_MIN(t->width, (size_t)2);
         c++) {
        const lcs_profile *p = &c->profile;
        if (c->kind == LCS_KIND_TAKEN || c->kept || c->is_named || !p->cells ||
            isnan(p->cells[0]) || 3 * p->filled > 2 * t->sample.count || p->levels < p->filled ||
            p->tokens > 2 * p->filled)
            continue;
        double *cells = LCS_NEW(t->pool, double, t->sample.count);
        for (size_t i = 0; cells && i < t->sample.count; i++)
            cells[i] = isnan(p->cells[i]) ? cells[i - 1] : p->cells[i];
        lcs_profile filled = lcs_profile_cells(cells, t->sample.count, t->pool);
        if (binding_of(with, c, &filled) > 0)
            return LCS_FAIL_AS(t->error, LCS_BAD_INPUT, "ambiguous_column", "group",
                               "%s: %s seems to name each subject in its first row only, as merged "
                               "cells do; fill it in for every row, or set group=none if the rows "
                               "are independent",
                               t->frame->name, c->title);
    }
    return LCS_OK;
}

static bool may_be_group(const lcs_judged_column *c) {
    return c->profile.cells && !c->kept && c->kind != LCS_KIND_TAKEN && c->kind != LCS_KIND_TIME;
}

/* With group=none the column is still an id, and no feature. */
static bool choose_group(const comparison *with, bool may_order) {
    lcs_judged_table *t = with->table;
    lcs_judged_column *best = NULL;
    const char *pattern = NULL;
    double most = 0;
    LCS_EACH_COLUMN(c, t) {
        /* What may be a subject's measurement yields to any plain id. */
        double binding =
            may_be_group(c) ? binding_of(with, c, &c->ids) / (c->profile.whole ? 1 : 3) : 0;
        best = binding > most ? c : best;
        most = fmax(most, binding);
    }
    LCS_EACH_COLUMN(c, t)
    if (!best && may_be_group(c) &&
        ((lcs_is_unfit(c) && (pattern = binding_pattern(with, c))) ||
         (c < t->columns + 2 && (pattern = binding_whole_part(with, c)))))
        best = c;
    const lcs_judged_column *site = NULL;
    /* Either of the two would do, and the one with more values gives more groups. */
    LCS_EACH_COLUMN(c, t) {
        const lcs_judged_column *own =
            (!best || (site && c->ids.levels > best->ids.levels)) && may_be_group(c)
                ? binding_site(with, c)
                : NULL;
        best = own ? c : best;
        site = own ? own : site;
    }
    /* The days or months of a series are not independent of each other. */
    if (!best || (may_order && is_named_as_clock(best->name) && find_counter(*with)))
        return false;
    if (!lcs_key_is_auto(t->keys, "group")) {
        best->kind = lcs_is_unfit(best) ? best->kind : LCS_KIND_SERIAL;
        best->listed = best->is_named;
        return false;
    }
    LCS_CHOOSE(
        t->findings, "group", best->name,
        "rows with the same %s%s%s%s are alike, as those of one subject are, so they stay on one "
        "side of every split; group=none undoes this",
        pattern ? "start of " : "", best->title, site ? " and " : "", site ? site->title : "");
    if (pattern)
        LCS_CHOOSE(t->findings, "group_pattern", pattern,
                   "the group is the part of %s in brackets: %s", best->title, pattern);
    best->kind = LCS_KIND_TAKEN;
    return true;
}

typedef enum {
    NO_TIME,
    PERHAPS_TIME, /* the days of a spreadsheet from 2000 to 2035, under any name */
    SURELY_TIME
} time_evidence;

/* Seconds since 1970 from 1995 to 2040, in milliseconds too; or a date written as 20240501. Under a
 * date's name, also a count from long ago, such as a spreadsheet's days, or 202405. */
static time_evidence judge_time(const lcs_judged_table *t, const lcs_judged_column *c) {
    const lcs_profile *p = &c->ids;
    if (c->kind == LCS_KIND_TAKEN || 20 * p->numbers < 19 * t->sample.count ||
        p->levels < FEWEST_GROUPS)
        return NO_TIME;
    double least = p->sorted[0].value, most = p->sorted[p->numbers - 1].value;
    if (t->frame->width > 0 && t->frame->columns[c->place].type == LCS_FEATURE_TIME)
        return most - least > 86400 ? SURELY_TIME : NO_TIME;
    bool may_count = least > 1900 && (most < 1.25 * least || (least > 7000 && most < 60000));
    if ((least > 8e8 && most < 2.2e9) || (least > 8e11 && most < 2.2e12) ||
        (p->whole && least > 19000100 && most < 21000000) ||
        (may_count && is_named_as_date(c->name)))
        return SURELY_TIME;
    return c->profile.sorted[0].value > 36525 && most < 49675 ? PERHAPS_TIME : NO_TIME;
}

/* Does a feature go with the label otherwise in the last quarter of the time than before? */
static bool relation_drifts(const comparison *with, const lcs_profile *time) {
    const lcs_profile *labels = &with->table->label;
    double some_label = labels->sorted[labels->filled / 2].value;
    for (const series *s = with->features; s < with->features + with->count; s++) {
        double n[2] = {0}, x[2] = {0}, y[2] = {0}, xx[2] = {0}, yy[2] = {0}, xy[2] = {0}, r[2];
        for (size_t i = 0; s->mismatch == 0 && i < time->filled; i++) {
            size_t row = time->sorted[i].row, late = 4 * i >= 3 * time->filled;
            double a = s->cells[row], b = with->label.cells[row];
            if (isnan(a) || isnan(b))
                continue;
            b = with->label.mismatch > 0 ? b == some_label : b;
            n[late]++, x[late] += a, y[late] += b;
            xx[late] += a * a, yy[late] += b * b, xy[late] += a * b;
        }
        for (size_t k = 0; k < 2; k++)
            r[k] = (n[k] * xy[k] - x[k] * y[k]) /
                   sqrt((n[k] * xx[k] - x[k] * x[k]) * (n[k] * yy[k] - y[k] * y[k]));
        double error = sqrt(1 / (n[0] - 3) + 1 / (n[1] - 3));
        if (fabs(r[0] - r[1]) > 0.15 &&
            fabs(atanh(r[0]) - atanh(r[1])) > error * sqrt(9 + 2 * log((double)with->count)))
            return true;
    }
    return false;
}

static bool drifts(const comparison *with, const lcs_judged_column *c, bool is_sorted,
                   time_evidence time) {
    const lcs_profile *p = &c->profile;
    likeness next = compare_at_lag(with, c, 1, false);
    bool in_label = drifts_in_label(next), in_features = drifts_in_features(next);
    if (time == PERHAPS_TIME)
        return is_sorted && in_label && in_features;
    /* A date of birth goes with the label as any measurement may, but no file is sorted by it. */
    return (is_sorted ? in_label || in_features : in_label && in_features) ||
           relation_drifts(with, p);
}

static void choose_order(const comparison *with) {
    lcs_judged_table *t = with->table;
    bool is_asked = lcs_config_is(t->keys, "split", "ordered");
    LCS_EACH_COLUMN(c, t) {
        const lcs_profile *p = &c->profile;
        time_evidence time = p->cells ? judge_time(t, c) : NO_TIME;
        if (time == NO_TIME || (time == PERHAPS_TIME && is_asked))
            continue;
        if (is_asked && 50 * p->falls <= p->rises)
            return;
        bool is_sorted = 10 * LCS_MIN(p->rises, p->falls) <= LCS_MAX(p->rises, p->falls);
        if (!(is_asked && is_sorted) && !drifts(with, c, is_sorted, time))
            continue;
        if (!is_asked)
            LCS_CHOOSE(t->findings, "split", "ordered",
                       "the rows drift along %s, so the latest are the test rows; split=random "
                       "undoes this",
                       c->title);
        LCS_CHOOSE(t->findings, "order", c->name, "the rows are put in the order of %s%s", c->title,
                   is_asked ? "; order=none keeps the file's" : "");
        return;
    }
    const lcs_judged_column *counter = is_asked ? NULL : find_counter(*with);
    if (!counter)
        return;
    LCS_CHOOSE(t->findings, "split", "ordered",
               "the rows follow %s and are like their neighbours, so the latest are the test rows; "
               "split=random undoes this",
               counter->title);
    bool sorts = counter->profile.levels >= MANY_TIMES;
    LCS_CHOOSE(t->findings, "order", sorts ? counter->name : "none",
               "the rows are in the order of %s", sorts ? counter->title : "the file");
}

/* Digits whose neighbours have unrelated labels. Only the user may act on that. */
static void offer_codes(const comparison *with) {
    LCS_EACH_COLUMN(c, with->table) {
        const lcs_profile *p = &c->profile;
        if (c->kind != LCS_KIND_NUMBER || c->kept || !p->whole || p->levels < 3 ||
            4 * p->levels > p->filled)
            continue;
        const comparison alone = {with->table, .label = with->label};
        likeness in = compare_levels(&alone, c, p, false);
        if (in.label > 0.15 && label_evidence(in) > 4 &&
            compare_levels(&alone, c, p, true).label < 0.1 * in.label &&
            !lcs_findings_find(with->table->findings, "key_offered", "onehot"))
            LCS_OFFER(with->table->findings, "onehot", c->name, c->name,
                      "the label jumps from one value of %s to the next; if the numbers are codes, "
                      "add it to onehot",
                      c->title);
    }
}

lcs_status lcs_judge_ties(lcs_judged_table *t) {
    comparison with = {t, .label = make_series(t, &t->label, !t->is_regression)};
    size_t usable = 0, seen = 0;
    LCS_EACH_COLUMN(c, t)
    usable += lcs_is_feature(c) && c->profile.cells;
    LCS_EACH_COLUMN(c, t) {
        if (!lcs_is_feature(c) || !c->profile.cells ||
            seen++ * MOST_COMPARED < with.count * usable || c->kind == LCS_KIND_TIME ||
            c->kind == LCS_KIND_TEXT)
            continue;
        with.features[with.count] = make_series(t, &c->profile, c->kind != LCS_KIND_NUMBER);
        with.features[with.count].column = c;
        with.count += with.features[with.count].cells != NULL;
    }
    if (!with.label.cells || t->pool->failed)
        return LCS_OK;
    bool is_free = !lcs_config_given(t->keys, "test_where");
    bool has_groups =
        lcs_frame_side(t->frame, LCS_SIDE_GROUP) != LCS_ABSENT || lcs_column_key(t->keys, "group");
    bool may_order = is_free && !lcs_config_given(t->keys, "order") &&
                     !lcs_config_given(t->keys, "test") &&
                     !lcs_config_is(t->keys, "split", "random");
    bool is_ordered = lcs_config_is(t->keys, "split", "ordered");
    if (is_free && !has_groups)
        has_groups = choose_group(&with, may_order || is_ordered);
    if (may_order && (!has_groups || is_ordered))
        choose_order(&with);
    offer_codes(&with);
    return is_free && !has_groups && lcs_key_is_auto(t->keys, "group") &&
                   !lcs_findings_find(t->findings, "key_chosen", "order")
               ? refuse_merged_ids(&with)
               : LCS_OK;
}
