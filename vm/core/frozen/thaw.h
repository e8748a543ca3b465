/* Giving a class its Class object. See class_thaw in initialize.h. */
#pragma once
#include "ram_class.h"

/* Thaws a class that no other thread can see yet, whose supertypes are thawed. */
bool class_thaw_new(Thread *t, Class *cls, Ref protection_domain, Ref class_data);
/* Thaws java.lang.Class, whose own Class object and those of its supertypes are instances of it. */
bool class_thaw_first(Thread *t, Class *class_class);
/* For -verbose:class. */
void class_announce(const Class *cls, const char *origin);
