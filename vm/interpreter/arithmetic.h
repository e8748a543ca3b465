/* Java's arithmetic where it differs from C's (JVMS 6.5). Signed overflow wraps, as the build passes -fwrapv. */
#pragma once
#include <math.h>
#include <stdint.h>

static inline int32_t java_to_int(double value) {
    return isnan(value) ? 0 : value >= 0x1p31 ? INT32_MAX : value <= -0x1p31 ? INT32_MIN : (int32_t)value;
}

static inline int64_t java_to_long(double value) {
    return isnan(value) ? 0 : value >= 0x1p63 ? INT64_MAX : value <= -0x1p63 ? INT64_MIN : (int64_t)value;
}

/* As fmod, which in glibc before 2.38 takes a step for each bit of the quotient. The result is exact, so it is that for
 * floats too. Scripts mostly divide whole numbers. */
static inline double java_remainder(double a, double b) {
    if (fabs(a) < 0x1p63 && fabs(b) < 0x1p63 && b != 0) {
        const int64_t dividend = (int64_t)a, divisor = (int64_t)b;
        if ((double)dividend == a && (double)divisor == b) return copysign((double)(dividend % divisor), a);
    }
    return fmod(a, b);
}
static inline float java_float_remainder(float a, float b) { return (float)java_remainder(a, b); }

/* The divisor is not zero. Dividing the least value by -1 would trap in C. */
#define JAVA_DIVIDE(a, b) ((b) == -1 ? -(a) : (a) / (b))
#define JAVA_REMAINDER(a, b) ((b) == -1 ? 0 : (a) % (b))

#define JAVA_COMPARE(a, b, if_unordered) ((a) > (b) ? 1 : (a) == (b) ? 0 : (a) < (b) ? -1 : (if_unordered))
