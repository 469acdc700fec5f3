/* What each column holds, by its own values. */
#include <gsl/gsl_cdf.h>

#include "advice/findings.h"
#include "advice/table.h"
#include "read/amounts.h"
#include "read/roles/binding.h"

enum {
    EDGE_COLUMNS = 100,   /* the numbers of a wide table are looked at only so far from its ends */
    FEWEST_NUMBERED = 30, /* fewer rows may differ by chance */
    FEW_WORDS = 5,        /* different ones among numbers may mark missing values */
    NAMED_COLUMNS = 6     /* in one reason */
};

bool lcs_name_has_word(const char *name, const char *const *words) {
    for (size_t start = 0, i = 0; name[start]; i++) {
        char c = (char)lcs_folded(name, i);
        bool letter = c >= 'a' && c <= 'z';
        bool hump = letter && i > start && c != name[i] && name[i - 1] >= 'a';
        if (letter && !hump)
            continue;
        if (lcs_span_is_among((lcs_span){name + start, i - start}, words))
            return true;
        start = hump || !c ? i : i + 1;
    }
    return false;
}

/* The largest number of which all the differences are multiples. */
static double unit_of(const lcs_profile *p) {
    double unit = 0;
    for (size_t i = 1; i < p->numbers && unit != 1; i++) {
        for (double gap = p->sorted[i].value - p->sorted[i - 1].value; gap > 0;) {
            double rest = fmod(unit, gap);
            unit = gap;
            gap = rest;
        }
    }
    return unit;
}

/* Whole numbers that spread over thousands of values, and have as many digits each. */
static bool is_code(const lcs_profile *p) {
    double least = p->sorted[0].value, most = p->sorted[p->filled - 1].value;
    return p->whole && p->numbers == p->filled && p->levels >= 8 && least >= 1000 &&
           floor(log10(most)) <= floor(log10(least)) + (least < 1e4 && most >= 5e4) &&
           most - least > 50 * (double)p->levels && fmod(unit_of(p), 5) != 0;
}

/* Measurements that lie so close together would often be equal, and serial numbers never are. */
static bool is_serial(const lcs_judged_table *t, const lcs_judged_column *c) {
    enum {
        WINDOW = 8
    };
    static const char *const id_words[] = {"id", "uid", "idx", "rowid", NULL};
    const lcs_profile *p = &c->ids;
    if (!p->whole || p->numbers < p->filled || p->filled < FEWEST_NUMBERED ||
        3 * p->levels < p->filled)
        return false;
    double unit = unit_of(p), expected = 0, ties = (double)(p->filled - p->levels);
    for (size_t i = WINDOW; i < p->filled; i++) {
        double density = (WINDOW - 1) * unit / (p->sorted[i].value - p->sorted[i - WINDOW].value);
        expected += density < 1 ? 1 + expm1(-density) / density : 0.37;
    }
    bool leads = c == t->columns && c->profile.whole;
    bool in_order = ties == 0 && (p->rises == 0 || p->falls == 0);
    if (in_order && (leads || expected > (c->profile.whole ? 2 : 10)))
        return true;
    /* A count may start again, as with each class. */
    if (100 * p->steps_of_one >= 90 * p->filled && p->levels > FEWEST_NUMBERED)
        return true;
    /* UCI's files have no header, and start with a long number that no two rows share. */
    bool is_long = leads && !t->frame->named && t->frame->origin && ties == 0 &&
                   p->sorted[p->filled / 2].value >= 1e5;
    if (is_long || (lcs_name_has_word(c->name, id_words) && 4 * ties < (double)p->filled))
        return true;
    return 5 * ties < expected &&
           gsl_cdf_poisson_P((unsigned)ties, expected) < (leads ? 0.01 : 0.002 / (double)t->width);
}

bool lcs_is_plain_word(const lcs_frame *frame, size_t column, size_t k) {
    lcs_span word = lcs_span_of(frame->columns[column].words.name[k]);
    return !lcs_frame_word_is_gap(frame, column, word) &&
           !(frame->columns[column].notation && lcs_is_amount(word));
}

/* Sets `has_strays`. Words that can only be slips are left for the reader to refuse. */
static bool holds_numbers(const lcs_judged_table *t, lcs_judged_column *c) {
    const lcs_profile *p = &c->profile;
    const lcs_frame_column *own = &t->frame->columns[c->place];
    bool only_comments = c->place == 0 && p->numbers > 0;
    for (size_t k = 0; only_comments && k < own->words.count; k++)
        only_comments = strncmp(own->words.name[k], "# ", 2) == 0;
    /* The words may all have been in a footer. */
    if (own->type == LCS_FEATURE_NUMBER || only_comments || p->numbers == t->frame->cells.rows)
        return true;
    if (2 * p->numbers < p->filled)
        return false;
    size_t words = 0;
    bool is_heading = p->filled - p->numbers == 1 && lcs_cell_is_word(p->cells[0]);
    bool may_be_marks = p->levels > LCS_FEW_LEVELS && !is_heading;
    for (size_t k = 0; k < own->words.count; k++) {
        lcs_span word = lcs_span_of(own->words.name[k]);
        if (!lcs_is_plain_word(t->frame, c->place, k))
            continue;
        words++;
        may_be_marks &= !strpbrk(word.text, "0123456789") && strcmp(word.text, own->name) != 0 &&
                        !lcs_name_has_word(word.text, LCS_CHOICES("inf", "infinity"));
    }
    c->has_strays = may_be_marks && words <= FEW_WORDS;
    return c->has_strays || !p->whole || p->filled - p->numbers <= 1 + p->filled / 50 ||
           (words <= FEW_WORDS && p->levels > (size_t)3 * LCS_FEW_LEVELS);
}

static bool names_parts(const lcs_frame_column *column) {
    static const char *const parts[] = {"train", "training",   "test", "testing", "val",
                                        "valid", "validation", "dev",  "holdout", NULL};
    bool all = column->words.count >= 2;
    for (size_t k = 0; k < column->words.count; k++)
        all &= lcs_span_is_among(lcs_span_of(column->words.name[k]), parts);
    return all;
}

static lcs_column_kind judge_words(const lcs_judged_column *c) {
    const lcs_profile *p = &c->profile;
    if (p->levels <= LCS_FEW_LEVELS && (p->levels < p->filled || p->filled < FEW_WORDS))
        return LCS_KIND_CATEGORY;
    /* Remarks repeat too, but new ones keep coming, whereas a category's values are soon all met.
     */
    size_t met_once = 0;
    for (size_t i = 0; i < p->filled; i = lcs_level_end(p, i))
        met_once += lcs_level_end(p, i) == i + 1;
    bool is_open = 2 * p->levels > p->filled || 5 * met_once > p->filled;
    if (p->tokens >= (is_open ? 3 : 6) * p->filled)
        return LCS_KIND_TEXT;
    return c->kept || 2 * p->levels <= p->filled ? LCS_KIND_CATEGORY : LCS_KIND_NAMES;
}

static lcs_column_kind judge(const lcs_judged_table *t, lcs_judged_column *c) {
    const lcs_frame_column *own = c->place < t->frame->width ? &t->frame->columns[c->place] : NULL;
    const lcs_profile *p = &c->profile;
    if (!p->cells)
        return !own || own->type == LCS_FEATURE_NUMBER ? LCS_KIND_NUMBER : LCS_KIND_CATEGORY;
    if (p->filled == 0)
        return c->kept || t->sample.count < t->frame->cells.rows ? LCS_KIND_NUMBER : LCS_KIND_EMPTY;
    if (own && own->type == LCS_FEATURE_TIME)
        return LCS_KIND_TIME;
    if (own && own->lists_words)
        return LCS_KIND_CATEGORY;
    if (own && own->declared && own->type == LCS_FEATURE_TEXT)
        return LCS_KIND_TEXT;
    if (own && !holds_numbers(t, c))
        return !c->kept && names_parts(own) ? LCS_KIND_PARTS : judge_words(c);
    if (!c->kept && is_serial(t, c))
        return LCS_KIND_SERIAL;
    /* Whether the label follows a code may not be asked, as that would raise the score. */
    return !c->kept && 4 * p->levels <= p->filled && is_code(p) ? LCS_KIND_CODE : LCS_KIND_NUMBER;
}

/* A key finds a column by its name, unless it has none, shares it, or is called as a choice is. */
static void name_columns(lcs_judged_table *t) {
    lcs_names met = {0};
    size_t *uses = LCS_NEW(t->pool, size_t, t->width);
    for (size_t c = 0; !t->pool->failed && c < t->frame->width; c++) {
        size_t k = lcs_names_add(&met, lcs_span_of(t->frame->columns[c].name), t->pool);
        uses[k == LCS_ABSENT ? 0 : k]++;
    }
    for (size_t c = 0; !t->pool->failed && c < t->width; c++) {
        const char *name = t->frame->width ? t->frame->columns[c].name : "";
        bool serves = *name && uses[lcs_names_find(&met, lcs_span_of(name))] == 1 &&
                      !lcs_list_has("*,auto,none", name);
        t->columns[c].title = serves
                                  ? lcs_pool_printf(t->pool, "'%.*s'", LCS_SHOWN(lcs_span_of(name)))
                                  : lcs_pool_printf(t->pool, "column %zu", c + 1);
        name = serves ? name : lcs_pool_printf(t->pool, "%zu", c + 1);
        while (!serves && name && lcs_names_find(&met, lcs_span_of(name)) != LCS_ABSENT)
            name = lcs_pool_printf(t->pool, "#%s", name);
        t->columns[c].name = name;
    }
}

static lcs_status mark_kept(lcs_judged_table *t, lcs_column_role *roles) {
    const char **names;
    size_t count = lcs_list_split(lcs_config_text(t->keys, "keep"), t->pool, &names);
    for (size_t i = 0, place; i < count; i++) {
        if (strcmp(names[i], "*") == 0) {
            LCS_EACH_COLUMN(c, t)
            c->kept = true;
            continue;
        }
        LCS_TRY(lcs_roles_find_column(t->frame, "keep", names[i], &place, t->error));
        if (roles[place] == LCS_COLUMN_IGNORED && lcs_config_given(t->keys, "ignore"))
            return LCS_FAIL_KEY(t->error, "keep", "keep names %s, which is left out; keep one key",
                                t->columns[place].title);
        t->columns[place].kept = true;
    }
    return lcs_pool_check(t->pool, t->error);
}

lcs_status lcs_judge_columns(lcs_judged_table *t, size_t *label) {
    lcs_frame *frame = t->frame;
    lcs_column_role *roles;
    lcs_notes unused = {0};
    lcs_status status = lcs_roles_given(frame, t->keys, &unused, &roles, label, t->error);
    lcs_notes_free(&unused);
    LCS_TRY(status);
    t->width = frame->width ? frame->width : frame->sparse ? 0 : frame->bare_count;
    t->columns = LCS_NEW(t->pool, lcs_judged_column, t->width);
    t->sample = lcs_sample_rows(frame, LCS_MIN(t->width, 2 * EDGE_COLUMNS), t->pool);
    name_columns(t);
    LCS_TRY(lcs_pool_check(t->pool, t->error));
    LCS_TRY(mark_kept(t, roles));
    bool codes_all = lcs_list_has(lcs_config_text(t->keys, "onehot"), "*");
    for (size_t j = 0; j < t->width; j++) {
        lcs_judged_column *c = &t->columns[j];
        const lcs_frame_column *own = frame->width ? &frame->columns[j] : NULL;
        lcs_column_role role = own ? roles[j] : LCS_COLUMN_NUMBER;
        c->place = own ? j : LCS_SIDES + j;
        bool few_words = own && !own->has_numbers && own->words.count <= LCS_FEW_LEVELS;
        if (j < EDGE_COLUMNS || j + EDGE_COLUMNS >= t->width || j == *label ||
            (own && own->type != LCS_FEATURE_NUMBER && !few_words))
            c->profile = lcs_profile_column(&t->sample, c->place);
        c->ids = lcs_profile_as_ids(&t->sample, c->place, &c->profile);
        LCS_TRY(lcs_pool_check(t->pool, t->error));
        if (own && role == LCS_COLUMN_NUMBER && codes_all && !own->has_numbers && j != *label)
            role = LCS_COLUMN_ONEHOT;
        /* The reader leaves out the strings and dates of ARFF. */
        if (own && role == LCS_COLUMN_NUMBER && own->declared && frame->origin && j != *label &&
            own->type > LCS_FEATURE_CATEGORY)
            role = LCS_COLUMN_IGNORED;
        c->kept |=
            role == LCS_COLUMN_ONEHOT || role == LCS_COLUMN_TEXT || (own && own->lists_words);
        c->kind = own && lcs_frame_is_void(frame, j) ? LCS_KIND_TAKEN
                  : role == LCS_COLUMN_NUMBER        ? judge(t, c)
                  : role == LCS_COLUMN_ONEHOT        ? LCS_KIND_CATEGORY
                  : role == LCS_COLUMN_TEXT          ? LCS_KIND_TEXT
                  : role == LCS_COLUMN_IGNORED       ? LCS_KIND_IGNORED
                                                     : LCS_KIND_TAKEN;
        c->listed = role != LCS_COLUMN_NUMBER ||
                    (own && own->declared && own->type == LCS_FEATURE_CATEGORY &&
                     c->kind == LCS_KIND_CATEGORY);
        c->is_named = role != LCS_COLUMN_NUMBER;
    }
    return LCS_OK;
}

/* Adds the columns of the kinds `from` up to `to` to the user's own list. */
static const char *extend_list(lcs_judged_table *t, const char *key, lcs_column_kind from,
                               lcs_column_kind to, const char *outcome) {
    static const char *const reasons[LCS_COLUMN_KINDS] = {
        [LCS_KIND_CODE] = "codes made of digits",
        [LCS_KIND_CATEGORY] = "words that repeat",
        [LCS_KIND_TEXT] = "free text",
        [LCS_KIND_EMPTY] = "empty",
        [LCS_KIND_SERIAL] = "a row number or an id",
        [LCS_KIND_NAMES] = "names that hardly repeat",
        [LCS_KIND_PARTS] = "an earlier split, which test_where would follow"};
    lcs_text list = {0}, reason = {0};
    lcs_text_add(&list, lcs_config_given(t->keys, key) ? lcs_config_text(t->keys, key) : "");
    for (lcs_column_kind kind = from; kind <= to; kind++) {
        size_t count = 0;
        LCS_EACH_COLUMN(c, t)
        if (c->kind == kind && !c->listed && count++ < NAMED_COLUMNS)
            lcs_text_printf(&reason, "%s%s", reason.length ? ", " : "", c->title);
        if (count > NAMED_COLUMNS)
            lcs_text_printf(&reason, " and %zu more", count - NAMED_COLUMNS);
        if (count > 0)
            lcs_text_printf(&reason, " (%s)", reasons[kind]);
    }
    LCS_EACH_COLUMN(c, t)
    if (c->kind >= from && c->kind <= to && !c->listed)
        lcs_list_add(&list, c->name);
    const char *value = lcs_text_keep(&list, t->pool), *why = lcs_text_keep(&reason, t->pool);
    if (value && why && *why)
        LCS_CHOOSE(t->findings, key, value, "%s: %s", outcome, why);
    return why ? why : "";
}

lcs_status lcs_judge_features(lcs_judged_table *t) {
    const char *why = extend_list(t, "ignore", LCS_KIND_EMPTY, LCS_KIND_PARTS,
                                  "left out, unless keep names them");
    extend_list(t, "onehot", LCS_KIND_CODE, LCS_KIND_CATEGORY, "taken as categories");
    extend_list(t, "text", LCS_KIND_TEXT, LCS_KIND_TEXT, "taken as counts of words");
    LCS_EACH_COLUMN(c, t)
    if (lcs_is_feature(c))
        return LCS_OK;
    if (!*why)
        return LCS_OK;
    return LCS_FAIL_AS(t->error, LCS_BAD_INPUT, "no_usable_feature", "keep",
                       "%s has no usable feature, but only %s; add columns that describe the rows, "
                       "or list in keep those that are features all the same",
                       t->frame->name, why);
}
