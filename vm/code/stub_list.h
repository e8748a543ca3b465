/* The stubs that compiled code calls. Assembly includes this file too. */
#pragma once

/* These take up to two operands in the scratch registers and preserve all others. */
#define PRESERVING_STUBS(X)                                                                      \
    X(TRAP)             /* Resumes the caller in the interpreter. */                             \
    X(DEOPTIMIZE)       /* Not called, but returned to: see frame_mark. */                       \
    X(STRESS)           /* Keeps the result register too. See stress.h. */                       \
    X(THROW)            /* exception */                                                          \
    X(POLL)             /* A loop's safepoint. May also do as TRAP does. */                      \
    X(SAMPLE)           /* receiver or null: gives whether a loop should be compiled again. */   \
    X(INITIALIZE)       /* class */                                                              \
    X(MIRROR)           /* class: thaws it and gives its Class object. */                        \
    X(CONSTANT)         /* class, pool index of a constant that is a reference in its slot. */   \
    X(DYNAMIC_CONSTANT) /* class, pool index */                                                  \
    X(CONFIRM)          /* class, key of one of its guards: gives whether it holds. */           \
    X(NEW)              /* class: initializes it too. */                                         \
    X(NEW_SLOW)         /* class */                                                              \
    X(NEW_ARRAY_1)      /* array class, length: thaws it too. The number is the element size. */ \
    X(NEW_ARRAY_2)                                                                               \
    X(NEW_ARRAY_4)                                                                               \
    X(NEW_ARRAY_8)                                                                               \
    X(FINALIZABLE) /* object: registers it if its class has a finalizer. */                      \
    X(LOCK)        /* object */                                                                  \
    X(UNLOCK)      /* object */                                                                  \
    X(IS_SUBTYPE)  /* class, target class: gives 0 or, unless it is inlined, 1. */               \
    X(CHECK_CAST)  /* object or null, target class: traps if the cast fails. */                  \
    X(CHECK_STORE) /* object or null, array: traps if the store would fail. */

/* These stand in for a callee, and follow the calling convention. */
#define CALLEE_STUBS(X)                                                                                       \
    X(RUNTIME)         /* Runs the method in the method register by way of C. */                              \
    X(DISPATCH)        /* Enters the method in the method register. */                                        \
    X(INTERFACE)       /* Selects for the method in the method register, and enters the result. */            \
    X(SELECT)          /* interface, slot << 8 | bucket: only selects, and gives in rbx what to call. */      \
    X(CALLEE_OF_SITE)  /* Runs the method that the call's site record names. */                               \
    X(REENTER)         /* Called by a head whose poll failed, or that is set aside: polls, and calls anew. */ \
    X(ARRAY_COPY)      /* System.arraycopy's arguments. */                                                    \
    X(ARRAY_CLONE)     /* array */                                                                            \
    X(FOREIGN)         /* Takes C's arguments, the function in rbx, and the linker in the method register. */ \
    X(FAIL_CHECK)      /* throw_failed_check's arguments. */                                                  \
    X(NEW_MULTI_ARRAY) /* array class, dimensions, lengths... */

#define STUBS(X) CALLEE_STUBS(X) PRESERVING_STUBS(X)

#ifndef __ASSEMBLER__
#define AS_STUB_ENUM(name) STUB_##name,
typedef enum __attribute__((packed)) { STUBS(AS_STUB_ENUM) STUB_COUNT } Stub;
#endif
