#include "vm/api/foreign/signature.h"
#include "base/memory.h"
#include "vm/core/objects/object.h"

#define STORAGE "jdk/internal/foreign/abi/VMStorage"

/* As in the library's X86_64Architecture. */
typedef enum { STORAGE_INTEGER, STORAGE_VECTOR, STORAGE_STACK = 3, STORAGE_PLACEHOLDER } StorageType;
enum { RAX, RCX, RDX, RSI = 6, RDI, R8, R9 };

static StorageType type_of(Ref storage) { return FIELD(uint8_t, storage, STORAGE, "type"); }
static uint32_t index_of(Ref storage) { return FIELD(uint32_t, storage, STORAGE, "indexOrOffset"); }

static uint32_t count_vectors(Ref arguments) {
    uint32_t count = 0;
    for (int32_t i = 0; i < array_length(arguments); i++)
        count += array_ref(arguments, i) && type_of(array_ref(arguments, i)) == STORAGE_VECTOR;
    return count;
}

/* The doubles come first. */
static uint32_t place_of(Ref storage, uint32_t vector_count) {
    static const uint8_t order[] = {[RDI] = 0, [RSI] = 1, [RDX] = 2, [RCX] = 3, [R8] = 4, [R9] = 5};
    if (!storage) return PLACE_OFFSET;
    const uint32_t index = index_of(storage), first_integer = PLACE_FIRST_C + vector_count;
    switch (type_of(storage)) {
    case STORAGE_INTEGER: return index == RAX ? PLACE_IGNORED : first_integer + order[index];
    case STORAGE_VECTOR: return PLACE_FIRST_C + index;
    case STORAGE_STACK: return first_integer + INTEGER_REGISTERS + index / sizeof(uint64_t);
    default: return index;
    }
}

/* A struct of two words comes back in the registers that its members would have. */
static ffi_type *describe_results(Signature *signature, Ref results) {
    signature->result_count = (uint8_t)array_length(results);
    ffi_type **members = signature->result_members;
    for (int i = 0; i < signature->result_count; i++)
        members[i] = type_of(array_ref(results, i)) == STORAGE_VECTOR ? &ffi_type_double : &ffi_type_uint64;
    signature->second_result = members[0] == &ffi_type_double ? 2 : 1; /* A vector register takes 16 bytes. */
    signature->result_type = (ffi_type){.type = FFI_TYPE_STRUCT, .elements = members};
    return signature->result_count == MOST_RESULTS ? &signature->result_type : members[0] ?: &ffi_type_uint64;
}

Signature *signature_new(Ref arguments, Ref results) {
    Signature *signature = memory_allocate(sizeof *signature);
    signature->argument_count = (uint16_t)array_length(arguments);
    signature->places = memory_allocate((signature->argument_count + 1U) * sizeof *signature->places);
    const uint32_t vector_count = count_vectors(arguments);
    uint32_t count = 0;
    for (int i = 0; i < signature->argument_count; i++) {
        const uint32_t place = place_of(array_ref(arguments, i), vector_count);
        signature->places[i] = (uint16_t)place;
        if (place != PLACE_OFFSET && place >= PLACE_FIRST_C + count) count = place - PLACE_FIRST_C + 1;
    }
    ffi_type **types = memory_allocate((count + 1U) * sizeof(ffi_type *));
    for (uint32_t i = 0; i < count; i++) types[i] = i < vector_count ? &ffi_type_double : &ffi_type_uint64;
    if (ffi_prep_cif(&signature->cif, FFI_DEFAULT_ABI, count, describe_results(signature, results), types) != FFI_OK)
        fatal("libffi refuses a function of %u words", count);
    signature->vector_count = (uint8_t)vector_count;
    signature->fits_registers = count <= vector_count + INTEGER_REGISTERS && signature->result_count < MOST_RESULTS;
    signature->is_in_order = signature->fits_registers && !vector_count;
    for (int i = 0; i < signature->argument_count; i++)
        signature->is_in_order &= signature->places[i] == (i ? PLACE_FIRST_C + i - 1 : PLACE_TARGET);
    return signature;
}

void signature_free(Signature *signature) {
    free(signature->cif.arg_types);
    free(signature->places);
    free(signature);
}
