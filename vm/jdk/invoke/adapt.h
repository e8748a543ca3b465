/* The conversions between a lambda's interface method and its implementation, by LambdaMetafactory's rules.
 * Types point at field descriptors, or at 'V'. */
#pragma once
#include "vm/jdk/invoke/site.h"

/* These load classes only where the names do not settle it, and are false if one is missing. */
bool adapt_is_subtype(const Site *site, const char *type, const char *supertype);
/* Whether a value converts with no cast. */
bool adapt_allows(const Site *site, const char *from, const char *to);
/* Whether a result converts, if need be with a cast or by being dropped. */
bool adapt_allows_result(const Site *site, const char *from, const char *to);

/* Each of these converts the value on top of the stack. */
void adapt_emit_cast(Assembler *a, const char *from, const char *to);
/* Takes a reference to be of type `to`, if that is a reference type too. */
void adapt_emit(Assembler *a, const char *from, const char *to);
void adapt_emit_box(Assembler *a, JavaType type);
