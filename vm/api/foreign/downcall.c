#include "vm/api/foreign/downcall.h"
#include "vm/api/foreign/signature.h"
#include "vm/core/objects/object.h"
#include "vm/core/threads/native.h"
#include <errno.h>

#define ENTRY_POINT "jdk/internal/foreign/abi/NativeEntryPoint"

NATIVE(is_supported, "jdk/internal/vm/ForeignLinkerSupport.isSupported0") {
    result->i = true;
    return true;
}

NATIVE_ALIAS(native_nothing, ENTRY_POINT ".registerNatives");

NATIVE(make_downcall, ENTRY_POINT ".makeDowncallStub") {
    result->j = (intptr_t)signature_new(args[2].ref, args[3].ref);
    return true;
}

NATIVE(free_downcall, ENTRY_POINT ".freeDowncallStub0") {
    signature_free((Signature *)args[0].j);
    result->i = true;
    return true;
}

/* The arguments are pinned, so C may have an array's address while the collector runs. */
static int64_t word_of(JavaType type, Value value) {
    if (type == TYPE_REF) return value.ref ? (intptr_t)ref_address(value.ref) : 0;
    return type_is_wide(type) ? value.j : value.i;
}

static void place_arguments(const Signature *signature, const char *shape, const Value *args, int64_t *words) {
    for (int i = 0; i < signature->argument_count; i++) {
        if (signature->places[i] == PLACE_OFFSET)
            words[signature->places[i - 1]] += args[i].j;
        else
            words[signature->places[i]] = word_of((JavaType)shape[i], args[i]);
    }
}

/* A critical function runs blocked like any other: that costs little, and it can then hold up no collection. */
bool foreign_downcall(Thread *t, const Method *linker, const Value *args, Value *result) {
    Signature *signature = FIELD(Signature *, args[linker->arg_count - 1].ref, ENTRY_POINT, "downcallStubAddress");
    const unsigned count = signature->cif.nargs;
    int64_t words[PLACE_FIRST_C + count], results[MOST_RESULTS];
    void *addresses[count + 1];
    memset(words, 0, sizeof words);
    place_arguments(signature, GET(linker->shape)->text, args, words);
    for (unsigned i = 0; i < count; i++) addresses[i] = &words[PLACE_FIRST_C + i];

    thread_push_registers();
    thread_block(t);
    ffi_call(&signature->cif, FFI_FN(words[PLACE_TARGET]), results, addresses);
    if (words[PLACE_CAPTURED_STATE]) *(int *)words[PLACE_CAPTURED_STATE] = errno;
    thread_unblock(t);

    result->j = results[0];
    int64_t *buffer = (int64_t *)words[PLACE_RESULT_BUFFER];
    if (buffer) {
        buffer[0] = results[0];
        buffer[signature->second_result] = results[1];
    }
    return !t->exception;
}
