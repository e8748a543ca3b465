/* BigInteger's inner loops with 64-bit digits, which takes a quarter of the multiplications of their Java bodies. The
 * library checks the arguments before it calls these. Its numbers are int arrays with the highest digit first. */
#include "base/memory.h"
#include "vm/jdk/intrinsics/divisors.h"
#include "vm/jdk/intrinsics/support.h"
#include "vm/jdk/intrinsics/wide_products.h"
#include <sys/param.h>

enum { DIGITS_ON_STACK = 1024, MOST_MONTGOMERY_DIGITS = 256, FEWEST_DIGITS_TO_SQUARE = 8 };

static size_t digits_for(int32_t ints) { return ((size_t)ints + 1) / 2; }

typedef Digit IntPair __attribute__((aligned(4)));

static Digit swap_halves(Digit digit) { return digit << 32 | digit >> 32; }

/* Digits are the same ints in the opposite order. */
static void reverse_ints(uint32_t *to, const uint32_t *from, int32_t ints) {
    enum { STEP = VECTOR / sizeof(uint32_t), REVERSED = 0x1b };
    int32_t i = 0;
    for (; i + STEP <= ints; i += STEP)
        store_vector(to + i, _mm_shuffle_epi32(load_vector(from + ints - i - STEP), REVERSED));
    for (; i < ints; i++) to[i] = from[ints - 1 - i];
}

static void unpack(Digit *digits, Ref array, int32_t ints) {
    digits[(ints - 1) / 2] = 0; /* The ints may fill only half of it. */
    reverse_ints((uint32_t *)digits, array_data(array), ints);
}

static void pack(Ref array, int32_t ints, const Digit *digits) {
    reverse_ints(array_data(array), (const uint32_t *)digits, ints);
}

/* One digit of add_multiple. Adding the product's halves takes two carries, and ADX has a flag for each. */
#define ADD_DIGIT(offset, carry_in, carry_out)                \
    "mulx " #offset "(%[number]), %[low], %[" carry_out "]\n" \
    "adcx %[" carry_in "], %[low]\n"                          \
    "adox " #offset "(%[sum]), %[low]\n"                      \
    "mov %[low], " #offset "(%[sum])\n"

/* add_multiple for `fours` times four digits, at least once. Nothing between the digits may change a flag. */
static inline Digit add_multiple_with_adx(Digit *sum, const Digit *number, size_t fours, Digit factor, Digit carry) {
    Digit low, high;
    /* clang-format off */
    __asm__ volatile("xor %k[low], %k[low]\n"
            "1:\n"
            ADD_DIGIT(0, "carry", "high") ADD_DIGIT(8, "high", "carry")
            ADD_DIGIT(16, "carry", "high") ADD_DIGIT(24, "high", "carry")
            "lea 32(%[number]), %[number]\n"
            "lea 32(%[sum]), %[sum]\n"
            "lea -1(%[fours]), %[fours]\n"
            "jrcxz 2f\n"
            "jmp 1b\n"
            "2: adcx %[fours], %[carry]\n"
            "adox %[fours], %[carry]\n"
            : [sum] "+&r"(sum), [number] "+&r"(number), [fours] "+&c"(fours), [carry] "+&r"(carry), [low] "=&r"(low),
              [high] "=&r"(high)
            : "d"(factor)
            : "cc", "memory");
    /* clang-format on */
    return carry;
}

/* Adds `number` times `factor` to `sum`, and returns the carry. */
static ALWAYS_INLINE Digit add_multiple(Digit *restrict sum, const Digit *number, size_t count, Digit factor) {
    const size_t plain = CPU_HAS(ADX) && CPU_HAS(BMI2) ? count % 4 : count;
    Digit carry = 0;
    for (size_t i = 0; i < plain; i++) {
        const Product product = (Product)number[i] * factor + sum[i] + carry;
        sum[i] = (Digit)product;
        carry = (Digit)(product >> 64);
    }
    return plain < count ? add_multiple_with_adx(sum + plain, number + plain, count / 4, factor, carry) : carry;
}

static void multiply(Digit *product, const Digit *x, size_t x_count, const Digit *y, size_t y_count) {
    memset(product, 0, x_count * sizeof *product);
    for (size_t i = 0; i < y_count; i++) product[x_count + i] = add_multiple(product + i, x, x_count, y[i]);
}

/* Each product of two different digits is made once, and doubled. */
static void square(Digit *product, const Digit *x, size_t count) {
    memset(product, 0, count * sizeof *product);
    for (size_t i = 0; i < count; i++)
        product[count + i] = add_multiple(product + 2 * i + 1, x + i + 1, count - i - 1, x[i]);
    Product carry = 0;
    for (size_t i = 0; i < count; i++) {
        const Product own = (Product)x[i] * x[i];
        carry += ((Product)product[2 * i] << 1) + (Digit)own;
        product[2 * i] = (Digit)carry;
        carry = (carry >> 64) + ((Product)product[2 * i + 1] << 1) + (own >> 64);
        product[2 * i + 1] = (Digit)carry;
        carry >>= 64;
    }
}

/* Into `digits`, one after the other, or just once if they are the same. Returns the second. */
static const Digit *unpack_both(Digit *digits, Ref x, int32_t x_ints, Ref y, int32_t y_ints) {
    unpack(digits, x, x_ints);
    if (x == y && x_ints == y_ints) return digits;
    unpack(digits + digits_for(x_ints), y, y_ints);
    return digits + digits_for(x_ints);
}

static void multiply_or_square(Digit *product, const Digit *x, size_t x_count, const Digit *y, size_t y_count) {
    if (wide_suits(x_count) && wide_suits(y_count))
        wide_multiply(product, x, x_count, y, y_count);
    else if (x == y && x_count >= FEWEST_DIGITS_TO_SQUARE)
        square(product, x, x_count);
    else
        multiply(product, x, x_count, y, y_count);
}

static Ref multiply_arrays(Ref product, Ref x, int32_t x_ints, Ref y, int32_t y_ints) {
    const size_t x_count = digits_for(x_ints), y_count = digits_for(y_ints), count = 2 * (x_count + y_count);
    Digit on_stack[DIGITS_ON_STACK];
    Digit *digits = count <= DIGITS_ON_STACK ? on_stack : memory_resize(NULL, count * sizeof *digits);
    multiply_or_square(digits + count / 2, digits, x_count, unpack_both(digits, x, x_ints, y, y_ints), y_count);
    pack(product, x_ints + y_ints, digits + count / 2);
    if (digits != on_stack) free(digits);
    return product;
}

static bool may_work_on(size_t bytes) { return !work_is_long(bytes) || intrinsic_block(NULL, 0); }

static size_t work_of_product(int32_t x_ints, int32_t y_ints) {
    return (size_t)x_ints * (size_t)y_ints * sizeof(int32_t);
}

Ref big_integer_multiply_to_length(Ref x, int32_t x_ints, Ref y, int32_t y_ints, Ref product) {
    const size_t work = work_of_product(x_ints, y_ints);
    if (!has_range(product, 0, x_ints + y_ints))
        product = array_for_work(TYPE_INT, x_ints + y_ints, work);
    else if (!may_work_on(work))
        return 0;
    if (!product) return 0;
    return x_ints >= y_ints ? multiply_arrays(product, x, x_ints, y, y_ints)
                            : multiply_arrays(product, y, y_ints, x, x_ints);
}

Ref big_integer_square_to_length(Ref x, int32_t ints, Ref product) {
    return may_work_on(work_of_product(ints, ints)) ? multiply_arrays(product, x, ints, x, ints) : 0;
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

/* Clears the lower half of `product` by adding a multiple of the modulus. The carry goes to the digit after it. */
static void reduce(Digit *product, const Digit *modulus, size_t count, Digit inverse) {
    Digit overflow = 0;
    for (size_t i = 0; i < count; i++) {
        const Digit carry = add_multiple(product + i, modulus, count, product[i] * inverse);
        const Product top = (Product)product[count + i] + carry + overflow;
        product[count + i] = (Digit)top;
        overflow = (Digit)(top >> 64);
    }
    product[2 * count] = overflow;
}

/* `ints` is even, and `inverse` is minus that of the modulus modulo 2^64. */
Ref big_integer_montgomery_multiply(Ref x, Ref y, Ref modulus_array, int32_t ints, Digit inverse, Ref result) {
    const size_t count = digits_for(ints);
    ASSERT(count <= MOST_MONTGOMERY_DIGITS, "the library keeps a modulus of %d ints to itself", ints);
    Digit first[2 * MOST_MONTGOMERY_DIGITS], modulus[MOST_MONTGOMERY_DIGITS], product[2 * MOST_MONTGOMERY_DIGITS + 1];
    const Digit *const second = unpack_both(first, x, ints, y, ints);
    Digit *const upper = product + count;
    unpack(modulus, modulus_array, ints);
    if (wide_suits(count)) {
        wide_montgomery_multiply(upper, first, second, modulus, count, inverse);
    } else {
        multiply_or_square(product, first, count, second, count);
        reduce(product, modulus, count, inverse);
    }
    while (upper[count] || !is_less(upper, modulus, count)) upper[count] -= subtract(upper, modulus, count);
    pack(result, ints, upper);
    return result;
}

Ref big_integer_montgomery_square(Ref x, Ref modulus, int32_t ints, Digit inverse, Ref result) {
    return big_integer_montgomery_multiply(x, x, modulus, ints, inverse, result);
}

/* Adds `factor` times the library's number `from` to `to`, or takes it away. Gives the carry or the borrow. */
static ALWAYS_INLINE uint32_t accumulate(uint32_t *to, const uint32_t *from, int32_t ints, uint32_t factor,
                                         bool subtracts) {
    const Digit flip = subtracts ? ~(Digit)0 : 0; /* a - b is ~(~a + b). */
    Digit carry = 0;
    for (; ints >= 2; ints -= 2) {
        IntPair *pair = (IntPair *)(to + ints - 2);
        const Product sum =
            (Product)swap_halves(*(const IntPair *)(from + ints - 2)) * factor + (swap_halves(*pair) ^ flip) + carry;
        *pair = swap_halves((Digit)sum ^ flip);
        carry = (Digit)(sum >> 64);
    }
    if (ints < 1) return (uint32_t)carry;
    const Digit sum = (Digit)*from * factor + (uint32_t)(*to ^ flip) + carry;
    *to = (uint32_t)(sum ^ flip);
    return (uint32_t)(sum >> 32);
}

IntrinsicResult big_integer_multiply_add(Ref sum, Ref number, int32_t from_end, int32_t ints, uint32_t factor) {
    RERUN_BLOCKED_IF_LONG((size_t)ints * sizeof(int32_t));
    uint32_t *end = (uint32_t *)array_data(sum) + array_length(sum) - from_end;
    return accumulate(end - ints, array_data(number), ints, factor, false);
}

/* The step of long division, on arrays that are the division's own. */
IntrinsicResult big_integer_multiply_subtract(__attribute__((unused)) Ref self, Ref rest, Ref number, uint32_t factor,
                                              int32_t ints, int32_t start) {
    ASSERT(has_range(number, 0, ints) && has_range(rest, start + 1, ints), "a division left its arrays");
    RERUN_BLOCKED_IF_LONG((size_t)ints * sizeof(int32_t));
    return accumulate((uint32_t *)array_data(rest) + start + 1, array_data(number), ints, factor, true);
}

#define MUTABLE(type, object, name) FIELD(type, object, "java/math/MutableBigInteger", name)

/* Both are the caller's to overwrite, and the divisor takes the place of the first. */
Ref big_integer_common_divisor(Ref self, Ref other) {
    if (!other) return 0;
    const Ref arrays[] = {MUTABLE(Ref, self, "value"), MUTABLE(Ref, other, "value")};
    int32_t *const length = &MUTABLE(int32_t, self, "intLen");
    const int32_t ints = *length, start = MUTABLE(int32_t, self, "offset");
    const int32_t other_ints = MUTABLE(int32_t, other, "intLen"), other_start = MUTABLE(int32_t, other, "offset");
    if (!ints || !other_ints || !has_range(arrays[0], start, ints) || !has_range(arrays[1], other_start, other_ints))
        return 0;
    uint32_t *const own = (uint32_t *)array_data(arrays[0]) + start;
    const uint32_t *const others = (const uint32_t *)array_data(arrays[1]) + other_start;
    const int32_t most_ints = MAX(ints, other_ints);
    if (!*own || !*others ||
        (work_is_long(work_of_product(most_ints, most_ints)) && !intrinsic_block(arrays, COUNT_OF(arrays))))
        return 0;
    const size_t count = digits_for(most_ints) + 1;
    Digit on_stack[DIGITS_ON_STACK];
    Digit *const digits = 2 * count <= DIGITS_ON_STACK ? on_stack : memory_resize(NULL, 2 * count * sizeof *digits);
    memset(digits, 0, 2 * count * sizeof *digits);
    reverse_ints((uint32_t *)digits, own, ints);
    reverse_ints((uint32_t *)(digits + count), others, other_ints);
    greatest_common_divisor(digits, digits + count, count);
    int32_t divisor_ints = ints;
    while (!((const uint32_t *)digits)[divisor_ints - 1]) divisor_ints--;
    reverse_ints(own, (const uint32_t *)digits, divisor_ints);
    *length = divisor_ints;
    if (digits != on_stack) free(digits);
    return self;
}

typedef uint32_t Ints __attribute__((vector_size(VECTOR), aligned(4)));
enum { LANES = VECTOR / sizeof(uint32_t) };

/* Shifts `count` ints up by 1 to 31 bits, each filling from the next. In place, it goes the way that reads first. */
static ALWAYS_INLINE void shift_ints(uint32_t *to, const uint32_t *from, ptrdiff_t count, int bits, bool goes_down) {
    const ptrdiff_t in_vectors = count - count % (ptrdiff_t)LANES;
    for (ptrdiff_t done = 0; done < in_vectors; done += LANES) {
        const ptrdiff_t i = goes_down ? count - done - (ptrdiff_t)LANES : done;
        *(Ints *)(to + i) = *(const Ints *)(from + i) << bits | *(const Ints *)(from + i + 1) >> (32 - bits);
    }
    for (ptrdiff_t done = in_vectors; done < count; done++) {
        const ptrdiff_t i = goes_down ? count - done - 1 : done;
        to[i] = from[i] << bits | from[i + 1] >> (32 - bits);
    }
}

static bool can_shift(Ref target, Ref source, int32_t target_start, int32_t bits, int32_t count) {
    return bits > 0 && bits < 32 && has_range(source, 1, count) && has_range(target, target_start, count);
}

IntrinsicResult big_integer_shift_left(Ref target, Ref source, int32_t target_start, int32_t bits, int32_t count) {
    if (!can_shift(target, source, target_start, bits, count) || (target == source && target_start))
        return INTRINSIC_REFUSED;
    RERUN_BLOCKED_IF_LONG((size_t)count * sizeof(int32_t));
    shift_ints((uint32_t *)array_data(target) + target_start, array_data(source), count, bits, false);
    return 0;
}

IntrinsicResult big_integer_shift_right(Ref target, Ref source, int32_t target_start, int32_t bits, int32_t count) {
    if (!can_shift(target, source, target_start, bits, count) || target_start > 1 ||
        (target == source && !target_start))
        return INTRINSIC_REFUSED;
    RERUN_BLOCKED_IF_LONG((size_t)count * sizeof(int32_t));
    shift_ints((uint32_t *)array_data(target) + target_start, array_data(source), count, 32 - bits, true);
    return 0;
}
