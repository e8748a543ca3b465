/* Field and method descriptors (JVMS 4.3) that are known to be well formed. */
#pragma once
#include "ram_class.h"

/* The first character after the field descriptor at `type`. */
static inline const char *descriptor_skip(const char *type) {
    while (*type == '[') type++;
    return *type == 'L' ? strchr(type, ';') + 1 : type + 1;
}

/* for (const char *type = descriptor->text + 1; *type != ')'; type = descriptor_skip(type)) visits the parameters. */
static inline const char *descriptor_return_type(const Symbol *descriptor) {
    const char *type = descriptor->text + 1;
    while (*type != ')') type = descriptor_skip(type);
    return type + 1;
}

static inline int descriptor_parameter_count(const Symbol *descriptor) {
    int count = 0;
    for (const char *type = descriptor->text + 1; *type != ')'; type = descriptor_skip(type)) count++;
    return count;
}

/* Sets shape, arg_count, arg_slots and return_type from descriptor and access. False if there are over 255 slots. */
bool descriptor_shape_method(Method *method);
