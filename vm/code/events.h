/* What happens to compiled code, reported to the tiering policy, which defines the table (vm/tiering). None of these
 * collects garbage, polls or runs Java, and none keeps its arguments. Those that take a thread may compile. */
#pragma once
#include "stored_code.h"
#include "vm/code/sites.h"
#include "vm/core/threads/thread.h"

typedef struct {
    /* A poll has found the thread in the code at `offset`, if any lies there. */
    void (*sampled)(uint32_t offset);
    /* The same for a loop's poll. True if the interpreter should take the frame over. */
    bool (*loop_sampled)(const CodeRange *code, const Site *site);
    /* Serves STUB_SAMPLE, and gives its result. `receiver` may be null. */
    bool (*receiver_sampled)(Thread *t, const CodeRange *code, const Site *site, Ref receiver);

    /* A frame is being deoptimized because its code left something out, which a new version could have. */
    void (*trapped)(Thread *t, const CodeRange *code, const Site *site);
    /* Likewise, for an exception that a compiled handler could catch. */
    void (*threw)(Thread *t, const CodeRange *code, const Site *site);

    /* The code must not be entered again. Afterwards neither Method.entry nor a loop leads to it, and its method is
     * compiled again when that is due. Redirecting direct calls is up to the caller. The world is stopped. */
    void (*invalidated)(const CodeRange *code);
    /* What the compilation in progress, if any, has assumed may no longer hold. The world is stopped. */
    void (*assumptions_changed)(void);
} CodeEvents;
extern const CodeEvents code_events __attribute__((visibility("hidden")));
