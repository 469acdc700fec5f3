#include "store/h5.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *const lcs_fact_names[LCS_FACTS][2] = {
    [LCS_FACT_TRAIN_UNITS] = {"train_units", "rows, or groups, that training sets are drawn from"},
    [LCS_FACT_TEST_UNITS] = {"test_units", "rows, or groups, that are tested on"},
    [LCS_FACT_FIXED_TEST] = {"fixed_test", "1 if every seed has the same test rows"},
    [LCS_FACT_MAJORITY_RATE] = {"majority_rate", "accuracy of always naming the commonest class"},
    [LCS_FACT_SERIAL_FACTOR] = {"serial_factor", "rows in time order that are worth one"},
    [LCS_FACT_RARE_SHARE] = {"rare_share",
                             "the rarest class's share of the test rows, times half the classes"}};
const char *const lcs_trait_names[LCS_TRAITS][2] = {
    [LCS_TRAIT_LAMBDA_KEY] = {"key_of_lambda", "the key that gives the strength as lambda"},
    [LCS_TRAIT_C_KEY] = {"key_of_C", "the key that gives the strength as 1/lambda"},
    [LCS_TRAIT_COST_KEY] = {"key_of_cost", "the key that gives the strength as 1/(lambda m)"},
    [LCS_TRAIT_BIAS] = {"fits_bias", "the intercept: free, penalized or none"},
    [LCS_TRAIT_NORMALIZE] = {"normalizes_rows", "whether rows are scaled to unit length"}};
const char *const lcs_task_trait_names[LCS_TASK_TRAITS][2] = {
    [LCS_TASK_NAME] = {"task", "what is to be learnt"},
    [LCS_TASK_METRIC] = {"default_metric", "the variable that the curves are medians of"},
    [LCS_TASK_BASELINE] = {"baseline", "the kind of learner that looks at no feature"},
    [LCS_TASK_RESOLVED] = {"resolved_keys", "a file source with the values that its keys took"},
    [LCS_TASK_PLAIN] = {"plain_keys", "what its absent keys meant before they could be auto"},
    [LCS_TASK_FINDINGS] = {"findings", "what was resolved and found in its data, as JSON"}};
const char *const lcs_role_names[] = {"figure", "metric", "tested figure", "choice", NULL};
const char *const lcs_unit_names[] = {"none", "fraction", "seconds", NULL};
const char *const lcs_direction_names[] = {"lower", "higher", "neither", NULL};
const char *const lcs_axis_names[LCS_AXES] = {"source", "learner", "seed", "shuffle", "train_size"};

#define HAS_LOCKING_PROPERTY                                                                       \
    (H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0)))

/* Writers are kept apart by the side lock; HDF5's own would shut readers out. This variable
 * overrides the property that says so, and HDF5 reads it when it starts. */
static void override_locking_variable(void) {
    static const char name[] = "HDF5_USE_FILE_LOCKING";
    const char *value = getenv(name);
    if (value ? strcmp(value, "FALSE") != 0 : !HAS_LOCKING_PROPERTY)
        setenv(name, "FALSE", 1);
}

lcs_status lcs_h5_start(const char *path, bool writing, lcs_result **result, lcs_error *error) {
    override_locking_variable();
    H5dont_atexit(); /* its exit handler crashes on a file that could not be closed */
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    lcs_result *r = *result = calloc(1, sizeof *r);
    if (!r)
        return lcs_out_of_memory(error);
    r->path = lcs_pool_string(&r->pool, path);
    r->writing = writing;
    r->descriptor = -1;
    r->text_type = H5Tcopy(H5T_C_S1);
    H5Tset_size(r->text_type, H5T_VARIABLE);
    H5Tset_cset(r->text_type, H5T_CSET_UTF8);
    /* HDF5 clears its buffer, by default of 1 MiB, for every array of texts. */
    r->transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_buffer(r->transfer, 32 << 10, NULL, NULL);
    return lcs_pool_check(&r->pool, error);
}

hid_t lcs_h5_access(void) {
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    /* Newer superblocks carry an "open for writing" flag, which a kill would leave set. */
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    /* A buffer would hold writes back and reorder them, and show a reader stale values. */
    H5Pset_sieve_buf_size(access, 0);
#if HAS_LOCKING_PROPERTY
    H5Pset_file_locking(access, false, true);
#endif
    return access;
}

hid_t lcs_h5_note(lcs_result *result, const char *part, hid_t outcome) {
    if (outcome < 0 && !result->failed_part) {
        result->failed_errno = errno;
        result->failed_part = lcs_pool_string(&result->pool, part);
    }
    return outcome;
}

lcs_status lcs_h5_check(lcs_result *result, lcs_error *error) {
    LCS_TRY(lcs_pool_check(&result->pool, error));
    if (!result->failed_part)
        return LCS_OK;
    if (!result->writing)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "%s is damaged: cannot read %s; restore it from a copy", result->path,
                        result->failed_part);
    return LCS_FAIL(
        error, LCS_IO_FAILED,
        "cannot write %s of %s (%s); check the disk and the quota, then run the same command again",
        result->failed_part, result->path,
        result->failed_errno ? strerror(result->failed_errno) : "HDF5 gave no reason");
}

lcs_h5_shape lcs_h5_shape_of(const lcs_catalog *catalog, unsigned axes) {
    const size_t lengths[LCS_AXES] = {catalog->sources.count, catalog->learners.count,
                                      catalog->seeds.count, catalog->shuffles.count,
                                      catalog->sizes.count};
    lcs_h5_shape shape = {0};
    for (int axis = 0; axis < LCS_AXES; axis++) {
        if (axes >> axis & 1) {
            shape.names[shape.rank] = lcs_axis_names[axis];
            shape.lengths[shape.rank++] = lengths[axis];
        }
    }
    return shape;
}

lcs_h5_shape lcs_h5_cell_shape(const lcs_catalog *catalog, const lcs_variable *variable) {
    lcs_h5_shape shape = lcs_h5_shape_of(catalog, LCS_H5_CELLS);
    if (variable && variable->axis) {
        shape.names[shape.rank] = variable->axis;
        shape.lengths[shape.rank++] = variable->width;
    }
    return shape;
}

hid_t lcs_h5_open(lcs_result *result, const char *name, const lcs_h5_shape *shape) {
    hid_t dataset = H5Dopen2(result->file, name, H5P_DEFAULT), space = H5Dget_space(dataset);
    hsize_t lengths[H5S_MAX_RANK];
    bool fits = H5Sget_simple_extent_dims(space, lengths, NULL) == shape->rank &&
                memcmp(lengths, shape->lengths, (size_t)shape->rank * sizeof *lengths) == 0;
    H5Sclose(space);
    if (!fits)
        H5Dclose(dataset);
    return lcs_h5_note(result, name, fits ? dataset : -1);
}

/* The largest box that starts at item `first` and holds at most `count` items with no gap between
 * them. MPI-IO then has nothing to sieve, which has corrupted files. Returns its size. */
static size_t largest_box(const lcs_h5_shape *shape, size_t first, size_t count, hsize_t *corner,
                          hsize_t *extent) {
    size_t items = 1;
    bool growing = true;
    for (int axis = shape->rank; axis-- > 0;) {
        hsize_t length = shape->lengths[axis];
        corner[axis] = first % length;
        first /= length;
        extent[axis] = growing ? LCS_MIN(count / items, length - corner[axis]) : 1;
        items *= extent[axis];
        growing &= extent[axis] == length;
    }
    return items;
}

void lcs_h5_transfer(lcs_result *result, hid_t dataset, const lcs_h5_shape *shape, hid_t type,
                     size_t first, size_t count, void *items, bool write) {
    hid_t in_file = H5Dget_space(dataset);
    for (size_t done = 0; done < count && !result->failed_part && !result->pool.failed;) {
        hsize_t corner[LCS_AXES + 1], extent[LCS_AXES + 1];
        char *start = (char *)items + done * H5Tget_size(type);
        done += largest_box(shape, first + done, count - done, corner, extent);
        hid_t in_memory = H5Screate_simple(shape->rank, extent, NULL);
        if (shape->rank > 0)
            H5Sselect_hyperslab(in_file, H5S_SELECT_SET, corner, NULL, extent, NULL);
        errno = 0;
        lcs_h5_note(result, "the values",
                    write ? H5Dwrite(dataset, type, in_memory, in_file, result->transfer, start)
                          : H5Dread(dataset, type, in_memory, in_file, result->transfer, start));
        H5Sclose(in_memory);
    }
    H5Sclose(in_file);
}
