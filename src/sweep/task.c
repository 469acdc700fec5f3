#include "sweep/task.h"

#include <math.h>
#include <stdio.h>

#include "core/clock.h"
#include "experiment/record.h"
#include "experiment/scoring.h"
#include "sweep/estimate.h"

enum {
    MAX_UNSCORED = 4 * LCS_MAX_GROUP, /* models that wait to share one pass over the test rows */
    MAX_SCORES_AT_ONCE = 8 << 20      /* 64 MiB of them */
};

/* A stop loses the fits that wait, so they are scored once they have taken this many seconds, or
 * this many times the cost of the pass that they share. Their scores do not depend on it. */
static const double longest_unscored = 0.5, fits_to_a_pass = 4;

/* A fit that waits to be scored, perhaps together with others. */
typedef struct {
    lcs_fit fit;
    size_t member, shuffle, size;
    double seconds;
} unscored_fit;

typedef struct {
    const lcs_queue *queue;
    const lcs_grid *grid;
    const lcs_tile *tile;
    const lcs_learner *learner;
    const lcs_config *configs[LCS_MAX_GROUP];
    lcs_pairing pairings[LCS_MAX_GROUP];
    lcs_scoring_needs needs;
    lcs_outcome *outcome;
    lcs_slot warm_start;
    lcs_scoring_context scoring;
    size_t size; /* from the tile's corner */
    lcs_pool models;
    unscored_fit *unscored;
    size_t unscored_count;
    double unscored_seconds;
} task_run;

/* The shuffles that one fit stands for. */
static size_t shuffles_a_fit(const task_run *run) {
    return run->learner->order == LCS_ORDER_IGNORED ? run->tile->shuffles.count : 1;
}

static bool wants(const task_run *run, size_t member, size_t shuffle, size_t size) {
    return lcs_queue_wants(run->queue,
                           lcs_task_cell(run->grid, run->outcome->task, member, shuffle, size));
}

static bool member_wants(const task_run *run, size_t member, lcs_index_range shuffles,
                         size_t size) {
    for (size_t i = 0; i < shuffles.count; i++)
        if (wants(run, member, shuffles.first + i, size))
            return true;
    return false;
}

static bool wants_any(const task_run *run, lcs_index_range shuffles, size_t size) {
    for (size_t member = 0; member < run->tile->learner_count; member++)
        if (member_wants(run, member, shuffles, size))
            return true;
    return false;
}

static lcs_cells cell_of(const task_run *run, size_t member, size_t shuffle) {
    size_t index =
        (member * run->tile->shuffles.count + shuffle) * run->tile->sizes.count + run->size;
    return lcs_cells_slice(&run->grid->catalog, &run->outcome->cells, index, 1);
}

/* Copies a fit's cell to the shuffles that it stands for, and withdraws those already stored. */
static void spread(const task_run *run, size_t member, size_t shuffle) {
    lcs_cells fitted = cell_of(run, member, shuffle);
    for (size_t i = shuffles_a_fit(run); i-- > 0;) {
        lcs_cells cell = cell_of(run, member, shuffle + i);
        if (i > 0)
            lcs_cells_copy(&run->grid->catalog, &fitted, &cell);
        if (!wants(run, member, shuffle + i, run->size))
            *cell.status = LCS_CELL_PENDING;
    }
}

/* Turns a failure into a failed cell, so that the sweep goes on. Only a stop is passed up. */
static lcs_status mark_failed(task_run *run, size_t member, size_t shuffle, lcs_status status,
                              const lcs_error *error) {
    if (status == LCS_STOPPED)
        return status;
    const lcs_catalog *catalog = &run->grid->catalog;
    lcs_cells cell = cell_of(run, member, shuffle);
    lcs_cells_blank(catalog, &cell, 0, LCS_CELL_FAILED,
                    status == LCS_NOT_FINITE  ? LCS_REASON_NOT_FINITE
                    : status == LCS_NO_MEMORY ? LCS_REASON_NO_MEMORY
                    : status == LCS_BAD_INPUT ? LCS_REASON_REFUSED
                                              : LCS_REASON_LEARNER);
    spread(run, member, shuffle);
    lcs_cell_warning *failure = &run->outcome->failure;
    if (!*failure->what.code) {
        *failure = (lcs_cell_warning){run->tile->learners[member], run->tile->source, true, *error};
        lcs_error_mark(&failure->what, status, "cell_failed", error->key);
    }
    return LCS_OK;
}

static lcs_status fail_all(task_run *run, lcs_index_range shuffles, lcs_status status,
                           const lcs_error *error) {
    for (size_t member = 0; member < run->tile->learner_count; member++)
        for (size_t i = 0; i < shuffles.count; i += shuffles_a_fit(run))
            LCS_TRY(mark_failed(run, member, shuffles.first + i, status, error));
    return LCS_OK;
}

/* Fits of earlier sizes cannot be scored once the view of their test rows is gone. */
static lcs_status fail_unscored(task_run *run, lcs_status status, const lcs_error *error) {
    size_t size = run->size;
    while (run->unscored_count > 0) {
        const unscored_fit *unscored = &run->unscored[--run->unscored_count];
        run->size = unscored->size;
        LCS_TRY(mark_failed(run, unscored->member, unscored->shuffle, status, error));
    }
    run->size = size;
    return LCS_OK;
}

static lcs_status finish_cell(task_run *run, const unscored_fit *unscored,
                              lcs_predictions predictions, lcs_pool *scratch, lcs_error *error) {
    lcs_cells cell = cell_of(run, unscored->member, unscored->shuffle);
    LCS_TRY(lcs_score_fit(&run->scoring, run->pairings[unscored->member], &unscored->fit,
                          predictions, scratch, &cell, error));
    const lcs_message *given = unscored->fit.warning;
    lcs_cell_warning *kept = &run->outcome->warning;
    if (given && !*kept->what.code) {
        *kept =
            (lcs_cell_warning){run->tile->learners[unscored->member], .source = run->tile->source};
        lcs_error_set(&kept->what, "%s", given->text);
        lcs_error_mark(&kept->what, LCS_OK, given->code, given->key);
    }
    *cell.values[LCS_SECONDS] = unscored->seconds;
    *cell.status = unscored->fit.converged ? LCS_CELL_DONE : LCS_CELL_UNCONVERGED;
    spread(run, unscored->member, unscored->shuffle);
    return LCS_OK;
}

static lcs_status score_together(task_run *run, const unscored_fit *fits, size_t count,
                                 lcs_pool *pool, lcs_error *error) {
    lcs_predictions *predictions = LCS_NEW(pool, lcs_predictions, count);
    lcs_status scored = lcs_pool_check(pool, error);
    if (scored == LCS_OK && run->needs.test_rows) {
        const lcs_model *models[MAX_UNSCORED];
        for (size_t k = 0; k < count; k++)
            models[k] = &fits[k].fit.model;
        scored =
            lcs_models_predict(models, count, run->scoring.size.view.test, run->needs.predictions,
                               run->scoring.size.control, pool, predictions, error);
    }
    for (size_t k = 0; k < count; k++) {
        lcs_status status = scored;
        lcs_pool scratch = {0};
        run->size = fits[k].size;
        if (status == LCS_OK)
            status = finish_cell(run, &fits[k], predictions[k], &scratch, error);
        lcs_pool_free(&scratch);
        if (status != LCS_OK)
            LCS_TRY(mark_failed(run, fits[k].member, fits[k].shuffle, status, error));
    }
    return LCS_OK;
}

static lcs_status score_unscored(task_run *run, lcs_error *error) {
    size_t at_once = MAX_SCORES_AT_ONCE / (run->scoring.size.view.test.count *
                                               lcs_scores_per_row(run->scoring.size.view.classes) +
                                           1) +
                     1;
    size_t size = run->size;
    lcs_status status = LCS_OK;
    for (size_t k = 0; status == LCS_OK && k < run->unscored_count; k += at_once) {
        lcs_pool pool = {0};
        status = score_together(run, run->unscored + k, LCS_MIN(at_once, run->unscored_count - k),
                                &pool, error);
        lcs_pool_free(&pool);
    }
    run->size = size;
    run->unscored_count = 0;
    run->unscored_seconds = 0;
    lcs_pool_free(&run->models);
    return status;
}

static lcs_status fit_members(task_run *run, lcs_index_range members, size_t shuffle,
                              lcs_slot *warm_start, lcs_error *error) {
    const lcs_catalog *catalog = &run->grid->catalog;
    const lcs_config *const *configs = run->configs + members.first;
    lcs_problem problem = lcs_view_problem(
        &run->scoring.size.view, (uint64_t)catalog->seeds.values[run->outcome->task.seed],
        (uint64_t)catalog->shuffles.values[run->tile->shuffles.first + shuffle],
        run->scoring.size.control, &run->models);
    LCS_TRY(lcs_learner_arrange(configs[0], &problem, error));
    problem.wants_regret = run->needs.regret;
    problem.warm_start = warm_start;

    lcs_fit fits[LCS_MAX_GROUP];
    double start = lcs_thread_seconds();
    LCS_TRY(lcs_learner_fit(configs, members.count, &problem, fits, error));
    double seconds = (lcs_thread_seconds() - start) / (double)members.count;
    for (size_t k = 0; k < members.count; k++) {
        if (!member_wants(run, members.first + k, (lcs_index_range){shuffle, shuffles_a_fit(run)},
                          run->size))
            continue;
        run->unscored_seconds += seconds;
        lcs_status status = lcs_fit_check(&fits[k], error);
        if (status == LCS_OK)
            run->unscored[run->unscored_count++] =
                (unscored_fit){fits[k], members.first + k, shuffle, run->size, seconds};
        else
            mark_failed(run, members.first + k, shuffle, status, error);
    }
    return LCS_OK;
}

static lcs_status fit_shuffle(task_run *run, size_t shuffle, lcs_error *error) {
    size_t members = run->tile->learner_count;
    lcs_status status =
        fit_members(run, (lcs_index_range){0, members}, shuffle, &run->warm_start, error);
    if (status == LCS_OK || status == LCS_STOPPED)
        return status;
    lcs_slot_clear(&run->warm_start);
    if (members == 1)
        return mark_failed(run, 0, shuffle, status, error);
    /* One learner's failure must not take the others of its group with it. */
    for (size_t member = 0; member < members; member++) {
        status = fit_members(run, (lcs_index_range){member, 1}, shuffle, &run->warm_start, error);
        lcs_slot_clear(&run->warm_start);
        if (status != LCS_OK)
            LCS_TRY(mark_failed(run, member, shuffle, status, error));
    }
    return LCS_OK;
}

static lcs_status run_size(task_run *run, lcs_samples *samples, lcs_error *error) {
    const lcs_tile *tile = run->tile;
    const lcs_view_request request = {
        .source = run->scoring.source,
        .seed = (uint64_t)run->grid->catalog.seeds.values[run->outcome->task.seed],
        .size = lcs_grid_size(run->grid, tile->sizes.first + run->size),
        .size_to_draw = lcs_grid_size(run->grid, tile->sizes.first + tile->sizes.count - 1),
        .learner = run->configs[0],
        .with_test = run->needs.test_rows};
    lcs_status status = lcs_samples_view(samples, &request, &run->scoring.size.view, error);
    if (status != LCS_OK) {
        LCS_TRY(fail_unscored(run, status, error));
        return fail_all(run, (lcs_index_range){0, tile->shuffles.count}, status, error);
    }
    run->scoring.size.reference = (lcs_reference){0};
    if (run->scoring.size.view.drift > run->learner->carries)
        lcs_slot_clear(&run->warm_start);
    if (run->scoring.size.view.drift != LCS_DRIFT_NONE)
        run->scoring.size.canyon = (lcs_canyon){0};

    bool score_late = lcs_learner_model_type(run->configs[0], request.source->classes)->shares_pass;
    double pass = score_late ? lcs_estimate_size(run->grid, tile, request.size, true).pass : 0;
    for (size_t shuffle = 0; shuffle < tile->shuffles.count; shuffle += shuffles_a_fit(run)) {
        if (run->learner->warm_starts ||
            wants_any(run, (lcs_index_range){shuffle, shuffles_a_fit(run)}, run->size))
            LCS_TRY(fit_shuffle(run, shuffle, error));
        if (!score_late || run->unscored_count + tile->learner_count > MAX_UNSCORED ||
            run->unscored_seconds > fmax(longest_unscored, fits_to_a_pass * pass))
            LCS_TRY(score_unscored(run, error));
    }
    return lcs_sizes_share_pass(run->grid, tile) ? LCS_OK : score_unscored(run, error);
}

lcs_status lcs_task_run(const lcs_queue *queue, lcs_task task, lcs_samples *samples,
                        const lcs_control *control, lcs_pool *pool, lcs_outcome *outcome,
                        lcs_error *error) {
    const lcs_grid *grid = queue->plan->grid;
    const lcs_tile *tile = task.tile;
    atomic_store(&outcome->sizes_done, 0);
    outcome->task = task;
    outcome->cells.count = 0;
    *outcome->failure.what.code = *outcome->warning.what.code = '\0';
    lcs_cells cells;
    LCS_TRY(lcs_cells_create(&grid->catalog, lcs_tile_cells(tile), pool, &cells, error));
    outcome->cells = cells;

    unscored_fit unscored[MAX_UNSCORED];
    task_run run = {.queue = queue,
                    .grid = grid,
                    .tile = tile,
                    .outcome = outcome,
                    .unscored = unscored,
                    .scoring = {.record = &grid->record,
                                .catalog = &grid->catalog,
                                .source = &grid->sources[tile->source],
                                .size.control = control}};
    for (size_t member = 0; member < tile->learner_count; member++) {
        run.configs[member] = lcs_grid_learner(grid, tile->learners[member]);
        run.pairings[member] = lcs_pairing_of(run.scoring.source, run.configs[member]);
    }
    run.learner = lcs_config_learner(lcs_grid_learner(grid, tile->learners[0]));
    run.needs = lcs_scoring_needs_of(&grid->record, run.scoring.source,
                                     lcs_grid_learner(grid, tile->learners[0]));

    /* Warm starts are replayed from the task's first size, so that a resume gives the bits of an
     * unbroken run. */
    const lcs_index_range shuffles = {0, tile->shuffles.count};
    size_t end = tile->sizes.count;
    while (end > 0 && !wants_any(&run, shuffles, end - 1))
        end--;
    lcs_status status = LCS_OK;
    for (; status == LCS_OK && run.size < end; run.size++) {
        if (run.learner->warm_starts || wants_any(&run, shuffles, run.size))
            status = run_size(&run, samples, error);
        if (status == LCS_OK && run.size + 1 == end)
            status = score_unscored(&run, error);
        if (status == LCS_OK && run.unscored_count == 0)
            atomic_store(&outcome->sizes_done, run.size + 1);
    }
    lcs_slot_clear(&run.warm_start);
    lcs_pool_free(&run.models);
    return status;
}
