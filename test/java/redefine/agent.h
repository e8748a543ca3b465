/* The natives of shared/Agent.java: JVMTI's redefinition, with Agent.transform as the ClassFileLoadHook. */
#pragma once
#include "../jvmti/agent.h"

enum { MOST_CLASSES = 8 };

static jclass agent;

static void JNICALL on_class_file(jvmtiEnv *env, JNIEnv *jni, jclass redefined, jobject loader, const char *name,
                                  jobject domain, jint length, const unsigned char *data, jint *new_length,
                                  unsigned char **new_data) {
    (void)loader, (void)name, (void)domain;
    if (!redefined) return;
    const jbyteArray given = JNI(NewByteArray, length);
    JNI(SetByteArrayRegion, given, 0, length, (const jbyte *)data);
    const jmethodID transform = JNI(GetStaticMethodID, agent, "transform", "([B)[B");
    const jbyteArray answer = JNI(CallStaticObjectMethod, agent, transform, given);
    if ((*jni)->ExceptionCheck(jni)) {
        (*jni)->ExceptionDescribe(jni);
        abort();
    }
    if (!answer) return;
    *new_length = JNI(GetArrayLength, answer);
    (*env)->Allocate(env, *new_length, new_data);
    JNI(GetByteArrayRegion, answer, 0, *new_length, (jbyte *)*new_data);
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    start_agent(vm);
    CAPABLE(.can_redefine_classes = 1, .can_retransform_classes = 1);
    CALLBACKS(.ClassFileLoadHook = on_class_file);
    return JNI_VERSION_1_8;
}

JNIEXPORT jint JNICALL Java_Agent_redefine(JNIEnv *jni, jclass self, jobjectArray classes, jobjectArray files) {
    (void)self;
    jvmtiClassDefinition definitions[MOST_CLASSES];
    jbyteArray arrays[MOST_CLASSES];
    const jint count = JNI(GetArrayLength, classes);
    for (jint i = 0; i < count; i++) {
        arrays[i] = JNI(GetObjectArrayElement, files, i);
        definitions[i] = (jvmtiClassDefinition){JNI(GetObjectArrayElement, classes, i), JNI(GetArrayLength, arrays[i]),
                                                (unsigned char *)JNI(GetByteArrayElements, arrays[i], NULL)};
    }
    const jvmtiError error = TI(RedefineClasses, count, definitions);
    for (jint i = 0; i < count; i++)
        JNI(ReleaseByteArrayElements, arrays[i], (jbyte *)definitions[i].class_bytes, JNI_ABORT);
    return (jint)error;
}

JNIEXPORT jint JNICALL Java_Agent_retransform(JNIEnv *jni, jclass self, jclass cls) {
    if (!agent) agent = JNI(NewGlobalRef, self);
    ENABLE(CLASS_FILE_LOAD_HOOK);
    const jvmtiError error = TI(RetransformClasses, 1, &cls);
    DISABLE(CLASS_FILE_LOAD_HOOK);
    return (jint)error;
}

JNIEXPORT jboolean JNICALL Java_Agent_isModifiable(JNIEnv *jni, jclass self, jclass cls) {
    (void)jni, (void)self;
    jboolean is_modifiable = JNI_FALSE;
    TI(IsModifiableClass, cls, &is_modifiable);
    return is_modifiable;
}

JNIEXPORT jboolean JNICALL Java_Agent_callerIsObsolete(JNIEnv *jni, jclass self) {
    (void)jni, (void)self;
    jmethodID method;
    jlocation location;
    jboolean is_obsolete;
    MUST(GetFrameLocation, NULL, 1, &method, &location);
    MUST(IsMethodObsolete, method, &is_obsolete);
    return is_obsolete;
}
