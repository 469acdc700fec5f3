/* Short names for tables and legends. */
#ifndef LCS_ANALYSIS_SELECT_NAMES_H
#define LCS_ANALYSIS_SELECT_NAMES_H

#include "core/text.h"
#include "result/catalog.h"

/* The `name` of the block that a source or learner came from, or else its kind. */
const char *lcs_axis_block(const lcs_entry_axis *axis, size_t index);

/* For each entry, the list of the later blocks that give it too. NULL if no blocks overlap. */
const char *const *lcs_axis_also_in(const lcs_entry_axis *axis);

bool lcs_coordinate_applies(const lcs_coordinate *coordinate, size_t index);
bool lcs_coordinate_same(const lcs_coordinate *coordinate, size_t a, size_t b);
void lcs_coordinate_write(const lcs_coordinate *coordinate, size_t index, lcs_text *text);

/* Does this key spell the strength of any learner on the axis? */
bool lcs_axis_has_strength(const lcs_entry_axis *axis, const char *key);

/* In `hidden`, stands for whichever key spells an entry's strength. */
#define LCS_ANY_STRENGTH "(strength)"

/* For each entry its block, then the keys that vary in that block. The keys in `hidden`, which is
 * NULL or ends with NULL, are left out, so entries that differ only in those share a name.
 * With none hidden, no two names are the same. */
lcs_status lcs_short_names(const lcs_entry_axis *axis, const char *const *hidden, lcs_pool *pool,
                           const char ***names, lcs_error *error);

/* The same, but a source that stands alone without a name keeps its label, if that is short. */
lcs_status lcs_source_names(const lcs_entry_axis *axis, lcs_pool *pool, const char ***names,
                            lcs_error *error);

#endif
