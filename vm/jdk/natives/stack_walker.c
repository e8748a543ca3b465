/* The natives behind StackWalker. callStackWalk keeps an iterator on the C stack and calls back into Java, which
 * fetches further batches through the iterator's address, its "anchor", for as long as that call lasts. */
#include "loader.h"
#include "vm/classfile/names.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/backtrace.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/callers.h"
#include "vm/jdk/invoke/member_name.h"
#include "vm/options/release.h"

#define WALKER "java/lang/StackStreamFactory$AbstractStackWalker"
#define CLASS_INFO "java/lang/ClassFrameInfo"
#define FRAME_INFO "java/lang/StackFrameInfo"

/* From StackStreamFactory. */
enum { FILL_CLASSES_ONLY = 0x2, GET_CALLER_CLASS = 0x4, SHOW_HIDDEN_FRAMES = 0x20 };

/* From MethodHandleNatives.Constants. */
enum { MEMBER_IS_HIDDEN = 0x400000, MEMBER_FLAGS = 0xffffff };

NATIVE(check_modes, "java/lang/StackStreamFactory.checkStackWalkModes") {
    result->i = KNOWN_STATIC(int32_t, "java/lang/StackStreamFactory", "SHOW_HIDDEN_FRAMES") == SHOW_HIDDEN_FRAMES;
    return true;
}

typedef struct {
    StackIter iter; /* Stands on the next frame to report. */
    bool has_frame;
    int32_t mode;
} Walk;

static void advance(Walk *walk) { walk->has_frame = stack_next_shown(&walk->iter); }

static bool is_walker_frame(const Method *method) {
    const Class *owner = GET(method->owner);
    return class_is_boot_class(owner, SYMBOL("java/lang/StackWalker")) ||
           class_extends_boot_class(owner, SYMBOL(WALKER));
}

static bool fill_class_info(Thread *t, const Walk *walk, Ref info) {
    Method *method = walk->iter.method;
    int32_t *flags = &FIELD(int32_t, info, CLASS_INFO, "flags");
    *flags = (*flags & ~MEMBER_FLAGS) | member_name_method_flags(method) |
             (method_is_marked_hidden(method) ? MEMBER_IS_HIDDEN : 0);
    return SET_MADE_FIELD(info, CLASS_INFO, "classOrMemberName",
                          walk->mode & FILL_CLASSES_ONLY ? class_mirror(GET(method->owner))
                                                         : resolved_method_new(t, method));
}

/* Its line is looked up later, when the method may have another body. */
static void note_place(const StackIter *iter, Ref info) {
    FIELD(int32_t, info, FRAME_INFO, "bci") = (int32_t)iter->bci;
    SET(FIELD(BodyLink, info, FRAME_INFO, "vmBody"), (MethodBody *)iter->body);
    SET_REF_FIELD(info, FRAME_INFO, "vmKeeper", stack_keeper(iter)->object);
}

/* `frames` is a Class[], or its elements are there already. */
static bool report_frame(Thread *t, const Walk *walk, Ref frames, int32_t index) {
    const Class *owner = GET(walk->iter.method->owner);
    const Ref info = array_ref(frames, index);
    if (!(walk->mode & FILL_CLASSES_ONLY)) note_place(&walk->iter, info);
    if (!vm_release->frames_hold_member_names) return fill_class_info(t, walk, info);
    if (walk->mode & FILL_CLASSES_ONLY) return set_made_element(frames, index, class_mirror(owner));
    return member_name_fill(t, FIELD(Ref, info, FRAME_INFO, "memberName"), walk->iter.method);
}

/* `batch` is the three arguments size, start index and frames. `end` gets the index after the last frame filled. Where
 * frames are ClassFrameInfos, the size counts the elements before the start too. */
static bool fill_batch(Thread *t, Walk *walk, const Value *batch, int32_t *end) {
    const int32_t start = batch[1].i, size = batch[0].i - (vm_release->frames_hold_member_names ? 0 : start);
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

/* `args` starts with the walker, the mode and the number of frames to skip. */
static bool walk_stack(Thread *t, StackIter frames, const Value *args, const Value *batch, Value *result) {
    Walk walk = {.iter = frames, .mode = args[1].i};
    do advance(&walk);
    while (walk.has_frame && is_walker_frame(walk.iter.method));
    for (int32_t skipped = 0; walk.has_frame && skipped < args[2].i; skipped++) advance(&walk);
    int32_t end = 0;
    if (!fill_batch(t, &walk, batch, &end)) return false;
    const int32_t size = vm_release->frames_hold_member_names ? batch[0].i : end - batch[1].i;
    return call_direct(t, KNOWN_METHOD(t, WALKER, "doStackWalk", "(JIIII)Ljava/lang/Object;"),
                       ARGS(args[0], {.j = (intptr_t)&walk}, args[2], {.i = size}, batch[1], {.i = end}), result);
}

NATIVE(call_stack_walk, WALKER ".callStackWalk(JIII[Ljava/lang/Object;)Ljava/lang/Object;") {
    return walk_stack(t, stack_iter(t), args, &args[3], result);
}

/* The last scope to walk comes before the batch, and then a Continuation that is not running, or null. */
NATIVE(call_scoped_stack_walk, WALKER ".callStackWalk") {
    StackIter frames = args[4].ref ? stack_iter_saved(args[4].ref) : stack_iter(t);
    frames.last_scope = args[3].ref;
    return walk_stack(t, frames, args, &args[5], result);
}

/* (this, anchor, frames, Continuation). The walk goes on in the parent of one that it has finished. */
NATIVE(set_continuation, WALKER ".setContinuation") {
    Walk *walk = (Walk *)(intptr_t)args[1].j;
    walk->iter = stack_iter_saved(args[3].ref);
    advance(walk);
    return true;
}

/* (this, mode, anchor, batch) gives the end. */
NATIVE(fetch_frames, WALKER ".fetchStackFrames") {
    return fill_batch(t, (Walk *)(intptr_t)args[2].j, &args[3], &result->i);
}

/* (this, mode, anchor, size of the last batch, batch) gives the count. */
NATIVE(fetch_counted_frames, WALKER ".fetchStackFrames(IJIII[Ljava/lang/Object;)I") {
    if (!fill_batch(t, (Walk *)(intptr_t)args[2].j, &args[4], &result->i)) return false;
    result->i -= args[5].i;
    return true;
}

static const Method *method_of_frame(Ref info) {
    return vm_release->frames_hold_member_names ? member_name_method(FIELD(Ref, info, FRAME_INFO, "memberName"))
                                                : resolved_method(FIELD(Ref, info, CLASS_INFO, "classOrMemberName"));
}

NATIVE(expand_frame, FRAME_INFO ".expandStackFrameInfo") {
    const Ref info = args[0].ref;
    const Method *method = method_of_frame(info);
    return SET_MADE_FIELD(info, FRAME_INFO, "name", string_of_symbol(t, GET(method->name))) &&
           (FIELD(Ref, info, FRAME_INFO, "type") ||
            SET_MADE_FIELD(info, FRAME_INFO, "type", string_of_symbol(t, GET(method->descriptor))));
}

NATIVE(init_stack_trace_element, "java/lang/StackTraceElement.initStackTraceElement") {
    const Ref info = args[1].ref;
    const Method *method = method_of_frame(info);
    return backtrace_describe(t, args[0].ref, method, GET(FIELD(BodyLink, info, FRAME_INFO, "vmBody")),
                              FIELD(int32_t, info, FRAME_INFO, "bci"));
}
