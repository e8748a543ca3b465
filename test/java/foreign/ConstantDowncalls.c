/* The C side of ConstantDowncalls. Each argument has a weight of its own, so a wrong register shows. */
#include <stdint.h>

#define EXPORTED(Result, name, ...)                                  \
    __attribute__((visibility("default"))) Result name(__VA_ARGS__); \
    Result name(__VA_ARGS__)

EXPORTED(double, fill_registers, int8_t a, float b, int64_t c, double d, int16_t e, float f, uint16_t g, double h,
         int32_t i, double j, int64_t k, float l, double m, float n) {
    return a + 2 * b + 3 * (double)c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h + 19 * i + 23 * j + 29 * (double)k +
           31 * l + 37 * m + 41 * n;
}
EXPORTED(float, subtract, float a, float b) { return a - b; }
EXPORTED(int64_t, widen, int32_t a) { return a * INT64_C(0x100000001); }
EXPORTED(int32_t, call_back, int32_t (*function)(int32_t), int32_t a) { return -function(a); }
