/* The samples that a rank has drawn, kept so that learners and sizes share them. */
#ifndef LCS_SWEEP_SAMPLES_H
#define LCS_SWEEP_SAMPLES_H

#include "learn/learner.h"
#include "source/mixture.h"

#define LCS_SAMPLE_CACHE_BYTES 128e6

/* Zeroed, it is empty. */
typedef struct {
    struct lcs_kept_sample *newest;
    lcs_slot memo; /* of the rows below; only one is kept, as it may hold a Gram matrix */
    const lcs_row *memo_rows;
} lcs_samples;

/* The rows as one learner sees them at one size: scaled, then normalised. */
typedef struct {
    lcs_rows train, sample, test;
    const lcs_mixture *mixture;
    lcs_slot *memo;
    bool nested; /* smaller sizes saw the first of these same rows */
} lcs_view;

typedef struct {
    const lcs_source *source;
    uint64_t seed;
    size_t size;
    size_t size_to_draw; /* at least `size`: what the caller will go on to ask for */
    bool normalize, with_test;
} lcs_view_request;

/* The view lasts until the next call, or until `scratch` is freed. */
lcs_status lcs_samples_view(lcs_samples *samples, const lcs_view_request *request,
                            lcs_pool *scratch, lcs_view *view, lcs_error *error);
void lcs_samples_free(lcs_samples *samples);

/* The problem that one shuffle of a view poses; the caller adds `chain` and `control`. */
lcs_status lcs_view_problem(const lcs_view *view, const lcs_config *const *configs, size_t count,
                            uint64_t seed, uint64_t shuffle, lcs_pool *pool, lcs_problem *problem,
                            lcs_error *error);

/* One learner's fit of one shuffle from a cold start, checked for overflow. */
lcs_status lcs_view_fit(const lcs_view *view, const lcs_config *config, uint64_t seed,
                        uint64_t shuffle, const lcs_control *control, lcs_pool *pool, lcs_fit *fit,
                        lcs_error *error);

#endif
