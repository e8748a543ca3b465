#include "vm/launcher/packed_tool.h"
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

bool packed_tool_exists(const char *home, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, PACKED_ARGUMENTS, home, name);
    return !access(path, F_OK);
}

const char *packed_tool_java_snapshot(const char *home) {
    char *const path = memory_format(PACKED_JAVA_SNAPSHOT, home);
    if (!access(path, F_OK)) return path;
    free(path);
    return NULL;
}

static const char *replace_marks(const char *word, const char *home) {
    const char *const mark = strstr(word, PACKED_APP_MARK);
    return mark ? memory_format("%.*s" PACKED_APP "%s", (int)(mark - word), word, home,
                                replace_marks(mark + strlen(PACKED_APP_MARK), home))
                : word;
}

bool packed_tool_parse_command(Command *command, const char *name, const char *const *words, Error *error) {
    const char *const home = command->settings.java_home;
    if (strchr(home, ':'))
        return error_set(error, ERR_USAGE, "%s cannot run in %s, as Java's paths cannot hold a colon", name, home);
    command->is_tool = true;
    command->settings.snapshot.packed = memory_format(PACKED_SNAPSHOT, home, name);
    char *const path = memory_format(PACKED_ARGUMENTS, home, name);
    Arguments all = {0};
    const bool is_read = argfile_read(path, &all, error);
    for (size_t i = 0; i < all.count; i++) all.items[i] = replace_marks(all.items[i], home);
    do VEC_PUSH(&all, *words);
    while (*words++);
    const bool parsed = is_read && command_parse(command, all.items, error);
    free(all.items);
    free(path);
    return parsed;
}
