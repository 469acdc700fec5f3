#include "advice/drift.h"

#include "advice/findings.h"

enum {
    MANY_TIMES = 20 /* keeping the rows of fewer together would move the cut too far */
};

static bool is_named_as_date(const char *name) {
    static const char *const parts[] = {"date", "datum", "fecha", "tarih",
                                        "дата", "Дата",  "日",    NULL};
    for (const char *const *part = parts; *part; part++)
        if (strcasestr(name, *part))
            return true;
    return lcs_name_has_word(name, LCS_CHOICES("data", "dato", "day", "dt", "timestamp"));
}

bool lcs_is_named_as_clock(const char *name) {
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

static bool drifts_in_label(lcs_likeness next) {
    return lcs_label_evidence(next) > 3.3 && next.label > 0.1;
}

static bool drifts_in_features(lcs_likeness next) {
    return lcs_feature_evidence(next) > 4.5 && next.features > 0.25;
}

const lcs_judged_column *lcs_find_counter(lcs_comparison with) {
    const lcs_judged_column *finest = NULL;
    LCS_EACH_COLUMN(c, with.table) {
        const lcs_profile *p = &c->profile;
        if (p->numbers < with.table->sample.count || c->kind == LCS_KIND_TAKEN ||
            !lcs_is_named_as_clock(c->name))
            continue;
        lcs_comparison_leave_out(&with, c);
        if (p->falls == 0 && p->levels > (finest ? finest->profile.levels : 1))
            finest = c;
    }
    if (!finest)
        return NULL;
    lcs_likeness next = lcs_likeness_at_lag(&with, finest, 1, true);
    lcs_likeness far = lcs_likeness_at_lag(&with, finest, finest->profile.filled / 10 + 1, true);
    bool fades = next.features - fmax(far.features, 0) > fmax(0.1, (1 - next.features) / 4);
    return drifts_in_label(next) && drifts_in_features(next) && fades ? finest : NULL;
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
        p->levels < LCS_FEWEST_GROUPS)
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
static bool relation_drifts(const lcs_comparison *with, const lcs_profile *time) {
    const lcs_profile *labels = &with->table->label;
    double some_label = labels->sorted[labels->filled / 2].value;
    for (const lcs_compared_column *s = with->features; s < with->features + with->count; s++) {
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

static bool drifts(const lcs_comparison *with, const lcs_judged_column *c, bool is_sorted,
                   time_evidence time) {
    const lcs_profile *p = &c->profile;
    lcs_likeness next = lcs_likeness_at_lag(with, c, 1, false);
    bool in_label = drifts_in_label(next), in_features = drifts_in_features(next);
    if (time == PERHAPS_TIME)
        return is_sorted && in_label && in_features;
    /* A date of birth goes with the label as any measurement may, but no file is sorted by it. */
    return (is_sorted ? in_label || in_features : in_label && in_features) ||
           relation_drifts(with, p);
}

void lcs_choose_order(const lcs_comparison *with) {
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
    const lcs_judged_column *counter = is_asked ? NULL : lcs_find_counter(*with);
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
