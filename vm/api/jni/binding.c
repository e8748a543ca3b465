#include "vm/api/jni/binding.h"
#include "loader.h"
#include "options.h"
#include "vm/api/jni/library.h"
#include "vm/classfile/names.h"
#include "vm/core/hooks.h"
#include <stdio.h>

static void log_binding(const char *event, const Method *method) {
    if (!vm_options.verbose_jni) return;
    printf("[jni,resolve] %s %s\n", event, METHOD_JAVA_NAME(method));
    fflush(stdout);
}

static void *set_code(Thread *t, const Method *method, void *code) {
    if (code && agents_want(EVENT_NATIVE_METHOD_BIND)) code = vm_hooks.agents.note_binding(t, method, code);
    Binding *binding = binding_of(method);
    if (code && !binding->downcall) __atomic_store_n(&binding->downcall, downcall_plan(method), __ATOMIC_RELEASE);
    __atomic_store_n(&binding->code, code, __ATOMIC_RELEASE);
    return code;
}

bool binding_call_jni(Thread *t, Method *method, const Value *args, Value *result) {
    const Binding *binding = binding_of(method);
    void *code = __atomic_load_n(&binding->code, __ATOMIC_ACQUIRE);
    if (!code) {
        code = library_find_native(t, method);
        log_binding(code ? "linked" : "cannot link", method);
        if (!code) return false;
        code = set_code(t, method, code);
    }
    return downcall_run(t, binding->downcall, code, args, result);
}

void binding_register(Thread *t, const Method *method, void *code) {
    if (binding_of(method)->vm_function || method->flags & METHOD_HAS_INTRINSIC) return;
    set_code(t, method, code);
    log_binding(code ? "registered" : "unregistered", method);
}
