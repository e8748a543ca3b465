/* What the tests' agents share. The runner loads a test's library as an agent if it has an Agent_OnLoad. */
#pragma once
#include <jvmti.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static jvmtiEnv *ti;

#define TI(function, ...) (*ti)->function(ti, ##__VA_ARGS__)
#define JNI(function, ...) (*jni)->function(jni, __VA_ARGS__)
/* For a call that must succeed, and for one whose result is part of the output. */
#define MUST(function, ...) must(#function, TI(function, ##__VA_ARGS__))
#define SHOW(function, ...) printf("%s(%s): %s\n", #function, #__VA_ARGS__, error_name(TI(function, ##__VA_ARGS__)))
#define ENABLE(EVENT) MUST(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_##EVENT, NULL)
#define DISABLE(EVENT) MUST(SetEventNotificationMode, JVMTI_DISABLE, JVMTI_EVENT_##EVENT, NULL)
#define CAPABLE(...) MUST(AddCapabilities, &(jvmtiCapabilities){__VA_ARGS__})
#define CALLBACKS(...) MUST(SetEventCallbacks, &(jvmtiEventCallbacks){__VA_ARGS__}, sizeof(jvmtiEventCallbacks))

static inline const char *error_name(jvmtiError error) {
    char *name = "unnamed";
    TI(GetErrorName, error, &name);
    return name;
}

static inline void must(const char *function, jvmtiError error) {
    if (error == JVMTI_ERROR_NONE) return;
    printf("%s failed: %s\n", function, error_name(error));
    abort();
}

static inline jvmtiEnv *new_environment(JavaVM *vm) {
    jvmtiEnv *made;
    if ((*vm)->GetEnv(vm, (void **)&made, JVMTI_VERSION_1_2) != JNI_OK) abort();
    return made;
}

static inline void start_agent(JavaVM *vm) {
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    ti = new_environment(vm);
}

static inline const char *signature_of(jclass cls) {
    char *signature;
    MUST(GetClassSignature, cls, &signature, NULL);
    return signature;
}

static inline const char *name_of(jmethodID method) {
    char *name;
    MUST(GetMethodName, method, &name, NULL, NULL);
    return name;
}

static inline jvmtiThreadInfo info_of(jthread thread) {
    jvmtiThreadInfo info;
    MUST(GetThreadInfo, thread, &info);
    return info;
}
