/* The JNI functions for arrays and direct buffers. */
#include "base/allocator.h"
#include "hierarchy.h"
#include "vm/api/jni/functions.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/load.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/long_work.h"

jsize jni_GetArrayLength(JNIEnv *env, jarray array) {
    JNI_ENTER_IF(env, handle_kind(array) == HANDLE_WEAK);
    return array_length(handle_ref(array));
}

jobjectArray jni_NewObjectArray(JNIEnv *env, jsize length, jclass element_class, jobject initial) {
    JNI_ENTER(env);
    Class *component = handle_class(element_class);
    const Ref array = class_initialize(t, component) ? array_new(t, class_array_of(t, component), length) : 0;
    const Ref value = root_local(t, handle_ref(initial));
    for (jsize i = 0; array && value && i < length; i++) {
        long_work_pause(t);
        array_store_ref(array, i, value);
    }
    return JNI_LOCAL(array);
}

static bool check_index(Thread *t, Ref array, jsize index) {
    return (index >= 0 && index < array_length(array)) ||
           throw_new(t, EXC_ARRAY_INDEX, "Index %d out of bounds for length %d", index, array_length(array));
}

jobject jni_GetObjectArrayElement(JNIEnv *env, jobjectArray handle, jsize index) {
    JNI_ENTER(env);
    const Ref array = handle_ref(handle);
    return check_index(t, array, index) ? JNI_LOCAL(array_ref(array, index)) : NULL;
}

static void throw_store_mismatch(Thread *t, const Class *array_class, jsize index, const Class *stored) {
    const Class *element = GET(array_class->component);
    char brackets[2 * UINT8_MAX + 1] = "";
    for (char *end = brackets; class_is_array(element); element = GET(element->component)) end = stpcpy(end, "[]");
    throw_new(t, EXC_ARRAY_STORE, "type mismatch: can not store %s to %s[%d]%s", CLASS_JAVA_NAME(stored),
              CLASS_JAVA_NAME(element), index, brackets);
}

void jni_SetObjectArrayElement(JNIEnv *env, jobjectArray handle, jsize index, jobject value_handle) {
    JNI_ENTER(env);
    const Ref array = handle_ref(handle), value = handle_ref(value_handle);
    if (!check_index(t, array, index)) return;
    if (!value || class_is_subtype(object_class(value), GET(object_class(array)->component)))
        array_store_ref(array, index, value);
    else
        throw_store_mismatch(t, object_class(array), index, object_class(value));
}

static jarray new_primitive_array(JNIEnv *env, JavaType type, jsize length) {
    JNI_ENTER(env);
    return JNI_LOCAL(array_new(t, class_primitive_array(type), length));
}

/* C gets the elements in place. The pointer may outlive the handle, so the array is pinned until it is released. */
void *jni_GetPrimitiveArrayCritical(JNIEnv *env, jarray array, jboolean *is_copy) {
    JNI_ENTER(env);
    VEC_PUSH(&t->critical_arrays, handle_ref(array));
    if (is_copy) *is_copy = JNI_FALSE;
    return array_data(handle_ref(array));
}

/* There is no copy, so each mode ends the section, as on HotSpot. */
void jni_ReleasePrimitiveArrayCritical(JNIEnv *env, jarray array, JNI_UNUSED void *elements, JNI_UNUSED jint mode) {
    JNI_ENTER(env);
    Ref *const arrays = t->critical_arrays.items;
    for (size_t i = t->critical_arrays.count; i--;) {
        if (arrays[i] != handle_ref(array)) continue;
        arrays[i] = arrays[--t->critical_arrays.count];
        return;
    }
}

static size_t elements_size(Ref array) {
    return type_size(object_class(array)->element_type) * (size_t)array_length(array);
}

/* Libraries count on HotSpot's copy: they use it as scratch space, and drop it with JNI_ABORT. */
static void *copy_elements_out(JNIEnv *env, jarray handle, jboolean *is_copy) {
    JNI_ENTER(env);
    const Ref array = handle_ref(handle);
    const size_t size = elements_size(array);
    if (is_copy) *is_copy = size != 0;
    BLOCK_IF_LONG(t, size, array);
    void *copy = process_malloc(size ? size : 1);
    return copy ? memcpy(copy, array_data(array), size) : NULL;
}

static void release_elements(JNIEnv *env, jarray handle, void *copy, jint mode) {
    JNI_ENTER(env);
    const Ref array = handle_ref(handle);
    BLOCK_IF_LONG(t, elements_size(array), array);
    if (mode != JNI_ABORT) memcpy(array_data(array), copy, elements_size(array));
    if (mode != JNI_COMMIT) free(copy);
}

static void copy_region(JNIEnv *env, jarray handle, jsize start, jsize length, void *buffer, bool into_array) {
    JNI_ENTER(env);
    const Ref array = handle_ref(handle);
    if (length < 0) {
        throw_new(t, EXC_ARRAY_INDEX, "Length %d is negative", length);
    } else if (start < 0 || start > array_length(array) - length) {
        throw_new(t, EXC_ARRAY_INDEX, "Array region %d..%lld out of bounds for length %d", start,
                  (long long)start + length, array_length(array));
    } else if (length) {
        const size_t size = type_size(object_class(array)->element_type);
        char *region = (char *)array_data(array) + size * (size_t)start;
        BLOCK_IF_LONG(t, size * (size_t)length, array);
        memmove(into_array ? region : buffer, into_array ? buffer : region, size * (size_t)length);
    }
}

#define DEFINE_ARRAY_FUNCTIONS(type, keyword, Type, ...)                                                              \
    jarray jni_New##Type##Array(JNIEnv *env, jsize length) { return new_primitive_array(env, type, length); }         \
    j##keyword *jni_Get##Type##ArrayElements(JNIEnv *env, jarray array, jboolean *is_copy) {                          \
        return copy_elements_out(env, array, is_copy);                                                                \
    }                                                                                                                 \
    void jni_Release##Type##ArrayElements(JNIEnv *env, jarray array, j##keyword *elements, jint mode) {               \
        release_elements(env, array, elements, mode);                                                                 \
    }                                                                                                                 \
    void jni_Get##Type##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize length, j##keyword *buffer) {       \
        copy_region(env, array, start, length, buffer, false);                                                        \
    }                                                                                                                 \
    void jni_Set##Type##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize length, const j##keyword *buffer) { \
        copy_region(env, array, start, length, (void *)buffer, true);                                                 \
    }
PRIMITIVE_TYPES(DEFINE_ARRAY_FUNCTIONS)

jobject jni_NewDirectByteBuffer(JNIEnv *env, void *address, jlong capacity) {
    JNI_ENTER(env);
    return JNI_LOCAL(direct_buffer_new(t, address, capacity));
}

static bool is_direct_buffer(Thread *t, Ref object) {
    const Class *direct = object ? KNOWN_CLASS(t, "sun/nio/ch/DirectBuffer") : NULL;
    return direct && class_is_subtype(object_class(object), direct);
}

void *jni_GetDirectBufferAddress(JNIEnv *env, jobject handle) {
    JNI_ENTER(env);
    const Ref buffer = root_local(t, handle_ref(handle));
    return is_direct_buffer(t, buffer) ? FIELD(void *, buffer, "java/nio/Buffer", "address") : NULL;
}

jlong jni_GetDirectBufferCapacity(JNIEnv *env, jobject handle) {
    JNI_ENTER(env);
    const Ref buffer = root_local(t, handle_ref(handle));
    return is_direct_buffer(t, buffer) ? FIELD(int32_t, buffer, "java/nio/Buffer", "capacity") : -1;
}
