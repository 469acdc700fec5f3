/* Composite objective mirror descent, with a Euclidean, p-norm or entropic map. */
#include "learner/online.h"
#include "solver/online/mirror_descent.h"

static const lcs_mirror *map_of(const lcs_config *config) {
    if (lcs_config_is(config, "mirror", "entropic"))
        return &lcs_entropic_mirror;
    if (lcs_config_is(config, "mirror", "pnorm"))
        return &lcs_pnorm_mirror;
    return lcs_config_number(config, "l1") > 0 ? &lcs_sparse_euclidean_mirror
                                               : &lcs_euclidean_mirror;
}

static lcs_geometry geometry_of(const lcs_config *config, size_t features) {
    lcs_geometry geometry = {.features = features,
                             .lambda = lcs_config_number(config, "lambda"),
                             .l1 = lcs_config_number(config, "l1"),
                             .radius = INFINITY,
                             .p = 2};
    if (map_of(config) == &lcs_entropic_mirror)
        geometry.p = geometry.radius = 1;
    if (map_of(config) == &lcs_pnorm_mirror)
        geometry.p = lcs_dual_exponent(fmax(2, log((double)features)));
    if (lcs_config_given(config, "p"))
        geometry.p = lcs_config_number(config, "p");
    if (lcs_config_given(config, "radius"))
        geometry.radius = lcs_config_number(config, "radius");
    return geometry;
}

/* Does a step change every weight in a way that no common scale can stand for? */
static bool steps_are_dense(const lcs_config *config) {
    return (map_of(config) == &lcs_pnorm_mirror && lcs_config_number(config, "l1") > 0) ||
           (map_of(config) == &lcs_entropic_mirror && lcs_config_number(config, "lambda") > 0);
}

static lcs_status fit(const lcs_config *const *configs, size_t count, const lcs_problem *problem,
                      lcs_fit *fits, lcs_error *error) {
    const lcs_config *config = configs[0];
    const lcs_mirror_settings settings = {.map = map_of(config),
                                          .geometry = geometry_of(config, problem->rows.features),
                                          .loss = lcs_config_loss(config),
                                          .strong = lcs_config_is(config, "schedule", "strong"),
                                          .eta0 = lcs_config_number(config, "eta0")};
    lcs_checkpoint room[LCS_MAX_GROUP];
    return lcs_mirror_descent_fit(problem, &settings, lcs_config_checkpoints(configs, count, room),
                                  fits, error);
}

static bool shares_run(const lcs_config *a, const lcs_config *b) {
    return lcs_are_checkpoints(
        a, b, lcs_config_is(a, "schedule", "constant") && !lcs_config_given(a, "eta0"));
}

static double cost(const lcs_config *const *configs, size_t count, const lcs_shape *shape) {
    double touched = steps_are_dense(configs[0])                   ? (double)shape->features
                     : map_of(configs[0]) == &lcs_euclidean_mirror ? 0
                                                                   : shape->values_per_row / 2;
    lcs_checkpoint room[LCS_MAX_GROUP];
    lcs_checkpoints checkpoints = lcs_config_checkpoints(configs, count, room);
    return lcs_online_linear_cost(checkpoints, shape) +
           1.5e-8 * touched * lcs_online_most_steps(checkpoints);
}

static double memory(const lcs_config *config, const lcs_shape *shape) {
    (void)config;
    return sizeof(double) * (double)(7 * shape->features + shape->rows);
}

static bool objective(const lcs_config *config, double rows, lcs_objective *minimized) {
    *minimized = lcs_config_objective(config, lcs_config_loss(config), rows);
    return map_of(config) == &lcs_euclidean_mirror && minimized->lambda > 0 &&
           !lcs_config_given(config, "radius");
}

static lcs_status check(const lcs_config *config, lcs_error *error) {
    bool strong = lcs_config_is(config, "schedule", "strong");
    if (strong && lcs_config_number(config, "lambda") == 0)
        return LCS_FAIL_KEY(error, "schedule",
                            "schedule is strong, whose rate is 1/(lambda t); set lambda above 0");
    LCS_TRY(lcs_config_check_applies(config, "eta0", "schedule", "constant", error));
    LCS_TRY(lcs_config_check_applies(config, "p", "mirror", "pnorm", error));
    if (lcs_config_number(config, "l1") > 0 && map_of(config) == &lcs_entropic_mirror)
        return LCS_FAIL_KEY(
            error, "l1",
            "l1 would change nothing with mirror=entropic; remove it, and limit |w|_1 "
            "with radius");
    return LCS_OK;
}

static const lcs_param params[] = {
    {.name = "mirror",
     .type = LCS_CHOICE,
     .choices = LCS_CHOICES("euclidean", "pnorm", "entropic"),
     .help = "the geometry of a step"},
    {.name = "lambda",
     .fallback = "0",
     .role = LCS_ROLE_LAMBDA,
     .help = "strength of the map's own regulariser"},
    {.name = "l1", .fallback = "0", .help = "L1 strength"},
    {.name = "loss",
     .type = LCS_CHOICE,
     .choices = LCS_CHOICES("hinge", "log"),
     .help = "the loss of a row's margin"},
    {.name = "schedule",
     .type = LCS_CHOICE,
     .choices = LCS_CHOICES("constant", "strong"),
     .help = "the rate: one that suits the number of steps, or 1/(lambda t)"},
    {.name = "radius",
     .above_min = true,
     .help = "limit on |w| in the map's norm; by default none, or 1 if entropic"},
    {.name = "p",
     .min = 1,
     .above_min = true,
     .max = 2,
     .help = "pnorm's exponent; by default the dual of ln(features), or 2 if that is less"},
    {.name = "eta0", .above_min = true, .help = "the constant rate; by default from its theorem"},
    LCS_STEPS_AND_AVERAGE_PARAMS,
    {0}};

const lcs_learner lcs_comid = {
    .kind = {.name = "comid",
             .help = "composite objective mirror descent",
             .params = params,
             .check = check},
    .accepts = LCS_CLASS_TARGETS | LCS_WEIGHTS,
    .order = LCS_ORDER_DRAWN,
    .outputs = LCS_HAS_OBJECTIVE | LCS_HAS_WEIGHT_NORM | LCS_HAS_ETA0 | LCS_HAS_REGRET,
    .model_type = lcs_always_linear,
    .fit = fit,
    .cost = cost,
    .shares_run = shares_run,
    .memory = memory,
    .objective = objective,
};
