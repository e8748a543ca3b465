#include "vm/classes/boot_path.h"
#include "base/text.h"
#include "vm/classfile/jar.h"
#include "vm/classfile/mapped_file.h"
#include "vm/options.h"

static bool read_from_entry(const char *entry, const char *file_name, ByteVec *bytes) {
    char *loose = memory_format("%s/%s", entry, file_name);
    Error ignored;
    Bytes file;
    bool found = mapped_file_open(loose, &file, &ignored);
    free(loose);
    if (!found) return jar_read_entry(entry, file_name, bytes, &found, &ignored) && found;
    if (file.length) memcpy(VEC_EXTEND(bytes, file.length), file.data, file.length);
    mapped_file_close(file);
    return true;
}

static BootPathClass search(const char *path, const Symbol *class_name) {
    BootPathClass found = {0};
    char *entries = memory_format("%s", path), *rest = entries;
    char *file_name = memory_format("%s.class", class_name->text);
    for (const char *entry; !found.origin && (entry = strsep(&rest, ":"));) {
        found.bytes.count = 0;
        if (*entry && read_from_entry(entry, file_name, &found.bytes)) found.origin = memory_format("%s", entry);
    }
    free(file_name);
    free(entries);
    return found;
}

const char *boot_path_next_patch(size_t *cursor) {
    while (*cursor < vm_options.properties.count) {
        const Property *property = &vm_options.properties.items[(*cursor)++];
        if (text_starts_with(property->key, "jdk.module.patch.") && strchr(property->value, '='))
            return property->value;
    }
    return NULL;
}

static const char *patch_of(const Symbol *module) {
    size_t cursor = 0;
    for (const char *patch; (patch = boot_path_next_patch(&cursor));)
        if (text_starts_with(patch, module->text) && patch[module->length] == '=') return patch + module->length + 1;
    return NULL;
}

BootPathClass boot_path_find(const Symbol *module, const Symbol *class_name) {
    const char *path = module ? patch_of(module) : options_property("jdk.boot.class.path.append");
    return path ? search(path, class_name) : (BootPathClass){0};
}
