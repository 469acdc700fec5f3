/* Random-8 (Chen 2012, section 3.1.1): tight clusters at random places, with random labels. */
#include "core/random.h"
#include "source/mixture.h"

static lcs_status draw(const lcs_source *source, size_t size, lcs_sample *sample,
                       lcs_error *error) {
    const lcs_config *config = source->config;
    size_t n = lcs_config_whole(config, "n");
    lcs_mixture *mixture;
    LCS_TRY(
        lcs_mixture_start(source, lcs_config_whole(config, "clusters"), sample, &mixture, error));
    for (size_t j = 0; j < mixture->count; j++) {
        lcs_cluster *cluster = &mixture->clusters[j];
        lcs_stream stream = lcs_stream_open(sample->seed, LCS_STREAM_CLUSTER, j, 0);
        cluster->weight = 1 / (double)mixture->count;
        cluster->sigma = lcs_config_number(config, "max_sigma") * (1 - lcs_stream_uniform(&stream));
        cluster->label = lcs_stream_uniform(&stream) < 0.5 ? 1 : -1;
        for (size_t i = 0; i < n; i++)
            cluster->mean[i] = 2 * lcs_stream_uniform(&stream) - 1;
    }
    return lcs_mixture_draw_train(sample, size, error);
}

static const lcs_param params[] = {
    LCS_DIMENSION_PARAMS,
    LCS_NOISE_PARAM("0.1"),
    {.name = "clusters",
     .type = LCS_WHOLE,
     .min = 1,
     .max = 1e4,
     .fallback = "8",
     .help = "Gaussians, of equal weight"},
    {.name = "max_sigma",
     .above_min = true,
     .max = 1e6,
     .fallback = "0.1",
     .help = "each cluster's sigma is uniform up to this"},
    LCS_TEST_SIZE_PARAM,
    {0},
};

const lcs_source_type lcs_random8 = {
    .kind = {.name = "random8",
             .help = "Gaussians with means uniform in [-1, 1]^n and random labels",
             .params = params},
    .open = lcs_mixture_open_sized,
    .draw = draw,
};
