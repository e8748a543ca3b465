#include "vm/api/jni/downcall.h"
#include "loader.h"

_Static_assert(HANDLE_KIND_BITS == 2 && offsetof(Downcall, float_count) == 8 && offsetof(Downcall, integers) == 10 &&
                   offsetof(Downcall, floats) == 20 && offsetof(Downcall, stack) == 38,
               "downcall_enter.S is wrong about Downcall");

const Downcall *downcall_plan(const Method *method) {
    Downcall *plan = loader_allocate(method_keeper(method), sizeof *plan + method->arg_count * sizeof *plan->stack);
    int integer_count = 0;
    if (method->access & ACC_STATIC) {
        plan->owner = handle_of(class_mirror(GET(method->owner)));
        integer_count++;
    }
    plan->return_type = method->return_type;
    for (uint8_t i = 0; i < method->arg_count; i++) {
        const JavaType type = (JavaType)GET(method->shape)->text[i];
        const bool is_floating = type == TYPE_FLOAT || type == TYPE_DOUBLE;
        const DowncallSource source = {type == TYPE_REF ? HANDLE_KIND_BITS : 0, i};
        if (is_floating && plan->float_count < FLOAT_REGISTERS)
            plan->floats[plan->float_count++] = source;
        else if (!is_floating && integer_count < INTEGER_REGISTERS)
            plan->integers[integer_count++] = source;
        else
            plan->stack[plan->stack_count++] = source;
    }
    return plan;
}
