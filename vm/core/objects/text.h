/* The characters of a String as the library stores them. Private to this folder. */
#pragma once
#include "base/memory.h"
#include "vm/core/objects/object.h"

typedef enum { CODER_LATIN1, CODER_UTF16 } Coder; /* Also the log of a character's size. */

/* Always Latin-1 when that can hold it, so equal strings have equal bytes. */
typedef struct {
    Bytes bytes;
    Coder coder;
} Text;

static inline Text string_text(Ref string) {
    const Ref value = FIELD(Ref, string, "java/lang/String", "value");
    return (Text){{array_data(value), (size_t)array_length(value)},
                  FIELD(uint8_t, string, "java/lang/String", "coder")};
}

bool bytes_are_ascii(Bytes bytes);
/* Like the functions of string.h. */
Ref string_from_text(Thread *t, Text text);
