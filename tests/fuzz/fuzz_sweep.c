/* A sweep file that is accepted has an effective text, which a resume must accept as the same. */
#include "harness.h"

#include "sweep/sweep.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = strndup((const char *)bytes, size);
    require(text);
    lcs_pool pool = {0};
    lcs_error error;
    lcs_sweep sweep, again;
    if (lcs_sweep_parse(text, "input", &pool, &sweep, &error) == LCS_OK) {
        require(lcs_sweep_parse(sweep.text, "effective", &pool, &again, &error) == LCS_OK);
        require(strcmp(sweep.text, again.text) == 0);
    }
    lcs_pool_free(&pool);
    free(text);
    return 0;
}
