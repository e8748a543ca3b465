#include <jni.h>
#include <pthread.h>
#include <sys/mman.h>

static JavaVM *java_vm;

static void *stay_attached(void *unused) {
    JNIEnv *env;
    (*java_vm)->AttachCurrentThreadAsDaemon(java_vm, (void **)&env, NULL);
    return NULL;
}

/* The C library would keep the stack for a while, but not for good. */
JNIEXPORT void Java_Undetached_runThread(JNIEnv *env, jclass cls) {
    enum { STACK_SIZE = 4 << 20 };
    (*env)->GetJavaVM(env, &java_vm);
    void *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, STACK_SIZE);
    pthread_t thread;
    if (!pthread_create(&thread, &attributes, stay_attached, NULL)) pthread_join(thread, NULL);
    mprotect(stack, STACK_SIZE, PROT_NONE);
}
