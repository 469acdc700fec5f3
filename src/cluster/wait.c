#include "cluster/wait.h"

#include "core/clock.h"
#include "core/pool.h"

void lcs_wait_for(MPI_Request *request) {
    for (double pause = 2e-5;; pause = LCS_MIN(1.25 * pause, 2e-3)) {
        int finished;
        MPI_Test(request, &finished, MPI_STATUS_IGNORE);
        if (finished)
            return;
        struct timespec span = lcs_timespec(pause);
        nanosleep(&span, NULL);
    }
}

void lcs_broadcast(void *bytes, size_t size, MPI_Comm communicator) {
    /* Ranks first meet asleep. The transfer itself then needs MPI's full attention. */
    MPI_Request request;
    MPI_Ibarrier(communicator, &request);
    lcs_wait_for(&request);
    const size_t piece = (size_t)1 << 28;
    for (size_t sent = 0; sent < size; sent += piece)
        MPI_Bcast((char *)bytes + sent, (int)LCS_MIN(piece, size - sent), MPI_BYTE, 0,
                  communicator);
}
