#include "vm/core/objects/copy.h"
#include "base/processor.h"
#include "hierarchy.h"
#include "vm/classfile/names.h"
#include "vm/core/objects/object.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/exception.h"
#include "vm/core/threads/long_work.h"

typedef char Vector __attribute__((vector_size(16)));
typedef char WideVector __attribute__((vector_size(32)));

/* Volatile keeps the compiler from turning a loop of these into a call of memmove. An unaligned access splits only at
 * a cache line, which is never inside an element. */
#define UNALIGNED(Type, address) (((volatile struct __attribute__((packed)) { Type value; } *)(address))->value)

/* For one to two Types' worth. The two may overlap, and both are read before either is written. */
#define COPY_ENDS(Type, target, source, size)                                                                  \
    do {                                                                                                       \
        const Type head_ = UNALIGNED(Type, source), tail_ = UNALIGNED(Type, (source) + (size) - sizeof(Type)); \
        UNALIGNED(Type, target) = head_;                                                                       \
        UNALIGNED(Type, (target) + (size) - sizeof(Type)) = tail_;                                             \
    } while (0)

/* For two to four vectors' worth, likewise. */
static ALWAYS_INLINE void copy_vector_ends(char *target, const char *source, size_t size) {
    const size_t inner = size - 2 * sizeof(Vector);
    const Vector second = UNALIGNED(Vector, source + sizeof(Vector)), third = UNALIGNED(Vector, source + inner);
    COPY_ENDS(Vector, target, source, size);
    UNALIGNED(Vector, target + sizeof(Vector)) = second;
    UNALIGNED(Vector, target + inner) = third;
}

#define UNROLLED _Pragma("GCC unroll 4")

/* The loops store to aligned addresses, and leave the ragged ends to `head_` and `tail_`. */
#define COPY_LONG(Type, target, source, size)                                                                   \
    do {                                                                                                        \
        const size_t last_ = (size) - sizeof(Type);                                                             \
        const Type head_ = UNALIGNED(Type, source), tail_ = UNALIGNED(Type, (source) + last_);                  \
        if ((size_t)((target) - (source)) >= (size)) {                                                          \
            UNROLLED for (size_t at_ = -(uintptr_t)(target) % sizeof(Type); at_ < last_; at_ += sizeof(Type)) { \
                UNALIGNED(Type, (target) + at_) = UNALIGNED(Type, (source) + at_);                              \
            }                                                                                                   \
        } else {                                                                                                \
            const size_t ragged_ = (uintptr_t)((target) + (size)) % sizeof(Type);                               \
            UNROLLED for (ptrdiff_t at_ = (ptrdiff_t)(last_ - ragged_); at_ > 0; at_ -= sizeof(Type)) {         \
                UNALIGNED(Type, (target) + at_) = UNALIGNED(Type, (source) + at_);                              \
            }                                                                                                   \
        }                                                                                                       \
        UNALIGNED(Type, target) = head_;                                                                        \
        UNALIGNED(Type, (target) + last_) = tail_;                                                              \
    } while (0)

static __attribute__((noinline)) void copy_long(char *target, const char *source, size_t size) {
    COPY_LONG(Vector, target, source, size);
}

NEEDS("avx2") static void copy_long_with_avx2(char *target, const char *source, size_t size) {
    COPY_LONG(WideVector, target, source, size);
}

void copy_elements(void *target, const void *source, size_t size) {
    char *to = target;
    const char *from = source;
    if (size > 4 * sizeof(Vector))
        (CPU_HAS(AVX2) ? copy_long_with_avx2 : copy_long)(to, from, size);
    else if (size > 2 * sizeof(Vector))
        copy_vector_ends(to, from, size);
    else if (size >= sizeof(Vector))
        COPY_ENDS(Vector, to, from, size);
    else if (size >= sizeof(uint64_t))
        COPY_ENDS(uint64_t, to, from, size);
    else if (size >= sizeof(uint32_t))
        COPY_ENDS(uint32_t, to, from, size);
    else if (size >= sizeof(uint16_t))
        COPY_ENDS(uint16_t, to, from, size);
    else if (size)
        *to = *from;
}

static const char *element_name(const Class *array_class) {
    return array_class->element_type == TYPE_REF ? "object array" : class_name(GET(array_class->component));
}

static __attribute__((noinline)) bool throw_type_mismatch(Thread *t, const Class *source, const Class *target) {
    if (!class_is_array(source))
        return throw_new(t, EXC_ARRAY_STORE, "arraycopy: source type %s is not an array", CLASS_JAVA_NAME(source));
    if (!class_is_array(target))
        return throw_new(t, EXC_ARRAY_STORE, "arraycopy: destination type %s is not an array", CLASS_JAVA_NAME(target));
    return throw_new(t, EXC_ARRAY_STORE, "arraycopy: type mismatch: can not copy %s[] into %s[]", element_name(source),
                     element_name(target));
}

static __attribute__((noinline)) bool throw_element_mismatch(Thread *t, const Class *source, const Class *target) {
    if (!class_is_subtype(target, source))
        return throw_new(t, EXC_ARRAY_STORE, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                         CLASS_JAVA_NAME(source), CLASS_JAVA_NAME(target));
    return throw_new(t, EXC_ARRAY_STORE,
                     "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the "
                     "destination array, %s",
                     CLASS_JAVA_NAME(source), CLASS_JAVA_NAME(target));
}

static bool throw_index(Thread *t, const char *which, int64_t index, Ref array) {
    return throw_new(t, EXC_ARRAY_INDEX, "arraycopy: %s index %lld out of bounds for %s[%d]", which, (long long)index,
                     element_name(object_class(array)), array_length(array));
}

static bool check_bounds(Thread *t, Ref source, int64_t source_index, Ref target, int64_t target_index,
                         int32_t length) {
    if (source_index < 0) return throw_index(t, "source", source_index, source);
    if (target_index < 0) return throw_index(t, "destination", target_index, target);
    if (length < 0) return throw_new(t, EXC_ARRAY_INDEX, "arraycopy: length %d is negative", length);
    if (source_index + length > array_length(source))
        return throw_index(t, "last source", source_index + length, source);
    if (target_index + length > array_length(target))
        return throw_index(t, "last destination", target_index + length, target);
    return true;
}

static void *element_at(Ref array, size_t index, size_t element_size) {
    return (char *)array_data(array) + index * element_size;
}

static bool holds_all(const Class *array_class, const Class *other) {
    return !GET(array_class->component)->super.offset || class_is_subtype(other, array_class);
}

/* Arrays of different classes cannot overlap. The elements before one that does not fit stay copied. */
static bool copy_checked(Ref *to, const Ref *from, size_t length, const Class *component) {
    const char *const base = space_base;
    uint32_t fitting = space_offset(component);
    for (size_t i = 0; i < length; i++) {
        const Ref element = __atomic_load_n(&from[i], __ATOMIC_RELAXED);
        if (element && UNLIKELY(((const ObjectHeader *)base)[element].cls.offset != fitting)) {
            if (!class_is_subtype(object_class(element), component)) return false;
            fitting = object_header(element)->cls.offset;
        }
        to[i] = element;
    }
    return true;
}

typedef struct {
    char *to;
    const char *from;
    size_t size;
    JavaType type;
    const Class *component; /* What each element has to be tested for; or NULL. */
} Copy;

/* False if the arguments are bad. Taken as unsigned, a negative number is out of bounds. */
static ALWAYS_INLINE bool plan_copy(Ref source, uint32_t source_index, Ref target, uint32_t target_index,
                                    uint32_t length, Copy *copy) {
    if (!source || !target) return false;
    const Class *source_class = object_class(source), *target_class = object_class(target);
    const JavaType type = target_class->element_type;
    if (!type || type != source_class->element_type || (size_t)source_index + length > (uint32_t)array_length(source) ||
        (size_t)target_index + length > (uint32_t)array_length(target))
        return false;
    const size_t element_size = type_size(type);
    const bool fits = source_class == target_class || holds_all(target_class, source_class);
    *copy = (Copy){element_at(target, target_index, element_size), element_at(source, source_index, element_size),
                   length * element_size, type, fits ? NULL : GET(target_class->component)};
    return true;
}

/* Testing an element costs a miss of the cache, at worst. */
static bool is_long(const Copy *copy) {
    return work_is_long(copy->component ? copy->size * (LONG_WORK / SLICE_SIZE) : copy->size);
}

static ALWAYS_INLINE bool copy_part(const Copy *copy, size_t start, size_t size) {
    void *to = copy->to + start;
    const void *from = copy->from + start;
    if (copy->type == TYPE_REF && size) gc_mark_cards(to, size / sizeof(Ref));
    if (copy->component) return copy_checked(to, from, size / sizeof(Ref), copy->component);
    type_size(copy->type) == 1 ? (void)memmove(to, from, size) : copy_elements(to, from, size);
    return true;
}

bool array_try_copy(Ref source, uint32_t source_index, Ref target, uint32_t target_index, uint32_t length) {
    Copy copy;
    return plan_copy(source, source_index, target, target_index, length, &copy) && !is_long(&copy) &&
           copy_part(&copy, 0, copy.size);
}

static __attribute__((noinline)) bool copy_as_long_work(Thread *t, Ref source, Ref target, const Copy *copy) {
    const RootScope scope = scope_open(t);
    root_local(t, source);
    root_local(t, target);
    bool fits = true;
    if (copy->type == TYPE_REF) {
        for (Slice slice = {0}; fits && slice_next(t, &slice, copy->size);)
            fits = copy_part(copy, slice_of_copy(slice, copy->size, copy->to, copy->from), slice.size);
    } else {
        long_work_block(t);
        copy_part(copy, 0, copy->size);
        thread_unblock(t);
    }
    scope_close(t, scope);
    return fits;
}

bool array_copy(Thread *t, Ref source, int32_t source_index, Ref target, int32_t target_index, int32_t length) {
    Copy copy;
    if (plan_copy(source, (uint32_t)source_index, target, (uint32_t)target_index, (uint32_t)length, &copy) &&
        (is_long(&copy) ? copy_as_long_work(t, source, target, &copy) : copy_part(&copy, 0, copy.size)))
        return true;
    if (!source || !target) return throw_null_pointer(t);
    const Class *source_class = object_class(source), *target_class = object_class(target);
    if (!class_is_array(source_class) || source_class->element_type != target_class->element_type)
        return throw_type_mismatch(t, source_class, target_class);
    return check_bounds(t, source, source_index, target, target_index, length) &&
           throw_element_mismatch(t, GET(source_class->component), GET(target_class->component));
}
