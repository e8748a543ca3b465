/* The thread's rounding mode, its treatment of subnormals and its floating-point traps: x86's MXCSR. Native code may
 * set them as it likes, and Java, the compiler's folding included, needs IEEE 754's defaults. */
#pragma once
#include "base/check.h"
#include <stdint.h>

typedef uint32_t FloatMode;
enum { FLOAT_MODE_JAVA = 0x1f80, FLOAT_MODE_STICKY_FLAGS = 0x3f };

static inline void float_mode_set(FloatMode mode) { __builtin_ia32_ldmxcsr(mode); }
static inline bool float_mode_is_java(FloatMode mode) { return (mode & ~FLOAT_MODE_STICKY_FLAGS) == FLOAT_MODE_JAVA; }

/* Gives the mode that it replaces. */
static inline FloatMode float_mode_enter_java(void) {
    const FloatMode mode = __builtin_ia32_stmxcsr();
    if (UNLIKELY(!float_mode_is_java(mode))) float_mode_set(FLOAT_MODE_JAVA);
    return mode;
}

/* Gives native code its own mode back, if it had one. */
static inline void float_mode_leave_java(FloatMode mode) {
    if (UNLIKELY(!float_mode_is_java(mode))) float_mode_set(mode);
}
