#include "vm/core/threads/callers.h"

static bool is_method_accessor(const Class *cls) {
    return class_extends_boot_class(cls, SYMBOL("jdk/internal/reflect/MethodAccessorImpl"));
}

bool method_only_forwards_calls(const Method *method) {
    const Class *owner = GET(method->owner);
    return method->flags & METHOD_LAMBDA_FORM || is_method_accessor(owner) ||
           (GET(method->name) == SYMBOL("invoke") && class_is_boot_class(owner, SYMBOL("java/lang/reflect/Method")));
}
