#include "vm/api/foreign/downcall.h"
#include "vm/api/foreign/signature.h"
#include "vm/core/objects/object.h"
#include "vm/core/threads/native.h"
#include <errno.h>

#define ENTRY_POINT "jdk/internal/foreign/abi/NativeEntryPoint"

enum { REGISTER_WORDS = PLACE_FIRST_C + VECTOR_REGISTERS + INTEGER_REGISTERS };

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

/* libffi classifies the arguments anew on each call, which takes several times as long as a short function. So where
 * registers will do, a function is called as one of this type, with all of them filled. As that is variadic, rax is
 * right too. */
typedef struct {
    int64_t integer;
    double vector;
} Results;
typedef Results Function(int64_t first, ...);

static int64_t result_of(const Signature *signature, Results results) {
    return signature->result_members[0] == &ffi_type_double ? (Value){.d = results.vector}.j : results.integer;
}

static int64_t call_in_registers(const Signature *signature, const int64_t *words) {
    const int64_t *i = words + PLACE_FIRST_C + signature->vector_count;
    const Value *v = (const Value *)(words + PLACE_FIRST_C);
    return result_of(signature, ((Function *)words[PLACE_TARGET])(i[0], i[1], i[2], i[3], i[4], i[5], v[0].d, v[1].d,
                                                                  v[2].d, v[3].d, v[4].d, v[5].d, v[6].d, v[7].d));
}

static int64_t call_through_libffi(Signature *signature, int64_t *words) {
    const unsigned count = signature->cif.nargs;
    int64_t results[MOST_RESULTS], *buffer = (int64_t *)words[PLACE_RESULT_BUFFER];
    void *addresses[count + 1];
    for (unsigned i = 0; i < count; i++) addresses[i] = &words[PLACE_FIRST_C + i];
    ffi_call(&signature->cif, FFI_FN(words[PLACE_TARGET]), results, addresses);
    if (buffer) {
        buffer[0] = results[0];
        buffer[signature->second_result] = results[1];
    }
    return results[0];
}

static ALWAYS_INLINE int64_t place_and_call(Thread *t, Signature *signature, const char *shape, const Value *args,
                                            int64_t *words) {
    memset(words, 0, PLACE_FIRST_C * sizeof *words);
    place_arguments(signature, shape, args, words);
    thread_push_registers();
    thread_block(t);
    const int64_t word =
        signature->fits_registers ? call_in_registers(signature, words) : call_through_libffi(signature, words);
    if (words[PLACE_CAPTURED_STATE]) *(int *)words[PLACE_CAPTURED_STATE] = errno;
    thread_unblock_quickly(t);
    return word;
}

/* With a fixed size, the stack pointer need not wait for the signature to be loaded. */
static __attribute__((noinline)) int64_t call_placed(Thread *t, Signature *signature, const char *shape,
                                                     const Value *args) {
    if (signature->fits_registers) {
        int64_t words[REGISTER_WORDS];
        return place_and_call(t, signature, shape, args, words);
    }
    int64_t words[PLACE_FIRST_C + signature->cif.nargs];
    return place_and_call(t, signature, shape, args, words);
}

/* C ignores the upper half of an int's register. */
static int64_t call_in_order(Thread *t, const Signature *signature, const Value *args) {
#define ARGUMENT(index) ((index) < signature->argument_count ? args[index].j : 0)
    thread_push_registers();
    thread_block(t);
    const Results results =
        ((Function *)args[0].j)(ARGUMENT(1), ARGUMENT(2), ARGUMENT(3), ARGUMENT(4), ARGUMENT(5), ARGUMENT(6));
    thread_unblock_quickly(t);
    return result_of(signature, results);
}

static Signature *signature_of(Ref entry_point) {
    return FIELD(Signature *, entry_point, ENTRY_POINT, "downcallStubAddress");
}

static bool is_floating(JavaType type) { return type == TYPE_FLOAT || type == TYPE_DOUBLE; }

bool foreign_is_direct(const Method *linker, Ref entry_point) {
    const Signature *signature = signature_of(entry_point);
    const char *shape = GET(linker->shape)->text;
    if (!signature->fits_registers || signature->argument_count != linker->arg_count - 1 || shape[0] != TYPE_LONG ||
        signature->places[0] != PLACE_TARGET)
        return false;
    uint32_t vectors = 0, integers = 0;
    for (int i = 1; i < signature->argument_count; i++) {
        const uint32_t place = is_floating((JavaType)shape[i]) ? vectors++ : signature->vector_count + integers++;
        if (shape[i] == TYPE_REF || signature->places[i] != PLACE_FIRST_C + place) return false;
    }
    const JavaType result = linker->return_type;
    return vectors == signature->vector_count && result != TYPE_REF && result == type_widened(result) &&
           is_floating(result) == (signature->result_members[0] == &ffi_type_double);
}

/* A critical function runs blocked like any other: that costs little, and it can then hold up no collection. */
bool foreign_downcall(Thread *t, const Method *linker, const Value *args, Value *result) {
    Signature *signature = signature_of(args[linker->arg_count - 1].ref);
    result->j = signature->is_in_order ? call_in_order(t, signature, args)
                                       : call_placed(t, signature, GET(linker->shape)->text, args);
    return !t->exception;
}
