/* The seeds of a file share its rows, so they cannot show how much a score owes to those rows. So
 * the rows are dealt into parts, the same for every seed, and METRIC_influence stores what each
 * part's test rows add to the score. Cells of earlier releases are complete without it. */
#ifndef LCS_RESULT_PARTS_H
#define LCS_RESULT_PARTS_H

#include <string.h>

#include "result/catalog.h"

enum {
    LCS_EXTREME_ROW = LCS_ROW_PARTS, /* follows the parts: as in lcs_row_values */
    LCS_KURTOSIS,   /* of numeric targets or their errors, whichever is more; of a loss; or 0 */
    LCS_CLASS_LUCK, /* how far a standard error in the file's class shares moves it by training */
    LCS_INFLUENCE_WIDTH,
    LCS_OLD_PARTS = 17
};

#define LCS_INFLUENCE_AXIS "influence_entry"
#define LCS_INFLUENCE_SUFFIX "_influence"
/* The second release stored the metric itself on each part of fixed test rows. */
#define LCS_OLD_PART_AXIS "part"
#define LCS_OLD_PART_SUFFIX "_by_part"

static inline bool lcs_variable_is_parts(const lcs_variable *variable) {
    return variable->axis && (strcmp(variable->axis, LCS_INFLUENCE_AXIS) == 0 ||
                              strcmp(variable->axis, LCS_OLD_PART_AXIS) == 0);
}

/* The variable that holds the influences on `metric`, or its old parts; or LCS_ABSENT. */
size_t lcs_catalog_parts_of(const lcs_catalog *catalog, const char *metric, bool old);

/* A bit for each variable of `catalog` whose old parts `stored` has. */
uint64_t lcs_catalog_old_parts(const lcs_catalog *catalog, const lcs_catalog *stored);

/* Gives each variable that has its bit set a variable for its parts. Check the pool afterwards. */
void lcs_catalog_add_parts(lcs_catalog *catalog, uint64_t variables, bool old, lcs_pool *pool);

#endif
