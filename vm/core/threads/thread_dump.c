/* Threads and their stacks as text, in the form that HotSpot's SIGQUIT dump has and tools read. */
#include "base/text.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/names.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/locks.h"

enum { MAX_PRINTED_FRAMES = 1024 };

static void print_frame(const Method *method, uint32_t bci, int descriptor) {
    const Class *const owner = GET(method->owner);
    const Symbol *file = attributes_source_file(owner);
    text_print(descriptor, "\tat %s.%s(", CLASS_JAVA_NAME(owner), GET(method->name)->text);
    if (method->kind == METHOD_NATIVE || !file) {
        text_print(descriptor, "%s)\n", method->kind == METHOD_NATIVE ? "Native Method" : "Unknown Source");
        return;
    }
    const int line = attributes_line_number(method_body(method), bci);
    text_print(descriptor, line < 0 ? "%s)\n" : "%s:%d)\n", file->text, line);
}

static void print_object(const char *relation, Ref object, int descriptor) {
    text_print(descriptor, "\t- %s <0x%016lx> (a %s)\n", relation, (uintptr_t)ref_address(object),
               CLASS_JAVA_NAME(object_class(object)));
}

static void print_obstacle(const Thread *t, int descriptor) {
    const Ref obstacle = t->object ? locks_obstacle(t) : 0;
    if (!obstacle) return;
    const char *const on_monitor = thread_status(t) == STATUS_BLOCKED ? "waiting to lock" : "waiting on";
    print_object(t->awaited ? on_monitor : "parking to wait for ", obstacle, descriptor);
}

static void print_monitors(const HeldMonitors *held, int32_t depth, int descriptor) {
    for (size_t i = 0; i < held->count; i++)
        if (held->items[i].depth == depth) print_object("locked", held->items[i].object, descriptor);
}

static void print_stack(const Thread *t, const HeldMonitors *held, int descriptor) {
    int32_t depth = 0;
    for (StackIter frames = stack_iter(t); depth < MAX_PRINTED_FRAMES && stack_next(&frames); depth++) {
        print_frame(frames.method, frames.bci, descriptor);
        if (!depth) print_obstacle(t, descriptor);
        print_monitors(held, depth, descriptor);
    }
    print_monitors(held, LOCK_DEPTH_UNKNOWN, descriptor);
}

void thread_print_stack(const Thread *t, int descriptor) { print_stack(t, &(HeldMonitors){0}, descriptor); }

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

static char *name_of(Ref thread) { return string_to_utf8(THREAD_FIELD(Ref, thread, "name")); }

static void print_thread(const Thread *t) {
    char *const name = name_of(t->object);
    text_print(STDOUT_FILENO, "\n\"%s\" #%ld%s prio=%d tid=%u nid=0x%x\n   java.lang.Thread.State: %s\n", name,
               THREAD_FIELD(int64_t, t->object, "tid"), t->keeps_vm_alive ? "" : " daemon",
               THREAD_HELD_FIELD(int32_t, t->object, "priority"), t->id, t->os_id, status_text(thread_status(t)));
    free(name);
    const HeldMonitors held = locks_held_monitors(t);
    print_stack(t, &held, STDOUT_FILENO);
    free(held.items);
}

static void print_deadlocks(void) {
    const char *heading = "\nFound a Java-level deadlock:\n";
    FOR_EACH_ALIVE(stuck) {
        if (!locks_is_deadlocked(stuck, true)) continue;
        char *const name = name_of(stuck->object), *const owner = name_of(locks_obstacle_owner(stuck));
        text_print(STDOUT_FILENO, "%s\"%s\" waits for \"%s\"\n", heading, name, owner);
        print_obstacle(stuck, STDOUT_FILENO);
        free(name);
        free(owner);
        heading = "";
    }
}

void thread_dump_all(Thread *t) {
    world_stop(t);
    text_print(STDOUT_FILENO, "Full thread dump Thaw:\n");
    FOR_EACH_ALIVE(other) print_thread(other);
    print_deadlocks();
    text_print(STDOUT_FILENO, "\n");
    world_resume(t);
}
