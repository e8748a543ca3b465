#include "snapshot/file/identity.h"
#include "base/text.h"
#include "jimage.h"
#include "options.h"
#include "questions.h"
#include <elf.h>
#include <link.h>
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
 * jdk_image.h the rest. */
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
    static const char *const switches[] = {"jdk.boot.class.path.append", "java.system.class.loader",
                                           "java.security.manager"};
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
    if (stored->options != own.options)
        return error_set(error, ERR_SNAPSHOT, "it was written with other module, jar or loader options");
    return !header->needs_preview || vm_options.enable_preview ||
           error_set(error, ERR_SNAPSHOT, "it has classes that need --enable-preview");
}
