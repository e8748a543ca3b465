/* Finding the stored classes that today's class path and modules would no longer give. */
#pragma once
#include "snapshot/class_path/class_path.h"
#include "types.h"

typedef enum { STALE_CHANGED, STALE_LOST, STALE_SHADOWED } Staleness;

/* From now on `observer` hears of each class that is withdrawn, but for subclasses. `file` is the jar or class file
 * that is the cause, and NULL with STALE_LOST. */
typedef void StaleObserver(const Class *cls, const char *file, Staleness how);
void stale_observe(StaleObserver *observer);

/* Tells the VM where each stored entry of the class path is today, and withdraws the classes that have changed, gone or
 * are now shadowed. The snapshot must be in place. False, with the first cause, if there were any, or if a jar has
 * been rebuilt. */
bool stale_withdraw(const SnapshotRoots *roots, Error *error);

/* The jars that have other bytes than in training, so that each of their stored classes had to be compared. */
typedef struct {
    const char *path;     /* Of one of them, or NULL if there are none. */
    uint64_t digest;      /* Of all of them. */
    uint32_t class_count; /* Those that were the same. */
} RebuiltJars;
RebuiltJars stale_rebuilt_jars(void);

/* Whether a patch could come to shadow the class while the program runs. */
bool boot_layer_may_patch(const Class *cls);
