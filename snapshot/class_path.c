#include "snapshot/class_path.h"
#include "vm/classfile/mapped_file.h"
#include "vm/options.h"
#include <ctype.h>
#include <stdio.h>
#include <strings.h>

typedef struct {
    ClassPath path;
    size_t limit;
} Scan;

/* The file that a `file:` or relative URL names, for the caller to free. */
static char *decode_url(const char *url) {
    if (!strncasecmp(url, "file:", strlen("file:"))) url += strlen("file:");
    char *path = memory_allocate(strlen(url) + 1), *end = path;
    for (; *url; url++) {
        const bool is_escape = *url == '%' && isxdigit((unsigned char)url[1]) && isxdigit((unsigned char)url[2]);
        *end++ = (char)(is_escape ? strtol((char[]){url[1], url[2], '\0'}, NULL, 16) : *url);
        if (is_escape) url += 2;
    }
    return path;
}

/* The value of Class-Path in a manifest's main section, with its continuation lines joined. For the caller to free. */
static char *manifest_class_path(Bytes manifest) {
    static const char key[] = "Class-Path:";
    ByteVec value = {0};
    bool is_in_value = false;
    for (const uint8_t *line = manifest.data, *end = line + manifest.length; line < end;) {
        size_t length = 0;
        while (line + length < end && line[length] != '\r' && line[length] != '\n') length++;
        if (!length) break;
        if (*line != ' ') is_in_value = length >= strlen(key) && !strncasecmp((const char *)line, key, strlen(key));
        const size_t skipped = *line == ' ' ? 1 : strlen(key);
        if (is_in_value) memcpy(VEC_EXTEND(&value, length - skipped), line + skipped, length - skipped);
        line += length + (line + length + 1 < end && line[length] == '\r' && line[length + 1] == '\n' ? 2 : 1);
    }
    VEC_PUSH(&value, '\0');
    return (char *)value.items;
}

static void add_entry(Scan *scan, SourceLocation location, char *path);

/* `specs` are URLs relative to the jar at `parent`. They stay in use. */
static void add_references(Scan *scan, size_t parent, char *specs, const char *suffix) {
    char *rest;
    for (char *spec = strtok_r(specs, " \t\r\n\f", &rest); spec; spec = strtok_r(NULL, " \t\r\n\f", &rest)) {
        if (strlen(spec) < strlen(suffix) || strcmp(spec + strlen(spec) - strlen(suffix), suffix) != 0) continue;
        char *file = decode_url(spec);
        const char *base = scan->path.items[parent].path;
        const int folder_length = *file == '/' ? 0 : (int)(strrchr(base, '/') + 1 - base);
        add_entry(scan, (SourceLocation){.name = spec, .parent = (int)parent},
                  memory_format("%.*s%s", folder_length, base, file));
        free(file);
    }
}

/* A file that is no jar counts as missing, as it does for the loader. */
static void read_jar(Scan *scan, size_t index) {
    ClassPathEntry *entry = &scan->path.items[index];
    Bytes jar;
    JarIdentity identity;
    ByteVec manifest = {0}, index_list = {0};
    bool has_manifest = false, has_index = false;
    Error ignored;
    if (!mapped_file_open(entry->path, &jar, &ignored)) return;
    const bool is_jar =
        jar_identity_in(jar, &identity, &ignored) &&
        jar_read_entry_in(jar, "META-INF/MANIFEST.MF", &manifest, &has_manifest, &ignored) &&
        (!identity.has_index || jar_read_entry_in(jar, "META-INF/INDEX.LIST", &index_list, &has_index, &ignored));
    mapped_file_close(jar);
    if (!is_jar) return;
    entry->identity = (EntryIdentity){{identity.hash[0], identity.hash[1]}, ENTRY_JAR};
    entry->is_signed = identity.is_signed;
    if (has_manifest) entry->location.manifest = (Bytes){VEC_EXTEND(&manifest, 0) - manifest.count, manifest.count};
    if (has_manifest) add_references(scan, index, manifest_class_path(entry->location.manifest), "");
    if (!has_index) return;
    VEC_PUSH(&index_list, '\0');
    add_references(scan, index, (char *)index_list.items, ".jar");
}

static int find_file(const ClassPath *path, const struct stat *status) {
    for (size_t i = 0; i < path->count; i++)
        if (path->items[i].inode == status->st_ino && path->items[i].device == status->st_dev) return (int)i;
    return -1;
}

/* Takes `path` over. An entry that is there already can give no class, and stays as a missing one. */
static void add_entry(Scan *scan, SourceLocation location, char *path) {
    if (scan->path.count >= scan->limit) {
        free(path);
        return;
    }
    ClassPathEntry entry = {.location = location, .path = path};
    struct stat status;
    const bool is_new = !stat(path, &status) && find_file(&scan->path, &status) < 0;
    if (is_new) {
        entry.device = status.st_dev;
        entry.inode = status.st_ino;
        if (S_ISDIR(status.st_mode)) entry.identity.kind = ENTRY_DIRECTORY;
        if (S_ISDIR(status.st_mode) && location.parent < 0 && strcmp(path, "/") != 0)
            entry.location.name = memory_format("%s/", path);
    }
    VEC_PUSH(&scan->path, entry);
    if (is_new && S_ISREG(status.st_mode)) read_jar(scan, scan->path.count - 1);
}

ClassPath class_path_scan(size_t limit) {
    Scan scan = {.limit = limit};
    const char *text = options_property("java.class.path");
    if (!text || (!*text && options_property("jdk.module.main"))) return scan.path;
    for (char *rest = memory_format("%s", text), *name; scan.path.count < limit && (name = strsep(&rest, ":"));) {
        char *real = realpath(*name ? name : ".", NULL);
        if (!real) real = memory_format("%s", name);
        add_entry(&scan, (SourceLocation){.name = real, .parent = -1}, real);
    }
    return scan.path;
}

ClassPath class_path_at_start(size_t limit) {
    static Scan furthest;
    if (limit > furthest.limit) furthest = (Scan){class_path_scan(limit), limit};
    return furthest.path;
}

int class_path_find_url(const ClassPath *path, const char *url) {
    char *file = decode_url(url);
    struct stat status;
    const int index = stat(file, &status) ? -1 : find_file(path, &status);
    free(file);
    return index;
}
