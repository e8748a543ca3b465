#include "test/fuzz/fuzz.h"
#include "vm/classfile/jar.h"

void fuzz_one(Bytes input) {
    JarIdentity identity;
    ByteVec manifest = {0};
    bool found;
    Error error;
    jar_identity_in(input, &identity, &error);
    jar_read_entry_in(input, "META-INF/MANIFEST.MF", &manifest, &found, &error);
    free(manifest.items);
}
