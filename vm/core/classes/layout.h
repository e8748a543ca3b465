/* Turning a parsed class into a RAM class: field offsets, state, vtable and itable. Nothing here collects garbage or
 * runs Java. The classes made here are frozen, and in no table or segment list yet. */
#pragma once
#include "loader.h"

/* The parsed class's pool must link to its superclass and interfaces. NULL if it overrides a final method, which is
 * then in `*overridden`, or has more virtual methods or supertypes than a RAM class can count. */
Class *layout_class(Loader *loader, const Class *parsed, const Method **overridden);
/* A version of `cls`, from a draft whose members parallel the class's. */
Class *layout_version(Class *cls, const Class *parsed);
Class *layout_array(Class *component, Class *object, Class *cloneable, Class *serializable);
Class *layout_primitive(JavaType type, const char *name);
