/* The JNI functions for exceptions. */
#include "hierarchy.h"
#include "vm/api/jni/functions.h"
#include "vm/classfile/names.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/crash.h"
#include "vm/core/threads/thread_private.h"
#include <stdio.h>

jint jni_Throw(JNIEnv *env, jthrowable exception) {
    JNI_ENTER(env);
    t->exception = handle_ref(exception);
    return JNI_OK;
}

/* As in HotSpot, a failure to make the exception throws that failure instead, and still counts as success. */
jint jni_ThrowNew(JNIEnv *env, jclass class_handle, const char *message) {
    JNI_ENTER(env);
    const Class *cls = handle_class(class_handle);
    const Symbol *descriptor = message ? SYMBOL("(Ljava/lang/String;)V") : SYMBOL("()V");
    Method *constructor = class_declared_method(cls, SYMBOL("<init>"), descriptor);
    if (!constructor) {
        if (class_find_method(cls, SYMBOL("<init>"), descriptor))
            throw_new(t, EXC_NO_SUCH_METHOD, "%s: method '%s' not found", CLASS_JAVA_NAME(cls),
                      MEMBER_JAVA_NAME(NULL, SYMBOL("<init>"), descriptor));
        else
            throw_new(t, EXC_NO_SUCH_METHOD, "'%s'", MEMBER_JAVA_NAME(cls, SYMBOL("<init>"), descriptor));
        return JNI_OK;
    }
    const Ref text = message ? jni_string_from_utf8(t, message) : 0;
    const Ref exception = t->exception ? 0 : call_new(t, constructor, ARGS({.ref = text}));
    if (exception) t->exception = exception;
    return JNI_OK;
}

jthrowable jni_ExceptionOccurred(JNIEnv *env) {
    if (!jni_ExceptionCheck(env)) return NULL;
    JNI_ENTER(env);
    return JNI_LOCAL(visit.pending);
}

jboolean jni_ExceptionCheck(JNIEnv *env) { return jni_thread(env)->exception != 0; }

void jni_ExceptionClear(JNIEnv *env) {
    JNI_ENTER(env);
    visit.pending = 0;
}

void jni_ExceptionDescribe(JNIEnv *env) {
    if (!jni_ExceptionCheck(env)) return;
    JNI_ENTER(env);
    t->exception = visit.pending;
    visit.pending = 0;
    if (t->object) {
        char *name = string_to_utf8(THREAD_FIELD(Ref, t->object, "name"));
        dprintf(STDERR_FILENO, "Exception in thread \"%s\" ", name);
        free(name);
    }
    exception_describe(t);
}

/* The VM has not failed, so there is no crash report. */
void jni_FatalError(JNIEnv *env, const char *message) {
    JNI_ENTER(env);
    dprintf(STDOUT_FILENO, "FATAL ERROR in native method: %s\n", message);
    thread_print_stack(t, STDOUT_FILENO);
    crash_abort();
}
