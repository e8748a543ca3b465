/* Turns what the interpreter, threads and monitors report into events. */
#include "vm/api/jvmti/debugger.h"
#include "bytecode.h"
#include "profile.h"
#include "vm/api/jvmti/agents.h"
#include "vm/api/jvmti/breakpoints.h"
#include "vm/api/jvmti/notes.h"
#include "vm/code/dependencies.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/known.h"
#include "vm/core/threads/exception.h"
#include "vm/core/threads/thread_private.h"
#include "vm/interpreter/slow_paths.h"

JVMTI_CAPABILITY(can_generate_single_step_events, ONLOAD);
JVMTI_CAPABILITY(can_generate_exception_events, ONLOAD);
JVMTI_CAPABILITY(can_generate_method_entry_events, ONLOAD);
JVMTI_CAPABILITY(can_generate_method_exit_events, ONLOAD);
JVMTI_CAPABILITY(can_generate_monitor_events, ALWAYS);
JVMTI_CAPABILITY(can_support_virtual_threads, ALWAYS);

/* Each of these can first be had only during Agent_OnLoad, before any code runs. */
static const AgentCapabilities of_debuggers = {.can_access_local_variables = 1,
                                               .can_generate_breakpoint_events = 1,
                                               .can_generate_single_step_events = 1,
                                               .can_generate_exception_events = 1,
                                               .can_generate_frame_pop_events = 1,
                                               .can_generate_method_entry_events = 1,
                                               .can_generate_method_exit_events = 1,
                                               .can_generate_field_access_events = 1,
                                               .can_generate_field_modification_events = 1,
                                               .can_pop_frame = 1,
                                               .can_force_early_return = 1};

static bool is_programs_own(Dependency dependency) {
    const Class *owner = GET(body_method(dependency_subject(dependency))->owner);
    return !(owner->flags & (CLASS_TRUSTED | CLASS_VM_MADE));
}

/* A snapshot that was written without a debugger has code that drops the locals which it will not read. That is put up
 * with only in the JDK's methods. */
void debugging_update(Thread *t) {
    static bool has_checked_snapshot;
    vm_has_agents |= agent_envs != NULL;
    threads_may_stall |= agents_capabilities.can_suspend || agents_capabilities.can_generate_monitor_events;
    if (!t) vm_is_debugged = agents_capabilities.bits & of_debuggers.bits;
    if (!t || !vm_is_debugged) return;
    world_stop(t);
    if (!has_checked_snapshot) dependencies_require_locals(is_programs_own);
    has_checked_snapshot = true;
    for (Thread *thread = thread_first(); thread; thread = thread->next) debugged_update(thread);
    world_resume(t);
}

/* Debuggers look these up by name, as HotSpot has them from the start. */
void debugger_prepare(Thread *t) {
    static const char *const names[] = {EXC_NULL_POINTER,
                                        EXC_CLASS_CAST,
                                        EXC_ARITHMETIC,
                                        EXC_ILLEGAL_ARGUMENT,
                                        EXC_ARRAY_STORE,
                                        "java/lang/StackOverflowError",
                                        "java/lang/OutOfMemoryError"};
    for (size_t i = 0; is_debugged() && i < COUNT_OF(names); i++) {
        Class *cls = known_class(t, names[i]);
        if (!cls || !class_initialize(t, cls)) t->exception = 0;
    }
}

static jvalue to_jvalue(Thread *t, JavaType type, Value value) {
    if (type == TYPE_REF) return (jvalue){.l = handle_of(root_local(t, value.ref))};
    return (jvalue){.j = type == TYPE_VOID ? 0 : type_is_wide(type) ? value.j : value.ref};
}

/* A callback may run Java that throws and catches. */
static Ref reported_exception(const Thread *t) {
    const DebuggedThread *own = debugged(java_thread_of(t), false);
    return own && own->reported ? *own->reported : 0;
}

static void set_reported_exception(Thread *t, Ref exception) {
    DebuggedThread *own = exception != reported_exception(t) ? debugged(java_thread_of(t), true) : NULL;
    if (!own) return;
    if (own->reported) root_release(own->reported);
    own->reported = exception ? root_weak(exception) : NULL;
}

static void entered(Thread *t) {
    StackIter top;
    if (!agents_want(EVENT_METHOD_ENTRY) || !shown_top(t, &top)) return;
    const jmethodID method = shown_place(&top).method;
    FOR_EACH_LISTENER(t, EVENT_METHOD_ENTRY, jvmtiEventMethodEntry) callback(env, jni, thread, method);
}

static void send_exit_events(Thread *t, const StackIter *top, Value result) {
    const jmethodID method = shown_place(top).method;
    const bool has_thrown = t->exception, was_reported = has_thrown && t->exception == reported_exception(t);
    const RootScope scope = scope_open(t);
    const jvalue returned = to_jvalue(t, has_thrown ? TYPE_VOID : top->method->return_type, result);
    FOR_EACH_LISTENER(t, EVENT_METHOD_EXIT, jvmtiEventMethodExit)
    callback(env, jni, thread, method, has_thrown, returned);
    for (AgentEnv *asker = agent_envs; asker && top->body && frame_interpreted(top)->has_notes; asker = asker->next) {
        if (!notes_want_pop(t, asker)) continue;
        FOR_EACH_LISTENER(t, EVENT_FRAME_POP, jvmtiEventFramePop) {
            if (agent == asker) callback(env, jni, thread, method, has_thrown);
        }
    }
    scope_close(t, scope);
    if (was_reported) set_reported_exception(t, t->exception);
}

/* A callback may yet ask for another outcome. */
static void leaving(Thread *t, Value *result) {
    StackIter top;
    if (!shown_top(t, &top)) return;
    const InterpretedFrame *frame = frame_interpreted(&top);
    if (!frame || !notes_force_outcome(t, frame, result)) {
        send_exit_events(t, &top, *result);
        if (frame) notes_force_outcome(t, frame, result);
    }
    if (frame && frame->has_notes) notes_drop(t);
}

static DebugVerdict reached(Thread *t, InterpretedFrame *frame) {
    StackIter top;
    if (!shown_top(t, &top)) return DEBUG_GO_ON;
    if (notes_heed_exit(t, frame)) return DEBUG_LEAVE;
    if (t->is_stepping && !t->hides_steps) {
        const jvmtiFrameInfo at = shown_place(&top);
        FOR_EACH_LISTENER(t, EVENT_SINGLE_STEP, jvmtiEventSingleStep)
        callback(env, jni, thread, at.method, at.location);
        if (notes_heed_exit(t, frame)) return DEBUG_LEAVE;
    }
    const jvmtiFrameInfo at = shown_place(&top);
    if (breakpoints_have(method_body((const Method *)at.method), top.bci)) {
        t->hides_steps = false;
        FOR_EACH_LISTENER(t, EVENT_BREAKPOINT, jvmtiEventBreakpoint) {
            if (agent->capabilities.can_generate_breakpoint_events) callback(env, jni, thread, at.method, at.location);
        }
        if (notes_heed_exit(t, frame)) return DEBUG_LEAVE;
    }
    return t->stop_exception && !thread_check_stop(t) ? DEBUG_RELOAD : DEBUG_GO_ON;
}

/* Where the pending exception will be caught, unless C takes it first. */
static jvmtiFrameInfo find_catcher(Thread *t, StackIter frames) {
    const Ref exception = t->exception;
    do {
        const int32_t handler = frames.body ? find_handler(t, frames.body, frames.bci) : -1;
        t->exception = exception;
        if (handler >= 0) return (jvmtiFrameInfo){shown_place(&frames).method, handler};
    } while (shown_next(&frames));
    return (jvmtiFrameInfo){NULL, 0};
}

/* Events give a native method the location 0. */
static jvmtiFrameInfo event_place(const StackIter *frame) {
    return (jvmtiFrameInfo){shown_place(frame).method, frame->bci};
}

static DebugVerdict threw(Thread *t) {
    StackIter top;
    if (notes_repeat_call(t)) return DEBUG_RELOAD;
    if (!t->exception || !shown_top(t, &top)) return DEBUG_GO_ON;
    const bool is_new = t->exception != reported_exception(t) || (top.body && top.body->code[top.bci] == OP_athrow);
    if (is_new && agents_listen(t, EVENT_EXCEPTION)) {
        const RootScope scope = scope_open(t);
        const jobject exception = handle_of(root_local(t, t->exception));
        const jvmtiFrameInfo at = event_place(&top), catcher = find_catcher(t, top);
        FOR_EACH_LISTENER(t, EVENT_EXCEPTION, jvmtiEventException) {
            callback(env, jni, thread, at.method, at.location, exception, catcher.method, catcher.location);
        }
        scope_close(t, scope);
        set_reported_exception(t, t->exception);
    }
    return top.body ? notes_heed_exit(t, frame_interpreted(&top)) : DEBUG_GO_ON;
}

static void caught(Thread *t, InterpretedFrame *frame) {
    StackIter top;
    set_reported_exception(t, 0);
    if (!agents_want(EVENT_EXCEPTION_CATCH) || !shown_top(t, &top)) return;
    const jvmtiFrameInfo at = shown_place(&top);
    const jobject exception = handle_of((Ref)frame->top[-1]);
    FOR_EACH_LISTENER(t, EVENT_EXCEPTION_CATCH, jvmtiEventExceptionCatch) {
        callback(env, jni, thread, at.method, at.location, exception);
    }
}

static void accessing(Thread *t, const Field *field, Ref object, const Value *stored) {
    StackIter top;
    if (!watches_have(field, stored ? EVENT_FIELD_MODIFICATION : EVENT_FIELD_ACCESS) || !shown_top(t, &top)) return;
    if (!object && !(field->access & ACC_STATIC)) return;
    const RootScope scope = scope_open(t);
    const jvmtiFrameInfo at = event_place(&top);
    const jclass owner = handle_of(root_local(t, class_mirror(GET(field->owner))));
    const jobject holder = handle_of(root_local(t, object));
    if (stored) {
        const jvalue value = to_jvalue(t, field->type, *stored);
        FOR_EACH_LISTENER(t, EVENT_FIELD_MODIFICATION, jvmtiEventFieldModification) {
            callback(env, jni, thread, at.method, at.location, owner, holder, (jfieldID)field, (char)field->type,
                     value);
        }
    } else {
        FOR_EACH_LISTENER(t, EVENT_FIELD_ACCESS, jvmtiEventFieldAccess) {
            callback(env, jni, thread, at.method, at.location, owner, holder, (jfieldID)field);
        }
    }
    scope_close(t, scope);
}

static void send_thread_event(Thread *t, AgentEvent event) {
    FOR_EACH_LISTENER(t, event, jvmtiEventThreadStart) callback(env, jni, thread);
}

static void started(Thread *t) {
    if (is_debugged()) debugged_update(t);
    if (!t->was_deferred) send_thread_event(t, EVENT_THREAD_START);
}

static void ending(Thread *t) {
    if (java_thread_is_virtual(java_thread_of(t))) return; /* It is ending the VM. */
    send_thread_event(t, EVENT_THREAD_END);
    debugged_release(t);
}

static void switched(Thread *t, bool is_new) {
    t->interprets_only = false; /* The other thread's frames have to be marked too. */
    if (is_debugged()) debugged_update(t);
    java_thread_switch(t);
    if (is_new) send_thread_event(t, EVENT_VIRTUAL_THREAD_START);
}

static void virtual_ending(Thread *t) {
    send_thread_event(t, EVENT_VIRTUAL_THREAD_END);
    debugged_release(t);
    agents_forget_thread(t);
}

static void monitor(Thread *t, AgentEvent event, Ref object, int64_t detail) {
    if (!t->object) return;
    const RootScope scope = scope_open(t);
    const jobject handle = handle_of(root_local(t, object));
    if (event == EVENT_MONITOR_WAIT)
        FOR_EACH_LISTENER(t, event, jvmtiEventMonitorWait) callback(env, jni, thread, handle, detail);
    else if (event == EVENT_MONITOR_WAITED)
        FOR_EACH_LISTENER(t, event, jvmtiEventMonitorWaited) callback(env, jni, thread, handle, (jboolean)detail);
    else
        FOR_EACH_LISTENER(t, event, jvmtiEventMonitorContendedEnter) callback(env, jni, thread, handle);
    scope_close(t, scope);
}

const DebuggerHooks debugger_hooks = {.entered = entered,
                                      .leaving = leaving,
                                      .reached = reached,
                                      .threw = threw,
                                      .caught = caught,
                                      .accessing = accessing,
                                      .rebuilt = notes_apply,
                                      .has_breakpoint = breakpoints_have,
                                      .is_watched = watches_have_any,
                                      .started = started,
                                      .ending = ending,
                                      .switched = switched,
                                      .virtual_ending = virtual_ending,
                                      .monitor = monitor};
