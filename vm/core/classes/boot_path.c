#include "vm/core/classes/boot_path.h"
#include "base/mapped_file.h"
#include "base/text.h"
#include "jar.h"
#include "options.h"
#include <sys/stat.h>

typedef struct {
    const char *module; /* Up to an equals sign; NULL on the appended path. */
    const char *path;
    int jar; /* A descriptor, or -1 for a folder. */
} Entry;

static VEC(Entry) entries;

static void add_entries(const char *module, const char *path) {
    for (char *rest = memory_format("%s", path), *name; (name = strsep(&rest, ":"));) {
        struct stat status;
        if (stat(name, &status)) continue;
        const Entry entry = {module, name, S_ISREG(status.st_mode) ? file_open_to_read(name) : -1};
        if (entry.jar >= 0 || S_ISDIR(status.st_mode)) VEC_PUSH(&entries, entry);
    }
} /* NOLINT(clang-analyzer-unix.Malloc): the entries keep their names. */

void boot_path_open(void) {
    size_t cursor = 0;
    for (const char *patch; (patch = boot_path_next_patch(&cursor));) add_entries(patch, strchr(patch, '=') + 1);
    const char *appended = options_property("jdk.boot.class.path.append");
    if (appended) add_entries(NULL, appended);
}

static bool read_from_jar(const Entry *entry, const char *file_name, ByteVec *bytes) {
    Error ignored;
    Bytes jar;
    if (!mapped_file_of(entry->jar, entry->path, &jar, &ignored)) return false;
    bool found = false;
    const bool is_read = jar_read_entry_in(jar, file_name, bytes, &found, &ignored) && found;
    mapped_file_close(jar);
    return is_read;
}

static bool read_from_folder(const Entry *entry, const char *file_name, ByteVec *bytes) {
    char *path = memory_format("%s/%s", entry->path, file_name);
    Error ignored;
    Bytes file;
    const bool found = mapped_file_open(path, &file, &ignored);
    free(path);
    if (!found) return false;
    memcpy(VEC_EXTEND(bytes, file.length), file.data, file.length);
    mapped_file_close(file);
    return true;
}

const char *boot_path_next_patch(size_t *cursor) {
    while (*cursor < vm_options.properties.count) {
        const Property *property = &vm_options.properties.items[(*cursor)++];
        if (text_starts_with(property->key, "jdk.module.patch.") && strchr(property->value, '='))
            return property->value;
    }
    return NULL;
}

static bool is_patch_of(const char *patch, const Symbol *module) {
    return patch && text_starts_with(patch, module->text) && patch[module->length] == '=';
}

bool boot_path_patch_may_change(const Symbol *module, bool is_of_boot_loader) {
    size_t cursor = 0;
    for (const char *patch; !is_of_boot_loader && (patch = boot_path_next_patch(&cursor));)
        if (is_patch_of(patch, module)) return true;
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i].jar < 0 && is_patch_of(entries.items[i].module, module)) return true;
    return false;
}

BootPathClass boot_path_find(const Symbol *module, const Symbol *class_name) {
    BootPathClass found = {0};
    if (!entries.count) return found;
    char *file_name = memory_format("%s.class", class_name->text);
    for (const Entry *entry = entries.items; !found.origin && entry < entries.items + entries.count; entry++) {
        if (module ? !is_patch_of(entry->module, module) : entry->module != NULL) continue;
        found.bytes.count = 0;
        if ((entry->jar >= 0 ? read_from_jar : read_from_folder)(entry, file_name, &found.bytes))
            found.origin = memory_format("%s", entry->path);
    }
    free(file_name);
    return found;
}
