#include "vm/classes/boot_path.h"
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

/* A patch is the property jdk.module.patch.N, with the value MODULE=PATH. */
static const char *patch_of(const Symbol *module) {
    static const char key[] = "jdk.module.patch.";
    for (size_t i = 0; i < vm_options.properties.count; i++) {
        const Property *property = &vm_options.properties.items[i];
        if (!strncmp(property->key, key, strlen(key)) && !strncmp(property->value, module->text, module->length) &&
            property->value[module->length] == '=')
            return property->value + module->length + 1;
    }
    return NULL;
}

BootPathClass boot_path_find(const Symbol *module, const Symbol *class_name) {
    const char *path = module ? patch_of(module) : options_property("jdk.boot.class.path.append");
    return path ? search(path, class_name) : (BootPathClass){0};
}
