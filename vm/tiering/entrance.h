/* The JIT's record of one way into a method, its start or a loop header, and the versions of code that it has had.
 * Any thread may call in. The counts are updated without a lock: they only guide. */
#pragma once
#include "vm/compiler/request.h"

typedef struct Entrance {
    LINK(struct Entrance) next;
    MethodLink method;
    uint32_t osr_bci;
    uint32_t entry; /* For a loop, its code. For a method's start, the code that is set aside. Otherwise 0. */
    uint64_t head;  /* The first bytes of that code, while it is set aside. */
    uint32_t traps;
    uint32_t requests; /* For code, since it last got some. */
    uint8_t versions;  /* How often it has been compiled. */
    uint8_t samples;
    uint8_t refinements; /* Versions made for ripe feedback, which `versions` leaves out. */
    bool is_hot, is_queued, is_refused;
} Entrance;

/* Made on first use. */
Entrance *entrance_of(Method *method, uint32_t osr_bci);
/* NULL before that. */
Entrance *entrance_if_any(const Method *method, uint32_t osr_bci);

/* The request for its next version. */
CompileRequest entrance_request(const Entrance *entrance);
/* Sends all calls to `compiled`, and frees it. NULL, or a full code area, means that there will be no more versions. */
void entrance_publish(Entrance *entrance, CompiledMethod *compiled, const CodeConstants *constants);

/* Sends calls of the method to the interpreter, if `entry` is its code. */
bool entrance_set_aside(Entrance *start, uint32_t entry);
/* Undoes that, if it has been done. */
void entrance_reinstate(Entrance *start);

/* The one whose `entry` this is, or NULL. */
Entrance *entrance_with_code(const Method *method, uint32_t entry);
/* Whether calls or loops of `method` enter the code at `entry`, or will once it is reinstated. */
bool entrance_has_code(const Method *method, uint32_t entry);
/* Lets neither calls nor loops of `method` enter the code at `entry` again. The world is stopped. */
void entrance_forget_code(Method *method, uint32_t entry);
