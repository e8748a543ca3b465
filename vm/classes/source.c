#include "vm/classes/source.h"
#include "base/text.h"
#include "frozen.h"
#include "vm/classes/hierarchy.h"
#include "vm/classes/initialize.h"
#include "vm/classes/module.h"
#include "vm/jdk/callers.h"
#include "vm/objects/allocate.h"
#include "vm/objects/roots.h"
#include "vm/objects/string.h"
#include "vm/runtime/call.h"

#define BUILTIN_LOADER "jdk/internal/loader/BuiltinClassLoader"

/* The Java objects for one class path entry, each made by the first thaw that needs it. */
typedef struct {
    Ref *url, *manifest;
} LocationObjects;

static const SourceLocation *locations;
static const int *location_indexes;
static LocationObjects *location_objects;

void source_set_locations(const SourceLocation *new_locations, size_t count, const int *indexes) {
    locations = new_locations;
    location_indexes = indexes;
    location_objects = memory_allocate(count * sizeof *location_objects);
}

uint32_t source_location_index(const ClassSource *stored) { return (uint32_t)location_indexes[stored->path_index]; }

const ClassSource *source_new(Loader *keeper, SourceKind kind, const char *url) {
    ClassSource *source = segment_allocate(&keeper->segments, sizeof *source);
    source->kind = kind;
    SET(source->url, symbol_of_for(segment_symbols(&keeper->segments), url));
    return source;
}

/* Whoever had the bytes comes after the forms of defineClass in ClassLoader and SecureClassLoader. */
static bool is_called_by(const Thread *t, const Symbol *searcher) {
    for (StackIter iter = stack_iter(t); stack_next(&iter);) {
        const Class *caller = GET(iter.method->owner);
        if (!class_is_boot_class(caller, SYMBOL("java/lang/ClassLoader")) &&
            !class_is_boot_class(caller, SYMBOL("java/security/SecureClassLoader")))
            return class_is_boot_class(caller, searcher);
    }
    return false;
}

const ClassSource *source_of_definition(const Thread *t, Loader *loader, const Symbol *name, const char *url) {
    if (!url || !name || !loader_is_builtin(loader) || strlen(url) > SYMBOL_MAX_LENGTH ||
        !is_called_by(t, SYMBOL(BUILTIN_LOADER)))
        return NULL;
    const bool is_in_image = text_starts_with(url, "jrt:/");
    const bool is_in_module = is_in_image || module_name_of(loader, class_package_of(NULL, name));
    if (is_in_module && text_ends_with(url, "/")) return NULL; /* An exploded module. */
    return source_new(loader, is_in_image ? SOURCE_IMAGE : is_in_module ? SOURCE_MODULE_JAR : SOURCE_CLASS_PATH, url);
}

const ClassSource *source_of_claim(const Thread *t, const Class *cls, const char *url) {
    if (is_called_by(t, SYMBOL("java/net/URLClassLoader"))) return NULL;
    return source_new(class_keeper(cls), SOURCE_CLAIMED_JAR, strlen(url) > SYMBOL_MAX_LENGTH ? "" : url);
}

static bool parse_manifest(Thread *t, Bytes bytes, Ref *manifest) {
    const Ref array = array_from_bytes(t, bytes.data, bytes.length);
    if (!array) return false;
    const Ref stream =
        call_new(t, KNOWN_METHOD(t, "java/io/ByteArrayInputStream", "<init>", "([B)V"), ARGS({.ref = array}));
    if (!stream) return false;
    *manifest = call_new(t, KNOWN_METHOD(t, "java/util/jar/Manifest", "<init>", "(Ljava/io/InputStream;)V"),
                         ARGS({.ref = stream}));
    return *manifest;
}

static const LocationObjects *objects_for(Thread *t, uint32_t index);

static Ref make_url(Thread *t, const SourceLocation *location) {
    const Ref name = string_new(t, location->name);
    if (!name) return 0;
    if (location->parent >= 0) {
        const LocationObjects *jar = objects_for(t, (uint32_t)location->parent);
        return jar ? call_new(t, KNOWN_METHOD(t, "java/net/URL", "<init>", "(Ljava/net/URL;Ljava/lang/String;)V"),
                              ARGS({.ref = *jar->url}, {.ref = name}))
                   : 0;
    }
    /* As ParseUtil.fileToEncodedURL, but without its look at the file, which a security manager could refuse. */
    const Ref protocol = string_new(t, "file"), host = protocol ? string_new(t, "") : 0;
    Value path;
    if (!host ||
        !call_direct(t,
                     KNOWN_METHOD(t, "sun/net/www/ParseUtil", "encodePath", "(Ljava/lang/String;)Ljava/lang/String;"),
                     ARGS({.ref = name}), &path))
        return 0;
    return call_new(
        t, KNOWN_METHOD(t, "java/net/URL", "<init>", "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)V"),
        ARGS({.ref = protocol}, {.ref = host}, path));
}

/* Racing threads make equal objects, and either may be kept. */
static const LocationObjects *objects_for(Thread *t, uint32_t index) {
    LocationObjects *objects = &location_objects[index];
    if (__atomic_load_n(&objects->url, __ATOMIC_ACQUIRE)) return objects;
    /* The loader's search would have done this by now. Left until later, a full heap could ruin the class for good. */
    if (locations[index].manifest.data) {
        Class *jar_file = KNOWN_CLASS(t, "java/util/jar/JarFile");
        if (!jar_file || !class_initialize(t, jar_file)) return NULL;
    }
    const Ref url = make_url(t, &locations[index]);
    if (!url) return NULL;
    __atomic_store_n(&objects->url, root_global(url), __ATOMIC_RELEASE);
    return objects;
}

/* As in the loader's search, only a class in a named package needs it. NULL means that an exception is pending. */
static const Ref *manifest_for(Thread *t, uint32_t index) {
    Ref **kept = &location_objects[index].manifest;
    if (__atomic_load_n(kept, __ATOMIC_ACQUIRE)) return *kept;
    Ref manifest = 0;
    if (locations[index].manifest.data && !parse_manifest(t, locations[index].manifest, &manifest)) return NULL;
    __atomic_store_n(kept, root_global(manifest), __ATOMIC_RELEASE);
    return *kept;
}

static bool class_path_url(Thread *t, const Class *cls, Ref package, Value *url) {
    const uint32_t index = source_location_index(GET(cls->source));
    const LocationObjects *objects = objects_for(t, index);
    if (!objects) return false;
    url->ref = *objects->url;
    if (!GET(cls->package)->length) return true;
    const Ref *manifest = manifest_for(t, index);
    return manifest &&
           call_direct(t,
                       KNOWN_METHOD(t, BUILTIN_LOADER, "defineOrCheckPackage",
                                    "(Ljava/lang/String;Ljava/util/jar/Manifest;Ljava/net/URL;)Ljava/lang/Package;"),
                       ARGS({.ref = GET(cls->loader)->object}, {.ref = package}, {.ref = *manifest}, *url), NULL);
}

static bool module_url(Thread *t, const Class *cls, Ref name, Value *url) {
    Value module;
    return call_direct(t,
                       KNOWN_METHOD(t, BUILTIN_LOADER, "findLoadedModule",
                                    "(Ljava/lang/String;)L" BUILTIN_LOADER "$LoadedModule;"),
                       ARGS({.ref = GET(cls->loader)->object}, {.ref = name}), &module) &&
           call_virtual(t, KNOWN_METHOD(t, BUILTIN_LOADER "$LoadedModule", "codeSourceURL", "()Ljava/net/URL;"),
                        &module, url);
}

/* The steps of SecureClassLoader.defineClass and ClassLoader.defineClass that depend only on package and URL. */
static Ref admit_package(Thread *t, const Class *cls, Ref name, Ref package, Value url) {
    const Value loader = {.ref = GET(cls->loader)->object};
    const Ref code_source = call_new(
        t, KNOWN_METHOD(t, "java/security/CodeSource", "<init>", "(Ljava/net/URL;[Ljava/security/CodeSigner;)V"),
        ARGS(url, {.ref = 0}));
    Value domain;
    const bool admitted =
        code_source &&
        call_direct(t,
                    KNOWN_METHOD(t, "java/security/SecureClassLoader", "getProtectionDomain",
                                 "(Ljava/security/CodeSource;)Ljava/security/ProtectionDomain;"),
                    ARGS(loader, {.ref = code_source}), &domain) &&
        call_direct(
            t,
            KNOWN_METHOD(t, "java/lang/ClassLoader", "checkCerts", "(Ljava/lang/String;Ljava/security/CodeSource;)V"),
            ARGS(loader, {.ref = name}, {.ref = code_source}), NULL) &&
        call_direct(t,
                    KNOWN_METHOD(t, "java/lang/ClassLoader", "getNamedPackage",
                                 "(Ljava/lang/String;Ljava/lang/Module;)Ljava/lang/NamedPackage;"),
                    ARGS(loader, {.ref = package}, {.ref = module_object_of(GET(cls->loader), GET(cls->package))}),
                    NULL);
    return admitted ? domain.ref : 0;
}

Ref source_prepare(Thread *t, const Class *cls) {
    const ClassSource *source = GET(cls->source);
    Ref *domain = GET(source->domain);
    if (*domain) return *domain;
    const size_t length = GET(cls->name)->length;
    char *dotted = symbol_with_dots(GET(cls->name));
    const Ref name = string_from_utf8(t, dotted, length);
    const Ref package = name ? string_from_utf8(t, dotted, GET(cls->package)->length) : 0;
    free(dotted);
    Value url;
    if (!package ||
        !(source->kind != SOURCE_CLASS_PATH ? module_url(t, cls, name, &url) : class_path_url(t, cls, package, &url)))
        return 0;
    const Ref admitted = admit_package(t, cls, name, package, url);
    if (admitted) *domain = admitted;
    return admitted;
}

bool class_has_content(const Class *cls, Bytes class_file) {
    const ContentHash content = content_hash_of(class_file, 0);
    return content_equals(&cls->content, &content);
}
