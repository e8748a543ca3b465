/* One snapshot in the cache. Beside NAME.snapshot is a NAME.lock: its writer holds a lock on that, and its length
 * counts the runs that have asked for a better snapshot. A NAME.failed has the cause of the last write's failure. Each
 * function takes a path that cache_path gave. */
#pragma once
#include "base/error.h"

#define SNAPSHOT_SUFFIX ".snapshot"
#define LOCK_SUFFIX ".lock"
#define FAILURE_SUFFIX ".failed"

/* Whether a run that finds no fitting snapshot should have one written: not while another process is at it, and after a
 * failure only in its turn. */
bool cache_is_worth_training(const char *path, Error *error);
/* NULL takes the note away. */
void cache_note_failure(const char *path, const char *cause);
void cache_note_use(const char *path);
/* Notes that a run wants the snapshot written, and says whether it is its turn. Turns become rare, as some runs would
 * want that for ever. */
bool cache_take_turn(const char *path);
void cache_reset_turns(const char *path);
/* The descriptor that holds the writer's lock, or -1. */
int cache_lock(const char *path, Error *error);
/* With the lock held: takes away what a new snapshot could not replace. */
void cache_clear_way(const char *path);
void cache_evict(const char *path);
