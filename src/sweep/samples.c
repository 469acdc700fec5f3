#include "sweep/samples.h"

#include <stdlib.h>

enum {
    MAX_KEPT = 64
};

typedef struct lcs_kept_sample {
    const lcs_source *source;
    lcs_sample sample;
    lcs_rows unit_train, unit_test;
    struct lcs_kept_sample *older;
} kept_sample;

static void clear_memo(lcs_samples *samples) {
    lcs_slot_clear(&samples->memo);
    samples->memo_rows = NULL;
}

static void drop(lcs_samples *samples, kept_sample **link) {
    kept_sample *kept = *link;
    if (samples->memo_rows == kept->sample.train.row || samples->memo_rows == kept->unit_train.row)
        clear_memo(samples);
    *link = kept->older;
    lcs_pool_free(&kept->sample.pool);
    free(kept);
}

static void make_room(lcs_samples *samples) {
    size_t bytes = 0, count = 0;
    for (kept_sample **link = &samples->newest; *link;) {
        bytes += (*link)->sample.pool.bytes;
        if ((double)bytes > LCS_SAMPLE_CACHE_BYTES || ++count >= MAX_KEPT)
            drop(samples, link);
        else
            link = &(*link)->older;
    }
}

/* Leaves the sample that was asked for as the newest. */
static lcs_status fetch(lcs_samples *samples, const lcs_view_request *request, lcs_error *error) {
    kept_sample **link = &samples->newest;
    while (*link && ((*link)->source != request->source || (*link)->sample.seed != request->seed))
        link = &(*link)->older;
    kept_sample *kept = *link;
    if (kept && kept->sample.train.count >= request->size_to_draw) {
        *link = kept->older;
        kept->sample.pool.failed = false; /* what could not be added to it may be tried again */
    } else {
        if (kept)
            drop(samples, link);
        make_room(samples);
        kept = calloc(1, sizeof *kept);
        if (!kept)
            return lcs_out_of_memory(error);
        kept->source = request->source;
        lcs_status status = lcs_source_draw(request->source, request->seed, request->size_to_draw,
                                            &kept->sample, error);
        if (status != LCS_OK) {
            drop(samples, &kept);
            return status;
        }
    }
    kept->older = samples->newest;
    samples->newest = kept;
    return LCS_OK;
}

static lcs_status view_unscaled(kept_sample *kept, const lcs_view_request *request, lcs_view *view,
                                lcs_error *error) {
    lcs_sample *sample = &kept->sample;
    if (request->normalize && !kept->unit_train.row)
        LCS_TRY(lcs_rows_normalize(sample->train, &sample->pool, &kept->unit_train, error));
    if (request->normalize && request->with_test && !kept->unit_test.row)
        LCS_TRY(lcs_rows_normalize(sample->test, &sample->pool, &kept->unit_test, error));
    view->sample = request->normalize ? kept->unit_train : sample->train;
    view->test = request->normalize ? kept->unit_test : sample->test;
    return LCS_OK;
}

static lcs_status view_scaled(const lcs_sample *sample, const lcs_view_request *request,
                              lcs_pool *scratch, lcs_view *view, lcs_error *error) {
    lcs_rows prefix = lcs_rows_prefix(sample->train, request->size);
    lcs_scaling scaling;
    LCS_TRY(lcs_scaling_fit(prefix, request->source->scale, scratch, &scaling, error));
    LCS_TRY(lcs_scaling_apply(&scaling, prefix, scratch, &view->sample, error));
    LCS_TRY(lcs_scaling_apply(&scaling, sample->test, scratch, &view->test, error));
    if (!request->normalize)
        return LCS_OK;
    LCS_TRY(lcs_rows_normalize(view->sample, scratch, &view->sample, error));
    return lcs_rows_normalize(view->test, scratch, &view->test, error);
}

lcs_status lcs_samples_view(lcs_samples *samples, const lcs_view_request *request,
                            lcs_pool *scratch, lcs_view *view, lcs_error *error) {
    LCS_TRY(fetch(samples, request, error));
    kept_sample *kept = samples->newest;
    if (request->with_test)
        LCS_TRY(lcs_sample_test_rows(request->source, &kept->sample, error));
    *view = (lcs_view){.mixture = kept->sample.mixture,
                       .memo = &samples->memo,
                       .nested = request->source->scale == LCS_SCALE_NONE};
    LCS_TRY(view->nested ? view_unscaled(kept, request, view, error)
                         : view_scaled(&kept->sample, request, scratch, view, error));
    view->train = lcs_rows_prefix(view->sample, request->size);
    if (!view->nested || samples->memo_rows != view->sample.row)
        clear_memo(samples);
    if (view->nested)
        samples->memo_rows = view->sample.row;
    return LCS_OK;
}

void lcs_samples_free(lcs_samples *samples) {
    clear_memo(samples);
    while (samples->newest)
        drop(samples, &samples->newest);
}

lcs_status lcs_view_problem(const lcs_view *view, const lcs_config *const *configs, size_t count,
                            uint64_t seed, uint64_t shuffle, lcs_pool *pool, lcs_problem *problem,
                            lcs_error *error) {
    *problem = (lcs_problem){.configs = configs,
                             .config_count = count,
                             .rows = view->train,
                             .sample = view->sample,
                             .seed = seed,
                             .shuffle = shuffle,
                             .memo = view->memo,
                             .results = pool};
    if (lcs_config_learner(configs[0])->order != LCS_ORDER_PERMUTED)
        return LCS_OK;
    return lcs_rows_shuffle(view->train, seed, shuffle, pool, &problem->rows, error);
}

lcs_status lcs_view_fit(const lcs_view *view, const lcs_config *config, uint64_t seed,
                        uint64_t shuffle, const lcs_control *control, lcs_pool *pool, lcs_fit *fit,
                        lcs_error *error) {
    lcs_problem problem;
    LCS_TRY(lcs_view_problem(view, &config, 1, seed, shuffle, pool, &problem, error));
    lcs_slot chain = {0}, memo = {0};
    problem.chain = &chain;
    problem.memo = &memo;
    problem.control = control;
    lcs_status status = lcs_learner_fit(&problem, fit, error);
    lcs_slot_clear(&chain);
    lcs_slot_clear(&memo);
    return status == LCS_OK ? lcs_fit_check(fit, error) : status;
}
