#include "library_path.h"
#include "loader.h"
#include "options.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/known.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/object.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/callers.h"
#include "vm/core/threads/exception.h"
#include "vm/core/threads/monitor.h"
#include "vm/jdk/class_path_fields.h"
#include "vm/jdk/natives/replacements.h"
#include "vm/jdk/replacement.h"
#include "vm/options/release.h"
#include <sys/param.h>

#define BUILTIN_LOADER "jdk/internal/loader/BuiltinClassLoader"

/* Null until the boot layer is made. */
static Ref library_path(void) {
    const Ref loader = loader_builtin(LOADER_APP)->object;
    return loader ? FIELD(Ref, loader, BUILTIN_LOADER, "ucp") : 0;
}

void library_path_lock(Thread *t) { monitor_enter(t, library_path()); }
void library_path_unlock(Thread *t) { monitor_exit(t, library_path()); }
Ref *library_keep(Ref object) { return root_global(object); }

Ref library_path_element(size_t index) { return list_item(FIELD(Ref, library_path(), CLASS_PATH, "path"), index); }

bool library_path_entry(size_t index, LibraryEntry *entry) {
    const Ref loader = list_item(class_path_loaders(library_path()), index);
    if (!loader) return false;
    *entry = (LibraryEntry){.url = FIELD(Ref, loader, URL_LOADER, "base")};
    if (is_jar_loader(loader))
        *entry = (LibraryEntry){.url = FIELD(Ref, loader, JAR_LOADER, "csu"),
                                .jar_file = FIELD(Ref, loader, JAR_LOADER, "jar")};
    else if (is_file_loader(loader))
        entry->folder = FIELD(Ref, loader, FILE_LOADER, "dir");
    return true;
}

char *library_folder_path(Ref folder) { return string_to_utf8(FIELD(Ref, folder, "java/io/File", "path")); }

bool library_path_search(Thread *t, const Class *cls) {
    char *file = memory_format("%s.class", class_name(cls));
    const Ref name = string_new(t, file);
    free(file);
    return name &&
           call_direct(t, KNOWN_METHOD(t, BUILTIN_LOADER, "findResourceOnClassPath", "(Ljava/lang/String;)L" URL ";"),
                       ARGS({.ref = loader_builtin(LOADER_APP)->object}, {.ref = name}), NULL);
}

char *library_url_path(Ref url) {
    const Ref authority = FIELD(Ref, url, URL, "authority"), path = FIELD(Ref, url, URL, "path");
    if ((authority && string_length(authority)) || !path || FIELD(Ref, url, URL, "query") ||
        FIELD(Ref, url, URL, "ref"))
        return NULL;
    char *protocol = string_to_utf8(FIELD(Ref, url, URL, "protocol"));
    const bool is_file = !strcmp(protocol, "file");
    free(protocol);
    return is_file ? string_to_utf8(path) : NULL;
}

Ref library_resolve_url(Thread *t, Ref base, const char *link) {
    const Ref text = string_new(t, link);
    return text ? call_new(t, KNOWN_METHOD(t, URL, "<init>", "(L" URL ";Ljava/lang/String;)V"),
                           ARGS({.ref = base}, {.ref = text}))
                : 0;
}

int library_jar_descriptor(Ref jar_file) {
    const Ref source = jar_file_source(jar_file);
    const Ref file = source ? FIELD(Ref, source, ZIP_SOURCE, "zfile") : 0;
    return file ? FIELD(int32_t, FIELD(Ref, file, "java/io/RandomAccessFile", "fd"), "java/io/FileDescriptor", "fd")
                : -1;
}

/* JarFile is initialized, and `feature` is the release whose classes it prefers. */
static bool follows_options_with(int32_t feature) {
    enum { BASE_FEATURE = 8 };
    const char *enabled = options_property("jdk.util.jar.enableMultiRelease");
    const char *version = options_property("jdk.util.jar.version");
    const long own = vm_release->feature, wanted = version ? strtol(version, NULL, 10) : own;
    return KNOWN_STATIC(bool, JAR_FILE, "MULTI_RELEASE_ENABLED") == (!enabled || strcmp(enabled, "false") != 0) &&
           feature == MIN(own, MAX(wanted, BASE_FEATURE));
}

bool library_prepare_for_jar(Thread *t, bool has_versions, bool *follows_options) {
    Class *jar_file = KNOWN_CLASS(t, JAR_FILE);
    Value feature;
    if (!jar_file || !class_initialize(t, jar_file) ||
        (has_versions && !call_direct(t, KNOWN_METHOD(t, "java/lang/Runtime$Version", "feature", "()I"),
                                      ARGS({.ref = KNOWN_STATIC(Ref, JAR_FILE, "RUNTIME_VERSION")}), &feature)))
        return false;
    *follows_options = !has_versions || follows_options_with(feature.i);
    return true;
}

bool library_jar_follows_options(Ref jar_file) {
    return follows_options_with(FIELD(int32_t, jar_file, JAR_FILE, "versionFeature"));
}

bool library_has_read_manifest(Ref jar_file) { return FIELD(Ref, jar_file, JAR_FILE, "manRef"); }

bool library_manifest_of(Thread *t, Ref jar_file, Ref *manifest) {
    Value result = {0};
    const bool returned =
        call_direct(t, KNOWN_METHOD(t, JAR_FILE, "ensureInitialization", "()V"), ARGS({.ref = jar_file}), NULL) &&
        call_direct(t, KNOWN_METHOD(t, JAR_FILE, "getManifest", "()Ljava/util/jar/Manifest;"), ARGS({.ref = jar_file}),
                    &result);
    *manifest = result.ref;
    return returned;
}

bool library_give_manifest(Thread *t, Ref jar_file, Ref manifest) {
    if (!manifest) return true;
    const Ref reference = call_new(t, KNOWN_METHOD(t, "java/lang/ref/SoftReference", "<init>", "(Ljava/lang/Object;)V"),
                                   ARGS({.ref = manifest}));
    if (reference) SET_REF_FIELD(jar_file, JAR_FILE, "manRef", reference);
    return reference;
}

bool library_parse_manifest(Thread *t, Bytes bytes, Ref *manifest) {
    *manifest = 0;
    if (!bytes.data) return true;
    const Ref array = array_from_bytes(t, bytes.data, bytes.length);
    if (!array) return false;
    const Ref stream =
        call_new(t, KNOWN_METHOD(t, "java/io/ByteArrayInputStream", "<init>", "([B)V"), ARGS({.ref = array}));
    if (!stream) return false;
    *manifest = call_new(t, KNOWN_METHOD(t, "java/util/jar/Manifest", "<init>", "(Ljava/io/InputStream;)V"),
                         ARGS({.ref = stream}));
    return *manifest;
}

struct JarRequest {
    const Value *args;
    int name_index; /* The last argument is a URL, a Path or a String that names the file. */
};

JarOpener library_jar_opener;

/* Of the same type as `like`. */
static Ref name_like(Thread *t, Ref like, const char *path) {
    if (class_is_boot_class(object_class(like), SYMBOL(URL))) return library_resolve_url(t, like, path);
    Value name = {.ref = string_new(t, path)};
    if (!name.ref || object_class(like) == object_class(name.ref)) return name.ref;
    return call_virtual(t, KNOWN_METHOD(t, "java/nio/file/Path", "resolve", "(Ljava/lang/String;)Ljava/nio/file/Path;"),
                        ARGS({.ref = like}, name), &name)
               ? name.ref
               : 0;
}

Ref library_open_jar(Thread *t, const JarRequest *request, const char *path) {
    Value args[2] = {request->args[0], request->args[request->name_index]}, result = {0};
    Ref *name = &args[request->name_index].ref;
    if (path && !(*name = name_like(t, *name, path))) return 0;
    return replacement_decline(t, args, &result) ? result.ref : 0;
}

Ref library_try_jar(Thread *t, const JarRequest *request) {
    const Ref jar_file = library_open_jar(t, request, NULL);
    if (t->exception && exception_is(t, "java/lang/Exception")) t->exception = 0;
    return jar_file;
}

bool library_close_jar(Thread *t, Ref jar_file) {
    return call_virtual(t, KNOWN_METHOD(t, ZIP_FILE, "close", "()V"), ARGS({.ref = jar_file}), NULL);
}

Ref library_miss_jar(Thread *t, const char *path) { return throw_new(t, "java/io/FileNotFoundException", "%s", path); }

/* (this, URL). The library opens the entries of a URLClassPath with its monitor held. */
bool library_open_class_path_jar(Thread *t, const Value *args, Value *result) {
    if (!library_jar_opener.open_on_class_path || !library_path() || monitor_owner(library_path()) != t->lock_id)
        return replacement_decline(t, args, result);
    return (result->ref = library_jar_opener.open_on_class_path(t, &(JarRequest){args, 1}, args[1].ref));
}

/* A reader that the program opens for itself sees the path as it is now. */
static bool is_for_builtin_loader(const Thread *t) {
    for (StackIter iter = stack_iter(t); stack_next(&iter);) {
        const Class *owner = GET(iter.method->owner);
        if (class_is_boot_class(owner, SYMBOL("jdk/internal/module/ModulePatcher$PatchedModuleReader"))) return false;
        if (class_is_boot_class(owner, SYMBOL(BUILTIN_LOADER)))
            return GET(iter.method->name) == SYMBOL("moduleReaderFor");
    }
    return false;
}

/* (Path or String) */
bool library_open_module_jar(Thread *t, const Value *args, Value *result) {
    if (!library_jar_opener.open_module || !is_for_builtin_loader(t)) return replacement_decline(t, args, result);
    Value name;
    if (!call_virtual(t, KNOWN_METHOD(t, "java/lang/Object", "toString", "()Ljava/lang/String;"), args, &name))
        return false;
    char *path = string_to_utf8(name.ref);
    result->ref = library_jar_opener.open_module(t, &(JarRequest){args, 0}, path);
    free(path);
    return result->ref;
}
