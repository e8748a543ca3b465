/* The JNI functions for strings. */
#include "base/utf8.h"
#include "vm/jni/functions.h"
#include "vm/objects/string.h"

jstring jni_NewString(JNIEnv *env, const jchar *units, jsize length) {
    JNI_ENTER(env);
    return JNI_LOCAL(string_from_utf16(t, units, length < 0 ? 0 : (size_t)length));
}

jstring jni_NewStringUTF(JNIEnv *env, const char *text) {
    JNI_ENTER(env);
    return text ? JNI_LOCAL(string_new(t, text)) : NULL;
}

jsize jni_GetStringLength(JNIEnv *env, jstring string) {
    JNI_ENTER(env);
    return string_length(handle_ref(string));
}

static bool check_string_region(Thread *t, Ref string, jsize start, jsize length) {
    return (start >= 0 && length >= 0 && start <= string_length(string) - length) ||
           throw_without_message(t, "java/lang/StringIndexOutOfBoundsException");
}

static jchar *copy_units(Ref string, jsize start, jsize length, jchar *buffer) {
    for (jsize i = 0; i < length; i++) buffer[i] = string_char_at(string, start + i);
    return buffer;
}

/* With a closing zero, for the caller to free. */
static jchar *new_units(Ref string, jsize start, jsize length) {
    return copy_units(string, start, length, memory_allocate(((size_t)length + 1) * sizeof(jchar)));
}

void jni_GetStringRegion(JNIEnv *env, jstring string, jsize start, jsize length, jchar *buffer) {
    JNI_ENTER(env);
    if (check_string_region(t, handle_ref(string), start, length))
        copy_units(handle_ref(string), start, length, buffer);
}

const jchar *jni_GetStringChars(JNIEnv *env, jstring string, jboolean *is_copy) {
    JNI_ENTER(env);
    if (is_copy) *is_copy = JNI_TRUE;
    return new_units(handle_ref(string), 0, string_length(handle_ref(string)));
}

void jni_ReleaseStringChars(JNI_UNUSED JNIEnv *env, JNI_UNUSED jstring string, const jchar *units) {
    free((void *)units);
}

const jchar *jni_GetStringCritical(JNIEnv *env, jstring string, jboolean *is_copy) {
    return jni_GetStringChars(env, string, is_copy);
}

void jni_ReleaseStringCritical(JNIEnv *env, jstring string, const jchar *units) {
    jni_ReleaseStringChars(env, string, units);
}

const char *jni_GetStringUTFChars(JNIEnv *env, jstring string, jboolean *is_copy) {
    JNI_ENTER(env);
    if (is_copy) *is_copy = JNI_TRUE;
    return string_to_utf8(handle_ref(string));
}

void jni_ReleaseStringUTFChars(JNI_UNUSED JNIEnv *env, JNI_UNUSED jstring string, const char *text) {
    free((void *)text);
}

jlong jni_GetStringUTFLengthAsLong(JNIEnv *env, jstring string) {
    const char *text = jni_GetStringUTFChars(env, string, NULL);
    const size_t length = strlen(text);
    free((void *)text);
    return (jlong)length;
}

jsize jni_GetStringUTFLength(JNIEnv *env, jstring string) { return (jsize)jni_GetStringUTFLengthAsLong(env, string); }

void jni_GetStringUTFRegion(JNIEnv *env, jstring handle, jsize start, jsize length, char *buffer) {
    JNI_ENTER(env);
    const Ref string = handle_ref(handle);
    if (!check_string_region(t, string, start, length) || !buffer) return;
    for (jsize i = 0; i < length; i++) buffer = utf8_put_unit(buffer, string_char_at(string, start + i));
    *buffer = '\0';
}
