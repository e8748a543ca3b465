/* Object monitors. The header's lock word is 0 when free, Thread.id << LOCK_OWNER_SHIFT when held once, plus
 * LOCK_RECURSION_ONE for each further entry. With LOCK_INFLATED set, the rest names a full monitor. A contender may
 * inflate a held lock at any time, so even its owner changes the word only by compare-and-swap. */
#pragma once
#include "types.h"

enum { LOCK_INFLATED = 1, LOCK_RECURSION_ONE = 2, LOCK_OWNER_SHIFT = 10 };

/* May block, so the caller keeps `object` rooted. */
void monitor_enter(Thread *t, Ref object);
/* False with an IllegalMonitorStateException pending. Success leaves a pending exception alone. */
bool monitor_exit(Thread *t, Ref object);
/* For JNI, whose entries belong to no frame. The last releases what the thread still holds when it detaches. */
void monitor_enter_unscoped(Thread *t, Ref object);
bool monitor_exit_unscoped(Thread *t, Ref object);
void monitor_release_unscoped(Thread *t);
/* The Thread.id of the owner, or 0. */
uint32_t monitor_owner(Ref object);

/* Object.wait, with 0 for no time limit, and Object.notify or notifyAll. False: an exception is pending. */
bool monitor_wait(Thread *t, Ref object, int64_t millis);
bool monitor_notify(Thread *t, Ref object, bool all);
/* For the VM's own waits. An interrupt stays pending. */
void monitor_wait_uninterruptibly(Thread *t, Ref object);

/* Frees the full monitors that are idle or whose objects are dead. For the collector, after marking. */
void monitor_sweep(bool (*is_live)(Ref object));
