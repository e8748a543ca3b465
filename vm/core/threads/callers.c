#include "vm/core/threads/callers.h"
#include "vm/core/classes/resolve.h"

static bool is_method_accessor(const Class *cls) {
    return class_extends_boot_class(cls, SYMBOL("jdk/internal/reflect/MethodAccessorImpl"));
}

bool method_only_forwards_calls(const Method *method) {
    const Class *owner = GET(method->owner);
    return method->flags & METHOD_LAMBDA_FORM || is_method_accessor(owner) ||
           (GET(method->name) == SYMBOL("invoke") && class_is_boot_class(owner, SYMBOL("java/lang/reflect/Method")));
}

void stack_show_pose(StackIter *iter) {
    enum { CALL_AND_RETURN_SIZE = 4 };
    const uint32_t last_call = iter->body->code_length - CALL_AND_RETURN_SIZE;
    if (iter->bci >= last_call) return;
    iter->method = resolve_invoke_insn(NULL, iter->body, iter->body->code + last_call);
    iter->body = NULL;
    iter->bci = 0;
}
