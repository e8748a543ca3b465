/* Reading the counters that a HotSpot process keeps in a file, for jps and jstat. Thaw's own processes have none. */
#include "base/mapped_file.h"
#include "vm/core/objects/results.h"
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <sys/stat.h>

static bool map_counters(int32_t pid, Bytes *counters) {
    char path[PATH_MAX], texts[4096];
    struct stat process;
    struct passwd record, *owner = NULL;
    snprintf(path, sizeof path, "/proc/%d", pid);
    if (stat(path, &process) || getpwuid_r(process.st_uid, &record, texts, sizeof texts, &owner) || !owner)
        return false;
    snprintf(path, sizeof path, "/tmp/hsperfdata_%s/%d", owner->pw_name, pid);
    Error ignored;
    if (!mapped_file_open(path, counters, &ignored)) return false;
    if (counters->length <= INT32_MAX) return true;
    mapped_file_close(*counters);
    return false;
}

static bool attach(Thread *t, int32_t pid, Value *result) {
    Bytes counters;
    if (!map_counters(pid, &counters)) return throw_new(t, EXC_ILLEGAL_ARGUMENT, "Process not found");
    if (return_object(result, direct_buffer_new(t, counters.data, (int32_t)counters.length))) return true;
    mapped_file_close(counters);
    return false;
}

NATIVE(perf_attach_as_user, "jdk/internal/perf/Perf.attach") { return attach(t, args[2].i, result); }
NATIVE(perf_attach, "jdk/internal/perf/Perf.attach0") { return attach(t, args[1].i, result); }

NATIVE(perf_detach, "jdk/internal/perf/Perf.detach") {
    mapped_file_close((Bytes){FIELD(const uint8_t *, args[1].ref, "java/nio/Buffer", "address"),
                              FIELD(uint32_t, args[1].ref, "java/nio/Buffer", "capacity")});
    return true;
}
