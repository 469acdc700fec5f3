/* The variables that a sweep stores for each cell. */
#ifndef LCS_SWEEP_RECORD_H
#define LCS_SWEEP_RECORD_H

#include "sweep/catalog.h"

/* The entries of `record:`. */
typedef enum {
    LCS_RECORD_BALANCED_ACCURACY,
    LCS_RECORD_AUC,
    LCS_RECORD_WEIGHTS,
    LCS_RECORD_CANYON,
    LCS_RECORD_DECOMPOSITION,
    LCS_RECORD_REGRET,
    LCS_RECORDS
} lcs_record;

extern const char *const lcs_record_names[LCS_RECORDS];

static inline bool lcs_records(unsigned record, lcs_record entry) {
    return record >> entry & 1;
}

/* Sets the catalog's variables. `features` is the most that any source has. */
void lcs_record_variables(unsigned record, size_t features, lcs_catalog *catalog);

#endif
