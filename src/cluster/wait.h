#ifndef LCS_CLUSTER_WAIT_H
#define LCS_CLUSTER_WAIT_H

#include <mpi.h>
#include <stddef.h>

enum {
    LCS_TAG_ORDER = 1,
    LCS_TAG_REPORT,
    LCS_TAG_CELLS,
    LCS_TAG_ARRAYS
};

/* MPI's own waits spin; this one sleeps between tests. */
void lcs_wait_for(MPI_Request *request);

/* Collective. Copies bytes, of any number, from the communicator's rank 0 to the others. */
void lcs_broadcast(void *bytes, size_t size, MPI_Comm communicator);

#endif
