/* Settles which rows of a file stay together, once it is read. */
#ifndef LCS_TABLE_GROUPS_H
#define LCS_TABLE_GROUPS_H

#include "core/names.h"
#include "table/matrix.h"

/* A row that its file gives no group is a group of its own. */
#define LCS_NO_GROUP UINT32_MAX

/* With `named_groups`, each row holds a number below `names`, or LCS_NO_GROUP. With
 * `joins_duplicates`, rows with equal features join their groups into one. Afterwards the groups
 * count from 0. */
lcs_status lcs_groups_settle(lcs_matrix *matrix, size_t names, bool joins_duplicates,
                             lcs_error *error);

/* The same for the spellings of one name, such as P7 and p07, or 007 and 7.0. */
uint64_t lcs_group_hash(lcs_span name);

typedef struct {
    uint32_t *first; /* for each name, the first with its hash */
    size_t count;    /* of the names that are not the first */
    lcs_span example[2];
    bool is_doubtful; /* the example may be two groups after all */
} lcs_spellings;

lcs_status lcs_groups_match_spellings(const lcs_names *names, lcs_pool *pool, lcs_spellings *found,
                                      lcs_error *error);

#endif
