/* The natives behind the runtime, class loading and diagnostic beans. */
#include "vm/classes/loader.h"
#include "vm/classes/unload.h"
#include "vm/compiler/jit.h"
#include "vm/jdk/results.h"
#include "vm/objects/box.h"
#include "vm/objects/heap.h"
#include "vm/options.h"
#include "vm/runtime/call.h"
#include "vm/runtime/futex.h"

#define VM_BEAN "sun/management/VMManagementImpl"
#define FLAG "com/sun/management/internal/Flag"

NATIVE(declare_support, VM_BEAN ".initOptionalSupportFields") {
    static const char *const supported[] = {"currentThreadCpuTimeSupport",  "otherThreadCpuTimeSupport",
                                            "objectMonitorUsageSupport",    "synchronizerUsageSupport",
                                            "threadAllocatedMemorySupport", "threadContentionMonitoringSupport",
                                            "compTimeMonitoringSupport",    "gcNotificationSupport"};
    for (size_t i = 0; i < COUNT_OF(supported); i++)
        *(bool *)field_static_address(known_field(VM_BEAN, supported[i])) = true;
    return true;
}

NATIVE(process_id, VM_BEAN ".getProcessId") {
    result->i = getpid();
    return true;
}

NATIVE(uptime, VM_BEAN ".getUptime0") {
    result->j = (int64_t)heap_usage().nanos_since_start / NANOS_PER_MILLI;
    return true;
}

NATIVE(startup_time, VM_BEAN ".getStartupTime") {
    result->j = CACHED((clock_nanos(CLOCK_REALTIME) - (int64_t)heap_usage().nanos_since_start) / NANOS_PER_MILLI);
    return true;
}

NATIVE(compile_time, VM_BEAN ".getTotalCompileTime") {
    result->j = jit_nanos() / NANOS_PER_MILLI;
    return true;
}

NATIVE(total_class_count, VM_BEAN ".getTotalClassCount") {
    result->j = (int64_t)unload_class_count();
    for (const Loader *loader = loader_boot(); loader; loader = loader->next) {
        ClassSegmentIter classes = class_segment_iter(loader);
        for (const Class *cls; (cls = class_segment_next(&classes));)
            result->j += !class_is_array(cls) && !class_is_primitive(cls);
    }
    return true;
}

NATIVE(unloaded_class_count, VM_BEAN ".getUnloadedClassCount") {
    result->j = (int64_t)unload_class_count();
    return true;
}

NATIVE(is_verbose_class, VM_BEAN ".getVerboseClass") {
    result->i = vm_options.verbose_class;
    return true;
}

NATIVE(set_verbose_class, "sun/management/ClassLoadingImpl.setVerboseClass") {
    vm_options.verbose_class = args[0].i;
    return true;
}

/* The HotSpot flags that libraries ask for to learn the heap's size and the layout of objects. None can be set. */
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
        if (names && string_to_symbol(array_ref(names, 0)) != symbol_of(flag.name)) continue;
        if (!set_made_element(args[1].ref, result->i++, flag_new(t, flag))) return false;
    }
    return true;
}
