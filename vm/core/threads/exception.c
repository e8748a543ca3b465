#include "vm/core/threads/exception.h"
#include "base/owned_files.h"
#include "hierarchy.h"
#include "loader.h"
#include "options.h"
#include "vm/classfile/names.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/roots.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/backtrace.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/scoped_values.h"
#include "vm/options/on_error.h"
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static Class *out_of_memory_class, *stack_overflow_class;
static Ref *last_resort_error; /* An OutOfMemoryError for when even the error cannot be allocated. */

Ref exception_take(Thread *t) {
    const Ref exception = root_local(t, t->exception);
    t->exception = 0;
    return exception;
}

bool exception_is(const Thread *t, const char *class_name) {
    const Class *cls = loader_find_boot(class_name);
    return t->exception && cls && class_is_subtype(object_class(t->exception), cls);
}

static Ref construct(Thread *t, const char *class_name, const char *message) {
    if (!message) return call_new(t, known_method(t, class_name, "<init>", "()V"), NULL);
    const Ref text = string_new(t, message);
    return text ? call_new(t, known_method(t, class_name, "<init>", "(Ljava/lang/String;)V"), ARGS({.ref = text})) : 0;
}

static bool throw_with(Thread *t, const char *class_name, const char *message, bool keeps_cause) {
    if (!last_resort_error) fatal("%s while the VM starts: %s", class_name, message ? message : "");
    const RootScope scope = scope_open(t);
    const Ref cause = exception_take(t), exception = construct(t, class_name, message);
    if (exception) {
        if (keeps_cause && cause) SET_REF_FIELD(exception, "java/lang/Throwable", "cause", cause);
        t->exception = exception;
    }
    scope_close(t, scope);
    return false;
}

static void throw_formatted(Thread *t, const char *class_name, bool keeps_cause, const char *format,
                            va_list arguments) {
    char *message;
    if (!t) return;
    if (vasprintf(&message, format, arguments) < 0) message = NULL;
    throw_with(t, class_name, message, keeps_cause);
    free(message);
}

bool throw_new(Thread *t, const char *class_name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(t, class_name, false, format, arguments);
    va_end(arguments);
    return false;
}

bool throw_caused(Thread *t, const char *class_name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(t, class_name, true, format, arguments);
    va_end(arguments);
    return false;
}

bool throw_without_message(Thread *t, const char *class_name) { return t && throw_with(t, class_name, NULL, false); }

static const char *class_for_kind(ErrorKind kind) {
    switch (kind) {
    case ERR_CLASS_FORMAT: return EXC_CLASS_FORMAT;
    case ERR_CLASS_VERSION: return "java/lang/UnsupportedClassVersionError";
    case ERR_NOT_A_CLASS: return EXC_NO_CLASS_DEF;
    case ERR_VERIFY: return "java/lang/VerifyError";
    default: return EXC_INTERNAL;
    }
}

bool throw_error(Thread *t, const Error *error) {
    return throw_new(t, class_for_kind(error->kind), "%s", error->message);
}

/* Runs no constructor. Throwable copes with that: a null cause and suppressed list only make it immutable. */
static Ref make_without_java(Thread *t, Class *cls, const char *message) {
    const Ref error = object_new(t, cls), text = error && message ? string_new(t, message) : 0;
    if (text) SET_REF_FIELD(error, "java/lang/Throwable", "detailMessage", text);
    return t->exception ? 0 : error;
}

static bool throw_without_java(Thread *t, Class *cls, const char *message) {
    static __thread bool is_making;
    if (!last_resort_error) fatal("the heap or the stack is too small to start the VM");
    scoped_values_forget(t);
    if (is_making) {
        t->exception = *last_resort_error;
        return false;
    }
    is_making = true;
    const RootScope scope = scope_open(t);
    t->exception = 0;
    const Ref error = make_without_java(t, cls, message);
    if (error) {
        backtrace_fill(t, error);
        t->exception = error;
    }
    scope_close(t, scope);
    is_making = false;
    return false;
}

/* Does what the options ask for at the first OutOfMemoryError. As on HotSpot, no shutdown hook runs. */
static void report_out_of_memory(Thread *t, const char *message) {
    enum { EXIT_OUT_OF_MEMORY = 3 };
    static bool was_reported;
    const bool is_fatal = vm_options.crash_on_out_of_memory || vm_options.exit_on_out_of_memory;
    if (__atomic_exchange_n(&was_reported, true, __ATOMIC_RELAXED)) return;
    if (!is_fatal && !vm_options.out_of_memory_commands && !vm_options.heap_dump_on_out_of_memory) return;
    world_stop(t);
    if (vm_options.heap_dump_on_out_of_memory) {
        dprintf(STDOUT_FILENO, "java.lang.OutOfMemoryError: %s\n", message);
        vm_hooks.dump_heap();
    }
    if (vm_options.out_of_memory_commands) dprintf(STDOUT_FILENO, "#\n# java.lang.OutOfMemoryError: %s\n", message);
    on_error_run("OnOutOfMemoryError", vm_options.out_of_memory_commands);
    if (vm_options.crash_on_out_of_memory) {
        dprintf(STDOUT_FILENO, "Aborting due to java.lang.OutOfMemoryError: %s\n", message);
        fatal("OutOfMemory encountered: %s", message);
    }
    if (vm_options.exit_on_out_of_memory) {
        dprintf(STDOUT_FILENO, "Terminating due to java.lang.OutOfMemoryError: %s\n", message);
        owned_files_remove();
        _exit(EXIT_OUT_OF_MEMORY);
    }
    world_resume(t);
}

bool throw_out_of_memory(Thread *t, const char *message) {
    if (t) report_out_of_memory(t, message);
    if (t && agents_want(EVENT_RESOURCE_EXHAUSTED)) vm_hooks.agents.note_exhaustion(t, message);
    return t && throw_without_java(t, out_of_memory_class, message);
}

bool throw_stack_overflow(Thread *t) { return throw_without_java(t, stack_overflow_class, NULL); }

bool exception_preallocate(Thread *t) {
    out_of_memory_class = KNOWN_CLASS(t, "java/lang/OutOfMemoryError");
    stack_overflow_class = KNOWN_CLASS(t, "java/lang/StackOverflowError");
    const Ref error = stack_overflow_class ? make_without_java(t, out_of_memory_class, "Java heap space") : 0;
    if (error) last_resort_error = root_global(error);
    return error;
}

static void describe_without_java(Ref exception) {
    enum { MOST_CAUSES = 32 }; /* They may form a circle. */
    for (int depth = 0; exception && depth <= MOST_CAUSES; depth++) {
        const Ref message = FIELD(Ref, exception, "java/lang/Throwable", "detailMessage");
        const Ref cause = FIELD(Ref, exception, "java/lang/Throwable", "cause");
        char *text = message ? string_to_utf8(message) : NULL;
        fprintf(stderr, "%s%s%s%s\n", depth ? "Caused by: " : "", CLASS_JAVA_NAME(object_class(exception)),
                text ? ": " : "", text ?: "");
        free(text);
        exception = cause == exception ? 0 : cause;
    }
}

void exception_describe(Thread *t) {
    const RootScope scope = scope_open(t);
    const Ref exception = exception_take(t);
    if (exception && !call_virtual(t, KNOWN_METHOD(t, "java/lang/Throwable", "printStackTrace", "()V"),
                                   ARGS({.ref = exception}), NULL))
        describe_without_java(exception);
    t->exception = 0;
    scope_close(t, scope);
}
