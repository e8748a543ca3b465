#include "agent.h"

JNIEXPORT jboolean JNICALL Java_Agent_callerIsObsolete(JNIEnv *jni, jclass self) {
    (void)jni, (void)self;
    jmethodID method;
    jlocation location;
    jboolean is_obsolete;
    MUST(GetFrameLocation, NULL, 1, &method, &location);
    MUST(IsMethodObsolete, method, &is_obsolete);
    return is_obsolete;
}
