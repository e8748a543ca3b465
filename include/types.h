/* Names that every part of the VM shares. */
#pragma once
#include "base/space.h"
#include "primitives.h"
#include <string.h>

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
#define AS_JAVA_TYPE(type, keyword, Name, Box, member, letter, ...) type = (letter),
typedef enum __attribute__((packed)) { TYPE_NONE = 0, TYPE_REF = 'L', PRIMITIVE_CLASSES(AS_JAVA_TYPE) } JavaType;

#define AS_POSITION(type, ...) type##_POSITION,
enum { PRIMITIVE_CLASSES(AS_POSITION) PRIMITIVE_TYPE_COUNT };

/* The names of a primitive type or of void: "int", "Int", "java/lang/Integer" and "Ljava/lang/Integer;". */
typedef struct {
    JavaType type;
    const char *keyword, *title, *box_name, *box_descriptor;
    const char *wider; /* The letters of the types that it widens to. */
} PrimitiveInfo;
extern const PrimitiveInfo primitive_infos[PRIMITIVE_TYPE_COUNT];

/* NULL for a letter that is no primitive type's, nor void's. */
static inline const PrimitiveInfo *primitive_info(int letter) {
#define AS_INFO_CASE(type, ...) \
    case type: return &primitive_infos[type##_POSITION];
    switch (letter) {
        PRIMITIVE_CLASSES(AS_INFO_CASE)
    default: return NULL;
    }
}

/* Whether any character is the descriptor of a primitive field. */
static inline bool letter_is_primitive(int letter) { return letter != TYPE_VOID && primitive_info(letter); }

/* The type of the descriptor that starts with `letter`. */
static inline JavaType type_of_letter(char letter) { return letter == '[' ? TYPE_REF : (JavaType)letter; }
static inline bool type_is_wide(JavaType type) { return type == TYPE_LONG || type == TYPE_DOUBLE; }

/* Bytes in a field or array element. */
static inline uint32_t type_size(JavaType type) {
#define AS_SIZE_TEST(tested, keyword, Name, Box, member, letter, size, ...) type == (tested) ? (size):
    return PRIMITIVE_TYPES(AS_SIZE_TEST) sizeof(Ref);
}

/* What a value of `type` is on the operand stack. */
static inline JavaType type_widened(JavaType type) { return type_size(type) < 4 ? TYPE_INT : type; }

/* A field type's code in a heap dump. That of a primitive type is also newarray's operand. */
static inline uint8_t type_code(JavaType type) {
#define AS_CODE_TEST(tested, keyword, Name, Box, member, letter, size, code, ...) type == (tested) ? (code):
    return FIELD_TYPES(AS_CODE_TEST) 0;
}

/* Whether a widening primitive conversion or the identity leads from one to the other (JLS 5.1.2). */
static inline bool type_widens_to(JavaType from, JavaType to) {
    return from == to || (to && primitive_info(from) && strchr(primitive_info(from)->wider, to));
}

/* What is left of an int that is stored or returned as `type` (JVMS 6.5, putfield and ireturn). */
static inline int32_t type_narrow(JavaType type, int32_t value) {
    switch (type) {
    case TYPE_BOOLEAN: return value & 1;
    case TYPE_BYTE: return (int8_t)value;
    case TYPE_CHAR: return (uint16_t)value;
    case TYPE_SHORT: return (int16_t)value;
    default: return value;
    }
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
