/* The natives of java.lang.Thread that do not sleep, and the one of ScopedMemoryAccess, which looks at all stacks. */
#include "vm/core/hooks.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/backtrace.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/locks.h"
#include "vm/core/threads/monitor.h"
#include "vm/core/threads/native.h"
#include "vm/core/threads/virtual_thread.h"

NATIVE_ALIAS(native_nothing, "java/lang/Thread.registerNatives");
NATIVE_ALIAS(native_nothing, "java/lang/Thread.setPriority0");        /* Linux lets only root raise a priority. */
NATIVE_ALIAS(native_nothing, "java/lang/Thread.clearInterruptEvent"); /* For Windows. */
NATIVE_ALIAS(native_nothing, "jdk/internal/misc/ScopedMemoryAccess.registerNatives");

NATIVE(current_thread, "java/lang/Thread.currentThread") {
    result->ref = t->current;
    return true;
}

NATIVE(current_carrier, "java/lang/Thread.currentCarrierThread") {
    result->ref = t->object;
    return true;
}

/* The library gives the main thread its id, and takes all others from this counter. It asks once. */
NATIVE(next_id_address, "java/lang/Thread.getNextThreadIdOffset") {
    static int64_t next_id;
    next_id = THREAD_FIELD(int64_t, t->object, "tid") + 1;
    result->j = (intptr_t)&next_id;
    return true;
}

static void run_java_thread(Thread *t) {
    thread_publish_name(THREAD_FIELD(Ref, t->object, "name"));
    call_virtual(t, KNOWN_METHOD(t, "java/lang/Thread", "run", "()V"), ARGS({.ref = t->object}), NULL);
}

NATIVE(start, "java/lang/Thread.start0") {
    if (thread_of_object(args[0].ref)) return throw_without_message(t, "java/lang/IllegalThreadStateException");
    return thread_start(t, args[0].ref, run_java_thread);
}

NATIVE(set_native_name, "java/lang/Thread.setNativeName") {
    if (args[0].ref == t->object) thread_publish_name(args[1].ref);
    return true;
}

NATIVE(holds_lock, "java/lang/Thread.holdsLock") {
    if (!args[0].ref) return throw_null_pointer(t);
    result->i = monitor_owner(args[0].ref) == t->lock_id;
    return true;
}

NATIVE(get_threads, "java/lang/Thread.getThreads") {
    const RootScope first = scope_open(t);
    world_stop(t);
    FOR_EACH_ALIVE(other) if (!other->is_agent) root_local(t, other->object);
    world_resume(t);
    const int32_t count = (int32_t)(t->local_roots.count - first);
    result->ref = array_new(t, KNOWN_CLASS(t, "[Ljava/lang/Thread;"), count);
    if (!result->ref) return false;
    for (int32_t i = 0; i < count; i++) array_store_ref(result->ref, count - 1 - i, t->local_roots.items[first + i]);
    return true;
}
NATIVE_ALIAS(get_threads, "sun/management/ThreadImpl.getThreads");

static Ref to_element_arrays(Thread *t, const Backtrace *stacks, int32_t count) {
    const Ref arrays = array_new(t, KNOWN_CLASS(t, "[[Ljava/lang/StackTraceElement;"), count);
    for (int32_t i = 0; arrays && i < count; i++) {
        const Ref elements = backtrace_to_elements(t, stacks[i].items, stacks[i].count);
        if (!elements) return 0;
        array_store_ref(arrays, i, elements);
    }
    return arrays;
}

NATIVE(dump_threads, "java/lang/Thread.dumpThreads") {
    const int32_t count = array_length(args[0].ref);
    Backtrace *const stacks = memory_allocate(count * sizeof *stacks);
    world_stop(t);
    for (int32_t i = 0; i < count; i++) stacks[i] = backtrace_capture(t, thread_frames(array_ref(args[0].ref, i)));
    world_resume(t);
    result->ref = to_element_arrays(t, stacks, count);
    for (int32_t i = 0; i < count; i++) free(stacks[i].items);
    free(stacks);
    return result->ref;
}

/* Null for a virtual thread that is not mounted, whose frames the library walks itself. */
NATIVE(get_stack_trace, "java/lang/Thread.getStackTrace0") {
    world_stop(t);
    const bool is_unmounted = thread_object_is_virtual(args[0].ref) && !thread_running(args[0].ref);
    Backtrace stack = is_unmounted ? (Backtrace){0} : backtrace_capture(t, thread_frames(args[0].ref));
    world_resume(t);
    if (is_unmounted) return true;
    backtrace_drop_hidden(&stack);
    result->ref = backtrace_to_elements(t, stack.items, stack.count);
    free(stack.items);
    return result->ref;
}

NATIVE(stop, "java/lang/Thread.stop0") {
    const Ref object = args[0].ref, exception = args[1].ref;
    if (!exception) return throw_null_pointer(t);
    if (object == t->object) {
        t->exception = exception;
        return false;
    }
    world_stop(t);
    Thread *const target = thread_of_object(object);
    if (target) thread_send_stop(target, exception);
    world_resume(t);
    return true;
}

static bool set_suspended(Thread *t, Ref object, bool suspended) {
    world_stop(t);
    Thread *const target = thread_of_object(object);
    if (target) thread_set_suspended(target, suspended);
    world_resume(t);
    thread_await_resumption(t);
    return thread_poll_slow(t);
}

NATIVE(suspend, "java/lang/Thread.suspend0") { return set_suspended(t, args[0].ref, true); }
NATIVE(resume, "java/lang/Thread.resume0") { return set_suspended(t, args[0].ref, false); }

/* A scoped method has its sessions for arguments, and keeps them reachable until its access is over. */
static bool is_accessing(const Thread *t, Ref session) {
    for (StackIter frames = stack_iter(t); stack_next(&frames);)
        for (uint16_t local = 0; frames.method->flags & METHOD_SCOPED && local < frames.method->arg_slots; local++)
            if (stack_local(&frames, local) == session) return true;
    return false;
}

/* Gives the threads that are amid an access: of all at first, and later of the `earlier` ones. */
static ThreadVec find_accessors(Thread *t, Ref session, const ThreadVec *earlier) {
    ThreadVec found = {0};
    world_stop(t);
    for (const Thread *other = thread_first(); other; other = other->next) {
        if (other == t || (earlier && !threads_include(earlier, other))) continue;
        if (!earlier) vm_hooks.forget_session_checks(other);
        if (is_accessing(other, session)) VEC_PUSH(&found, other);
    }
    world_resume(t);
    return found;
}

/* The session is closed by now, so an access that checks it anew will throw. Its memory is safe to free once no frame
 * remembers an earlier check, and each thread has been seen outside an access. */
NATIVE(close_scope, "jdk/internal/misc/ScopedMemoryAccess.closeScope0") {
    ThreadVec accessors = find_accessors(t, args[1].ref, NULL);
    while (accessors.count) {
        thread_doze(t, deadline_after_nanos(NANOS_PER_MILLI / 10));
        const ThreadVec earlier = accessors;
        accessors = find_accessors(t, args[1].ref, &earlier);
        free(earlier.items);
    }
    result->i = true;
    return true;
}
