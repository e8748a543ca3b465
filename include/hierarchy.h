/* Questions about linked classes. They work on frozen ones too, and never thaw, collect garbage or run Java. */
#pragma once
#include "ram_class.h"

/* Whether a value of class `cls` may be assigned to `target` (JVMS 6.5, checkcast). */
bool class_is_subtype(const Class *cls, const Class *target);

/* The cases in which one comparison gives the same answer, for the compiler and for hot paths. */
static inline bool class_has_no_subtypes(const Class *cls) {
    while (class_is_array(cls)) cls = GET(cls->component);
    return class_is_primitive(cls) || cls->access & ACC_FINAL;
}
/* Whether each subtype of `cls` has it in its display. */
static inline bool class_is_in_displays(const Class *cls) {
    return !class_is_interface(cls) && !class_is_array(cls) && cls->depth < CLASS_DISPLAY_SIZE;
}
static inline bool class_is_told_by_one_word(const Class *cls) {
    return class_has_no_subtypes(cls) || class_is_in_displays(cls);
}
static inline bool class_displays(const Class *cls, const Class *target) {
    ASSERT(class_is_in_displays(target), "%s is in no display", class_name(target));
    return cls->display[target->depth].offset == space_offset(target);
}

/* These make what the subtype test reads: from `super`, and from the finished itable. */
void class_fill_display(Class *cls);
void class_index_interfaces(Class *cls);

bool class_same_package(const Class *a, const Class *b);

/* Only what `cls` itself declares. A NULL descriptor matches any. */
Method *class_declared_method(const Class *cls, const Symbol *name, const Symbol *descriptor);
Field *class_declared_field(const Class *cls, const Symbol *name, const Symbol *descriptor);
/* The methods of a class by number: those of its table, and then any that redefinitions have added. A number is for
 * good, so some may be METHOD_DELETED. */
uint32_t class_method_count(const Class *cls);
Method *class_method_at(const Class *cls, uint32_t number);
/* UINT32_MAX for a linker. */
uint32_t method_number(const Method *method);
/* The records that have a member's attributes in one version of its class, or in the present one. */
Field *field_in(const Class *version, const Field *field);
Method *method_in(const Class *version, const Method *method);
static inline Field *field_current(const Field *field) { return field_in(class_current(GET(field->owner)), field); }
static inline Method *method_current(const Method *method) {
    return method_in(class_current(GET(method->owner)), method);
}
/* Of `count` methods, the one that has the bytecode of `method`: itself, unless the VM has replaced it with a native
 * and moved that to a twin. */
Method *method_with_code(const Method *methods, size_t count, const Method *method);

/* The searches of JVMS 5.4.3.2 to 5.4.3.4, without their access checks and signature-polymorphic case. */
Field *class_find_field(const Class *cls, const Symbol *name, const Symbol *descriptor);
Method *class_find_method(const Class *cls, const Symbol *name, const Symbol *descriptor);

/* The method that a virtual or interface call of `resolved` runs on an instance of `receiver` (JVMS 5.4.6). Any method
 * that an interface declares goes through the itable, whatever the instruction. NULL: see throw_selection_error. */
Method *method_select(const Class *receiver, Method *resolved);

/* The entry for one of the interfaces that `cls` implements or extends, or NULL. */
const InterfaceEntry *class_find_interface(const Class *cls, const Class *interface);
/* The nearest instance method of `cls` and its superclasses that could implement an interface's. */
Method *class_find_implementation(const Class *cls, const Symbol *name, const Symbol *descriptor);

/* The maximally specific superinterface methods (JVMS 5.4.3.3). */
typedef struct {
    Method *chosen; /* One with a body if there is any; NULL if there is no method at all. */
    Method *rival;  /* Another with a body. */
    int default_count;
} InterfaceMethods;
InterfaceMethods class_interface_methods(const Class *cls, const Symbol *name, const Symbol *descriptor);

/* The length of an InterfaceEntry's method table for this interface. */
uint16_t class_itable_slot_count(const Class *interface);
/* "java/lang" for "java/lang/String". */
const Symbol *class_package_of(SymbolHolder *holder, const Symbol *class_name);

/* Whether `new` can make one. Only the VM makes a Class object, as each must lead to a RAM class. */
static inline bool class_may_be_instantiated(const Class *cls) {
    return !(cls->access & (ACC_ABSTRACT | ACC_INTERFACE)) && GET(cls->name) != SYMBOL("java/lang/Class");
}
bool class_is_boot_class(const Class *cls, const Symbol *name);
/* Whether `cls` is the boot class called `name`, or extends it. */
bool class_extends_boot_class(const Class *cls, const Symbol *name);

/* The kind of linker that calls of `declared` need; its own kind if it is not signature-polymorphic (JVMS 2.9.3). */
MethodKind method_linker_kind(const Method *declared);
static inline bool method_is_polymorphic(const Method *declared) {
    return method_linker_kind(declared) != declared->kind;
}
