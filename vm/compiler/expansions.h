/* What the compiler can build in place of a call. The table in vm/jdk/substitutions says for which methods, and
 * parse/intrinsics.c how. */
#pragma once

typedef enum {
    EXPAND_NOTHING,

    EXPAND_MIN,
    EXPAND_MAX,
    EXPAND_ABS,
    EXPAND_SQRT,
    EXPAND_MULTIPLY_HIGH,
    EXPAND_LEADING_ZEROS,
    EXPAND_TRAILING_ZEROS,
    EXPAND_BIT_COUNT,
    EXPAND_REVERSE_BYTES,
    EXPAND_ROTATE_LEFT,
    EXPAND_ROTATE_RIGHT,
    EXPAND_SAME_BITS,

    EXPAND_GET_CLASS,
    EXPAND_IDENTITY_HASH,
    EXPAND_IS_INSTANCE,
    EXPAND_IS_ASSIGNABLE_FROM,
    EXPAND_IS_ARRAY,
    EXPAND_IS_PRIMITIVE,
    EXPAND_IS_INTERFACE,
    EXPAND_GET_MODIFIERS,
    EXPAND_CALLER_CLASS,

    EXPAND_NEW_ARRAY,
    EXPAND_ARRAY_COPY,
    EXPAND_UTF16_ACCESS,
    EXPAND_CURRENT_THREAD,
    EXPAND_CARRIER_THREAD,
    EXPAND_REFERS_TO,
    EXPAND_KEEP_ALIVE,
    EXPAND_UNSAFE_ACCESS, /* The method's name gives the operation, the type and the memory order. */
    EXPANSION_COUNT
} Expansion;
