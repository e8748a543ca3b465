#include "snapshot/write/claims.h"
#include "jar.h"
#include "snapshot/class_path/manifest.h"
#include "source.h"

/* An agent's jar may hide its classes from other loaders, as in inst/Name.classdata. */
typedef struct {
    const Symbol *url;
    char *path;
    JarIndex *index;       /* NULL if it cannot be read. */
    char *prefix, *suffix; /* What stood around the last name that was not in its usual place. */
} ClaimedJar;

static VEC(ClaimedJar) jars;

static ClaimedJar *jar_of(const Symbol *url) {
    for (size_t i = 0; i < jars.count; i++)
        if (jars.items[i].url == url) return &jars.items[i];
    char *path = manifest_file_of_url(url->text);
    VEC_PUSH(&jars, (ClaimedJar){.url = url, .path = path, .index = jar_index_open(path, "")});
    return &jars.items[jars.count - 1];
}

static bool has_class_at(const ClaimedJar *jar, const char *prefix, const char *suffix, const Class *cls) {
    char *name = memory_format("%s%s%s", prefix, class_name(cls), suffix);
    ByteVec bytes = {0};
    const bool has_it =
        jar_index_read(jar->index, name, &bytes) && class_has_content(cls, (Bytes){bytes.items, bytes.count});
    free(bytes.items);
    free(name);
    return has_it;
}

typedef struct {
    ClaimedJar *jar;
    const Class *cls;
    bool is_found;
} Search;

static void try_entry(__attribute__((unused)) const char *path, Bytes entry, void *context) {
    Search *search = context;
    const Symbol *name = GET(search->cls->name);
    const char *start = (const char *)entry.data, *end = start + entry.length;
    const char *found = search->is_found ? NULL : memmem(start, entry.length, name->text, name->length);
    if (!found || found + name->length == end || found[name->length] != '.') return;
    char *prefix = memory_format("%.*s", (int)(found - start), start);
    char *suffix = memory_format("%.*s", (int)(end - found - name->length), found + name->length);
    search->is_found = has_class_at(search->jar, prefix, suffix, search->cls);
    free(search->is_found ? search->jar->prefix : prefix);
    free(search->is_found ? search->jar->suffix : suffix);
    if (!search->is_found) return;
    search->jar->prefix = prefix;
    search->jar->suffix = suffix;
}

bool claim_holds(const Symbol *url, const Class *cls) {
    ClaimedJar *jar = jar_of(url);
    if (!jar->index) return false;
    if (has_class_at(jar, "", ".class", cls) || (jar->prefix && has_class_at(jar, jar->prefix, jar->suffix, cls)))
        return true;
    Search search = {jar, cls, false};
    Error ignored;
    jar_visit_names(jar->path, try_entry, &search, &ignored);
    return search.is_found;
}

void claims_end(void) {
    for (ClaimedJar *jar = jars.items; jar && jar < jars.items + jars.count; jar++) {
        if (jar->index) jar_index_close(jar->index);
        free(jar->path);
        free(jar->prefix);
        free(jar->suffix);
    }
    free(jars.items);
    memset(&jars, 0, sizeof jars);
}
