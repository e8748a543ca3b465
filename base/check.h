/* Stopping on our own mistakes. Bad input gets an Error or a Java exception instead. */
#pragma once
#include <stdbool.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ALIGN_UP(value, alignment) (((value) + (alignment)-1) / (alignment) * (alignment))

/* Evaluates `expression`, a scalar, until it first gives a value other than zero, and keeps that. Racing threads must
 * agree. */
#define CACHED(expression)                                                                          \
    ({                                                                                              \
        static __typeof__(expression) cached_;                                                      \
        __typeof__(cached_) value_ = __atomic_load_n(&cached_, __ATOMIC_ACQUIRE);                   \
        if (UNLIKELY(!value_)) __atomic_store_n(&cached_, value_ = (expression), __ATOMIC_RELEASE); \
        value_;                                                                                     \
    })

/* Prints the message on stderr and aborts, which gives a crash report once the VM's handlers are installed. */
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1);
/* From now on `fatal` gives its message to `end` instead, which must not return. */
void fatal_divert(void (*end)(const char *message));

#ifdef THAW_DEBUG
#define ASSERTIONS_ON true
#else
#define ASSERTIONS_ON false
#endif

/* ASSERT(condition, "what broke: %s", ...). Checked in the debug build, compiled in every build. */
#define ASSERT(condition, ...) ((void)(ASSERTIONS_ON && !(condition) && (fatal("assertion failed: " __VA_ARGS__), 0)))
