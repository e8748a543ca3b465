/* The natives of Held.java. */
#include <jni.h>
#include <semaphore.h>

static sem_t holding, released;
static jbyteArray array;
static jbyte *volatile bytes; /* On the stack, it would pin the array by itself. */

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)vm, (void)reserved;
    return sem_init(&holding, 0, 0) || sem_init(&released, 0, 0) ? JNI_ERR : JNI_VERSION_10;
}

static void await(sem_t *signal) {
    while (sem_wait(signal)) continue;
}

/* Of the references that returned calls have left there. */
static __attribute__((noinline)) void wipe_stack(void) {
    volatile char dead[4096];
    for (unsigned i = 0; i < sizeof dead; i++) dead[i] = 0;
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

JNIEXPORT jint Java_Held_hold(JNIEnv *env, jobject held) {
    (*env)->PushLocalFrame(env, 8);
    jobject global = (*env)->NewGlobalRef(env, get_field(env, held, "global", "[I", JNI_TRUE));
    jweak weak = (*env)->NewWeakGlobalRef(env, get_field(env, held, "weak", "[I", JNI_FALSE));
    array = (*env)->NewGlobalRef(env, get_field(env, held, "bytes", "[B", JNI_FALSE));
    (*env)->PopLocalFrame(env, NULL);
    jintArray local = get_field(env, held, "local", "[I", JNI_TRUE);
    jstring text = get_field(env, held, "text", "Ljava/lang/String;", JNI_FALSE);
    const jsize length = (*env)->GetArrayLength(env, array);

    bytes = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    const jchar *chars = (*env)->GetStringCritical(env, text, NULL);
    wipe_stack();
    sem_post(&holding);
    await(&released);
    for (jsize i = 0; i < length; i++) bytes[i] = (jbyte)chars[i];
    (*env)->ReleasePrimitiveArrayCritical(env, array, bytes, 0);
    (*env)->ReleaseStringCritical(env, text, chars);

    const jint sum = first_element(env, local) + 10 * first_element(env, global) + 100 * first_element(env, weak);
    (*env)->DeleteGlobalRef(env, array);
    (*env)->DeleteGlobalRef(env, global);
    (*env)->DeleteWeakGlobalRef(env, weak);
    return sum;
}

JNIEXPORT void Java_Held_awaitHolding(JNIEnv *env, jclass held) {
    (void)held;
    await(&holding);
    (*env)->DeleteGlobalRef(env, array);
}

JNIEXPORT void Java_Held_release(JNIEnv *env, jobject held) {
    array = (*env)->NewGlobalRef(env, get_field(env, held, "bytes", "[B", JNI_FALSE));
    sem_post(&released);
}

JNIEXPORT jclass Java_Held_findClass(JNIEnv *env, jclass held, jstring name) {
    (void)held;
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    jclass found = text ? (*env)->FindClass(env, text) : NULL;
    if (text) (*env)->ReleaseStringUTFChars(env, name, text);
    return found;
}
