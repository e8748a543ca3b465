#include "test/unit/image_classes.h"
#include "hierarchy.h"
#include "jimage.h"
#include "vm/classfile/verifier/verifier.h"
#include "vm/options/release.h"

enum { SCRATCH_SIZE = 16 << 20 };

static void open_image(void) {
    enum { MAJOR_VERSION_OFFSET = 6, VERSION_LESS_RELEASE = 44 };
    Error error;
    if (!jimage_open(THAW_JAVA_HOME "/lib/modules", &error)) fatal("%s", error.message);
    const Bytes object = jimage_find("java.base", "java/lang/Object", ".class");
    char *release = memory_format("%d", read_be16(object.data + MAJOR_VERSION_OFFSET) - VERSION_LESS_RELEASE);
    if (!release_choose(release)) fatal("the image is of JDK %s", release);
    free(release);
}

static Bytes find_bytes(const char *name) {
    if (!jimage_bytes().data) open_image();
    return jimage_find("java.base", name, ".class");
}

Bytes image_class_bytes(const char *name) {
    const Bytes bytes = find_bytes(name);
    if (!bytes.data) fatal("java.base has no %s", name);
    return bytes;
}

static bool join_hierarchy(Class *cls) {
    SET(cls->package, class_package_of(NULL, GET(cls->name)));
    for (int i = 0; i < cls->field_count; i++) SET(GET(cls->fields)[i].owner, cls);
    for (int i = 0; i < cls->method_count; i++) SET(GET(cls->methods)[i].owner, cls);
    if (cls->super_index) SET(cls->super, (Class *)image_class_find(NULL, pool_symbol(cls, cls->super_index)));
    class_fill_display(cls);
    return cls->super.offset || !cls->super_index;
}

const Class *image_class_find(void *unused, const Symbol *name) {
    static SegmentList segments;
    static VEC(const Class *) found;
    (void)unused;
    for (size_t i = 0; i < found.count; i++)
        if (GET(found.items[i]->name) == name) return found.items[i];
    const Bytes bytes = find_bytes(name->text);
    if (!bytes.data) return NULL;
    Class *cls = segment_allocate(&segments, sizeof *cls);
    Error error;
    if (!classfile_parse(bytes, &(ParseOptions){.segments = &segments, .trusted = true}, cls, &error) ||
        !join_hierarchy(cls))
        return NULL;
    cls->interface_count = 0;
    VEC_PUSH(&found, cls);
    return cls;
}

Class *scratch_class_parse(Bytes bytes, Error *error) {
    static SegmentList segments;
    if (!segments.newest.offset) segment_allocate(&segments, SCRATCH_SIZE);
    Segment *scratch = GET(segments.newest);
    memset(scratch + 1, 0, scratch->used - sizeof *scratch);
    scratch->used = sizeof *scratch;
    Class *cls = segment_allocate(&segments, sizeof *cls);
    return classfile_parse(bytes, &(ParseOptions){.segments = &segments}, cls, error) ? cls : NULL;
}

bool scratch_class_verify(Bytes bytes, Error *error) {
    Class *cls = scratch_class_parse(bytes, error);
    if (!cls) return false;
    if (!join_hierarchy(cls)) return error_set(error, ERR_NONE, "no superclass");
    char *report;
    const bool is_verified = verify_methods(cls, image_class_find, NULL, error, &report);
    free(report);
    return is_verified;
}
