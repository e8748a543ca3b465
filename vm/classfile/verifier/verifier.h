/* Bytecode verification (JVMS 4.9, 4.10). Any thread may call in, and several may verify one class at once. */
#pragma once
#include "ram_class.h"

/* Verifies the methods of a loaded class. It loads classes through the class's loader, so may run Java and collect
 * garbage. False with an exception pending: VerifyError, ClassFormatError, or whatever loading threw. */
bool verify_class(Thread *t, Class *cls);

/* The class that `name` means to the class being verified, or NULL. The verdict depends on nothing but the class, its
 * superclasses and these answers. */
typedef const Class *ClassFinder(void *context, const Symbol *name);
/* The same without a thread. Fails with ERR_VERIFY or ERR_CLASS_FORMAT, or with ERR_NONE if `find` gave NULL. */
bool verify_methods(const Class *cls, ClassFinder *find, void *context, Error *error);
