#include "vm/core/classes/known.h"
#include "hierarchy.h"
#include "vm/core/classes/load.h"

Class *known_class(Thread *t, const char *name) { return class_load(t, loader_boot(), symbol_of(name)); }

Method *known_method(Thread *t, const char *class_name, const char *name, const char *descriptor) {
    const Class *cls = known_class(t, class_name);
    if (!cls) return NULL;
    Method *method = class_declared_method(cls, symbol_of(name), symbol_of(descriptor));
    if (!method) fatal("this JDK has no method %s.%s%s", class_name, name, descriptor);
    return method;
}

Field *known_field(const char *class_name, const char *name) {
    const Class *cls = loader_find(loader_boot(), symbol_of(class_name));
    if (!cls) fatal("the VM needs the field %s of %s before the class is loaded", name, class_name);
    Field *field = class_declared_field(cls, symbol_of(name), NULL);
    if (!field) fatal("this JDK has no field %s.%s", class_name, name);
    return field;
}
