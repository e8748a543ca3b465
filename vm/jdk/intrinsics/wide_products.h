/* Products of large numbers by AVX-512's multiplication of 52-bit limbs, eight at a time. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint64_t Digit; /* Lowest first. */
typedef unsigned __int128 Product;

/* Whether the processor has the instructions, and they pay for a number of so many digits. The rest need that. */
bool wide_suits(size_t count);

/* Gives `x_count + y_count` digits. */
void wide_multiply(Digit *product, const Digit *x, size_t x_count, const Digit *y, size_t y_count);
/* Gives `count + 1` digits of x * y / 2^(64 * count), modulo the modulus but not fully reduced. `inverse` is minus that
 * of the modulus modulo 2^64. */
void wide_montgomery_multiply(Digit *result, const Digit *x, const Digit *y, const Digit *modulus, size_t count,
                              Digit inverse);
