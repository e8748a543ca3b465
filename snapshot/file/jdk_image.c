#include "snapshot/file/jdk_image.h"
#include "base/mapped_file.h"
#include "jimage.h"
#include "options.h"
#include "snapshot/file/proof.h"
#include "snapshot/file/report.h"
#include "source.h"
#include <unistd.h>

enum { GAP_WORTH_READING = 4096 }; /* One more system call would cost as much. */

const char *jdk_image_path(void) { return CACHED(memory_format("%s/lib/modules", vm_options.java_home)); }

FileStamp jdk_image_stamp(void) {
    static FileStamp stamp;
    struct stat status;
    if (!stamp.hash && !stat(jdk_image_path(), &status)) stamp = file_stamp_of(&status);
    return stamp;
}

static int by_offset(const void *a, const void *b) {
    const uint64_t left = ((const FileExtent *)a)->offset, right = ((const FileExtent *)b)->offset;
    return (left > right) - (left < right);
}

static void join_neighbours(FileExtents *extents) {
    if (!extents->count) return;
    qsort(extents->items, extents->count, sizeof *extents->items, by_offset);
    FileExtent *last = extents->items;
    for (const FileExtent *next = last + 1; next < extents->items + extents->count; next++) {
        if (next->offset > last->offset + last->length + GAP_WORTH_READING)
            *++last = *next;
        else if (next->offset + next->length > last->offset + last->length)
            last->length = next->offset + next->length - last->offset;
    }
    extents->count = (size_t)(last + 1 - extents->items);
}

/* A class that had to be decompressed lies outside the mapping, and then the whole image counts. */
static FileExtent extent_of(const Class *cls, Bytes image) {
    const char *module = GET(GET(cls->source)->url)->text + strlen(IMAGE_URL_PREFIX);
    const Bytes file = jimage_find(module, class_name(cls), ".class");
    const uint64_t offset = (uintptr_t)file.data - (uintptr_t)image.data;
    jimage_release(file);
    return offset < image.length ? (FileExtent){offset, file.length} : (FileExtent){0, image.length};
}

FileExtents jdk_image_extents(const ClassVec *classes, uint64_t *digest) {
    const Bytes image = jimage_bytes();
    FileExtents extents = {0};
    for (size_t i = 0; i < classes->count; i++) {
        const ClassSource *source = GET(classes->items[i]->source);
        if (!source || source->kind != SOURCE_IMAGE) continue;
        VEC_PUSH(&extents, extent_of(classes->items[i], image));
        if (extents.items[extents.count - 1].length == image.length) break;
    }
    join_neighbours(&extents);
    *digest = 0;
    for (size_t i = 0; i < extents.count; i++)
        *digest = digest_add_bytes(*digest, (Bytes){image.data + extents.items[i].offset, extents.items[i].length});
    return extents;
}

static bool has_digest(const SnapshotRoots *roots) {
    const int descriptor = file_open_to_read(jdk_image_path());
    if (descriptor < 0) return false;
    const FileExtent *extents = GET(roots->jdk_extents);
    uint64_t digest = 0;
    bool is_read = file_stamp_of_descriptor(descriptor).hash == jdk_image_stamp().hash;
    for (uint32_t i = 0; is_read && i < roots->jdk_extent_count; i++)
        is_read = digest_add_file(&digest, descriptor, extents[i].offset, extents[i].length);
    close(descriptor);
    return is_read && digest == roots->jdk_digest;
}

bool jdk_image_check(const SnapshotRoots *roots, Error *error) {
    if (proof_find(jdk_image_stamp()) == PROOF_OF_JDK) return true;
    report("hashing %s", jdk_image_path());
    if (!has_digest(roots)) return error_set(error, ERR_SNAPSHOT, "it was written for another build of the JDK");
    proof_add(PROOF_OF_JDK, jdk_image_stamp());
    return true;
}
