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

/* The divisor is not zero. Dividing the least value by -1 would trap in C. */
#define JAVA_DIVIDE(a, b) ((b) == -1 ? -(a) : (a) / (b))
#define JAVA_REMAINDER(a, b) ((b) == -1 ? 0 : (a) % (b))

#define JAVA_COMPARE(a, b, if_unordered) ((a) > (b) ? 1 : (a) == (b) ? 0 : (a) < (b) ? -1 : (if_unordered))
