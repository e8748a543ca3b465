/* What happens to compiled code, reported to the tiering policy, which defines the table (vm/tiering/policy.c). None of
 * these runs Java or keeps its arguments. Those that take a thread may compile. */
#pragma once
#include "stored_code.h"
#include "vm/code/sites.h"
#include "vm/core/threads/thread.h"

typedef struct {
    /* Only these two may stop the world, and so let garbage be collected. They come just before the thread polls. */

    /* A call has reached STUB_REENTER from the start of `code`. `caller` is NULL unless that is compiled too. */
    void (*reentered)(Thread *t, const CodeRange *code, const CodeRange *caller);
    /* A loop polls. True if the interpreter should take the frame over. */
    bool (*loop_sampled)(Thread *t, const CodeRange *code, const Site *site);

    /* Serves STUB_SAMPLE, and gives its result. `receiver` may be null. */
    bool (*receiver_sampled)(Thread *t, const CodeRange *code, const Site *site, Ref receiver);

    /* A frame is being deoptimized because its code left something out, which a new version could have. */
    void (*trapped)(Thread *t, const CodeRange *code, const Site *site);
    /* Likewise, for an exception that compiled code could make or catch. */
    void (*threw)(Thread *t, const CodeRange *code, const Site *site);

    /* The code must not be entered again. Afterwards neither Method.entry nor a loop leads to it, and its method is
     * compiled again when that is due. Redirecting direct calls is up to the caller. The world is stopped. */
    void (*invalidated)(const CodeRange *code);
    /* What the compilation in progress, if any, has assumed may no longer hold. The world is stopped. */
    void (*assumptions_changed)(void);
} CodeEvents;
extern const CodeEvents code_events __attribute__((visibility("hidden")));
