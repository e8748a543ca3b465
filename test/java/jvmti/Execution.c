#include "agent.h"

#define EVENT(name, ...) static void name(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, ##__VA_ARGS__)

static const char *owner_of(jmethodID method) {
    jclass owner;
    MUST(GetMethodDeclaringClass, method, &owner);
    return signature_of(owner);
}

/* The library's methods, and the code of a lambda's class, may differ. */
static int is_own(jmethodID method) {
    return !strncmp(owner_of(method), "LExecution", 10) && !strstr(owner_of(method), "$$Lambda");
}

EVENT(on_breakpoint, jlocation location) {
    jlocation call;
    jmethodID caller;
    MUST(GetFrameLocation, thread, 1, &caller, &call);
    printf("breakpoint at %s@%ld, from %s@%ld\n", name_of(method), location, name_of(caller), call);
}

EVENT(on_step, jlocation location) {
    static jmethodID last;
    if (!is_own(method)) return;
    if (method != last) printf("\n%s:", name_of(last = method));
    printf(" %ld", location);
}

EVENT(on_entry) {
    if (is_own(method)) printf("enter %s\n", name_of(method));
}

EVENT(on_exit_method, jboolean has_thrown, jvalue result) {
    char *descriptor;
    if (!is_own(method)) return;
    MUST(GetMethodName, method, NULL, &descriptor, NULL);
    const char type = has_thrown ? 'V' : strchr(descriptor, ')')[1];
    printf("%s %s %ld\n", has_thrown ? "throw from" : "leave", name_of(method),
           type == 'I'   ? result.i
           : type == 'J' ? result.j
                         : 0);
}

EVENT(on_exception, jlocation location, jobject exception, jmethodID catcher, jlocation handler) {
    printf("%s at %s@%ld, for %s@%ld\n", signature_of(JNI(GetObjectClass, exception)), name_of(method), location,
           name_of(catcher), handler);
}

EVENT(on_catch, jlocation location, jobject exception) { printf("caught at %s@%ld\n", name_of(method), location); }

static const char *field_name(jclass owner, jfieldID field) {
    char *name;
    MUST(GetFieldName, owner, field, &name, NULL, NULL);
    return name;
}

EVENT(on_read, jlocation location, jclass owner, jobject object, jfieldID field) {
    printf("%s@%ld reads %s of %s\n", name_of(method), location, field_name(owner, field),
           object ? "an object" : "the class");
}

EVENT(on_write, jlocation location, jclass owner, jobject object, jfieldID field, char type, jvalue value) {
    printf("%s@%ld sets %s to %c %ld\n", name_of(method), location, field_name(owner, field), type,
           type == 'I'   ? value.i
           : type == 'J' ? value.j
                         : JNI(GetStringLength, value.l));
}

JNIEXPORT void Java_Execution_setBreakpoint(JNIEnv *jni, jclass cls, jclass owner, jstring name, jstring descriptor,
                                            jint location, jboolean is_set) {
    const jmethodID method =
        JNI(GetStaticMethodID, owner, JNI(GetStringUTFChars, name, NULL), JNI(GetStringUTFChars, descriptor, NULL));
    puts(error_name(is_set ? TI(SetBreakpoint, method, location) : TI(ClearBreakpoint, method, location)));
}

JNIEXPORT void Java_Execution_watch(JNIEnv *jni, jclass cls, jboolean is_on) {
    const jfieldID fields[] = {JNI(GetStaticFieldID, cls, "total", "I"), JNI(GetFieldID, cls, "count", "J"),
                               JNI(GetFieldID, cls, "label", "Ljava/lang/String;")};
    for (int i = 0; i < 3; i++) {
        must("access", is_on ? TI(SetFieldAccessWatch, cls, fields[i]) : TI(ClearFieldAccessWatch, cls, fields[i]));
        must("modification",
             is_on ? TI(SetFieldModificationWatch, cls, fields[i]) : TI(ClearFieldModificationWatch, cls, fields[i]));
    }
    if (is_on) SHOW(SetFieldAccessWatch, cls, fields[0]);
    if (!is_on) SHOW(ClearFieldAccessWatch, cls, fields[0]);
}

JNIEXPORT jlong Java_Execution_touch(JNIEnv *jni, jclass cls, jobject object) {
    const jfieldID count = JNI(GetFieldID, cls, "count", "J");
    JNI(SetLongField, object, count, 77);
    return JNI(GetLongField, object, count);
}

JNIEXPORT void Java_Execution_report(JNIEnv *jni, jclass cls, jstring what, jboolean is_on) {
    const char kind = *JNI(GetStringUTFChars, what, NULL);
    const jvmtiEvent first = kind == 's'   ? JVMTI_EVENT_SINGLE_STEP
                             : kind == 'c' ? JVMTI_EVENT_METHOD_ENTRY
                                           : JVMTI_EVENT_EXCEPTION;
    jthread self;
    MUST(GetCurrentThread, &self);
    MUST(SetEventNotificationMode, is_on, first, self);
    if (kind != 's') MUST(SetEventNotificationMode, is_on, first + 1, self);
    if (!is_on) puts("");
}

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    start_agent(vm);
    CAPABLE(.can_generate_breakpoint_events = 1, .can_generate_single_step_events = 1,
            .can_generate_exception_events = 1, .can_generate_method_entry_events = 1,
            .can_generate_method_exit_events = 1, .can_generate_field_access_events = 1,
            .can_generate_field_modification_events = 1);
    CALLBACKS(.Breakpoint = on_breakpoint, .SingleStep = on_step, .MethodEntry = on_entry, .MethodExit = on_exit_method,
              .Exception = on_exception, .ExceptionCatch = on_catch, .FieldAccess = on_read,
              .FieldModification = on_write);
    ENABLE(BREAKPOINT);
    ENABLE(FIELD_ACCESS);
    ENABLE(FIELD_MODIFICATION);
    return JNI_OK;
}
