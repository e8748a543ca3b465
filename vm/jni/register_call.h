/* Calling a C function whose arguments all fit in registers, which costs a tenth of what libffi does. The x86-64 ABI
 * hands out integer and floating-point registers separately, and lets a function ignore those that it does not need. */
#pragma once
#include "vm/types.h"
#include <jni.h>

enum { INTEGER_ARGUMENT_REGISTERS = 6, FLOAT_ARGUMENT_REGISTERS = 8 };

/* Starts as {0}. */
typedef struct {
    jlong integers[INTEGER_ARGUMENT_REGISTERS];
    jdouble floats[FLOAT_ARGUMENT_REGISTERS];
    int integer_count, float_count;
} RegisterCall;

/* False if it does not fit. */
static inline bool register_call_add(RegisterCall *call, JavaType type, jvalue value) {
    if (type == TYPE_FLOAT || type == TYPE_DOUBLE) {
        if (call->float_count == FLOAT_ARGUMENT_REGISTERS) return false;
        call->floats[call->float_count++] = value.d;
    } else {
        if (call->integer_count == INTEGER_ARGUMENT_REGISTERS) return false;
        call->integers[call->integer_count++] = value.j;
    }
    return true;
}

static inline jvalue register_call_make(const RegisterCall *call, void *code, JavaType result_type) {
    /* Such a pair comes back in the two registers that a result can be in. */
    typedef struct {
        jlong integer;
        jdouble floating;
    } Results;
    typedef Results Function(jlong, jlong, jlong, jlong, jlong, jlong, jdouble, jdouble, jdouble, jdouble, jdouble,
                             jdouble, jdouble, jdouble);
    const jlong *i = call->integers;
    const jdouble *f = call->floats;
    const Results results =
        ((Function *)code)(i[0], i[1], i[2], i[3], i[4], i[5], f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7]);
    return result_type == TYPE_FLOAT || result_type == TYPE_DOUBLE ? (jvalue){.d = results.floating}
                                                                   : (jvalue){.j = results.integer};
}
