/* Names that every part of the VM shares. */
#pragma once
#include "base/space.h"

typedef struct Class Class;
typedef struct Field Field;
typedef struct Loader Loader;
typedef struct Method Method;
typedef struct MethodBody MethodBody;
typedef struct Symbol Symbol;
typedef struct Thread Thread;

typedef LINK(Class) ClassLink;
typedef LINK(Method) MethodLink;
typedef LINK(const Symbol) SymbolLink;

/* Each value is the type's letter in a descriptor. Arrays are TYPE_REF too. */
typedef enum __attribute__((packed)) {
    TYPE_NONE = 0,
    TYPE_BOOLEAN = 'Z',
    TYPE_BYTE = 'B',
    TYPE_CHAR = 'C',
    TYPE_SHORT = 'S',
    TYPE_INT = 'I',
    TYPE_LONG = 'J',
    TYPE_FLOAT = 'F',
    TYPE_DOUBLE = 'D',
    TYPE_REF = 'L',
    TYPE_VOID = 'V',
} JavaType;

#define PRIMITIVE_TYPES(X) /* type, Java name, box class */ \
    X(TYPE_BOOLEAN, "boolean", "java/lang/Boolean")         \
    X(TYPE_CHAR, "char", "java/lang/Character")             \
    X(TYPE_FLOAT, "float", "java/lang/Float")               \
    X(TYPE_DOUBLE, "double", "java/lang/Double")            \
    X(TYPE_BYTE, "byte", "java/lang/Byte")                  \
    X(TYPE_SHORT, "short", "java/lang/Short")               \
    X(TYPE_INT, "int", "java/lang/Integer")                 \
    X(TYPE_LONG, "long", "java/lang/Long")                  \
    X(TYPE_VOID, "void", "java/lang/Void")
enum { PRIMITIVE_TYPE_COUNT = 9 };

/* The type of the descriptor that starts with `letter`. */
static inline JavaType type_of_letter(char letter) { return letter == '[' ? TYPE_REF : (JavaType)letter; }
static inline bool type_is_wide(JavaType type) { return type == TYPE_LONG || type == TYPE_DOUBLE; }

/* Bytes in a field or array element. */
static inline uint32_t type_size(JavaType type) {
    if (type == TYPE_BOOLEAN || type == TYPE_BYTE) return 1;
    if (type == TYPE_CHAR || type == TYPE_SHORT) return 2;
    return type_is_wide(type) ? 8 : 4;
}

/* One argument or result, of any width. Types narrower than int are widened to `i`. The upper half of a 32-bit
 * value is undefined. */
typedef union {
    int64_t j;
    int32_t i;
    float f;
    double d;
    Ref ref;
} Value;

/* As compiled code keeps it in a register. */
static inline Value value_extended(JavaType type, Value value) {
    return type_is_wide(type) ? value : (Value){.j = value.ref};
}

/* ARGS({.ref = receiver}, {.i = 1}) */
#define ARGS(...) ((const Value[]){__VA_ARGS__})
