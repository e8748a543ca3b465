#include "contents.h"
#include "base/utf8.h"
#include "frozen.h"
#include "snapshot/file/file.h"
#include "source.h"
#include "tools/common/process.h"
#include "tools/common/text.h"
#include "vm/code/code_map.h"

static const char *const loader_names[] = {
    [LOADER_BOOT] = "boot", [LOADER_PLATFORM] = "platform", [LOADER_APP] = "application", [LOADER_NONE] = "other"};

typedef struct {
    Contents *contents;
    uint32_t *positions; /* For each class, its index in the contents plus one. */
} Listing;

/* A VM-made class has no source, and goes with its host. */
static const char *loader_name(const Class *cls) {
    const ClassSource *source = GET(cls->source) ?: cls->nest_host.offset ? GET(GET(cls->nest_host)->source) : NULL;
    return loader_names[source && source->kind == SOURCE_CONTENT ? source->path_index
                                                                 : GET(cls->loader) - loader_boot()];
}

static StoredClass *list(Listing *listing, const Class *cls) {
    uint32_t *position = SIDE_TABLE_AT(listing->positions, cls);
    if (!*position) {
        VEC_PUSH(&listing->contents->classes, (StoredClass){.cls = cls, .loader = loader_name(cls)});
        *position = (uint32_t)listing->contents->classes.count;
    }
    return &listing->contents->classes.items[*position - 1];
}

static void list_classes(Listing *listing, const SnapshotRoots *roots) {
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++) {
        ClassSegmentIter iter = {.segment = GET(roots->segments[which])};
        for (const Class *cls; (cls = class_segment_next_any(&iter));)
            if (!class_is_array(cls) && !class_is_primitive(cls)) list(listing, cls);
    }
    for (uint32_t index = 0, link; (link = hash_next(GET(roots->tables[LOADER_NONE]), &index));)
        list(listing, space_at(link));
    for (uint32_t i = 0; i < roots->code_range_count; i++) {
        const CodeRange *range = &GET(roots->code_ranges)[i];
        StoredClass *stored = list(listing, GET(GET(code_tables(range)->scopes[0].method)->owner));
        stored->compiled_count++;
        stored->code_size += range->size;
    }
}

static int by_name(const void *a, const void *b) {
    const Class *left = ((const StoredClass *)a)->cls, *right = ((const StoredClass *)b)->cls;
    return strcmp(class_name(left), class_name(right)) ?: (left > right) - (left < right);
}

Contents contents_map(const char *path) {
    Contents contents = {0};
    Error error;
    if (!snapshot_file_map(path, CHECK_FILE, &contents.header, &error)) stop("%s: %s", path, error.message);
    Listing listing = {&contents, SIDE_TABLE_NEW(Class, uint32_t)};
    list_classes(&listing, &contents.header.roots);
    free(listing.positions);
    if (contents.classes.count) qsort(contents.classes.items, contents.classes.count, sizeof(StoredClass), by_name);
    return contents;
}

/* A symbol spells a supplementary character as two surrogates of three bytes each, and UTF-8 as four bytes. */
static void join_surrogates(char *text) {
    enum { HIGH = 0xd800, LOW = 0xdc00, BITS = 10, MASK = 0x3ff, FIRST_SUPPLEMENTARY = 0x10000 };
    for (char *at = text; (at = strchr(at, '\xed')); at++) {
        const char *rest = at;
        const uint16_t high = utf8_next_unit(&rest), low = *rest ? utf8_next_unit(&rest) : 0;
        if ((high & ~MASK) != HIGH || (low & ~MASK) != LOW) continue;
        const uint32_t point = FIRST_SUPPLEMENTARY + ((high & MASK) << BITS | (low & MASK));
        at[0] = (char)(0xf0 | point >> 18);
        for (int i = 1; i < 4; i++) at[i] = (char)(0x80 | (point >> (18 - 6 * i) & 0x3f));
        memmove(at + 4, rest, strlen(rest) + 1);
    }
}

json_t *json_name(const Symbol *name) {
    char *text = symbol_with_dots(name);
    join_surrogates(text);
    json_t *string = json_text(text);
    free(text);
    return string;
}

/* Null if all are zero. */
static json_t *json_hex(const void *start, size_t size) {
    const uint8_t *bytes = start;
    char text[2 * BUILD_ID_SIZE + 1] = "";
    for (size_t i = 0; i < size; i++) snprintf(text + 2 * i, 3, "%02x", bytes[i]);
    return text[strspn(text, "0")] ? json_string(text) : json_null();
}

static json_t *source_of(const Class *cls) {
    const ClassSource *source = GET(cls->source);
    if (!source) return json_string("made by the VM");
    if (source->kind == SOURCE_CLASS_PATH) return json_sprintf("class path entry %u", source->path_index);
    if (source->kind == SOURCE_MODULE_JAR) return json_sprintf("module path entry %u", source->path_index);
    return json_text(source->kind == SOURCE_IMAGE ? GET(source->url)->text : "by content");
}

/* Symbols are shared, and so do not count. */
static size_t size_of(const Class *cls) {
    size_t size = sizeof *cls + cls->vtable_count * sizeof(MethodLink) + cls->field_count * sizeof(Field) +
                  cls->pool_count * (sizeof(PoolEntry) + sizeof(PoolTag));
    for (int i = 0; i < cls->method_count; i++) {
        const MethodBody *body = GET(GET(cls->methods)[i].body);
        size += sizeof(Method) + (body ? sizeof *body + body->code_length : 0);
    }
    return size;
}

json_t *contents_describe_class(const StoredClass *stored) {
    const Class *cls = stored->cls;
    return json_pack("{so ss so si si si si so}", "name", json_name(GET(cls->name)), "loader", stored->loader, "source",
                     source_of(cls), "methods", cls->method_count, "compiled", stored->compiled_count, "class_bytes",
                     (int)size_of(cls), "code_bytes", stored->code_size, "hash",
                     json_hex(&cls->content, sizeof cls->content));
}

json_t *contents_describe_origin(const Contents *contents) {
    enum { USUAL_BUILD_ID_SIZE = 20 };
    const SnapshotHeader *header = &contents->header;
    const RunIdentity *identity = &header->identity;
    return json_pack("{so so so so sb si sb}", "thaw_build", json_hex(identity->vm_build, USUAL_BUILD_ID_SIZE),
                     "jdk_version", json_text(header->jdk_version), "jdk_hash",
                     json_hex(&identity->jdk, sizeof identity->jdk), "options_hash",
                     json_hex(&identity->options, sizeof identity->options), "only_java_base", !identity->options,
                     "cpu_features", header->cpu_features, "compressed", header->is_compressed);
}

json_t *contents_describe_class_path(const Contents *contents) {
    static const char *const kinds[] = {
        [ENTRY_MISSING] = "missing", [ENTRY_JAR] = "jar", [ENTRY_DIRECTORY] = "directory", [ENTRY_MODULE] = "module"};
    const SnapshotRoots *roots = &contents->header.roots;
    json_t *rows = json_array();
    for (uint32_t index = 0; index < roots->class_path_count; index++) {
        int count = 0;
        for (size_t i = 0; i < contents->classes.count; i++) {
            const ClassSource *source = GET(contents->classes.items[i].cls->source);
            count += source && source_is_entry(source) && source->path_index == index;
        }
        const EntryIdentity *entry = &GET(roots->class_path)[index];
        json_array_append_new(rows, json_pack("{si ss si so}", "entry", index, "kind", kinds[entry->kind], "classes",
                                              count, "hash", json_hex(&entry->digest, sizeof entry->digest)));
    }
    return rows;
}
