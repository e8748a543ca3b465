#include "jimage.h"
#include "test/fuzz/fuzz.h"

static void find(Bytes image, const char *module, const char *name, const char *extension) {
    const Bytes found = jimage_find(module, name, extension);
    const size_t offset = (uintptr_t)found.data - (uintptr_t)image.data;
    ASSERT(offset > image.length || found.length <= image.length - offset, "a resource runs over the image's end");
    jimage_release(found);
}

void fuzz_one(Bytes input) {
    Error error;
    if (!jimage_adopt(input, &error)) return;
    find(input, "m", "p/a", ".class");
    find(input, "m", "a.b", "");
    find(input, "", "", "");
}
