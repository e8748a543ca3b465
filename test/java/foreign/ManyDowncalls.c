#include "../../runner/refuse.h"
#include <errno.h>
#include <jni.h>

JNIEXPORT jboolean JNICALL Java_ManyDowncalls_refuseMembarrier(JNIEnv *env, jclass cls) {
    return refuse_system_call(SYS_membarrier, EPERM);
}
