/* What a learner is: a parameter table and a function that fits. */
#ifndef LCS_LEARN_LEARNER_H
#define LCS_LEARN_LEARNER_H

#include "learn/loss.h"
#include "learn/model.h"

/* Every learner's table holds this one; the caller of `fit` does the normalising. */
#define LCS_NORMALIZE_PARAM                                                                        \
    { .name = "normalize", .type = LCS_FLAG, .help = "scale every row to unit length" }

#define LCS_FREE_BIAS_PARAM                                                                        \
    {                                                                                              \
        .name = "bias", .type = LCS_CHOICE, .choices = LCS_CHOICES("free", "none"),                \
        .help = "whether the model has an intercept"                                               \
    }

/* The spellings of the L2 strength besides `lambda`, whose range and default vary by learner. */
#define LCS_C_AND_COST_PARAMS                                                                      \
    {.name = "C", .above_min = true, .strength = true, .help = "L2 strength, as 1/lambda"}, {      \
        .name = "cost", .above_min = true, .strength = true,                                       \
        .help = "L2 strength, as LIBSVM's weight per row: C/m"                                     \
    }

typedef enum {
    LCS_BIAS_FREE,
    LCS_BIAS_PENALIZED,
    LCS_BIAS_NONE
} lcs_bias;

/* (lambda/2) |w|^2 + mean loss, with b^2 inside the norm if the bias is penalized. */
typedef struct {
    lcs_loss loss;
    double lambda;
    lcs_bias bias;
} lcs_objective;

/* Something a learner keeps between fits. It starts empty, and its owner clears it. */
typedef struct {
    void *data;
    void (*destroy)(void *data);
} lcs_slot;

typedef struct {
    /* One learner, or several of which each can share a run with the first. */
    const lcs_config *const *configs;
    size_t config_count;
    lcs_rows rows;
    /* `rows` are the first of these, unless the learner has them permuted. */
    lcs_rows sample;
    uint64_t seed, shuffle;
    bool wants_regret;
    /* Lasts for one task: the same configs, on growing prefixes of one sample. It may change the
     * result only if the learner declares `warm_starts`. */
    lcs_slot *chain;
    /* Lasts while `sample` does, and is seen by every learner on it, so check `destroy` before
     * trusting `data`. It may save work, but must never change a bit of a result. */
    lcs_slot *memo;
    const lcs_control *control;
    lcs_pool *results; /* for the models */
} lcs_problem;

/* Numbers start as NaN, which means "this learner has none". */
typedef struct {
    lcs_model model;
    double objective, train_accuracy, weight_norm;
    double gap; /* (primal - dual) / primal, over all rows */
    double eta0, regret, regret_bound;
    bool converged;       /* starts true */
    bool lacks_objective; /* so its NaN is no overflow */
    size_t iterations;
} lcs_fit;

typedef struct {
    size_t rows, features;
    double values_per_row;
    bool warm; /* the chain holds a fit at a smaller size */
} lcs_shape;

typedef enum {
    LCS_ORDER_IGNORED,  /* one fit serves every shuffle */
    LCS_ORDER_PERMUTED, /* meets the rows in the order given, which each shuffle changes */
    LCS_ORDER_DRAWN     /* draws rows itself, from LCS_STREAM_DRAWS */
} lcs_order;

typedef struct {
    lcs_kind kind;
    lcs_order order;
    bool warm_starts;
    /* Fills one fit for each config. Unless `warm_starts`, a fit does not depend on the others. */
    lcs_status (*fit)(const lcs_problem *problem, lcs_fit *fits, lcs_error *error);
    /* Likely seconds for one call of `fit`. It cuts the tasks, so it must not consult the CPU. */
    double (*cost)(const lcs_config *const *configs, size_t count, const lcs_shape *shape);

    /* The rest is optional. */
    /* Can one call of `fit` serve both, more cheaply than two? By default not. */
    bool (*shares_run)(const lcs_config *a, const lcs_config *b);
    /* Bytes that a fit needs. By default a few vectors. */
    double (*memory)(const lcs_config *config, const lcs_shape *shape);
    /* Is the model a kernel expansion? By default it is linear. */
    bool (*uses_kernel)(const lcs_config *config);
    /* Sets the loss, and returns true if the learner minimises just this objective. By default it
     * does, and the objective is lcs_config_objective's. */
    bool (*objective)(const lcs_config *config, size_t rows, lcs_objective *objective);
} lcs_learner;

static inline const lcs_learner *lcs_config_learner(const lcs_config *config) {
    return (const lcs_learner *)config->kind;
}

/* From the keys `loss`, `bias` (none, where there is no such key) and the strength. */
lcs_objective lcs_config_objective(const lcs_config *config, size_t rows);

bool lcs_learner_uses_kernel(const lcs_config *config);
bool lcs_learner_objective(const lcs_config *config, size_t rows, lcs_objective *objective);
double lcs_learner_memory(const lcs_config *config, const lcs_shape *shape);

/* Clears the fits and runs the learner. */
lcs_status lcs_learner_fit(const lcs_problem *problem, lcs_fit *fits, lcs_error *error);

/* Fails with LCS_NOT_FINITE if the model or its objective overflowed. */
lcs_status lcs_fit_check(const lcs_fit *fit, lcs_error *error);

/* Gives the fit the linear model w = 0, b = 0. */
lcs_status lcs_fit_start_linear(const lcs_problem *problem, lcs_fit *fit, lcs_error *error);

/* Gives the fit a model over the training rows whose coefficients, and b, are 0. */
lcs_status lcs_fit_start_kernel(const lcs_problem *problem, lcs_kernel kernel, lcs_fit *fit,
                                lcs_error *error);

/* Sets train_accuracy, and the objective to `regulariser` plus the mean loss of these scores. */
void lcs_fit_measure_scores(lcs_fit *fit, lcs_rows rows, const double *scores, lcs_loss loss,
                            double regulariser);

/* Sets a linear fit's objective, train_accuracy and weight_norm in one pass over the rows. */
void lcs_fit_measure_linear(lcs_fit *fit, lcs_rows rows, const lcs_objective *objective);

void lcs_slot_clear(lcs_slot *slot);

#endif
