/* The C side of ForeignCalls. For each type, `echo_T` changes a value, and `via_T` passes one through a callback. */
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#define EXPORTED(Result, name, ...)                                  \
    __attribute__((visibility("default"))) Result name(__VA_ARGS__); \
    Result name(__VA_ARGS__)

/* One struct for each way in which the ABI passes them. */
typedef struct {
    int8_t a, b, c;
} Tiny;
typedef struct {
    int64_t a;
    int32_t b;
} Integers;
typedef struct {
    float a, b, c;
} Floats;
typedef struct {
    double a;
    int64_t b;
} FloatFirst;
typedef struct {
    int32_t a;
    double b;
} IntegerFirst;
typedef struct {
    int64_t a;
    double b;
    int16_t rest[8];
} Large;
typedef union {
    int32_t a;
    float b;
} Either;

#define ROUND_TRIPS(Type, change)                               \
    EXPORTED(Type, echo_##Type, Type v) { return (change), v; } \
    EXPORTED(Type, via_##Type, Type (*callback)(Type), Type v) { return echo_##Type(callback(echo_##Type(v))); }

typedef bool Flag;
ROUND_TRIPS(Flag, v = !v)
ROUND_TRIPS(int8_t, v = (int8_t)-v)
ROUND_TRIPS(int16_t, v = (int16_t)(v * -3))
ROUND_TRIPS(uint16_t, v = (uint16_t)~v)
ROUND_TRIPS(int32_t, v *= -5)
ROUND_TRIPS(int64_t, v *= -7)
ROUND_TRIPS(float, v /= 4)
ROUND_TRIPS(double, v /= 8)
ROUND_TRIPS(Tiny, (v.a++, v.c--))
ROUND_TRIPS(Integers, (v.a += 2, v.b += 3))
ROUND_TRIPS(Floats, (v.a = -v.a, v.c = -v.c))
ROUND_TRIPS(FloatFirst, (v.a = -v.a, v.b++))
ROUND_TRIPS(IntegerFirst, (v.a++, v.b = -v.b))
ROUND_TRIPS(Large, (v.a++, v.b = -v.b, v.rest[7]++))
ROUND_TRIPS(Either, v.a += 9)

/* More of both kinds than there are registers, with a struct that no longer fits them. */
#define MANY(X) X(a) X(b) X(c) X(d) X(e)
#define AS_PARAMETERS(n) int32_t i##n, double d##n, float f##n,
#define AS_ARGUMENTS(n) i##n, d##n, f##n,
typedef double Many(MANY(AS_PARAMETERS) Integers pair, int64_t last);
EXPORTED(double, via_many, MANY(AS_PARAMETERS) Integers pair, int64_t last, Many *callback) {
    return -callback(MANY(AS_ARGUMENTS) pair, last);
}

EXPORTED(double, weigh, int count, ...) {
    va_list rest;
    va_start(rest, count);
    double sum = 0;
    for (int i = 1; i <= count; i++) {
        sum += i * (double)va_arg(rest, int64_t);
        sum += i * va_arg(rest, double);
    }
    va_end(rest);
    return sum;
}

EXPORTED(FloatFirst, fail_with, int code) {
    errno = code;
    return (FloatFirst){0.5, code};
}

EXPORTED(void, square_all, int32_t *numbers, int count) {
    for (int i = 0; i < count; i++) numbers[i] *= numbers[i];
    errno = count;
}

static void *call_twice(void *callback) {
    for (int i = 0; i < 2; i++) ((void (*)(void))callback)();
    return NULL;
}

EXPORTED(void, on_own_thread, void *callback) {
    pthread_t thread;
    pthread_create(&thread, NULL, call_twice, callback);
    pthread_join(thread, NULL);
}
