/* Threads and their stacks as text, in the form that HotSpot's SIGQUIT dump has and tools read. */
#include "vm/classes/hierarchy.h"
#include "vm/classfile/attributes.h"
#include "vm/objects/string.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/thread_private.h"
#include <stdio.h>

enum { MAX_PRINTED_FRAMES = 1024 };

static void print_frame(const Method *method, uint32_t bci, int descriptor) {
    const Class *const owner = GET(method->owner);
    const Bytes file = attributes_find(owner, owner->attributes, SYMBOL("SourceFile"));
    dprintf(descriptor, "\tat %s.%s(", CLASS_JAVA_NAME(owner), GET(method->name)->text);
    if (method->kind == METHOD_NATIVE || !file.data) {
        dprintf(descriptor, "%s)\n", method->kind == METHOD_NATIVE ? "Native Method" : "Unknown Source");
        return;
    }
    const int line = attributes_line_number(method, bci);
    dprintf(descriptor, line < 0 ? "%s)\n" : "%s:%d)\n", pool_symbol(owner, read_be16(file.data))->text, line);
}

static ThreadStatus status_of(const Thread *t) { return THREAD_FIELD(ThreadStatus, t->object, "threadStatus"); }

static void print_object(const char *relation, Ref object, int descriptor) {
    dprintf(descriptor, "\t- %s <%p> (a %s)", relation, ref_address(object), CLASS_JAVA_NAME(object_class(object)));
    if (monitor_owner(object)) dprintf(descriptor, " held by tid=%u", monitor_owner(object));
    dprintf(descriptor, "\n");
}

static void print_obstacle(const Thread *t, int descriptor) {
    if (!t->object) return;
    const Ref blocker = THREAD_FIELD(Ref, t->object, "parkBlocker");
    if (t->awaited)
        print_object(status_of(t) == STATUS_BLOCKED ? "waiting to lock" : "waiting on", t->awaited, descriptor);
    else if (blocker)
        print_object("parking to wait for ", blocker, descriptor);
}

void thread_print_stack(const Thread *t, int descriptor) {
    int depth = 0;
    for (StackIter frames = stack_iter(t); depth < MAX_PRINTED_FRAMES && stack_next(&frames); depth++) {
        print_frame(frames.method, frames.bci, descriptor);
        if (!depth) print_obstacle(t, descriptor);
    }
}

static const char *status_text(ThreadStatus status) {
    switch (status) {
    case STATUS_TERMINATED: return "TERMINATED";
    case STATUS_RUNNABLE: return "RUNNABLE";
    case STATUS_SLEEPING: return "TIMED_WAITING (sleeping)";
    case STATUS_WAITING: return "WAITING (on object monitor)";
    case STATUS_WAITING_TIMED: return "TIMED_WAITING (on object monitor)";
    case STATUS_PARKED: return "WAITING (parking)";
    case STATUS_PARKED_TIMED: return "TIMED_WAITING (parking)";
    case STATUS_BLOCKED: return "BLOCKED (on object monitor)";
    }
    return "NEW";
}

static void print_thread(const Thread *t) {
    char *const name = string_to_utf8(THREAD_FIELD(Ref, t->object, "name"));
    dprintf(STDOUT_FILENO, "\n\"%s\" #%ld%s prio=%d tid=%u nid=0x%x\n   java.lang.Thread.State: %s\n", name,
            THREAD_FIELD(int64_t, t->object, "tid"), t->keeps_vm_alive ? "" : " daemon",
            THREAD_FIELD(int32_t, t->object, "priority"), t->id, t->os_id, status_text(status_of(t)));
    free(name);
    thread_print_stack(t, STDOUT_FILENO);
}

void thread_dump_all(Thread *t) {
    world_stop(t);
    dprintf(STDOUT_FILENO, "Full thread dump Thaw:\n");
    for (const Thread *other = thread_first(); other; other = other->next)
        if (other->object && thread_of_object(other->object)) print_thread(other);
    dprintf(STDOUT_FILENO, "\n");
    world_resume(t);
}
