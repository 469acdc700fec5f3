#include "learner/tuning/tuned.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/spec.h"
#include "learner/keys.h"
#include "learner/pipeline.h"
#include "learner/tuning/search.h"
#include "metric/registry.h"
#include "model/pipeline.h"

enum {
    MOST_NAMED = 5 /* failed candidates in a warning */
};

typedef struct {
    lcs_learner learner; /* first, so that a config's kind leads back here */
    const lcs_learner *base;
    size_t key_count, keys[LCS_MAX_TUNED]; /* their places in either table */
    /* Set by lcs_tuned_settle, in a copy for each config. */
    const char *variables[LCS_MAX_CHOICES + 1];
    lcs_search search;
    double (*chosen)[LCS_MAX_CHOICES]; /* what is stored of each candidate */
} tuned;

static const tuned *tuned_of(const lcs_config *config) {
    return (const tuned *)config->kind;
}

static void report_failures(const lcs_search *search, const lcs_search_outcome *found,
                            lcs_pool *pool, lcs_fit *fit) {
    lcs_text specs = {0};
    fit->failed_candidates = 0;
    for (size_t k = 0; k < search->count; k++) {
        if (!found->failed[k] || ++fit->failed_candidates > MOST_NAMED)
            continue;
        const char *spec = lcs_spec_write(&search->candidates[k], pool);
        lcs_text_printf(&specs, "%s'%.200s'", specs.length ? ", " : "", spec ? spec : "");
    }
    if (fit->failed_candidates > 0) {
        lcs_message warning = {LCS_WARNING, "candidates_failed", .key = "tune"};
        warning.text =
            lcs_pool_printf(pool, "tune could not score %zu of its %zu candidates, %s %s: %s",
                            fit->failed_candidates, search->count,
                            fit->failed_candidates > MOST_NAMED ? "among them" : "namely",
                            lcs_text_string(&specs), found->cause.message);
        fit->warning = warning.text ? lcs_pool_copy(pool, &warning, 1, sizeof warning) : NULL;
    }
    lcs_text_free(&specs);
}

static lcs_status fit(const lcs_config *const *configs, size_t count, const lcs_problem *problem,
                      lcs_fit *fits, lcs_error *error) {
    (void)count;
    const tuned *self = tuned_of(configs[0]);
    lcs_search_outcome found;
    lcs_search search = self->search;
    const lcs_learning_task *task = lcs_learning_task_of(problem->classes);
    if (search.metric == lcs_default_metric(&lcs_classification))
        search.metric = lcs_default_metric(task);
    if (search.metric->task != task)
        return LCS_FAIL_KEY(error, "tune_by",
                            "tune_by is %s, which is not for %s; choose another metric",
                            search.metric->name, task->name);
    LCS_TRY(lcs_search_best(&search, problem, &found, error));
    const lcs_config *winner = &self->search.candidates[found.best];
    /* The winner changes from size to size, so there is no warm start to keep. */
    lcs_slot cold = {0};
    lcs_problem whole = *problem;
    whole.warm_start = &cold;
    lcs_status status = self->learner.fits_steps
                            ? lcs_pipeline_learner_fit(winner, whole, fits, error)
                            : lcs_learner_fit(&winner, 1, &whole, fits, error);
    lcs_slot_clear(&cold);
    memcpy(fits->chosen, self->chosen[found.best], sizeof fits->chosen);
    fits->chosen_spec = lcs_spec_write(winner, problem->results);
    report_failures(&self->search, &found, problem->results, fits);
    return status == LCS_OK ? lcs_pool_check(problem->results, error) : status;
}

/* It may be a source's config, so only the table of keys can tell. */
static bool is_tuned(const lcs_config *config) {
    const lcs_param *tune = lcs_kind_param(config->kind, "tune");
    return tune && tune->type == LCS_LIST;
}

/* A pipeline may hold any model, so its type also stands for candidates of several types. */
static const lcs_model_type *model_type(const lcs_config *config, size_t classes) {
    const lcs_search *search = &tuned_of(config)->search;
    const lcs_model_type *first = lcs_learner_model_type(search->candidates, classes);
    bool known = !lcs_config_learner(config)->fits_steps;
    for (size_t k = 1; k < search->count; k++)
        known &= lcs_learner_model_type(&search->candidates[k], classes) == first;
    return known ? first : &lcs_pipeline_model_type;
}

static unsigned also_accepts(const lcs_config *config) {
    const lcs_search *search = &tuned_of(config)->search;
    unsigned by_all = UINT_MAX;
    for (size_t k = 0; k < search->count; k++)
        by_all &= lcs_learner_accepts(&search->candidates[k]);
    return by_all;
}

static double cost(const lcs_config *const *configs, size_t count, const lcs_shape *shape) {
    (void)count;
    return lcs_search_cost(&tuned_of(configs[0])->search, shape);
}

static double memory(const lcs_config *config, const lcs_shape *shape) {
    const lcs_search *search = &tuned_of(config)->search;
    double most = 0, rows = (double)shape->rows;
    for (size_t k = 0; k < search->count; k++)
        most = fmax(most, lcs_learner_memory(&search->candidates[k], shape));
    /* A fold has its own preprocessed rows, and the models of a batch with their scores. */
    double models = (double)(LCS_MIN(search->count, LCS_MAX_GROUP) * LCS_MAX(shape->classes, 2));
    return most + rows * (4 * sizeof(lcs_row) + sizeof(double) * shape->values_per_row) +
           sizeof(double) * models * (rows + (double)shape->features);
}

static lcs_status prepare(const lcs_config *config, unsigned meets, lcs_dependencies *found,
                          lcs_error *error) {
    const tuned *self = tuned_of(config);
    for (size_t k = 0; self->base->prepare && k < self->search.count; k++) {
        LCS_TRY(self->base->prepare(&self->search.candidates[k], meets, found, error));
        lcs_text_add(&found->versions, "\n");
    }
    return LCS_OK;
}

/* A key inside the learner's map may be named without the map. */
static const char *short_name(const lcs_param *param) {
    const char *dot = strchr(param->name, '.');
    return dot ? dot + 1 : param->name;
}

static lcs_status add_key(tuned *self, lcs_param *params, const char *name, lcs_error *error) {
    const char *names[LCS_MAX_PARAMS];
    size_t found = LCS_ABSENT, count = 0;
    for (const lcs_param *param = self->base->kind.params; param->name; param++, count++) {
        names[count] = param->name;
        if (strcmp(param->name, name) == 0 ||
            (found == LCS_ABSENT && strcmp(short_name(param), name) == 0))
            found = count;
    }
    if (found == LCS_ABSENT) {
        lcs_fail_unknown(error, "key", name, names, count);
        lcs_error_prefix(error, "tune names an ");
        lcs_error_mark(error, LCS_BAD_INPUT, "bad_value", "tune");
        return LCS_BAD_INPUT;
    }
    lcs_param *param = &params[found];
    if (self->base->kind.params[found].type == LCS_LIST)
        return LCS_FAIL_KEY(error, "tune",
                            "tune names %s, which takes its list whole; use a block for each list",
                            name);
    size_t step_count;
    const lcs_step *const *steps = lcs_steps(&step_count);
    for (size_t k = 0; k < step_count; k++)
        self->learner.fits_steps |= steps[k]->apply && param->role >= LCS_ROLE_NORMALIZE &&
                                    steps[k]->key.name &&
                                    strcmp(param->name, steps[k]->key.name) == 0;
    if (param->type == LCS_LIST || self->key_count == LCS_MAX_TUNED)
        return LCS_FAIL_KEY(error, "tune",
                            "tune names %s twice, or more than %d keys; shorten its list", name,
                            LCS_MAX_TUNED);
    self->learner.fits_intercept |= param->role == LCS_ROLE_BIAS;
    *param = (lcs_param){
        .name = param->name, .type = LCS_LIST, .spells = param->spells, .help = param->help};
    self->keys[self->key_count++] = found;
    return LCS_OK;
}

static const char *const *metric_names(lcs_pool *pool) {
    size_t count;
    const lcs_metric *const *metrics = lcs_metrics(&count);
    const char **names = LCS_NEW(pool, const char *, count + 1);
    for (size_t k = 0; names && k < count; k++)
        names[k] = metrics[k]->name;
    return names;
}

lcs_status lcs_tuned_kind(const lcs_learner *base, const char *list, lcs_pool *pool,
                          const lcs_kind **kind, lcs_error *error) {
    const lcs_param added[] = {
        {.name = "tune", .type = LCS_LIST, .help = "the keys whose lists are candidates"},
        {.name = "folds",
         .type = LCS_WHOLE,
         .min = 1,
         .max = 1000,
         .fallback = "5",
         .help = "of the cross-validation; 1 is a single split"},
        {.name = "tune_by",
         .type = LCS_CHOICE,
         .choices = metric_names(pool),
         .for_numbers = lcs_regression.metrics[0],
         .help = "the metric that chooses"}};
    const char **names;
    size_t name_count = lcs_list_split(list, pool, &names), count = 0;
    tuned *self = LCS_NEW(pool, tuned, 1);
    lcs_param *params = LCS_NEW(pool, lcs_param, LCS_MAX_PARAMS + 1);
    LCS_TRY(lcs_pool_check(pool, error));
    for (; base->kind.params[count].name; count++)
        params[count] = base->kind.params[count];
    if (count + LCS_LENGTH(added) > LCS_MAX_PARAMS)
        return LCS_FAIL_KEY(error, "tune",
                            "tune needs room for three keys, and a learner may have %d; use fewer",
                            LCS_MAX_PARAMS);
    memcpy(params + count, added, sizeof added);
    *self = (tuned){.learner = {.kind = {.name = base->kind.name,
                                         .help = base->kind.help,
                                         .params = params,
                                         .map_key = base->kind.map_key},
                                .accepts = base->accepts,
                                .also_accepts = also_accepts,
                                .wraps = true,
                                .order = base->order,
                                .outputs = base->outputs,
                                .model_type = model_type,
                                .fit = fit,
                                .cost = cost,
                                .multiclass = true,
                                .ignores_scale = base->ignores_scale,
                                .cost_unknown = base->cost_unknown,
                                .runs_user_code = base->runs_user_code,
                                .fits_intercept = base->fits_intercept,
                                .prepare = prepare,
                                .memory = memory},
                    .base = base};
    for (size_t k = 0; k < name_count; k++)
        LCS_TRY(add_key(self, params, names[k], error));
    *kind = &self->learner.kind;
    return LCS_OK;
}

/* The candidates for one key. */
typedef struct {
    lcs_value *values;
    double *numbers; /* a flag is 0 or 1, and a word NaN */
    size_t count, words;
} choices;

static double as_number(const lcs_value *value) {
    double number = value->number;
    if (!value->text || lcs_parse_number(value->text, &number))
        return number;
    return strcasecmp(value->text, "true") == 0    ? 1
           : strcasecmp(value->text, "false") == 0 ? 0
                                                   : NAN;
}

/* It also rewrites the list as a spec shows values, so that 1e2 and 100 are one learner. */
static lcs_status read_choices(const lcs_param *param, lcs_value *list, lcs_pool *pool,
                               choices *read, lcs_error *error) {
    if (!list->given)
        return LCS_FAIL_KEY(
            error, "tune",
            "tune names %s, which has no candidates; add a list of them, as in %s: [A, B, C]",
            param->name, param->name);
    const char **texts;
    size_t count = lcs_list_split(list->text, pool, &texts);
    *read = (choices){LCS_NEW(pool, lcs_value, count), LCS_NEW(pool, double, count), count, 0};
    LCS_TRY(lcs_pool_check(pool, error));
    for (size_t i = 0; i < count; i++) {
        LCS_TRY(lcs_param_parse(param, texts[i], &read->values[i], error));
        read->values[i].given = true;
        read->numbers[i] = as_number(&read->values[i]);
        read->words += isnan(read->numbers[i]) != 0;
    }
    lcs_text canonical = {0};
    for (size_t i = 0; i < count; i++) {
        const char *text = read->values[i].text ? read->values[i].text
                                                : lcs_pool_printf(pool, "%.12g", read->numbers[i]);
        lcs_list_add(&canonical, text ? text : "");
    }
    list->text = lcs_text_keep(&canonical, pool);
    return lcs_pool_check(pool, error);
}

/* A list of words stores the winner's place in it. Where words stand among numbers, a place would
 * pass for a value, so it gets a variable of its own. */
static void store_choices(tuned *self, const choices *lists, size_t list_count, lcs_pool *pool) {
    for (size_t k = list_count, stride = 1, v = 0; k-- > 0; stride *= lists[k].count) {
        const choices *list = &lists[k];
        const char *name = short_name(&self->base->kind.params[self->keys[k]]);
        bool has_value = list->words < list->count;
        if (has_value)
            self->variables[v] = lcs_pool_printf(pool, "chosen_%s", name);
        if (list->words)
            self->variables[v + has_value] =
                lcs_pool_printf(pool, "chosen_%s%s", name, has_value ? "_place" : "");
        for (size_t c = 0; c < self->search.count; c++) {
            size_t place = c / stride % list->count;
            bool applies = self->search.candidates[c].values[self->keys[k]].given;
            self->chosen[c][v] = applies ? list->numbers[place] : NAN;
            if (list->words)
                self->chosen[c][v + has_value] = applies ? (double)(place + 1) : NAN;
        }
        v += (size_t)has_value + (list->words > 0);
    }
}

/* A candidate goes without a key that does not apply to it, as a linear kernel does without gamma.
 * `spared` counts those for each key, which is a mistake if it applies to none. */
static lcs_status finish_candidate(lcs_config *candidate, size_t count, size_t *spared,
                                   lcs_error *error) {
    lcs_status status = lcs_config_finish(candidate, error);
    if (status == LCS_OK || strcmp(error->code, LCS_INAPPLICABLE_KEY) != 0)
        return status;
    const lcs_param *param = lcs_kind_param(candidate->kind, error->key);
    size_t key = (size_t)(param - candidate->kind->params);
    candidate->values[key] = lcs_param_default(param);
    return ++spared[key] == count ? status : finish_candidate(candidate, count, spared, error);
}

/* The last key of `tune` varies fastest. */
static lcs_status list_candidates(tuned *self, const lcs_config *config, const choices *lists,
                                  lcs_pool *pool, lcs_error *error) {
    size_t count = self->search.count, spared[LCS_MAX_PARAMS] = {0};
    lcs_config *candidates = LCS_NEW(pool, lcs_config, count);
    self->search.candidates = candidates;
    self->chosen = lcs_pool_alloc(pool, count, sizeof *self->chosen);
    LCS_TRY(lcs_pool_check(pool, error));
    if (self->search.metric->legend.direction == LCS_NEITHER_IS_BETTER)
        return LCS_FAIL_KEY(error, "tune_by",
                            "tune_by is %s, which is best at neither end; choose brier or log_loss",
                            self->search.metric->name);
    for (size_t c = 0; c < count; c++) {
        candidates[c] = *config;
        candidates[c].kind = &self->base->kind;
        for (size_t k = self->key_count, rest = c; k-- > 0; rest /= lists[k].count)
            candidates[c].values[self->keys[k]] = lists[k].values[rest % lists[k].count];
        LCS_TRY(finish_candidate(&candidates[c], count, spared, error));
        if (self->search.metric->needs & ~lcs_learner_model_type(&candidates[c], 2)->gives)
            return lcs_search_refuse_metric(&self->search, error);
    }
    return LCS_OK;
}

lcs_status lcs_tuned_settle(lcs_config *config, lcs_pool *pool, lcs_error *error) {
    if (!is_tuned(config))
        return LCS_OK;
    tuned *self = lcs_pool_copy(pool, tuned_of(config), 1, sizeof *self);
    LCS_TRY(lcs_pool_check(pool, error));
    config->kind = &self->learner.kind;
    size_t metric_count;
    self->search =
        (lcs_search){.count = 1,
                     .fits_steps = self->learner.fits_steps,
                     .folds = lcs_config_whole(config, "folds"),
                     .metric = lcs_metrics(&metric_count)[lcs_config_whole(config, "tune_by")]};
    size_t list_count = self->key_count;
    choices lists[LCS_MAX_TUNED] = {{0}};
    for (size_t k = 0; k < list_count; k++) {
        LCS_TRY(read_choices(&self->base->kind.params[self->keys[k]],
                             &config->values[self->keys[k]], pool, &lists[k], error));
        self->search.count *= lists[k].count;
        if (self->search.count > LCS_MAX_CANDIDATES)
            return LCS_FAIL_KEY(error, "tune",
                                "tune has more than %d candidates; shorten the lists",
                                LCS_MAX_CANDIDATES);
    }
    LCS_TRY(list_candidates(self, config, lists, pool, error));
    store_choices(self, lists, list_count, pool);
    return lcs_pool_check(pool, error);
}

const char *const *lcs_tuned_variables(const lcs_config *config) {
    static const char *const none[] = {NULL};
    return is_tuned(config) ? tuned_of(config)->variables : none;
}

bool lcs_is_tuned_key(const lcs_config *config, const char *key) {
    for (size_t k = 0; is_tuned(config) && k < tuned_of(config)->key_count; k++)
        if (strcmp(config->kind->params[tuned_of(config)->keys[k]].name, key) == 0)
            return true;
    return false;
}
