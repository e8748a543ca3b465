#include "vm/jdk/shortcut.h"
#include "hierarchy.h"
#include "loader.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/call.h"

/* The linker makes these for the section. */
extern const Shortcut shortcuts[] __asm__("__start_vm_shortcuts") __attribute__((visibility("hidden")));
extern const Shortcut shortcuts_end[] __asm__("__stop_vm_shortcuts") __attribute__((visibility("hidden")));

/* The table moves, but as yet only `initializer` leads into it. */
static Method *add_method(Class *draft) {
    const Method *old = GET(draft->methods);
    Method *methods = loader_allocate(loader_boot(), (draft->method_count + 1U) * sizeof *methods);
    memcpy(methods, old, draft->method_count * sizeof *methods);
    SET(draft->methods, methods);
    if (draft->initializer.offset) SET(draft->initializer, methods + (GET(draft->initializer) - old));
    return &methods[draft->method_count++];
}

static void attach(Class *draft, ptrdiff_t index) {
    Method *twin = add_method(draft), *method = &GET(draft->methods)[index];
    *twin = *method;
    twin->access = (twin->access & ~ACC_VISIBILITY) | ACC_PRIVATE;
    twin->flags |= METHOD_INJECTED;
    twin->attributes.offset = 0;
    method->kind = METHOD_NATIVE;
    method->body.offset = 0;
}

void shortcut_attach_all(Class *draft) {
    for (const Shortcut *entry = shortcuts; entry < shortcuts_end; entry++) {
        if (strcmp(entry->class_name, class_name(draft)) != 0) continue;
        const Method *method = class_declared_method(draft, symbol_of(entry->method_name),
                                                     *entry->descriptor ? symbol_of(entry->descriptor) : NULL);
        if (method) attach(draft, method - GET(draft->methods));
    }
}

Method *shortcut_original(const Method *method) {
    if (!method) return NULL;
    const Class *owner = GET(method->owner);
    Method *twin = GET(owner->methods) + owner->method_count - 1;
    while (twin->name.offset != method->name.offset || twin->descriptor.offset != method->descriptor.offset) twin--;
    return twin;
}

bool shortcut_decline(Thread *t, const Value *args, Value *result) {
    Frame *const own = t->top_frame;
    Method *const original = shortcut_original(((const NativeFrame *)own)->method);
    /* Its frame no longer keeps the arguments. */
    for (int i = 0; i < original->arg_count; i++)
        if (GET(original->shape)->text[i] == TYPE_REF) root_local(t, args[i].ref);
    t->top_frame = own->caller;
    const bool returned = call_direct(t, original, args, result);
    t->top_frame = own;
    return returned;
}
