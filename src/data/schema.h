/* How the text of a file becomes features. A model keeps it, to read later files alike. */
#ifndef LCS_DATA_SCHEMA_H
#define LCS_DATA_SCHEMA_H

#include "data/names.h"

typedef enum {
    LCS_COLUMN_NUMBER,
    LCS_COLUMN_ONEHOT,
    LCS_COLUMN_LABEL,
    LCS_COLUMN_IGNORED
} lcs_column_role;

typedef struct {
    const char *name; /* empty where the file gives none */
    lcs_column_role role;
    lcs_names levels; /* of a one-hot column: a feature each */
} lcs_data_column;

typedef struct {
    size_t features;
    uint32_t first_index;     /* of LIBSVM text */
    lcs_data_column *columns; /* of CSV, all that the training file has; NULL for LIBSVM text */
    size_t column_count;
    char separator;
    char decimal_mark; /* as far as the training file shows it; else 0 */
    bool drops_incomplete;
    bool named; /* the training file has a header */
} lcs_schema;

static inline const char *lcs_column_role_name(lcs_column_role role) {
    static const char *const names[] = {"number", "onehot", "label", "ignored"};
    return names[role];
}

static inline size_t lcs_column_features(const lcs_data_column *column) {
    return column->role == LCS_COLUMN_ONEHOT ? column->levels.count
                                             : column->role == LCS_COLUMN_NUMBER;
}

#endif
