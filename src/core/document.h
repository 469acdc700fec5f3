/* A YAML (or JSON) document as a tree that remembers its lines. */
#ifndef LCS_CORE_DOCUMENT_H
#define LCS_CORE_DOCUMENT_H

#include "core/text.h"

typedef enum {
    LCS_NODE_SCALAR,
    LCS_NODE_LIST,
    LCS_NODE_MAP
} lcs_node_type;

typedef struct lcs_node {
    lcs_node_type type;
    const char *key;               /* inside a map */
    const char *text;              /* of a scalar */
    struct lcs_node *first, *next; /* children, in the order written */
    size_t count;
    const char *origin; /* a file's name, or the option that supplied the node */
    size_t line;        /* from 1; 0 where there is none */
} lcs_node;

/* Aliases and `<<` merges are expanded, within limits on depth and on the nodes they add. */
lcs_status lcs_document_parse(const char *text, size_t length, const char *origin, lcs_pool *pool,
                              lcs_node **root, lcs_error *error);
lcs_status lcs_document_read(const char *path, size_t max_bytes, lcs_pool *pool, lcs_node **root,
                             lcs_error *error);

/* NULL if `map` is no map or lacks the key. */
lcs_node *lcs_node_find(const lcs_node *map, const char *key);

/* Adds `node` under its key, in the place of a child that has the same one. */
void lcs_node_put(lcs_node *map, lcs_node *node);
void lcs_node_remove(lcs_node *map, const char *key);

/* Fails on the first key of `map` that is not among `keys`. */
lcs_status lcs_node_check_keys(const lcs_node *map, const char *const *keys, size_t count,
                               lcs_error *error);

/* Adds the node in YAML's flow style. */
void lcs_node_write(const lcs_node *node, lcs_text *text);

/* Puts the node's file and line in front of the message. */
void lcs_node_locate(const lcs_node *node, lcs_error *error);

#define LCS_FAIL_AT(node, error, ...)                                                              \
    (lcs_error_set(error, __VA_ARGS__), lcs_node_locate(node, error), LCS_BAD_INPUT)

static inline lcs_status lcs_node_blame(const lcs_node *node, lcs_status status, lcs_error *error) {
    if (status == LCS_BAD_INPUT)
        lcs_node_locate(node, error);
    return status;
}

#endif
