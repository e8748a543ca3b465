#!/bin/bash
# Checks that the VM shares the process's signals with the code around it, as HotSpot does.
source "$(dirname "$0")/../runner/cli.sh"

cat >Sharing.java <<'END'
import sun.misc.Signal;

public class Sharing {
    int field;

    static native void installHandlers();
    static native String provoke();
    static native boolean onBlockedThread();
    static native void freeTwice();
    static native void send(int signal);

    static int read(Sharing sharing) { return sharing.field; }

    /** Under -Xcomp this takes a SIGSEGV. */
    static void checkNull() {
        try {
            read(new Sharing());
            read(null);
        } catch (NullPointerException e) {
            System.out.println("null is caught");
        }
    }

    public static void main(String[] args) throws Exception {
        System.load(new java.io.File("libsharing.so").getAbsolutePath());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("the hook runs")));
        for (String step : args) {
            switch (step) {
                case "install" -> installHandlers();
                case "provoke" -> System.out.println(provoke());
                case "null" -> checkNull();
                case "attach" -> System.out.println("its mask is back: " + onBlockedThread());
                case "handle" -> Signal.handle(new Signal("INT"), signal -> {});
                case "corrupt" -> freeTwice();
                case "wait" -> Thread.sleep(60_000);
                default -> send(new Signal(step).getNumber());
            }
        }
    }
}
END
cat >sharing.c <<'END'
#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static volatile char *guard;
static int faults, was_masked, pipes, urgencies;

static void on_fault(int number, siginfo_t *info, void *context) {
    int (*vm_handles)(int, siginfo_t *, void *, int) = dlsym(RTLD_DEFAULT, "JVM_handle_linux_signal");
    if (info->si_addr != guard && getenv("FORWARD") && vm_handles(number, info, context, 0)) return;
    if (info->si_addr != guard) _exit(9);
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    was_masked = sigismember(&mask, SIGUSR1) && sigismember(&mask, SIGSEGV);
    faults++;
    mprotect((void *)guard, 1, PROT_READ | PROT_WRITE);
}

static void count(int number) { ++*(number == SIGPIPE ? &pipes : &urgencies); }

void Java_Sharing_installHandlers(void) {
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    sigaddset(&action.sa_mask, SIGUSR1);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = count, .sa_flags = SA_RESETHAND}, NULL);
    signal(SIGURG, count);
}

__attribute__((constructor)) static void start(void) {
    if (getenv("EARLY")) Java_Sharing_installHandlers();
    sigset_t all;
    sigfillset(&all);
    if (getenv("BLOCK")) sigprocmask(SIG_SETMASK, &all, NULL);
    if (getenv("IGNORE")) signal(SIGSEGV, SIG_IGN);
    unsetenv("BLOCK");
}

jstring Java_Sharing_provoke(JNIEnv *env) {
    guard = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *guard = 1;
    for (int i = 0; i < (getenv("FORWARD") ? 1 : 2); i++) raise(SIGPIPE);
    raise(SIGURG);
    char text[99];
    sprintf(text, "faults %d, masked %d, pipes %d, urgent %d", faults, was_masked, pipes, urgencies);
    return (*env)->NewStringUTF(env, text);
}

static void *attach_blocked(void *argument) {
    JavaVM *vm = argument;
    JNIEnv *env;
    sigset_t mask;
    sigfillset(&mask);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    jclass cls = (*env)->FindClass(env, "Sharing");
    (*env)->CallStaticVoidMethod(env, cls, (*env)->GetStaticMethodID(env, cls, "checkNull", "()V"));
    (*vm)->DetachCurrentThread(vm);
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    return sigismember(&mask, SIGSEGV) && sigismember(&mask, SIGTERM) ? vm : NULL;
}

jboolean Java_Sharing_onBlockedThread(JNIEnv *env) {
    JavaVM *vm;
    (*env)->GetJavaVM(env, &vm);
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, attach_blocked, vm);
    pthread_join(thread, &result);
    return result != NULL;
}

/* glibc aborts with its lock held. */
void Java_Sharing_freeTwice(void) {
    void *volatile blocks[] = {malloc(5000), malloc(5000)};
    for (int i = 0; i < 2; i++) free(blocks[0]);
}

void Java_Sharing_send(JNIEnv *env, jclass cls, jint number) { kill(getpid(), number); }
END
compile -XDignore.symbol.file Sharing.java
compile_library sharing

# with 'VARIABLE=VALUE...' STATUS STREAM PATTERN ARGUMENTS...: the variables are the VM's alone.
with() { THAW=env check "${@:2:3}" --default-signal $1 "$THAW" "${@:5}"; }
early=LD_PRELOAD=./libsharing.so
chained='faults 1, masked 1, pipes 1, urgent 1*null is caught'

with "" 0 out 'null is caught*its mask is back: true' -Xcomp Sharing attach
with "$early BLOCK=1" 143 out 'null is caught*the hook runs' -Xcomp Sharing null TERM wait
with "$early IGNORE=1" 134 err 'crashed with SIGSEGV' Sharing provoke
with "" 134 err 'crashed with SIGABRT*Sharing.freeTwice*Native stack' Sharing corrupt

with "$early EARLY=1" 0 out "$chained" -Xcomp Sharing provoke null
with "$early EARLY=1" 134 err 'crashed with SIGSEGV' -XX:-UseSignalChaining Sharing provoke
with "$early EARLY=1 FORWARD=1" 0 out "$chained" -Xcomp -XX:+AllowUserSignalHandlers Sharing provoke null
with "$early EARLY=1" 9 out "" -Xcomp -XX:+AllowUserSignalHandlers Sharing null
with "LD_PRELOAD=$jdk/lib/libjsig.so" 0 out "$chained" -Xcomp Sharing install provoke null
with "LD_PRELOAD=$jdk/lib/libjsig.so:./libsharing.so EARLY=1" 0 out "$chained" -Xcomp Sharing provoke null
with "LD_PRELOAD=$jdk/lib/libjsig.so" 134 err 'crashed with SIGSEGV' Sharing provoke

with "" 143 out "" -Xrs Sharing TERM wait
expect "with -Xrs, SIGTERM runs no hook" [ ! -s out ]
with "" 131 out "" -Xrs Sharing QUIT wait
with "" 1 err "Signal already used by VM or OS: SIGINT" -Xrs Sharing handle
finish
