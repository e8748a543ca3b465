#include "source.h"
#include "base/text.h"
#include "hierarchy.h"
#include "vm/core/classes/known.h"
#include "vm/core/classes/module.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"

#define BUILTIN_LOADER "jdk/internal/loader/BuiltinClassLoader"

const SourceFollower *source_follower;

ClassSource *source_new(Loader *keeper, SourceKind kind, const char *url) {
    ClassSource *source = segment_allocate(&keeper->segments, sizeof *source);
    source->kind = kind;
    SET(source->url, symbol_of_for(segment_symbols(&keeper->segments), url));
    return source;
}

bool class_is_of_jdk(const Class *cls) {
    const ClassSource *source = GET(cls->source);
    if (!(cls->flags & CLASS_TRUSTED)) return false;
    if (!source || source->kind != SOURCE_IMAGE) return GET(cls->loader) != loader_builtin(LOADER_APP);
    const char *module = GET(source->url)->text + strlen(IMAGE_URL_PREFIX);
    return text_starts_with(module, "java.") || text_starts_with(module, "jdk.");
}

bool source_always_exports(const ClassSource *own, const Class *cls, const ClassSource *user) {
    if (GET(own->url) == SYMBOL("jrt:/java.base")) return text_starts_with(class_name(cls), "java/");
    return user && user->kind == own->kind &&
           (own->kind == SOURCE_CLASS_PATH ||
            (user->url.offset == own->url.offset && user->path_index == own->path_index));
}

/* Whoever asks comes after the methods of ClassLoader and SecureClassLoader that pass the request on. May be NULL. */
static const Method *requester(const Thread *t) {
    for (StackIter iter = stack_iter(t); stack_next(&iter);) {
        const Class *owner = GET(iter.method->owner);
        if (!class_is_boot_class(owner, SYMBOL("java/lang/ClassLoader")) &&
            !class_is_boot_class(owner, SYMBOL("java/security/SecureClassLoader")))
            return iter.method;
    }
    return NULL;
}

static bool belongs_to(const Method *method, const Symbol *class_name) {
    return method && class_is_boot_class(GET(method->owner), class_name);
}

bool source_search_is_asking(const Thread *t) {
    const Method *method = requester(t);
    return belongs_to(method, SYMBOL(BUILTIN_LOADER)) && method->flags & METHOD_SUBSTITUTED;
}

const ClassSource *source_of_search(Thread *t, Loader *loader, const Symbol *name, const char *url) {
    if (strlen(url) > SYMBOL_MAX_LENGTH) return NULL;
    const bool is_in_image = text_starts_with(url, IMAGE_URL_PREFIX);
    const bool is_in_module = is_in_image || module_name_of(loader, class_package_of(NULL, name));
    if (is_in_module && text_ends_with(url, "/")) return NULL; /* An exploded module. */
    if (is_in_image) return source_new(loader, SOURCE_IMAGE, url);
    const SourceKind kind = is_in_module ? SOURCE_MODULE_JAR : SOURCE_CLASS_PATH;
    const int index =
        source_follower && loader == loader_builtin(LOADER_APP) ? source_follower->locate(t, kind, url) : -1;
    ClassSource *source = source_new(loader, kind, url);
    source->path_index = index < 0 ? SOURCE_UNCONFIRMED : (uint32_t)index;
    return source;
}

const ClassSource *source_of_claim(const Thread *t, const Class *cls, const char *url) {
    const SourceKind kind =
        belongs_to(requester(t), SYMBOL("java/net/URLClassLoader")) ? SOURCE_READ_JAR : SOURCE_CLAIMED_JAR;
    return source_new(class_keeper(cls), kind, strlen(url) > SYMBOL_MAX_LENGTH ? "" : url);
}

/* As in the loader's search, only a class in a named package needs the manifest. */
static bool class_path_url(Thread *t, const Class *cls, Ref package, Value *url) {
    const bool has_package = GET(cls->package)->length;
    Ref manifest;
    if (!source_follower->describe_origin(t, cls, &url->ref, has_package ? &manifest : NULL)) return false;
    return !has_package ||
           call_direct(t,
                       KNOWN_METHOD(t, BUILTIN_LOADER, "defineOrCheckPackage",
                                    "(Ljava/lang/String;Ljava/util/jar/Manifest;Ljava/net/URL;)Ljava/lang/Package;"),
                       ARGS({.ref = GET(cls->loader)->object}, {.ref = package}, {.ref = manifest}, *url), NULL);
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
    Value url = {0};
    if (!package ||
        !(source->kind != SOURCE_CLASS_PATH ? module_url(t, cls, name, &url) : class_path_url(t, cls, package, &url)))
        return 0;
    const Ref admitted = admit_package(t, cls, name, package, url);
    if (admitted) loader_keep(GET(cls->loader), *domain = admitted);
    return admitted;
}

bool class_has_content(const Class *cls, Bytes class_file) {
    const ContentHash content = content_hash_of(class_file, 0);
    return content_equals(&cls->content, &content);
}
