/* Lays out a new file: netCDF's conventions, so that xarray and ncdump read it, and every byte
 * written up front, so that a full disk shows now and no later write moves any metadata. */
#include <errno.h>
#include <hdf5_hl.h>
#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "core/file.h"
#include "core/number.h"
#include "core/output.h"
#include "result/imported.h"
#include "store/derived.h"
#include "store/history.h"
#include "store/predictions.h"

static const char draft_suffix[] = ".lcsweep-draft";

static void put_attribute(lcs_result *r, hid_t owner, const char *name, hid_t type,
                          const void *value) {
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    lcs_h5_note(r, name, H5Awrite(attribute, type, value));
    H5Aclose(attribute);
    H5Sclose(space);
}

static void put_text(lcs_result *r, hid_t owner, const char *name, const char *text) {
    put_attribute(r, owner, name, r->text_type, &text);
}

/* Imported curves may each have their own sizes, which leaves most of the grid empty. Such a file
 * is never written in place, so it can be compressed, and hold only the chunks that have cells. */
static void make_sparse(hid_t creation, lcs_h5_shape shape) {
    hsize_t room = 1 << 10; /* numbers in a chunk: the reducer packs one again for each curve */
    for (int axis = shape.rank - 1; axis >= 0; axis--) {
        shape.lengths[axis] = LCS_MIN(shape.lengths[axis], room);
        room /= shape.lengths[axis];
    }
    H5Pset_chunk(creation, shape.rank, shape.lengths);
    H5Pset_alloc_time(creation, H5D_ALLOC_TIME_INCR);
    if (H5Zfilter_avail(H5Z_FILTER_DEFLATE) > 0)
        H5Pset_deflate(creation, 1);
}

/* Without `values` it is filled with NaN, or with 0 if it holds integers. */
static void add_dataset(lcs_result *r, const char *name, const char *meaning, lcs_h5_shape shape,
                        hid_t type, const void *values) {
    if (r->failed_part || r->pool.failed)
        return;
    hid_t space = H5Screate_simple(shape.rank, shape.lengths, NULL);
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
    H5Pset_obj_track_times(creation, false);
    if (!values) {
        H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE,
                          &(double){H5Tget_class(type) == H5T_FLOAT ? NAN : 0});
        H5Pset_fill_time(creation, H5D_FILL_TIME_ALLOC);
    }
    if (!values && shape.rank > 2 && lcs_catalog_is_imported(&r->catalog))
        make_sparse(creation, shape);
    errno = 0;
    hid_t dataset = lcs_h5_note(
        r, name, H5Dcreate2(r->file, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    if (values)
        lcs_h5_note(r, name, H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, r->transfer, values));
    put_text(r, dataset, "long_name", meaning);
    for (int axis = 0; axis < shape.rank; axis++) {
        if (strcmp(shape.names[axis], name) == 0) {
            lcs_h5_note(r, name,
                        H5DSset_scale(dataset, strrchr(name, '/') ? strrchr(name, '/') + 1 : name));
            continue;
        }
        hid_t scale = H5Dopen2(r->file, shape.names[axis], H5P_DEFAULT);
        lcs_h5_note(r, name, H5DSattach_scale(dataset, scale, (unsigned)axis));
        H5Dclose(scale);
    }
    H5Dclose(dataset);
    H5Pclose(creation);
    H5Sclose(space);
}

static lcs_h5_shape along(const lcs_result *r, lcs_axis axis) {
    return lcs_h5_shape_of(&r->catalog, 1u << axis);
}

static void add_entry_axis(lcs_result *r, lcs_axis which, const lcs_entry_axis *axis,
                           lcs_text *coordinates) {
    const char *role = lcs_axis_names[which];
    add_dataset(r, role, role, along(r, which), r->text_type, axis->specs);
    for (size_t i = 0; i < axis->coordinate_count; i++) {
        const lcs_coordinate *coordinate = &axis->coordinates[i];
        const char *name = lcs_pool_printf(&r->pool, "%s_%s", role, coordinate->key);
        if (!name)
            return;
        if (coordinate->texts)
            add_dataset(r, name, coordinate->key, along(r, which), r->text_type, coordinate->texts);
        else
            add_dataset(r, name, coordinate->key, along(r, which), H5T_NATIVE_DOUBLE,
                        coordinate->numbers);
        lcs_text_printf(coordinates, "%s%s", coordinates->length ? " " : "", name);
    }
}

/* Features and pairs are numbered from 1, as in LIBSVM text. */
static void add_last_axis(lcs_result *r, const lcs_variable *variable) {
    lcs_pool pool = {0};
    int32_t *numbers = LCS_NEW(&pool, int32_t, variable->width);
    r->pool.failed |= pool.failed;
    for (size_t i = 0; numbers && i < variable->width; i++)
        numbers[i] = (int32_t)i + 1;
    add_dataset(r, variable->axis, variable->axis,
                (lcs_h5_shape){1, {variable->axis}, {variable->width}}, H5T_NATIVE_INT32, numbers);
    lcs_pool_free(&pool);
}

static void add_legend(lcs_result *r, const lcs_variable *variable) {
    if (r->failed_part || r->pool.failed)
        return;
    hid_t dataset = H5Dopen2(r->file, variable->name, H5P_DEFAULT);
    /* Not `units`, by which xarray would turn seconds into time spans. */
    put_text(r, dataset, "unit", lcs_unit_names[variable->legend.unit]);
    put_text(r, dataset, "better", lcs_direction_names[variable->legend.direction]);
    put_text(r, dataset, "role", lcs_role_names[variable->legend.role]);
    lcs_range range = variable->legend.range;
    if (range.lowest < range.highest) {
        put_attribute(r, dataset, "lowest", H5T_NATIVE_DOUBLE, &range.lowest);
        put_attribute(r, dataset, "highest", H5T_NATIVE_DOUBLE, &range.highest);
    }
    if (variable->legend.task)
        put_text(r, dataset, "task", variable->legend.task);
    if (variable->legend.why_blank)
        put_text(r, dataset, "why_blank", variable->legend.why_blank);
    H5Dclose(dataset);
}

static void add_group(lcs_result *r, const char *path) {
    hid_t creation = H5Pcreate(H5P_GROUP_CREATE);
    H5Pset_obj_track_times(creation, false);
    H5Gclose(lcs_h5_note(r, path, H5Gcreate2(r->file, path, H5P_DEFAULT, creation, H5P_DEFAULT)));
    H5Pclose(creation);
}

static void add_predictions(lcs_result *r) {
    add_group(r, LCS_PREDICTIONS);
    for (size_t s = 0; s < r->catalog.sources.count; s++) {
        lcs_prediction_shape own = r->catalog.predicted[s];
        const char *names = lcs_h5_predictions_path(r, s, "class_name");
        add_group(r, lcs_h5_predictions_path(r, s, ""));
        add_last_axis(r, &(lcs_variable){.axis = lcs_h5_predictions_path(r, s, LCS_TEST_ROW_AXIS),
                                         .width = own.rows});
        if (own.classes)
            add_dataset(r, names, "class", (lcs_h5_shape){1, {names}, {own.classes}}, r->text_type,
                        own.names);
        for (size_t f = 0; f < LCS_SLABS; f++) {
            lcs_h5_slab slab = lcs_h5_slab_of(r, s, f);
            if (slab.type)
                add_dataset(r, slab.path, slab.meaning, slab.shape, slab.type, NULL);
        }
    }
}

static void add_variable(lcs_result *r, const lcs_variable *variable) {
    if (variable->axis && H5Lexists(r->file, variable->axis, H5P_DEFAULT) <= 0)
        add_last_axis(r, variable);
    add_dataset(r, variable->name, variable->legend.title, lcs_h5_cell_shape(&r->catalog, variable),
                H5T_NATIVE_DOUBLE, NULL);
    add_legend(r, variable);
}

static void add_cells(lcs_result *r) {
    const lcs_catalog *catalog = &r->catalog;
    lcs_text names = {0};
    for (size_t v = 0; v < catalog->variable_count; v++) {
        const lcs_variable *variable = &catalog->variables[v];
        if (lcs_variable_is_predictions(variable))
            add_predictions(r);
        else
            add_variable(r, variable);
        lcs_text_printf(&names, "%s%s%s%s", v ? " " : "", variable->name, variable->axis ? ":" : "",
                        variable->axis ? variable->axis : "");
    }
    put_text(r, r->file, "cell_variables", lcs_text_keep(&names, &r->pool));
    lcs_h5_shape shape = lcs_h5_cell_shape(catalog, NULL);
    add_dataset(r, "status", "0 pending, 1 done, 2 done but not converged, 3 failed, 4 skipped",
                shape, H5T_NATIVE_UINT8, NULL);
    add_dataset(r, "reason", "why a cell failed or was skipped", shape, H5T_NATIVE_UINT8, NULL);
    add_dataset(r, "checksum", "CRC-64 of a cell", shape, H5T_NATIVE_UINT64, NULL);
}

static void add_derived(lcs_result *r, const lcs_derived *derived, size_t count, hid_t count_type) {
    for (size_t i = 0; i < count; i++)
        add_dataset(r, derived[i].name, derived[i].meaning,
                    lcs_h5_shape_of(&r->catalog, derived[i].axes),
                    derived[i].is_count ? count_type : H5T_NATIVE_DOUBLE, NULL);
}

static size_t most_classes(const lcs_catalog *catalog) {
    size_t most = 0;
    for (size_t s = 0; catalog->census && s < catalog->sources.count; s++)
        most = LCS_MAX(most, catalog->census[s].classes);
    return most;
}

/* Past a source's last class, the rows are -1. `class_counts` says the same to people. */
static void add_census(lcs_result *r) {
    size_t sources = r->catalog.sources.count, width = most_classes(&r->catalog);
    lcs_census all = lcs_census_create(sources * width, &r->pool);
    const char **captions = LCS_NEW(&r->pool, const char *, sources);
    for (size_t s = 0; !r->pool.failed && s < sources; s++) {
        lcs_census own = width ? r->catalog.census[s] : all;
        lcs_text caption = {0};
        for (size_t k = 0; k < width; k++) {
            all.names[s * width + k] = k < own.classes ? own.names[k] : "";
            all.rows[s * width + k] = k < own.classes ? own.rows[k] : -1;
            if (all.rows[s * width + k] >= 0)
                lcs_text_printf(&caption, "%s%s %.0f", k ? ", " : "", own.names[k], own.rows[k]);
        }
        captions[s] = lcs_text_keep(&caption, &r->pool);
    }
    add_dataset(r, "class_counts", "rows of each class, as text", along(r, LCS_AXIS_SOURCE),
                r->text_type, captions);
    if (width == 0)
        return;
    lcs_h5_shape shape = {2, {"source", "class"}, {sources, width}};
    add_last_axis(r, &(lcs_variable){.axis = "class", .width = width});
    add_dataset(r, "class_name", "name of each class", shape, r->text_type, all.names);
    add_dataset(r, "class_rows", "rows of each class", shape, H5T_NATIVE_DOUBLE, all.rows);
}

static void add_attributes(lcs_result *r) {
    const lcs_catalog *catalog = &r->catalog;
    unsigned major, minor, release;
    H5get_libversion(&major, &minor, &release);
    put_text(r, r->file, "format", LCS_FORMAT_NAME);
    put_attribute(r, r->file, "format_version", H5T_NATIVE_INT, &(int){LCS_FORMAT_VERSION});
    put_text(r, r->file, "sweep", catalog->sweep);
    put_text(r, r->file, "sweep_folder", catalog->sweep_folder);
    put_text(r, r->file, "inputs", catalog->inputs);
    put_text(r, r->file, "program_version", catalog->program_version);
    if (catalog->environment && *catalog->environment)
        put_text(r, r->file, "environment", catalog->environment);
    char hdf5[64];
    snprintf(hdf5, sizeof hdf5, "HDF5 %u.%u.%u", major, minor, release);
    put_text(r, r->file, "libraries", lcs_history_libraries(catalog, hdf5, &r->pool));
}

static void lay_out(lcs_result *r) {
    const lcs_catalog *catalog = &r->catalog;
    add_attributes(r);
    lcs_text coordinates = {0};
    add_entry_axis(r, LCS_AXIS_SOURCE, &catalog->sources, &coordinates);
    add_entry_axis(r, LCS_AXIS_LEARNER, &catalog->learners, &coordinates);
    put_text(r, r->file, "coordinates", lcs_text_keep(&coordinates, &r->pool));
    add_dataset(r, "seed", "seed", along(r, LCS_AXIS_SEED), H5T_NATIVE_INT64,
                catalog->seeds.values);
    add_dataset(r, "shuffle", "shuffle", along(r, LCS_AXIS_SHUFFLE), H5T_NATIVE_INT64,
                catalog->shuffles.values);
    add_dataset(r, "train_size", "training rows", along(r, LCS_AXIS_SIZE), H5T_NATIVE_INT64,
                catalog->sizes.values);

    lcs_h5_shape sources = along(r, LCS_AXIS_SOURCE),
                 pairs = lcs_h5_shape_of(catalog, LCS_H5_PAIRS);
    add_dataset(r, "bayes_accuracy", "best possible accuracy, where known", sources,
                H5T_NATIVE_DOUBLE, catalog->bayes_accuracy);
    add_dataset(r, "feature_count", "features", sources, H5T_NATIVE_INT64, catalog->features);
    for (size_t fact = 0; fact < LCS_FACTS; fact++)
        add_dataset(r, lcs_fact_names[fact][0], lcs_fact_names[fact][1], sources, H5T_NATIVE_DOUBLE,
                    catalog->facts[fact]);
    for (size_t trait = 0; trait < LCS_TRAITS; trait++)
        if (catalog->learners.traits[trait])
            add_dataset(r, lcs_trait_names[trait][0], lcs_trait_names[trait][1],
                        along(r, LCS_AXIS_LEARNER), r->text_type, catalog->learners.traits[trait]);
    for (size_t trait = 0; trait < LCS_TASK_TRAITS; trait++)
        if (catalog->task[trait])
            add_dataset(r, lcs_task_trait_names[trait][0], lcs_task_trait_names[trait][1], sources,
                        r->text_type, catalog->task[trait]);
    add_census(r);
    add_dataset(r, "test_rows", "test rows behind the default metric; 0 means exact", pairs,
                H5T_NATIVE_INT64, catalog->test_rows);
    add_dataset(r, "record_test_rows", "test rows behind auc and expected_loss; 0 means exact",
                pairs, H5T_NATIVE_INT64, catalog->record_test_rows);
    add_cells(r);
    add_derived(r, lcs_reduced_variables, LCS_REDUCED_VARIABLES, H5T_NATIVE_INT32);
    add_derived(r, lcs_marks, LCS_MARKS, H5T_NATIVE_INT64);
}

static lcs_status create(lcs_result *r, const lcs_catalog *catalog, lcs_error *error) {
    r->catalog = *catalog;
    const char *final_path = r->path;
    r->path = lcs_pool_printf(&r->pool, "%s%s", final_path, draft_suffix);
    LCS_TRY(lcs_pool_check(&r->pool, error));
    LCS_TRY(lcs_output_check(r->path, LCS_OUTPUT_RESULT_DRAFT, error));
    unlink(r->path); /* a link of that name must not be written through */
    hid_t access = lcs_h5_access();
    /* So that no checksum lies across two pages, where a kill could tear it. */
    H5Pset_alignment(access, 1, sizeof(uint64_t));
    r->file = lcs_h5_note(r, "the start", H5Fcreate(r->path, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    H5Pclose(access);
    LCS_TRY(lcs_h5_check(r, error));
    lcs_file_copy_permissions(final_path, r->path);
    lay_out(r);
    lcs_status status = lcs_h5_open_cells(r, error);
    if (status != LCS_OK)
        unlink(r->path);
    return status;
}

lcs_status lcs_result_draft(const char *path, const lcs_catalog *catalog, lcs_result **draft,
                            lcs_error *error) {
    lcs_status status = lcs_h5_start(path, true, draft, error);
    return lcs_h5_settle(status == LCS_OK ? create(*draft, catalog, error) : status, draft);
}

lcs_status lcs_result_publish(lcs_result *draft, lcs_status status, lcs_error *error) {
    lcs_pool pool = {0};
    const char *draft_path = lcs_pool_string(&pool, draft->path);
    const char *path = lcs_pool_printf(
        &pool, "%.*s", (int)(strlen(draft->path) - strlen(draft_suffix)), draft->path);
    lcs_partial_save(draft);
    status = lcs_result_finish(draft, status, error);
    if (status == LCS_OK)
        status = pool.failed ? lcs_out_of_memory(error) : lcs_file_publish(draft_path, path, error);
    if (status != LCS_OK && draft_path)
        unlink(draft_path);
    lcs_pool_free(&pool);
    return status;
}

double lcs_result_bytes(const lcs_catalog *catalog) {
    double cells = (double)lcs_catalog_cells(catalog),
           medians = cells / (double)catalog->shuffles.count;
    double labels = (double)(catalog->sources.count + catalog->learners.count);
    double bytes = cells * (double)lcs_cell_bytes(catalog) + 12 * medians +
                   40 * medians / (double)catalog->seeds.count;
    for (size_t s = 0; catalog->predicted && s < catalog->sources.count; s++) {
        double shared = (double)lcs_slab_of(catalog->predicted[s], LCS_SLAB_PREDICTION).offset;
        double own = (double)lcs_slab_of(catalog->predicted[s], LCS_SLABS).offset - shared;
        size_t counted = catalog->variables[lcs_catalog_variable(catalog, LCS_PREDICTIONS)].width;
        bytes +=
            cells / (double)catalog->sources.count * (own - (double)(counted * sizeof(double))) +
            shared * (double)catalog->seeds.count + 4 * (double)catalog->predicted[s].rows + 5e3;
    }
    bytes += 100 * (double)(catalog->sources.count * most_classes(catalog));
    return bytes + 8 * (double)catalog->seeds.count + 500 * labels + 60e3;
}

lcs_status lcs_result_check_room(const char *path, const lcs_catalog *catalog, lcs_error *error) {
    lcs_pool pool = {0};
    const char *folder = lcs_path_folder(path, &pool);
    struct statvfs disk;
    double room = folder && statvfs(folder, &disk) == 0 && disk.f_blocks
                      ? (double)disk.f_bavail * (double)disk.f_frsize
                      : INFINITY;
    lcs_pool_free(&pool);
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        room = fmin(room, (double)limit.rlim_cur);
    if (lcs_result_bytes(catalog) <= room)
        return LCS_OK;
    return LCS_FAIL_AS(
        error, LCS_BAD_INPUT, "no_room", NULL,
        "the grid's %zu cells take %s, but the disk has room for %s at %s; use fewer seeds, "
        "shuffles or sizes, or another disk%s",
        lcs_catalog_cells(catalog), lcs_format_bytes(lcs_result_bytes(catalog)).text,
        lcs_format_bytes(room).text, path,
        catalog->predicted ? "; or test on fewer rows, or take predictions out of record" : "");
}
