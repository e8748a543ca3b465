/* Code that joins texts and values into one String, allocating its bytes once. */
#pragma once
#include "vm/jdk/invoke/assembler.h"

typedef struct {
    const char *text; /* Modified UTF-8; NULL for a value. */
    size_t length;
    JavaType type; /* A value, in `local`: int, long, char, boolean, or a String that is not null. */
    uint16_t local;
} ConcatPart;
typedef VEC(ConcatPart) ConcatParts;

/* Keeps `text`. */
void concat_add_text(ConcatParts *parts, const char *text, size_t length);
/* Emits code that pops a value and converts it as far as it must be before its length is known. */
void concat_add_value(Assembler *a, ConcatParts *parts, const char *type);
/* Emits code that returns the String, and releases `parts`. */
void concat_finish(Assembler *a, ConcatParts *parts);
