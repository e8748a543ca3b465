#include "snapshot/file/installation.h"
#include "base/memory.h"
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <unistd.h>

/* The executable has no name among the loaded objects. */
static bool find_own_file(char file[PATH_MAX]) {
    struct dl_find_object own;
    if (!_dl_find_object(find_own_file, &own) && *own.dlfo_link_map->l_name)
        return realpath(own.dlfo_link_map->l_name, file);
    return readlink("/proc/self/exe", file, PATH_MAX - 1) > 0;
}

static const char *find_folder(void) {
    char file[PATH_MAX] = "";
    return find_own_file(file) ? memory_format("%s", dirname(dirname(file))) : "/proc/self/exe/../..";
}

const char *installation_folder(void) { return CACHED(find_folder()); }
