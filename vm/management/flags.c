/* The HotSpot flags that libraries ask for to learn the heap's size and the layout of objects. None can be set. */
#include "vm/jdk/results.h"
#include "vm/objects/box.h"
#include "vm/options.h"
#include "vm/runtime/call.h"

#define FLAG "com/sun/management/internal/Flag"

typedef struct {
    const char *name;
    JavaType type;
    int64_t value;
} Flag;

enum { FLAG_COUNT = 7 };

static Flag flag_at(int index) {
    const char *direct_limit = options_property("sun.nio.MaxDirectMemorySize");
    const Flag flags[FLAG_COUNT] = {
        {"InitialHeapSize", TYPE_LONG, (int64_t)vm_options.initial_heap},
        {"MaxHeapSize", TYPE_LONG, (int64_t)vm_options.max_heap},
        {"MaxDirectMemorySize", TYPE_LONG, direct_limit ? strtoll(direct_limit, NULL, 10) : 0},
        {"ThreadStackSize", TYPE_LONG, (int64_t)vm_options.stack_size / 1024},
        {"ObjectAlignmentInBytes", TYPE_LONG, GC_GRANULE},
        {"UseCompressedOops", TYPE_BOOLEAN, true},
        {"UseCompressedClassPointers", TYPE_BOOLEAN, true},
    };
    return flags[index];
}

static Ref flag_new(Thread *t, Flag flag) {
    Class *origins = KNOWN_CLASS(t, "com/sun/management/VMOption$Origin");
    const Ref name = origins && class_initialize(t, origins) ? string_new(t, flag.name) : 0;
    Ref value;
    if (!name || !box_value(t, flag.type, (Value){.j = flag.value}, &value)) return 0;
    const Ref origin = *(Ref *)field_static_address(KNOWN_FIELD("com/sun/management/VMOption$Origin", "OTHER"));
    return call_new(t,
                    KNOWN_METHOD(t, FLAG, "<init>",
                                 "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V"),
                    ARGS({.ref = name}, {.ref = value}, {.i = false}, {.i = false}, {.ref = origin}));
}

NATIVE_ALIAS(native_nothing, FLAG ".initialize");

NATIVE(flag_count, FLAG ".getInternalFlagCount") {
    result->i = FLAG_COUNT;
    return true;
}

/* The library asks for one name, or with null for all. */
NATIVE(get_flags, FLAG ".getFlags") {
    const Ref names = args[0].ref;
    for (int i = 0; i < FLAG_COUNT; i++) {
        const Flag flag = flag_at(i);
        if (names && string_to_symbol(NULL, array_ref(names, 0)) != symbol_of(flag.name)) continue;
        if (!set_made_element(args[1].ref, result->i++, flag_new(t, flag))) return false;
    }
    return true;
}
