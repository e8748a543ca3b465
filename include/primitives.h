/* Java's primitive types, written once. types.h derives the enum and the look-ups. Assembly includes this file too.
 *
 * Columns: the JavaType; the keyword; the word in the names of methods, as in getInt; the box class in java.lang; the
 * member of JNI's jvalue; the letter in a descriptor; the bytes in a field; the code in newarray and in a heap dump;
 * and the letters of the types that it widens to (JLS 5.1.2). */
#pragma once

/* clang-format off */
#define PRIMITIVE_TYPES(X)                                              \
    X(TYPE_BOOLEAN, boolean, Boolean, Boolean,   z, 'Z', 1,  4, "")      \
    X(TYPE_CHAR,    char,    Char,    Character, c, 'C', 2,  5, "IJFD")  \
    X(TYPE_FLOAT,   float,   Float,   Float,     f, 'F', 4,  6, "D")     \
    X(TYPE_DOUBLE,  double,  Double,  Double,    d, 'D', 8,  7, "")      \
    X(TYPE_BYTE,    byte,    Byte,    Byte,      b, 'B', 1,  8, "SIJFD") \
    X(TYPE_SHORT,   short,   Short,   Short,     s, 'S', 2,  9, "IJFD")  \
    X(TYPE_INT,     int,     Int,     Integer,   i, 'I', 4, 10, "JFD")   \
    X(TYPE_LONG,    long,    Long,    Long,      j, 'J', 8, 11, "FD")

/* The types that have a Class object such as int.class. */
#define PRIMITIVE_CLASSES(X) PRIMITIVE_TYPES(X) \
    X(TYPE_VOID,    void,    Void,    Void,      j, 'V', 0,  0, "")

/* The types that a field can have. */
#define FIELD_TYPES(X) PRIMITIVE_TYPES(X) \
    X(TYPE_REF,     object,  Object,  Object,    l, 'L', 4,  2, "")
/* clang-format on */
