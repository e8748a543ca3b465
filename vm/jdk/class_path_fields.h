/* The library's classes for a class path and its jars, and ways through their private fields. Nothing here collects
 * garbage or takes a monitor. */
#pragma once
#include "vm/core/objects/object.h"

#define CLASS_PATH "jdk/internal/loader/URLClassPath"
#define URL_LOADER CLASS_PATH "$Loader"
#define JAR_LOADER CLASS_PATH "$JarLoader"
#define FILE_LOADER CLASS_PATH "$FileLoader"
#define JAR_FILE "java/util/jar/JarFile"
#define ZIP_FILE "java/util/zip/ZipFile"
#define ZIP_SOURCE ZIP_FILE "$Source"
#define URL "java/net/URL"

/* Of an ArrayList. */
static inline int32_t list_size(Ref list) { return FIELD(int32_t, list, "java/util/ArrayList", "size"); }
static inline Ref list_elements(Ref list) { return FIELD(Ref, list, "java/util/ArrayList", "elementData"); }
/* Null beyond its end. */
static inline Ref list_item(Ref list, size_t index) {
    return index < (size_t)list_size(list) ? array_ref(list_elements(list), (int32_t)index) : 0;
}

/* The ArrayList of the entries that a URLClassPath has opened. */
static inline Ref class_path_loaders(Ref path) { return FIELD(Ref, path, CLASS_PATH, "loaders"); }

static inline bool is_jar_loader(Ref loader) { return class_is_boot_class(object_class(loader), SYMBOL(JAR_LOADER)); }
static inline bool is_file_loader(Ref loader) { return class_is_boot_class(object_class(loader), SYMBOL(FILE_LOADER)); }

/* What has the file and its directory. Null once the JarFile is closed. */
static inline Ref jar_file_source(Ref jar_file) {
    return FIELD(Ref, FIELD(Ref, jar_file, ZIP_FILE, "res"), ZIP_FILE "$CleanableResource", "zsrc");
}
