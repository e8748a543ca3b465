/* The JNI functions for exceptions. */
#include "vm/classes/hierarchy.h"
#include "vm/classes/names.h"
#include "vm/jni/functions.h"
#include "vm/objects/string.h"
#include "vm/runtime/call.h"

jint jni_Throw(JNIEnv *env, jthrowable exception) {
    JNI_ENTER(env);
    t->exception = handle_ref(exception);
    return JNI_OK;
}

/* As in HotSpot, a failure to make the exception throws that failure instead, and still counts as success. */
jint jni_ThrowNew(JNIEnv *env, jclass class_handle, const char *message) {
    JNI_ENTER(env);
    t->exception = 0;
    const Class *cls = handle_class(class_handle);
    const Symbol *descriptor = message ? SYMBOL("(Ljava/lang/String;)V") : SYMBOL("()V");
    Method *constructor = class_declared_method(cls, SYMBOL("<init>"), descriptor);
    if (!constructor) {
        throw_new(t, EXC_NO_SUCH_METHOD, "%s: method 'void <init>(%s)' not found", CLASS_JAVA_NAME(cls),
                  message ? "java.lang.String" : "");
        return JNI_OK;
    }
    const Ref text = message ? string_new(t, message) : 0;
    const Ref exception = t->exception ? 0 : call_new(t, constructor, ARGS({.ref = text}));
    if (exception) t->exception = exception;
    return JNI_OK;
}

jthrowable jni_ExceptionOccurred(JNIEnv *env) {
    if (!jni_ExceptionCheck(env)) return NULL;
    JNI_ENTER(env);
    return JNI_LOCAL(t->exception);
}

jboolean jni_ExceptionCheck(JNIEnv *env) { return jni_thread(env)->exception != 0; }

void jni_ExceptionClear(JNIEnv *env) {
    JNI_ENTER(env);
    t->exception = 0;
}

void jni_ExceptionDescribe(JNIEnv *env) {
    JNI_ENTER(env);
    if (t->exception) exception_describe(t);
}

void jni_FatalError(JNIEnv *env, const char *message) {
    JNI_ENTER(env);
    fatal("FATAL ERROR in native method: %s", message);
}
