/* A compilation unit: one way into a method, its start or a loop header, and the code that this leads to. policy.c
 * decides what becomes of it. Any thread may call in. Counts are updated without a lock: they only guide. */
#pragma once
#include "profile.h"
#include "vm/code/code_map.h"
#include "vm/compiler/request.h"

/* The essay in policy.c explains them. */
#define UNIT_STATES(X)                          \
    X(INTERPRETED, "interpreted")               \
    X(STORED, "stored")                         \
    X(AWAITING_BASELINE, "awaiting-baseline")   \
    X(BASELINE, "baseline")                     \
    X(PROFILING, "profiling")                   \
    X(AWAITING_OPTIMIZED, "awaiting-optimized") \
    X(OPTIMIZED, "optimized")                   \
    X(DEOPTIMIZED, "deoptimized")               \
    X(AWAITING_FALLBACK, "awaiting-fallback")   \
    X(FALLBACK, "fallback")                     \
    X(NOT_COMPILABLE, "not-compilable")

#define AS_UNIT_STATE(name, text) UNIT_##name,
typedef enum __attribute__((packed)) { UNIT_NO_STATE, UNIT_STATES(AS_UNIT_STATE) UNIT_STATE_COUNT } UnitState;

typedef struct Unit {
    LINK(struct Unit) next; /* Of the same method. */
    MethodLink method;
    uint32_t osr_bci;
    uint32_t entry;        /* For a loop, its code. For a method's start, the code that is set aside. Otherwise 0. */
    uint64_t head;         /* The first bytes of that code, while it is set aside. */
    uint32_t stored_entry; /* The method's stored code, once its head has been made to jump to other code. */

    /* The policy's. */
    UnitState state;
    uint8_t samples;
    uint8_t recompilations; /* Versions given up at this tier, because they trapped or were invalidated. */
    uint8_t refinements;    /* Versions replaced because there was better feedback. */
    uint32_t reports;       /* How often the interpreter, or a trap, has asked for the next version. */
    uint32_t traps;         /* In the current version. */
    uint32_t serial;        /* That of its latest compilation, among all. 0 before the first. */
    uint8_t evictions;

    /* Those of queue.c and reclaim.c. */
    bool is_queued;
    uint8_t idle_sweeps;             /* How many have gone by since it was last entered. */
    uint32_t lacked_size, lacked_at; /* The version that found no room, and reclaim_count then; 0 if it did. */
} Unit;

static inline bool unit_is_loop(const Unit *unit) { return unit->osr_bci != NOT_OSR; }
static inline Profile *unit_profile(const Unit *unit) { return profile_of(method_body(GET(unit->method))); }

/* Made on first use. It lives as long as the method. */
Unit *unit_of(Method *method, uint32_t osr_bci);
/* False once a redefinition has given the method another body, which has units of its own. */
bool unit_is_current(const Unit *unit);
/* The first of the method's units, or NULL. */
Unit *unit_first(const Method *method);
/* The unit whose current version `code` is, even if that is set aside. NULL if it has been replaced or forgotten. */
Unit *unit_with_code(const CodeRange *code);

/* Makes the code at `entry` the current version, for direct callers of the one before too. */
void unit_publish(Unit *unit, uint32_t entry);
/* For former code that a direct call has reached: sends such calls on to the current version, if there is one. */
void unit_redirect(const CodeRange *code);
/* Sends the method's calls to the interpreter, but keeps its code. */
void unit_set_aside(Unit *start);
/* Undoes that, if it has been done. */
void unit_reinstate(Unit *start);

/* Leaves the unit without code. Only direct calls still lead to that, so a method's must be invalid or about to be
 * freed. The world is stopped, unless it is a loop. */
void unit_forget_code(Unit *unit);
/* Sees to it that stored code does not lead to `code`, which is about to be freed. The world is stopped. */
void unit_bypass(const CodeRange *code);
