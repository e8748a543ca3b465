/* BigInteger's inner loops with 64-bit digits, which takes a quarter of the multiplications of their Java bodies. The
 * library checks the arguments before it calls these. Its numbers are int arrays with the highest digit first. */
#include "vm/classes/load.h"
#include "vm/objects/allocate.h"
#include "vm/runtime/native.h"

#define BIG_INTEGER "java/math/BigInteger"

typedef uint64_t Digit; /* Lowest first. */
typedef unsigned __int128 Product;

enum { DIGITS_ON_STACK = 1024, MOST_MONTGOMERY_DIGITS = 256 };

static size_t digits_for(int32_t ints) { return ((size_t)ints + 1) / 2; }

static void unpack(Digit *digits, Ref array, int32_t ints) {
    const uint32_t *first = array_data(array), *next = first + ints;
    for (size_t i = 0; i < digits_for(ints); i++, next -= 2)
        digits[i] = (next - 1 > first ? (Digit)next[-2] << 32 : 0) | next[-1];
}

static void pack(Ref array, int32_t ints, const Digit *digits) {
    uint32_t *last = (uint32_t *)array_data(array) + ints - 1;
    for (int32_t i = 0; i < ints; i++) last[-i] = (uint32_t)(digits[i / 2] >> i % 2 * 32);
}

/* Adds `number` times `factor` to `sum`, and returns the carry. */
static Digit add_multiple(Digit *restrict sum, const Digit *number, size_t count, Digit factor) {
    Digit carry = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const Product product = (Product)number[i] * factor + sum[i] + carry;
        sum[i] = (Digit)product;
        carry = (Digit)(product >> 64);
    }
    return carry;
}

static void multiply(Digit *product, const Digit *x, size_t x_count, const Digit *y, size_t y_count) {
    memset(product, 0, x_count * sizeof *product);
    for (size_t i = 0; i < y_count; i++) product[x_count + i] = add_multiple(product + i, x, x_count, y[i]);
}

static void multiply_arrays(Ref product, Ref x, int32_t x_ints, Ref y, int32_t y_ints) {
    const size_t x_count = digits_for(x_ints), y_count = digits_for(y_ints), count = x_count + y_count;
    Digit on_stack[DIGITS_ON_STACK];
    Digit *digits = 2 * count <= DIGITS_ON_STACK ? on_stack : memory_resize(NULL, 2 * count * sizeof *digits);
    unpack(digits, x, x_ints);
    unpack(digits + x_count, y, y_ints);
    multiply(digits + count, digits, x_count, digits + x_count, y_count);
    pack(product, x_ints + y_ints, digits + count);
    if (digits != on_stack) free(digits);
}

REPLACEMENT(multiply_to_length, BIG_INTEGER, "implMultiplyToLen") {
    const int32_t ints = args[1].i + args[3].i;
    const bool fits = args[4].ref && array_length(args[4].ref) >= ints;
    result->ref = fits ? args[4].ref : array_new(t, class_primitive_array(TYPE_INT), ints);
    if (result->ref) multiply_arrays(result->ref, args[0].ref, args[1].i, args[2].ref, args[3].i);
    return result->ref;
}

REPLACEMENT(square_to_length, BIG_INTEGER, "implSquareToLen") {
    multiply_arrays(args[2].ref, args[0].ref, args[1].i, args[0].ref, args[1].i);
    *result = args[2];
    return true;
}

static bool is_less(const Digit *a, const Digit *b, size_t count) {
    while (count-- > 0)
        if (a[count] != b[count]) return a[count] < b[count];
    return false;
}

static Digit subtract(Digit *from, const Digit *number, size_t count) {
    Digit borrow = 0;
    for (size_t i = 0; i < count; i++) {
        const Product difference = (Product)from[i] - number[i] - borrow;
        from[i] = (Digit)difference;
        borrow = (Digit)(difference >> 64) & 1;
    }
    return borrow;
}

/* `rest` is the modulus, its even length, minus its inverse modulo 2^64, and the array for the result. */
static bool montgomery_multiply(Ref a, Ref b, const Value *rest, Value *result) {
    const int32_t ints = rest[1].i;
    const size_t count = digits_for(ints);
    ASSERT(count <= MOST_MONTGOMERY_DIGITS, "the library keeps a modulus of %d ints to itself", ints);
    Digit x[MOST_MONTGOMERY_DIGITS], y[MOST_MONTGOMERY_DIGITS], modulus[MOST_MONTGOMERY_DIGITS],
        product[2 * MOST_MONTGOMERY_DIGITS];
    unpack(x, a, ints);
    unpack(y, b, ints);
    unpack(modulus, rest[0].ref, ints);
    multiply(product, x, count, y, count);
    Digit overflow = 0;
    for (size_t i = 0; i < count; i++) {
        const Digit carry = add_multiple(product + i, modulus, count, product[i] * (Digit)rest[2].j);
        const Product top = (Product)product[count + i] + carry + overflow;
        product[count + i] = (Digit)top;
        overflow = (Digit)(top >> 64);
    }
    while (overflow || !is_less(product + count, modulus, count)) overflow -= subtract(product + count, modulus, count);
    pack(rest[3].ref, ints, product + count);
    *result = rest[3];
    return true;
}

REPLACEMENT(montgomery_product, BIG_INTEGER, "implMontgomeryMultiply") {
    return montgomery_multiply(args[0].ref, args[1].ref, &args[2], result);
}

REPLACEMENT(montgomery_square, BIG_INTEGER, "implMontgomerySquare") {
    return montgomery_multiply(args[0].ref, args[0].ref, &args[1], result);
}
