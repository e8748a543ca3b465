/* What the layers that run Java tell a debugger, and ask of it. See docs/internals/debugging.md. */
#pragma once
#include "vm/core/agent_events.h"
#include "vm/core/threads/frame.h"

/* Settled before any Java runs: an agent may stop in frames, and look at them or change them. */
extern bool vm_is_debugged __attribute__((visibility("hidden")));
static inline bool is_debugged(void) { return UNLIKELY(vm_is_debugged); }

/* Whether there is a JVMTI environment. */
extern bool vm_has_agents __attribute__((visibility("hidden")));

/* What the interpreter does with a frame that the debugger has had. */
typedef enum {
    DEBUG_GO_ON,
    DEBUG_RELOAD, /* Takes it up from its `pc` and `top`, or with the exception that is pending now. */
    DEBUG_LEAVE,  /* Ends it at once. The hook `leaving` has its outcome. */
} DebugVerdict;

/* vm/api/jvmti defines it. Those that take a thread concern its newest frame, and may run Java. */
typedef struct DebuggerHooks {
    /* On a thread that only interprets. The second also for a frame with notes, and it may change the outcome. */
    void (*entered)(Thread *t);
    void (*leaving)(Thread *t, Value *result);
    /* Before each instruction of a thread that steps, or of a body with breakpoints. */
    DebugVerdict (*reached)(Thread *t, InterpretedFrame *frame);
    /* The pending exception has come to a native or interpreted frame. A native one always goes on. */
    DebugVerdict (*threw)(Thread *t);
    /* The frame stands at a handler, and has the exception as its operand. */
    void (*caught)(Thread *t, InterpretedFrame *frame);
    /* Before a read or, with `stored`, a write, if agents want that event. `object` is null for a static. */
    void (*accessing)(Thread *t, const Field *field, Ref object, const Value *stored);
    /* The `count` newest frames have just been deoptimized, or taken from a continuation. This one runs no Java, and
     * collects no garbage. */
    void (*rebuilt)(Thread *t, size_t count);

    /* Where compiled code must trap. The answers change only while the world is stopped, and invalidate code. */
    bool (*has_breakpoint)(const MethodBody *body, uint32_t bci);
    bool (*is_watched)(const Field *field);

    /* These need no debugging, but only an agent that wants the event. */
    void (*started)(Thread *t);
    void (*ending)(Thread *t);
    /* With vm_has_agents: `t` has entered or left a virtual thread's continuation; and that has run to its end. */
    void (*switched)(Thread *t, bool is_new);
    void (*virtual_ending)(Thread *t);
    /* `detail` is the timeout of a wait, or whether it has timed out. */
    void (*monitor)(Thread *t, AgentEvent event, Ref object, int64_t detail);
} DebuggerHooks;
