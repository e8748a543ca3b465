#include "vm/interpreter/slow_paths.h"
#include "hierarchy.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/describe.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/load.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/exception.h"

const char *failed_check_class(FailedCheck failure) {
    static const char *const names[] = {
        [FAILED_NULL] = EXC_NULL_POINTER,    [FAILED_DIVISION] = EXC_ARITHMETIC, [FAILED_INDEX] = EXC_ARRAY_INDEX,
        [FAILED_LENGTH] = EXC_NEGATIVE_SIZE, [FAILED_CAST] = EXC_CLASS_CAST,     [FAILED_STORE] = EXC_ARRAY_STORE};
    return names[failure];
}

static bool throw_bad_cast(Thread *t, const Class *cls, const Class *target) {
    return throw_new(t, EXC_CLASS_CAST, "class %s cannot be cast to class %s (%s)", CLASS_JAVA_NAME(cls),
                     CLASS_JAVA_NAME(target), CLASS_PLACES(cls, target));
}

bool throw_failed_check(Thread *t, FailedCheck failure, int32_t first, int32_t second) {
    switch (failure) {
    case FAILED_NULL: return throw_null_pointer(t);
    case FAILED_DIVISION: return throw_new(t, EXC_ARITHMETIC, "/ by zero");
    case FAILED_INDEX: return throw_new(t, EXC_ARRAY_INDEX, "Index %d out of bounds for length %d", first, second);
    case FAILED_LENGTH: return array_check_length(t, first);
    case FAILED_CAST: return throw_bad_cast(t, space_at((uint32_t)first), space_at((uint32_t)second));
    default: return throw_new(t, EXC_ARRAY_STORE, "%s", CLASS_JAVA_NAME((const Class *)space_at((uint32_t)first)));
    }
}

bool throw_bad_element(Thread *t, Ref array, int32_t index) {
    return array ? throw_failed_check(t, FAILED_INDEX, index, array_length(array)) : throw_null_pointer(t);
}

__attribute__((noinline)) static bool refuse_instance(Thread *t, const Class *cls) {
    const bool is_abstract = cls->access & (ACC_ABSTRACT | ACC_INTERFACE);
    return throw_new(t, is_abstract ? "java/lang/InstantiationError" : EXC_ILLEGAL_ACCESS, "%s", CLASS_JAVA_NAME(cls));
}

Ref interpret_new(Thread *t, Class *from, uint16_t index) {
    Class *cls = resolve_class(t, from, index);
    if (!cls) return 0;
    if (!class_may_be_instantiated(cls)) return refuse_instance(t, cls);
    return class_initialize(t, cls) ? object_allocate(t, cls) : 0;
}

Ref interpret_new_array(Thread *t, Class *from, uint16_t index, int32_t length) {
    Class *component = resolve_class(t, from, index);
    Class *cls = component ? class_array_of(t, component) : NULL;
    return cls ? array_allocate(t, cls, length) : 0;
}

Ref interpret_new_multi(Thread *t, Class *from, uint16_t index, int dimensions, const Slot *lengths) {
    Class *cls = resolve_class(t, from, index);
    if (!cls) return 0;
    int32_t counts[UINT8_MAX];
    for (int i = 0; i < dimensions; i++) counts[i] = (int32_t)lengths[i];
    const RootScope scope = scope_open(t);
    const Ref array = array_new_multi(t, cls, dimensions, counts);
    scope_close(t, scope);
    return array;
}

/* NULL if resolving it has failed, and so has replaced the pending exception. */
static const Class *caught_class(Thread *t, Class *from, uint16_t catch_type) {
    const Class *cls = GET(pool_entry(from, catch_type)->cls);
    if (cls && !class_is_frozen(cls)) return cls;
    const RootScope scope = scope_open(t);
    const Ref exception = exception_take(t);
    cls = resolve_class(t, from, catch_type);
    if (cls) t->exception = exception;
    scope_close(t, scope);
    return cls;
}

int32_t find_handler(Thread *t, const MethodBody *body, uint32_t bci) {
    for (int i = 0; i < body->handler_count; i++) {
        const ExceptionHandler *entry = &GET(body->handlers)[i];
        if (bci < entry->start || bci >= entry->end) continue;
        if (!entry->catch_type) return entry->handler;
        const Class *cls = caught_class(t, body_pool(body), entry->catch_type);
        if (!cls && exception_is(t, EXC_LINKAGE)) bci = entry->handler;
        if (cls && class_is_subtype(object_class(t->exception), cls)) return entry->handler;
    }
    return -1;
}
