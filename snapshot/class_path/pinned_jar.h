/* A jar that is held open from the moment when the loader opened it, or would have. Whatever becomes of its path, the
 * library then reads that file. Any running thread may call in. */
#pragma once
#include "library_path.h"
#include "snapshot/class_path/class_path.h"

typedef enum { PIN_UNOPENED, PIN_INTACT, PIN_REFUSED, PIN_OVERWRITTEN } PinState;

/* Starts as zeros. */
typedef struct {
    PinState state;
    int descriptor;
    bool is_borrowed; /* The descriptor is the library's. */
    uint64_t stamp;   /* The last under which the file had the planned bytes. */
} PinnedJar;

/* Unless that has been tried, opens the jar of `entry`. False if it is not the planned one. */
bool pinned_jar_open(PinnedJar *pin, const ClassPathEntry *entry);
/* The same for a jar that the library has opened. */
bool pinned_jar_borrow(PinnedJar *pin, const PlannedJar *jar, Ref jar_file);
/* False for good once the open file has other bytes. */
bool pinned_jar_is_intact(PinnedJar *pin, const PlannedJar *jar);

/* Has the library open the pinned file for `request`. Gives the JarFile, or null with an exception pending. */
Ref pinned_jar_hand_over(Thread *t, PinnedJar *pin, const PlannedJar *jar, const JarRequest *request);
