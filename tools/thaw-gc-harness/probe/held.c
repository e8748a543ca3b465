/* The natives of Held.java. */
#include <jni.h>
#include <semaphore.h>

/* A word on a stack pins what it may refer to, even a stale one. So there are many of each, and they are kept here. */
enum { COUNT = 16 };
static jbyteArray arrays[COUNT];
static jbyte *pointers[COUNT];
static jweak weaks[COUNT];

static sem_t holding, released;

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)vm, (void)reserved;
    return sem_init(&holding, 0, 0) || sem_init(&released, 0, 0) ? JNI_ERR : JNI_VERSION_10;
}

static void await(sem_t *signal) {
    while (sem_wait(signal)) continue;
}

static jobject get_field(JNIEnv *env, jobject held, const char *name, const char *type, jboolean takes_away) {
    jfieldID field = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, held), name, type);
    jobject value = (*env)->GetObjectField(env, held, field);
    if (takes_away) (*env)->SetObjectField(env, held, field, NULL);
    return value;
}

static jint first_element(JNIEnv *env, jintArray array) {
    jint value = 0;
    if (!(*env)->IsSameObject(env, array, NULL)) (*env)->GetIntArrayRegion(env, array, 0, 1, &value);
    return value;
}

static jboolean is_filled_with(const jbyte *bytes, jsize length, jbyte value) {
    while (length && bytes[length - 1] == value) length--;
    return !length;
}

static void refer_to_arrays(JNIEnv *env, jobject held) {
    jobjectArray all = get_field(env, held, "arrays", "[[B", JNI_FALSE);
    for (int i = 0; i < COUNT; i++) arrays[i] = (*env)->NewGlobalRef(env, (*env)->GetObjectArrayElement(env, all, i));
}

static void drop_arrays(JNIEnv *env) {
    for (int i = 0; i < COUNT; i++) (*env)->DeleteGlobalRef(env, arrays[i]);
}

JNIEXPORT jint Java_Held_hold(JNIEnv *env, jobject held) {
    (*env)->PushLocalFrame(env, 4 * COUNT);
    jobject global = (*env)->NewGlobalRef(env, get_field(env, held, "global", "[I", JNI_TRUE));
    jobjectArray weak = get_field(env, held, "weak", "[[I", JNI_FALSE);
    for (int i = 0; i < COUNT; i++)
        weaks[i] = (*env)->NewWeakGlobalRef(env, (*env)->GetObjectArrayElement(env, weak, i));
    refer_to_arrays(env, held);
    (*env)->PopLocalFrame(env, NULL);
    jintArray local = get_field(env, held, "local", "[I", JNI_TRUE);
    jstring text = get_field(env, held, "text", "Ljava/lang/String;", JNI_FALSE);
    const jsize length = (*env)->GetStringLength(env, text);

    const jchar *chars = (*env)->GetStringCritical(env, text, NULL);
    for (int i = 0; i < COUNT; i++) pointers[i] = (*env)->GetPrimitiveArrayCritical(env, arrays[i], NULL);
    sem_post(&holding);
    await(&released);
    for (int i = 0; i < COUNT; i++) {
        if (is_filled_with(pointers[i], length,
                           (jbyte)(i + 1))) /* A store through a stale pointer could do anything. */
            for (jsize at = 0; at < length; at++) pointers[i][at] = (jbyte)chars[at];
        (*env)->ReleasePrimitiveArrayCritical(env, arrays[i], pointers[i], 0);
    }
    (*env)->ReleaseStringCritical(env, text, chars);

    jint sum = first_element(env, local) + 10 * first_element(env, global);
    for (int i = 0; i < COUNT; i++) {
        sum += 100 * (first_element(env, weaks[i]) == i + 1);
        (*env)->DeleteWeakGlobalRef(env, weaks[i]);
    }
    drop_arrays(env);
    (*env)->DeleteGlobalRef(env, global);
    return sum;
}

JNIEXPORT void Java_Held_awaitHolding(JNIEnv *env, jclass held) {
    (void)held;
    await(&holding);
    drop_arrays(env);
}

JNIEXPORT void Java_Held_release(JNIEnv *env, jobject held) {
    (*env)->EnsureLocalCapacity(env, 2 * COUNT);
    refer_to_arrays(env, held);
    sem_post(&released);
}

JNIEXPORT jclass Java_Held_findClass(JNIEnv *env, jclass held, jstring name) {
    (void)held;
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    jclass found = text ? (*env)->FindClass(env, text) : NULL;
    if (text) (*env)->ReleaseStringUTFChars(env, name, text);
    return found;
}
