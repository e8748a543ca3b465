#include "vm/runtime/native.h"
#include "vm/classes/loader.h"

/* The linker makes these for the section. */
extern const VmNative vm_natives_start[] __asm__("__start_vm_natives") __attribute__((visibility("hidden")));
extern const VmNative vm_natives_end[] __asm__("__stop_vm_natives") __attribute__((visibility("hidden")));

bool native_nothing(__attribute__((unused)) Thread *t, __attribute__((unused)) const Value *args,
                    __attribute__((unused)) Value *result) {
    return true;
}

/* Lengths rule out nearly every entry, so a scan costs less than building an index at each start would. */
NativeFunction *native_find(const Method *method) {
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
