/* The natives behind StackWalker. callStackWalk keeps an iterator on the C stack and calls back into Java, which
 * fetches further batches through the iterator's address, its "anchor", for as long as that call lasts. */
#include "vm/classes/hierarchy.h"
#include "vm/invoke/member_name.h"
#include "vm/jdk/backtrace.h"
#include "vm/jdk/callers.h"
#include "vm/jdk/results.h"
#include "vm/runtime/call.h"

#define WALKER "java/lang/StackStreamFactory$AbstractStackWalker"
#define FRAME_INFO "java/lang/StackFrameInfo"

/* From StackStreamFactory. */
enum { FILL_CLASSES_ONLY = 0x2, GET_CALLER_CLASS = 0x4, SHOW_HIDDEN_FRAMES = 0x20 };

static bool library_mode_is(const Field *mode, int32_t expected) {
    return *(const int32_t *)field_static_address(mode) == expected;
}

NATIVE(check_modes, "java/lang/StackStreamFactory.checkStackWalkModes") {
    result->i =
        library_mode_is(KNOWN_FIELD("java/lang/StackStreamFactory", "FILL_CLASS_REFS_ONLY"), FILL_CLASSES_ONLY) &&
        library_mode_is(KNOWN_FIELD("java/lang/StackStreamFactory", "GET_CALLER_CLASS"), GET_CALLER_CLASS) &&
        library_mode_is(KNOWN_FIELD("java/lang/StackStreamFactory", "SHOW_HIDDEN_FRAMES"), SHOW_HIDDEN_FRAMES);
    return true;
}

typedef struct {
    StackIter iter; /* Stands on the next frame to report. */
    bool has_frame;
    int64_t mode;
} Walk;

static void advance(Walk *walk) { walk->has_frame = stack_next(&walk->iter); }

static bool is_walker_frame(const Method *method) {
    const Class *owner = GET(method->owner);
    return class_is_boot_class(owner, SYMBOL("java/lang/StackWalker")) ||
           class_extends_boot_class(owner, SYMBOL(WALKER));
}

/* `frames` is a Class[], or a StackFrameInfo[] whose elements are there already. */
static bool report_frame(Thread *t, const Walk *walk, Ref frames, int32_t index) {
    Class *owner = GET(walk->iter.method->owner);
    if (!class_thaw(t, owner)) return false;
    if (walk->mode & FILL_CLASSES_ONLY) return set_made_element(frames, index, class_mirror(owner));
    const Ref info = array_ref(frames, index);
    FIELD(int32_t, info, FRAME_INFO, "bci") = (int32_t)walk->iter.bci;
    return member_name_fill(t, FIELD(Ref, info, FRAME_INFO, "memberName"), walk->iter.method);
}

/* `batch` is the three arguments size, start index and frames. `end` gets the index after the last frame filled. */
static bool fill_batch(Thread *t, Walk *walk, const Value *batch, int32_t *end) {
    const int32_t size = batch[0].i, start = batch[1].i;
    const Ref frames = batch[2].ref;
    if (array_length(frames) - start < size) return throw_new(t, EXC_ILLEGAL_ARGUMENT, "not enough space in buffers");
    const bool shows_hidden = walk->mode & SHOW_HIDDEN_FRAMES && !(walk->mode & GET_CALLER_CLASS);
    for (*end = start; walk->has_frame && *end - start < size; advance(walk)) {
        const Method *method = walk->iter.method;
        if (method_is_hidden(method) && !shows_hidden) continue;
        if (walk->mode & GET_CALLER_CLASS && *end == start && method->flags & METHOD_CALLER_SENSITIVE)
            return throw_new(t, EXC_UNSUPPORTED, "StackWalker::getCallerClass called from @CallerSensitive '%s' method",
                             METHOD_JAVA_NAME(method));
        if (!report_frame(t, walk, frames, (*end)++)) return false;
    }
    return true;
}

/* (this, mode, frames to skip, batch size, start index, frames) */
NATIVE(call_stack_walk, WALKER ".callStackWalk") {
    Walk walk = {.iter = stack_iter(t), .mode = args[1].j};
    do advance(&walk);
    while (walk.has_frame && is_walker_frame(walk.iter.method));
    for (int32_t skipped = 0; walk.has_frame && skipped < args[2].i; skipped++) advance(&walk);
    int32_t end = 0;
    return fill_batch(t, &walk, &args[3], &end) &&
           call_direct(t, KNOWN_METHOD(t, WALKER, "doStackWalk", "(JIIII)Ljava/lang/Object;"),
                       ARGS(args[0], {.j = (intptr_t)&walk}, args[2], args[3], args[4], {.i = end}), result);
}

/* (this, mode, anchor, batch size, start index, frames) */
NATIVE(fetch_stack_frames, WALKER ".fetchStackFrames") {
    return fill_batch(t, (Walk *)(intptr_t)args[2].j, &args[3], &result->i);
}

NATIVE(init_stack_trace_element, "java/lang/StackTraceElement.initStackTraceElement") {
    const Ref info = args[1].ref;
    return backtrace_describe(t, args[0].ref, member_name_method(FIELD(Ref, info, FRAME_INFO, "memberName")),
                              FIELD(int32_t, info, FRAME_INFO, "bci"));
}
