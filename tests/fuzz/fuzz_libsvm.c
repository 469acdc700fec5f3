#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_read_data(bytes, size, size % 2 ? "data format=libsvm" : "data positive=1");
    return 0;
}
