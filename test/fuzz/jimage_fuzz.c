#include "test/fuzz/fuzz.h"
#include "vm/classfile/jimage.h"

static void find(Bytes image, const char *module, const char *name, const char *extension) {
    const Bytes found = jimage_find(module, name, extension);
    ASSERT(!found.data ||
               (found.data >= image.data && found.length <= (size_t)(image.data + image.length - found.data)),
           "a resource lies outside the image");
}

void fuzz_one(Bytes input) {
    Error error;
    if (!jimage_adopt(input, &error)) return;
    find(input, "m", "p/a", ".class");
    find(input, "m", "a.b", "");
    find(input, "", "", "");
}
