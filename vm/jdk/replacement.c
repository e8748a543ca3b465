#include "vm/jdk/replacement.h"
#include "hierarchy.h"
#include "loader.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/call.h"

/* The table moves, but as yet only `initializer` leads into it. */
static Method *add_method(Class *draft) {
    const Method *old = GET(draft->methods);
    Method *methods = loader_allocate(loader_boot(), (draft->method_count + 1U) * sizeof *methods);
    memcpy(methods, old, draft->method_count * sizeof *methods);
    SET(draft->methods, methods);
    if (draft->initializer.offset) SET(draft->initializer, methods + (GET(draft->initializer) - old));
    return &methods[draft->method_count++];
}

void replacement_attach(Class *draft, size_t method_index) {
    Method *twin = add_method(draft), *method = &GET(draft->methods)[method_index];
    *twin = *method;
    twin->access = (twin->access & ~ACC_VISIBILITY) | ACC_PRIVATE;
    twin->flags = (twin->flags & ~METHOD_SUBSTITUTED) | METHOD_INJECTED;
    twin->attributes.offset = 0;
    method->kind = METHOD_NATIVE;
    method->body.offset = 0;
}

Method *replacement_original(const Method *method) {
    if (!method) return NULL;
    const Class *owner = GET(method->owner);
    return method_with_code(GET(owner->methods), owner->method_count, method);
}

static inline bool decline(Thread *t, CallBody *call, const Value *args, Value *result) {
    Frame *const own = t->top_frame;
    Method *const original = replacement_original(((const NativeFrame *)own)->method);
    /* Its frame no longer keeps the arguments. */
    for (int i = 0; i < original->arg_count; i++)
        if (GET(original->shape)->text[i] == TYPE_REF) root_local(t, args[i].ref);
    t->top_frame = own->caller;
    const bool returned = call(t, original, args, result);
    t->top_frame = own;
    return returned;
}

bool replacement_decline(Thread *t, const Value *args, Value *result) { return decline(t, call_direct, args, result); }

bool replacement_hand_over(Thread *t, const Value *args, Value *result) {
    return decline(t, call_unrooted, args, result);
}
