#include "snapshot/class_path/class_path.h"
#include "base/mapped_file.h"
#include "base/text.h"
#include "options.h"
#include "snapshot/class_path/manifest.h"
#include "snapshot/class_path/module_path.h"
#include "snapshot/file/proof.h"
#include "snapshot/file/report.h"
#include <langinfo.h>
#include <unistd.h>
#include <xxhash.h>

#define BLANKS " \t\r\n\f"

enum { MOST_ENTRIES = 10000 }; /* Manifests and symbolic links can make a path that has no end. */

typedef struct {
    const char *url;
    int parent;
} Link;

static ClassPath plan;
static const int *places;

static struct {
    const EntryIdentity *stored;
    size_t stored_count;
    char *elements;  /* What is left of the class path, or NULL. */
    VEC(Link) links; /* A stack, which comes first. */
    bool has_begun;
} scan;

void class_path_expect(const EntryIdentity *stored, size_t count) {
    scan.stored = stored;
    scan.stored_count = count;
}

const ClassPath *class_path_plan(void) { return &plan; }

static void end_plan(void) {
    scan.elements = NULL;
    scan.links.count = 0;
}

static bool find_digest(PlannedJar *jar, int descriptor, const char *path) {
    const int proven = proof_find(jar->stamp) - PROOF_OF_ENTRIES;
    const size_t prefix_size = jar->survey.prefix_size;
    if (proven >= 0 && (size_t)proven < scan.stored_count) {
        jar->digest = scan.stored[proven].digest;
    } else {
        report("hashing %s", path);
        if (!digest_add_file(&jar->digest, descriptor, prefix_size, jar->stamp.size - prefix_size)) return false;
    }
    for (size_t i = 0; !jar->is_plain && i < scan.stored_count; i++)
        jar->is_plain = scan.stored[i].digest == jar->digest && scan.stored[i].is_plain;
    return true;
}

static void copy_opened_parts(PlannedJar *jar, const uint8_t *start) {
    for (int i = 0; i < JAR_OPENED_PARTS; i++) {
        Bytes *part = &jar->survey.opened_parts[i];
        if (!part->length) continue;
        jar->part_offsets[i] = (size_t)(part->data - start);
        part->data = memcpy(memory_resize(NULL, part->length), part->data, part->length);
    }
}

static const PlannedJar *read_open_jar(int descriptor, const char *path) {
    PlannedJar jar = {.stamp = file_stamp_of_descriptor(descriptor)};
    for (size_t i = 0; i < plan.count; i++)
        if (plan.items[i].jar && plan.items[i].jar->stamp.hash == jar.stamp.hash) return plan.items[i].jar;
    Bytes bytes;
    Error ignored;
    if (!mapped_file_of(descriptor, path, &bytes, &ignored)) return NULL;
    const bool is_jar = jar_survey(bytes, &jar.survey, &ignored) && find_digest(&jar, descriptor, path);
    if (is_jar) copy_opened_parts(&jar, bytes.data);
    mapped_file_close(bytes);
    if (is_jar) return memcpy(memory_allocate(sizeof jar), &jar, sizeof jar);
    free(jar.survey.manifest.items);
    free(jar.survey.index.items);
    return NULL;
}

static const PlannedJar *read_jar(const char *path) {
    const int descriptor = file_open_to_read(path);
    if (descriptor < 0) return NULL;
    const PlannedJar *jar = read_open_jar(descriptor, path);
    close(descriptor);
    return jar;
}

/* Many jars have an index that lists only themselves, often by a name that they no longer have. */
static bool indexes_other_jars(const ClassPathEntry *entry) {
    const ByteVec *index = &entry->jar->survey.index;
    char *text = memory_format("%.*s", (int)index->count, index->items), *rest;
    bool is_other = memchr(index->items, '\0', index->count);
    for (char *line = strtok_r(text, "\r\n", &rest); line && !is_other; line = strtok_r(NULL, "\r\n", &rest)) {
        if (!text_ends_with(line, ".jar")) continue;
        char *path = manifest_resolve_url(entry->path, line);
        struct stat status;
        is_other = !manifest_url_is_plain(entry->path, line) ||
                   (!stat(path, &status) && file_stamp_of(&status).hash != entry->jar->stamp.hash);
        free(path);
    }
    free(text);
    return is_other;
}

/* An index changes the order of the search. */
static void push_links(const ClassPathEntry *entry, int index) {
    const JarSurvey *survey = &entry->jar->survey;
    char *urls = manifest_class_path((Bytes){survey->manifest.items, survey->manifest.count}), *rest;
    if (survey->index.items && (*urls || indexes_other_jars(entry))) {
        free(urls);
        end_plan();
        return;
    }
    const size_t first = scan.links.count;
    for (char *url = strtok_r(urls, BLANKS, &rest); url; url = strtok_r(NULL, BLANKS, &rest))
        VEC_PUSH(&scan.links, (Link){url, index});
    for (size_t low = first, high = scan.links.count; low + 1 < high; low++, high--) {
        const Link link = scan.links.items[low];
        scan.links.items[low] = scan.links.items[high - 1];
        scan.links.items[high - 1] = link;
    }
    if (first == scan.links.count) free(urls);
} /* NOLINT(clang-analyzer-unix.Malloc): the entries keep their URLs. */

/* The loader passes over a URL that it has opened before, but tries a missing one again. */
static bool is_listed(const ClassPathEntry *entry) {
    for (const ClassPathEntry *other = plan.items; other < plan.items + plan.count; other++)
        if (other->path_hash == entry->path_hash && other->kind != ENTRY_MISSING && !strcmp(other->path, entry->path))
            return true;
    return false;
}

/* A last slash alone makes it a folder for the loader, whether or not that exists yet. */
static void add_entry(ClassPathEntry entry) {
    if (text_ends_with(entry.path, "/")) {
        entry.kind = ENTRY_DIRECTORY;
        entry.is_plain &= !entry.link; /* The loader resolves its symbolic links when it gets there. */
    } else if ((entry.jar = read_jar(entry.path))) {
        entry.kind = ENTRY_JAR;
        /* A security manager or a property may have the loader pass over a jar with a prefix. */
        entry.is_plain &= entry.jar->is_plain && !entry.jar->survey.has_prefix;
        push_links(&entry, (int)plan.count);
    }
    VEC_PUSH(&plan, entry);
}

/* As File.getCanonicalFile and the URL of its result have it. Empty if there is no such file. */
static char *canonical_path(const char *name) {
    const char *folder = *name == '/' ? NULL : options_property("user.dir");
    char *absolute = folder ? memory_format("%s/%s", folder, name) : memory_format("%s", *name ? name : ".");
    char *real = realpath(absolute, NULL);
    free(absolute);
    if (!real) return memory_allocate(1);
    struct stat status;
    const bool needs_slash = !stat(real, &status) && S_ISDIR(status.st_mode) && !text_ends_with(real, "/");
    char *path = memory_format("%s%s", real, needs_slash ? "/" : "");
    free(real);
    return path;
}

static ClassPathEntry next_entry(void) {
    if (!scan.links.count)
        return (ClassPathEntry){.path = canonical_path(strsep(&scan.elements, ":")), .is_plain = true};
    const Link link = scan.links.items[--scan.links.count];
    const char *base = plan.items[link.parent].path;
    return (ClassPathEntry){.path = manifest_resolve_url(base, link.url),
                            .link = link.url,
                            .parent = link.parent,
                            .is_plain = manifest_url_is_plain(base, link.url)};
}

/* With another user.dir, the library looks for a module in one folder and reads it in the other. */
static void add_module(const char *path, __attribute__((unused)) void *context) {
    if (*path != '/' && options_property("user.dir")) return;
    char *spelled = memory_allocate(strlen(path) + 1);
    for (char *end = spelled; *path; path++)
        if (*path != '/' || path[1] != '/') *end++ = *path;
    VEC_PUSH(&plan, (ClassPathEntry){.path = spelled, .kind = ENTRY_MODULE, .jar = read_jar(spelled)});
}

static void begin(void) {
    scan.has_begun = true;
    module_path_visit_jars(add_module, NULL);
    const char *text = options_property("java.class.path");
    if (!text || (!*text && options_property("jdk.module.main"))) return;
    /* That has the loader print each name that it searches for. */
    if (!options_property("sun.misc.URLClassPath.debug")) scan.elements = CACHED(memory_format("%s", text));
}

void class_path_extend(size_t limit) {
    if (limit && !scan.has_begun) begin();
    while (plan.count < limit && plan.count < MOST_ENTRIES && (scan.links.count || scan.elements)) {
        ClassPathEntry entry = next_entry();
        entry.path_hash = XXH3_64bits(entry.path, strlen(entry.path));
        if (is_listed(&entry))
            free(entry.path);
        else
            add_entry(entry);
    }
}

void class_path_set_places(const int *indexes) { places = indexes; }

/* Where the source lies tells whose numbering it has: a new version of a stored class shares the stored source. */
int class_path_index_of(const Class *cls) {
    const ClassSource *source = GET(cls->source);
    if (!source || !source_is_entry(source)) return -1;
    const int index = cls->source.offset < stored_classes_end ? places[source->path_index] : (int)source->path_index;
    ASSERT(index < (int)plan.count, "%s is from an entry beyond the plan", class_name(cls));
    return index;
}

int class_path_find_module(const char *url) {
    static const char scheme[] = "file:/";
    const char *folder = CACHED(getcwd(NULL, 0));
    if (!text_starts_with(url, scheme)) return -1;
    char *decoded = manifest_decode_url(url + strlen(scheme));
    const char *file = decoded + strspn(decoded, "/");
    int found = -1;
    for (size_t i = 0; found < 0 && i < plan.count && plan.items[i].kind == ENTRY_MODULE; i++) {
        const char *path = plan.items[i].path;
        char *absolute = memory_format("%s/%s", *path == '/' || !folder ? "" : folder, path);
        if (!strcmp(absolute + strspn(absolute, "/"), file)) found = (int)i;
        free(absolute);
    }
    free(decoded);
    return found;
}

/* The two forms of UTF-8 differ in zeros and surrogates, which start with these bytes. */
bool class_path_is_native(const char *text) {
    if (text_is_ascii(text)) return true;
    for (const uint8_t *at = (const uint8_t *)text; *at; at++)
        if (*at == 0xC0 || *at >= 0xF0 || (*at == 0xED && at[1] >= 0xA0)) return false;
    return !strcmp(nl_langinfo(CODESET), "UTF-8") && !options_property("sun.jnu.encoding");
}
