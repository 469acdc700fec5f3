/* What a seed decides about a file: the order of its rows, the split, and the flipped labels. */
#include "source/file.h"

#include <math.h>

#include "core/random.h"

lcs_status lcs_file_holdout(const lcs_config *config, size_t rows, size_t *held, lcs_error *error) {
    double share = lcs_config_number(config, "holdout");
    /* Rounded up, but not by the error in a product such as 0.07 * 100. */
    *held = (size_t)ceil(share * (double)rows * (1 - 1e-14));
    if (*held < rows)
        return LCS_OK;
    return LCS_FAIL(error, LCS_BAD_INPUT,
                    "holdout is %.12g, which leaves none of the %zu rows of %s to train on; lower "
                    "it, or give a test file",
                    share, rows, lcs_config_text(config, "train"));
}

/* Deals from the two classes, each in its drawn order, so that the first m rows hold the whole
 * number of the rarer class that is nearest to its share of m. */
static void stratify(const uint32_t *drawn, const bool *positive, size_t rows, uint32_t *order) {
    uint64_t positives = 0, dealt = 0;
    for (size_t i = 0; i < rows; i++)
        positives += positive[i];
    bool rare = 2 * positives <= rows;
    uint64_t rare_rows = rare ? positives : rows - positives;
    size_t next[2] = {0, 0};
    for (uint64_t m = 1; m <= rows; m++) {
        bool rare_due = (2 * m * rare_rows + rows) / (2 * rows) > dealt;
        bool wanted = rare_due == rare;
        while (positive[drawn[next[wanted]]] != wanted)
            next[wanted]++;
        order[m - 1] = drawn[next[wanted]++];
        dealt += rare_due;
    }
}

lcs_status lcs_file_order(const lcs_config *config, uint64_t seed, const bool *positive,
                          size_t rows, lcs_pool *pool, uint32_t **order, lcs_error *error) {
    bool stratified = lcs_config_flag(config, "stratify");
    uint32_t *drawn = LCS_NEW(pool, uint32_t, rows);
    *order = stratified ? LCS_NEW(pool, uint32_t, rows) : drawn;
    LCS_TRY(lcs_pool_check(pool, error));
    lcs_stream stream = lcs_stream_open(seed, LCS_STREAM_FILE_ORDER, 0, 0);
    lcs_stream_permutation(&stream, drawn, rows);
    if (stratified)
        stratify(drawn, positive, rows, *order);
    return LCS_OK;
}

bool lcs_file_flips(double noise, uint64_t seed, size_t row) {
    lcs_stream stream = lcs_stream_open(seed, LCS_STREAM_FILE_NOISE, row, 0);
    return noise > 0 && lcs_stream_uniform(&stream) < noise;
}
