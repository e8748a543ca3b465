/* Floating-point functions, from libm. The Java bodies of Math's elementary ones call StrictMath, which is several
 * times slower, and more often a last bit away from the true result and from HotSpot's. That of fma uses BigDecimal. */
#include "vm/runtime/leaf.h"
#include <math.h>

#define MATH "java/lang/Math."

static double double_of(int64_t bits) { return (Value){.j = bits}.d; }
static int64_t double_bits(double value) { return (Value){.d = value}.j; }
static float float_of(int32_t bits) { return (Value){.i = bits}.f; }
static int32_t float_bits(float value) { return (Value){.f = value}.i; }

#define UNARY(name)                                                                         \
    static int64_t math_##name(int64_t bits) { return double_bits(name(double_of(bits))); } \
    LEAF(LEAF_TOTAL, math_##name, MATH #name "(D)")
UNARY(sin);
UNARY(cos);
UNARY(tan);
UNARY(exp);
UNARY(log);
UNARY(floor);
UNARY(ceil);
UNARY(rint);

/* C gives 1 where the base is 1 or -1 and the exponent is not a number or infinite. */
static int64_t math_pow(int64_t base_bits, int64_t exponent_bits) {
    const double base = double_of(base_bits), exponent = double_of(exponent_bits);
    return double_bits(fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent));
}
LEAF(LEAF_TOTAL, math_pow, MATH "pow(DD)");

static int64_t double_fma(int64_t a, int64_t b, int64_t c) {
    return double_bits(fma(double_of(a), double_of(b), double_of(c)));
}
LEAF(LEAF_TOTAL, double_fma, MATH "fma(DDD)");

static int32_t float_fma(int32_t a, int32_t b, int32_t c) {
    return float_bits(fmaf(float_of(a), float_of(b), float_of(c)));
}
LEAF(LEAF_TOTAL, float_fma, MATH "fma(FFF)");

static int64_t double_remainder(int64_t a, int64_t b) { return double_bits(fmod(double_of(a), double_of(b))); }
LEAF(LEAF_TOTAL, double_remainder, "drem");

static int32_t float_remainder(int32_t a, int32_t b) { return float_bits(fmodf(float_of(a), float_of(b))); }
LEAF(LEAF_TOTAL, float_remainder, "frem");
