/* Runs the main class that its argument names, from the working directory, in a VM inside this process. From the
 * second run on, that VM starts from a snapshot. docs/embedding.md has the command that builds this. */
#include <jni.h>
#include <stdio.h>

static void call_main(JNIEnv *env, const char *class_name) {
    jclass main_class = (*env)->FindClass(env, class_name);
    if (!main_class) return;
    jmethodID main_method = (*env)->GetStaticMethodID(env, main_class, "main", "([Ljava/lang/String;)V");
    if (!main_method) return;
    jobjectArray arguments = (*env)->NewObjectArray(env, 0, (*env)->FindClass(env, "java/lang/String"), NULL);
    if (arguments) (*env)->CallStaticVoidMethod(env, main_class, main_method, arguments);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: embed CLASS\n", stderr);
        return 2;
    }
    JavaVMOption options[] = {{.optionString = "-Djava.class.path=."}, {.optionString = "-Xsnapshot"}};
    JavaVMInitArgs settings = {.version = JNI_VERSION_10, .nOptions = 2, .options = options};
    JavaVM *vm;
    JNIEnv *env;
    if (JNI_CreateJavaVM(&vm, (void **)&env, &settings) != JNI_OK) return 1;
    call_main(env, argv[1]);
    const jboolean threw = (*env)->ExceptionCheck(env);
    if (threw) (*env)->ExceptionDescribe(env);
    /* This is when the snapshot is written. */
    return (*vm)->DestroyJavaVM(vm) != JNI_OK || threw;
}
