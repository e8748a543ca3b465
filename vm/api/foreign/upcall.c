/* C function pointers that run a method handle. Each is a libffi closure in a page of its own, as libffi's allocator
 * would leave memory both writable and executable. */
#include "vm/api/foreign/signature.h"
#include "vm/api/jni/env.h"
#include "vm/core/threads/native.h"
#include "vm/jdk/invoke/invoke.h"
#include <pthread.h>
#include <sys/mman.h>

#define UPCALL_LINKER "jdk/internal/foreign/abi/UpcallLinker"
#define UPCALL_STUBS "jdk/internal/foreign/abi/UpcallStubs"

typedef struct {
    ffi_closure closure; /* It starts with its code. */
    Signature *signature;
    Ref *handle;
} Upcall;

static pthread_key_t attached_thread;

static void detach(void *vm) { jni_java_vm->DetachCurrentThread(vm); }
static void create_key(void) { pthread_key_create(&attached_thread, detach); }

/* A thread that C has started stays attached until it ends. */
static Thread *calling_thread(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (thread_current()) return thread_current();
    void *env;
    if (jni_java_vm->AttachCurrentThreadAsDaemon(&jni_java_vm, &env, NULL) != JNI_OK)
        fatal("cannot attach a thread for an upcall");
    pthread_once(&once, create_key);
    pthread_setspecific(attached_thread, &jni_java_vm);
    return thread_current();
}

/* The library ends the process for an exception of the target's, so only one from its own handler arrives here. */
static Value call_handle(JNIEnv *env, const Ref *handle, Value *args) {
    JNI_ENTER(env);
    args[0].ref = *handle;
    Value result = {0};
    if (!invoke_basic(t, args, &result)) {
        exception_describe(t);
        fatal("an upcall threw an exception, which C cannot catch");
    }
    return result;
}

/* The target may free its own stub, so nothing of that is read after the call. */
static void run(__attribute__((unused)) ffi_cif *cif, void *c_results, void **c_args, void *stub) {
    const Upcall *upcall = stub;
    const Signature *signature = upcall->signature;
    const int result_count = signature->result_count, second_result = signature->second_result;
    int64_t buffer[RESULT_BUFFER_WORDS] = {0}, *results = c_results;
    Value args[1 + signature->argument_count];
    for (int i = 0; i < signature->argument_count; i++)
        args[1 + i].j = signature->places[i] == PLACE_RESULT_BUFFER
                            ? (intptr_t)buffer
                            : *(const int64_t *)c_args[signature->places[i] - PLACE_FIRST_C];
    /* A function that returns a struct in memory gives back its first argument. */
    const int64_t first_argument = signature->argument_count ? args[1].j : 0;

    const Value result = call_handle(jni_env(calling_thread()), upcall->handle, args);

    results[0] = result_count == MOST_RESULTS ? buffer[0] : result_count ? result.j : first_argument;
    if (result_count == MOST_RESULTS) results[1] = buffer[second_result];
}

static void release(Upcall *upcall) {
    signature_free(upcall->signature);
    root_release(upcall->handle);
    munmap(upcall, sizeof *upcall);
}

NATIVE_ALIAS(native_nothing, UPCALL_LINKER ".registerNatives");
NATIVE_ALIAS(native_nothing, UPCALL_STUBS ".registerNatives");

NATIVE(make_upcall, UPCALL_LINKER ".makeUpcallStub") {
    Upcall *upcall = mmap(NULL, sizeof *upcall, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (upcall != MAP_FAILED) {
        upcall->signature = signature_new(FIELD(Ref, args[2].ref, UPCALL_LINKER "$CallRegs", "argRegs"),
                                          FIELD(Ref, args[2].ref, UPCALL_LINKER "$CallRegs", "retRegs"));
        upcall->handle = root_global(args[0].ref);
        result->j = (intptr_t)upcall;
        if (ffi_prep_closure_loc(&upcall->closure, &upcall->signature->cif, run, upcall, upcall) == FFI_OK &&
            !mprotect(upcall, sizeof *upcall, PROT_READ | PROT_EXEC))
            return true;
        release(upcall);
    }
    return throw_new(t, "java/lang/OutOfMemoryError", "Failed to allocate upcall stub");
}

NATIVE(free_upcall, UPCALL_STUBS ".freeUpcallStub0") {
    release((Upcall *)args[0].j);
    result->i = true;
    return true;
}
