#include "sweep/record.h"

#include <string.h>

#include "sweep/canyon.h"

const char *const lcs_record_names[LCS_RECORDS] = {
    "balanced_accuracy", "auc", "weights", "canyon", "decomposition", "regret"};

static const lcs_variable standard[LCS_STANDARD_VARIABLES] = {
    [LCS_ACCURACY] = {"accuracy", "test accuracy", NULL, 1},
    [LCS_TRAIN_ACCURACY] = {"train_accuracy", "training accuracy", NULL, 1},
    [LCS_OBJECTIVE] = {"objective", "training objective", NULL, 1},
    [LCS_WEIGHT_NORM] = {"weight_norm", "length of w", NULL, 1},
    [LCS_GAP] = {"gap", "relative duality gap", NULL, 1},
    [LCS_SECONDS] = {"seconds", "CPU seconds of the fit", NULL, 1},
};

/* The order is part of a cell's checksum: add at the end only. */
static const struct {
    lcs_record entry;
    lcs_variable variable;
} optional[] = {
    {LCS_RECORD_BALANCED_ACCURACY, {"balanced_accuracy", "balanced test accuracy", NULL, 1}},
    {LCS_RECORD_AUC, {"auc", "area under the ROC curve", NULL, 1}},
    {LCS_RECORD_WEIGHTS, {"weights", "weight of a feature", "feature", 0}},
    {LCS_RECORD_WEIGHTS, {"intercept", "intercept", NULL, 1}},
    {LCS_RECORD_CANYON,
     {"canyon", "cosine of w with a close pair's difference", "pair", LCS_CANYON_PAIRS}},
    {LCS_RECORD_DECOMPOSITION, {"optimization_error", "objective less its optimum", NULL, 1}},
    {LCS_RECORD_DECOMPOSITION, {"expected_loss", "expected loss", NULL, 1}},
    {LCS_RECORD_DECOMPOSITION, {"generalization_gap", "expected less training loss", NULL, 1}},
    {LCS_RECORD_REGRET, {"regret", "regret", NULL, 1}},
    {LCS_RECORD_REGRET, {"regret_bound", "bound on the regret", NULL, 1}},
};

void lcs_record_variables(unsigned record, size_t features, lcs_catalog *catalog) {
    memcpy(catalog->variables, standard, sizeof standard);
    catalog->variable_count = LCS_STANDARD_VARIABLES;
    for (size_t i = 0; i < LCS_LENGTH(optional); i++) {
        lcs_variable variable = optional[i].variable;
        if (variable.width == 0)
            variable.width = LCS_MAX(features, 1);
        if (lcs_records(record, optional[i].entry))
            catalog->variables[catalog->variable_count++] = variable;
    }
}
