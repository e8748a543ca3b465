#include "vm/jdk/math.h"
#include "vm/classes/hierarchy.h"
#include "vm/runtime/native.h"

#define AS_NATIVE(name)                              \
    NATIVE(native_##name, "java/lang/Math." #name) { \
        result->d = name(args[0].d);                 \
        return true;                                 \
    }
MATH_UNARY_FUNCTIONS(AS_NATIVE)

NATIVE(native_pow, "java/lang/Math.pow") {
    result->d = math_pow(args[0].d, args[1].d);
    return true;
}

void math_replace_methods(const Class *draft) {
#define AS_NAME(name) #name,
    static const char *const names[] = {MATH_UNARY_FUNCTIONS(AS_NAME) "pow"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        class_declared_method(draft, symbol_of(names[i]), NULL)->kind = METHOD_NATIVE;
}
