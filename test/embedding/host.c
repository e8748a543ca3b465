/* Embeds the VM in the library that it is given, and prints what each step of the invocation API answers. */
#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOOK_UP(library, function) ((__typeof__(function) *)dlsym(library, #function))

static void print_property(JNIEnv *env, const char *key) {
    jclass system = (*env)->FindClass(env, "java/lang/System");
    jmethodID get = (*env)->GetStaticMethodID(env, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    jstring value = (*env)->CallStaticObjectMethod(env, system, get, (*env)->NewStringUTF(env, key));
    const char *text = (*env)->GetStringUTFChars(env, value, NULL);
    printf("%s=%s\n", key, text);
    (*env)->ReleaseStringUTFChars(env, value, text);
}

static void *work_attached(void *argument) {
    JavaVM *vm = argument;
    JNIEnv *env;
    printf("attach %d\n", (*vm)->AttachCurrentThread(vm, (void **)&env, NULL));
    print_property(env, "java.class.path");
    printf("platform class found %d\n", (*env)->FindClass(env, "java/sql/Date") != NULL);
    printf("detach %d\n", (*vm)->DetachCurrentThread(vm));
    return NULL;
}

static void print_count(void *library) {
    JavaVM *vm;
    jsize count;
    LOOK_UP(library, JNI_GetCreatedJavaVMs)(&vm, 1, &count);
    printf("VMs %d\n", count);
}

/* Attaches as soon as there is a VM to be found. */
static void *attach_early(void *library) {
    JavaVM *vm;
    JNIEnv *env;
    for (jsize count = 0; !count;) LOOK_UP(library, JNI_GetCreatedJavaVMs)(&vm, 1, &count);
    if ((*vm)->AttachCurrentThread(vm, (void **)&env, NULL) != JNI_OK || !(*env)->FindClass(env, "java/sql/Time"))
        exit(1);
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

static jint print_for_vm(FILE *file, const char *format, va_list arguments) {
    return vfprintf(file, format, arguments);
}
static void on_vm_exit(jint status) { printf("exit hook %d\n", status); }
static void on_vm_abort(void) { puts("abort hook"); }

/* In a process of its own, as it ends with System.exit. */
static void use_hooks(void *library) {
    JavaVMOption hooks[] = {{"vfprintf", print_for_vm}, {"exit", on_vm_exit}, {"abort", on_vm_abort}};
    JavaVMInitArgs args = {JNI_VERSION_1_8, sizeof hooks / sizeof *hooks, hooks, JNI_FALSE};
    JavaVM *vm;
    JNIEnv *env;
    pthread_t early;
    pthread_create(&early, NULL, attach_early, library);
    if (LOOK_UP(library, JNI_CreateJavaVM)(&vm, (void **)&env, &args) != JNI_OK) exit(1);
    pthread_join(early, NULL);
    jclass system = (*env)->FindClass(env, "java/lang/System");
    (*env)->CallStaticVoidMethod(env, system, (*env)->GetStaticMethodID(env, system, "exit", "(I)V"), 7);
}

int main(int argc, char **argv) {
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!library) {
        fprintf(stderr, "%s\n", argc == 2 ? dlerror() : "usage: host LIBJVM");
        return 1;
    }
    int status = 0;
    if (!fork()) use_hooks(library);
    wait(&status);
    printf("status %d\n", WEXITSTATUS(status));
    JavaVMOption options[] = {
        {"-Dgreeting=hello", NULL}, {"-Djava.class.path=nowhere", NULL}, {"-Xmx32m", NULL}, {"-Xunheard", NULL}};
    JavaVMInitArgs args = {JNI_VERSION_1_8, sizeof options / sizeof *options, options, JNI_TRUE};
    JavaVM *vm, *second_vm;
    JNIEnv *env, *second_env;
    print_count(library);
    printf("defaults %d\n", LOOK_UP(library, JNI_GetDefaultJavaVMInitArgs)(&args));
    for (jint release = 19; release <= 25; release++) {
        JavaVMInitArgs newer = {.version = release << 16};
        if (LOOK_UP(library, JNI_GetDefaultJavaVMInitArgs)(&newer) == JNI_OK) args.version = newer.version;
    }
    printf("newest version %x\n", args.version);
    if (LOOK_UP(library, JNI_CreateJavaVM)(&vm, (void **)&env, &args) != JNI_OK) return 1;
    print_count(library);
    print_property(env, "greeting");
    pthread_t thread;
    pthread_create(&thread, NULL, work_attached, vm);
    pthread_join(thread, NULL);
    printf("second VM %d\n", LOOK_UP(library, JNI_CreateJavaVM)(&second_vm, (void **)&second_env, &args));
    printf("destroy %d\n", (*vm)->DestroyJavaVM(vm));
    print_count(library);
    return 0;
}
