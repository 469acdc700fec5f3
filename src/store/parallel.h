#ifndef LCS_STORE_PARALLEL_H
#define LCS_STORE_PARALLEL_H

#include <mpi.h>

#include "store/writer.h"

/* Collective. Opens an existing file through MPI-IO, for each rank to write its own cells. The
 * catalog must be the file's, and outlive the result. Closing it is collective too, so the result
 * is left for the caller to close, on every rank together, even after a failure. */
lcs_status lcs_result_open_parallel(const char *path, const lcs_catalog *catalog, MPI_Comm ranks,
                                    lcs_result **result, lcs_error *error);

#endif
