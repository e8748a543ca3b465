/* The library can ask a URL with a handler of its own for a file in only one way: it makes the file's URL, connects,
 * and catches an exception. Spring Boot's handler ends each such miss in an array of the hashes of the jar's names,
 * which it makes once and never changes. So a filter of that array can give the same answer first.
 *
 * As with the JDK's methods, that holds only for a handler whose code has been reviewed. */
#include "vm/jdk/substitutions/nested_jars.h"
#include "base/text.h"
#include "hierarchy.h"
#include "loader.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"
#include "vm/jdk/class_path_fields.h"
#include "vm/jdk/replacement.h"
#include "vm/jdk/substitutions/body_hash.h"
#include "vm/jdk/substitutions/name_filter.h"
#include <stdio.h>

#define SPRING "org/springframework/boot/loader/"
#define HANDLER SPRING "net/protocol/jar/Handler"
#define ZIP_STRING SPRING "zip/ZipString"

/* What a miss runs through, from Handler.openConnection on. */
static const char helpers[] =
    ".parseURL Canonicalizer JarUrlConnection.getJarFile JarUrlConnection.getInputStream UrlJarFiles " SPRING
    "net/util/UrlDecoder " SPRING "jar/NestedJarFile.getEntry " SPRING "zip/ZipContent.open " ZIP_STRING;

/* By the first release of spring-boot-loader that has each. test/suites/nested-jars runs them all. */
static const uint32_t reviewed_handlers[] = {
    0xa4d2d79f, /* 3.2.0 */
    0xc877d4a6, /* 3.2.1 */
    0x2ea0e4df, /* 3.2.5 */
    0xa3781b59, /* 3.3.0 */
    0x1452d1fc, /* 3.4.8 and 3.5.4 */
    0xc3f4774b, /* 4.0.0 */
    0x292037e7, /* 4.2.0 */
};

bool nested_jars_involve(const Class *cls) {
    return class_is_boot_class(cls, SYMBOL(URL "StreamHandler")) ||
           body_hash_may_cover(HANDLER, helpers, class_name(cls));
}

static bool is_spring_class(const Class *cls, const Symbol *name) {
    return GET(cls->name) == name && GET(cls->loader) == loader_builtin(LOADER_APP);
}

/* With -Dloader.debug=true each miss is logged. */
static bool is_silent(void) {
    const Class *cls = loader_find_live(loader_builtin(LOADER_APP), SYMBOL(ZIP_STRING));
    const Field *field = cls ? class_declared_field(cls, SYMBOL("debug"), SYMBOL("L" SPRING "log/DebugLogger;")) : NULL;
    const Ref logger = field ? *(Ref *)field_static_address(field) : 0;
    return logger && is_spring_class(object_class(logger), SYMBOL(SPRING "log/DebugLogger$DisabledDebugLogger"));
}

typedef enum { TRUSTED = 1, DISTRUSTED } Verdict;

static Verdict review(const Class *loaded) {
    Drafts drafts = {.loader = GET(loaded->loader)};
    const Class *handler = drafts_find(&drafts, GET(loaded->name));
    const Method *open =
        class_declared_method(handler, SYMBOL("openConnection"), SYMBOL("(L" URL ";)L" URL "Connection;"));
    const uint32_t hash = open ? body_hash(&drafts, handler, open, helpers) : NO_BODY;
    drafts_release(&drafts);
    bool is_reviewed = false;
    for (size_t i = 0; i < COUNT_OF(reviewed_handlers); i++) is_reviewed |= reviewed_handlers[i] == hash;
    is_reviewed = is_reviewed && is_silent();
    if (vm_options.verbose_substitutions) {
        printf("[substitutions] %-8s 0x%08x  %s\n", is_reviewed ? "attached" : "unknown", hash, HANDLER);
        fflush(stdout);
    }
    return is_reviewed ? TRUSTED : DISTRUSTED;
}

/* Whether `base` is jar:nested:FILE/!ENTRY!/, so that a name is simply put after it. */
static bool is_nested_root(Ref base) {
    const Ref path = FIELD(Ref, base, URL, "path");
    if (!path || FIELD(Ref, base, URL, "query") || FIELD(Ref, base, URL, "ref")) return false;
    char *text = string_to_utf8(path);
    const char *separator = strstr(text, "!/");
    const bool is_root = text_starts_with(text, "nested:") && separator && !separator[2];
    free(text);
    return is_root;
}

/* The jar as the handler caches it. */
static Ref open_jar(Thread *t, Ref base) {
    Value connection, jar;
    return call_direct(t, KNOWN_METHOD(t, URL, "openConnection", "()L" URL "Connection;"), ARGS({.ref = base}),
                       &connection) &&
                   call_virtual(t, KNOWN_METHOD(t, URL "Connection", "setUseCaches", "(Z)V"),
                                ARGS(connection, {.i = true}), NULL) &&
                   call_virtual(t,
                                KNOWN_METHOD(t, "java/net/JarURLConnection", "getJarFile", "()Ljava/util/jar/JarFile;"),
                                &connection, &jar)
               ? jar.ref
               : 0;
}

/* The searches so far have loaded all of the handler's classes that the review looks at. A multi-release jar lists its
 * folders of versions at its first miss outside META-INF, so this needs such a name. */
static bool filter_nested_jar(Thread *t, Ref loader, Ref name) {
    const Ref base = FIELD(Ref, loader, URL_LOADER, "base");
    const Class *handler = object_class(FIELD(Ref, base, URL, "handler"));
    if (GET(object_class(loader)->name) != SYMBOL(URL_LOADER) || !is_spring_class(handler, SYMBOL(HANDLER)) ||
        !is_nested_root(base) || CACHED(review(handler)) != TRUSTED)
        return true;
    const Ref jar = open_jar(t, base);
    Value entry;
    if (!jar || !call_virtual(t, KNOWN_METHOD(t, ZIP_FILE, "getEntry", "(Ljava/lang/String;)Ljava/util/zip/ZipEntry;"),
                              ARGS({.ref = jar}, {.ref = name}), &entry))
        return false;
    char *text = string_to_utf8(name);
    const bool has_listed_versions = !entry.ref && !text_starts_with(text, "META-INF/");
    free(text);
    if (!has_listed_versions) {
        name_filter_postpone(loader);
        return true;
    }
    const Ref resources =
        object_optional_field(jar, SYMBOL("resources"), SYMBOL("L" SPRING "jar/NestedJarFileResources;"));
    const Ref content = object_optional_field(resources, SYMBOL("zipContent"), SYMBOL("L" SPRING "zip/ZipContent;"));
    const Ref hashes = object_optional_field(content, SYMBOL("nameHashLookups"), SYMBOL("[I"));
    const Ref versions =
        object_optional_field(jar, SYMBOL("metaInfVersionsInfo"), SYMBOL("L" SPRING "jar/MetaInfVersionsInfo;"));
    return !hashes || name_filter_attach(t, loader, hashes, 1, versions);
}

/* (this, String), and before JDK 24 whether to ask the security manager. */
bool nested_jar_search(Thread *t, const Value *args, Value *result) {
    const Ref loader = args[0].ref, name = args[1].ref;
    FilterKey key;
    if (!name_filter_key(name, &key)) return replacement_hand_over(t, args, result);
    if (name_filter_excludes(loader, key)) return true;
    if (name_filter_is_due(loader) && !filter_nested_jar(t, loader, name)) {
        /* The bytecode will meet such a failure too, if it matters. */
        if (!exception_is(t, "java/lang/Exception") && !exception_is(t, "java/lang/VirtualMachineError")) return false;
        exception_take(t);
    }
    return replacement_hand_over(t, args, result);
}
