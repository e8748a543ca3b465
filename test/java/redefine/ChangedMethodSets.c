#include "agent.h"

JNIEXPORT jint JNICALL Java_Switched0_value(JNIEnv *jni, jclass self) {
    (void)jni, (void)self;
    return -1;
}
