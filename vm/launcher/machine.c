#include "vm/launcher/machine.h"
#include "base/memory.h"
#include "base/space.h"
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

Machine machine_measure(void) {
    cpu_set_t allowed;
    struct sysinfo system;
    sysinfo(&system);
    return (Machine){sched_getaffinity(0, sizeof allowed, &allowed) ? get_nprocs() : CPU_COUNT(&allowed),
                     system.totalram * system.mem_unit};
}

bool machine_read_file(const char *path, char *text, size_t size) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    return file >= 0 && !close(file);
}

/* The file's first number, and in `second` its next. Not above zero if it is absent or sets no limit. */
static long read_limit(const char *group, const char *name, long *second) {
    char path[PATH_MAX], text[64] = "", *rest;
    if (snprintf(path, sizeof path, "%s/%s", group, name) < (int)sizeof path)
        machine_read_file(path, text, sizeof text);
    const long first = strtol(text, &rest, 10);
    if (second) *second = strtol(rest, NULL, 10);
    return first;
}

static void limit_memory(Machine *machine, long bytes) {
    if (bytes > 0 && (size_t)bytes < machine->memory) machine->memory = (size_t)bytes;
}

static void limit_processors(Machine *machine, long quota, long period) {
    if (quota > 0 && period > 0 && (quota - 1) / period < machine->processors)
        machine->processors = (int)((quota - 1) / period + 1);
}

static void apply_v1_memory(Machine *machine, const char *group) {
    limit_memory(machine, read_limit(group, "memory.limit_in_bytes", NULL));
}

static void apply_v1_cpu(Machine *machine, const char *group) {
    const long quota = read_limit(group, "cpu.cfs_quota_us", NULL);
    if (quota > 0) limit_processors(machine, quota, read_limit(group, "cpu.cfs_period_us", NULL));
}

static void apply_v2(Machine *machine, const char *group) {
    long period;
    const long quota = read_limit(group, "cpu.max", &period);
    limit_processors(machine, quota, period);
    limit_memory(machine, read_limit(group, "memory.max", NULL));
}

/* A group is bound by its ancestors too. In a container the mount point itself is often the only one that shows. */
static void apply_upwards(Machine *machine, const char *root, const char *mount, const char *path,
                          void (*apply)(Machine *machine, const char *group)) {
    char group[PATH_MAX];
    snprintf(group, sizeof group, "%s%s%.*s", root, mount, (int)strcspn(path, "\n"), path);
    const char *const top = group + strlen(root) + strlen(mount);
    if (!strcmp(top, "/")) *strrchr(group, '/') = '\0';
    for (apply(machine, group); *top == '/'; apply(machine, group)) *strrchr(group, '/') = '\0';
}

/* The path in the line "id:controllers:path" that lists `controller`, which is empty for version 2. */
static const char *group_path(const char *membership, const char *controller) {
    for (const char *at = membership; (at = strchr(at, ':')); at = strchrnul(at, '\n')) {
        const char *const path = strchr(at + 1, ':');
        for (; path && at < path; at += strcspn(at + 1, ",:") + 1)
            if (strcspn(at + 1, ",:") == strlen(controller) && !strncmp(at + 1, controller, strlen(controller)))
                return path + 1;
    }
    return NULL;
}

void machine_apply_cgroups(Machine *machine, const char *root, const char *membership) {
    const char *const memory = group_path(membership, "memory"), *const cpu = group_path(membership, "cpu");
    const char *const unified = memory || cpu ? NULL : group_path(membership, "");
    if (memory) apply_upwards(machine, root, "/memory", memory, apply_v1_memory);
    if (cpu) apply_upwards(machine, root, "/cpu", cpu, apply_v1_cpu);
    if (unified) apply_upwards(machine, root, "", unified, apply_v2);
}

void machine_apply_own_cgroups(Machine *machine) {
    char membership[4096];
    machine_read_file("/proc/self/cgroup", membership, sizeof membership);
    machine_apply_cgroups(machine, "/sys/fs/cgroup", membership);
}

size_t machine_heap_room(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) || limit.rlim_cur == RLIM_INFINITY) return SIZE_MAX;
    /* Stacks, libraries, the JDK's image and malloc get the other half. */
    return limit.rlim_cur > (size_t)SPACE_HEAP ? (limit.rlim_cur - (size_t)SPACE_HEAP) / 2 : 0;
}
