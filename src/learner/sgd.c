/* Stochastic gradient descent: `sgd` returns the last iterate, and `asgd` the mean of them. */
#include "solver/online/sgd.h"
#include "learner/keys.h"

#include <string.h>

static bool objective(const lcs_config *config, double rows, lcs_objective *minimized) {
    *minimized = lcs_config_objective(config, lcs_config_loss(config), rows);
    return true;
}

static unsigned also_accepts(const lcs_config *config) {
    bool squared = !lcs_config_given(config, "loss") || lcs_config_is(config, "loss", "squared");
    return squared ? LCS_NUMERIC_TARGETS : 0;
}

static lcs_sgd_settings settings_of(const lcs_config *const *configs, size_t count, double rows,
                                    size_t classes, size_t epochs[LCS_MAX_GROUP]) {
    lcs_sgd_settings settings = {.eta0 = lcs_config_number(configs[0], "eta0"),
                                 .averaged = strcmp(configs[0]->kind->name, "asgd") == 0,
                                 .epochs = epochs,
                                 .count = count};
    objective(configs[0], rows, &settings.objective);
    if (!classes)
        settings.objective.loss.type = &lcs_squared_loss;
    for (size_t k = 0; k < count; k++)
        epochs[k] = lcs_config_whole(configs[k], "epochs");
    return settings;
}

static lcs_status fit(const lcs_config *const *configs, size_t count, const lcs_problem *problem,
                      lcs_fit *fits, lcs_error *error) {
    size_t epochs[LCS_MAX_GROUP];
    lcs_sgd_settings settings =
        settings_of(configs, count, lcs_problem_weight(problem), problem->classes, epochs);
    return lcs_sgd_fit(problem, &settings, fits, error);
}

static double cost(const lcs_config *const *configs, size_t count, const lcs_shape *shape) {
    size_t epochs[LCS_MAX_GROUP];
    lcs_sgd_settings settings =
        settings_of(configs, count, (double)shape->rows, shape->classes, epochs);
    return lcs_sgd_cost(&settings, shape);
}

static double memory(const lcs_config *config, const lcs_shape *shape) {
    (void)config;
    return lcs_sgd_memory(shape);
}

static bool shares_run(const lcs_config *a, const lcs_config *b) {
    return lcs_config_same_except(a, b, LCS_CHOICES("epochs"));
}

static lcs_status check(const lcs_config *config, lcs_error *error) {
    return lcs_config_check_applies(config, "lipschitz", "loss", "sigmoid", error);
}

static const lcs_param params[] = {
    {LCS_LAMBDA_KEY, .above_min = true, .fallback = "1e-5", .help = "L2 strength"},
    LCS_C_AND_COST_PARAMS,
    {.name = "epochs",
     .type = LCS_WHOLE,
     .min = 1,
     .max = 1e9,
     .fallback = "5",
     .help = "passes over the rows; a list of them is one run"},
    {.name = "loss",
     .type = LCS_CHOICE,
     .choices = LCS_CHOICES("hinge", "log", "sigmoid", "squared"),
     .for_numbers = "squared",
     .help = "the loss of a row; numbers have the squared one"},
    {.name = "lipschitz",
     .above_min = true,
     .fallback = "1",
     .help = "the greatest slope L of the sigmoid loss"},
    {.name = "eta0",
     .above_min = true,
     .help = "the first learning rate; by default found from the rows"},
    LCS_FREE_BIAS_PARAM,
    {0}};

const lcs_learner lcs_sgd = {
    .kind = {.name = "sgd",
             .help = "stochastic gradient descent, last iterate",
             .params = params,
             .check = check},
    .accepts = LCS_CLASS_TARGETS | LCS_WEIGHTS | LCS_EMPTY_FEATURES,
    .also_accepts = also_accepts,
    .order = LCS_ORDER_PERMUTED,
    .outputs = LCS_HAS_OBJECTIVE | LCS_HAS_WEIGHT_NORM | LCS_HAS_ETA0,
    .model_type = lcs_always_linear,
    .objective = objective,
    .fit = fit,
    .cost = cost,
    .memory = memory,
    .shares_run = shares_run,
};

const lcs_learner lcs_asgd = {
    .kind = {.name = "asgd",
             .help = "stochastic gradient descent, averaged from the second epoch on",
             .params = params,
             .check = check},
    .accepts = LCS_CLASS_TARGETS | LCS_WEIGHTS | LCS_EMPTY_FEATURES,
    .also_accepts = also_accepts,
    .order = LCS_ORDER_PERMUTED,
    .outputs = LCS_HAS_OBJECTIVE | LCS_HAS_WEIGHT_NORM | LCS_HAS_ETA0,
    .model_type = lcs_always_linear,
    .objective = objective,
    .fit = fit,
    .cost = cost,
    .memory = memory,
    .shares_run = shares_run,
};
