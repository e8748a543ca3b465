/* Layout: where a class's fields lie, and the tables that select its methods.
 *
 * Fields follow those of the superclass, so an offset holds for every subclass. Statics lie in the ClassState, the
 * references first, so that the collector sees them as one array.
 *
 * The vtable starts as a copy of the superclass's. A method goes into each slot whose method it overrides (JVMS 5.4.5),
 * and there can be several, as package-private methods of different packages do not override each other. Its own
 * Method.slot, which calls of it index, must be one that every later override of it will fill. An inherited slot is
 * that unless the method is package-private and the slot is open to all packages; then, or if it overrides nothing, it
 * gets a new slot. A final method is never selected, so it needs none of its own.
 *
 * The itable has an entry for each interface that the class implements, directly or not. An interface numbers its own
 * methods, and in a class that can have instances the entry has the selected method (JVMS 5.4.6) for each number, or
 * null where selection fails. Every call of an interface's method goes this way, even by invokevirtual, so the vtable
 * needs no miranda or default methods. hierarchy.c finds the entry, and select.c explains a null.
 *
 * All of this depends only on the class and its supertypes, which is why a snapshot can keep it. */
#include "vm/core/classes/layout.h"
#include "base/memory.h"
#include "hierarchy.h"
#include "opcodes.h"
#include "options.h"
#include "vm/classfile/parser.h"
#include "vm/core/objects/object.h"

static void *allocate_for(const Class *cls, size_t size) {
    return segment_allocate(&class_keeper(cls)->segments, size);
}

static bool is_static(const Field *field) { return field->access & ACC_STATIC; }

/* Fields that lie together. Any other value stands for a name that @Contended gives, or for one field without a name.
 */
typedef uint32_t FieldGroup;
enum { GROUP_STATIC, GROUP_PLAIN };

static FieldGroup group_of(const Field *field) {
    if (LIKELY(!(field->flags & FIELD_CONTENDED))) return is_static(field) ? GROUP_STATIC : GROUP_PLAIN;
    const Symbol *name = field_contention_group(field);
    return name ? space_offset(name) : space_offset(field);
}

/* Places those of a group that have no offset yet, from `offset` on: always the widest field that needs no gap. */
static uint32_t place_fields(const Class *cls, FieldGroup group, uint32_t offset) {
    Field *fields = GET(cls->fields);
    int next_of_size[9] = {0};
    for (;;) {
        bool any_left = false;
        uint32_t size = 8;
        for (; size; size /= 2) {
            int *next = &next_of_size[size];
            while (*next < cls->field_count &&
                   (fields[*next].offset || type_size(fields[*next].type) != size || group_of(&fields[*next]) != group))
                ++*next;
            if (*next == cls->field_count) continue;
            any_left = true;
            if (offset % size == 0) break;
        }
        if (!any_left) return offset;
        if (size) fields[next_of_size[size]].offset = offset;
        offset += size ? size : 1;
    }
}

/* HotSpot puts a class's first int right after its 12-byte header, and libraries write to such a field there, above all
 * to Lookup.allowedModes. Changing places with a reference costs no room. */
static void put_int_as_hotspot(const Class *cls) {
    enum { HOTSPOT_FIRST_OFFSET = 12 };
    Field *first_int = NULL, *occupant = NULL;
    for (Field *field = GET(cls->fields); field < GET(cls->fields) + cls->field_count; field++) {
        if (group_of(field) != GROUP_PLAIN) continue;
        if (!first_int && field->type == TYPE_INT) first_int = field;
        if (field->offset == HOTSPOT_FIRST_OFFSET && field->type == TYPE_REF) occupant = field;
    }
    if (!first_int || !occupant || first_int->offset < occupant->offset) return;
    occupant->offset = first_int->offset;
    first_int->offset = HOTSPOT_FIRST_OFFSET;
}

/* Padding on both sides keeps a contended class or group out of the cache lines of other fields and objects. */
static uint32_t place_instance_fields(const Class *cls, uint32_t offset) {
    const uint32_t padding = (uint32_t)vm_options.contended_padding;
    bool is_padded = cls->flags & CLASS_CONTENDED;
    offset = place_fields(cls, GROUP_PLAIN, is_padded ? offset + padding : offset);
    put_int_as_hotspot(cls);
    for (int i = 0; i < cls->field_count; i++) {
        const Field *field = &GET(cls->fields)[i];
        if (!(field->flags & FIELD_CONTENDED) || field->offset) continue;
        offset = place_fields(cls, group_of(field), offset + padding);
        is_padded = true;
    }
    return is_padded ? offset + padding : offset;
}

static bool is_traced(const Class *cls, const Field *field) {
    if (is_static(field) || field->type != TYPE_REF) return false;
    return GET(field->name) != SYMBOL("referent") || GET(cls->name) != SYMBOL("java/lang/ref/Reference");
}

static void list_references(Class *cls, const Class *super) {
    const Field *fields = GET(cls->fields);
    uint32_t own_count = 0;
    for (int i = 0; i < cls->field_count; i++) own_count += is_traced(cls, &fields[i]);
    if (super) {
        cls->ref_count = super->ref_count;
        cls->ref_offsets = super->ref_offsets;
    }
    if (!own_count) return;
    uint32_t *offsets = allocate_for(cls, (cls->ref_count + own_count) * sizeof *offsets);
    if (cls->ref_count) memcpy(offsets, GET(cls->ref_offsets), cls->ref_count * sizeof *offsets);
    for (int i = 0; i < cls->field_count; i++)
        if (is_traced(cls, &fields[i])) offsets[cls->ref_count++] = fields[i].offset;
    SET(cls->ref_offsets, offsets);
}

static void outline_instances(Class *cls) {
    if (cls->reference_kind != REFERENCE_NONE || cls->instance_size > UINT16_MAX) return;
    uint32_t slots = 0;
    for (uint32_t i = 0; i < cls->ref_count; i++) {
        const size_t word = (GET(cls->ref_offsets)[i] - GC_GRANULE) / sizeof(Ref);
        if (word >= 8 * sizeof slots) return;
        slots |= 1U << word;
    }
    cls->outline_slots = slots;
    cls->outline_size = (uint16_t)cls->instance_size;
}

static void settle_method(Class *cls, int number, MethodState *state) {
    Method *method = &GET(cls->methods)[number];
    MethodBody *body = GET(method->body);
    if (body) {
        SET(body->method, class_is_version(cls) ? class_method_at(GET(cls->origin), number) : method);
        SET(body->pool, cls);
        SET(body->state, state);
    } else {
        SET(method->state, state);
    }
}

/* A field that has its offset already gets no room. */
static void make_state(Class *cls) {
    Field *fields = GET(cls->fields);
    for (int i = 0; i < cls->field_count; i++)
        if (is_static(&fields[i]) && fields[i].type == TYPE_REF && !fields[i].offset)
            fields[i].offset = (uint32_t)(sizeof(ClassState) + cls->root_count++ * sizeof(Ref));
    uint32_t next_constant = cls->root_count;
    for (uint16_t i = 1; i < cls->pool_count; i++) cls->root_count += pool_tag_is_heap_constant(pool_tag(cls, i));
    const uint32_t statics_end =
        place_fields(cls, GROUP_STATIC, (uint32_t)(sizeof(ClassState) + cls->root_count * sizeof(Ref)));
    const uint32_t methods_start = ALIGN_UP(statics_end, 4);
    cls->state_size = (uint32_t)(methods_start + cls->method_count * sizeof(MethodState));

    ClassState *state = loader_allocate_state(class_keeper(cls), cls->state_size);
    SET(cls->state, state);
    for (uint16_t i = 1; i < cls->pool_count; i++)
        if (pool_tag_is_heap_constant(pool_tag(cls, i)))
            SET(pool_entry(cls, i)->constant, &state->roots[next_constant++]);
    for (int i = 0; i < cls->method_count; i++)
        settle_method(cls, i, (MethodState *)((char *)state + methods_start) + i);
}

static bool is_virtual(const Method *method) {
    return !(method->access & (ACC_STATIC | ACC_PRIVATE)) && GET(method->name)->text[0] != '<';
}

static bool is_like(const Method *a, const Method *b) {
    return a->name.offset == b->name.offset && a->descriptor.offset == b->descriptor.offset;
}

static bool is_open(const Method *method) { return method->access & (ACC_PUBLIC | ACC_PROTECTED); }

/* Overriding is transitive (JVMS 5.4.5), so any package may override a slot once it has held a public or protected
 * method. Until then all of its methods are of one package. */
static bool is_open_slot(const Class *cls, size_t slot) {
    for (; cls && slot < cls->vtable_count; cls = GET(cls->super))
        if (is_open(GET(cls->vtable[slot]))) return true;
    return false;
}

/* A set of names that may hold others too. It spares nearly every method the search below. */
enum { NAME_FILTER_BITS = 512 };
typedef struct {
    uint8_t bits[NAME_FILTER_BITS / 8];
} NameFilter;

static uint32_t name_bit(const Method *method) { return method->name.offset / 8 % NAME_FILTER_BITS; }
static bool may_have_name(const NameFilter *filter, const Method *method) {
    return filter->bits[name_bit(method) / 8] >> name_bit(method) % 8 & 1;
}

static NameFilter inherited_final_names(const Class *cls) {
    NameFilter filter = {0};
    for (const Class *super = GET(cls->super); super; super = GET(super->super))
        for (int i = 0; i < super->method_count; i++) {
            const Method *method = &GET(super->methods)[i];
            if (method->access & ACC_FINAL) filter.bits[name_bit(method) / 8] |= 1 << name_bit(method) % 8;
        }
    return filter;
}

/* A final method that overrides nothing is in no vtable, so this searches the superclasses themselves. */
static const Method *find_overridden_final(const Class *cls, const Method *method) {
    for (const Class *super = GET(cls->super); super; super = GET(super->super)) {
        const Method *inherited = class_declared_method(super, GET(method->name), GET(method->descriptor));
        if (inherited && is_virtual(inherited) && inherited->access & ACC_FINAL &&
            (is_open(inherited) || class_same_package(cls, super)))
            return inherited;
    }
    return NULL;
}

/* Puts `method` in each inherited slot that it overrides. Gives one that serves for calls of `method` too, because
 * whatever overrides that slot also overrides `method`, or METHOD_NO_SLOT. */
static uint16_t override_slots(const Class *cls, Method *method, MethodVec *vtable) {
    const Class *super = GET(cls->super);
    uint16_t shared = METHOD_NO_SLOT;
    for (uint16_t slot = 0; super && slot < super->vtable_count; slot++) {
        const Method *inherited = GET(super->vtable[slot]);
        if (!is_like(inherited, method)) continue;
        const bool is_open_to_all = is_open_slot(super, slot);
        /* Before version 51, HotSpot goes by the latest method alone. */
        const bool is_open_to_this = cls->major_version < JAVA_7 ? is_open(inherited) : is_open_to_all;
        if (!is_open_to_this && !class_same_package(cls, GET(inherited->owner))) continue;
        vtable->items[slot] = method;
        if (is_open(method) || !is_open_to_all) shared = slot;
    }
    return shared;
}

static void assign_vtable_slots(const Class *cls, MethodVec *vtable) {
    const Class *super = GET(cls->super);
    Method **inherited = VEC_EXTEND(vtable, super ? super->vtable_count : 0);
    for (size_t slot = 0; super && slot < super->vtable_count; slot++) inherited[slot] = GET(super->vtable[slot]);
    uint16_t itable_slots = 0;
    for (int i = 0; i < cls->method_count; i++) {
        Method *method = &GET(cls->methods)[i];
        if (!is_virtual(method)) continue;
        if (class_is_interface(cls)) {
            method->slot = itable_slots++;
            continue;
        }
        method->slot = override_slots(cls, method, vtable);
        if ((method->access | cls->access) & ACC_FINAL) {
            method->slot = METHOD_NO_SLOT;
        } else if (method->slot == METHOD_NO_SLOT) {
            method->slot = (uint16_t)vtable->count;
            VEC_PUSH(vtable, method);
        }
    }
}

static void make_itable(Class *cls, size_t most) {
    SET(cls->itable, allocate_for(cls, (most + 1) * sizeof(InterfaceEntry)));
}

static void add_interface(Class *cls, Class *interface) {
    if (class_find_interface(cls, interface)) return;
    InterfaceEntry *entry = &GET(cls->itable)[cls->itable_count++];
    SET(entry->interface, interface);
}

static void inherit_interfaces(Class *cls, const Class *from) {
    for (int i = 0; from && i < from->itable_count; i++) add_interface(cls, GET(GET(from->itable)[i].interface));
}

static size_t most_interfaces(const Class *cls) {
    size_t most = cls->super.offset ? GET(cls->super)->itable_count : 0;
    for (int i = 0; i < cls->interface_count; i++) most += 1U + class_interface(cls, i)->itable_count;
    return most;
}

/* The class's own interfaces come first, as they are the ones most often called. */
static void list_interfaces(Class *cls) {
    make_itable(cls, most_interfaces(cls));
    for (int i = 0; i < cls->interface_count; i++) add_interface(cls, class_interface(cls, i));
    for (int i = 0; i < cls->interface_count; i++) inherit_interfaces(cls, class_interface(cls, i));
    inherit_interfaces(cls, GET(cls->super));
    class_index_interfaces(cls);
}

static Method *select_for_itable(const Class *cls, const Method *declared) {
    Method *method = class_find_implementation(cls, GET(declared->name), GET(declared->descriptor));
    if (method) return method->access & ACC_PUBLIC && !(method->access & ACC_ABSTRACT) ? method : NULL;
    const InterfaceMethods found = class_interface_methods(cls, GET(declared->name), GET(declared->descriptor));
    return found.default_count == 1 ? found.chosen : NULL;
}

static void fill_itable_entry(const Class *cls, InterfaceEntry *entry) {
    const Class *interface = GET(entry->interface);
    MethodLink *selected = allocate_for(cls, class_itable_slot_count(interface) * sizeof *selected);
    for (int i = 0; i < interface->method_count; i++) {
        const Method *declared = &GET(interface->methods)[i];
        if (declared->slot != METHOD_NO_SLOT) SET(selected[declared->slot], select_for_itable(cls, declared));
    }
    SET(entry->methods, selected);
}

static ReferenceKind reference_kind_of(const Class *cls) {
    if (GET(cls->loader) == loader_boot() && GET(cls->package) == SYMBOL("java/lang/ref")) {
        if (GET(cls->name) == SYMBOL("java/lang/ref/SoftReference")) return REFERENCE_SOFT;
        if (GET(cls->name) == SYMBOL("java/lang/ref/WeakReference")) return REFERENCE_WEAK;
        if (GET(cls->name) == SYMBOL("java/lang/ref/FinalReference")) return REFERENCE_FINAL;
        if (GET(cls->name) == SYMBOL("java/lang/ref/PhantomReference")) return REFERENCE_PHANTOM;
    }
    return cls->super.offset ? GET(cls->super)->reference_kind : REFERENCE_NONE;
}

static uint16_t derived_flags(const Class *cls) {
    uint16_t flags = cls->super.offset ? GET(cls->super)->flags & (CLASS_FINALIZABLE | CLASS_MAGIC) : 0;
    const Method *finalize = class_declared_method(cls, SYMBOL("finalize"), SYMBOL("()V"));
    if (finalize && is_virtual(finalize)) {
        flags &= (uint16_t)~CLASS_FINALIZABLE;
        const MethodBody *body = GET(finalize->body);
        if (!body || body->code_length != 1 || *body->code != OP_return) flags |= CLASS_FINALIZABLE;
    }
    if (GET(cls->name) == SYMBOL("jdk/internal/reflect/MagicAccessorImpl") && GET(cls->loader) == loader_boot())
        flags |= CLASS_MAGIC;
    for (int i = 0; i < cls->itable_count; i++)
        if (GET(GET(GET(cls->itable)[i].interface)->name) == SYMBOL("java/lang/Cloneable")) flags |= CLASS_CLONEABLE;
    return flags;
}

/* Gives the draft its home in class space, with its vtable. */
static Class *settle(const Class *draft) {
    MethodVec vtable = {0};
    assign_vtable_slots(draft, &vtable);
    Class *cls = NULL;
    if (vtable.count < METHOD_NO_SLOT) {
        cls = allocate_for(draft, sizeof *cls + vtable.count * sizeof(MethodLink));
        *cls = *draft;
        cls->vtable_count = (uint16_t)vtable.count;
        for (size_t slot = 0; slot < vtable.count; slot++) SET(cls->vtable[slot], vtable.items[slot]);
        for (int i = 0; i < cls->field_count; i++) SET(GET(cls->fields)[i].owner, cls);
        for (int i = 0; i < cls->method_count; i++) SET(GET(cls->methods)[i].owner, cls);
        class_fill_display(cls);
        make_state(cls);
    }
    free(vtable.items);
    return cls;
}

Class *layout_class(Loader *loader, const Class *parsed, const Method **overridden) {
    Class draft = *parsed;
    SET(draft.loader, loader);
    const Class *super = GET(draft.super);
    *overridden = NULL;
    const NameFilter final_names = draft.flags & CLASS_TRUSTED ? (NameFilter){0} : inherited_final_names(&draft);
    for (int i = 0; i < draft.method_count; i++) {
        const Method *method = &GET(draft.methods)[i];
        if (is_virtual(method) && may_have_name(&final_names, method) &&
            (*overridden = find_overridden_final(&draft, method)))
            return NULL;
    }
    if (most_interfaces(&draft) > UINT16_MAX || (super && super->depth == UINT16_MAX)) return NULL;
    Class *cls = settle(&draft);
    if (!cls) return NULL;
    SET(pool_entry(cls, cls->this_index)->cls, cls);
    cls->instance_size = place_instance_fields(cls, super ? super->instance_size : sizeof(ObjectHeader));
    list_references(cls, super);
    list_interfaces(cls);
    /* Only a class with instances needs to select. */
    for (int i = 0; i < cls->itable_count && !(cls->access & (ACC_ABSTRACT | ACC_INTERFACE)); i++)
        fill_itable_entry(cls, &GET(cls->itable)[i]);
    cls->reference_kind = reference_kind_of(cls);
    outline_instances(cls);
    cls->flags |= derived_flags(cls);
    return cls;
}

/* What a version takes from its class file. All else is the class's. */
static void take_parsed(Class *version, const Class *parsed) {
    version->pool_tags = parsed->pool_tags;
    version->pool = parsed->pool;
    version->pool_count = parsed->pool_count;
    version->call_sites = parsed->call_sites;
    version->call_site_count = parsed->call_site_count;
    version->fields = parsed->fields;
    version->methods = parsed->methods;
    version->method_count = parsed->method_count;
    version->interfaces = parsed->interfaces;
    version->this_index = parsed->this_index;
    version->super_index = parsed->super_index;
    version->attributes = parsed->attributes;
    version->major_version = parsed->major_version;
    version->minor_version = parsed->minor_version;
    version->content = parsed->content;
    version->keeper = parsed->keeper;
    version->guards.offset = version->initializer.offset = version->nest_host.offset = 0;
    version->array_class.offset = version->history.offset = version->root_count = version->vtable_count = 0;
    version->flags &= CLASS_MAGIC | CLASS_RECORD | CLASS_IN_NAMED_MODULE;
}

Class *layout_version(Class *cls, const Class *parsed) {
    Class draft = *cls;
    take_parsed(&draft, parsed);
    SET(draft.origin, cls);
    Class *version = memcpy(allocate_for(&draft, sizeof draft), &draft, sizeof draft);
    SET(pool_entry(version, version->this_index)->cls, cls);
    if (version->super_index) pool_entry(version, version->super_index)->cls = cls->super;
    for (int i = 0; i < cls->interface_count; i++)
        SET(pool_entry(version, GET(version->interfaces)[i])->cls, class_interface(cls, i));
    for (int i = 0; i < cls->field_count; i++) {
        SET(GET(version->fields)[i].owner, cls);
        GET(version->fields)[i].offset = GET(cls->fields)[i].offset;
    }
    for (int i = 0; i < version->method_count; i++) SET(GET(version->methods)[i].owner, cls);
    make_state(version);
    return version;
}

static const Symbol *array_name(const Class *component) {
    char *text = class_is_primitive(component) ? memory_format("[%c", component->primitive_type)
                 : class_is_array(component)   ? memory_format("[%s", class_name(component))
                                               : memory_format("[L%s;", class_name(component));
    const Symbol *name = symbol_intern_for(class_symbols(component), text, strnlen(text, SYMBOL_MAX_LENGTH));
    free(text);
    return name;
}

Class *layout_array(Class *component, Class *object, Class *cloneable, Class *serializable) {
    Class draft = {
        .access = (component->access & ACC_PUBLIC) | ACC_FINAL | ACC_ABSTRACT,
        .modifiers = (component->modifiers & ACC_VISIBILITY) | ACC_FINAL | ACC_ABSTRACT,
        .flags = CLASS_CLONEABLE | CLASS_TRUSTED,
        .element_type = class_value_type(component),
        .package = component->package,
        .loader = component->loader,
        .keeper = component->keeper,
        .interface_count = 2,
    };
    if (draft.element_type != TYPE_REF) {
        draft.outline_size = ARRAY_DATA_OFFSET;
        draft.outline_element_size = (uint16_t)type_size(draft.element_type);
    }
    SET(draft.name, array_name(component));
    SET(draft.super, object);
    SET(draft.component, component);
    make_itable(&draft, draft.interface_count);
    add_interface(&draft, cloneable);
    add_interface(&draft, serializable);
    return settle(&draft);
}

Class *layout_primitive(JavaType type, const char *name) {
    Class draft = {.access = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT, .flags = CLASS_TRUSTED, .primitive_type = type};
    draft.modifiers = draft.access;
    SET(draft.name, symbol_of(name));
    SET(draft.package, SYMBOL("java/lang"));
    SET(draft.loader, loader_boot());
    make_itable(&draft, 0);
    return settle(&draft);
}
