/* The source `mixture`: Gaussians that the user lists in a file. */
#include <string.h>

#include "source/components.h"
#include "source/mixture.h"

static lcs_status open_components(lcs_source *source, lcs_inputs *inputs, lcs_error *error) {
    const lcs_components *components;
    LCS_TRY(lcs_components_load(lcs_config_text(source->config, "components"), inputs, &components,
                                error));
    lcs_mixture_describe(source, components->features);
    source->data = components;
    for (size_t j = 0; j < components->count; j++)
        source->spherical &= components->component[j].spread == LCS_SPREAD_SPHERICAL;
    return LCS_OK;
}

static lcs_status draw(const lcs_source *source, size_t size, lcs_sample *sample,
                       lcs_error *error) {
    const lcs_components *components = source->data;
    lcs_mixture *mixture;
    LCS_TRY(lcs_mixture_start(source, components->count, sample, &mixture, error));
    for (size_t j = 0; j < mixture->count; j++) {
        const lcs_component *component = &components->component[j];
        const double *mean = lcs_components_numbers(components) + component->offset;
        const double *spread = mean + mixture->features;
        lcs_cluster *cluster = &mixture->clusters[j];
        memcpy(cluster->mean, mean, mixture->features * sizeof *mean);
        cluster->sigma = spread[0];
        cluster->deviations = component->spread == LCS_SPREAD_DIAGONAL ? spread : NULL;
        cluster->factor = component->spread == LCS_SPREAD_FULL ? spread : NULL;
        cluster->weight = component->weight;
        cluster->label = component->label;
    }
    return lcs_mixture_draw_train(sample, size, error);
}

static const lcs_param params[] = {
    {.name = "components",
     .type = LCS_PATH,
     .required = true,
     .help = "YAML list of {mean, sigma or covariance, label, weight}"},
    LCS_NOISE_PARAM("0"),
    LCS_TEST_SIZE_PARAM,
    {0},
};

const lcs_source_type lcs_mixture_source = {
    .kind = {.name = "mixture", .help = "your own Gaussians", .params = params},
    .open = open_components,
    .draw = draw,
};
