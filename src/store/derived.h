/* The datasets that are not cells and yet change: the marks and the reducer's output. */
#ifndef LCS_STORE_DERIVED_H
#define LCS_STORE_DERIVED_H

#include "store/writer.h"

typedef struct {
    const char *name, *meaning;
    unsigned axes;
    bool is_count;
} lcs_derived;

extern const lcs_derived lcs_marks[LCS_MARKS], lcs_reduced_variables[LCS_REDUCED_VARIABLES];

#endif
