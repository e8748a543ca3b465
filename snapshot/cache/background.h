/* Writing a file of the cache in a process that the VM does not wait for. That process has its own session, a low
 * priority and none of the VM's files, so it holds up no terminal, pipe or socket.
 *
 * The writers of one cache take a bounded share of the machine: one works at a time, a few wait, and they are allowed
 * only so much processor time. */
#pragma once
#include "base/error.h"
#include "types.h"

typedef struct {
    const char *path;
    size_t cache_limit;
    bool (*write)(const void *argument, Error *error);
    const void *argument;
    uint32_t subject; /* Unless it is 0, no two writers have the same. */
} BackgroundWrite;

/* Runs the job as fork_and_detach does, with the file locked, and then trims the cache. `t` is NULL before Java runs.
 */
bool background_start(Thread *t, const BackgroundWrite *job, Error *error);
