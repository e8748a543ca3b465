/* The hash by which the table knows a method's body. Nothing here collects garbage, runs Java or defines a class. */
#pragma once
#include "loader.h"
#include "ram_class.h"
#include "segment.h"

/* The boot classes that have been parsed only to be looked at. Starts as {0}. */
typedef struct {
    Loader *loader; /* If set, the classes are the top-level ones that this loader has live, instead. */
    VEC(Class *) classes;
    ExtentVec blocks;
    SymbolHolder symbols;
} Drafts;

/* The class as the boot loader would parse it, patches included, or as agents have changed it; NULL if it has none.
 * Good until the release. */
const Class *drafts_find(Drafts *drafts, const Symbol *name);
void drafts_release(Drafts *drafts);

/* No bytecode has these hashes. */
enum { NO_BODY, NATIVE_BODY, ANY_BODY };

/* Of a method of a draft that nothing has been attached to yet, and of the helpers that it calls: those of its own
 * class, and those that `helpers` names. That is a list of words, each one of
 *     Class          calls into that class count too
 *     Class.name     so do its methods of that name, called or not
 *     Class.*        so do all its methods
 * A class with no package is in the owner's, and an empty one is the owner. */
uint32_t body_hash(Drafts *drafts, const Class *owner, const Method *method, const char *helpers);

/* Whether such a hash may cover a method of the class `name`. A class counts as one with those nested in it. */
bool body_hash_may_cover(const char *owner, const char *helpers, const char *name);
