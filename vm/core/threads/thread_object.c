/* A thread's java.lang.Thread and its group: making, binding and ending them. */
#include "vm/classfile/names.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/exception.h"
#include "vm/core/threads/monitor.h"
#include "vm/core/threads/thread_private.h"
#include <stdio.h>

enum { NORMAL_PRIORITY = 5 };

static Ref *system_group, *main_group;

Ref thread_system_group(void) { return *system_group; }

static Thread **eetop_of(Ref object) { return &THREAD_FIELD(Thread *, object, "eetop"); }
Thread *thread_of_object(Ref object) { return __atomic_load_n(eetop_of(object), __ATOMIC_ACQUIRE); }

#define IS_INSTANCE_OF_EXACTLY(object, class_name) ((object) && GET(object_class(object)->name) == SYMBOL(class_name))

bool thread_object_is_virtual(Ref object) { return IS_INSTANCE_OF_EXACTLY(object, "java/lang/VirtualThread"); }

bool thread_object_only_serves_references(Ref object) {
    return IS_INSTANCE_OF_EXACTLY(object, "java/lang/ref/Reference$ReferenceHandler") ||
           IS_INSTANCE_OF_EXACTLY(object, "java/lang/ref/Finalizer$FinalizerThread") ||
           (IS_INSTANCE_OF_EXACTLY(object, "jdk/internal/misc/InnocuousThread") &&
            IS_INSTANCE_OF_EXACTLY(THREAD_HELD_FIELD(Ref, object, vm_release->thread_task),
                                   "jdk/internal/ref/CleanerImpl"));
}

void thread_object_bind(Thread *t) {
    __atomic_store_n(eetop_of(t->object), t, __ATOMIC_RELEASE);
    thread_set_status(t, STATUS_RUNNABLE);
}

void thread_object_unbind(Ref object) {
    __atomic_store_n(eetop_of(object), NULL, __ATOMIC_RELEASE);
    THREAD_HELD_FIELD(int32_t, object, "threadStatus") = 0;
}

static void dispatch_uncaught(Thread *t) {
    const Ref uncaught = exception_take(t);
    Method *const dispatch =
        KNOWN_METHOD(t, "java/lang/Thread", "dispatchUncaughtException", "(Ljava/lang/Throwable;)V");
    if (call_direct(t, dispatch, ARGS({.ref = t->object}, {.ref = uncaught}), NULL)) return;
    char *const name = string_to_utf8(THREAD_FIELD(Ref, t->object, "name"));
    fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
            CLASS_JAVA_NAME(object_class(exception_take(t))), name);
    free(name);
}

void thread_object_announce(Thread *t) {
    if (is_debugged() || agents_want(EVENT_THREAD_START)) vm_hooks.debugger->started(t);
}

void thread_object_end(Thread *t) {
    const Ref object = t->object;
    if (t->exception) dispatch_uncaught(t);
    call_direct(t, KNOWN_METHOD(t, "java/lang/Thread", "exit", "()V"), ARGS({.ref = object}), NULL);
    if (is_debugged() || agents_want(EVENT_THREAD_END)) vm_hooks.debugger->ending(t);
    monitor_enter(t, object);
    thread_set_status(t, STATUS_TERMINATED);
    __atomic_store_n(eetop_of(object), NULL, __ATOMIC_RELEASE);
    monitor_notify(t, object, true);
    monitor_exit(t, object);
    thread_check_stop(t);
    t->exception = t->current = t->object = 0;
    vm_hooks.agents.forget_thread(t);
}

static Method *named_constructor(Thread *t) {
    return KNOWN_METHOD(t, "java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
}

static bool add_to_group(Thread *t, Ref group, Ref object) {
    return !vm_release->groups_list_threads ||
           call_direct(t, KNOWN_METHOD(t, "java/lang/ThreadGroup", "add", "(Ljava/lang/Thread;)V"),
                       ARGS({.ref = group}, {.ref = object}), NULL);
}

/* Gives the current thread an object. The constructor copies from the current Thread, which is the new one itself. */
static bool create_object(Thread *t, Ref group, const char *name) {
    Class *const cls = KNOWN_CLASS(t, "java/lang/Thread");
    if (!cls || !class_initialize(t, cls) || !(t->current = t->object = object_new(t, cls))) return false;
    __atomic_store_n(eetop_of(t->object), t, __ATOMIC_RELEASE); /* An agent may meet it in its constructor. */
    if (thread_holder(t->object)) THREAD_HELD_FIELD(int32_t, t->object, "priority") = NORMAL_PRIORITY;
    const Ref text = name ? string_new(t, name) : 0;
    if (!t->exception) {
        Method *const constructor =
            name ? named_constructor(t)
                 : KNOWN_METHOD(t, "java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V");
        call_direct(t, constructor, ARGS({.ref = t->object}, {.ref = group}, {.ref = text}), NULL);
    }
    if (t->exception) {
        __atomic_store_n(eetop_of(t->object), NULL, __ATOMIC_RELEASE);
        t->current = t->object = 0;
        return false;
    }
    THREAD_HELD_FIELD(uint8_t, t->object, "daemon") = !t->keeps_vm_alive;
    thread_object_bind(t);
    return true;
}

bool thread_create_main_object(Thread *t) {
    const Ref system = call_new(t, KNOWN_METHOD(t, "java/lang/ThreadGroup", "<init>", "()V"), NULL);
    const Ref name = system ? string_new(t, "main") : 0;
    if (!name) return false;
    Method *const constructor =
        KNOWN_METHOD(t, "java/lang/ThreadGroup", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
    const Ref group = call_new(t, constructor, ARGS({.ref = system}, {.ref = name}));
    if (!group) return false;
    system_group = root_global(system);
    main_group = root_global(group);
    return create_object(t, group, "main"); /* A group that lists its threads gets it from System.initPhase1. */
}

bool thread_start_service(Thread *t, const char *name, void (*body)(Thread *t)) {
    const Ref text = string_new(t, name);
    const Ref object = text ? call_new(t, named_constructor(t), ARGS({.ref = *system_group}, {.ref = text})) : 0;
    if (!object) return false;
    THREAD_HELD_FIELD(uint8_t, object, "daemon") = true;
    return add_to_group(t, *system_group, object) && thread_start(t, object, body);
}

static bool join_group(Thread *t, Ref group, const char *name) {
    const RootScope scope = scope_open(t);
    const bool joined = create_object(t, root_local(t, group), name) && add_to_group(t, group, t->object);
    scope_close(t, scope);
    t->exception = 0;
    if (joined) thread_object_announce(t);
    return joined;
}

Thread *thread_attach(const char *name, Ref group, bool daemon) {
    Thread *const t = thread_adopt(daemon);
    if (!t || join_group(t, group ? group : *main_group, name)) return t;
    thread_detach(t);
    return NULL;
}

Thread *thread_attach_service(const char *name) { return thread_attach(name, *system_group, true); }

void thread_await_last(Thread *t) {
    const Ref ended = root_local(t, t->object);
    thread_object_end(t);
    /* With no room for another object, the shutdown hooks are started under the old one. */
    if (!join_group(t, *main_group, "DestroyJavaVM")) t->current = t->object = ended;
    thread_await_daemons_only(t);
}
