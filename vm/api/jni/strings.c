/* The JNI functions for strings. */
#include "base/allocator.h"
#include "base/text.h"
#include "base/utf8.h"
#include "vm/api/jni/functions.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/long_work.h"

jstring jni_NewString(JNIEnv *env, const jchar *units, jsize length) {
    JNI_ENTER(env);
    if (length >= 0) return JNI_LOCAL(string_from_utf16(t, units, (size_t)length));
    throw_new(t, EXC_NEGATIVE_SIZE, "%d", length);
    return NULL;
}

static bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

static bool starts_sequence(const char *text) {
    return (*text & 0xe0) == 0xc0 ? is_continuation(text[1])
                                  : (*text & 0xf0) == 0xe0 && is_continuation(text[1]) && is_continuation(text[2]);
}

/* For the caller to free; NULL if the text is ASCII. A byte that starts no sequence stands for itself, so most Latin-1
 * text comes through. The string has as many characters as there are bytes that continue none. */
static jchar *decode(Thread *t, const char *text, size_t *length) {
    *length = strnlen(text, LONG_WORK + 1);
    BLOCK_IF_LONG(t, *length, 0);
    *length += strlen(text + *length);
    if (text_is_ascii(text)) return NULL;
    for (const char *at = text; *at; at++) *length -= is_continuation(*at);
    jchar *units = memory_resize(NULL, (*length + 1) * sizeof *units);
    for (size_t i = 0; i < *length; i++) units[i] = starts_sequence(text) ? utf8_next_unit(&text) : (uint8_t)*text++;
    return units;
}

Ref jni_string_from_utf8(Thread *t, const char *text) {
    size_t length;
    jchar *units = decode(t, text, &length);
    if (!units) return string_from_utf8(t, text, length);
    const Ref string = string_from_utf16(t, units, length);
    BLOCK_IF_LONG(t, length, string);
    free(units);
    return string;
}

jstring jni_NewStringUTF(JNIEnv *env, const char *text) {
    JNI_ENTER(env);
    return text ? JNI_LOCAL(jni_string_from_utf8(t, text)) : NULL;
}

/* AllocObject makes a String with no characters at all, until its constructor runs. */
static bool is_blank(Ref string) { return !FIELD(Ref, string, "java/lang/String", "value"); }
static jsize length_of(Ref string) { return is_blank(string) ? 0 : string_length(string); }

jsize jni_GetStringLength(JNIEnv *env, jstring string) {
    JNI_ENTER(env);
    return length_of(handle_ref(string));
}

static bool check_string_region(Thread *t, Ref string, jsize start, jsize length) {
    return (start >= 0 && length >= 0 && start <= length_of(string) - length) ||
           throw_without_message(t, "java/lang/StringIndexOutOfBoundsException");
}

/* For a loop over a string that is rooted. */
static jchar unit_at(Thread *t, Ref string, jsize index) {
    long_work_pause(t);
    return string_char_at(string, index);
}

static jchar *copy_units(Thread *t, Ref string, jsize start, jsize length, jchar *buffer) {
    for (jsize i = 0; i < length; i++) buffer[i] = unit_at(t, string, start + i);
    return buffer;
}

void jni_GetStringRegion(JNIEnv *env, jstring string, jsize start, jsize length, jchar *buffer) {
    JNI_ENTER(env);
    if (check_string_region(t, handle_ref(string), start, length))
        copy_units(t, root_local(t, handle_ref(string)), start, length, buffer);
}

/* With a closing zero, which libraries count on. */
const jchar *jni_GetStringChars(JNIEnv *env, jstring handle, jboolean *is_copy) {
    JNI_ENTER(env);
    const Ref string = root_local(t, handle_ref(handle));
    jchar *units = is_blank(string) ? NULL : process_malloc(((size_t)length_of(string) + 1) * sizeof *units);
    if (!units) return NULL;
    if (is_copy) *is_copy = JNI_TRUE;
    units[length_of(string)] = 0;
    return copy_units(t, string, 0, length_of(string), units);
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

void jni_ReleaseStringUTFChars(JNI_UNUSED JNIEnv *env, JNI_UNUSED jstring string, const char *text) {
    free((void *)text);
}

/* The length of as many whole characters as fit in `most` bytes. */
static jlong utf8_length(Thread *t, Ref string, jlong most) {
    jlong total = 0;
    for (jsize i = 0, length = length_of(string); i < length; i++) {
        char bytes[3];
        const jlong size = utf8_put_unit(bytes, unit_at(t, string, i)) - bytes;
        if (total + size > most) break;
        total += size;
    }
    return total;
}

jlong jni_GetStringUTFLengthAsLong(JNIEnv *env, jstring string) {
    JNI_ENTER(env);
    return utf8_length(t, root_local(t, handle_ref(string)), INT64_MAX);
}

/* It leaves room for a closing zero. */
jsize jni_GetStringUTFLength(JNIEnv *env, jstring string) {
    JNI_ENTER(env);
    return (jsize)utf8_length(t, root_local(t, handle_ref(string)), INT32_MAX - 1);
}

/* With a closing zero. */
static void copy_utf8(Thread *t, Ref string, jsize start, jsize length, char *buffer) {
    for (jsize i = 0; i < length; i++) buffer = utf8_put_unit(buffer, unit_at(t, string, start + i));
    *buffer = '\0';
}

void jni_GetStringUTFRegion(JNIEnv *env, jstring handle, jsize start, jsize length, char *buffer) {
    JNI_ENTER(env);
    const Ref string = root_local(t, handle_ref(handle));
    if (check_string_region(t, string, start, length) && buffer) copy_utf8(t, string, start, length, buffer);
}

/* Some libraries free the copy themselves, which HotSpot lets them. */
const char *jni_GetStringUTFChars(JNIEnv *env, jstring handle, jboolean *is_copy) {
    JNI_ENTER(env);
    const Ref string = root_local(t, handle_ref(handle));
    char *text = is_blank(string) ? NULL : process_malloc((size_t)utf8_length(t, string, INT64_MAX) + 1);
    if (!text) return NULL;
    if (is_copy) *is_copy = JNI_TRUE;
    copy_utf8(t, string, 0, length_of(string), text);
    return text;
}
