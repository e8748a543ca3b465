/* The natives of jdk.internal.misc.Unsafe. Each has the Unsafe itself as args[0]. A place in memory is two arguments:
 * an object and an offset from it, or null and an address. */
#include "base/allocator.h"
#include "hierarchy.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/long_work.h"
#include "vm/jdk/reflect/reflect.h"
#include <sys/mman.h>
#include <sys/param.h>

#define UNSAFE "jdk/internal/misc/Unsafe"

static void *address_of(const Value *place) { return unsafe_address(place[0].ref, place[1].j); }

/* Memory outside the VM's range has no card. */
static void mark_if_reference(const Value *place, JavaType type) {
    if (type == TYPE_REF && place[0].ref) gc_mark_card(address_of(place));
}

static inline bool get(const Value *place, JavaType type, Value *result) {
    *result = value_load(address_of(place), type);
    if (type == TYPE_BOOLEAN) result->i = result->i != 0;
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return true;
}

static inline bool put(const Value *place, JavaType type, Value value, bool is_volatile) {
    if (type == TYPE_INT && place[0].ref && place[1].j == HOTSPOT_HASH_OFFSET) {
        object_replace_identity_hash(place[0].ref, value.i);
        return true;
    }
    __atomic_thread_fence(__ATOMIC_RELEASE);
    value_store(address_of(place), type == TYPE_REF ? TYPE_INT : type, value);
    mark_if_reference(place, type);
    if (is_volatile) __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return true;
}

#define ACCESSORS(Name, type)                                                                                  \
    NATIVE(get_##Name, UNSAFE ".get" #Name) { return get(&args[1], type, result); }                            \
    NATIVE(put_##Name, UNSAFE ".put" #Name) { return put(&args[1], type, args[3], false); }                    \
    NATIVE(put_volatile_##Name, UNSAFE ".put" #Name "Volatile") { return put(&args[1], type, args[3], true); } \
    NATIVE_ALIAS(get_##Name, UNSAFE ".get" #Name "Volatile")

#define AS_ACCESSORS(type, keyword, Name, ...) ACCESSORS(Name, type);
PRIMITIVE_TYPES(AS_ACCESSORS)
ACCESSORS(Reference, TYPE_REF);

/* Takes (place, expected, new value). Gives the value that was there, and whether it was the expected one. */
static inline bool exchange(const Value *place, JavaType type, Value *found) {
    void *address = address_of(place);
    *found = place[2];
    const bool swapped = type == TYPE_LONG ? __atomic_compare_exchange_n((int64_t *)address, &found->j, place[3].j,
                                                                         false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
                                           : __atomic_compare_exchange_n((int32_t *)address, &found->i, place[3].i,
                                                                         false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    if (swapped) mark_if_reference(place, type);
    return swapped;
}

#define EXCHANGES(Name, type)                                                 \
    NATIVE(compare_and_set_##Name, UNSAFE ".compareAndSet" #Name) {           \
        result->i = exchange(&args[1], type, &(Value){0});                    \
        return true;                                                          \
    }                                                                         \
    NATIVE(compare_and_exchange_##Name, UNSAFE ".compareAndExchange" #Name) { \
        exchange(&args[1], type, result);                                     \
        return true;                                                          \
    }

EXCHANGES(Int, TYPE_INT)
EXCHANGES(Long, TYPE_LONG)
EXCHANGES(Reference, TYPE_REF)

NATIVE(full_fence, UNSAFE ".fullFence") {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return true;
}

NATIVE(one_way_fence, UNSAFE ".loadFence") {
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
    return true;
}
NATIVE_ALIAS(one_way_fence, UNSAFE ".storeFence");

static void *pointer_of(Value address) { return (void *)(uintptr_t)address.j; }

/* Java turns a zero from these two into an OutOfMemoryError. */
NATIVE(allocate_memory, UNSAFE ".allocateMemory0") {
    result->j = (intptr_t)process_malloc(args[1].j);
    return true;
}

NATIVE(reallocate_memory, UNSAFE ".reallocateMemory0") {
    result->j = (intptr_t)realloc(pointer_of(args[1]), args[2].j);
    return true;
}

NATIVE(free_memory, UNSAFE ".freeMemory0") {
    free(pointer_of(args[1]));
    return true;
}

static bool has_resident_page(char *start, const char *end) {
    unsigned char states[1024];
    for (size_t count; (count = MIN((size_t)(end - start) / PAGE_BYTES, sizeof states)); start += count * PAGE_BYTES) {
        if (mincore(start, count * PAGE_BYTES, states)) return true;
        for (size_t i = 0; i < count; i++)
            if (states[i] & 1) return true;
    }
    return false;
}

/* A direct buffer is cleared as it is made, and pooling allocators ask for megabytes that they may never use. Private
 * anonymous pages read as zeros once they are dropped, and MADV_FREE refuses any other kind. Resident ones are quicker
 * to write than to get back. False if the caller has to write the zeros. */
static bool clear_untouched(char *start, size_t size) {
    char *const first = start + -(uintptr_t)start % PAGE_BYTES;
    char *const end = start + size - (uintptr_t)(start + size) % PAGE_BYTES;
    if (has_resident_page(first, end) || madvise(first, (size_t)(end - first), MADV_FREE) ||
        madvise(first, (size_t)(end - first), MADV_DONTNEED))
        return false;
    memset(start, 0, (size_t)(first - start));
    memset(end, 0, (size_t)(start + size - end));
    return true;
}

NATIVE(set_memory, UNSAFE ".setMemory0") {
    char *target = address_of(&args[1]);
    if (!args[1].ref && !args[4].i && args[3].j >= LONG_WORK && clear_untouched(target, (size_t)args[3].j)) return true;
    for (Slice slice = {0}; slice_next(t, &slice, (size_t)args[3].j) && thread_poll(t);)
        memset(target + slice.start, args[4].i, slice.size);
    return !t->exception;
}

static ALWAYS_INLINE void reverse_each(uint8_t *elements, size_t size, size_t element_size) {
    for (uint8_t *element = elements; element < elements + size; element += element_size) {
        uint64_t bits = 0;
        memcpy(&bits, element, element_size);
        bits = __builtin_bswap64(bits) >> (64 - 8 * element_size);
        memcpy(element, &bits, element_size);
    }
}

NATIVE(copy_swap_memory, UNSAFE ".copySwapMemory0") {
    const size_t size = args[5].j, element_size = args[6].j;
    uint8_t *source = address_of(&args[1]), *target = address_of(&args[3]);
    for (Slice slice = {0}; slice_next(t, &slice, size) && thread_poll(t);) {
        const size_t start = slice_of_copy(slice, size, target, source);
        memmove(target + start, source + start, slice.size);
        if (element_size == sizeof(uint16_t)) reverse_each(target + start, slice.size, sizeof(uint16_t));
        if (element_size == sizeof(uint32_t)) reverse_each(target + start, slice.size, sizeof(uint32_t));
        if (element_size == sizeof(uint64_t)) reverse_each(target + start, slice.size, sizeof(uint64_t));
    }
    return !t->exception;
}

NATIVE(get_uncompressed_object, UNSAFE ".getUncompressedObject") {
    const char *object = *(const char **)pointer_of(args[1]);
    result->ref = object ? (Ref)((object - space_base) >> SPACE_REF_SHIFT) : 0;
    return true;
}

/* NULL with an exception pending if the field is of the other kind. */
static const Field *field_of_kind(Thread *t, Ref reflected, bool is_static) {
    const Field *field = reflect_to_field(reflected);
    if (((field->access & ACC_STATIC) != 0) == is_static) return field;
    throw_without_message(t, EXC_ILLEGAL_ARGUMENT);
    return NULL;
}

static bool return_offset(Thread *t, Value *result, const Field *field) {
    if (field) result->j = reflect_field_offset(t, field);
    return field != NULL;
}

NATIVE(object_field_offset, UNSAFE ".objectFieldOffset0") {
    return return_offset(t, result, field_of_kind(t, args[1].ref, false));
}
NATIVE(static_field_offset, UNSAFE ".staticFieldOffset0") {
    return return_offset(t, result, field_of_kind(t, args[1].ref, true));
}

NATIVE(named_field_offset, UNSAFE ".objectFieldOffset1") {
    LOCAL_SYMBOLS(held);
    const Symbol *name = string_to_symbol(&held, args[2].ref);
    return return_offset(t, result, name ? class_declared_field(mirror_class(args[1].ref), name, NULL) : NULL) ||
           throw_without_message(t, EXC_INTERNAL);
}

NATIVE(static_field_base, UNSAFE ".staticFieldBase0") {
    const Field *field = field_of_kind(t, args[1].ref, true);
    return field && return_class(result, GET(field->owner));
}

/* HotSpot names an exception class here that does not exist, and this is what its callers get. */
static bool check_array_class(Thread *t, const Class *cls) {
    return class_is_array(cls) || throw_new(t, EXC_NO_CLASS_DEF, "java/lang/InvalidClassException");
}

NATIVE(array_base_offset, UNSAFE ".arrayBaseOffset0") {
    result->i = ARRAY_DATA_OFFSET;
    return check_array_class(t, mirror_class(args[1].ref));
}

NATIVE(array_index_scale, UNSAFE ".arrayIndexScale0") {
    const Class *cls = mirror_class(args[1].ref);
    result->i = (int32_t)type_size(cls->element_type);
    return check_array_class(t, cls);
}

NATIVE(should_be_initialized, UNSAFE ".shouldBeInitialized0") {
    const Class *cls = mirror_class(args[1].ref);
    result->i = !class_is_array(cls) && !class_is_primitive(cls) && class_status(cls) != CLASS_INITIALIZED;
    return true;
}

NATIVE(ensure_class_initialized, UNSAFE ".ensureClassInitialized0") {
    return class_initialize(t, mirror_class(args[1].ref));
}

NATIVE(allocate_instance, UNSAFE ".allocateInstance") {
    if (!args[1].ref) return throw_null_pointer(t);
    return return_object(result, reflect_allocate_instance(t, mirror_class(args[1].ref)));
}

NATIVE(throw_exception, UNSAFE ".throwException") {
    if (!args[1].ref) return throw_null_pointer(t);
    t->exception = args[1].ref;
    return false;
}

NATIVE(get_load_average, UNSAFE ".getLoadAverage0") {
    result->i = getloadavg(array_data(args[1].ref), args[2].i);
    return true;
}
