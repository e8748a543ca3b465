#include "snapshot/class_path.h"
#include "base/text.h"
#include "snapshot/manifest.h"
#include "snapshot/module_path.h"
#include "vm/classfile/mapped_file.h"
#include "vm/options.h"

#define BLANKS " \t\r\n\f"

typedef struct {
    ClassPath path;
    size_t limit;
} Scan;

/* What a jar says of other jars. */
typedef struct {
    ByteVec index; /* META-INF/INDEX.LIST, if it has one. */
    bool has_prefix;
} JarHints;

static bool is_file_of(const ClassPathEntry *entry, const struct stat *status) {
    return entry->inode == status->st_ino && entry->device == status->st_dev;
}

/* A file that is no jar stays a missing entry, as it does for the loader. */
static JarHints read_jar(ClassPathEntry *entry, EntryKind kind) {
    JarHints hints = {0};
    Bytes jar;
    JarIdentity identity;
    ByteVec manifest = {0};
    bool has_manifest = false, has_index = false;
    Error ignored;
    if (!mapped_file_open(entry->path, &jar, &ignored)) return hints;
    const bool is_jar =
        jar_identity_in(jar, &identity, &ignored) &&
        (kind == ENTRY_MODULE || jar_read_entry_in(jar, "META-INF/MANIFEST.MF", &manifest, &has_manifest, &ignored)) &&
        (!identity.has_index || jar_read_entry_in(jar, "META-INF/INDEX.LIST", &hints.index, &has_index, &ignored));
    mapped_file_close(jar);
    if (!is_jar) return hints;
    entry->identity = (EntryIdentity){{identity.hash[0], identity.hash[1]}, kind};
    entry->is_signed = identity.is_signed;
    if (has_manifest) entry->location.manifest = (Bytes){VEC_EXTEND(&manifest, 0) - manifest.count, manifest.count};
    hints.has_prefix = identity.has_prefix;
    return hints;
}

/* Many jars have an index that lists only themselves. */
static bool indexes_other_jars(const ClassPathEntry *jar, ByteVec *index) {
    VEC_PUSH(index, '\0');
    char *rest;
    for (char *line = strtok_r((char *)index->items, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        if (!text_ends_with(line, ".jar")) continue;
        char *path = manifest_resolve_url(jar->path, line);
        struct stat status;
        const bool is_other = !stat(path, &status) && !is_file_of(jar, &status);
        free(path);
        if (is_other) return true;
    }
    return false;
}

static void add_entry(Scan *scan, SourceLocation location, char *path);

/* An index changes the order of the search, and with a security manager the loader may pass over a jar with a prefix.
 */
static void add_jar(Scan *scan, ClassPathEntry entry) {
    JarHints hints = read_jar(&entry, ENTRY_JAR);
    char *urls = manifest_class_path(entry.location.manifest), *rest;
    const int index = (int)scan->path.count;
    if (hints.has_prefix && options_property("java.security.manager"))
        scan->limit = 0;
    else
        VEC_PUSH(&scan->path, entry);
    if (hints.index.count && (*urls || indexes_other_jars(&entry, &hints.index))) scan->limit = 0;
    free(hints.index.items);
    for (char *url = strtok_r(urls, BLANKS, &rest); url; url = strtok_r(NULL, BLANKS, &rest))
        add_entry(scan, (SourceLocation){.name = url, .parent = index}, manifest_resolve_url(entry.path, url));
} /* NOLINT(clang-analyzer-unix.Malloc): the entries keep their URLs. */

/* The same jar in another folder would add other jars. */
static bool is_listed(const ClassPath *path, const ClassPathEntry *entry) {
    for (const ClassPathEntry *other = path->items; other < path->items + path->count; other++) {
        if (other->inode != entry->inode || other->device != entry->device || other->identity.kind == ENTRY_MODULE)
            continue;
        const size_t length = (size_t)(basename(entry->path) - entry->path);
        if (!strncmp(other->path, entry->path, length) && basename(other->path) == other->path + length) return true;
    }
    return false;
}

/* False if there is no such file. */
static bool find_file(ClassPathEntry *entry) {
    struct stat status;
    if (stat(entry->path, &status)) return false;
    entry->device = status.st_dev;
    entry->inode = status.st_ino;
    return true;
}

/* Takes `path` over, whose last slash alone makes it a folder for the loader, whether or not that exists yet. */
static void add_entry(Scan *scan, SourceLocation location, char *path) {
    ClassPathEntry entry = {.location = location, .path = path};
    if (text_ends_with(path, "/")) entry.identity.kind = ENTRY_DIRECTORY;
    const bool exists = scan->path.count < scan->limit && find_file(&entry);
    if (scan->path.count >= scan->limit || (exists && is_listed(&scan->path, &entry)))
        free(path);
    else if (exists && entry.identity.kind != ENTRY_DIRECTORY)
        add_jar(scan, entry);
    else
        VEC_PUSH(&scan->path, entry);
}

static void add_module(const char *path, void *context) {
    Scan *scan = context;
    if (scan->path.count >= scan->limit) return;
    ClassPathEntry entry = {.path = memory_format("%s", path)};
    if (find_file(&entry)) free(read_jar(&entry, ENTRY_MODULE).index.items);
    entry.identity.kind = ENTRY_MODULE;
    VEC_PUSH(&scan->path, entry);
}

/* As the loader's URL for an element of the class path has it. Empty if there is no such file. */
static char *canonical_path(const char *name) {
    char *real = realpath(*name ? name : ".", NULL);
    if (!real) return memory_format("%s", "");
    struct stat status;
    const bool needs_slash = !stat(real, &status) && S_ISDIR(status.st_mode) && !text_ends_with(real, "/");
    char *path = memory_format("%s%s", real, needs_slash ? "/" : "");
    free(real);
    return path;
}

ClassPath class_path_scan(size_t limit) {
    Scan scan = {.limit = limit};
    module_path_visit_jars(add_module, &scan);
    const char *text = options_property("java.class.path");
    if (!text || (!*text && options_property("jdk.module.main"))) return scan.path;
    char *names = memory_format("%s", text);
    for (char *rest = names, *name; scan.path.count < scan.limit && (name = strsep(&rest, ":"));) {
        char *path = canonical_path(name);
        add_entry(&scan, (SourceLocation){.name = path, .parent = -1}, path);
    }
    free(names);
    return scan.path;
}

ClassPath class_path_at_start(size_t limit) {
    static Scan furthest;
    if (limit > furthest.limit) furthest = (Scan){class_path_scan(limit), limit};
    return furthest.path;
}

int class_path_find_url(const ClassPath *path, const char *url, SourceKind kind) {
    char *file = manifest_resolve_url("/", url);
    struct stat status;
    const bool exists = !stat(file, &status);
    free(file);
    for (size_t i = 0; exists && i < path->count; i++) {
        const ClassPathEntry *entry = &path->items[i];
        if (entry->identity.kind != ENTRY_MISSING && is_file_of(entry, &status) &&
            (entry->identity.kind == ENTRY_MODULE) == (kind == SOURCE_MODULE_JAR))
            return (int)i;
    }
    return -1;
}
