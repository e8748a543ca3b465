/* Bytecode verification (JVMS 4.9, 4.10). Any thread may call in, and several may verify one class at once. */
#pragma once
#include "ram_class.h"

/* The class that `name` means to the class being verified, or NULL. The verdict depends on nothing but the class, its
 * superclasses and these answers. */
typedef const Class *ClassFinder(void *context, const Symbol *name);
/* Fails with ERR_VERIFY or ERR_CLASS_FORMAT, or with ERR_NONE if `find` gave NULL. `report` gets the whole text of a
 * fault, or NULL, for the caller to free. */
bool verify_methods(const Class *cls, ClassFinder *find, void *context, Error *error, char **report);
