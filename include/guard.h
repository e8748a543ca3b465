/* Guards: the links that held in training but need not hold now, because a loader other than the built-in ones
 * answered, or a class was matched by content. Such a link is stored only here, and counts once it has been resolved
 * for real and has given the same answer. */
#pragma once
#include "ram_class.h"

typedef enum __attribute__((packed)) {
    GUARD_CONSTANT,     /* `index` is a class, field or method in the pool. */
    GUARD_CALL_SITE,    /* `index` is in Class.call_sites. */
    GUARD_VERIFICATION, /* The verifier asked for the class `expected`. */
} GuardKind;

typedef struct {
    LINK(const void) expected; /* A Class, Field or Method. */
    LINK(uint32_t) passed;     /* Stored code tests this. The classes of one loader share it. */
    uint16_t index;
    GuardKind kind;
    uint8_t unused;
} Guard;

typedef struct GuardList {
    uint32_t count, capacity;
    Guard items[];
} GuardList;

/* Adds a guard, or replaces the one for the same thing. Gives its key, by which stored code names it: its position in
 * the class's list, which never changes. Any thread may call. */
uint32_t guard_add(Class *cls, Guard guard);

/* These may run Java and collect garbage. False means that an exception is pending; otherwise `holds` has the answer.
 */
bool guard_confirm(Thread *t, Class *from, uint32_t key, bool *holds);
/* Whether the stored result of verifying `cls` still stands. */
bool guard_confirm_verification(Thread *t, const Class *cls, bool *holds);
