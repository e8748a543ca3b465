/* A thread's CPU time for Safepoints.java. The management bean would itself wait for a safepoint to read it. */
#include "base/clock.h"
#include <jni.h>
#include <pthread.h>

JNIEXPORT jint Java_Safepoints_ownClock(__attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass cls) {
    clockid_t clock;
    pthread_getcpuclockid(pthread_self(), &clock);
    return clock;
}

JNIEXPORT jlong Java_Safepoints_nanosOf(__attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass cls,
                                        jint clock) {
    return clock_nanos(clock);
}
