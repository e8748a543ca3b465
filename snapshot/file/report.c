#include "snapshot/file/report.h"
#include "base/clock.h"
#include "frozen.h"
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static bool is_enabled;
static double phase_start;

static void end_phase(const char *name, double duration) {
    report("%s: %.2f ms", name, duration);
    phase_start = clock_millis(CLOCK_MONOTONIC);
}

/* The kernel gives a process's start only in ticks. But so far one thread has run, so its CPU time stands in. */
void report_enable(void) {
    is_enabled = true;
    end_phase("process start", clock_millis(CLOCK_PROCESS_CPUTIME_ID));
}

/* The writer must not take the lock of a FILE, which a native thread may have held at the fork. */
void report(const char *format, ...) {
    if (!is_enabled) return;
    va_list arguments;
    va_start(arguments, format);
    char line[PIPE_BUF] = "[snapshot] ";
    vsnprintf(line + strlen(line), sizeof line - strlen(line) - strlen("\n"), format, arguments);
    va_end(arguments);
    const size_t length = strlen(line);
    line[length] = '\n';
    (void)!write(STDERR_FILENO, line, length + 1);
}

void report_background(const char *path, const Error *obstacle) {
    if (obstacle)
        report("not writing %s: %s", path, obstacle->message);
    else
        report("writing %s in the background", path);
}

void report_phase(const char *name) {
    if (is_enabled) end_phase(name, clock_millis(CLOCK_MONOTONIC) - phase_start);
}

static void report_loaders(const char *name, const Loader *first, const Loader *end) {
    size_t thawed = 0, frozen = 0, missed = 0;
    for (const Loader *loader = first; loader != end; loader = loader_next_any(loader)) {
        ClassSegmentIter iter = class_segment_iter(loader);
        for (const Class *cls; (cls = class_segment_next_any(&iter));) {
            if (class_is_array(cls) || class_is_primitive(cls)) continue;
            thawed += class_is_stored(cls) && !class_is_frozen(cls);
            frozen += class_is_stored(cls) && class_is_frozen(cls);
            missed += !class_is_stored(cls) && !class_is_frozen(cls);
        }
    }
    report("%s: %zu thawed, %zu still frozen, %zu missed", name, thawed, frozen, missed);
}

void report_classes(void) {
    static const char *const names[BUILTIN_LOADER_COUNT] = {"boot loader", "platform loader", "application loader"};
    if (!is_enabled) return;
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++)
        report_loaders(names[which], loader_builtin(which), loader_next_any(loader_builtin(which)));
    report_loaders("other loaders", loader_next_any(loader_builtin(LOADER_APP)), NULL);
}
