/* The subtype test, and the searches for members.
 *
 * A class is tested with Cohen's display: each has its superclasses in an array, indexed by their depth, so one
 * comparison decides for a target in the first levels, where nearly all are. For a deeper one the test walks up. An
 * interface is looked for in the itable, which lists all that a class implements. The search starts at the first entry
 * whose name falls in the same one of 64 buckets, so it mostly ends at once, and unlike a cache of the last hit it
 * writes nothing. Arrays are tested by their components.
 *
 * Machine code repeats the test in the stub IS_SUBTYPE, and its first comparison inline. test/unit/subtype_test.c and
 * test/java/bytecode/GeneratedSubtypes.java hold them to this one. */
#include "hierarchy.h"
#include "loader.h"

void class_fill_display(Class *cls) {
    const Class *super = GET(cls->super);
    if (super) {
        memcpy(cls->display, super->display, sizeof cls->display);
        cls->depth = (uint16_t)(super->depth + 1);
    }
    if (class_is_in_displays(cls)) SET(cls->display[cls->depth], cls);
}

/* Until this has run, a search starts at the first entry. */
void class_index_interfaces(Class *cls) {
    const int reachable = cls->itable_count < UINT8_MAX ? cls->itable_count : UINT8_MAX;
    memset(cls->itable_skips, reachable, sizeof cls->itable_skips);
    for (int i = reachable; i-- > 0;) cls->itable_skips[GET(GET(cls->itable)[i].interface)->itable_bucket] = (uint8_t)i;
    cls->itable_bucket = GET(cls->name)->hash % ITABLE_BUCKET_COUNT;
}

const InterfaceEntry *class_find_interface(const Class *cls, const Class *interface) {
    const InterfaceEntry *itable = GET(cls->itable);
    const uint32_t wanted = space_offset(interface);
    for (int i = cls->itable_skips[interface->itable_bucket]; i < cls->itable_count; i++)
        if (itable[i].interface.offset == wanted) return &itable[i];
    return NULL;
}

bool class_is_subtype(const Class *cls, const Class *target) {
    for (; class_is_array(target) && cls != target; cls = GET(cls->component), target = GET(target->component))
        if (!class_is_array(cls)) return false;
    if (cls == target) return true;
    if (class_is_interface(target)) return class_find_interface(cls, target);
    if (class_is_in_displays(target)) return class_displays(cls, target);
    while (cls->depth > target->depth) cls = GET(cls->super);
    return cls == target;
}

bool class_same_package(const Class *a, const Class *b) {
    return a->package.offset == b->package.offset && a->loader.offset == b->loader.offset;
}

static bool is_called(const Method *method, uint32_t name, const Symbol *descriptor) {
    return method->name.offset == name && (!descriptor || GET(method->descriptor) == descriptor) &&
           !(method->flags & METHOD_DELETED);
}

Method *class_declared_method(const Class *cls, const Symbol *name, const Symbol *descriptor) {
    Method *methods = GET(cls->methods);
    const uint32_t wanted = space_offset(name);
    for (int i = 0; i < cls->method_count; i++)
        if (is_called(&methods[i], wanted, descriptor)) return &methods[i];
    for (uint32_t i = cls->method_count; i < class_method_count(cls); i++)
        if (is_called(class_method_at(cls, i), wanted, descriptor)) return class_method_at(cls, i);
    return NULL;
}

uint32_t class_method_count(const Class *cls) {
    const ClassHistory *history = GET(cls->history);
    return cls->method_count + (history ? __atomic_load_n(&history->added_count, __ATOMIC_ACQUIRE) : 0);
}

Method *class_method_at(const Class *cls, uint32_t number) {
    if (number < cls->method_count) return GET(cls->methods) + number;
    return GET(GET(GET(cls->history)->added)[number - cls->method_count]);
}

uint32_t method_number(const Method *method) {
    const Class *owner = GET(method->owner);
    const Method *identity = method->body.offset ? body_method(method_body(method)) : method;
    const uint32_t distance = space_offset(identity) - owner->methods.offset;
    if (distance < owner->method_count * sizeof *method) return distance / sizeof *method;
    for (uint32_t number = owner->method_count; number < class_method_count(owner); number++)
        if (class_method_at(owner, number) == identity) return number;
    return UINT32_MAX;
}

Field *field_in(const Class *version, const Field *field) {
    return GET(version->fields) + (field - GET(GET(field->owner)->fields));
}

Method *method_in(const Class *version, const Method *method) {
    const uint32_t number = method_number(method);
    return number < version->method_count ? class_own_methods(version) + number : (Method *)method;
}

Method *method_with_code(const Method *methods, size_t count, const Method *method) {
    if (method->kind != METHOD_NATIVE || method->access & ACC_NATIVE) return (Method *)method;
    for (const Method *twin = methods + count; twin-- > methods;)
        if (twin->flags & METHOD_INJECTED && is_called(twin, method->name.offset, GET(method->descriptor)))
            return (Method *)twin;
    return (Method *)method;
}

Field *class_declared_field(const Class *cls, const Symbol *name, const Symbol *descriptor) {
    Field *fields = GET(cls->fields);
    const uint32_t wanted = space_offset(name);
    for (int i = 0; i < cls->field_count; i++)
        if (fields[i].name.offset == wanted && (!descriptor || GET(fields[i].descriptor) == descriptor))
            return &fields[i];
    return NULL;
}

/* Asking this first keeps the search from following every path through a lattice of interfaces. */
static bool interface_has_field(const Class *interface, const Symbol *name, const Symbol *descriptor) {
    for (int i = 0; i < interface->itable_count; i++)
        if (class_declared_field(GET(GET(interface->itable)[i].interface), name, descriptor)) return true;
    return class_declared_field(interface, name, descriptor);
}

Field *class_find_field(const Class *cls, const Symbol *name, const Symbol *descriptor) {
    for (; cls; cls = GET(cls->super)) {
        Field *field = class_declared_field(cls, name, descriptor);
        if (field && !(field->flags & FIELD_INJECTED)) return field;
        for (int i = 0; i < cls->interface_count; i++)
            if (interface_has_field(class_interface(cls, i), name, descriptor))
                return class_find_field(class_interface(cls, i), name, descriptor);
    }
    return NULL;
}

static Method *inheritable_method(const InterfaceEntry *entry, const Symbol *name, const Symbol *descriptor) {
    Method *method = class_declared_method(GET(entry->interface), name, descriptor);
    return method && !(method->access & (ACC_PRIVATE | ACC_STATIC)) ? method : NULL;
}

static bool is_maximally_specific(const Class *cls, const Method *method) {
    const InterfaceEntry *itable = GET(cls->itable);
    for (int i = 0; i < cls->itable_count; i++)
        if (class_find_interface(GET(itable[i].interface), GET(method->owner)) &&
            inheritable_method(&itable[i], GET(method->name), GET(method->descriptor)))
            return false;
    return true;
}

InterfaceMethods class_interface_methods(const Class *cls, const Symbol *name, const Symbol *descriptor) {
    InterfaceMethods found = {0};
    const InterfaceEntry *itable = GET(cls->itable);
    for (int i = 0; i < cls->itable_count; i++) {
        Method *method = inheritable_method(&itable[i], name, descriptor);
        if (!method || !is_maximally_specific(cls, method)) continue;
        if (method->access & ACC_ABSTRACT) {
            if (!found.chosen) found.chosen = method;
        } else if (found.default_count++) {
            found.rival = method;
        } else {
            found.chosen = method;
        }
    }
    return found;
}

Method *class_find_method(const Class *cls, const Symbol *name, const Symbol *descriptor) {
    ASSERT(cls, "a method is looked up in no class");
    for (const Class *level = cls; level; level = GET(level->super)) {
        Method *method = class_declared_method(level, name, descriptor);
        if (!method) continue;
        /* An interface has only the public instance methods of Object. */
        if (level == cls || !class_is_interface(cls) || (method->access & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC)
            return method;
    }
    return class_interface_methods(cls, name, descriptor).chosen;
}

Method *class_find_implementation(const Class *cls, const Symbol *name, const Symbol *descriptor) {
    for (; cls; cls = GET(cls->super)) {
        Method *method = class_declared_method(cls, name, descriptor);
        if (method && !(method->access & (ACC_PRIVATE | ACC_STATIC))) return method;
    }
    return NULL;
}

Method *method_select(const Class *receiver, Method *resolved) {
    if (resolved->slot == METHOD_NO_SLOT) return resolved;
    const Class *owner = GET(resolved->owner);
    if (!class_is_interface(owner)) return GET(receiver->vtable[resolved->slot]);
    const InterfaceEntry *entry = class_find_interface(receiver, owner);
    return entry ? GET(GET(entry->methods)[resolved->slot]) : NULL;
}

uint16_t class_itable_slot_count(const Class *interface) {
    for (int i = interface->method_count; i-- > 0;)
        if (GET(interface->methods)[i].slot != METHOD_NO_SLOT) return (uint16_t)(GET(interface->methods)[i].slot + 1);
    return 0;
}

const Symbol *class_package_of(SymbolHolder *holder, const Symbol *class_name) {
    const char *slash = memrchr(class_name->text, '/', class_name->length);
    return symbol_intern_for(holder, class_name->text, slash ? (size_t)(slash - class_name->text) : 0);
}

bool class_is_boot_class(const Class *cls, const Symbol *name) {
    return GET(cls->name) == name && GET(cls->loader) == loader_boot();
}

bool class_extends_boot_class(const Class *cls, const Symbol *name) {
    while (cls && !class_is_boot_class(cls, name)) cls = GET(cls->super);
    return cls != NULL;
}

MethodKind method_linker_kind(const Method *declared) {
    const uint16_t required = ACC_NATIVE | ACC_VARARGS;
    if ((declared->access & required) != required) return declared->kind;
    const Symbol *owner = GET(GET(declared->owner)->name), *name = GET(declared->name);
    if (owner == SYMBOL("java/lang/invoke/VarHandle")) return METHOD_POLYMORPHIC;
    if (owner != SYMBOL("java/lang/invoke/MethodHandle")) return declared->kind;
    if (name == SYMBOL("invokeBasic")) return METHOD_INVOKE_BASIC;
    if (name == SYMBOL("linkToStatic")) return METHOD_LINK_TO_STATIC;
    if (name == SYMBOL("linkToSpecial")) return METHOD_LINK_TO_SPECIAL;
    if (name == SYMBOL("linkToVirtual")) return METHOD_LINK_TO_VIRTUAL;
    if (name == SYMBOL("linkToInterface")) return METHOD_LINK_TO_INTERFACE;
    if (name == SYMBOL("linkToNative")) return METHOD_LINK_TO_NATIVE;
    return METHOD_POLYMORPHIC;
}
