/* A scalar, a range or a list of either, as the values that it stands for. */
#ifndef LCS_SWEEP_VALUES_H
#define LCS_SWEEP_VALUES_H

#include "core/document.h"
#include "core/param.h"

typedef struct {
    /* `node` is the scalar or the range that `text` comes from. */
    lcs_status (*take)(void *context, const char *text, const lcs_node *node, lcs_error *error);
    void *context;
} lcs_value_sink;

/* Counts the values without making them. There is at least one. */
lcs_status lcs_values_count(const lcs_node *node, const lcs_param *param, double *count,
                            lcs_error *error);

/* Call lcs_values_count first. A geometric range of whole numbers is rounded. */
lcs_status lcs_values_expand(const lcs_node *node, const lcs_param *param, lcs_value_sink sink,
                             lcs_error *error);

#endif
