/* The JNI functions that read and write fields. */
#include "vm/api/jni/functions.h"
#include "vm/core/dependency.h"
#include "vm/core/hooks.h"

static ALWAYS_INLINE void *field_address(jobject holder, const Field *field) {
    return field->access & ACC_STATIC ? field_static_address(field) : object_field(handle_ref(holder), field->offset);
}

static __attribute__((cold, noinline)) void report_access(JNIEnv *env, jobject holder, const Field *field,
                                                          const jvalue *value) {
    JNI_ENTER(env);
    const Value stored = value ? jni_to_value(field->type, *value) : (Value){0};
    vm_hooks.debugger->accessing(t, field, field->access & ACC_STATIC ? 0 : handle_ref(holder), value ? &stored : NULL);
}

static ALWAYS_INLINE jvalue get_field(JNIEnv *env, jobject holder, jfieldID field, JavaType type) {
    if (agents_want(EVENT_FIELD_ACCESS)) report_access(env, holder, (const Field *)field, NULL);
    JNI_ENTER_IF(env, type == TYPE_REF || handle_kind(holder) == HANDLE_WEAK);
    const Value value = value_load(field_address(holder, (const Field *)field), type);
    return type == TYPE_REF ? (jvalue){.l = JNI_LOCAL(value.ref)} : (jvalue){.j = value.j};
}

static ALWAYS_INLINE void set_field(JNIEnv *env, jobject holder, jfieldID field, JavaType type, jvalue value) {
    if (agents_want(EVENT_FIELD_MODIFICATION))
        report_access(env, holder, (const Field *)field, &(jvalue){.j = value.j});
    const bool is_final = ((const Field *)field)->access & ACC_FINAL;
    JNI_ENTER_IF(env, type == TYPE_REF || handle_kind(holder) == HANDLE_WEAK || is_final);
    /* A boolean field keeps the lowest bit, where an argument is true for any bit. */
    const Value stored = jni_to_value(type == TYPE_BOOLEAN ? TYPE_BYTE : type, value);
    value_store(field_address(holder, (const Field *)field), type, stored);
    if (is_final) field_note_write(visit.thread, (const Field *)field);
}

#define DEFINE_ACCESSORS(Name, CType, member, type)                                       \
    CType jni_Get##Name##Field(JNIEnv *env, jobject holder, jfieldID field) {             \
        return get_field(env, holder, field, type).member;                                \
    }                                                                                     \
    void jni_Set##Name##Field(JNIEnv *env, jobject holder, jfieldID field, CType value) { \
        set_field(env, holder, field, type, (jvalue){.member = value});                   \
    }
#define DEFINE_FIELD_FUNCTIONS(type, keyword, Type, Box, member, ...) \
    DEFINE_ACCESSORS(Type, j##keyword, member, type) DEFINE_ACCESSORS(Static##Type, j##keyword, member, type)
FIELD_TYPES(DEFINE_FIELD_FUNCTIONS)
