#include "core/random.h"

#include <Random123/philox.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_rng.h>

lcs_stream lcs_stream_open(uint64_t seed, lcs_purpose purpose, uint64_t first, uint64_t second) {
    return (lcs_stream){.key = {seed, purpose}, .counter = {0, first, second, 0}};
}

void lcs_stream_refill(lcs_stream *stream) {
    const uint64_t *counter = stream->counter;
    philox4x64_ctr_t block =
        philox4x64(((philox4x64_ctr_t){{counter[0], counter[1], counter[2], counter[3]}}),
                   ((philox4x64_key_t){{stream->key[0], stream->key[1]}}));
    for (size_t i = 0; i < 4; i++) {
        stream->words[2 * i] = (uint32_t)block.v[i];
        stream->words[2 * i + 1] = (uint32_t)(block.v[i] >> 32);
    }
    stream->counter[0]++;
    stream->unread = LCS_STREAM_WORDS;
}

double lcs_stream_uniform(lcs_stream *stream) {
    uint64_t high = lcs_stream_word(stream), low = lcs_stream_word(stream);
    return (double)((high << 32 | low) >> 11) * 0x1p-53;
}

static unsigned long next_word(void *stream) {
    return lcs_stream_word(stream);
}

static double next_uniform(void *stream) {
    return lcs_stream_uniform(stream);
}

static const gsl_rng_type philox_type = {.name = "philox4x64",
                                         .max = UINT32_MAX,
                                         .size = sizeof(lcs_stream),
                                         .get = next_word,
                                         .get_double = next_uniform};

void lcs_stream_normals(lcs_stream *stream, double *normals, size_t count) {
    const gsl_rng generator = {.type = &philox_type, .state = stream};
    for (size_t i = 0; i < count; i++)
        normals[i] = gsl_ran_gaussian_ziggurat(&generator, 1.0);
}

void lcs_stream_permutation(lcs_stream *stream, uint32_t *order, size_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t j = lcs_stream_below(stream, i + 1);
        order[i] = j < i ? order[j] : i;
        order[j] = i;
    }
}
