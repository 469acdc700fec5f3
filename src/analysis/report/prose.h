/* The sentences of a report, written as items of an HTML list. */
#ifndef LCS_ANALYSIS_REPORT_PROSE_H
#define LCS_ANALYSIS_REPORT_PROSE_H

#include "analysis/select/query.h"

typedef struct {
    const lcs_query *query;
    lcs_text *out;
    lcs_text item; /* plain text, until it is ended */
} lcs_prose;

#define lcs_say(prose, ...) lcs_text_printf(&(prose)->item, __VA_ARGS__)

static inline const char *lcs_prose_name(const lcs_prose *prose, size_t learner) {
    return prose->query->learner_names[learner];
}

/* A difference in the query's quantity, as in "1.20 points". */
lcs_estimate_text lcs_prose_points(const lcs_prose *prose, double difference);

/* Starts entry `index` of a list of `count`, and returns false if it is to be left out. */
bool lcs_prose_next(lcs_prose *prose, size_t index, size_t count);

/* Writes what was said between these tags. */
void lcs_prose_end(lcs_prose *prose, const char *opening_tags, const char *closing_tags);

/* Writes what was said, if anything, as an item. */
void lcs_prose_end_item(lcs_prose *prose, const char *heading);

#endif
