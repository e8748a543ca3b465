/* Compiled frames as the runtime sees them: walking, unwinding and deoptimizing. */
#pragma once
#include "vm/code/code_map.h"
#include "vm/compiler/target.h"
#include "vm/core/threads/thread.h"

/* A FRAME_COMPILED. The run starts with the frame that `link` returns to, and ends at target_enter. */
typedef struct {
    Frame header;
    const FrameLink *link;
} CompiledRun;

/* The site that `link` returns to, which must be one. */
Site frame_site(const FrameLink *link);

/* One of the values of that site. */
uint64_t frame_value(const FrameLink *link, const SiteValue *value);

/* Gives `visit` the link that returns to each compiled frame of each thread. The world is stopped. */
void frames_visit_running(void (*visit)(const FrameLink *link, void *context), void *context);

/* These three are the RuntimeTable's. */
bool runtime_serve(Thread *t, StubFrame *frame, Stub stub);
Unwound frames_unwind(FrameLink *link);
bool deoptimize(Thread *t, StubFrame *frame);

/* A run of on-stack replacement code. Each thread's nest, so the newest is the only one that can be deoptimized. */
typedef struct {
    InterpretedFrame *frame;
    bool is_resumed, is_outdated;
} LoopEntry;
extern _Thread_local LoopEntry *current_loop_entry;

/* Counts a trap in the code at `entry`, and compiles its method again when that is due. */
void jit_note_outdated(Thread *t, Method *method, uint32_t entry);
/* Compiles the hot code at `entry` again, with the feedback that it has gathered. */
void jit_note_ripe(Thread *t, Method *method, uint32_t entry);
