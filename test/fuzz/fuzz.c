#include "test/fuzz/fuzz.h"
#include "base/space.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error error;
    if (!space_base && !space_reserve(0, &error)) fatal("%s", error.message);
    fuzz_one((Bytes){data, size});
    return 0;
}
