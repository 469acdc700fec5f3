#include "store/derived.h"

#include "store/h5.h"

const lcs_derived lcs_marks[LCS_MARKS] = {
    [LCS_MARK_REDUCED] = {"reduced", "1 when the medians are current", 0, true},
    [LCS_MARK_CELLS_ELSEWHERE] = {"cells_elsewhere", "pending cells that belong to other shards", 0,
                                  true},
};

const lcs_derived lcs_reduced_variables[LCS_REDUCED_VARIABLES] = {
    [LCS_ACCURACY_MEDIAN] = {"accuracy_median", "median accuracy over shuffles", LCS_H5_SEED_CURVES,
                             false},
    [LCS_SHUFFLE_COUNT] = {"shuffle_count", "shuffles with a result", LCS_H5_SEED_CURVES, true},
    [LCS_CURVE_MEDIAN] = {"curve_median", "median over seeds", LCS_H5_CURVES, false},
    [LCS_CURVE_Q25] = {"curve_q25", "lower quartile over seeds", LCS_H5_CURVES, false},
    [LCS_CURVE_Q75] = {"curve_q75", "upper quartile over seeds", LCS_H5_CURVES, false},
    [LCS_SEED_COUNT] = {"seed_count", "seeds with a result", LCS_H5_CURVES, true},
    [LCS_CURVE_MEAN] = {"curve_mean", "mean over seeds and shuffles", LCS_H5_CURVES, false},
    [LCS_UNCONVERGED_COUNT] = {"unconverged_count", "cells that did not converge", LCS_H5_CURVES,
                               true},
};

/* The part of the dataset that belongs to one source and learner; all of a mark. */
static void transfer_part(lcs_result *result, const lcs_derived *derived, size_t pair, hid_t type,
                          void *items, bool write) {
    lcs_h5_shape shape = lcs_h5_shape_of(&result->catalog, derived->axes);
    size_t count = 1;
    for (int axis = LCS_AXIS_SEED; axis < shape.rank; axis++)
        count *= shape.lengths[axis];
    hid_t dataset = lcs_h5_open(result, derived->name, &shape);
    lcs_h5_transfer(result, dataset, &shape, type, pair * count, count, items, write);
    H5Dclose(dataset);
}

lcs_status lcs_result_mark(lcs_result *result, lcs_mark mark, int64_t *value, lcs_error *error) {
    transfer_part(result, &lcs_marks[mark], 0, H5T_NATIVE_INT64, value, false);
    return lcs_h5_check(result, error);
}

lcs_status lcs_result_set_mark(lcs_result *result, lcs_mark mark, int64_t value, lcs_error *error) {
    transfer_part(result, &lcs_marks[mark], 0, H5T_NATIVE_INT64, &value, true);
    return lcs_h5_check(result, error);
}

lcs_status lcs_result_write_reduced(lcs_result *result, size_t pair,
                                    void *const arrays[LCS_REDUCED_VARIABLES], lcs_error *error) {
    for (size_t v = 0; v < LCS_REDUCED_VARIABLES; v++) {
        const lcs_derived *derived = &lcs_reduced_variables[v];
        transfer_part(result, derived, pair,
                      derived->is_count ? H5T_NATIVE_INT32 : H5T_NATIVE_DOUBLE, arrays[v], true);
    }
    return lcs_h5_check(result, error);
}
