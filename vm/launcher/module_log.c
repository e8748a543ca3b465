/* -Xmodules:log, which tells thaw-pack which of the JDK's modules a program needs. */
#include "source.h"
#include "vm/launcher/settings.h"
#include <stdio.h>

static const char *log_path;

/* The world has halted. The file is opened only now, so that a run that is killed leaves none, and takes a line at a
 * time, so that several processes can share it. */
static void write_log(void) {
    FILE *const file = fopen(log_path, "ae");
    if (!file) return options_warn("cannot write the log %s: %m", log_path);
    setlinebuf(file);
    const Symbol *last = NULL;
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++) {
        ClassSegmentIter classes = class_segment_iter(loader_builtin(which));
        for (const Class *cls; (cls = class_segment_next(&classes));) {
            const ClassSource *const source = GET(cls->source);
            if (!source || source->kind != SOURCE_IMAGE || GET(cls->package) == last) continue;
            last = GET(cls->package);
            fprintf(file, "%s/%s\n", GET(source->url)->text + strlen(IMAGE_URL_PREFIX), last->text);
        }
    }
    fclose(file);
}

void module_log_write_at_exit(const char *path) {
    log_path = path;
    atexit(write_log);
}
