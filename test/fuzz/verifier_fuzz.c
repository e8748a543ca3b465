#include "test/fuzz/fuzz.h"
#include "test/unit/image_classes.h"

void fuzz_one(Bytes input) {
    Error error;
    scratch_class_verify(input, &error);
}
