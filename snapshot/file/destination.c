#include "snapshot/file/destination.h"
#include "snapshot/file/format.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

typedef struct {
    char *file;   /* What the path's links lead to. It need not exist. */
    char *folder; /* Ends in a slash. */
} Destination;

/* Tells this write's temporary file from others. The writing process inherits it. */
static __thread uint32_t write_id;

static char *staging_name(const Destination *destination) { return memory_format("%s.thaw-new", destination->file); }
static char *temporary_name(const Destination *destination) {
    return memory_format("%s.%08x", destination->file, write_id);
}

static char *folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? memory_format("%.*s", (int)(slash + 1 - path), path) : memory_format("./");
}

static void release(Destination *destination) {
    free(destination->file);
    free(destination->folder);
}

static Destination follow_links(const char *path) {
    Destination destination = {memory_format("%s", path), folder_of(path)};
    char target[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MOST_LINKS && (length = readlink(destination.file, target, sizeof target)) > 0; i++) {
        char *file = memory_format("%s%.*s", *target == '/' ? "" : destination.folder, (int)length, target);
        release(&destination);
        destination = (Destination){file, folder_of(file)};
    }
    return destination;
}

char *destination_folder(const char *path) {
    const Destination destination = follow_links(path);
    free(destination.file);
    return destination.folder;
}

/* A start of the magic counts, as it is what a truncated snapshot has. */
static bool is_replaceable(const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status)) return errno == ENOENT || error_from_errno(error, "cannot look at it");
    char start[sizeof SNAPSHOT_MAGIC - 1];
    ssize_t length = -1;
    if (S_ISREG(status.st_mode)) {
        const int file = open(path, O_RDONLY | O_CLOEXEC);
        if (file < 0) return errno == ENOENT || error_from_errno(error, "cannot read the file in its place");
        length = read(file, start, sizeof start);
        close(file);
    }
    return (length >= 0 && !memcmp(start, SNAPSHOT_MAGIC, (size_t)length)) ||
           error_set(error, ERR_SNAPSHOT, "a file that is no snapshot is in its place");
}

bool destination_check(const char *path, Error *error) {
    if (!is_replaceable(path, error)) return false;
    Destination destination = follow_links(path);
    const bool is_writable = !access(destination.folder, W_OK) || error_from_errno(error, "cannot write to its folder");
    release(&destination);
    return is_writable;
}

static bool fill(int file, const Bytes *parts, size_t count, Error *error) {
    for (const Bytes *part = parts; part < parts + count; part++) {
        for (size_t done = 0; done < part->length;) {
            const ssize_t length = write(file, part->data + done, part->length - done);
            if (length < 0) return error_from_errno(error, "cannot fill the file");
            done += (size_t)length;
        }
    }
    return !fdatasync(file) || error_from_errno(error, "cannot fill the file");
}

/* Another writer may have moved it already. */
static bool promote(const char *staging, const Destination *destination, Error *error) {
    return !rename(staging, destination->file) || errno == ENOENT || error_from_errno(error, "cannot replace the file");
}

/* A link cannot replace a file, so the new one has another name for an instant. All writers use the same, and a file
 * found there is whole: moving it on helps a writer that is slow, and tidies up after one that was killed. */
static bool link_over(const char *unnamed, const Destination *destination, Error *error) {
    char *staging = staging_name(destination);
    bool linked = true;
    while (linked && linkat(AT_FDCWD, unnamed, AT_FDCWD, staging, AT_SYMLINK_FOLLOW))
        linked = errno == EEXIST ? is_replaceable(staging, error) && promote(staging, destination, error)
                                 : error_from_errno(error, "cannot name the file");
    const bool replaced = linked && promote(staging, destination, error);
    if (linked && !replaced) unlink(staging);
    free(staging);
    return replaced;
}

static bool give_name(int file, const Destination *destination, Error *error) {
    char *unnamed = memory_format("/proc/self/fd/%d", file);
    const bool named = !linkat(AT_FDCWD, unnamed, AT_FDCWD, destination->file, AT_SYMLINK_FOLLOW) ||
                       link_over(unnamed, destination, error);
    free(unnamed);
    return named;
}

/* On a file system that has no unnamed files. */
static bool write_by_name(const Destination *destination, mode_t mode, const Bytes *parts, size_t count, Error *error) {
    if (!write_id) write_id = arc4random(); /* A write in the background has no VM to tidy up after it. */
    char *temporary = temporary_name(destination);
    const int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    const bool written = file < 0 ? error_from_errno(error, "cannot create the file")
                                  : fill(file, parts, count, error) && promote(temporary, destination, error);
    if (file >= 0) close(file);
    if (file >= 0 && !written) unlink(temporary);
    free(temporary);
    return written;
}

bool destination_begin(const char *path, Error *error) {
    write_id = arc4random();
    return destination_check(path, error);
}

/* No signal that can wait may come between a file's two names, and no SIGKILL that is meant for the VM's group. */
bool destination_replace(const char *path, mode_t mode, const Bytes *parts, size_t count, Error *error) {
    if (!destination_check(path, error)) return false;
    Destination destination = follow_links(path);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t group = getpgrp();
    setpgid(0, 0);
    const int file = open(destination.folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    const bool written = file < 0 ? write_by_name(&destination, mode, parts, count, error)
                                  : fill(file, parts, count, error) && give_name(file, &destination, error);
    if (file >= 0) close(file);
    setpgid(0, group);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    release(&destination);
    return written;
}

void destination_tidy(const char *path) {
    Destination destination = follow_links(path);
    char *staging = staging_name(&destination), *temporary = temporary_name(&destination);
    Error ignored;
    if (is_replaceable(staging, &ignored) && is_replaceable(path, &ignored)) promote(staging, &destination, &ignored);
    unlink(temporary);
    free(temporary);
    free(staging);
    release(&destination);
}
