/* When code is compiled, and at which tier: a state machine for each unit. policy.c explains it, and also receives the
 * events of the interpreter and of compiled code. Any thread may call in. */
#pragma once
#include "vm/core/threads/thread.h"
#include "vm/tiering/unit.h"

#define UNIT_EVENTS(X)                                                                         \
    X(CALLED, "called")       /* The method has been interpreted for enough calls. */          \
    X(LOOPED, "looped")       /* The loop has been interpreted for enough turns. */            \
    X(SAMPLED, "sampled")     /* Its code has had enough samples to count as hot. */           \
    X(TRAPPED, "trapped")     /* Traps have cost as much as a new version would. */            \
    X(REFINED, "refined")     /* There is feedback that would make a better version. */        \
    X(COMPILED, "compiled")   /* The version that it awaited is in place. */                   \
    X(FAILED, "failed")       /* That version is too large, or cannot be compiled. */          \
    X(DISCARDED, "discarded") /* Its code was invalidated, or was a loop's and is outdated. */ \
    X(EVICTED, "evicted")     /* Its code was cold, and other code needed the room. */

#define AS_UNIT_EVENT(name, text) EVENT_##name,
typedef enum { UNIT_EVENTS(AS_UNIT_EVENT) TIER_EVENT_COUNT } UnitEvent;

/* Chooses the thresholds, from the options. */
void policy_initialize(void);

/* The table of transitions. UNIT_NO_STATE if the event means nothing in that state. */
UnitState policy_next_state(UnitState state, UnitEvent event);
/* Makes the transition, and gives whether there was one. For the last two events, it takes the unit's code away. */
bool policy_advance(Unit *unit, UnitEvent event);

/* Describes the version that `unit` awaits, which the caller is about to compile. False if it awaits none. */
bool policy_begin_compiling(Unit *unit, CompileRequest *request);

/* How many traps in code of `size` bytes pay for its next version. `futile` counts the versions that were compiled to
 * cure the latest trap's site and did not. */
uint32_t policy_traps_needed(const Unit *unit, uint32_t size, uint32_t futile);

/* Starts the thread's countdown to STUB_SAMPLE anew, once it has run out. */
void policy_end_countdown(Thread *t);
