#include "snapshot/file/identity.h"
#include "base/mapped_file.h"
#include "base/text.h"
#include "jimage.h"
#include "options.h"
#include "questions.h"
#include "snapshot/file/proof.h"
#include "snapshot/file/report.h"
#include "source.h"
#include <elf.h>
#include <link.h>
#include <unistd.h>
#include <xxhash.h>

enum { JIMAGE_HEADER_SIZE = 28 };

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's name for our ELF header. */
extern const Elf64_Ehdr __ehdr_start __attribute__((visibility("hidden")));

static void read_build_id(uint8_t id[BUILD_ID_SIZE]) {
    const char *file = (const char *)&__ehdr_start;
    const Elf64_Phdr *segments = (const Elf64_Phdr *)(file + __ehdr_start.e_phoff);
    for (int i = 0; i < __ehdr_start.e_phnum; i++) {
        if (segments[i].p_type != PT_NOTE) continue;
        const char *next = file + segments[i].p_offset, *end = next + segments[i].p_filesz;
        while (next < end) {
            const Elf64_Nhdr *note = (const Elf64_Nhdr *)next;
            const char *body = (const char *)(note + 1) + ALIGN_UP(note->n_namesz, 4);
            if (note->n_type == NT_GNU_BUILD_ID && note->n_descsz <= BUILD_ID_SIZE) {
                memcpy(id, body, note->n_descsz);
                return;
            }
            next = body + ALIGN_UP(note->n_descsz, 4);
        }
    }
    fatal("the VM was linked without a build id");
}

/* VersionProps has the vendor and full version of the build; the header and length tell most jlinked images apart, and
 * jdk_image_check the rest. */
static uint64_t jdk_identity(void) {
    const Bytes image = jimage_bytes(), version = jimage_find("java.base", "java/lang/VersionProps", ".class");
    const uint64_t hash = XXH3_64bits_withSeed(version.data, version.length,
                                               XXH3_64bits_withSeed(image.data, JIMAGE_HEADER_SIZE, image.length));
    jimage_release(version);
    return hash;
}

/* What patches and module paths hold is checked class by class. */
static bool decides_classes(const char *key) {
    return (text_starts_with(key, "jdk.module.") && !text_starts_with(key, "jdk.module.patch.")) ||
           text_starts_with(key, "jdk.util.jar.") || text_starts_with(key, "jdk.util.zip.") ||
           text_starts_with(key, "jdk.jar.") || text_starts_with(key, "jdk.net.URLClassPath.");
}

static bool is_module_path(const char *key) {
    return !strcmp(key, "jdk.module.path") || !strcmp(key, "jdk.module.upgrade.path");
}

static uint64_t options_identity(void) {
    /* What counts of these is that they are set: their classes are stored by content or not at all. */
    static const char *const switches[] = {"java.system.class.loader", "java.security.manager"};
    uint64_t hash = options_run_jar(); /* Only then can a manifest export packages. */
    hash = hash << 1 | vm_options.relaxes_access;
    hash = hash << 1 | invoke_lambdas_are_configured();
    hash = hash << 2 | (uint64_t)vm_options.ignore_contended << 1 | vm_options.contended_anywhere;
    hash = hash << 16 | (uint64_t)vm_options.contended_padding;
    for (size_t i = 0; i < COUNT_OF(switches); i++) hash = hash << 1 | !!options_property(switches[i]);
    for (size_t i = 0; i < vm_options.properties.count; i++) {
        const Property *property = &vm_options.properties.items[i];
        if (!decides_classes(property->key)) continue;
        hash = XXH3_64bits_withSeed(property->key, strlen(property->key), hash);
        if (!is_module_path(property->key)) hash = XXH3_64bits_withSeed(property->value, strlen(property->value), hash);
    }
    return hash << 1 | 1;
}

RunIdentity identity_of_build(void) {
    RunIdentity identity = {0};
    read_build_id(identity.vm_build);
    return identity;
}

RunIdentity identity_of_run(bool base_only) {
    RunIdentity identity = identity_of_build();
    identity.jdk = jdk_identity();
    identity.options = base_only ? 0 : options_identity();
    return identity;
}

bool identity_needs_preview(const ClassVec *classes) {
    for (size_t i = 0; i < classes->count; i++) {
        const Class *cls = classes->items[i];
        if (cls->major_version >= JAVA_12 && cls->minor_version && !(cls->flags & CLASS_TRUSTED)) return true;
    }
    return false;
}

bool identity_check_build(const RunIdentity *stored, Error *error) {
    return !memcmp(stored->vm_build, identity_of_build().vm_build, BUILD_ID_SIZE) ||
           error_set(error, ERR_SNAPSHOT, "it was written by another build of Thaw");
}

bool identity_check_run(const SnapshotHeader *header, Error *error) {
    const RunIdentity *stored = &header->identity;
    const RunIdentity own = identity_of_run(!stored->options);
    if (stored->jdk != own.jdk) return error_set(error, ERR_SNAPSHOT, "it was written for another build of the JDK");
    if (vm_options.agents_transform_boot)
        return error_set(error, ERR_SNAPSHOT, "an agent may transform the classes that every start needs");
    if (stored->options != own.options)
        return error_set(error, ERR_SNAPSHOT, "it was written with other module, jar or loader options");
    return !header->needs_preview || vm_options.enable_preview ||
           error_set(error, ERR_SNAPSHOT, "it has classes that need --enable-preview");
}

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
