/* Calling the JNI function behind a native method. The x86-64 ABI hands out integer and floating-point registers
 * separately, gives each further argument a word of stack, and lets a function ignore what it does not need. */
#pragma once
#include "options.h"
#include "vm/api/jni/env.h"

/* The first integer register takes the JNIEnv. */
enum { INTEGER_REGISTERS = 5, FLOAT_REGISTERS = 8 };

typedef struct {
    uint8_t shift; /* Makes a handle of a reference. */
    uint8_t argument;
} DowncallSource;

/* Which of a method's arguments each register and stack word takes. downcall_enter.S knows the layout. It lives as long
 * as the method. */
typedef struct Downcall {
    jclass owner; /* For a static method, in place of the first of `integers`. */
    uint8_t float_count, stack_count;
    DowncallSource integers[INTEGER_REGISTERS], floats[FLOAT_REGISTERS];
    JavaType return_type;
    DowncallSource stack[] __attribute__((aligned(2)));
} Downcall;
const Downcall *downcall_plan(const Method *method);

/* Such a pair comes back in the two registers that a result can be in. */
typedef struct {
    jlong integer;
    jdouble floating;
} DowncallResults;
DowncallResults downcall_enter(JNIEnv *env, const Downcall *plan, const Value *args, void *code)
    __attribute__((visibility("hidden")));

/* Runs `code` as a blocked thread. `args` has at least one Value, and its references are zero-extended. False: an
 * exception is pending. */
static ALWAYS_INLINE bool downcall_run(Thread *t, const Downcall *plan, void *code, const Value *args, Value *result) {
    JNIEnv *env = jni_env(t);
    thread_push_registers();
    thread_block(t);
    const DowncallResults results = downcall_enter(env, plan, args, code);
    thread_unblock(t);
    if (UNLIKELY(vm_options.restore_mxcsr)) float_mode_enter_java();
    if (UNLIKELY(t->exception)) return false;
    const JavaType type = plan->return_type;
    if (type == TYPE_INT || type == TYPE_LONG || type == TYPE_VOID)
        result->j = results.integer;
    else if (type == TYPE_FLOAT || type == TYPE_DOUBLE)
        result->d = results.floating;
    else
        *result = jni_to_value(type, (jvalue){.j = results.integer});
    return true;
}
