#include "vm/core/threads/backtrace.h"
#include "hierarchy.h"
#include "vm/classfile/attributes.h"
#include "vm/core/classes/load.h"
#include "vm/core/objects/results.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/callers.h"
#include "vm/core/threads/long_work.h"
#include <sys/param.h>

#define THROWABLE "java/lang/Throwable"
#define ELEMENT "java/lang/StackTraceElement"

enum { NATIVE_LINE_NUMBER = -2, USUAL_DEPTH_LIMIT = 1024 };
_Static_assert(sizeof(BacktraceFrame) == sizeof(int64_t), "a frame is one element of a long[]");

/* Gives how many calls are left without the newest ones called `name` that work on a throwable of class `thrown`. */
static size_t skip_own_methods(const RecordedCall *calls, size_t count, const Class *thrown, const Symbol *name) {
    for (; count; count--) {
        const Method *method = backtrace_method(&calls[count - 1].frame);
        if (GET(method->name) != name || !class_is_subtype(thrown, GET(method->owner))) break;
    }
    return count;
}

/* Roots a loader that could be unloaded once for each run of its frames. `last` starts as NULL. */
static void root_keeper(Thread *t, const Loader *keeper, const Loader **last) {
    if (keeper && keeper != *last) root_local(t, (*last = keeper)->object);
}

/* Brings the thread's record up to date, for a very deep stack only as far as it takes. Gives how many frames the trace
 * has. They are among the first `*end` calls of the record. */
static int32_t count_frames(Thread *t, const Class *thrown, size_t *end) {
    const int32_t limit = backtrace_depth_limit();
    /* The record takes room for all that is asked of it, and the limit may be billions. */
    const size_t expected = MIN((size_t)limit, MAX(2 * t->stack_record.places.count, USUAL_DEPTH_LIMIT));
    for (size_t most = expected + expected / 8 + 1;; most *= 2) {
        const bool is_whole = stack_record_update(t, most);
        const RecordedCall *calls = t->stack_record.calls.items;
        *end = skip_own_methods(calls, t->stack_record.calls.count, thrown, SYMBOL("fillInStackTrace"));
        *end = skip_own_methods(calls, *end, thrown, SYMBOL("<init>"));
        int32_t depth = 0;
        for (size_t left = *end; left && depth < limit;) depth += !calls[--left].is_hidden;
        if (is_whole || depth == limit) return depth;
    }
}

/* Fills `array` with those frames, and roots their loaders. */
static void copy_frames(Thread *t, size_t end, Ref array) {
    const RecordedCall *call = t->stack_record.calls.items + end;
    BacktraceFrame *frames = array_data(array);
    const Loader *last = NULL;
    for (int32_t depth = 0; depth < array_length(array);) {
        if ((--call)->is_hidden) continue;
        frames[depth] = call->frame;
        frames[depth++].is_newest = call == t->stack_record.calls.items + end - 1;
        root_keeper(t, GET(call->keeper), &last);
    }
}

/* `array` is rooted, and the roots since `scope` are the loaders. */
static Ref with_loaders(Thread *t, Ref array, RootScope scope) {
    const int32_t count = (int32_t)(t->local_roots.count - scope);
    if (!count) return array;
    const Ref holder = array_allocate(t, KNOWN_CLASS(t, "[Ljava/lang/Object;"), count + 1);
    if (!holder) return 0;
    Ref *elements = array_data(holder);
    elements[0] = array;
    memcpy(elements + 1, t->local_roots.items + scope, (size_t)count * sizeof(Ref));
    return holder;
}

bool backtrace_fill(Thread *t, Ref throwable) {
    if (vm_options.omit_stack_traces) return true;
    const RootScope scope = scope_open(t);
    size_t end;
    const int32_t depth = count_frames(t, object_class(throwable), &end);
    const uint32_t updates = t->stack_record.updates;
    const Ref array = array_new(t, class_primitive_array(TYPE_LONG), depth);
    /* An agent that is told of the array may make a trace of its own. */
    if (array && t->stack_record.updates != updates) count_frames(t, object_class(throwable), &end);
    const RootScope loaders = scope_open(t);
    if (array) copy_frames(t, end, array);
    const Ref backtrace = array ? with_loaders(t, array, loaders) : 0;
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

Backtrace backtrace_capture(Thread *t, StackIter frames) {
    Backtrace trace = {0};
    const Loader *last = NULL;
    while (trace.count < (size_t)backtrace_depth_limit() && stack_next_shown(&frames)) {
        const RecordedCall call = stack_record_call(&frames);
        VEC_PUSH(&trace, call.frame);
        root_keeper(t, GET(call.keeper), &last);
    }
    return trace;
}

void backtrace_drop_hidden(Backtrace *stack) {
    size_t kept = 0;
    for (size_t i = 0; i < stack->count; i++)
        if (!method_is_hidden(backtrace_method(&stack->items[i]))) stack->items[kept++] = stack->items[i];
    stack->count = kept;
}

Ref backtrace_module_version(Ref module) {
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
    SET_REF_FIELD(element, ELEMENT, "moduleVersion", backtrace_module_version(module));
}

bool backtrace_describe(Thread *t, Ref element, const Method *method, const MethodBody *body, uint32_t bci) {
    long_work_pause(t);
    const Class *owner = GET(method->owner);
    describe_origin(element, class_mirror(owner));
    FIELD(int32_t, element, ELEMENT, "lineNumber") = body                          ? attributes_line_number(body, bci)
                                                     : method->access & ACC_NATIVE ? NATIVE_LINE_NUMBER
                                                                                   : -1;
    const Symbol *file = attributes_source_file(body ? body_pool(body) : class_current(owner));
    return SET_MADE_FIELD(element, ELEMENT, "declaringClass", class_name_string(t, owner)) &&
           SET_MADE_FIELD(element, ELEMENT, "methodName", string_of_symbol(t, GET(method->name))) &&
           (!file || SET_MADE_FIELD(element, ELEMENT, "fileName", string_of_symbol(t, file)));
}

Ref backtrace_to_elements(Thread *t, const BacktraceFrame *frames, size_t count) {
    const Ref elements = array_new(t, KNOWN_CLASS(t, "[L" ELEMENT ";"), (int32_t)count);
    for (int32_t i = 0; elements && i < (int32_t)count; i++) {
        if (!set_made_element(elements, i, instance_new(t, KNOWN_CLASS(t, ELEMENT))) ||
            !backtrace_describe(t, array_ref(elements, i), backtrace_method(&frames[i]), backtrace_body(&frames[i]),
                                frames[i].bci))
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
        if (!backtrace_describe(t, array_ref(elements, i), backtrace_method(&frames[i]), backtrace_body(&frames[i]),
                                frames[i].bci))
            return false;
    }
    return true;
}

NATIVE(init_elements_of_throwable, ELEMENT ".initStackTraceElements([L" ELEMENT ";L" THROWABLE ";)V") {
    if (!args[1].ref) return throw_null_pointer(t);
    /* Another thread may replace it. */
    const Ref backtrace = root_local(t, FIELD(Ref, args[1].ref, THROWABLE, "backtrace"));
    return init_elements(t, ARGS(args[0], {.ref = backtrace}), result);
}
