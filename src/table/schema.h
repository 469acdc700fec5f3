/* How the text of a file becomes features. A model keeps it, to read later files alike. */
#ifndef LCS_TABLE_SCHEMA_H
#define LCS_TABLE_SCHEMA_H

#include "core/json_fields.h"
#include "core/names.h"
#include "table/features.h"
#include "table/na.h"

/* Those of features come first, in the order of lcs_feature_type. */
typedef enum {
    LCS_COLUMN_NUMBER,
    LCS_COLUMN_ONEHOT,
    LCS_COLUMN_TIME,
    LCS_COLUMN_TEXT,
    LCS_COLUMN_LABEL,
    LCS_COLUMN_IGNORED,
    LCS_COLUMN_GROUP,
    LCS_COLUMN_WEIGHT
} lcs_column_role;

/* Headers that mark the label column, in the order of preference. */
#define LCS_LABEL_HEADERS "label", "class", "target"

typedef struct {
    const char *name; /* empty where the file gives none */
    size_t place;     /* in the training file, from 0 */
    lcs_column_role role;
    lcs_names levels;     /* of a category or a text; "" is the missing value */
    bool declared;        /* by a header */
    const char *notation; /* as in the frame */
    char likely_mark;     /* as in the frame: '.', ',' or 0 */
} lcs_data_column;

/* An item of the key `relabel`. */
typedef struct {
    const char *from, *to;
    bool test_only;
} lcs_renaming;

typedef struct {
    size_t features;
    uint32_t first_index;     /* of LIBSVM text */
    lcs_data_column *columns; /* all that a training table has; NULL for LIBSVM and bare arrays */
    size_t column_count;
    char separator;
    char decimal_mark; /* as far as the training file shows it; else 0 */
    bool named;        /* the training file has a header */
    bool exact_labels; /* a file declares labels that look alike, such as a and A */
    /* A model does not save these two. */
    bool open_ended; /* the rows alone say how many features there are */
    bool numeric_targets;

    lcs_missing_rule missing;
    lcs_na na;
    lcs_renaming *renamings;
    size_t renaming_count;
} lcs_schema;

static inline bool lcs_column_is_feature(const lcs_data_column *column) {
    return column->role <= LCS_COLUMN_TEXT;
}

static inline bool lcs_column_is_numeric(const lcs_schema *schema, const lcs_data_column *column) {
    return column->role == LCS_COLUMN_NUMBER || column->role == LCS_COLUMN_WEIGHT ||
           (column->role == LCS_COLUMN_LABEL && schema->numeric_targets);
}

/* Check the pool afterwards. */
lcs_features lcs_schema_features(const lcs_schema *schema, lcs_pool *pool);

/* As keys of an open JSON object. With `trained`, which describes the schema's features, only the
 * levels that it marks are listed, and no texts. */
void lcs_schema_write(const lcs_schema *schema, const lcs_feature *trained, lcs_text *json);
lcs_status lcs_schema_read(const lcs_json_reader *reader, const lcs_json *root, lcs_schema *schema);

/* A list of different texts, composed as a file's are. */
lcs_status lcs_json_get_names(const lcs_json_reader *reader, const lcs_json *object,
                              const char *key, lcs_names *names);
bool lcs_has_accents(const char *name);

#endif
