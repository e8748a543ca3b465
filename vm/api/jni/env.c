/* The JNIEnv table, the step into the VM, and the functions for monitors. */
#include "vm/api/jni/functions.h"
#include "vm/core/threads/monitor.h"

#define JNI_FUNCTION(name) [offsetof(struct JNINativeInterface_, name) / sizeof(void *)] = jni_##name,
void *jni_function_table[] = {JNI_FUNCTIONS jni_IsVirtualThread, jni_GetStringUTFLengthAsLong};

JniVisit jni_visit_begin(JNIEnv *env) {
    Thread *t = jni_thread(env);
    thread_unblock(t);
    const JniVisit visit = {t, scope_open(t), t->exception, float_mode_enter_java()};
    if (UNLIKELY(visit.pending)) exception_take(t);
    return visit;
}

void jni_visit_end(const JniVisit *visit) {
    Thread *t = visit->thread;
    scope_close(t, visit->scope);
    if (!t->exception) t->exception = visit->pending;
    float_mode_leave_java(visit->float_mode);
    thread_block(t);
}

jint jni_MonitorEnter(JNIEnv *env, jobject handle) {
    JNI_ENTER(env);
    const Ref object = root_local(t, handle_ref(handle));
    if (object) monitor_enter_unscoped(t, object);
    return object || throw_null_pointer(t) ? JNI_OK : JNI_ERR;
}

jint jni_MonitorExit(JNIEnv *env, jobject handle) {
    JNI_ENTER(env);
    const Ref object = root_local(t, handle_ref(handle));
    return (object ? monitor_exit_unscoped(t, object) : throw_null_pointer(t)) ? JNI_OK : JNI_ERR;
}
