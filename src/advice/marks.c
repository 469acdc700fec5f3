/* The key `na`: words among numbers, numbers such as -999, and NA where it is a code. */
#include "advice/findings.h"
#include "advice/table.h"

static bool is_nines(double value) {
    double size = fabs(value), power = pow(10, ceil(log10(size + 1e-3)));
    return size >= 9 && (power - size == 1 || fabs(power - size - 0.1) < 1e-6);
}

/* Questionnaires have several codes for a gap: 99, 98 and 97, or 999, 888 and 777, or -9 and -8. */
static bool is_lesser_code(double value) {
    double size = fabs(value), nines = pow(10, ceil(log10(size + 1e-3))) - 1;
    bool is_near =
        size == floor(size) && (nines - size < 5 || 9 * size == 8 * nines || 9 * size == 7 * nines);
    return is_nines(value) || (is_near && (value <= -7 || value >= 77));
}

/* As prices do: 19 beside 999, or 4.9 beside 99.9. */
static bool ends_alike(double value, double nines) {
    return fabs(remainder(value * (nines == floor(nines) ? 1 : 10) + 1, 10)) < 1e-6;
}

enum {
    MOST_CODES = 6,
    FEWEST_CODED = 20 /* fewer numbers may leave a gap by chance */
};

typedef struct {
    double value[MOST_CODES]; /* from the end inwards */
    size_t count;
    bool are_sure;
} sentinels;

/* The values at one end of the numbers, which stand apart from all the others. */
static sentinels judge_end(const lcs_profile *p, bool is_top) {
    sentinels found = {0}, met = {0};
    if (p->numbers == 0 || p->levels < 3)
        return found;
    double end = p->sorted[is_top ? p->numbers - 1 : 0].value, inner = end;
    /* The other end may have its codes too. */
    size_t other = is_top ? 0 : p->numbers - 1, middle = p->numbers / 2;
    while (other != middle && p->sorted[middle].value != end &&
           is_lesser_code(p->sorted[other].value) && (p->sorted[other].value < 0) != (end < 0))
        other += is_top ? 1 : (size_t)-1;
    double far = p->sorted[other].value;
    for (size_t count = 1; count < p->numbers && met.count < MOST_CODES; count++) {
        double near = p->sorted[is_top ? p->numbers - 1 - count : count].value;
        if (near == inner)
            continue;
        met.value[met.count++] = inner;
        double gap = fabs(inner - near), spread = fabs(far - near);
        bool is_negative_code = inner < 0 && near >= 0 && count > 1;
        bool are_prices = end > 0 && ends_alike(near, end) && ends_alike(far, end) &&
                          ends_alike(p->sorted[middle].value, end);
        met.are_sure =
            is_nines(end) && spread > 0 && 4 * gap > fabs(end) && !are_prices &&
            ((is_negative_code && (fabs(end) >= 99 || (count > 2 && near - inner >= 5))) ||
             (fabs(end) >= 99 && gap > (count > 1 && inner < 0 ? 1 : 3) * spread));
        bool may_be = (is_negative_code && (is_nines(end) || (end == -1 && near > 1))) ||
                      (is_nines(end) && count > 1 && p->levels > 10 && gap > spread / 2) ||
                      (end != 0 && count > 2 && 100 * count >= p->numbers && p->levels > 10 &&
                       gap > 3 * spread);
        found = met.are_sure || (may_be && found.count == 0) ? met : found;
        if (!is_nines(end) || !is_lesser_code(near) || (near < 0) != (end < 0) ||
            p->numbers < FEWEST_CODED)
            break;
        inner = near;
    }
    return found;
}

/* -999 again and again, amid measurements on both sides that hardly repeat. */
static sentinels find_spike(const lcs_profile *p) {
    for (size_t i = 0, end; i < p->numbers && p->sorted[i].value <= -99; i = end) {
        end = lcs_level_end(p, i);
        size_t count = end - i, repeats = p->filled - p->levels - (count - 1);
        if (is_nines(p->sorted[i].value) && count >= 5 && 10 * repeats < p->levels)
            return (sentinels){{p->sorted[i].value}, 1, true};
    }
    return (sentinels){0};
}

static sentinels find_sentinels(const lcs_profile *p, bool is_top) {
    sentinels found = judge_end(p, is_top), spike = is_top ? (sentinels){0} : find_spike(p);
    return spike.are_sure && !found.are_sure ? spike : found;
}

static bool is_value_elsewhere(const lcs_judged_table *t, double value) {
    bool found = false;
    LCS_EACH_COLUMN(c, t) {
        const lcs_profile *p = &c->profile;
        bool is_code =
            value < 0 && c->kind != LCS_KIND_TAKEN && p->numbers > 0 && p->sorted[0].value == value;
        sentinels own = find_sentinels(p, value > 0);
        for (size_t k = 0; k < own.count; k++)
            is_code |= own.value[k] == value;
        for (size_t i = 0; c->kind < LCS_KIND_IGNORED && !is_code && i < p->filled; i++)
            found |= p->sorted[i].value == value;
    }
    return found;
}

/* A mark holds for every column, so one that is an ordinary value elsewhere gets its column's name.
 */
static void add_sentinels(lcs_judged_table *t, const lcs_judged_column *c, bool is_top,
                          lcs_names *marks, lcs_listing *why) {
    sentinels found = find_sentinels(&c->profile, is_top);
    for (size_t k = 0; k < found.count; k++) {
        lcs_short_text number = lcs_format_exact(found.value[k]);
        if (lcs_names_find(marks, lcs_span_of(number.text)) != LCS_ABSENT)
            continue;
        bool is_shared = found.are_sure && is_value_elsewhere(t, found.value[k]);
        if (found.are_sure && (c->name || !is_shared)) {
            const char *mark =
                is_shared ? lcs_pool_printf(t->pool, "%s=%s", c->name, number.text) : number.text;
            lcs_names_add(marks, lcs_span_of(mark ? mark : ""), t->pool);
            if (lcs_listing_next(why))
                lcs_text_printf(why->text, "%s in %s", number.text, c->title);
        } else if (c->kind == LCS_KIND_NUMBER &&
                   !lcs_findings_find(t->findings, "key_offered", "na")) {
            LCS_OFFER(t->findings, "na", number.text, c->name,
                      "%s stands apart in %s; if it marks a missing value, list it in na",
                      number.text, c->title);
        }
    }
}

/* Such as NaT or 0000-00-00. One with other digits is a slip, which the reader refuses. */
static void add_unknown_times(lcs_judged_table *t, const lcs_judged_column *c, lcs_names *marks,
                              lcs_listing *why) {
    for (size_t i = c->profile.numbers; i < c->profile.filled; i = lcs_level_end(&c->profile, i)) {
        lcs_span word = lcs_sample_text(&t->sample, c->profile.sorted[i].row, c->place);
        if (strcspn(word.text, "123456789") < word.length)
            continue;
        lcs_names_add(marks, word, t->pool);
        if (lcs_listing_next(why))
            lcs_text_printf(why->text, "'%.*s' in %s", LCS_SHOWN(word), c->title);
    }
}

/* Among EU and AS, NA is one more. */
static bool has_na_as_code(const lcs_frame_column *column) {
    bool all = column->words.count > 2 && !column->has_numbers && !column->declared;
    for (size_t k = 0; all && k < column->words.count; k++)
        all = lcs_span_is_code(lcs_span_of(column->words.name[k]));
    return all && lcs_names_find(&column->words, lcs_span_of("NA")) != LCS_ABSENT;
}

void lcs_judge_marks(lcs_judged_table *t) {
    if (lcs_config_given(t->keys, "na"))
        return;
    lcs_names marks = {0};
    lcs_text reason = {0}, list = {0};
    lcs_listing why = lcs_listing_start(&reason);
    const char *coded = NULL;
    LCS_EACH_COLUMN(c, t) {
        bool is_label = c == t->label_column;
        /* Among classes, 99 may stand for all the others. */
        for (int is_top = 0; is_top < (is_label && !t->is_regression ? 1 : 2); is_top++)
            if ((c->kind == LCS_KIND_NUMBER || is_label) && !c->kept)
                add_sentinels(t, c, is_top, &marks, &why);
        if (c->kind == LCS_KIND_TIME)
            add_unknown_times(t, c, &marks, &why);
        if (c->kind >= LCS_KIND_IGNORED || t->frame->width == 0)
            continue;
        const lcs_frame_column *own = &t->frame->columns[c->place];
        bool is_coded = !c->kept && has_na_as_code(own);
        coded = is_coded ? c->title : coded;
        for (size_t k = 0; !is_coded && k < own->words.count; k++) {
            lcs_span word = lcs_span_of(own->words.name[k]);
            bool is_stray = c->has_strays && lcs_is_plain_word(t->frame, c->place, k);
            if (is_stray || lcs_frame_word_is_gap(t->frame, c->place, word))
                lcs_names_add(&marks, word, t->pool);
            if (is_stray && lcs_listing_next(&why))
                lcs_text_printf(&reason, "'%.*s' in %s", LCS_SHOWN(word), c->title);
        }
    }
    const lcs_judged_column beside = {.title = "the labels", .profile = t->label};
    for (int is_top = 0; is_top < 2 && !t->label_column && t->is_regression && t->frame->width;
         is_top++)
        add_sentinels(t, &beside, is_top, &marks, &why);
    lcs_listing_end(&why);
    for (size_t k = 0; k < marks.count; k++)
        lcs_list_add(&list, marks.name[k]);
    const char *value = lcs_text_keep(&list, t->pool);
    if (why.count > 0)
        LCS_CHOOSE(t->findings, "na", value, "taken as missing, unless na lists other marks: %s",
                   lcs_text_string(&reason));
    else if (coded && lcs_names_find(&marks, lcs_span_of("NA")) == LCS_ABSENT)
        LCS_CHOOSE(t->findings, "na", value,
                   "NA is no missing value here, but a code like the others in %s", coded);
    lcs_text_free(&reason);
}
