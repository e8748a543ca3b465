/* Holding a thread still, and reading its stack. */
#include "vm/api/jvmti/stack.h"
#include "vm/core/classes/version.h"
#include "vm/core/threads/locks.h"
#include "vm/core/threads/virtual_thread.h"

jvmtiError held_thread_open(HeldThread *held, Thread *t, jthread handle) {
    if (handle && jvmti_ref(handle) != java_thread_of(t).object) world_stop(held->stopper = t);
    return java_thread_find(t, handle, &held->thread);
}

void held_thread_close(const HeldThread *held) {
    if (held->stopper) world_resume(held->stopper);
}

bool shown_next(StackIter *frames) {
    while (stack_next(frames))
        if (agents_see(frames->method)) return true;
    return false;
}

uint32_t shown_count(JavaThread thread) {
    uint32_t count = 0;
    for (StackIter frames = java_thread_frames(thread); shown_next(&frames);) count++;
    return count;
}

jvmtiError shown_frame(JavaThread thread, jint depth, StackIter *frame) {
    JVMTI_REQUIRE(depth >= 0, ILLEGAL_ARGUMENT);
    *frame = java_thread_frames(thread);
    do JVMTI_REQUIRE(shown_next(frame), NO_MORE_FRAMES);
    while (depth--);
    return JVMTI_ERROR_NONE;
}

bool shown_top(const Thread *thread, StackIter *frame) {
    const NativeFrame *newest = (const NativeFrame *)thread->top_frame;
    if (newest && newest->header.kind == FRAME_NATIVE && method_is_linker(newest->method)) return false;
    *frame = stack_iter(thread);
    return stack_next(frame) && !frame->is_saved && agents_see(frame->method);
}

jvmtiFrameInfo shown_place(const StackIter *frame) {
    return frame->body ? (jvmtiFrameInfo){(jmethodID)body_method_id(frame->body), frame->bci}
                       : (jvmtiFrameInfo){(jmethodID)frame->method, -1};
}

JVMTI_FUNCTION(16, GetFrameCount, jthread thread, jint *count) {
    JVMTI_ENTER(env, PHASE_LIVE);
    HOLD_THREAD(thread);
    JVMTI_NOT_NULL(count);
    *count = (jint)shown_count(target);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(19, GetFrameLocation, jthread thread, jint depth, jmethodID *method, jlocation *location) {
    JVMTI_ENTER(env, PHASE_LIVE);
    HOLD_THREAD(thread);
    JVMTI_REQUIRE(depth >= 0, ILLEGAL_ARGUMENT);
    JVMTI_NOT_NULL(method && location);
    StackIter frame;
    JVMTI_TRY(shown_frame(target, depth, &frame));
    const jvmtiFrameInfo place = shown_place(&frame);
    *method = place.method;
    *location = place.location;
    return JVMTI_ERROR_NONE;
}

/* Gives how many frames there were, up to `most`. */
static jint read_places(StackIter frames, jint most, jvmtiFrameInfo *places) {
    jint count = 0;
    while (count < most && shown_next(&frames)) places[count++] = shown_place(&frames);
    return count;
}

JVMTI_FUNCTION(104, GetStackTrace, jthread thread, jint start, jint most, jvmtiFrameInfo *places, jint *count) {
    JVMTI_ENTER(env, PHASE_LIVE);
    HOLD_THREAD(thread);
    JVMTI_REQUIRE(most >= 0, ILLEGAL_ARGUMENT);
    JVMTI_NOT_NULL(places && count);
    const jint total = start ? (jint)shown_count(target) : 1, skipped = start < 0 ? total + start : start;
    JVMTI_REQUIRE(skipped >= 0 && skipped < total, ILLEGAL_ARGUMENT);
    StackIter frames = java_thread_frames(target);
    for (jint i = 0; i < skipped; i++) shown_next(&frames);
    *count = read_places(frames, most, places);
    return JVMTI_ERROR_NONE;
}

typedef VEC(Ref) ThreadObjects;

static jint frames_to_read(Ref object, jint most) {
    jint count = 0;
    for (StackIter frames = thread_frames(object); count < most && shown_next(&frames);) count++;
    return count;
}

/* The frames follow the records in one allocation. Frees `objects`. */
static jvmtiStackInfo *read_stacks(Thread *t, ThreadObjects objects, jint most) {
    size_t frame_count = 0;
    for (size_t i = 0; i < objects.count; i++) frame_count += (size_t)frames_to_read(objects.items[i], most);
    jvmtiStackInfo *stacks = jvmti_allocate(objects.count * sizeof *stacks + frame_count * sizeof(jvmtiFrameInfo));
    for (size_t i = 0, used = 0; i < objects.count; used += (size_t)stacks[i++].frame_count) {
        jvmtiFrameInfo *places = (jvmtiFrameInfo *)(stacks + objects.count) + used;
        stacks[i] = (jvmtiStackInfo){jvmti_local(t, objects.items[i]), java_thread_state(objects.items[i]), places,
                                     read_places(thread_frames(objects.items[i]), most, places)};
    }
    free(objects.items);
    return stacks;
}

JVMTI_FUNCTION(100, GetAllStackTraces, jint most, jvmtiStackInfo **stacks, jint *count) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_REQUIRE(most >= 0, ILLEGAL_ARGUMENT);
    JVMTI_NOT_NULL(stacks && count);
    ThreadObjects objects = {0};
    world_stop(t);
    FOR_EACH_ALIVE(thread) VEC_PUSH(&objects, thread->object);
    *count = (jint)objects.count;
    *stacks = read_stacks(t, objects, most);
    world_resume(t);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(101, GetThreadListStackTraces, jint count, const jthread *threads, jint most, jvmtiStackInfo **stacks) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_REQUIRE(count >= 0 && most >= 0, ILLEGAL_ARGUMENT);
    JVMTI_NOT_NULL(threads && stacks);
    for (jint i = 0; i < count; i++)
        JVMTI_REQUIRE(threads[i] && root_local(t, java_thread_object(t, threads[i])), INVALID_THREAD);
    ThreadObjects objects = {0};
    world_stop(t);
    for (jint i = 0; i < count; i++) VEC_PUSH(&objects, jvmti_ref(threads[i]));
    *stacks = read_stacks(t, objects, most);
    world_resume(t);
    return JVMTI_ERROR_NONE;
}
