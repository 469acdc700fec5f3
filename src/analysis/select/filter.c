#include "analysis/select/filter.h"

#include <string.h>

#include "analysis/select/condition.h"
#include "analysis/select/names.h"
#include "core/names.h"
#include "core/spec.h"

enum {
    SOURCES,
    LEARNERS,
    SEEDS,
    SHUFFLES,
    SIZES,
    AXES
};

static const char *const roles[AXES] = {"source", "learner", "seed", "shuffle", "size"};

typedef struct {
    const lcs_catalog *catalog;
    const lcs_entry_axis *entries[SEEDS];
    const char **names[SEEDS];
    const lcs_whole_axis *wholes[AXES];
    size_t count[AXES];
    bool *keep[AXES];
    lcs_pool *pool;
} sieve;

static bool *all_true(size_t count, lcs_pool *pool) {
    bool *flags = LCS_NEW(pool, bool, count);
    for (size_t i = 0; flags && i < count; i++)
        flags[i] = true;
    return flags;
}

static size_t count_true(const bool *flags, size_t count) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += flags[i];
    return found;
}

static lcs_status start_sieve(const lcs_catalog *catalog, lcs_pool *pool, sieve *s,
                              lcs_error *error) {
    *s = (sieve){.catalog = catalog,
                 .entries = {&catalog->sources, &catalog->learners},
                 .wholes = {[SEEDS] = &catalog->seeds, &catalog->shuffles, &catalog->sizes},
                 .pool = pool};
    for (int a = 0; a < AXES; a++) {
        s->count[a] = a < SEEDS ? s->entries[a]->count : s->wholes[a]->count;
        s->keep[a] = all_true(s->count[a], pool);
    }
    LCS_TRY(lcs_source_names(&catalog->sources, pool, &s->names[SOURCES], error));
    return lcs_short_names(&catalog->learners, NULL, pool, &s->names[LEARNERS], error);
}

bool lcs_key_is_size(const char *key) {
    return strcmp(key, "size") == 0 || strcmp(key, "sizes") == 0 || strcmp(key, "train_size") == 0;
}

/* The rest of `key` after "PREFIX.", or NULL. */
static const char *after_prefix(const char *key, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(key, prefix, length) == 0 && key[length] == '.' ? key + length + 1 : NULL;
}

/* Sets the error for an unknown key. The choices are `others`, and the keys of `count` axes. */
static void explain_key(const char *key, const char *const *others, size_t other_count,
                        const lcs_entry_axis *const *axes, size_t count, lcs_error *error) {
    lcs_pool pool = {0};
    lcs_names keys = {0};
    for (size_t i = 0; i < other_count; i++)
        lcs_names_add(&keys, lcs_span_of(others[i]), &pool);
    for (size_t a = 0; a < count; a++)
        for (size_t c = 0; c < axes[a]->coordinate_count; c++)
            lcs_names_add(&keys, lcs_span_of(axes[a]->coordinates[c].key), &pool);
    lcs_fail_unknown(error, "key", key, keys.name, keys.count);
    lcs_pool_free(&pool);
}

static lcs_status find_coordinate(const lcs_entry_axis *axis, const char *key,
                                  const lcs_coordinate **coordinate, lcs_error *error) {
    if ((*coordinate = lcs_axis_coordinate(axis, key)))
        return LCS_OK;
    explain_key(key, NULL, 0, &axis, 1, error);
    return LCS_BAD_INPUT;
}

static size_t first_given(const lcs_entry_axis *axis, const lcs_coordinate *coordinate) {
    size_t i = 0;
    while (i < axis->count && !lcs_coordinate_applies(coordinate, i))
        i++;
    return i;
}

/* A blank counts as a value only beside an entry of the same kind, as other kinds lack the key. */
static bool is_swept(const lcs_entry_axis *axis, const lcs_coordinate *coordinate) {
    size_t given = first_given(axis, coordinate);
    for (size_t i = 0; given < axis->count && i < axis->count; i++)
        if (!lcs_coordinate_same(coordinate, given, i) &&
            (lcs_coordinate_applies(coordinate, i) ||
             lcs_coordinate_same(axis->coordinates, given, i)))
            return true;
    return false;
}

static bool is_of_every_entry(const char *key) {
    return strcmp(key, "kind") == 0 || strcmp(key, "name") == 0;
}

lcs_status lcs_find_key(const lcs_catalog *catalog, const char *key, const lcs_entry_axis **axis,
                        const lcs_coordinate **coordinate, lcs_error *error) {
    const lcs_entry_axis *axes[] = {&catalog->sources, &catalog->learners};
    for (int a = 0; a < SEEDS; a++)
        if (after_prefix(key, roles[a]))
            return find_coordinate(*axis = axes[a], after_prefix(key, roles[a]), coordinate, error);
    const lcs_coordinate *of_source = lcs_axis_coordinate(axes[SOURCES], key),
                         *of_learner = lcs_axis_coordinate(axes[LEARNERS], key);
    /* A key such as scale is the sources' unless a learner gives it, and then the learners' unless
     * the sources differ in it. */
    if (of_source && of_learner && !is_of_every_entry(key)) {
        if (first_given(axes[LEARNERS], of_learner) == axes[LEARNERS]->count)
            of_learner = NULL;
        else if (!is_swept(axes[SOURCES], of_source))
            of_source = NULL;
    }
    if (of_source && of_learner)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "both sources and learners have %s; write source.%s or learner.%s", key,
                        key, key);
    if (of_source || of_learner)
        return find_coordinate(*axis = axes[of_learner ? LEARNERS : SOURCES], key, coordinate,
                               error);
    explain_key(key, roles, AXES, axes, SEEDS, error);
    return LCS_BAD_INPUT;
}

static bool mark_equal(const char *const *texts, size_t count, const char *text, bool *marked) {
    for (size_t i = 0; i < count; i++)
        marked[i] = strcmp(texts[i], text) == 0;
    return count_true(marked, count) > 0;
}

/* Also marks the entries of this block that bear the name of an earlier one. */
static bool mark_shared(const lcs_entry_axis *axis, const char *block, bool *marked) {
    const char *const *also_in = lcs_axis_also_in(axis);
    for (size_t i = 0; also_in && i < axis->count; i++)
        marked[i] |= lcs_list_has(also_in[i], block);
    return count_true(marked, axis->count) > 0;
}

/* Marks the entries with this block name or, if there are none, of this kind. */
static bool mark_block(const lcs_entry_axis *axis, const char *word, bool *marked) {
    if (!mark_equal(axis->coordinates[1].texts, axis->count, word, marked))
        mark_equal(axis->coordinates[0].texts, axis->count, word, marked);
    return *word && mark_shared(axis, word, marked);
}

static bool names_key(const char *key, size_t length, const lcs_condition *conditions,
                      size_t count) {
    for (size_t k = 0; k < count; k++)
        if (strlen(conditions[k].key) == length && strncmp(conditions[k].key, key, length) == 0)
            return true;
    return false;
}

/* `svm C=1e5` is the label `svm C=100000` typed another way, and then means that learner alone, not
 * also `svm C=100000 bias=none`. */
static lcs_status prefer_label(const sieve *s, int a, const char *kind,
                               const lcs_condition *conditions, size_t count, bool *marked,
                               lcs_error *error) {
    for (size_t k = 0; k < count; k++)
        if (conditions[k].relation[0] != '=' || conditions[k].item_count > 1 ||
            strstr(conditions[k].value, ".."))
            return LCS_OK;
    for (size_t i = 0; i < s->count[a]; i++) {
        char **words;
        size_t word_count;
        if (!marked[i])
            continue;
        LCS_TRY(lcs_spec_split(s->entries[a]->specs[i], s->pool, &words, &word_count, error));
        bool spelt_out = word_count > 0 && strcmp(words[0], kind) == 0;
        for (size_t w = 1; w < word_count; w++)
            spelt_out &= names_key(words[w], strcspn(words[w], "="), conditions, count);
        if (spelt_out) {
            memset(marked, 0, s->count[a] * sizeof(bool));
            marked[i] = true;
            break;
        }
    }
    return LCS_OK;
}

static lcs_status fail_pattern(const sieve *s, int a, const char *pattern, lcs_error *error) {
    lcs_fail_unknown(error, roles[a], pattern, s->names[a], s->count[a]);
    return LCS_BAD_INPUT;
}

static bool mark_whole_text(const sieve *s, int a, const char *text, bool *marked) {
    return mark_equal(s->entries[a]->specs, s->count[a], text, marked) ||
           (mark_equal(s->names[a], s->count[a], text, marked) &&
            mark_shared(s->entries[a], text, marked)) ||
           mark_block(s->entries[a], text, marked);
}

static lcs_status mark_pattern(const sieve *s, int a, const char *pattern, bool *marked,
                               lcs_error *error) {
    if (mark_whole_text(s, a, pattern, marked))
        return LCS_OK;
    char **words;
    size_t count;
    LCS_TRY(lcs_spec_split(pattern, s->pool, &words, &count, error));
    bool headed = count > 0 && mark_block(s->entries[a], words[0], marked);
    if (!headed && (count == 0 || !strpbrk(words[0], "<>=")))
        return fail_pattern(s, a, pattern, error);
    for (size_t i = 0; !headed && i < s->count[a]; i++)
        marked[i] = true;
    lcs_condition *conditions = LCS_NEW(s->pool, lcs_condition, count);
    LCS_TRY(lcs_pool_check(s->pool, error));
    for (size_t w = headed; w < count; w++) {
        lcs_condition *condition = &conditions[w - headed];
        const lcs_coordinate *coordinate;
        const char *unprefixed = after_prefix(words[w], roles[a]);
        LCS_TRY(lcs_condition_parse(unprefixed ? unprefixed : words[w], s->pool, condition, error));
        LCS_TRY(find_coordinate(s->entries[a], condition->key, &coordinate, error));
        LCS_TRY(lcs_condition_apply(condition, coordinate, s->count[a], marked, error));
    }
    if (!count_true(marked, s->count[a]))
        return fail_pattern(s, a, pattern, error);
    return headed ? prefer_label(s, a, words[0], conditions, count - 1, marked, error) : LCS_OK;
}

/* In `svm C=1,100,sgd` the first comma continues a pattern and the second starts one. */
static bool starts_pattern(const sieve *s, int a, const char *item, bool *scratch) {
    const char *head = lcs_pool_printf(s->pool, "%.*s", (int)strcspn(item, " "), item);
    return !head || mark_whole_text(s, a, item, scratch) ||
           mark_block(s->entries[a], head, scratch);
}

static lcs_status apply_patterns(sieve *s, int a, const lcs_condition *condition,
                                 lcs_error *error) {
    bool *any = LCS_NEW(s->pool, bool, s->count[a]), *marked = LCS_NEW(s->pool, bool, s->count[a]);
    LCS_TRY(lcs_pool_check(s->pool, error));
    if (strchr("<>", condition->relation[0]))
        return LCS_FAIL(error, LCS_BAD_INPUT, "%s takes = or !=", roles[a]);
    bool whole = mark_whole_text(s, a, condition->value, any);
    for (size_t k = 0; !whole && k < condition->item_count;) {
        const char *pattern = condition->items[k++];
        while (pattern && k < condition->item_count && strchr(pattern, '=') &&
               !starts_pattern(s, a, condition->items[k], marked))
            pattern = lcs_pool_printf(s->pool, "%s,%s", pattern, condition->items[k++]);
        if (!pattern)
            return lcs_out_of_memory(error);
        LCS_TRY(mark_pattern(s, a, pattern, marked, error));
        for (size_t i = 0; i < s->count[a]; i++)
            any[i] |= marked[i];
    }
    for (size_t i = 0; i < s->count[a]; i++)
        s->keep[a][i] &= any[i] != lcs_condition_negated(condition);
    return LCS_OK;
}

static lcs_status apply_whole(sieve *s, int a, const lcs_condition *condition, lcs_error *error) {
    lcs_coordinate coordinate = {.numbers = LCS_NEW(s->pool, double, s->count[a])};
    LCS_TRY(lcs_pool_check(s->pool, error));
    for (size_t i = 0; i < s->count[a]; i++)
        coordinate.numbers[i] = (double)s->wholes[a]->values[i];
    return lcs_condition_apply(condition, &coordinate, s->count[a], s->keep[a], error);
}

static lcs_status fail_unmet(const sieve *s, int a, const char *what, lcs_error *error) {
    lcs_text advice = {0};
    if (a < SEEDS)
        lcs_text_add_choices(&advice, "", s->names[a], s->count[a]);
    else
        lcs_text_printf(&advice, "Choose from %lld to %lld", (long long)s->wholes[a]->values[0],
                        (long long)s->wholes[a]->values[s->count[a] - 1]);
    lcs_error_set(error, "no %s %s. %s", roles[a], what, lcs_text_string(&advice));
    lcs_text_free(&advice);
    return LCS_BAD_INPUT;
}

/* BLOCK.KEY narrows that block and leaves the others as they are. */
static lcs_status apply_in_block(sieve *s, int a, const bool *inside,
                                 const lcs_condition *condition, lcs_error *error) {
    const lcs_coordinate *coordinate;
    LCS_TRY(find_coordinate(s->entries[a], strrchr(condition->key, '.') + 1, &coordinate, error));
    bool *passes = lcs_pool_copy(s->pool, inside, s->count[a], sizeof(bool));
    LCS_TRY(lcs_pool_check(s->pool, error));
    LCS_TRY(lcs_condition_apply(condition, coordinate, s->count[a], passes, error));
    if (!count_true(passes, s->count[a]))
        return fail_unmet(s, a, "of that block meets this", error);
    for (size_t i = 0; i < s->count[a]; i++)
        s->keep[a][i] &= passes[i] || !inside[i];
    return LCS_OK;
}

/* Both axes have keys such as `kind`, `name` and `scale`, but a value seldom stands on both. */
static int axis_holding_value(const sieve *s, const lcs_condition *condition, bool *scratch) {
    bool holds[SEEDS];
    for (int a = 0; a < SEEDS; a++) {
        const lcs_coordinate *coordinate = lcs_axis_coordinate(s->entries[a], condition->key);
        if (!coordinate || condition->item_count == 0)
            return AXES;
        holds[a] = coordinate->texts &&
                   (mark_equal(coordinate->texts, s->count[a], condition->value, scratch) ||
                    mark_equal(coordinate->texts, s->count[a], condition->items[0], scratch));
    }
    if (holds[SOURCES] != holds[LEARNERS])
        return holds[SOURCES] ? SOURCES : LEARNERS;
    return !holds[SOURCES] && is_of_every_entry(condition->key) ? LEARNERS : AXES;
}

/* An entry that several blocks give answers to whichever of their names is asked for. */
static lcs_status apply_name(sieve *s, int a, const lcs_condition *condition, lcs_error *error) {
    const char *const *also_in = lcs_axis_also_in(s->entries[a]);
    lcs_coordinate names = s->entries[a]->coordinates[1];
    names.texts = lcs_pool_copy(s->pool, names.texts, s->count[a], sizeof *names.texts);
    LCS_TRY(lcs_pool_check(s->pool, error));
    for (size_t i = 0; also_in && i < s->count[a]; i++)
        for (size_t k = 0; k < condition->item_count; k++)
            if (lcs_list_has(also_in[i], condition->items[k]))
                names.texts[i] = condition->items[k];
    return lcs_condition_apply(condition, &names, s->count[a], s->keep[a], error);
}

static lcs_status apply_keyed(sieve *s, const lcs_condition *condition, lcs_error *error) {
    const char *key = condition->key, *dot = strrchr(key, '.');
    bool *inside = LCS_NEW(s->pool, bool, LCS_MAX(s->count[SOURCES], s->count[LEARNERS]));
    const char *block = lcs_pool_printf(s->pool, "%.*s", dot ? (int)(dot - key) : 0, key);
    LCS_TRY(lcs_pool_check(s->pool, error));
    for (int a = 0; a < SEEDS; a++)
        if (!after_prefix(key, "source") && !after_prefix(key, "learner") &&
            mark_block(s->entries[a], block, inside))
            return apply_in_block(s, a, inside, condition, error);
    int holder = axis_holding_value(s, condition, inside);
    const lcs_entry_axis *axis = holder < SEEDS ? s->entries[holder] : NULL;
    const lcs_coordinate *coordinate;
    LCS_TRY(axis ? find_coordinate(axis, key, &coordinate, error)
                 : lcs_find_key(s->catalog, key, &axis, &coordinate, error));
    int a = axis == s->entries[SOURCES] ? SOURCES : LEARNERS;
    if (coordinate == &axis->coordinates[1])
        return apply_name(s, a, condition, error);
    return lcs_condition_apply(condition, coordinate, axis->count, s->keep[a], error);
}

static lcs_status apply(sieve *s, const char *text, lcs_error *error) {
    lcs_condition condition;
    LCS_TRY(lcs_condition_parse(text, s->pool, &condition, error));
    for (int a = 0; a < AXES; a++)
        if (a == SIZES ? lcs_key_is_size(condition.key) : strcmp(condition.key, roles[a]) == 0)
            return (a < SEEDS ? apply_patterns : apply_whole)(s, a, &condition, error);
    return apply_keyed(s, &condition, error);
}

static lcs_status pick(const sieve *s, int a, lcs_picks *picks, lcs_error *error) {
    *picks = (lcs_picks){.index = LCS_NEW(s->pool, size_t, s->count[a])};
    LCS_TRY(lcs_pool_check(s->pool, error));
    for (size_t i = 0; i < s->count[a]; i++)
        if (s->keep[a][i])
            picks->index[picks->count++] = i;
    if (picks->count > 0)
        return LCS_OK;
    return fail_unmet(s, a, "meets all the conditions at once", error);
}

lcs_status lcs_filter(const lcs_catalog *catalog, const char *const *conditions, size_t count,
                      lcs_pool *pool, lcs_selection *selection, lcs_error *error) {
    sieve s;
    LCS_TRY(start_sieve(catalog, pool, &s, error));
    for (size_t i = 0; i < count; i++) {
        lcs_status status = apply(&s, conditions[i], error);
        if (status != LCS_OK) {
            lcs_error_prefix(error, "--where %.200s: ", conditions[i]);
            return status;
        }
    }
    lcs_picks *picks[AXES] = {&selection->sources, &selection->learners, &selection->seeds,
                              &selection->shuffles, &selection->sizes};
    for (int a = 0; a < AXES; a++)
        LCS_TRY(pick(&s, a, picks[a], error));
    return LCS_OK;
}

lcs_status lcs_filter_learners(const lcs_catalog *catalog, const char *pattern, lcs_picks among,
                               lcs_pool *pool, lcs_picks *picks, lcs_error *error) {
    sieve s;
    bool *marked = LCS_NEW(pool, bool, catalog->learners.count);
    LCS_TRY(start_sieve(catalog, pool, &s, error));
    LCS_TRY(mark_pattern(&s, LEARNERS, pattern, marked, error));
    memset(s.keep[LEARNERS], 0, s.count[LEARNERS] * sizeof(bool));
    for (size_t i = 0; i < among.count; i++)
        s.keep[LEARNERS][among.index[i]] = marked[among.index[i]];
    if (count_true(s.keep[LEARNERS], s.count[LEARNERS]) > 0)
        return pick(&s, LEARNERS, picks, error);
    size_t first = 0;
    while (!marked[first])
        first++;
    return LCS_FAIL(error, LCS_BAD_INPUT, "'%.200s' means %.200s%s, which --where leaves out",
                    pattern, s.names[LEARNERS][first],
                    count_true(marked, s.count[LEARNERS]) > 1 ? " and others" : "");
}
