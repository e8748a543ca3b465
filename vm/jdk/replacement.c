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

static inline bool pass_on(Thread *t, CallBody *call, Method *callee, const Value *args, Value *result) {
    Frame *const own = t->top_frame;
    /* Its frame no longer keeps the arguments. */
    for (int i = 0; i < callee->arg_count; i++)
        if (GET(callee->shape)->text[i] == TYPE_REF) root_local(t, args[i].ref);
    t->top_frame = own->caller;
    const bool returned = call(t, callee, args, result);
    t->top_frame = own;
    return returned;
}

static Method *own_original(const Thread *t) {
    return replacement_original(((const NativeFrame *)t->top_frame)->method);
}

bool replacement_decline(Thread *t, const Value *args, Value *result) {
    return pass_on(t, call_direct, own_original(t), args, result);
}

bool replacement_hand_over(Thread *t, const Value *args, Value *result) {
    return replacement_hand_to(t, own_original(t), args, result);
}

bool replacement_hand_to(Thread *t, Method *callee, const Value *args, Value *result) {
    return pass_on(t, call_unrooted, callee, args, result);
}
