/* Opening and closing. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/h5.h"
#include "store/parallel.h"

static lcs_status open_descriptor(lcs_result *result, lcs_error *error) {
    result->descriptor =
        open(result->path, (result->writing ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NONBLOCK);
    if (result->descriptor < 0)
        return LCS_FAIL(error, result->writing ? LCS_IO_FAILED : LCS_BAD_INPUT,
                        "cannot %s %s: %s; check the path", result->writing ? "write" : "read",
                        result->path, strerror(errno));
    struct stat about;
    if (fstat(result->descriptor, &about) != 0 || !S_ISREG(about.st_mode))
        return LCS_FAIL(error, LCS_BAD_INPUT, "%s is not a file; give the path of a result file",
                        result->path);
    return LCS_OK;
}

/* Our superblock, of version 2, opens the file and gives its length. */
static lcs_status explain_unopened(const lcs_result *result, lcs_error *error) {
    static const char signature[] = "\211HDF\r\n\032\n";
    enum {
        SIGNATURE_BYTES = 8,
        LENGTH_AT = 28
    };
    unsigned char start[LENGTH_AT + sizeof(uint64_t)] = {0};
    ssize_t got = pread(result->descriptor, start, sizeof start, 0);
    if (got < 0 || memcmp(start, signature, LCS_MIN((size_t)got, (size_t)SIGNATURE_BYTES)) != 0)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "%s is not a result file of lcsweep (it is not HDF5); check the path",
                        result->path);
    uint64_t length = 0;
    for (size_t i = sizeof start; start[SIGNATURE_BYTES] == 2 && i-- > LENGTH_AT;)
        length = length << 8 | start[i];
    off_t size = lseek(result->descriptor, 0, SEEK_END);
    char fault[100] = "damaged or cut short";
    if (size == 0)
        snprintf(fault, sizeof fault, "empty, perhaps cut short");
    else if ((uint64_t)size < length)
        snprintf(fault, sizeof fault, "cut short, at %jd of its %" PRIu64 " bytes", (intmax_t)size,
                 length);
    return LCS_FAIL(error, LCS_BAD_INPUT,
                    "%s is %s. Copy it again or restore it from a backup; or delete it, and run "
                    "the sweep afresh",
                    result->path, fault);
}

static lcs_status open_serial(lcs_result *result, lcs_error *error) {
    LCS_TRY(open_descriptor(result, error));
    hid_t access = lcs_h5_access();
    result->file = H5Fopen(result->path, result->writing ? H5F_ACC_RDWR : H5F_ACC_RDONLY, access);
    H5Pclose(access);
    if (result->file < 0)
        return explain_unopened(result, error);
    LCS_TRY(lcs_h5_read_catalog(result, error));
    return lcs_h5_open_cells(result, error);
}

static lcs_status open_as(const char *path, bool writing, lcs_result **result, lcs_error *error) {
    lcs_status status = lcs_h5_start(path, writing, result, error);
    return lcs_h5_settle(status == LCS_OK ? open_serial(*result, error) : status, result);
}

lcs_status lcs_result_open(const char *path, lcs_result **result, lcs_error *error) {
    return open_as(path, false, result, error);
}

lcs_status lcs_result_open_writable(const char *path, lcs_result **result, lcs_error *error) {
    return open_as(path, true, result, error);
}

lcs_status lcs_result_open_parallel(const char *path, const lcs_catalog *catalog, MPI_Comm ranks,
                                    lcs_result **result, lcs_error *error) {
    LCS_TRY(lcs_h5_start(path, true, result, error));
    hid_t access = lcs_h5_access();
    H5Pset_fapl_mpio(access, ranks, MPI_INFO_NULL);
    (*result)->file = H5Fopen(path, H5F_ACC_RDWR, access);
    H5Pclose(access);
    if ((*result)->file < 0)
        return LCS_FAIL(error, LCS_IO_FAILED,
                        "cannot open %s through MPI-IO; put it where every node sees it, or use "
                        "--single-writer",
                        path);
    (*result)->catalog = *catalog;
    LCS_TRY(open_descriptor(*result, error));
    return lcs_h5_open_cells(*result, error);
}

static void close_file(lcs_result *result) {
    hid_t datasets[LCS_MAX_VARIABLES + 3] = {result->status, result->reason, result->checksum};
    memcpy(datasets + 3, result->values, sizeof result->values);
    for (size_t i = 0; result->file > 0 && i < LCS_LENGTH(datasets); i++)
        if (datasets[i] > 0)
            lcs_h5_note(result, "the end", H5Dclose(datasets[i]));
    for (size_t a = 0; result->file > 0 && a < result->array_count; a++)
        if (result->arrays[a].dataset > 0)
            lcs_h5_note(result, "the end", H5Dclose(result->arrays[a].dataset));
    if (result->file > 0)
        lcs_h5_note(result, "the end", H5Fclose(result->file));
    result->file = 0;
}

lcs_status lcs_result_sync(lcs_result *result, lcs_error *error) {
    /* H5Fflush is collective, and there is no metadata to flush. */
    if (result->descriptor >= 0 && fdatasync(result->descriptor) != 0 && errno != EINVAL)
        lcs_h5_note(result, "the values", -1);
    return lcs_h5_check(result, error);
}

lcs_status lcs_result_finish(lcs_result *result, lcs_status status, lcs_error *error) {
    if (!result)
        return status;
    close_file(result);
    lcs_error unused;
    lcs_status synced = lcs_result_sync(result, status == LCS_OK ? error : &unused);
    lcs_result_close(result);
    return status == LCS_OK ? synced : status;
}

void lcs_result_close(lcs_result *result) {
    if (!result)
        return;
    close_file(result);
    H5Tclose(result->text_type);
    H5Pclose(result->transfer);
    if (result->descriptor >= 0)
        close(result->descriptor);
    lcs_pool_free(&result->pool);
    free(result);
}

const lcs_catalog *lcs_result_catalog(const lcs_result *result) {
    return &result->catalog;
}

const char *lcs_result_path(const lcs_result *result) {
    return result->path;
}

lcs_status lcs_h5_settle(lcs_status status, lcs_result **result) {
    if (status != LCS_OK) {
        lcs_result_close(*result);
        *result = NULL;
    }
    return status;
}
