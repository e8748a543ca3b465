#include "vm/jdk/backtrace.h"
#include "vm/classes/hierarchy.h"
#include "vm/classes/load.h"
#include "vm/classfile/attributes.h"
#include "vm/jdk/callers.h"
#include "vm/jdk/results.h"
#include "vm/objects/roots.h"

#define THROWABLE "java/lang/Throwable"
#define ELEMENT "java/lang/StackTraceElement"

enum { MAX_DEPTH = 1024, NATIVE_LINE_NUMBER = -2 };
_Static_assert(sizeof(BacktraceFrame) == sizeof(int64_t), "a frame is one element of a long[]");

/* Gives how many calls are left without the newest ones called `name` that work on a throwable of class `thrown`. */
static size_t skip_own_methods(const RecordedCall *calls, size_t count, const Class *thrown, const Symbol *name) {
    for (; count; count--) {
        const Method *method = GET(calls[count - 1].method);
        if (GET(method->name) != name || !class_is_subtype(thrown, GET(method->owner))) break;
    }
    return count;
}

/* Roots a loader that could be unloaded once for each run of its frames. `last` starts as NULL. */
static void root_keeper(Thread *t, const Loader *keeper, const Loader **last) {
    if (keeper && keeper != *last) root_local(t, (*last = keeper)->object);
}

/* Takes the frames that show from the thread's record, and roots their loaders. */
static int32_t pick_frames(Thread *t, const Class *thrown, BacktraceFrame frames[static MAX_DEPTH]) {
    const RecordedCall *calls = t->stack_record.calls.items;
    size_t left = skip_own_methods(calls, t->stack_record.calls.count, thrown, SYMBOL("fillInStackTrace"));
    left = skip_own_methods(calls, left, thrown, SYMBOL("<init>"));
    const bool newest_shows = left && !calls[left - 1].is_hidden;
    const Loader *last = NULL;
    int32_t depth = 0;
    while (left && depth < MAX_DEPTH) {
        const RecordedCall *call = &calls[--left];
        if (call->is_hidden) continue;
        frames[depth++] = (BacktraceFrame){call->method, call->bci, false};
        root_keeper(t, GET(call->keeper), &last);
    }
    frames[0].is_newest = newest_shows;
    return depth;
}

/* A very deep stack is recorded only as far as it takes. */
static int32_t collect_frames(Thread *t, const Class *thrown, BacktraceFrame frames[static MAX_DEPTH]) {
    for (size_t most = MAX_DEPTH + MAX_DEPTH / 8;; most *= 2) {
        const bool is_whole = stack_record_update(t, most);
        const int32_t depth = pick_frames(t, thrown, frames);
        if (is_whole || depth == MAX_DEPTH) return depth;
    }
}

/* The roots since `scope` are the loaders. */
static Ref with_loaders(Thread *t, Ref array, RootScope scope) {
    const int32_t count = (int32_t)(t->local_roots.count - scope);
    if (!count) return array;
    root_local(t, array);
    const Ref holder = array_allocate(t, KNOWN_CLASS(t, "[Ljava/lang/Object;"), count + 1);
    if (!holder) return 0;
    Ref *elements = array_data(holder);
    elements[0] = array;
    memcpy(elements + 1, t->local_roots.items + scope, (size_t)count * sizeof(Ref));
    return holder;
}

bool backtrace_fill(Thread *t, Ref throwable) {
    BacktraceFrame frames[MAX_DEPTH];
    const RootScope scope = scope_open(t);
    const int32_t depth = collect_frames(t, object_class(throwable), frames);
    const Ref array = array_allocate(t, class_primitive_array(TYPE_LONG), depth);
    if (array) memcpy(array_data(array), frames, depth * sizeof *frames);
    const Ref backtrace = array ? with_loaders(t, array, scope) : 0;
    scope_close(t, scope);
    FIELD(int32_t, throwable, THROWABLE, "depth") = backtrace ? depth : 0;
    return SET_MADE_FIELD(throwable, THROWABLE, "backtrace", backtrace);
}

static const BacktraceFrame *frames_in(Ref array, size_t *count) {
    if (array && object_class(array)->element_type == TYPE_REF) array = array_ref(array, 0);
    *count = array ? array_length(array) : 0;
    return array ? array_data(array) : NULL;
}

const BacktraceFrame *backtrace_frames(Ref throwable, size_t *count) {
    return frames_in(FIELD(Ref, throwable, THROWABLE, "backtrace"), count);
}

Backtrace backtrace_capture(Thread *t, const Thread *stopped) {
    Backtrace trace = {0};
    const Loader *last = NULL;
    for (StackIter iter = stack_iter(stopped); trace.count < MAX_DEPTH && stack_next(&iter);) {
        const RecordedCall call = stack_record_call(&iter);
        VEC_PUSH(&trace, (BacktraceFrame){call.method, call.bci, false});
        root_keeper(t, GET(call.keeper), &last);
    }
    return trace;
}

void backtrace_drop_hidden(Backtrace *stack) {
    size_t kept = 0;
    for (size_t i = 0; i < stack->count; i++)
        if (!method_is_hidden(GET(stack->items[i].method))) stack->items[kept++] = stack->items[i];
    stack->count = kept;
}

static Ref module_version(Ref module) {
    const Ref descriptor = FIELD(Ref, module, "java/lang/Module", "descriptor");
    const Ref version = descriptor ? FIELD(Ref, descriptor, "java/lang/module/ModuleDescriptor", "version") : 0;
    return version ? FIELD(Ref, version, "java/lang/module/ModuleDescriptor$Version", "version") : 0;
}

static void describe_origin(Ref element, Ref mirror) {
    const Ref loader = FIELD(Ref, mirror, "java/lang/Class", "classLoader");
    const Ref module = FIELD(Ref, mirror, "java/lang/Class", "module");
    SET_REF_FIELD(element, ELEMENT, "declaringClassObject", mirror);
    if (loader) SET_REF_FIELD(element, ELEMENT, "classLoaderName", FIELD(Ref, loader, "java/lang/ClassLoader", "name"));
    if (!module) return;
    SET_REF_FIELD(element, ELEMENT, "moduleName", FIELD(Ref, module, "java/lang/Module", "name"));
    SET_REF_FIELD(element, ELEMENT, "moduleVersion", module_version(module));
}

bool backtrace_describe(Thread *t, Ref element, const Method *method, uint32_t bci) {
    Class *owner = GET(method->owner);
    if (!class_thaw(t, owner)) return false;
    describe_origin(element, class_mirror(owner));
    FIELD(int32_t, element, ELEMENT, "lineNumber") =
        method->access & ACC_NATIVE ? NATIVE_LINE_NUMBER : attributes_line_number(method, bci);
    const Symbol *file = attributes_source_file(owner);
    return SET_MADE_FIELD(element, ELEMENT, "declaringClass", class_name_string(t, owner)) &&
           SET_MADE_FIELD(element, ELEMENT, "methodName", string_of_symbol(t, GET(method->name))) &&
           (!file || SET_MADE_FIELD(element, ELEMENT, "fileName", string_of_symbol(t, file)));
}

Ref backtrace_to_elements(Thread *t, const BacktraceFrame *frames, size_t count) {
    const Ref elements = array_new(t, KNOWN_CLASS(t, "[L" ELEMENT ";"), (int32_t)count);
    for (int32_t i = 0; elements && i < (int32_t)count; i++) {
        if (!set_made_element(elements, i, instance_new(t, KNOWN_CLASS(t, ELEMENT))) ||
            !backtrace_describe(t, array_ref(elements, i), GET(frames[i].method), frames[i].bci))
            return 0;
    }
    return elements;
}

/* An exception without a trace serves the program better than an OutOfMemoryError in its place. */
NATIVE(throwable_fill_in_stack_trace, THROWABLE ".fillInStackTrace") {
    if (!backtrace_fill(t, args[0].ref)) exception_take(t);
    return return_object(result, args[0].ref);
}

/* (elements, backtrace, depth) */
NATIVE(init_elements, ELEMENT ".initStackTraceElements") {
    const Ref elements = args[0].ref;
    if (!elements) return throw_null_pointer(t);
    size_t count;
    const BacktraceFrame *frames = frames_in(args[1].ref, &count);
    if ((size_t)array_length(elements) != count) return throw_without_message(t, "java/lang/IndexOutOfBoundsException");
    for (int32_t i = 0; i < (int32_t)count; i++) {
        if (!array_ref(elements, i)) return throw_null_pointer(t);
        if (!backtrace_describe(t, array_ref(elements, i), GET(frames[i].method), frames[i].bci)) return false;
    }
    return true;
}

NATIVE(init_elements_of_throwable, ELEMENT ".initStackTraceElements([L" ELEMENT ";L" THROWABLE ";)V") {
    if (!args[1].ref) return throw_null_pointer(t);
    /* Another thread may replace it. */
    const Ref backtrace = root_local(t, FIELD(Ref, args[1].ref, THROWABLE, "backtrace"));
    return init_elements(t, ARGS(args[0], {.ref = backtrace}), result);
}
