#include "vm/core/classes/boot_path.h"
#include "base/lock.h"
#include "base/mapped_file.h"
#include "base/text.h"
#include "hierarchy.h"
#include "jar.h"
#include "options.h"
#include <sys/stat.h>

typedef struct Entry {
    const char *module; /* Up to an equals sign; NULL on the appended path. */
    const char *path;
    const JarIndex *jar;          /* NULL for a folder. */
    VEC(const Symbol *) packages; /* Those that an appended entry was the first to give a class of. */
    struct Entry *next;
} Entry;

/* The list only grows, and is read without the lock, which guards growing and `packages`. */
static Entry *entries;
static MUTEX(RANK_INNERMOST) entries_lock;
bool boot_path_is_appended;

#define FOR_ENTRIES(entry)                                                  \
    for (Entry *entry = __atomic_load_n(&entries, __ATOMIC_ACQUIRE); entry; \
         entry = __atomic_load_n(&entry->next, __ATOMIC_ACQUIRE))

static void add_entry(Entry draft) {
    Entry *entry = memcpy(memory_allocate(sizeof draft), &draft, sizeof draft), **end = &entries;
    entry->path = memory_format("%s", draft.path);
    mutex_lock(&entries_lock);
    if (!draft.module) __atomic_store_n(&boot_path_is_appended, true, __ATOMIC_RELAXED);
    while (*end) end = &(*end)->next;
    __atomic_store_n(end, entry, __ATOMIC_RELEASE);
    mutex_unlock(&entries_lock);
}

static bool add_jar(const char *module, const char *path) {
    const JarIndex *jar = jar_index_open(path, ".class");
    if (jar) add_entry((Entry){.module = module, .path = path, .jar = jar});
    return jar;
}

static void add_entries(const char *module, const char *path) {
    char *const names = memory_format("%s", path);
    for (char *rest = names, *name; (name = strsep(&rest, ":"));) {
        struct stat status;
        if (stat(name, &status)) continue;
        if (S_ISREG(status.st_mode)) add_jar(module, name);
        if (S_ISDIR(status.st_mode)) add_entry((Entry){.module = module, .path = name});
    }
    free(names);
}

void boot_path_open(void) {
    size_t cursor = 0;
    for (const char *patch; (patch = boot_path_next_patch(&cursor));) add_entries(patch, strchr(patch, '=') + 1);
    const char *appended = options_property("jdk.boot.class.path.append");
    if (appended) add_entries(NULL, appended);
}

bool boot_path_append_jar(const char *path) { return add_jar(NULL, path); }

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
    FOR_ENTRIES(entry) if (!entry->jar && is_patch_of(entry->module, module)) return true;
    return false;
}

static const Entry *first_with_package(const Symbol *package) {
    ASSERT_LOCKED_LAST(&entries_lock);
    FOR_ENTRIES(entry) {
        for (size_t i = entry->packages.count; i-- > 0;)
            if (entry->packages.items[i] == package) return entry;
    }
    return NULL;
}

static void note_package(Entry *entry, const Symbol *class_name) {
    const Symbol *package = class_package_of(NULL, class_name);
    mutex_lock(&entries_lock);
    if (!first_with_package(package)) VEC_PUSH(&entry->packages, package);
    mutex_unlock(&entries_lock);
}

const char *boot_path_of_package(const Symbol *package) {
    mutex_lock(&entries_lock);
    const Entry *entry = first_with_package(package);
    mutex_unlock(&entries_lock);
    return entry ? entry->path : NULL;
}

BootPathClass boot_path_find(const Symbol *module, const Symbol *class_name) {
    BootPathClass found = {0};
    if (!__atomic_load_n(&entries, __ATOMIC_RELAXED)) return found;
    char *file_name = memory_format("%s.class", class_name->text);
    FOR_ENTRIES(entry) {
        if (module ? !is_patch_of(entry->module, module) : entry->module != NULL) continue;
        found.bytes.count = 0;
        if (entry->jar ? !jar_index_read(entry->jar, file_name, &found.bytes)
                       : !read_from_folder(entry, file_name, &found.bytes))
            continue;
        found.origin = entry->path;
        if (!module) note_package(entry, class_name);
        break;
    }
    free(file_name);
    return found;
}

bool boot_path_shadows(const Symbol *class_name) {
    if (!__atomic_load_n(&boot_path_is_appended, __ATOMIC_RELAXED)) return false;
    const BootPathClass found = boot_path_find(NULL, class_name);
    free(found.bytes.items);
    return found.origin;
}
