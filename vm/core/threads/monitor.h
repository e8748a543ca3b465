/* Object monitors, and the identity hash, which shares the header's lock word with them.
 *
 *   0                                             free, and never hashed
 *   hash << 1 | LOCK_HASHED                       free
 *   Thread.lock_id << LOCK_OWNER_SHIFT            thin: held once, plus LOCK_RECURSION_ONE for each further entry,
 *                                                 plus LOCK_DISPLACED if the hash waits in that Thread.displaced
 *   index << LOCK_MONITOR_SHIFT | LOCK_INFLATED   a full monitor has the lock, and the hash if there is one
 *
 * Any thread may inflate a held lock at any time, so even its owner changes the word only by compare-and-swap. Nothing
 * in the word depends on the object's address, so the collector copies it with the rest. */
#pragma once
#include "gc.h"
#include "types.h"

enum {
    LOCK_HASHED = 1,
    LOCK_INFLATED = 2,
    LOCK_DISPLACED = 4,
    LOCK_RECURSION_ONE = 8,
    LOCK_MONITOR_SHIFT = 2,
    LOCK_OWNER_SHIFT = 10,
};

/* What the lock word of `object` will be again once its thin lock is released. Unused if `object` is null. */
typedef struct __attribute__((aligned(8))) {
    Ref object;
    uint32_t word;
} DisplacedHash;
/* An object's one place among a thread's is Ref / 2 modulo this. If another has that place, the lock inflates. */
enum { DISPLACED_HASHES = 32 };

/* May block, so the caller keeps `object` rooted. */
void monitor_enter(Thread *t, Ref object);
/* The same for the newest frame's own monitorenter or `synchronized`, where all that is left for the caller to do is to
 * go on with that frame. A virtual thread may be unmounted instead of returning. */
void monitor_enter_for_frame(Thread *t, Ref object);
/* False with an IllegalMonitorStateException pending. Success leaves a pending exception alone. */
bool monitor_exit(Thread *t, Ref object);
/* For JNI, whose entries belong to no frame. The last releases what the thread still holds when it detaches. */
void monitor_enter_unscoped(Thread *t, Ref object);
bool monitor_exit_unscoped(Thread *t, Ref object);
void monitor_release_unscoped(Thread *t);
/* The Thread.lock_id of the owner, or 0. */
uint32_t monitor_owner(Ref object);
/* How often the owner has entered it. The world is stopped. */
uint64_t monitor_entry_count(Ref object);

/* Object.notify or notifyAll. False: an exception is pending. */
bool monitor_notify(Thread *t, Ref object, bool all);
/* For the VM's own waits. An interrupt stays pending. */
void monitor_wait_uninterruptibly(Thread *t, Ref object);

/* Moves the hashes that `t` has displaced into full monitors, for locks that will outlive their stay on it. */
void monitor_inflate_displaced(Thread *t);
/* The objects whose hashes `t` has displaced. They are found by address, so they must not move. */
void monitor_visit_roots(const Thread *t, RefVisitor *visitor);
/* Frees the full monitors that are idle or whose objects are dead. For the collector, after marking. */
void monitor_sweep(bool (*is_live)(Ref object));
/* The object of each full monitor, or null. */
void monitor_visit_objects(RefVisitor *visitor);
/* After objects have moved. `update` gets null too. */
void monitor_update(Ref (*update)(Ref object));
