/* The natives that are called most, and need no frame: those of Object, Class, the clocks and Unsafe.copyMemory. */
#include "base/clock.h"
#include "hierarchy.h"
#include "vm/classfile/names.h"
#include "vm/core/objects/results.h"
#include "vm/jdk/intrinsics/intrinsics.h"
#include "vm/options/release.h"

Ref objects_get_class(Ref object) { return class_mirror(object_class(object)); }

static bool is_cloneable(const Class *cls) {
    return class_is_array(cls) || (cls->flags & CLASS_CLONEABLE && cls->reference_kind == REFERENCE_NONE);
}

Ref objects_clone_if_plain(Ref original) {
    const Class *cls = object_class(original);
    return is_cloneable(cls) && !(cls->flags & CLASS_FINALIZABLE) ? object_try_clone(original) : 0;
}

NATIVE(object_clone_checked, "java/lang/Object.clone") {
    const Class *cls = object_class(args[0].ref);
    if (!is_cloneable(cls)) return throw_new(t, "java/lang/CloneNotSupportedException", "%s", CLASS_JAVA_NAME(cls));
    return return_object(result, object_clone(t, args[0].ref));
}

#define CLASS_QUESTION(name, answer)             \
    int32_t objects_##name(Ref mirror) {         \
        const Class *cls = mirror_class(mirror); \
        return answer;                           \
    }
CLASS_QUESTION(is_interface, class_is_interface(cls))
CLASS_QUESTION(is_array, class_is_array(cls))
CLASS_QUESTION(is_primitive, class_is_primitive(cls))
CLASS_QUESTION(is_hidden, (cls->flags & CLASS_HIDDEN) != 0)
CLASS_QUESTION(is_record, (cls->flags & CLASS_RECORD) != 0)
CLASS_QUESTION(get_modifiers, cls->modifiers)
CLASS_QUESTION(get_access_flags, class_is_array(cls) ? 0 : cls->access &(ACC_OF_CLASSES | ACC_SUPER))
CLASS_QUESTION(get_file_version, class_is_primitive(cls)
                                     ? vm_release->class_version
                                     : (int32_t)((uint32_t)cls->minor_version << 16 | cls->major_version))

int32_t objects_is_instance(Ref mirror, Ref object) {
    return object && class_is_subtype(object_class(object), mirror_class(mirror));
}

Ref objects_get_superclass(Ref mirror) {
    const Class *cls = mirror_class(mirror);
    return class_is_interface(cls) || !GET(cls->super) ? 0 : class_mirror(GET(cls->super));
}

Ref objects_intern(Ref string) {
    const Ref interned = string_try_intern(string);
    Thread *t = interned ? NULL : intrinsic_open_frame();
    return t ? string_intern(t, string) : interned;
}

int64_t objects_nano_time(void) { return clock_nanos(CLOCK_MONOTONIC); }
int64_t objects_current_time_millis(void) { return clock_nanos(CLOCK_REALTIME) / NANOS_PER_MILLI; }

IntrinsicResult objects_copy_memory(__attribute__((unused)) Ref unsafe, Ref source, int64_t source_offset, Ref target,
                                    int64_t target_offset, size_t size) {
    char *from = unsafe_address(source, source_offset), *to = unsafe_address(target, target_offset);
    if (!work_is_long(size)) return memmove(to, from, size), 0;
    Thread *t = intrinsic_open_frame();
    if (!t) return INTRINSIC_REFUSED;
    for (Slice slice = {0}; slice_next(t, &slice, size) && thread_poll(t);) {
        const size_t start = slice_of_copy(slice, size, to, from);
        memmove(to + start, from + start, slice.size);
    }
    return 0;
}
