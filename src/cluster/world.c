#include "cluster/world.h"

#include <stdlib.h>
#include <string.h>

#include "cluster/wait.h"
#include "core/pool.h"
#include "sweep/runtime.h"

static bool started_here;

static const char *launcher_rank(void) {
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                        "PALS_RANKID", "ALPS_APP_PE"};
    for (size_t i = 0; i < LCS_LENGTH(names); i++)
        if (getenv(names[i]))
            return getenv(names[i]);
    return NULL;
}

bool lcs_world_was_launched(void) {
    return launcher_rank();
}

bool lcs_world_launched_as_worker(void) {
    const char *rank = launcher_rank();
    return rank && strcmp(rank, "0") != 0;
}

/* Defaults that only Open MPI reads; the user's own settings win. */
static void prepare_open_mpi(void) {
    /* These components overflow on long paths, and hang on a semaphore that a kill left behind. */
    setenv("OMPI_MCA_sharedfp", "^sm,lockedfile", 0);
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    /* Lone runs would all share one scratch folder, and fail when another has just removed it. */
    if (!lcs_world_was_launched())
        setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
    /* Ranks on one node need no search for fast networks, which takes 0.2 s. */
    const char *all = getenv("OMPI_COMM_WORLD_SIZE"), *here = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    if (!lcs_world_was_launched() || (all && here && strcmp(all, here) == 0)) {
        setenv("OMPI_MCA_pml", "ob1", 0);
        setenv("OMPI_MCA_btl", lcs_world_was_launched() ? "self,vader" : "self", 0);
    }
}

lcs_status lcs_world_start(lcs_error *error) {
    int started, ended, threading;
    MPI_Finalized(&ended);
    if (ended)
        return LCS_FAIL(error, LCS_FAILED, "MPI has ended, and cannot start twice in one process");
    MPI_Initialized(&started);
    if (!started) {
        prepare_open_mpi();
        MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading);
        started_here = true;
    }
    MPI_Query_thread(&threading);
    if (threading < MPI_THREAD_FUNNELED)
        return LCS_FAIL(error, LCS_FAILED, "MPI must be started with MPI_THREAD_FUNNELED or more");
    return lcs_world_agree(lcs_runtime_start(error), error);
}

void lcs_world_stop(void) {
    if (!started_here)
        return;
    lcs_world_broadcast(NULL, 0);
    MPI_Finalize();
    started_here = false;
}

size_t lcs_world_rank(void) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return (size_t)rank;
}

size_t lcs_world_size(void) {
    int size;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return (size_t)size;
}

lcs_status lcs_world_agree(lcs_status status, lcs_error *error) {
    int size = (int)lcs_world_size(), own = status == LCS_OK ? size : (int)lcs_world_rank(), first;
    MPI_Request request;
    MPI_Iallreduce(&own, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD, &request);
    lcs_wait_for(&request);
    if (first == size)
        return status;
    MPI_Bcast(&status, sizeof status, MPI_BYTE, first, MPI_COMM_WORLD);
    MPI_Bcast(error, sizeof *error, MPI_BYTE, first, MPI_COMM_WORLD);
    return status;
}

void lcs_world_broadcast(void *bytes, size_t size) {
    lcs_broadcast(bytes, size, MPI_COMM_WORLD);
}

static void sum_over_ranks(void *context, double *values, size_t count) {
    (void)context;
    MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

lcs_control lcs_world_shared_fit(void) {
    size_t ranks = lcs_world_size();
    return (lcs_control){
        .sum = ranks > 1 ? sum_over_ranks : NULL, .rank = lcs_world_rank(), .ranks = ranks};
}
