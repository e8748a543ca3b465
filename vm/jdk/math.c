#include "vm/jdk/math.h"
#include "vm/runtime/native.h"

#define AS_NATIVE(name)                                   \
    REPLACEMENT(native_##name, "java/lang/Math", #name) { \
        result->d = name(args[0].d);                      \
        return true;                                      \
    }
MATH_UNARY_FUNCTIONS(AS_NATIVE)

REPLACEMENT(native_pow, "java/lang/Math", "pow") {
    result->d = math_pow(args[0].d, args[1].d);
    return true;
}
