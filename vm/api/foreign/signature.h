/* A foreign call at the level of registers. The library has already split structs up and given each piece its place,
 * so libffi sees a function of doubles and 64-bit integers, in which integers beyond the sixth are the stack's words.
 */
#pragma once
#include "types.h"
#include <ffi.h>

enum { INTEGER_REGISTERS = 6, VECTOR_REGISTERS = 8, MOST_RESULTS = 2, RESULT_BUFFER_WORDS = 4 };

/* Where an argument goes: an index into the words of a call. */
enum {
    PLACE_TARGET, /* These three have the library's numbers. */
    PLACE_RESULT_BUFFER,
    PLACE_CAPTURED_STATE,
    PLACE_IGNORED,             /* A variadic call's count of vector registers, which libffi supplies. */
    PLACE_FIRST_C,             /* libffi's arguments start here. */
    PLACE_OFFSET = UINT16_MAX, /* It is added to the argument before, which is an object or null. */
};

typedef struct {
    ffi_cif cif;
    ffi_type result_type, *result_members[MOST_RESULTS + 1];
    uint8_t result_count, vector_count;
    bool fits_registers;   /* No argument is on the stack, and it has one result at most. */
    bool is_in_order;      /* Besides, its arguments are just the target and then C's, with no floats among them. */
    uint8_t second_result; /* Its index among the words of the library's buffer for two results. */
    uint16_t argument_count;
    uint16_t *places;
} Signature;

/* Takes two arrays of the library's VMStorage. Does not collect garbage. */
Signature *signature_new(Ref arguments, Ref results);
void signature_free(Signature *signature);
