#include "sweep/override.h"

#include <string.h>

#include "core/names.h"
#include "learner/registry.h"
#include "learner/tuning/tuned.h"
#include "step/step.h"
#include "sweep/blocks.h"

const char *const lcs_sweep_keys[] = {"sources", "learners", "sizes",
                                      "seeds",   "shuffles", "record"};

static const lcs_side *const sides[] = {&lcs_source_side, &lcs_learner_side};

typedef struct {
    lcs_node *root;
    const char *scope; /* what stands before the dot, or NULL */
    lcs_node *value;   /* with its key */
    lcs_pool *pool;
} override;

static void forget_lines(lcs_node *node) {
    node->line = 0;
    for (lcs_node *child = node->first; child; child = child->next)
        forget_lines(child);
}

/* The dot before the key. That of a learner's map, as in forest.params.max_depth, is the key's. */
static char *scope_end(char *setting) {
    char *dot = strrchr(setting, '.');
    size_t count;
    const lcs_kind *const *kinds = lcs_learner_kinds(&count);
    char *earlier = dot ? memrchr(setting, '.', (size_t)(dot - setting)) : NULL;
    for (size_t k = 0; dot && k < count; k++)
        if (lcs_kind_map_entry(kinds[k], earlier ? earlier + 1 : setting))
            return earlier;
    return dot;
}

static lcs_status parse_setting(const char *setting, override *o, lcs_error *error) {
    const char *origin = lcs_pool_printf(o->pool, "--set %s", setting);
    char *text = lcs_pool_string(o->pool, setting);
    o->value = LCS_NEW(o->pool, lcs_node, 1);
    LCS_TRY(lcs_pool_check(o->pool, error));
    char *key = strsep(&text, "="), *dot = scope_end(key);
    *o->value = (lcs_node){.text = text, .origin = origin};
    if (!text)
        return LCS_FAIL_AT(o->value, error, "write KEY=VALUE, as in --set n=400");
    if (*text == '[' || *text == '{')
        LCS_TRY(lcs_document_parse(text, strlen(text), origin, o->pool, &o->value, error));
    forget_lines(o->value);
    if (dot) {
        *dot = '\0';
        o->scope = key;
    }
    o->value->key = dot ? dot + 1 : key;
    return LCS_OK;
}

static lcs_node *first_block(const override *o, const lcs_side *side) {
    return lcs_node_find(o->root, side->section)->first;
}

static bool in_scope(const override *o, const lcs_side *side, const lcs_node *block) {
    return !o->scope || strcmp(o->scope, side->role) == 0 || lcs_block_answers_to(block, o->scope);
}

static bool takes_key(const override *o, const lcs_side *side, const lcs_node *block) {
    static const char *const tuning_keys[] = {LCS_TUNING_KEYS};
    const lcs_kind *kind = lcs_block_kind(block, side);
    bool takes = lcs_kind_param(kind, o->value->key) || lcs_kind_map_entry(kind, o->value->key) ||
                 (kind->map_key && strcmp(kind->map_key, o->value->key) == 0);
    /* These go only to a block that is named, or that is tuned already. */
    for (size_t k = 0; side == &lcs_learner_side && k < LCS_LENGTH(tuning_keys); k++)
        takes |= strcmp(o->value->key, tuning_keys[k]) == 0 &&
                 (lcs_node_find(block, "tune") || o->scope);
    return takes && in_scope(o, side, block);
}

/* How many blocks take the key, and how many of those have it written. */
static size_t count_takers(const override *o, const lcs_side *side, size_t *written) {
    size_t takers = *written = 0;
    for (const lcs_node *block = first_block(o, side); block; block = block->next) {
        takers += takes_key(o, side, block);
        *written += takes_key(o, side, block) && lcs_node_find(block, o->value->key);
    }
    return takers;
}

static lcs_status apply(const override *o, const lcs_side *side, lcs_error *error) {
    size_t written;
    count_takers(o, side, &written);
    for (lcs_node *block = first_block(o, side); block; block = block->next) {
        if (!takes_key(o, side, block))
            continue;
        const lcs_kind *kind = lcs_block_kind(block, side);
        const lcs_param *own = lcs_kind_param(kind, o->value->key);
        if (own && own->spells && !lcs_node_find(block, o->value->key)) {
            /* `--set C=1` means the blocks written with C, not also the lambda of an sgd. */
            if (written)
                continue;
            for (const lcs_param *param = kind->params; param->name; param++)
                if (param->spells)
                    lcs_node_remove(block, param->name);
        }
        lcs_node *copy = lcs_pool_copy(o->pool, o->value, 1, sizeof *copy);
        LCS_TRY(lcs_pool_check(o->pool, error));
        lcs_node_put(block, copy);
    }
    return LCS_OK;
}

static lcs_status fail_unmatched(const override *o, lcs_error *error) {
    lcs_names keys = {0}, scopes = {0};
    for (size_t i = 0; !o->scope && i < LCS_LENGTH(lcs_sweep_keys); i++)
        lcs_names_add(&keys, lcs_span_of(lcs_sweep_keys[i]), o->pool);
    for (size_t s = 0; s < LCS_LENGTH(sides); s++) {
        lcs_names_add(&scopes, lcs_span_of(sides[s]->role), o->pool);
        for (const lcs_node *block = first_block(o, sides[s]); block; block = block->next) {
            lcs_names_add(&scopes, lcs_span_of(lcs_block_title(block)), o->pool);
            const lcs_param *param = lcs_block_kind(block, sides[s])->params;
            for (; in_scope(o, sides[s], block) && param->name; param++)
                lcs_names_add(&keys, lcs_span_of(param->name), o->pool);
        }
    }
    lcs_status status = keys.count || !o->scope
                            ? lcs_fail_unknown(error, "key", o->value->key, keys.name, keys.count)
                            : lcs_fail_unknown(error, "name", o->scope, scopes.name, scopes.count);
    return lcs_node_blame(o->value, status, error);
}

static bool is_of_step(const char *key) {
    size_t count;
    const lcs_step *const *steps = lcs_steps(&count);
    for (size_t k = 0; k < count; k++)
        if (steps[k]->key.name && strcmp(steps[k]->key.name, key) == 0)
            return true;
    return false;
}

lcs_status lcs_sweep_override(lcs_node *root, const char *setting, lcs_pool *pool,
                              lcs_error *error) {
    override o = {.root = root, .pool = pool};
    LCS_TRY(parse_setting(setting, &o, error));
    const char *key = o.value->key;
    for (size_t i = 0; !o.scope && i < LCS_LENGTH(lcs_sweep_keys); i++) {
        if (strcmp(lcs_sweep_keys[i], key) == 0) {
            lcs_node_put(root, o.value);
            return LCS_OK;
        }
    }
    size_t in_sources, sources = count_takers(&o, &lcs_source_side, &in_sources);
    size_t in_learners, learners = count_takers(&o, &lcs_learner_side, &in_learners);
    /* A step's key that a source has too is the sources' unless a learner has it written, and then
     * the learners' unless a source has. */
    if (sources && learners && is_of_step(key)) {
        if (!in_learners)
            learners = 0;
        else if (!in_sources)
            sources = 0;
    }
    if (sources && learners)
        return LCS_FAIL_AT(o.value, error,
                           "sources and learners both have %s; write source.%s or learner.%s", key,
                           key, key);
    if (!sources && !learners)
        return fail_unmatched(&o, error);
    return apply(&o, sources ? &lcs_source_side : &lcs_learner_side, error);
}
