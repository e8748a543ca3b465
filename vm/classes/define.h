/* The part of class definition that only load.c uses. */
#pragma once
#include "vm/classes/load.h"

/* Defines a class of the JDK's image for the boot loader, and leaves it frozen, so that it needs no Class object. Gives
 * NULL with no exception if the image has no such class for that loader. */
Class *class_define_from_image(Thread *t, const Symbol *name);
