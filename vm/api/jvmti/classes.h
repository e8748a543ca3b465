/* What agents are shown of a class. */
#pragma once
#include "vm/api/jvmti/env.h"

/* The fields that GetClassFields lists, in its order. */
#define FOR_EACH_SHOWN_FIELD(field, cls)                                                                             \
    for (const Field *field = GET((cls)->fields); field && field < GET((cls)->fields) + (cls)->field_count; field++) \
        if (!(field->flags & FIELD_INJECTED))

/* The Signature among the attributes of a class's version or of one of its members, for Deallocate; or NULL. */
char *jvmti_generic_signature(const Class *version, AttributesLink attributes);

/* The descriptor of a local at an instruction, from the LocalVariableTable; or NULL. */
const char *jvmti_variable_type(const MethodBody *body, uint32_t bci, uint16_t local);
