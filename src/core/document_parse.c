/* Builds the tree from libyaml's events, so that limits apply before memory is spent. */
#include "core/document.h"
#include "core/file.h"

#include <string.h>
#include <yaml.h>

enum {
    MAX_DEPTH = 32,
    MAX_ANCHORS = 1000,
    MAX_ALIASED_NODES = 100000
};

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *origin;
    lcs_pool *pool;
    lcs_error *error;
    struct {
        const char *name;
        const lcs_node *node;
    } anchors[MAX_ANCHORS];
    size_t anchor_count, aliased_nodes;
} builder;

static lcs_status advance(builder *b) {
    yaml_event_delete(&b->event);
    if (yaml_parser_parse(&b->parser, &b->event))
        return LCS_OK;
    if (b->parser.error == YAML_MEMORY_ERROR)
        return lcs_out_of_memory(b->error);
    if (b->parser.error == YAML_READER_ERROR)
        return LCS_FAIL(b->error, LCS_BAD_INPUT,
                        "%s: this is not text (%s at byte %zu); save it as YAML in UTF-8",
                        b->origin, b->parser.problem, b->parser.problem_offset);
    return LCS_FAIL(b->error, LCS_BAD_INPUT,
                    "%s:%zu: bad YAML: %s. Indent with spaces, put a space after each colon, and "
                    "close every bracket and quote",
                    b->origin, b->parser.problem_mark.line + 1, b->parser.problem);
}

static lcs_status check_depth(const builder *b, const lcs_node *node, int depth) {
    if (depth > MAX_DEPTH)
        return LCS_FAIL_AT(node, b->error, "nested more than %d deep; flatten it", MAX_DEPTH);
    return LCS_OK;
}

static lcs_status copy_children(builder *b, lcs_node *node, int depth) {
    LCS_TRY(check_depth(b, node, depth));
    for (lcs_node **child = &node->first; *child; child = &(*child)->next) {
        if (++b->aliased_nodes > MAX_ALIASED_NODES)
            return LCS_FAIL_AT(node, b->error, "aliases expand to more than %d values; use fewer",
                               MAX_ALIASED_NODES);
        lcs_node *copy = lcs_pool_copy(b->pool, *child, 1, sizeof *copy);
        LCS_TRY(lcs_pool_check(b->pool, b->error));
        *child = copy;
        LCS_TRY(copy_children(b, copy, depth + 1));
    }
    return LCS_OK;
}

static lcs_status expand_alias(builder *b, lcs_node *node, int depth) {
    const char *name = (const char *)b->event.data.alias.anchor;
    for (size_t i = b->anchor_count; i-- > 0;) {
        const lcs_node *target = b->anchors[i].node;
        if (strcmp(b->anchors[i].name, name) == 0) {
            node->type = target->type;
            node->text = target->text;
            node->first = target->first;
            node->count = target->count;
            return copy_children(b, node, depth);
        }
    }
    return LCS_FAIL_AT(node, b->error, "*%s has no anchor; define &%s before it", name, name);
}

static lcs_status build(builder *b, int depth, lcs_node **built);

static lcs_status build_list(builder *b, lcs_node *list, int depth) {
    for (lcs_node **tail = &list->first;; tail = &(*tail)->next, list->count++) {
        LCS_TRY(advance(b));
        if (b->event.type == YAML_SEQUENCE_END_EVENT)
            return LCS_OK;
        LCS_TRY(build(b, depth + 1, tail));
    }
}

/* YAML's `<<: *base`: keys written in the map itself win. */
static lcs_status merge_base(builder *b, lcs_node *map) {
    const lcs_node *base = lcs_node_find(map, "<<");
    if (!base)
        return LCS_OK;
    if (base->type != LCS_NODE_MAP)
        return LCS_FAIL_AT(base, b->error, "<< takes one map, as in '<<: *base'");
    lcs_node_remove(map, "<<");
    for (const lcs_node *child = base->first; child; child = child->next) {
        lcs_node *copy = lcs_pool_copy(b->pool, child, 1, sizeof *copy);
        LCS_TRY(lcs_pool_check(b->pool, b->error));
        if (!lcs_node_find(map, child->key))
            lcs_node_put(map, copy);
    }
    return LCS_OK;
}

static lcs_status build_map(builder *b, lcs_node *map, int depth) {
    enum {
        MAX_KEYS = 1000
    };
    for (;;) {
        LCS_TRY(advance(b));
        if (b->event.type == YAML_MAPPING_END_EVENT)
            return merge_base(b, map);
        lcs_node *key, *value;
        LCS_TRY(build(b, depth + 1, &key));
        if (key->type != LCS_NODE_SCALAR)
            return LCS_FAIL_AT(key, b->error, "a key must be a plain word");
        if (lcs_node_find(map, key->text))
            return LCS_FAIL_AT(key, b->error, "%.200s stands twice; keep one, or list both values",
                               key->text);
        if (map->count == MAX_KEYS)
            return LCS_FAIL_AT(key, b->error, "more than %d keys in one map; use fewer", MAX_KEYS);
        LCS_TRY(advance(b));
        LCS_TRY(build(b, depth + 1, &value));
        value->key = key->text;
        value->line = key->line;
        lcs_node_put(map, value);
    }
}

static lcs_status build(builder *b, int depth, lcs_node **built) {
    lcs_node *node = *built = LCS_NEW(b->pool, lcs_node, 1);
    LCS_TRY(lcs_pool_check(b->pool, b->error));
    *node = (lcs_node){.origin = b->origin, .line = b->event.start_mark.line + 1};
    LCS_TRY(check_depth(b, node, depth));
    if (b->event.type == YAML_ALIAS_EVENT)
        return expand_alias(b, node, depth);

    bool scalar = b->event.type == YAML_SCALAR_EVENT;
    bool list = b->event.type == YAML_SEQUENCE_START_EVENT;
    const yaml_char_t *written = scalar ? b->event.data.scalar.anchor
                                 : list ? b->event.data.sequence_start.anchor
                                        : b->event.data.mapping_start.anchor;
    const char *anchor = written ? lcs_pool_string(b->pool, (const char *)written) : NULL;
    node->type = scalar ? LCS_NODE_SCALAR : list ? LCS_NODE_LIST : LCS_NODE_MAP;
    if (scalar)
        node->text = lcs_pool_string(b->pool, (const char *)b->event.data.scalar.value);
    else
        LCS_TRY(list ? build_list(b, node, depth) : build_map(b, node, depth));

    if (anchor && b->anchor_count == MAX_ANCHORS)
        return LCS_FAIL_AT(node, b->error, "more than %d anchors; use fewer", MAX_ANCHORS);
    if (anchor) {
        b->anchors[b->anchor_count].name = anchor;
        b->anchors[b->anchor_count++].node = node;
    }
    return lcs_pool_check(b->pool, b->error);
}

static lcs_status build_only_document(builder *b, lcs_node **root) {
    LCS_TRY(advance(b)); /* the stream starts */
    LCS_TRY(advance(b));
    if (b->event.type != YAML_DOCUMENT_START_EVENT)
        return LCS_FAIL(b->error, LCS_BAD_INPUT, "%s: it is empty", b->origin);
    LCS_TRY(advance(b));
    LCS_TRY(build(b, 0, root));
    LCS_TRY(advance(b)); /* the document ends */
    LCS_TRY(advance(b));
    if (b->event.type != YAML_STREAM_END_EVENT)
        return LCS_FAIL(b->error, LCS_BAD_INPUT,
                        "%s:%zu: a second YAML document starts; give it a file of its own",
                        b->origin, b->event.start_mark.line + 1);
    return LCS_OK;
}

lcs_status lcs_document_parse(const char *text, size_t length, const char *origin, lcs_pool *pool,
                              lcs_node **root, lcs_error *error) {
    builder b = {.origin = lcs_pool_string(pool, origin), .pool = pool, .error = error};
    if (!b.origin || !yaml_parser_initialize(&b.parser))
        return lcs_out_of_memory(error);
    yaml_parser_set_input_string(&b.parser, (const unsigned char *)text, length);
    lcs_status status = build_only_document(&b, root);
    yaml_event_delete(&b.event);
    yaml_parser_delete(&b.parser);
    return status;
}

lcs_status lcs_document_read(const char *path, size_t max_bytes, lcs_pool *pool, lcs_node **root,
                             lcs_error *error) {
    lcs_text text = {0};
    lcs_status status = lcs_file_read(path, max_bytes, &text, error);
    if (status == LCS_OK)
        status = lcs_document_parse(lcs_text_string(&text), text.length, path, pool, root, error);
    lcs_text_free(&text);
    return status;
}
