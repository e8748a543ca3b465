#include "vm/launcher/command.h"
#include <dirent.h>
#include <unistd.h>

typedef VEC(char) Path;

static void add_entry(Path *path, const char *folder, const char *name) {
    memcpy(VEC_EXTEND(path, strlen(folder)), folder, strlen(folder));
    memcpy(VEC_EXTEND(path, strlen(name)), name, strlen(name));
    VEC_PUSH(path, ':');
}

static int is_jar(const struct dirent *file) {
    const char *const extension = strrchr(file->d_name, '.');
    return extension && word_matches(".jar .JAR", extension);
}

/* False if `entry` is no wildcard, or matches nothing. */
static bool add_jars(Path *path, const char *entry) {
    if (strcmp(basename(entry), "*") || !access(entry, F_OK)) return false;
    char *const folder = memory_format("%.*s", (int)strlen(entry) - 1, entry);
    struct dirent **jars = NULL;
    const int count = scandir(*folder ? folder : ".", &jars, is_jar, alphasort);
    for (int i = 0; i < count; i++) {
        add_entry(path, folder, jars[i]->d_name);
        free(jars[i]);
    }
    free(jars);
    free(folder);
    return count > 0;
}

const char *class_path_expand(const char *class_path) {
    if (!strchr(class_path, '*')) return class_path;
    Path path = {0};
    char *const entries = memory_format("%s", class_path);
    for (char *rest = entries; rest;) {
        const char *const entry = strsep(&rest, ":");
        if (!add_jars(&path, entry)) add_entry(&path, "", entry);
    }
    free(entries);
    path.count--; /* The last separator. */
    VEC_PUSH(&path, '\0');
    return path.items;
}
