#include "vm/api/jni/ambient_libraries.h"
#include "base/mapped_file.h"
#include "options.h"
#include <dlfcn.h>
#include <elf.h>
#include <libgen.h>
#include <sys/stat.h>

/* False if the file is too short. */
static bool read_at(Bytes file, uint64_t offset, void *out, size_t size) {
    return offset <= file.length && size <= file.length - offset && memcpy(out, file.data + offset, size);
}

static bool read_section(Bytes file, uint32_t index, Elf64_Shdr *section) {
    Elf64_Ehdr header;
    return read_at(file, 0, &header, sizeof header) && index < header.e_shnum &&
           read_at(file, header.e_shoff + index * sizeof *section, section, sizeof *section);
}

static bool is_linked_against(Bytes file, const char *library) {
    Elf64_Shdr dynamic = {0}, names;
    for (uint32_t index = 0; dynamic.sh_type != SHT_DYNAMIC; index++)
        if (!read_section(file, index, &dynamic)) return false;
    if (!read_section(file, dynamic.sh_link, &names)) return false;
    char name[strlen(library) + 1];
    Elf64_Dyn entry;
    for (uint64_t at = dynamic.sh_offset; read_at(file, at, &entry, sizeof entry) && entry.d_tag; at += sizeof entry)
        if (entry.d_tag == DT_NEEDED && read_at(file, names.sh_offset + entry.d_un.d_val, name, sizeof name) &&
            !memcmp(name, library, sizeof name))
            return true;
    return false;
}

/* A JDK may bring its own copy of the library, which its libraries find by their run path. So `user`, one of those,
 * is opened first. */
static void open_globally(const char *library, const char *user) {
    char *path = memory_format("%s/lib/%s", vm_options.java_home, user);
    dlopen(path, RTLD_LAZY);
    free(path);
    dlopen(library, RTLD_LAZY | RTLD_GLOBAL);
}

static void open_if_needed_by(const char *jdk_file, const char *library, const char *user) {
    char *path = memory_format("%s/lib/%s", vm_options.java_home, jdk_file);
    Bytes file;
    if (mapped_file_open(path, &file, &(Error){0})) {
        if (is_linked_against(file, library)) open_globally(library, user);
        mapped_file_close(file);
    }
    free(path);
}

static bool is_of_jdk(const char *path) {
    char *copy = memory_format("%s", path), *jdk_folder = memory_format("%s/lib", vm_options.java_home);
    struct stat folder, jdk;
    const bool is_same = !stat(dirname(copy), &folder) && !stat(jdk_folder, &jdk) && folder.st_dev == jdk.st_dev &&
                         folder.st_ino == jdk.st_ino;
    free(copy);
    free(jdk_folder);
    return is_same;
}

/* Threads that race all do the work, as a lock here could deadlock with the dynamic loader's. */
void ambient_libraries_open_for(const char *path) {
    static bool are_open;
    if (__atomic_load_n(&are_open, __ATOMIC_ACQUIRE) || is_of_jdk(path)) return;
    open_if_needed_by("libjli.so", "libz.so.1", "libzip.so");
    open_if_needed_by("server/libjvm.so", "libstdc++.so.6", "libjimage.so");
    __atomic_store_n(&are_open, true, __ATOMIC_RELEASE);
}
