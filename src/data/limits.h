/* What a data file may hold. docs/data.md lists these. */
#ifndef LCS_DATA_LIMITS_H
#define LCS_DATA_LIMITS_H

enum {
    LCS_MAX_FEATURES = 100000000,
    LCS_MAX_ROWS = 2000000000,
    LCS_MAX_LINE_BYTES = 100000000,
    LCS_MAX_COLUMNS = 1000000,
    LCS_MAX_LABELS = 100000,
    LCS_MAX_LEVELS = 100000
};

#endif
