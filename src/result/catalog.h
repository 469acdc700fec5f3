/* Everything about a grid but its results: what a result file holds beside its cells. It is plain
 * data, so a file can be read and merged without its data files or its learners' code. */
#ifndef LCS_RESULT_CATALOG_H
#define LCS_RESULT_CATALOG_H

#include "core/pool.h"
#include "metric/legend.h"
#include "source/source.h"

/* One key along the source or learner axis. Exactly one array is set; it holds NaN or "" where the
 * key does not apply. Flags are the texts "true" and "false". */
typedef struct {
    const char *key;
    double *numbers;
    const char **texts;
} lcs_coordinate;

/* The coordinate that lists the names of the later blocks that give an entry again. It is there
 * only if blocks overlap. */
#define LCS_ALSO_IN "also_in"

/* What the analysis must know about a learner, as text; "" where it has none or it is not known. */
typedef enum {
    LCS_TRAIT_LAMBDA_KEY, /* the key that gives its strength of regularisation as lambda */
    LCS_TRAIT_C_KEY,      /* as 1/lambda */
    LCS_TRAIT_COST_KEY,   /* as 1/(lambda m) for m rows */
    LCS_TRAIT_BIAS,       /* "free", "penalized" or "none" */
    LCS_TRAIT_NORMALIZE,  /* "true" or "false" */
    LCS_TRAITS
} lcs_trait;

/* What the analysis must know about a source's task and data, as text; "" where it is not known. */
typedef enum {
    LCS_TASK_NAME,
    LCS_TASK_METRIC,   /* the variable that is analysed unless another is asked for */
    LCS_TASK_BASELINE, /* the kind of learner that looks at no feature */
    LCS_TASK_RESOLVED, /* of a file: its spec, with no key left to `auto` */
    LCS_TASK_PLAIN,    /* a spec with the values that absent keys had before there was `auto` */
    LCS_TASK_FINDINGS, /* as lcs_notes_write gives them */
    LCS_TASK_TRAITS
} lcs_task_trait;

/* The coordinates start with `kind` and `name`. */
typedef struct {
    size_t count, coordinate_count;
    const char **specs;
    lcs_coordinate *coordinates;
    const char **traits[LCS_TRAITS]; /* of learners only */
} lcs_entry_axis;

typedef struct {
    size_t count;
    int64_t *values; /* rising */
} lcs_whole_axis;

/* A number, or `width` numbers along a last axis, for each cell. */
typedef struct {
    const char *name;
    lcs_legend legend;
    const char *axis; /* NULL for a single number */
    size_t width;
} lcs_variable;

/* A sweep has this variable if it has a tuned learner. */
#define LCS_FAILED_CANDIDATES "failed_candidates"

/* The variables of every file come first; those of `record` follow. */
enum {
    LCS_ACCURACY,
    LCS_TRAIN_ACCURACY,
    LCS_OBJECTIVE,
    LCS_WEIGHT_NORM,
    LCS_GAP,
    LCS_SECONDS,
    LCS_STANDARD_VARIABLES,
    LCS_MAX_VARIABLES = 64
};

typedef struct {
    lcs_entry_axis sources, learners;
    lcs_whole_axis seeds, shuffles, sizes;
    lcs_variable variables[LCS_MAX_VARIABLES];
    size_t variable_count;

    /* For each source. The Bayes rate is NaN unless it is known to within 0.001. */
    double *bayes_accuracy;
    int64_t *features;
    double *facts[LCS_FACTS];
    lcs_census *census;
    const struct lcs_prediction_shape *predicted; /* NULL unless predictions are recorded */
    const char **task[LCS_TASK_TRAITS];
    /* For each source and learner: the test rows behind the default metric, and those behind `auc`
     * and `expected_loss`. 0 means exact. */
    int64_t *test_rows, *record_test_rows;

    const char *sweep;        /* YAML, with overrides applied */
    const char *sweep_folder; /* absolute: the paths in `sweep` start here */
    const char *inputs;       /* JSON: the checksum of each input file and module */
    const char *environment;  /* a line for each thing outside the program that learners used */
    const char *program_version, *libraries;
    bool upgraded; /* from the layout of an earlier release */
} lcs_catalog;

/* Indices along the five axes. */
typedef struct {
    size_t source, learner, seed, shuffle, size;
} lcs_place;

size_t lcs_catalog_cells(const lcs_catalog *catalog);
bool lcs_catalog_same_grid(const lcs_catalog *a, const lcs_catalog *b);

/* Cells are numbered with the size varying fastest and the source slowest. */
size_t lcs_catalog_cell(const lcs_catalog *catalog, lcs_place place);
lcs_place lcs_catalog_place(const lcs_catalog *catalog, size_t cell);

/* Where the source does not say, as with imported curves, it is the file's first metric. */
size_t lcs_catalog_default_metric(const lcs_catalog *catalog, size_t source);

/* False if the variable is for another task than the source's, and so is NaN throughout. */
bool lcs_catalog_measures(const lcs_catalog *catalog, size_t source, size_t variable);

/* Sorts the axis and merges duplicates. */
void lcs_axis_settle(lcs_whole_axis *axis);

/* These return LCS_ABSENT, or NULL, for what is not there. */

size_t lcs_catalog_variable(const lcs_catalog *catalog, const char *name);
size_t lcs_axis_find_spec(const lcs_entry_axis *axis, const char *spec);
size_t lcs_axis_find_whole(const lcs_whole_axis *axis, int64_t value);
const lcs_coordinate *lcs_axis_coordinate(const lcs_entry_axis *axis, const char *key);

/* An entry's value of a key; NaN or "" if it has none of that type. */
double lcs_axis_number(const lcs_entry_axis *axis, size_t index, const char *key);
const char *lcs_axis_text(const lcs_entry_axis *axis, size_t index, const char *key);

#endif
