/* The part of class definition that only load.c uses. */
#pragma once
#include "vm/core/classes/load.h"

/* Finds and defines a class for the boot loader, and leaves it frozen, so that it needs no Class object. Gives
 * NULL with no exception if there is no such class. */
Class *class_define_for_boot(Thread *t, const Symbol *name);
/* The same for a class that agents must see or that a snapshot can only know by its content. It is thawed. */
Class *class_define_found_by_boot(Thread *t, const Symbol *name);
