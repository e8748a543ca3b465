#include "vm/launcher/home.h"
#include "vm/launcher/jdk_tools.h"
#include "vm/launcher/packed_tool.h"
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

/* False, with `link` unspecified, unless `folder` followed by `step` is a home. */
static bool find_library_link(char link[PATH_MAX], const char *folder, const char *step) {
    struct stat status;
    snprintf(link, PATH_MAX, "%s%s/library", folder, step);
    return !lstat(link, &status) && S_ISLNK(status.st_mode);
}

bool home_find(Settings *settings, Error *error) {
    const char *const chosen = getenv("JAVA_HOME"), *const home = chosen && *chosen ? chosen : THAW_JAVA_HOME;
    if (!settings->java_home && !(settings->java_home = realpath(home, NULL)))
        return error_from_errno(error, "cannot find the JDK (JAVA_HOME) at %s", home);
    char link[PATH_MAX];
    vm_options.java_home =
        find_library_link(link, settings->java_home, "") ? realpath(link, NULL) : settings->java_home;
    return vm_options.java_home || error_from_errno(error, "cannot find the JDK at %s", link);
}

/* Whether `folder`, which is empty or ends in a slash, lies in a home or a run-time image. */
static bool is_in_home(const char *folder) {
    char path[PATH_MAX];
    if (find_library_link(path, folder, "..")) return true;
    snprintf(path, sizeof path, "%s../lib/libjava.so", folder);
    return !access(path, F_OK);
}

/* Follows `path`, which it changes, until it is a tool of a home or an image. Gives that, or NULL. */
static const char *follow_to_home(char path[PATH_MAX]) {
    char target[PATH_MAX], folder[PATH_MAX];
    for (int i = 0; i < MOST_LINKS; i++) {
        snprintf(folder, sizeof folder, "%.*s", (int)(basename(path) - path), path);
        if (strcmp(basename(path), "thaw") != 0 && is_in_home(folder)) {
            snprintf(target, sizeof target, "%s..", folder);
            return realpath(target, NULL);
        }
        const ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0) break;
        snprintf(path, PATH_MAX, "%s%.*s", *target == '/' ? "" : folder, (int)length, target);
    }
    return NULL;
}

/* The folder that `steps` lead to from that of the library which has `address`, if it is a JDK or a home. */
static const char *home_above(const void *address, const char *steps) {
    Dl_info library;
    if (!address || !dladdr(address, &library)) return NULL;
    const char *const file = library.dli_fname;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s/release", (int)(basename(file) - file), file, steps);
    if (access(path, F_OK)) return NULL;
    *basename(path) = '\0';
    return realpath(path, NULL);
}

const char *home_of_host(void) {
    return home_above(home_of_host, "../..") ?: home_above(dlsym(RTLD_DEFAULT, "JLI_Launch"), "..");
}

static bool parse_java_command(Command *command, const char *const *words, Error *error) {
    if (!command_parse(command, words, error)) return false;
    SnapshotOptions *const snapshot = &command->settings.snapshot;
    if (!snapshot->cached && !snapshot->cached_unasked)
        snapshot->packed = packed_tool_java_snapshot(command->settings.java_home);
    return true;
}

bool home_parse_command(Command *command, const char *program, const char *const *words, Error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", program);
    command->settings.java_home = follow_to_home(path);
    if (!command->settings.java_home) return command_parse(command, words, error);
    if (!strcmp(basename(path), "java")) return parse_java_command(command, words, error);
    return packed_tool_exists(command->settings.java_home, basename(path))
               ? packed_tool_parse_command(command, basename(path), words, error)
               : jdk_tool_parse_command(command, basename(path), words, error);
}
