/* What stands in for a method of the JDK, as the layers below vm/jdk see it. vm/jdk/substitutions has the table, and
 * marks a method METHOD_SUBSTITUTED as its class is parsed. An index is the same in every run of one build, so
 * snapshots hold both the marks and the code that relies on them. */
#pragma once
#include "vm/core/hooks.h"

typedef enum __attribute__((packed)) {
    SUBSTITUTE_NO_FUNCTION,
    /* See vm/core/threads/intrinsic.h. */
    INTRINSIC_TOTAL,   /* Never refuses. Of all that Java can see, it changes at most elements of primitive arrays. */
    INTRINSIC_CHECKED, /* Likewise, but refuses bad arguments and long work, so seldom that compiled code traps. */
    INTRINSIC_PARTIAL, /* May refuse whatever it likes, and change anything. */
    SUBSTITUTE_NATIVE, /* A NativeFunction. See vm/jdk/replacement.h. */
} SubstituteKind;

typedef struct Substitute {
    const void *function;
    SubstituteKind kind;
    uint8_t expansion; /* What the compiler builds in place of a call: an Expansion, or 0. */
    bool is_bootstrap; /* Its call sites are linked in C. */
} Substitute;

/* The first ones are total intrinsics that serve instructions. */
enum { SUBSTITUTE_FREM, SUBSTITUTE_DREM, MAX_SUBSTITUTES = 496 };

/* All zero for a method that has none. */
static inline Substitute method_substitute(const Method *method) {
    return method->flags & METHOD_SUBSTITUTED ? vm_hooks.substitutes[method->substitute] : (Substitute){0};
}
