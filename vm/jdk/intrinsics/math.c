/* Floating-point functions, from libm. The Java bodies of Math's elementary ones call StrictMath, which is several
 * times slower, and more often a last bit away from the true result and from HotSpot's. That of fma uses BigDecimal. */
#include "vm/interpreter/arithmetic.h"
#include "vm/jdk/intrinsics/intrinsics.h"
#include <math.h>

static double double_of(int64_t bits) { return (Value){.j = bits}.d; }
static int64_t double_bits(double value) { return (Value){.d = value}.j; }
static float float_of(int32_t bits) { return (Value){.i = bits}.f; }
static int32_t float_bits(float value) { return (Value){.f = value}.i; }

/* glibc takes multiples of pi/2 from an argument with an absolute error of up to 2^-96, which is many ulps where
 * little is left. Such a remainder shows in the result, and the long double functions reduce exactly. */
static bool is_near_multiple(double angle, double result) {
    return fabs(angle) > 1 && (fabs(result) < 0x1p-20 || fabs(result) > 0x1p20);
}

#define TRIGONOMETRIC(name)                                                       \
    static double accurate_##name(double angle) {                                 \
        const double result = name(angle);                                        \
        return is_near_multiple(angle, result) ? (double)name##l(angle) : result; \
    }
TRIGONOMETRIC(sin)
TRIGONOMETRIC(cos)
TRIGONOMETRIC(tan)

/* glibc's log10 may be 2 ulps off. */
static double accurate_log10(double value) { return value > 0 ? (double)log10l(value) : log(value); }

#define UNARY(name, function) \
    int64_t math_##name(int64_t bits) { return double_bits(function(double_of(bits))); }
UNARY(sin, accurate_sin)
UNARY(cos, accurate_cos)
UNARY(tan, accurate_tan)
UNARY(exp, exp)
UNARY(log, log)
UNARY(log10, accurate_log10)
UNARY(floor, floor)
UNARY(ceil, ceil)
UNARY(rint, rint)

/* Compiled code clears the sign of a NaN too, which JDK 17's bytecode does not. */
UNARY(abs, fabs)
int32_t math_float_abs(int32_t bits) { return bits & INT32_MAX; }

/* C differs from Java on a signaling NaN to the power of 0, and on 1 or -1 to a power that is not finite. Squares and
 * square roots are correctly rounded, as on HotSpot. */
static double power(double base, double exponent) {
    if (exponent == 0) return 1;
    if (exponent == 2) return base * base;
    if (exponent == 0.5 && base > 0) return sqrt(base);
    if (isnan(base)) return base + base;
    return fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent);
}

int64_t math_pow(int64_t base, int64_t exponent) { return double_bits(power(double_of(base), double_of(exponent))); }

int64_t math_double_fma(int64_t a, int64_t b, int64_t c) {
    return double_bits(fma(double_of(a), double_of(b), double_of(c)));
}

int32_t math_float_fma(int32_t a, int32_t b, int32_t c) {
    return float_bits(fmaf(float_of(a), float_of(b), float_of(c)));
}

int64_t math_double_remainder(int64_t a, int64_t b) { return double_bits(java_remainder(double_of(a), double_of(b))); }

int32_t math_float_remainder(int32_t a, int32_t b) {
    return float_bits(java_float_remainder(float_of(a), float_of(b)));
}
