#include "vm/jni/binding.h"
#include "vm/classes/hierarchy.h"
#include "vm/classes/loader.h"
#include "vm/jni/functions.h"
#include "vm/jni/library.h"
#include "vm/options.h"
#include <stdio.h>

/* The linker makes these for the section. */
extern const VmNative vm_natives_start[] __asm__("__start_vm_natives") __attribute__((visibility("hidden")));
extern const VmNative vm_natives_end[] __asm__("__stop_vm_natives") __attribute__((visibility("hidden")));

bool native_nothing(JNI_UNUSED Thread *t, JNI_UNUSED const Value *args, JNI_UNUSED Value *result) { return true; }

/* Lengths rule out nearly every entry, so a scan costs less than building an index at each start would. */
static NativeFunction *find_vm_native(const Method *method) {
    const Loader *loader = GET(GET(method->owner)->loader);
    if (loader != loader_boot() && loader != loader_builtin(LOADER_PLATFORM)) return NULL;
    const Symbol *owner = GET(GET(method->owner)->name), *name = GET(method->name);
    const Symbol *descriptor = GET(method->descriptor);
    const size_t length = owner->length + 1u + name->length;
    NativeFunction *any_overload = NULL;
    for (const VmNative *entry = vm_natives_start; entry < vm_natives_end; entry++) {
        if (entry->name_length != length && entry->name_length != length + descriptor->length) continue;
        if (entry->name[owner->length] != '.' ||
            memcmp(entry->name + owner->length + 1, name->text, name->length) != 0 ||
            memcmp(entry->name, owner->text, owner->length) != 0)
            continue;
        if (entry->name_length == length) any_overload = entry->function;
        if (strcmp(entry->name + length, descriptor->text) == 0) return entry->function;
    }
    return any_overload;
}

Binding *binding_create(const Method *method) {
    Binding *binding = loader_allocate_state(method_keeper(method), sizeof *binding);
    binding->vm_function = find_vm_native(method);
    uint32_t unbound = 0;
    __atomic_compare_exchange_n(&GET(method->state)->binding.offset, &unbound, space_offset(binding), false,
                                __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return GET(GET(method->state)->binding);
}

static void log_binding(const char *event, const Method *method) {
    if (!vm_options.verbose_jni) return;
    printf("[jni,resolve] %s %s\n", event, METHOD_JAVA_NAME(method));
    fflush(stdout);
}

static void set_code(const Method *method, void *code) {
    Binding *binding = binding_of(method);
    if (code && !binding->downcall) __atomic_store_n(&binding->downcall, downcall_plan(method), __ATOMIC_RELEASE);
    __atomic_store_n(&binding->code, code, __ATOMIC_RELEASE);
}

bool native_call_library(Thread *t, const Value *args, Value *result) {
    const Method *method = ((const NativeFrame *)t->top_frame)->method;
    const Binding *binding = binding_of(method);
    void *code = __atomic_load_n(&binding->code, __ATOMIC_ACQUIRE);
    if (!code) {
        code = library_find_native(t, method);
        log_binding(code ? "linked" : "cannot link", method);
        if (!code) return false;
        set_code(method, code);
    }
    Value extended[method->arg_count + 1];
    for (int i = 0; i < method->arg_count; i++)
        extended[i] = value_extended((JavaType)GET(method->shape)->text[i], args[i]);
    return downcall_run(t, binding->downcall, code, extended, result);
}

/* The JDK's libraries register wrappers for natives that the VM has itself, and those stay the VM's. */
static void register_code(const Method *method, void *code) {
    if (binding_of(method)->vm_function || method->flags & METHOD_HAS_LEAF) return;
    set_code(method, code);
    log_binding(code ? "registered" : "unregistered", method);
}

static bool register_native(Thread *t, const Class *cls, const JNINativeMethod *entry) {
    const Symbol *name = symbol_find(entry->name, strlen(entry->name));
    const Symbol *descriptor = symbol_find(entry->signature, strlen(entry->signature));
    const Method *method = name && descriptor ? class_find_method(cls, name, descriptor) : NULL;
    if (!method)
        return throw_new(t, EXC_NO_SUCH_METHOD, "Method %s.%s%s not found", CLASS_JAVA_NAME(cls), entry->name,
                         entry->signature);
    if (method->kind != METHOD_NATIVE)
        return throw_new(t, EXC_NO_SUCH_METHOD, "Method '%s' is not declared as native", METHOD_JAVA_NAME(method));
    register_code(method, entry->fnPtr);
    return true;
}

jint jni_RegisterNatives(JNIEnv *env, jclass cls, const JNINativeMethod *entries, jint count) {
    JNI_ENTER(env);
    for (jint i = 0; i < count; i++)
        if (!register_native(t, handle_class(cls), &entries[i])) return JNI_ERR;
    return JNI_OK;
}

jint jni_UnregisterNatives(JNIEnv *env, jclass handle) {
    JNI_ENTER(env);
    const Class *cls = handle_class(handle);
    for (int i = 0; i < cls->method_count; i++)
        if (GET(cls->methods)[i].kind == METHOD_NATIVE) register_code(&GET(cls->methods)[i], NULL);
    return JNI_OK;
}
