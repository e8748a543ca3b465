/* Binding native methods to the VM's own functions or to JNI code, and calling them. */
#include "vm/classes/hierarchy.h"
#include "vm/classes/loader.h"
#include "vm/jni/functions.h"
#include "vm/jni/library.h"
#include "vm/jni/register_call.h"
#include "vm/options.h"
#include "vm/runtime/native.h"
#include <ffi.h>
#include <stdio.h>

/* What MethodState.binding leads to. A method is a VM native for good or never, so it needs one record. */
typedef struct Binding {
    NativeFunction *vm_function; /* NULL: this is the start of a JniBinding. */
    struct Binding *in_library;  /* For native_call_library. */
} Binding;

typedef struct {
    Binding header;
    void *code; /* NULL until it is found or registered. */
    ffi_cif signature;
    ffi_type *parameters[];
} JniBinding;

/* The linker makes these for the section. */
extern const VmNative vm_natives_start[] __asm__("__start_vm_natives") __attribute__((visibility("hidden")));
extern const VmNative vm_natives_end[] __asm__("__stop_vm_natives") __attribute__((visibility("hidden")));
extern const Replacement replacements_start[] __asm__("__start_vm_replacements") __attribute__((visibility("hidden")));
extern const Replacement replacements_end[] __asm__("__stop_vm_replacements") __attribute__((visibility("hidden")));

void native_replace_methods(const Class *draft) {
    for (const Replacement *entry = replacements_start; entry < replacements_end; entry++) {
        if (strcmp(entry->class_name, class_name(draft)) != 0) continue;
        Method *method = class_declared_method(draft, symbol_of(entry->method_name), NULL);
        if (method) method->kind = METHOD_NATIVE;
    }
}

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

static ffi_type *ffi_type_of(JavaType type) {
    switch (type) {
    case TYPE_VOID: return &ffi_type_void;
    case TYPE_REF: return &ffi_type_pointer;
    case TYPE_LONG: return &ffi_type_sint64;
    case TYPE_FLOAT: return &ffi_type_float;
    case TYPE_DOUBLE: return &ffi_type_double;
    default: return &ffi_type_sint32; /* Narrower arguments are widened already, and results get narrowed. */
    }
}

/* The C parameters that come before the method's own: the JNIEnv, and a static method's class. */
static unsigned leading_parameters(const Method *method) { return method->access & ACC_STATIC ? 2 : 1; }

static Binding *new_jni_binding(const Method *method) {
    const unsigned leading = leading_parameters(method), count = leading + method->arg_count;
    JniBinding *binding = loader_allocate_state(method_keeper(method), sizeof *binding + count * sizeof(ffi_type *));
    for (unsigned i = 0; i < count; i++)
        binding->parameters[i] = ffi_type_of(i < leading ? TYPE_REF : (JavaType)GET(method->shape)->text[i - leading]);
    ffi_prep_cif(&binding->signature, FFI_DEFAULT_ABI, count, ffi_type_of(method->return_type), binding->parameters);
    return &binding->header;
}

static Binding *binding_of(const Method *method) {
    MethodState *state = GET(method->state);
    if (GET(state->binding)) return GET(state->binding);
    NativeFunction *function = find_vm_native(method);
    Binding *binding = function ? space_allocate_state(sizeof *binding) : new_jni_binding(method);
    binding->vm_function = function;
    uint32_t unbound = 0;
    __atomic_compare_exchange_n(&state->binding.offset, &unbound, space_offset(binding), false, __ATOMIC_ACQ_REL,
                                __ATOMIC_ACQUIRE);
    return GET(state->binding);
}

static void log_binding(const char *event, const Method *method) {
    if (!vm_options.verbose_jni) return;
    printf("[jni,resolve] %s %s\n", event, METHOD_JAVA_NAME(method));
    fflush(stdout);
}

static bool call_jni(Thread *t, const Method *method, JniBinding *binding, void *code, const Value *args,
                     Value *result) {
    const unsigned leading = leading_parameters(method), count = binding->signature.nargs;
    const char *shape = GET(method->shape)->text;
    jvalue values[count + 1], returned;
    void *addresses[count];
    values[0].l = (jobject)jni_env(t);
    values[1].l = handle_of(class_mirror(GET(method->owner)));
    RegisterCall in_registers = {0};
    bool fits = true;
    for (unsigned i = 0; i < count; i++) {
        const JavaType type = i < leading ? TYPE_REF : (JavaType)shape[i - leading];
        if (i >= leading) values[i] = jni_from_value(type, args[i - leading]);
        addresses[i] = &values[i];
        fits = fits && register_call_add(&in_registers, type, values[i]);
    }
    const uint32_t outer_base = jni_frames_enter(t);
    thread_block(t);
    if (fits)
        returned = register_call_make(&in_registers, code, method->return_type);
    else
        ffi_call(&binding->signature, FFI_FN(code), &returned, addresses);
    thread_unblock(t);
    jni_frames_leave(t, outer_base);
    if (t->exception) return false;
    if (method->return_type != TYPE_VOID) *result = jni_to_value(method->return_type, returned);
    return true;
}

static bool find_and_call(Thread *t, const Method *method, JniBinding *jni, const Value *args, Value *result) {
    void *code = __atomic_load_n(&jni->code, __ATOMIC_RELAXED);
    if (!code) {
        code = library_find_native(t, method);
        log_binding(code ? "linked" : "cannot link", method);
        if (!code) return false;
        __atomic_store_n(&jni->code, code, __ATOMIC_RELAXED);
    }
    return call_jni(t, method, jni, code, args, result);
}

__attribute__((noinline)) static bool bind_and_call(Thread *t, const Method *method, const Value *args, Value *result) {
    Binding *binding = binding_of(method);
    return binding->vm_function ? binding->vm_function(t, args, result)
                                : find_and_call(t, method, (JniBinding *)binding, args, result);
}

bool native_call_library(Thread *t, const Value *args, Value *result) {
    const Method *method = ((const NativeFrame *)t->top_frame)->method;
    Binding *binding = binding_of(method);
    if (!binding->in_library) __atomic_store_n(&binding->in_library, new_jni_binding(method), __ATOMIC_RELEASE);
    return find_and_call(t, method, (JniBinding *)binding->in_library, args, result);
}

bool native_call(Thread *t, Method *method, const Value *args, Value *result) {
    const Binding *binding = GET(((const MethodState *)(space_base + method->state.offset))->binding);
    result->j = 0;
    if (LIKELY(binding && binding->vm_function)) return binding->vm_function(t, args, result);
    return bind_and_call(t, method, args, result);
}

/* The JDK's libraries register wrappers for natives that the VM has itself, and those stay the VM's. */
static void register_code(const Method *method, void *code) {
    Binding *binding = binding_of(method);
    if (binding->vm_function) return;
    __atomic_store_n(&((JniBinding *)binding)->code, code, __ATOMIC_RELAXED);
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
