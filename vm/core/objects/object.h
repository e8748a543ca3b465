/* The layout of Java objects, and access to their fields. Nothing here collects garbage. */
#pragma once
#include "gc.h"
#include "hierarchy.h"
#include "vm/core/classes/known.h"

typedef struct {
    ClassLink cls;
    uint32_t lock; /* Its lock or its identity hash. See vm/core/threads/monitor.h. */
} ObjectHeader;

enum { ARRAY_LENGTH_OFFSET = 8, ARRAY_DATA_OFFSET = 16, ARRAY_MAX_LENGTH = INT32_MAX - 2 };

static inline ObjectHeader *object_header(Ref object) { return ref_address(object); }
static inline Class *object_class(Ref object) { return (Class *)(space_base + object_header(object)->cls.offset); }
static inline void *object_field(Ref object, size_t offset) { return (char *)ref_address(object) + offset; }

/* A place as Unsafe names it: an object and an offset from it, or null and an address. */
static inline void *unsafe_address(Ref base, int64_t offset) {
    return (void *)((base ? (uintptr_t)ref_address(base) : 0) + (uintptr_t)offset);
}

/* 31 bits, and 0 only for null. The first call chooses them, and the lock word keeps them. The thread is running. */
int32_t object_identity_hash(Ref object);
/* Where HotSpot's header has the hash. Tools that replay a run put an int there through sun.misc.Unsafe. */
enum { HOTSPOT_HASH_OFFSET = 1 };
/* What that means: with 0, the next call chooses afresh. An object that is locked or has a full monitor keeps its own.
 */
void object_replace_identity_hash(Ref object, int32_t hash);

/* FIELD(Ref, thread, "java/lang/Thread", "name") is the field, to read or assign. Assign references with
 * SET_REF_FIELD instead, which marks the card. */
#define FIELD(type, object, class_name, name) (*(type *)object_field(object, FIELD_OFFSET(class_name, name)))
#define SET_REF_FIELD(object, class_name, name, value) \
    ref_store(object_field(object, FIELD_OFFSET(class_name, name)), value)

/* A field that only some classes or releases have. Null if it is missing, or `object` is null. */
static inline Ref object_optional_field(Ref object, const Symbol *name, const Symbol *descriptor) {
    const Field *field = object ? class_find_field(object_class(object), name, descriptor) : NULL;
    return field ? __atomic_load_n((Ref *)object_field(object, field->offset), __ATOMIC_ACQUIRE) : 0;
}

static inline void ref_store(Ref *slot, Ref value) {
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    gc_mark_card(slot);
}

static inline int32_t array_length(Ref array) { return *(int32_t *)object_field(array, ARRAY_LENGTH_OFFSET); }
static inline void *array_data(Ref array) { return object_field(array, ARRAY_DATA_OFFSET); }
static inline Ref array_ref(Ref array, int32_t index) { return ((Ref *)array_data(array))[index]; }
static inline void array_store_ref(Ref array, int32_t index, Ref value) {
    ref_store((Ref *)array_data(array) + index, value);
}

static inline uint32_t instance_granules(const Class *cls) {
    return (cls->instance_size + GC_GRANULE - 1) / GC_GRANULE;
}
static inline uint32_t array_granules(const Class *array_class, int32_t length) {
    const size_t size = ARRAY_DATA_OFFSET + (size_t)length * type_size(array_class->element_type);
    return (uint32_t)((size + GC_GRANULE - 1) / GC_GRANULE);
}

static inline uint32_t object_granules(Ref object) {
    const Class *cls = object_class(object);
    return class_is_array(cls) ? array_granules(cls, array_length(object)) : instance_granules(cls);
}
static inline size_t object_size(Ref object) { return (size_t)object_granules(object) * GC_GRANULE; }

/* Reads or writes a field or element of any type. A boolean keeps its lowest bit; a reference marks the card. */
static inline Value value_load(const void *address, JavaType type) {
    switch (type) {
    case TYPE_BOOLEAN:
    case TYPE_BYTE: return (Value){.j = (uint32_t)(int32_t) * (const int8_t *)address};
    case TYPE_CHAR: return (Value){.j = *(const uint16_t *)address};
    case TYPE_SHORT: return (Value){.j = (uint32_t)(int32_t) * (const int16_t *)address};
    case TYPE_LONG:
    case TYPE_DOUBLE: return (Value){.j = *(const int64_t *)address};
    default: return (Value){.j = *(const uint32_t *)address};
    }
}

static inline void value_store(void *address, JavaType type, Value value) {
    switch (type) {
    case TYPE_BOOLEAN: *(int8_t *)address = (int8_t)(value.i & 1); break;
    case TYPE_BYTE: *(int8_t *)address = (int8_t)value.i; break;
    case TYPE_CHAR:
    case TYPE_SHORT: *(int16_t *)address = (int16_t)value.i; break;
    case TYPE_LONG:
    case TYPE_DOUBLE: *(int64_t *)address = value.j; break;
    case TYPE_REF: ref_store(address, value.ref); break;
    default: *(int32_t *)address = value.i;
    }
}

/* A Class object and its RAM class. Only a thawed class has one. */
static inline Class *mirror_class(Ref mirror) { return GET(FIELD(ClassLink, mirror, "java/lang/Class", "vmClass")); }
static inline Ref class_mirror(const Class *cls) {
    ASSERT(!class_is_frozen(cls), "%s is frozen and has no Class object", class_name(cls));
    return class_state(cls)->mirror;
}
