#include "cluster/outlet.h"

#include <string.h>
#include <unistd.h>

#include "cluster/wait.h"
#include "cluster/world.h"
#include "core/clock.h"
#include "store/parallel.h"

/* A killed process loses no finished write; a dead node loses at most this many seconds' worth. */
static const double sync_interval = 20;

lcs_status lcs_outlet_open(const char *path, const lcs_catalog *catalog, bool single_writer,
                           lcs_outlet *outlet, lcs_error *error) {
    bool alone = lcs_world_size() == 1, root = lcs_world_rank() == 0;
    single_writer |=
        strchr(path, ':') != NULL; /* ROMIO would read a file system's name before it */
    *outlet = (lcs_outlet){.catalog = catalog,
                           .relays = single_writer && !alone,
                           .next_sync = lcs_wall_seconds() + sync_interval};
    size_t capacity = lcs_cells_per_pass(catalog);
    lcs_status status =
        lcs_cells_create(catalog, capacity, &outlet->pool, &outlet->gathered, error);
    outlet->gathered.count = 0;
    if (status == LCS_OK && root && outlet->relays)
        status = lcs_cells_create(catalog, capacity, &outlet->pool, &outlet->arrived, error);
    /* A collective open hangs if it fails on some ranks only. */
    if (status == LCS_OK && !single_writer && !root && access(path, W_OK) != 0)
        status = LCS_FAIL(error, LCS_IO_FAILED,
                          "rank %zu cannot see %s; put it on a file system that all nodes share, "
                          "or use --single-writer",
                          lcs_world_rank(), path);
    LCS_TRY(lcs_world_agree(status, error));
    if (!single_writer && !alone)
        status = lcs_result_open_parallel(path, catalog, MPI_COMM_WORLD, &outlet->result, error);
    else if (root)
        status = lcs_result_open_writable(path, &outlet->result, error);
    return lcs_world_agree(status, error);
}

lcs_status lcs_outlet_close(lcs_outlet *outlet, lcs_status status, lcs_error *error) {
    status = lcs_world_agree(status, error);
    status = lcs_result_finish(outlet->result, status, error);
    lcs_pool_free(&outlet->pool);
    return lcs_world_agree(status, error);
}

static lcs_status write_cells(lcs_outlet *outlet, const lcs_cells *cells, lcs_error *error) {
    LCS_TRY(lcs_result_write(outlet->result, cells, error));
    if (lcs_wall_seconds() < outlet->next_sync)
        return LCS_OK;
    outlet->next_sync = lcs_wall_seconds() + sync_interval;
    return lcs_result_sync(outlet->result, error);
}

/* Sends a cell's arrays to rank 0, or there receives them from `peer`. */
static void relay_arrays(const lcs_catalog *catalog, const lcs_cells *cells, int peer) {
    for (size_t v = 0; v < catalog->variable_count + 2; v++) {
        bool is_value = v < catalog->variable_count;
        void *array = is_value                       ? (void *)cells->values[v]
                      : v == catalog->variable_count ? cells->status
                                                     : cells->reason;
        int count = (int)(cells->count * (is_value ? catalog->variables[v].width : 1));
        MPI_Datatype type = is_value ? MPI_DOUBLE : MPI_BYTE;
        if (peer == 0)
            MPI_Send(array, count, type, peer, LCS_TAG_ARRAYS, MPI_COMM_WORLD);
        else
            MPI_Recv(array, count, type, peer, LCS_TAG_ARRAYS, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

/* The first send is synchronous, so the cells are with rank 0 before their batch is reported. */
static void send_cells(const lcs_catalog *catalog, const lcs_cells *cells) {
    const size_t span[] = {cells->first, cells->count};
    MPI_Request request;
    MPI_Issend(span, sizeof span, MPI_BYTE, 0, LCS_TAG_CELLS, MPI_COMM_WORLD, &request);
    lcs_wait_for(&request);
    relay_arrays(catalog, cells, 0);
}

lcs_status lcs_outlet_serve(lcs_outlet *outlet, lcs_error *error) {
    for (size_t turn = 0; outlet->relays && outlet->result && turn < lcs_world_size(); turn++) {
        int waiting;
        MPI_Status sender;
        MPI_Iprobe(MPI_ANY_SOURCE, LCS_TAG_CELLS, MPI_COMM_WORLD, &waiting, &sender);
        if (!waiting)
            break;
        size_t span[2];
        MPI_Recv(span, sizeof span, MPI_BYTE, sender.MPI_SOURCE, LCS_TAG_CELLS, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        outlet->arrived.first = span[0];
        outlet->arrived.count = span[1];
        relay_arrays(outlet->catalog, &outlet->arrived, sender.MPI_SOURCE);
        LCS_TRY(write_cells(outlet, &outlet->arrived, error));
    }
    return LCS_OK;
}

lcs_status lcs_outlet_flush(lcs_outlet *outlet, lcs_error *error) {
    lcs_cells cells = outlet->gathered;
    outlet->gathered.count = 0;
    if (cells.count > 0 && outlet->result)
        return write_cells(outlet, &cells, error);
    if (cells.count > 0)
        send_cells(outlet->catalog, &cells);
    return LCS_OK;
}

lcs_status lcs_outlet_put(lcs_outlet *outlet, const lcs_cells *cells, lcs_error *error) {
    lcs_cells *gathered = &outlet->gathered;
    for (size_t i = 0, length = 1; i < cells->count; i += length) {
        length = 1;
        if (cells->status[i] == LCS_CELL_PENDING)
            continue;
        if (gathered->count == gathered->capacity ||
            gathered->first + gathered->count != cells->first + i)
            LCS_TRY(lcs_outlet_flush(outlet, error));
        if (gathered->count == 0)
            gathered->first = cells->first + i;
        size_t most = LCS_MIN(cells->count - i, gathered->capacity - gathered->count);
        while (length < most && cells->status[i + length] != LCS_CELL_PENDING)
            length++;
        lcs_cells from = lcs_cells_slice(outlet->catalog, cells, i, length);
        lcs_cells to = lcs_cells_slice(outlet->catalog, gathered, gathered->count, length);
        lcs_cells_copy(outlet->catalog, &from, &to);
        gathered->count += length;
    }
    return LCS_OK;
}
