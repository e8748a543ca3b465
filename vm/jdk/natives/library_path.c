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
#include "vm/options/release.h"
#include <sys/param.h>

#define BUILTIN_LOADER "jdk/internal/loader/BuiltinClassLoader"
#define CLASS_PATH "jdk/internal/loader/URLClassPath"
#define JAR_FILE "java/util/jar/JarFile"
#define ZIP_FILE "java/util/zip/ZipFile"
#define URL "java/net/URL"

Ref library_path(void) {
    const Ref loader = loader_builtin(LOADER_APP)->object;
    return loader ? FIELD(Ref, loader, BUILTIN_LOADER, "ucp") : 0;
}

static Ref list_item(Ref list, size_t index) {
    if (index >= (size_t)FIELD(int32_t, list, "java/util/ArrayList", "size")) return 0;
    return array_ref(FIELD(Ref, list, "java/util/ArrayList", "elementData"), (int32_t)index);
}

Ref library_path_element(size_t index) { return list_item(FIELD(Ref, library_path(), CLASS_PATH, "path"), index); }

bool library_path_entry(size_t index, LibraryEntry *entry) {
    const Ref loader = list_item(FIELD(Ref, library_path(), CLASS_PATH, "loaders"), index);
    if (!loader) return false;
    *entry = (LibraryEntry){.url = FIELD(Ref, loader, CLASS_PATH "$Loader", "base")};
    if (class_is_boot_class(object_class(loader), SYMBOL(JAR_LOADER)))
        *entry = (LibraryEntry){.url = FIELD(Ref, loader, JAR_LOADER, "csu"),
                                .jar_file = FIELD(Ref, loader, JAR_LOADER, "jar")};
    else if (class_is_boot_class(object_class(loader), SYMBOL(CLASS_PATH "$FileLoader")))
        entry->folder = FIELD(Ref, FIELD(Ref, loader, CLASS_PATH "$FileLoader", "dir"), "java/io/File", "path");
    return true;
}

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
    const Ref source = FIELD(Ref, FIELD(Ref, jar_file, ZIP_FILE, "res"), ZIP_FILE "$CleanableResource", "zsrc");
    const Ref file = source ? FIELD(Ref, source, ZIP_FILE "$Source", "zfile") : 0;
    return file ? FIELD(int32_t, FIELD(Ref, file, "java/io/RandomAccessFile", "fd"), "java/io/FileDescriptor", "fd")
                : -1;
}

/* JarFile is initialized, and `feature` is the release whose classes it prefers. */
static bool follows_options_with(int32_t feature) {
    enum { BASE_FEATURE = 8 };
    const char *enabled = options_property("jdk.util.jar.enableMultiRelease");
    const char *version = options_property("jdk.util.jar.version");
    const long own = strtol(vm_release->name, NULL, 10), wanted = version ? strtol(version, NULL, 10) : own;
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
