/* Finding and defining classes (JVMS 5.3). These may run Java and collect garbage. They return a thawed class, or NULL
 * with an exception pending, unless they say otherwise. Names have slashes and may name arrays.
 *
 * Where `t` may be NULL the call is then a question: it loads, thaws and throws nothing, touches no Java object, and
 * gives a class that may be frozen, or NULL. */
#pragma once
#include "base/memory.h"
#include "loader.h"
#include "vm/core/classes/transformation.h"

/* As the VM asks: a missing class is a NoClassDefFoundError. `t` may be NULL. */
Class *class_load(Thread *t, Loader *loader, const Symbol *name);
/* As Class.forName asks: a missing class is a ClassNotFoundException. */
Class *class_for_name(Thread *t, Loader *loader, const Symbol *name);
/* A missing class gives NULL with no exception. */
Class *class_find_boot(Thread *t, const Symbol *name);
/* The class of the field descriptor, or 'V', at the start of `descriptor`. `t` may be NULL. */
Class *class_load_descriptor(Thread *t, Loader *loader, const char *descriptor);

/* `t` may be NULL; a missing array class is then made, frozen. */
Class *class_array_of(Thread *t, Class *component);
/* These two, and Object, Class and String, are thawed during boot. */
Class *class_primitive(JavaType type);
Class *class_primitive_array(JavaType element_type);

typedef struct {
    Loader *loader;
    Bytes bytes;
    const Symbol *name; /* What the bytes must define; NULL for whatever they do. A hidden class just takes it. */
    const char *origin; /* Where the bytes came from, for -verbose:class; may be NULL. */
    Ref protection_domain, class_data;
    Class *nest_host; /* Makes a hidden class a nestmate. */
    bool hidden, vm_annotations;
    bool is_weak; /* A hidden class that need not live as long as its loader. The caller must root its Class object. */
    bool is_found_by_boot; /* The boot loader's own search has found the bytes, at `origin`. */
    /* Set by class_define. */
    Loader *keeper;
    Transformation *transformation; /* NULL unless an agent has answered. */
    bool is_changed;                /* Its answer, now in `bytes`, differs from what it was given. */
} ClassDefinition;
Class *class_define(Thread *t, const ClassDefinition *definition);

/* Defines a class that the VM spun as a hidden nestmate of `host`, and leaves it frozen. Touches no Java object.
 * `interfaces` are its direct superinterfaces, in order; its superclass is Object. The caller may then set links in
 * its pool. */
Class *class_define_vm_made(Class *host, Bytes bytes, Class *const *interfaces);

/* Loads or thaws the classes that every other needs. The first step of boot. */
bool class_load_first(Thread *t);

/* loader_find, for a caller that will thaw the class. It first withdraws one that the loader's search would not give
 * now, and passes over one that must be searched for. This alone may run Java, and give NULL with an exception pending.
 */
Class *loader_find_current(Thread *t, const Loader *loader, const Symbol *name);
