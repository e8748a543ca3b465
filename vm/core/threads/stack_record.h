/* A thread's stack in decoded form. Decoding a frame misses the cache several times, and one exception's stack is
 * mostly that of the one before, so each thread keeps its last record and decodes only the frames that differ. */
#pragma once
#include "base/memory.h"
#include "vm/core/threads/frame.h"

/* A place in a method. It keeps to the version that was running, whose lines the index refers to. */
typedef struct {
    union {
        BodyLink body;
        MethodLink native;
    };
    uint16_t bci;
    bool has_body;
    bool is_newest; /* In a Throwable: no frame that its trace leaves out was running above, but the Throwable's own. */
} BacktraceFrame;
static inline const MethodBody *backtrace_body(const BacktraceFrame *frame) {
    return frame->has_body ? GET(frame->body) : NULL;
}
static inline const Method *backtrace_method(const BacktraceFrame *frame) {
    return frame->has_body ? body_method(GET(frame->body)) : GET(frame->native);
}

typedef struct {
    BacktraceFrame frame;
    LINK(const Loader) keeper; /* Null if the method cannot be unloaded. */
    bool is_hidden;
    bool ends_frame; /* As stack_ends_frame. */
} RecordedCall;

/* For the method that `iter` gave last. */
RecordedCall stack_record_call(const StackIter *iter);

/* Starts as {0}. Both lists have the oldest first. */
typedef struct {
    VEC(RecordedCall) calls;
    VEC(StackPlace) places;
    uint64_t generation; /* As unload_generation gave it. */
    uint32_t updates;
} StackRecord;

/* Makes the current thread's record hold its newest frames, at most `most`. False if older ones may be left. It may
 * collect garbage, but runs no Java. */
bool stack_record_update(Thread *t, size_t most);
void stack_record_release(StackRecord *record);
