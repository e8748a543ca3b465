#include "agent.h"
#include <unistd.h>

static int is_preparing;

static int is_watched(const char *name) { return strstr(name, "Watched") != NULL; }

/* Each environment replaces the first dash that is left in a class's text with its own letter. */
static void mark(jvmtiEnv *env, char letter, const char *name, jobject loader, jobject domain, jint length,
                 const unsigned char *data, jint *new_length, unsigned char **new_data) {
    const unsigned char *text = memmem(data, length, "marks:", 6);
    if (!text || (name && !is_watched(name))) return;
    printf("%c is given %s with %.8s, loader %d, domain %d\n", letter, name ?: "no name", text, !!loader, !!domain);
    (*env)->Allocate(env, *new_length = length, new_data);
    memcpy(*new_data, data, length);
    *(char *)memchr(*new_data + (text - data), '-', 8) = letter;
}

#define HOOK(function, letter)                                                                           \
    static void function(jvmtiEnv *env, JNIEnv *jni, jclass redefined, jobject loader, const char *name, \
                         jobject domain, jint length, const unsigned char *data, jint *new_length,       \
                         unsigned char **new_data) {                                                     \
        mark(env, letter, name, loader, domain, length, data, new_length, new_data);                     \
    }
HOOK(on_file_retransformable, 'R')
HOOK(on_file, 'N')

static void report(const char *event, jclass cls) {
    const char *signature = signature_of(cls);
    jint status;
    MUST(GetClassStatus, cls, &status);
    /* HotSpot prepares a hidden class before it says that it is loaded. */
    if (is_watched(signature) && !strchr(signature, '.')) printf("%s %s, status %d\n", event, signature, status);
}

static void on_load(jvmtiEnv *env, JNIEnv *jni, jthread thread, jclass cls) { report("load", cls); }

static void on_prepare(jvmtiEnv *env, JNIEnv *jni, jthread thread, jclass cls) {
    if (strstr(signature_of(cls), "WatchedSlowly")) {
        __atomic_store_n(&is_preparing, 1, __ATOMIC_SEQ_CST);
        usleep(50 * 1000);
    }
    report("prepare", cls);
}

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    start_agent(vm);
    CAPABLE(.can_retransform_classes = 1);
    CALLBACKS(.ClassFileLoadHook = on_file_retransformable);
    ENABLE(CLASS_FILE_LOAD_HOOK);
    start_agent(vm);
    CAPABLE(.can_generate_all_class_hook_events = 1);
    CALLBACKS(.ClassFileLoadHook = on_file, .ClassLoad = on_load, .ClassPrepare = on_prepare);
    ENABLE(CLASS_FILE_LOAD_HOOK), ENABLE(CLASS_LOAD), ENABLE(CLASS_PREPARE);
    MUST(AddToBootstrapClassLoaderSearch, "absent.jar");
    MUST(AddToSystemClassLoaderSearch, "appended.jar");
    return JNI_OK;
}

JNIEXPORT jboolean Java_ClassLoading_isPreparing(JNIEnv *jni, jclass cls) {
    return __atomic_load_n(&is_preparing, __ATOMIC_SEQ_CST);
}

JNIEXPORT jobjectArray Java_ClassLoading_classes(JNIEnv *jni, jclass cls, jboolean all, jobject loader) {
    jint count;
    jclass *classes;
    if (all)
        MUST(GetLoadedClasses, &count, &classes);
    else
        MUST(GetClassLoaderClasses, loader, &count, &classes);
    const jobjectArray array = JNI(NewObjectArray, count, JNI(GetObjectClass, cls), NULL);
    for (int i = 0; i < count; i++) JNI(SetObjectArrayElement, array, i, classes[i]);
    return array;
}

JNIEXPORT void Java_ClassLoading_append(JNIEnv *jni, jclass cls) {
    SHOW(AddToBootstrapClassLoaderSearch, "absent.jar");
    SHOW(AddToSystemClassLoaderSearch, "no.jar");
    SHOW(AddToSystemClassLoaderSearch, ".");
    SHOW(AddToBootstrapClassLoaderSearch, NULL);
    SHOW(AddToBootstrapClassLoaderSearch, "boot.jar");
    SHOW(AddToSystemClassLoaderSearch, "system.jar");
}
