/* java.lang.String objects. Those that take a thread may collect garbage, root their result in the current scope, and
 * give null with an exception pending. */
#pragma once
#include "vm/core/objects/object.h"

/* Takes modified or standard UTF-8; a malformed byte becomes U+FFFD. */
Ref string_from_utf8(Thread *t, const char *bytes, size_t length);
static inline Ref string_new(Thread *t, const char *text) { return string_from_utf8(t, text, strlen(text)); }
Ref string_from_utf16(Thread *t, const uint16_t *units, size_t length);
/* The interned string with this text. The table is weak. */
Ref string_of_symbol(Thread *t, const Symbol *symbol);
Ref string_intern(Thread *t, Ref string);
/* For an intrinsic: null if that would be long work. */
Ref string_try_intern(Ref string);
/* For the collector: replaces each interned string by what `update` gives, and drops it if that is null. It reads no
 * string. */
void intern_update(Ref (*update)(Ref string));

int32_t string_length(Ref string);
uint16_t string_char_at(Ref string, int32_t index);
/* Modified UTF-8 with a closing zero, for the caller to free. */
char *string_to_utf8(Ref string) __attribute__((returns_nonnull));
/* NULL if it is too long for a symbol. The second turns dots into slashes. */
const Symbol *string_to_symbol(SymbolHolder *holder, Ref string);
const Symbol *string_to_internal_name(SymbolHolder *holder, Ref string);
