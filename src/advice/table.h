/* A table while its keys are being resolved. Only this folder needs it. */
#ifndef LCS_ADVICE_TABLE_H
#define LCS_ADVICE_TABLE_H

#include "advice/sample.h"
#include "core/note.h"
#include "core/param.h"

enum {
    LCS_FEW_LEVELS = 12 /* so few values may be categories, whatever they look like */
};

typedef enum {
    LCS_KIND_TAKEN, /* it has a role other than a feature's, or there is no such column */
    LCS_KIND_NUMBER,
    LCS_KIND_CODE, /* digits that name a category */
    LCS_KIND_CATEGORY,
    LCS_KIND_TIME,
    LCS_KIND_TEXT,
    /* The rest are left out. */
    LCS_KIND_IGNORED, /* by a key or the format */
    LCS_KIND_EMPTY,
    LCS_KIND_SERIAL,
    LCS_KIND_NAMES,
    LCS_KIND_PARTS, /* such as train and test */
    LCS_COLUMN_KINDS
} lcs_column_kind;

typedef struct {
    const char *name;  /* by which a key can find it */
    const char *title; /* for people */
    size_t place;      /* in the frame */
    lcs_column_kind kind;
    bool kept;           /* it is a feature, whatever it looks like */
    bool is_named;       /* by a key that gives it a role */
    bool listed;         /* the reader needs no key to know */
    bool has_strays;     /* a few words stand among its numbers */
    lcs_profile profile; /* without cells in the middle of a wide table */
    lcs_profile ids;     /* the same, as an id would be read */
} lcs_judged_column;

typedef struct {
    lcs_frame *frame;
    const lcs_config *keys;
    lcs_row_sample sample;
    lcs_judged_column *columns;
    size_t width;
    lcs_profile label;
    const lcs_judged_column *label_column; /* NULL beside the table */
    bool is_regression;
    lcs_notes *findings;
    lcs_pool *pool;
    lcs_error *error;
} lcs_judged_table;

/* NOLINTBEGIN(bugprone-macro-parentheses): `c` is a declarator */
#define LCS_EACH_COLUMN(c, table)                                                                  \
    for (lcs_judged_column *c = (table)->columns; c < (table)->columns + (table)->width; c++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool lcs_is_feature(const lcs_judged_column *column) {
    return column->kind > LCS_KIND_TAKEN && column->kind < LCS_KIND_IGNORED;
}

static inline bool lcs_is_unfit(const lcs_judged_column *column) {
    return column->kind >= LCS_KIND_IGNORED;
}

/* Is one of the words in a name such as patient_id or PatientID among these, which end with NULL?
 */
bool lcs_name_has_word(const char *name, const char *const *words);

/* Does the k-th of a column's words still stand for itself, and neither for a gap nor an amount? */
bool lcs_is_plain_word(const lcs_frame *frame, size_t column, size_t k);

/* The steps, in their order. `label` is the frame's column that the reader would take. */
lcs_status lcs_judge_columns(lcs_judged_table *table, size_t *label);
lcs_status lcs_judge_label(lcs_judged_table *table, size_t label);
lcs_status lcs_judge_ties(lcs_judged_table *table);
void lcs_judge_marks(lcs_judged_table *table);
lcs_status lcs_judge_features(lcs_judged_table *table);

#endif
