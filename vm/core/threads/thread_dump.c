#include "vm/core/threads/thread_dump.h"
#include "base/text.h"
#include "options.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/names.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/backtrace.h"
#include "vm/core/threads/continuation.h"
#include "vm/core/threads/locks.h"
#include "vm/core/threads/virtual_thread.h"

enum { MOST_CRASH_FRAMES = 1024, SOURCE_SIZE = 512 };

static const char *describe_source(const StackIter *frame, char text[SOURCE_SIZE]) {
    const Symbol *const file = frame->body ? attributes_source_file(body_pool(frame->body)) : NULL;
    if (!frame->body || !file) return frame->body ? "Unknown Source" : "Native Method";
    const int line = attributes_line_number(frame->body, frame->bci);
    snprintf(text, SOURCE_SIZE, line < 0 ? "%s" : "%s:%d", file->text, line);
    return text;
}

void thread_print_stack(const Thread *t, int descriptor) {
    StackIter frames = stack_iter_whole(t);
    for (int depth = 0; depth < MOST_CRASH_FRAMES && stack_next(&frames); depth++)
        text_print(descriptor, "\tat %s.%s(%s)\n", CLASS_JAVA_NAME(GET(frames.method->owner)),
                   GET(frames.method->name)->text, describe_source(&frames, (char[SOURCE_SIZE]){0}));
}

static void print_string(const char *before, Ref string, const char *after, FILE *out) {
    char *const text = string_to_utf8(string);
    fprintf(out, "%s%s%s", before, text, after);
    free(text);
}

void print_class_module(const char *before, const Class *cls, const char *after, FILE *out) {
    const Ref module = FIELD(Ref, class_mirror(cls), "java/lang/Class", "module");
    const Ref name = module ? FIELD(Ref, module, "java/lang/Module", "name") : 0;
    if (!name) return;
    const Ref version = backtrace_module_version(module);
    print_string(before, name, version ? "" : after, out);
    if (version) print_string("@", version, after, out);
}

static void print_object(const char *relation, Ref object, FILE *out) {
    fprintf(out, "\t- %s<0x%016lx> (a %s", relation, (uintptr_t)ref_address(object),
            CLASS_JAVA_NAME(object_class(object)));
    if (GET(object_class(object)->name) == SYMBOL("java/lang/Class"))
        fprintf(out, " for %s", CLASS_JAVA_NAME(mirror_class(object)));
    fputs(")\n", out);
}

static void print_obstacle(Ref thread, FILE *out) {
    const Ref obstacle = locks_obstacle_of(thread);
    const char *const on_monitor = thread_status_of(thread) == STATUS_BLOCKED ? "waiting to lock " : "waiting on ";
    if (obstacle) print_object(thread_awaited(thread) ? on_monitor : "parking to wait for  ", obstacle, out);
}

static void print_monitors(const HeldMonitors *held, int32_t depth, FILE *out) {
    for (size_t i = 0; i < held->count; i++)
        if (held->items[i].depth == depth) print_object("locked ", held->items[i].object, out);
}

static void print_stack(Ref thread, FILE *out) {
    const HeldMonitors held = locks_held_monitors(thread);
    int32_t depth = 0;
    for (StackIter frames = thread_frames(thread); depth < backtrace_depth_limit() && stack_next(&frames); depth++) {
        const Class *const owner = GET(frames.method->owner);
        fprintf(out, "\tat %s.%s(", CLASS_JAVA_NAME(owner), GET(frames.method->name)->text);
        print_class_module("", owner, "/", out);
        fprintf(out, "%s)\n", describe_source(&frames, (char[SOURCE_SIZE]){0}));
        if (!depth) print_obstacle(thread, out);
        print_monitors(&held, depth, out);
    }
    print_monitors(&held, LOCK_DEPTH_UNKNOWN, out);
    free(held.items);
}

typedef struct {
    const char *of_os_thread, *of_java_thread;
} StatusWords;

static StatusWords status_words(ThreadStatus status) {
    switch (status) {
    case STATUS_TERMINATED: return (StatusWords){"runnable", "TERMINATED"};
    case STATUS_RUNNABLE: return (StatusWords){"runnable", "RUNNABLE"};
    case STATUS_SLEEPING: return (StatusWords){"waiting on condition", "TIMED_WAITING (sleeping)"};
    case STATUS_WAITING: return (StatusWords){"in Object.wait()", "WAITING (on object monitor)"};
    case STATUS_WAITING_TIMED: return (StatusWords){"in Object.wait()", "TIMED_WAITING (on object monitor)"};
    case STATUS_PARKED: return (StatusWords){"waiting on condition", "WAITING (parking)"};
    case STATUS_PARKED_TIMED: return (StatusWords){"waiting on condition", "TIMED_WAITING (parking)"};
    case STATUS_BLOCKED: return (StatusWords){"waiting for monitor entry", "BLOCKED (on object monitor)"};
    }
    return (StatusWords){"initialized", "NEW"};
}

static void print_name(const char *before, Ref thread, const char *after, FILE *out) {
    print_string(before, THREAD_FIELD(Ref, thread, "name"), after, out);
}

static void print_thread(const Thread *t, FILE *out) {
    const int64_t micros = t->os_id ? clock_nanos(clock_of_thread(t->os_id, THREAD_CPU_TIME)) / 1000 : 0;
    const StatusWords status = status_words(thread_status(t));
    print_name("\"", t->object, "\"", out);
    fprintf(out, " #%ld%s prio=%d os_prio=0 cpu=%ld.%02ldms tid=0x%016lx nid=0x%x %s  [0x%016lx]\n",
            THREAD_FIELD(int64_t, t->object, "tid"), t->keeps_vm_alive ? "" : " daemon",
            THREAD_HELD_FIELD(int32_t, t->object, "priority"), micros / 1000, micros % 1000 / 10, (uintptr_t)t,
            t->os_id, status.of_os_thread, t->top_frame ? t->blocked_sp & -(uintptr_t)PAGE_BYTES : 0);
    const bool carries = continuation_of_virtual_thread(t);
    const int64_t carried = THREAD_FIELD(int64_t, t->current, "tid");
    if (carries)
        fprintf(out, "   Carrying virtual thread #%ld\n", carried);
    else
        fprintf(out, "   java.lang.Thread.State: %s\n", status.of_java_thread);
    print_stack(t->object, out);
    if (carries) fprintf(out, "   Mounted virtual thread #%ld\n", carried);
    if (carries) print_stack(t->current, out);
    fputc('\n', out);
}

typedef VEC(Ref) Synchronizers;

static void note_if_owned(Ref object, void *owned) {
    if (locks_synchronizer_owner(object)) VEC_PUSH((Synchronizers *)owned, object);
}

static void print_synchronizers(const Thread *t, const Synchronizers *owned, FILE *out) {
    bool has_any = false;
    fputs("   Locked ownable synchronizers:\n", out);
    for (size_t i = 0; i < owned->count; i++) {
        if (locks_synchronizer_owner(owned->items[i]) != t->object) continue;
        print_object("", owned->items[i], out);
        has_any = true;
    }
    fputs(has_any ? "\n" : "\t- None\n\n", out);
}

static void print_wait(const Thread *t, FILE *out) {
    const Ref obstacle = locks_obstacle(t);
    const uintptr_t address = (uintptr_t)ref_address(obstacle);
    print_name("\"", t->object, "\":\n", out);
    if (t->awaited)
        fprintf(out, "  waiting to lock monitor 0x%016lx (object 0x%016lx, a ", address, address);
    else
        fprintf(out, "  waiting for ownable synchronizer 0x%016lx, (a ", address);
    fprintf(out, "%s),\n", CLASS_JAVA_NAME(object_class(obstacle)));
    print_name("  which is held by \"", locks_obstacle_owner(t), "\"\n\n", out);
}

/* Adds the members of the cycle to `stuck`. */
static void print_deadlock(const Thread *first, ThreadVec *stuck, FILE *out) {
    const size_t start = stuck->count;
    fputs("\nFound one Java-level deadlock:\n=============================\n", out);
    const Thread *member = first;
    do {
        VEC_PUSH(stuck, member);
        print_wait(member, out);
    } while ((member = thread_of_object(locks_obstacle_owner(member))) != first);
    fputs("Java stack information for the threads listed above:\n===================================================\n",
          out);
    for (size_t i = start; i < stuck->count; i++) {
        print_name("\"", stuck->items[i]->object, "\":\n", out);
        print_stack(stuck->items[i]->object, out);
    }
}

static void print_deadlocks(const ThreadVec *newest_first, FILE *out) {
    ThreadVec stuck = {0};
    int count = 0;
    for (size_t i = newest_first->count; i--;) {
        const Thread *const t = newest_first->items[i];
        if (!locks_is_deadlocked(t, true) || threads_include(&stuck, t)) continue;
        print_deadlock(t, &stuck, out);
        count++;
    }
    if (count) fprintf(out, "\nFound %d deadlock%s.\n\n", count, count == 1 ? "" : "s");
    free(stuck.items);
}

void thread_dump_all(Thread *t, bool with_synchronizers, FILE *out) {
    char date[32];
    struct tm now;
    strftime(date, sizeof date, "%F %T", localtime_r(&(time_t){time(NULL)}, &now));
    fprintf(out, "%s\nFull thread dump " VM_NAME " (%s %s):\n", date, options_property("java.vm.version"),
            options_property("java.vm.info"));
    fprintf(out, "JDK version: %s\n\n", options_property("java.vm.version"));
    Synchronizers owned = {0};
    ThreadVec threads = {0};
    world_stop(t);
    if (with_synchronizers) gc_visit_survivors(note_if_owned, &owned);
    FOR_EACH_ALIVE(other) VEC_PUSH(&threads, other);
    for (size_t i = threads.count; i--;) {
        print_thread(threads.items[i], out);
        if (with_synchronizers) print_synchronizers(threads.items[i], &owned, out);
    }
    print_deadlocks(&threads, out);
    world_resume(t);
    free(threads.items);
    free(owned.items);
}
