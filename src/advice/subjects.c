#include "advice/subjects.h"

#include "advice/drift.h"
#include "advice/findings.h"
#include "table/groups.h"

enum {
    MANY_GROUPS = 18,
    MOST_SEPARATORS = 4 /* in the prefix of a name */
};

#define SEPARATORS "_./ :#-"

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
static double binding_of(const lcs_comparison *with, const lcs_judged_column *key,
                         const lcs_profile *p) {
    const lcs_judged_table *t = with->table;
    double share = (double)t->sample.count / (double)t->frame->cells.rows;
    if (!p->whole || p->levels < LCS_FEWEST_GROUPS || 2 * p->filled < t->sample.count ||
        (double)(p->filled - p->levels) < 0.3 * share * (double)p->filled)
        return 0;
    lcs_likeness in = lcs_likeness_of_levels(with, key, p, false);
    if (!(lcs_feature_evidence(in) > 4.5 || in.label > 0.98))
        return 0;
    lcs_likeness by =
        p->numbers == p->filled ? lcs_likeness_of_levels(with, key, p, true) : (lcs_likeness){0};
    lcs_likeness jump = {in.label - fmax(by.label, 0), in.features - fmax(by.features, 0),
                         by.pairs > 0 ? 1 / (1 / in.pairs + 1 / by.pairs) : in.pairs, in.columns};
    bool many = p->levels >= MANY_GROUPS, is_id = has_form_of_id(p);
    bool in_label = lcs_label_evidence(in) > 3 && in.label > 0.1;
    bool in_features = lcs_feature_evidence(in) > 4.5 && lcs_feature_evidence(jump) > 3 &&
                       jump.features > 0.6 * in.features && in.columns >= 1.5;
    double needed =
        is_id ? (many ? (in_label ? 0.15 : 0.5)
                      : (in_label ? (in.label > 0.55 && p->filled <= 50 * p->levels ? 0.18 : 0.4)
                                  : 0.75))
              : (many && p->numbers == 0 ? 0.6 : INFINITY);
    /* A threshold on a feature changes the label once, and an id at every other value. */
    bool fixes_label = many && is_id && in.label > 0.98 && lcs_label_evidence(in) > 5 &&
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

static const char *binding_pattern(const lcs_comparison *with, const lcs_judged_column *c) {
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
static const char *binding_whole_part(const lcs_comparison *with, const lcs_judged_column *c) {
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

/* Are rows of one id alike within a site, and hardly so across sites? A glance at a few pairs. */
static bool needs_site(lcs_comparison with, const lcs_judged_column *id,
                       const lcs_judged_column *site) {
    enum {
        GLANCES = 200,
        REACH = 100
    };
    const lcs_profile *p = &id->ids;
    const double *sites = site->ids.cells;
    lcs_likeness sums[2] = {0};
    lcs_comparison_leave_out(&with, site);
    for (const lcs_sorted_cell *a = p->sorted, *end = a + p->filled; a < end;
         a += p->filled / GLANCES + 1) {
        bool met[2] = {0};
        for (const lcs_sorted_cell *b = a + 1;
             b < end && b < a + REACH && b->value == a->value && !(met[0] && met[1]); b++) {
            bool is_same = sites[a->row] == sites[b->row];
            if (!met[is_same])
                lcs_likeness_add(&with, id, a->row, b->row, &sums[is_same]);
            met[is_same] = true;
        }
    }
    lcs_likeness within = lcs_likeness_mean(sums[1]);
    return within.features > 0.15 && lcs_feature_evidence(within) > 3 &&
           lcs_likeness_mean(sums[0]).features < within.features / 2;
}

static void add_ranks(const lcs_profile *p, double unit, double *cells) {
    for (size_t i = 0, rank = 1; i < p->filled; i++) {
        rank += i > 0 && p->sorted[i].value != p->sorted[i - 1].value;
        cells[p->sorted[i].row] += unit * (double)rank;
    }
}

/* Ids may start again at each site, which stands next to them or among the first columns. */
static const lcs_judged_column *binding_site(const lcs_comparison *with,
                                             const lcs_judged_column *c) {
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
    if (!(is_named || c < t->columns + LEADING) || lcs_is_named_as_clock(c->name) ||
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
        lcs_comparison others = *with;
        lcs_comparison_leave_out(&others, site);
        /* Two plain categories may have a joint effect too. */
        bool are_ids = is_named || ids->with_digits > 0 || ids->levels > LCS_FEW_LEVELS ||
                       stand_together(&pairs) ||
                       lcs_name_has_word(site->name, LCS_CHOICES("site", "centre", "center"));
        if (are_ids && binding_of(&others, c, &pairs) > 0)
            return site;
    }
    return NULL;
}

lcs_status lcs_refuse_merged_ids(const lcs_comparison *with) {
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

bool lcs_choose_group(const lcs_comparison *with, bool may_order) {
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
    if (!best || (may_order && lcs_is_named_as_clock(best->name) && lcs_find_counter(*with)))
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
