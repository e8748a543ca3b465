/* Making the results of natives. Whatever takes a thread may collect garbage, roots what it makes in the current scope,
 * and gives false or null with an exception pending. */
#pragma once
#include "vm/core/classes/initialize.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/native.h"

/* For what an allocator gave, where null means failure. */
static inline bool return_object(Value *result, Ref object) {
    result->ref = object;
    return object != 0;
}

/* For what loading or resolution gave, where NULL means failure. */
static inline bool return_class(Value *result, const Class *cls) {
    return cls && return_object(result, class_mirror(cls));
}

/* Stores what an allocator gave in a field or an element; false if it gave null. */
static inline bool store_made(void *slot, Ref made) {
    ref_store(slot, made);
    return made != 0;
}
#define SET_MADE_FIELD(object, class_name, name, made) \
    store_made(object_field(object, FIELD_OFFSET(class_name, name)), made)
static inline bool set_made_element(Ref array, int32_t index, Ref made) {
    return store_made((Ref *)array_data(array) + index, made);
}

/* Initializes `cls`, which may be NULL after a failure, and makes an instance without running a constructor. */
Ref instance_new(Thread *t, Class *cls);
/* The first `length` elements of an array of references: the array itself if that is all of it. */
Ref array_prefix(Thread *t, Ref array, int32_t length);
Ref class_array_new(Thread *t, int32_t length);
Ref string_array_new(Thread *t, int32_t length);
/* Decodes bytes that came from the operating system, by the locale's encoding. */
Ref string_from_platform(Thread *t, const char *text);
/* A ByteBuffer over memory that outlives it. */
Ref direct_buffer_new(Thread *t, const void *address, int64_t size);
/* The interned string that Class.getName gives. */
Ref class_name_string(Thread *t, const Class *cls);

/* Replaces the pending exception with one of a boot class whose constructor takes it as the cause. Returns false. */
bool throw_wrapped(Thread *t, const char *class_name);
