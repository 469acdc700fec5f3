#include "core/document.h"

#include <ctype.h>
#include <string.h>

static lcs_node **slot_of(lcs_node *map, const char *key) {
    lcs_node **slot = &map->first;
    while (*slot && strcmp((*slot)->key, key) != 0)
        slot = &(*slot)->next;
    return slot;
}

lcs_node *lcs_node_find(const lcs_node *map, const char *key) {
    return map->type == LCS_NODE_MAP ? *slot_of((lcs_node *)map, key) : NULL;
}

void lcs_node_put(lcs_node *map, lcs_node *node) {
    lcs_node **slot = slot_of(map, node->key);
    node->next = *slot ? (*slot)->next : NULL;
    map->count += !*slot;
    *slot = node;
}

void lcs_node_remove(lcs_node *map, const char *key) {
    lcs_node **slot = slot_of(map, key);
    if (*slot) {
        *slot = (*slot)->next;
        map->count--;
    }
}

lcs_status lcs_node_check_keys(const lcs_node *map, const char *const *keys, size_t count,
                               lcs_error *error) {
    for (const lcs_node *child = map->first; child; child = child->next) {
        size_t i = 0;
        while (i < count && strcmp(keys[i], child->key) != 0)
            i++;
        if (i == count)
            return lcs_node_blame(child, lcs_fail_unknown(error, "key", child->key, keys, count),
                                  error);
    }
    return LCS_OK;
}

static void write_scalar(const char *scalar, lcs_text *text) {
    bool plain = *scalar && strcmp(scalar, "-") != 0;
    for (const char *c = scalar; *c; c++)
        plain &= isalnum((unsigned char)*c) || strchr("_-+./", *c);
    if (plain)
        lcs_text_add(text, scalar);
    else
        lcs_text_add_quoted(text, scalar);
}

void lcs_node_write(const lcs_node *node, lcs_text *text) {
    if (node->type == LCS_NODE_SCALAR) {
        write_scalar(node->text, text);
        return;
    }
    bool map = node->type == LCS_NODE_MAP;
    lcs_text_add(text, map ? "{" : "[");
    for (const lcs_node *child = node->first; child; child = child->next) {
        if (map) {
            write_scalar(child->key, text);
            lcs_text_add(text, ": ");
        }
        lcs_node_write(child, text);
        lcs_text_add(text, child->next ? ", " : "");
    }
    lcs_text_add(text, map ? "}" : "]");
}

void lcs_node_locate(const lcs_node *node, lcs_error *error) {
    if (node->line)
        lcs_error_prefix(error, "%s:%zu: ", node->origin, node->line);
    else
        lcs_error_prefix(error, "%s: ", node->origin);
}
