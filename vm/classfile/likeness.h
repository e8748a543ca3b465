/* Comparing what two class files say, though their constants are numbered differently. These work on drafts and on
 * unverified code, and never collect garbage or run Java. */
#pragma once
#include "ram_class.h"

typedef enum {
    BODIES_DIFFER,
    BODIES_EQUIVALENT, /* As JVMTI has it: the same instructions at the same indexes, on equal constants. */
    /* Lines and variables agree too, and linking runs no code of the program's, so one can serve for the other. */
    BODIES_INTERCHANGEABLE,
} BodyLikeness;
BodyLikeness bodies_compare(const MethodBody *a, const MethodBody *b);

/* Whether both lack the attribute, or it names the same classes in any order. It is NestHost or a counted list. */
bool class_lists_agree(const Class *a, const Class *b, const Symbol *attribute);
/* Whether neither is a record, or their components have the same names and generic types. */
bool record_components_agree(const Class *a, const Class *b);
