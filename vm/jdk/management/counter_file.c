/* One thread copies the counters to the file, and no other touches its pages, where a store can wait for the disk. A
 * reader only maps the file, so the VM cannot tell whether it has one. It updates often while the figures change, and
 * ever more rarely while they do not. */
#include "vm/jdk/management/counter_file.h"
#include "base/futex.h"
#include "base/mapped_file.h"
#include "base/owned_files.h"
#include "base/text.h"
#include "options.h"
#include "vm/core/threads/thread.h"
#include "vm/jdk/management/counters.h"
#include "vm/options/flags.h"
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>

enum { BUSY_MILLIS = 50, IDLE_MILLIS = 1000, PATH_SIZE = 384 };

static struct {
    char path[PATH_SIZE];
    int folder;
    void *pages;
} own;
static uint32_t refreshes; /* A futex. */

/* `root` is that of the process's file system. */
static bool name_file(char path[PATH_SIZE], const char *root, uid_t user, pid_t pid) {
    char texts[4096];
    struct passwd record, *found = NULL;
    return !getpwuid_r(user, &record, texts, sizeof texts, &found) && found && !strchr(found->pw_name, '/') &&
           snprintf(path, PATH_SIZE, "%s/tmp/hsperfdata_%s/%d", root, found->pw_name, pid) < PATH_SIZE;
}

/* Anyone can make this name in /tmp first, as a link or as a folder of their own. -1 then. */
static int open_folder(char *file_path) {
    char *const slash = strrchr(file_path, '/');
    *slash = '\0';
    mkdir(file_path, 0755);
    const int folder = open(file_path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    *slash = '/';
    struct stat status;
    if (folder < 0 ||
        (!fstat(folder, &status) && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH))))
        return folder;
    close(folder);
    return -1;
}

/* The lock tells the VMs of other containers that the file is in use, and lasts as long as the mapping. Writing the
 * whole file claims its blocks, without which a full disk would fault. A fork gets neither mapping nor lock. */
static bool fill_and_map(int file) {
    uint64_t contents[COUNTERS_SIZE / sizeof(uint64_t)] = {0};
    counters_copy_to(contents);
    if (flock(file, LOCK_EX | LOCK_NB) || write(file, contents, sizeof contents) != sizeof contents) return false;
    own.pages = mmap(NULL, COUNTERS_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (own.pages == MAP_FAILED) return false;
    madvise(own.pages, COUNTERS_SIZE, MADV_DONTFORK);
    return true;
}

static bool make_file(void) {
    const char *const name = strrchr(own.path, '/') + 1;
    owned_file_remove_unlocked(own.folder, name);
    const int file = openat(own.folder, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) return false;
    const bool is_made = fill_and_map(file);
    close(file);
    if (!is_made) unlinkat(own.folder, name, 0);
    return is_made;
}

static bool update(void) {
    world_pin();
    const bool has_changed = vm_counters_update();
    world_unpin();
    return has_changed;
}

static bool publish(void) {
    if (!name_file(own.path, "", geteuid(), getpid()) || (own.folder = open_folder(own.path)) < 0) return false;
    update();
    const bool is_made = owned_file_make(OWNED_COUNTERS, own.path, make_file);
    owned_files_sweep(own.folder, "");
    close(own.folder);
    return is_made;
}

void counter_file_keep(void) {
    uint32_t seen = __atomic_load_n(&refreshes, __ATOMIC_ACQUIRE);
    if (vm_options.no_counters || flag_is_on("PerfDisableSharedMem") || !publish()) return;
    for (int64_t period = BUSY_MILLIS;;) {
        futex_wait(&refreshes, seen, deadline_after_millis(period));
        seen = __atomic_load_n(&refreshes, __ATOMIC_ACQUIRE);
        period = update() ? BUSY_MILLIS : MIN(2 * period, IDLE_MILLIS);
        counters_copy_to(own.pages);
    }
}

void counter_file_refresh(void) {
    __atomic_add_fetch(&refreshes, 1, __ATOMIC_RELEASE);
    if (__atomic_load_n(&own.pages, __ATOMIC_RELAXED)) futex_wake(&refreshes, 1);
}

pid_t counter_file_inner_pid(pid_t pid) {
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", pid);
    FILE *const status = fopen(line, "re");
    if (!status) return pid;
    while (fgets(line, sizeof line, status))
        if (text_starts_with(line, "NSpid:\t")) pid = (pid_t)strtol(strrchr(line, '\t'), NULL, 10);
    fclose(status);
    return pid;
}

static bool map_in(const char *root, uid_t user, pid_t pid, Bytes *contents) {
    char path[PATH_SIZE];
    if (!name_file(path, root, user, pid) || !mapped_file_open(path, contents, &(Error){0})) return false;
    if (contents->length <= INT32_MAX) return true;
    mapped_file_close(*contents);
    return false;
}

bool counter_file_map(pid_t pid, Bytes *contents) {
    char root[32];
    struct stat process;
    const int length = snprintf(root, sizeof root, "/proc/%d", pid);
    if (stat(root, &process)) return false;
    snprintf(root + length, sizeof root - (size_t)length, "/root");
    return map_in(root, process.st_uid, counter_file_inner_pid(pid), contents) ||
           map_in("", process.st_uid, pid, contents);
}
