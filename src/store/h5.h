/* The store's own view of an open file, and the few HDF5 operations that everything is built on.
 * As with a pool, a failure is remembered and checked once, by lcs_h5_check. */
#ifndef LCS_STORE_H5_H
#define LCS_STORE_H5_H

#include <hdf5.h>

#include "store/partial.h"

#define LCS_FORMAT_NAME "lcsweep"

enum {
    LCS_FORMAT_VERSION = 2
};

typedef enum {
    LCS_AXIS_SOURCE,
    LCS_AXIS_LEARNER,
    LCS_AXIS_SEED,
    LCS_AXIS_SHUFFLE,
    LCS_AXIS_SIZE,
    LCS_AXES
} lcs_axis;

extern const char *const lcs_axis_names[LCS_AXES];

/* In the order of lcs_unit, lcs_direction and lcs_variable_role; each ends with NULL. */
extern const char *const lcs_unit_names[], *const lcs_direction_names[], *const lcs_role_names[];

/* The dataset of each lcs_fact and lcs_trait, and its meaning. */
extern const char *const lcs_fact_names[LCS_FACTS][2],
    *const lcs_trait_names[LCS_TRAITS][2], *const lcs_task_trait_names[LCS_TASK_TRAITS][2];

/* The axes of a dataset, by name and length. */
typedef struct {
    int rank;
    const char *names[LCS_AXES + 1];
    hsize_t lengths[LCS_AXES + 1];
} lcs_h5_shape;

typedef struct {
    hid_t dataset, type;
    lcs_h5_shape shape;
} lcs_h5_array;

struct lcs_result {
    const char *path;
    lcs_catalog catalog;
    hid_t file, status, reason, checksum, values[LCS_MAX_VARIABLES];
    lcs_h5_array *arrays; /* each slab of each source's predictions */
    size_t array_count;
    hid_t text_type, transfer;
    uint64_t *source_hashes, *learner_hashes;
    lcs_variable_set lacking[LCS_MAX_LACKING_SETS];
    size_t lacking_count;
    int descriptor; /* to make writes durable; -1 for a draft */
    bool writing;
    const char *failed_part; /* the first dataset or attribute that could not be read or written */
    int failed_errno;
    lcs_pool pool;
};

/* Readies HDF5, and makes a result with no file yet. */
lcs_status lcs_h5_start(const char *path, bool writing, lcs_result **result, lcs_error *error);

/* A new access property list. */
hid_t lcs_h5_access(void);

/* Yields `outcome`, remembering a negative one as the failure of `part`. */
hid_t lcs_h5_note(lcs_result *result, const char *part, hid_t outcome);
lcs_status lcs_h5_check(lcs_result *result, lcs_error *error);

/* The shape with the axes whose bits are set, in their usual order. */
lcs_h5_shape lcs_h5_shape_of(const lcs_catalog *catalog, unsigned axes);
lcs_h5_shape lcs_h5_cell_shape(const lcs_catalog *catalog, const lcs_variable *variable);

#define LCS_H5_SOURCES (1u << LCS_AXIS_SOURCE)
#define LCS_H5_PAIRS (LCS_H5_SOURCES | 1u << LCS_AXIS_LEARNER)
#define LCS_H5_CURVES (LCS_H5_PAIRS | 1u << LCS_AXIS_SIZE)
#define LCS_H5_SEED_CURVES (LCS_H5_CURVES | 1u << LCS_AXIS_SEED)
#define LCS_H5_CELLS (LCS_H5_SEED_CURVES | 1u << LCS_AXIS_SHUFFLE)

/* Opens a dataset, which must have this shape. */
hid_t lcs_h5_open(lcs_result *result, const char *name, const lcs_h5_shape *shape);

/* Reads or writes `count` items from item `first` on, counted in storage order. */
void lcs_h5_transfer(lcs_result *result, hid_t dataset, const lcs_h5_shape *shape, hid_t type,
                     size_t first, size_t count, void *items, bool write);

/* Opens the datasets of the cells, once the catalog is known. */
lcs_status lcs_h5_open_cells(lcs_result *result, lcs_error *error);

/* Cells as they are stored, with the reasons of partial cells. Writing replaces what is there. */
lcs_status lcs_h5_read_cells(lcs_result *result, size_t first, size_t count, lcs_cells *cells,
                             lcs_error *error);
lcs_status lcs_h5_write_cells(lcs_result *result, const lcs_cells *cells, lcs_error *error);

/* Calls `visit` on every stored cell, some at a time and in order. */
typedef lcs_status lcs_cell_visitor(void *context, lcs_cells *cells, lcs_error *error);
lcs_status lcs_h5_walk(lcs_result *result, lcs_cell_visitor *visit, void *context,
                       lcs_error *error);

/* Reads the catalog. Fails with LCS_BAD_INPUT on a file that is not ours or is too new. */
lcs_status lcs_h5_read_catalog(lcs_result *result, lcs_error *error);

/* Ends an attempt to open: on failure, closes the result and sets it to NULL. */
lcs_status lcs_h5_settle(lcs_status status, lcs_result **result);

#endif
