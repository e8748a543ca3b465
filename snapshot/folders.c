#include "snapshot/folders.h"
#include "snapshot/report.h"
#include "vm/classes/names.h"
#include "vm/classes/withdraw.h"
#include "vm/classfile/mapped_file.h"
#include <time.h>

/* A file system may round its times down. */
enum { TIME_SLACK_SECONDS = 2 };

static time_t watched_since;

char *folder_file_of(const ClassPathEntry *folder, const Class *cls) {
    return memory_format("%s%s.class", folder->path, class_name(cls));
}

bool folder_file_gives(const char *file, const Class *cls) {
    Bytes bytes;
    Error ignored;
    if (!mapped_file_open(file, &bytes, &ignored)) return false;
    const bool is_equal = class_has_content(cls, bytes);
    mapped_file_close(bytes);
    return is_equal;
}

static bool has_changed(const ClassPathEntry *folder, const Class *cls, bool gave_it) {
    char *file = folder_file_of(folder, cls);
    struct stat status;
    const bool changed =
        stat(file, &status) ? gave_it : !gave_it || (status.st_ctime >= watched_since && !folder_file_gives(file, cls));
    free(file);
    return changed;
}

static void examine(Class *cls) {
    if (!source_is_entry(GET(cls->source))) return;
    const ClassPath path = class_path_at_start(0);
    const uint32_t own = source_location_index(GET(cls->source));
    for (uint32_t i = 0; i <= own; i++) {
        if (path.items[i].identity.kind != ENTRY_DIRECTORY || !has_changed(&path.items[i], cls, i == own)) continue;
        report("not using %s: %s has changed since the start", CLASS_JAVA_NAME(cls), path.items[i].path);
        if (withdraw_class(cls)) withdraw_dependents(NULL);
        return;
    }
}

void folders_watch(void) {
    if (!watched_since) watched_since = time(NULL) - TIME_SLACK_SECONDS;
    withdraw_if_changed = examine;
}
