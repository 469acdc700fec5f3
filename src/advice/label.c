/* The keys `label` and `task`. */
#include "advice/findings.h"
#include "advice/table.h"
#include "task/task.h"

enum {
    MOST_CLASSES = 30, /* of a column that is taken as the label for its name or place */
    MANY_COLUMNS = 8
};

static const char *const class_words[] = {
    "label",   "class",   "target",    "outcome", "survived",  "diagnosis", "churn",
    "churned", "default", "defaulted", "species", "response",  "result",    "fraud",
    "spam",    "failed",  "died",      "death",   "attrition", "exited",    NULL};
static const char *const amount_words[] = {"price",   "cost",     "charges", "salary",
                                           "sales",   "yield",    "target",  "label",
                                           "outcome", "response", NULL};

static bool is_usable(const lcs_judged_table *t, const lcs_judged_column *c) {
    return c->kind >= LCS_KIND_NUMBER && c->kind <= LCS_KIND_CATEGORY && !c->is_named &&
           2 * c->profile.filled > t->sample.count;
}

/* Classes have several rows each. Many that are numbers count up from 0 or 1, and none of them is
 * rare, unlike the tails of an age or a price. */
static bool is_measured(const lcs_profile *p) {
    if (p->numbers < p->filled || p->levels <= 2)
        return false;
    size_t rare = 0;
    for (size_t i = 0; i < p->filled; i = lcs_level_end(p, i))
        rare += 5 * (lcs_level_end(p, i) - i) * p->levels < p->filled;
    double least = p->sorted[0].value, most = p->sorted[p->filled - 1].value;
    bool counts_up = least >= 0 && least <= 1 && most < 1.25 * (double)p->levels;
    return (p->levels > 10) + (2 * p->levels > p->filled) + !p->whole >= 2 ||
           (p->levels > 20 && (!counts_up || 10 * rare > p->levels));
}

static bool has_classes(const lcs_judged_table *t, const lcs_judged_column *c) {
    const lcs_profile *p = &c->profile;
    return is_usable(t, c) && p->levels >= 2 && !is_measured(p) && !c->has_strays &&
           (p->levels <= MOST_CLASSES || c->kind == LCS_KIND_CATEGORY);
}

typedef bool column_test(const lcs_judged_table *t, const lcs_judged_column *c);

static bool is_headed(const lcs_judged_table *t, const lcs_judged_column *c) {
    return is_usable(t, c) && lcs_span_is_among(lcs_span_of(t->frame->columns[c->place].name),
                                                LCS_CHOICES(LCS_LABEL_HEADERS));
}

static bool is_named_class(const lcs_judged_table *t, const lcs_judged_column *c) {
    return has_classes(t, c) && lcs_name_has_word(c->name, class_words);
}

/* Small whole numbers, such as a count of bedrooms, are far oftener features than classes. */
static bool is_plainly_class(const lcs_judged_table *t, const lcs_judged_column *c) {
    return has_classes(t, c) && (c->profile.levels == 2 || c->kind == LCS_KIND_CATEGORY ||
                                 (c == t->columns && t->width > MANY_COLUMNS));
}

/* How many columns pass, and the last that does. */
static size_t count_passing(lcs_judged_table *t, column_test *test, lcs_judged_column **last) {
    size_t count = 0;
    LCS_EACH_COLUMN(c, t) {
        if (test(t, c)) {
            count++;
            *last = c;
        }
    }
    return count;
}

static lcs_status fail_on_rivals(lcs_judged_table *t, column_test *test,
                                 const lcs_judged_column *also) {
    lcs_text names = {0};
    lcs_listing rivals = lcs_listing_start(&names);
    LCS_EACH_COLUMN(c, t)
    if (test(t, c) && c != also && lcs_listing_next(&rivals))
        lcs_text_add(&names, c->title);
    lcs_listing_end(&rivals);
    const char *list = lcs_text_keep(&names, t->pool);
    return LCS_FAIL_AS(t->error, LCS_BAD_INPUT, "label_unclear", "label",
                       "%s: the label could be %s or %s; set label to the column that is to be "
                       "predicted",
                       t->frame->name, list ? list : "", also->title);
}

static double quantile(const lcs_profile *p, double share) {
    return p->sorted[(size_t)(share * (double)p->numbers)].value;
}

/* A name for each row, then only numbers, and the last column is like the others. */
static bool looks_transposed(lcs_judged_table *t) {
    const lcs_profile *names = &t->columns[0].profile, *last = &t->columns[t->width - 1].profile;
    if (t->width < 6 || names->numbers > 0 || 10 * names->levels < 9 * t->sample.count ||
        last->levels <= 3 || last->numbers < MANY_COLUMNS)
        return false;
    size_t compared = 0, alike = 0;
    double low = quantile(last, 0.1), high = quantile(last, 0.9);
    LCS_EACH_COLUMN(c, t) {
        const lcs_profile *p = &c->profile;
        if (c == t->columns || !p->cells)
            continue;
        if (2 * p->numbers <= p->filled)
            return false;
        compared++;
        alike += fabs(quantile(p, 0.1) - low) + fabs(quantile(p, 0.9) - high) <= high - low &&
                 2 * LCS_MIN(p->levels, last->levels) > LCS_MAX(p->levels, last->levels);
    }
    return 5 * alike >= 4 * compared;
}

/* A sample may miss a rare class, and a few rows may be of one class by chance. */
static bool is_constant(const lcs_judged_table *t, const lcs_judged_column *c) {
    const lcs_frame_column *own = &t->frame->columns[c->place];
    return c->profile.levels == 1 && c->profile.filled > MOST_CLASSES &&
           (t->sample.count == t->frame->cells.rows ||
            (!own->has_numbers && own->words.count == 1));
}

/* Leaves `chosen` alone if no column could be the label. */
static lcs_status choose_label(lcs_judged_table *t, lcs_judged_column **chosen, const char **why) {
    lcs_judged_column *last = NULL, *other = NULL;
    if (count_passing(t, is_usable, &last) == 0)
        return LCS_OK;
    *chosen = last;
    *why = last == t->columns + t->width - 1 ? "the last column" : "the last that could be one";
    if (lcs_name_has_word(last->name, has_classes(t, last) ? class_words : amount_words))
        return LCS_OK;
    if (is_constant(t, last))
        return LCS_FAIL_AS(t->error, LCS_BAD_INPUT, "label_unclear", "label",
                           "%s: %s stands where the label would, but holds one value only; set "
                           "label to the column that is to be predicted",
                           t->frame->name, last->title);
    if (looks_transposed(t))
        return LCS_FAIL_AS(t->error, LCS_BAD_INPUT, "table_transposed", "label",
                           "%s looks transposed: each row has a name, and no column differs from "
                           "the others as a label would. Save it with a row for each sample and a "
                           "column for the label; or, if it is as it should be, set label",
                           t->frame->name);
    size_t named = count_passing(t, is_named_class, &other);
    if (named > 1)
        return fail_on_rivals(t, is_named_class, last);
    /* A name is weak evidence, and outweighs the last place only with as few classes. */
    if (named == 1 && (!has_classes(t, last) || other->profile.levels <= last->profile.levels)) {
        *chosen = other;
        *why = "which its name and its few values mark as the outcome";
        return LCS_OK;
    }
    size_t rivals = is_measured(&last->profile) ? count_passing(t, is_plainly_class, &other) : 0;
    if (rivals == 0 || lcs_config_is(t->keys, "task", lcs_regression.name))
        return LCS_OK;
    bool may_be_score =
        t->frame->named && other->kind == LCS_KIND_NUMBER && other->profile.levels > 2;
    if (rivals > 1 || may_be_score || t->width <= MANY_COLUMNS ||
        other > t->columns + lcs_is_unfit(t->columns))
        return fail_on_rivals(t, is_plainly_class, last);
    *chosen = other;
    *why = "the first column, and the only one with classes";
    return LCS_OK;
}

static lcs_profile without_words(const lcs_judged_table *t, const lcs_profile *p) {
    double *cells = LCS_NEW(t->pool, double, t->sample.count);
    for (size_t i = 0; cells && i < t->sample.count; i++)
        cells[i] = lcs_cell_is_word(p->cells[i]) ? NAN : p->cells[i];
    return lcs_profile_cells(cells, t->sample.count, t->pool);
}

lcs_status lcs_judge_label(lcs_judged_table *t, size_t label) {
    lcs_judged_column *column = label < t->frame->width ? &t->columns[label] : NULL, *other = NULL;
    const char *why = column && !lcs_config_given(t->keys, "label") ? "by its name" : NULL;
    if (column && !lcs_config_given(t->keys, "label") && count_passing(t, is_headed, &other) > 1)
        return fail_on_rivals(t, is_headed, other);
    if (label == LCS_ABSENT)
        LCS_TRY(choose_label(t, &column, &why));
    /* The reader takes the last column, and says what is wrong with it. */
    for (size_t c = t->frame->width; label == LCS_ABSENT && !column && c-- > 0;)
        column =
            t->columns[c].kind != LCS_KIND_TAKEN && !t->columns[c].is_named ? &t->columns[c] : NULL;
    if (why)
        LCS_CHOOSE(t->findings, "label", column->name,
                   "the label is %s, %s, unless label names another", column->title, why);
    bool has_class_key = lcs_config_given(t->keys, "positive") ||
                         lcs_config_given(t->keys, "relabel") ||
                         lcs_config_flag(t->keys, "many_classes");
    if (column) {
        column->kind = LCS_KIND_TAKEN;
        /* Words among measurements mark gaps, but among classes they are more classes. */
        t->label = column->has_strays ? without_words(t, &column->profile) : column->profile;
        column->has_strays = column->has_strays && is_measured(&t->label) && !has_class_key &&
                             !lcs_config_is(t->keys, "task", lcs_classification.name);
        t->label = column->has_strays ? t->label : column->profile;
        t->label_column = column;
    } else if (label != LCS_ABSENT) {
        t->label = lcs_profile_column(&t->sample, label);
    }
    bool is_declared = column && t->frame->columns[column->place].lists_words;
    t->is_regression = lcs_config_is(t->keys, "task", lcs_regression.name);
    if (lcs_key_is_auto(t->keys, "task") && !has_class_key && !is_declared &&
        is_measured(&t->label)) {
        t->is_regression = true;
        LCS_CHOOSE(t->findings, "task", lcs_regression.name,
                   "the labels are measurements, so they are predicted as numbers; many_classes "
                   "would make a class of each");
    }
    return lcs_pool_check(t->pool, t->error);
}
