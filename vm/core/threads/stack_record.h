/* A thread's stack in decoded form. Decoding a frame misses the cache several times, and one exception's stack is
 * mostly that of the one before, so each thread keeps its last record and decodes only the frames that differ. */
#pragma once
#include "base/memory.h"
#include "vm/core/threads/frame.h"

typedef struct {
    MethodLink method;
    LINK(const Loader) keeper; /* Null if the method cannot be unloaded. */
    uint16_t bci;
    bool is_hidden;
    bool ends_frame; /* As stack_ends_frame. */
} RecordedCall;

/* For the method that `iter` gave last. */
RecordedCall stack_record_call(const StackIter *iter);

/* Starts as {0}. Both lists have the oldest first. */
typedef struct {
    VEC(RecordedCall) calls;
    VEC(StackPlace) places;
    uint64_t unloaded_classes;
} StackRecord;

/* Makes the current thread's record hold its newest frames, at most `most`. False if older ones may be left. It may
 * collect garbage, but runs no Java. */
bool stack_record_update(Thread *t, size_t most);
void stack_record_release(StackRecord *record);
