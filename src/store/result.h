/* A result file, opened by one process. */
#ifndef LCS_STORE_RESULT_H
#define LCS_STORE_RESULT_H

#include "sweep/cells.h"

typedef struct lcs_result lcs_result;

/* For reading. It takes no lock, so the file may be one that a run is writing. */
lcs_status lcs_result_open(const char *path, lcs_result **result, lcs_error *error);
void lcs_result_close(lcs_result *result);

const lcs_catalog *lcs_result_catalog(const lcs_result *result);
const char *lcs_result_path(const lcs_result *result);

/* Reads `count` <= capacity cells from cell `first` on. One that fails its checksum comes back as
 * pending. */
lcs_status lcs_result_read(lcs_result *result, size_t first, size_t count, lcs_cells *cells,
                           lcs_error *error);

#endif
