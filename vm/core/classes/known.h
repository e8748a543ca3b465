/* The library's classes and members that the VM names. Each use looks its target up once. A member that this JDK lacks
 * stops the VM with its name. */
#pragma once
#include "ram_class.h"

Class *known_class(Thread *t, const char *name);
Method *known_method(Thread *t, const char *class_name, const char *name, const char *descriptor);
Field *known_field(const char *class_name, const char *name);

/* A thawed class of the boot loader, or a method that one declares. They may load it, so may collect garbage; NULL
 * means that an exception is pending. They do not initialize. Array names work. */
#define KNOWN_CLASS(t, name) CACHED(known_class(t, name))
#define KNOWN_METHOD(t, class_name, name, descriptor) CACHED(known_method(t, class_name, name, descriptor))

/* A field that a class declares. The class must be loaded already, as it is when an instance is at hand. These never
 * collect garbage, and the collector may use them. */
#define KNOWN_FIELD(class_name, name) CACHED(known_field(class_name, name))
#define FIELD_OFFSET(class_name, name) CACHED(known_field(class_name, name)->offset)
#define KNOWN_STATIC(type, class_name, name) (*(type *)field_static_address(KNOWN_FIELD(class_name, name)))
