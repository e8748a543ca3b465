#include "vm/core/threads/native.h"
#include "loader.h"
#include "vm/core/classes/substitute.h"

/* The linker makes these for the section. */
extern const VmNative vm_natives_start[] __asm__("__start_vm_natives") __attribute__((visibility("hidden")));
extern const VmNative vm_natives_end[] __asm__("__stop_vm_natives") __attribute__((visibility("hidden")));

bool native_nothing(__attribute__((unused)) Thread *t, __attribute__((unused)) const Value *args,
                    __attribute__((unused)) Value *result) {
    return true;
}

static HashTable *index_entries(void) {
    const size_t count = (size_t)(vm_natives_end - vm_natives_start);
    HashTable *table = NULL;
    hash_grow(&table, count);
    for (uint32_t i = 0; i < count; i++) hash_add(table, vm_natives_start[i].hash, i + 1);
    return table;
}

/* `descriptor` is empty for the entry that stands for any overload. */
static NativeFunction *find_entry(const Symbol *owner, const Symbol *name, const Symbol *descriptor) {
    const size_t start = owner->length + 1U, end = start + name->length, length = end + descriptor->length;
    const Symbol *last = descriptor->length ? descriptor : name;
    /* The first thread calls natives before there is a second, so the table is made once. */
    const HashTable *entries = CACHED(index_entries());
    FOR_HASHED(number, entries, NATIVE_HASH(length, last->text[last->length - 1])) {
        const VmNative *entry = &vm_natives_start[number - 1];
        if (entry->name_length == length && entry->name[owner->length] == '.' &&
            !memcmp(entry->name + start, name->text, name->length) &&
            !memcmp(entry->name, owner->text, owner->length) && !strcmp(entry->name + end, descriptor->text))
            return entry->function;
    }
    return NULL;
}

static NativeFunction *native_find(const Method *method) {
    const Substitute substitute = method_substitute(method);
    if (substitute.kind == SUBSTITUTE_NATIVE) return substitute.function;
    const Loader *loader = GET(GET(method->owner)->loader);
    if (loader != loader_boot() && loader != loader_builtin(LOADER_PLATFORM)) return NULL;
    const Symbol *owner = GET(GET(method->owner)->name),
                 *name = GET((vm_hooks.agents.wrapper_of(method) ?: method)->name);
    return find_entry(owner, name, GET(method->descriptor)) ?: find_entry(owner, name, SYMBOL(""));
}

Binding *binding_create(const Method *method) {
    Binding *binding = loader_allocate_state(method_keeper(method), sizeof *binding);
    binding->vm_function = native_find(method);
    uint32_t unbound = 0;
    __atomic_compare_exchange_n(&GET(method->state)->binding.offset, &unbound, space_offset(binding), false,
                                __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return GET(GET(method->state)->binding);
}

bool native_call_library(Thread *t, const Value *args, Value *result) {
    Method *method = ((const NativeFrame *)t->top_frame)->method;
    Value extended[method->arg_count + 1];
    for (int i = 0; i < method->arg_count; i++)
        extended[i] = value_extended((JavaType)GET(method->shape)->text[i], args[i]);
    return vm_hooks.call_jni(t, method, extended, result);
}
