/* Versions of a class.
 *
 * Objects, subclasses, other classes' links, handles and compiled code all point at a Class and at its Fields and
 * Methods, and a redefinition may change none of their shapes. So those records stay, as identities. What the new class
 * file brings goes into a version: a record of the same type as a Class, with constants, call sites, guards,
 * attributes, bodies and a state of its own. Its tables of members parallel the class's, and its supertypes are the
 * class's. Each body names the Method that it is a body of, and the version that it takes its constants from.
 * Installing a version (redefine.c) then only points Methods at bodies. No two pools are ever merged and no bytecode is
 * rewritten, so a frame that runs an old body is not disturbed, and the class as it was defined is still there for a
 * snapshot.
 *
 * As a version is shaped like a class that was defined from bytes, a snapshot stores it as one, by content and with its
 * code. A later run that is given the same bytes for the same class adopts it.
 *
 * Agents give a class a version or two, and those last as long as it does. A debugger or a mocking library may go on
 * for ever, so each later version has a keeper (loader.h), and is freed like an unloaded class once no Method, frame,
 * stack trace or lambda leads to it. */
#include "vm/core/classes/version.h"
#include "hierarchy.h"
#include "options.h"
#include "vm/classfile/likeness.h"
#include "vm/classfile/parser.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/layout.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/classes/unload.h"
#include "vm/core/frozen/adopt.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/exception.h"
#include "vm/options/release.h"

enum { LASTING_VERSIONS = 3 };

bool class_is_modifiable(const Class *cls) {
    return !class_is_array(cls) && !class_is_primitive(cls) && !(cls->flags & CLASS_HIDDEN) &&
           !class_is_boot_class(cls, SYMBOL("jdk/internal/vm/Continuation"));
}

ClassHistory *class_history(Class *cls) {
    if (cls->history.offset) return GET(cls->history);
    const size_t size = cls->method_count * sizeof(Method);
    ClassHistory *history = loader_allocate(class_keeper(cls), sizeof *history + size);
    SET(history->current, cls);
    if (size) memcpy(history->first, GET(cls->methods), size);
    return resolve_keep(&cls->history.offset, history);
}

Class *version_hold(Thread *t, const Class *cls) {
    Class *current = class_current(cls);
    if (current != cls) root_local(t, class_keeper(current)->object);
    return current;
}

/* What a redefinition may not change, in the order in which HotSpot tests it. */

static bool supertypes_agree(const Class *cls, const Class *draft) {
    if (!cls->super_index != !draft->super_index || cls->interface_count != draft->interface_count) return false;
    if (cls->super_index && pool_symbol(cls, cls->super_index) != pool_symbol(draft, draft->super_index)) return false;
    for (int i = 0; i < cls->interface_count; i++)
        if (GET(class_interface(cls, i)->name) != pool_symbol(draft, GET(draft->interfaces)[i])) return false;
    return true;
}

static bool attributes_agree(const Class *cls, const Class *draft) {
    return class_lists_agree(cls, draft, SYMBOL("NestHost")) && class_lists_agree(cls, draft, SYMBOL("NestMembers")) &&
           record_components_agree(cls, draft) && class_lists_agree(cls, draft, SYMBOL("PermittedSubclasses"));
}

static bool fields_agree(const Class *cls, const Class *draft) {
    if (cls->field_count != draft->field_count) return false;
    for (int i = 0; i < cls->field_count; i++) {
        const Field *old = &GET(cls->fields)[i], *new = &GET(draft->fields)[i];
        if (old->name.offset != new->name.offset || old->descriptor.offset != new->descriptor.offset ||
            old->access != new->access || (old->flags ^ new->flags) & FIELD_INJECTED)
            return false;
    }
    return true;
}

static VersionFault check_shape(const Class *cls, const Class *draft) {
    if (draft->name.offset != cls->name.offset) return VERSION_NAMES_DONT_MATCH;
    if (!supertypes_agree(cls, draft)) return VERSION_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED;
    if (cls->access != draft->access) return VERSION_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED;
    if (!attributes_agree(cls, draft)) return VERSION_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED;
    return fields_agree(cls, draft) ? VERSION_FITS : VERSION_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED;
}

/* Pairing the methods. Those that no table selects may come and go, if an option allows it. */

static bool may_come_and_go(const Method *method) {
    return vm_options.redefinition_adds_methods && method->access & ACC_PRIVATE &&
           method->access & (ACC_STATIC | ACC_FINAL) && !(method->flags & METHOD_SUBSTITUTED);
}

/* Deleted methods count. The search starts at `guess`, as the order seldom changes. UINT32_MAX if there is none. */
static uint32_t number_of_like(const Class *cls, const Method *parsed, uint32_t guess) {
    const uint32_t count = class_method_count(cls);
    for (uint32_t tried = 0; tried < count; tried++) {
        const Method *method = class_method_at(cls, (guess + tried) % count);
        if (method->name.offset == parsed->name.offset && method->descriptor.offset == parsed->descriptor.offset &&
            !(method->flags & METHOD_INJECTED))
            return (guess + tried) % count;
    }
    return UINT32_MAX;
}

/* It counts as deleted until a version that has it is installed. */
static uint32_t add_identity(Class *cls, const Method *parsed) {
    ClassHistory *history = GET(cls->history);
    Loader *keeper = class_keeper(cls);
    Method *method = memcpy(loader_allocate(keeper, sizeof *method), parsed, sizeof *method);
    method->kind = METHOD_ABSTRACT;
    method->flags = METHOD_DELETED;
    method->body.offset = method->attributes.offset = 0;
    SET(method->owner, cls);
    SET(method->name, symbol_keep(class_symbols(cls), GET(parsed->name)));
    SET(method->descriptor, symbol_keep(class_symbols(cls), GET(parsed->descriptor)));
    const uint32_t count = history->added_count;
    if (!(count & (count - 1))) {
        MethodLink *larger = loader_allocate(keeper, (2 * count + 1) * sizeof *larger);
        if (count) memcpy(larger, GET(history->added), count * sizeof *larger);
        SET(history->added, larger);
    }
    SET(GET(history->added)[count], method);
    __atomic_store_n(&history->added_count, count + 1, __ATOMIC_RELEASE);
    return cls->method_count + count;
}

static bool is_replaced(const Method *method) {
    return method->kind == METHOD_NATIVE && !(method->access & ACC_NATIVE);
}

/* Gives the number in `cls` of each method of the draft. A method may become native, or cease to be. */
static VersionFault number_methods(Class *cls, const Class *draft, uint32_t *numbers) {
    for (int i = 0; i < draft->method_count; i++) {
        const Method *parsed = &GET(draft->methods)[i];
        numbers[i] = number_of_like(cls, parsed, i ? numbers[i - 1] + 1 : 0);
        const Method *old = numbers[i] == UINT32_MAX ? NULL : class_method_at(cls, numbers[i]);
        if (old && !(old->flags & METHOD_DELETED)) {
            if ((old->access ^ parsed->access) & (is_replaced(old) ? UINT16_MAX : ~ACC_NATIVE))
                return VERSION_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED;
        } else if (!may_come_and_go(parsed) || class_method_count(cls) == UINT16_MAX ||
                   (old && (old->access ^ parsed->access) & ACC_STATIC)) {
            return VERSION_UNSUPPORTED_REDEFINITION_METHOD_ADDED;
        } else if (!old) {
            numbers[i] = add_identity(cls, parsed);
        }
    }
    return VERSION_FITS;
}

/* `table` is zeroed. As in the class, the bytecode of a method that the VM has replaced goes to its twin. */
static VersionFault arrange_methods(const Class *cls, const Class *draft, const uint32_t *numbers, Method *table) {
    for (int i = 0; i < draft->method_count; i++) {
        const Method *old = class_method_at(cls, numbers[i]);
        Method *method = memcpy(&table[numbers[i]], &GET(draft->methods)[i], sizeof *table);
        if (old->flags & METHOD_DELETED || !is_replaced(old)) continue;
        const Method *old_twin = method_with_code(GET(cls->methods), cls->method_count, old);
        Method *twin = memcpy(&table[method_number(old_twin)], method, sizeof *table);
        twin->access = old_twin->access;
        twin->flags |= METHOD_INJECTED;
        method->kind = METHOD_NATIVE;
        method->body.offset = 0;
    }
    for (uint32_t i = 0; i < class_method_count(cls); i++) {
        const Method *old = class_method_at(cls, i);
        if (table[i].name.offset) continue;
        if (!(old->flags & METHOD_DELETED) && !may_come_and_go(old))
            return VERSION_UNSUPPORTED_REDEFINITION_METHOD_DELETED;
        table[i] = (Method){
            .name = old->name, .descriptor = old->descriptor, .kind = METHOD_ABSTRACT, .flags = METHOD_DELETED};
    }
    return VERSION_FITS;
}

static VersionFault pair_methods(Class *cls, Class *draft, Loader *keeper) {
    uint32_t *numbers = memory_allocate((draft->method_count + 1U) * sizeof *numbers);
    VersionFault fault = number_methods(cls, draft, numbers);
    if (!fault) {
        Method *table = segment_allocate(&keeper->segments, class_method_count(cls) * sizeof *table);
        fault = arrange_methods(cls, draft, numbers, table);
        SET(draft->methods, table);
        draft->method_count = (uint16_t)class_method_count(cls);
    }
    free(numbers);
    return fault;
}

/* Making a version. */

static VersionFault parse(Class *cls, Bytes class_file, Loader *keeper, Class *draft) {
    const ParseOptions options = {.segments = &keeper->segments,
                                  .symbols = segment_symbols(&keeper->segments),
                                  .boot_loader = GET(cls->loader) == loader_boot(),
                                  .preview = vm_options.enable_preview || cls->flags & CLASS_TRUSTED,
                                  .name = GET(cls->name)};
    Error error;
    if (classfile_parse(class_file, &options, draft, &error)) return VERSION_FITS;
    return error.kind == ERR_CLASS_VERSION ? VERSION_UNSUPPORTED_VERSION
           : error.kind == ERR_NOT_A_CLASS ? VERSION_NAMES_DONT_MATCH
                                           : VERSION_INVALID_CLASS_FORMAT;
}

static VersionFault build(Class *cls, Bytes class_file, const ContentHash *content, Loader *keeper, Class **version) {
    NO_COLLECTION();
    Class draft = {.content = *content};
    SET(draft.keeper, keeper->is_keeper ? keeper : NULL);
    const VersionFault fault =
        parse(cls, class_file, keeper, &draft) ?: check_shape(cls, &draft) ?: pair_methods(cls, &draft, keeper);
    if (!fault) segment_add_class(&keeper->segments, *version = layout_version(cls, &draft));
    return fault;
}

/* A keeper lives while its object does. This one's is a Class object that no Java code ever sees. */
static VersionFault build_with_keeper(Thread *t, Class *cls, Bytes class_file, const ContentHash *content,
                                      Class **version) {
    const Ref token = object_new(t, object_class(class_mirror(cls)));
    if (!token) return VERSION_OUT_OF_MEMORY;
    Loader *keeper = loader_new_keeper(GET(cls->loader));
    const VersionFault fault = build(cls, class_file, content, keeper, version);
    SET(FIELD(ClassLink, token, "java/lang/Class", "vmClass"), fault ? cls : *version);
    loader_enlist_keeper(keeper, fault ? 0 : token);
    return fault;
}

static VersionFault obtain(Thread *t, Class *cls, Bytes class_file, Class **version) {
    const ContentHash content = adopt_content_of_version(class_file);
    ClassHistory *history = class_history(cls);
    /* Object's constructor may collect garbage before it has a frame. */
    const bool lasts = history->attempts < LASTING_VERSIONS || !cls->super.offset;
    history->attempts += history->attempts < LASTING_VERSIONS;
    if ((*version = adopt_version(cls, &content, class_file))) return VERSION_FITS;
    if (!unload_make_room(t, GET(cls->loader), class_file.length * CLASS_EXPANSION_LIMIT)) return VERSION_OUT_OF_MEMORY;
    return lasts ? build(cls, class_file, &content, class_keeper(cls), version)
                 : build_with_keeper(t, cls, class_file, &content, version);
}

static bool is_malformed(const Class *version) {
    for (int i = 0; i < version->method_count; i++)
        if (GET(version->methods)[i].flags & METHOD_MALFORMED) return true;
    return false;
}

static VersionFault prepare(Thread *t, Class *cls, Bytes class_file, Class **version) {
    if (!class_link(t, cls)) return exception_is(t, EXC_NO_CLASS_DEF) ? VERSION_INVALID_CLASS : VERSION_INTERNAL;
    const VersionFault fault = obtain(t, cls, class_file, version);
    if (fault) return fault;
    const bool is_trusted = GET(cls->loader) == loader_boot() && !vm_release->verifies_redefined_boot_classes;
    return (is_trusted ? !is_malformed(*version) : class_verify(t, *version)) ? VERSION_FITS
                                                                              : VERSION_FAILS_VERIFICATION;
}

VersionFault version_prepare(Thread *t, Class *cls, Bytes class_file, Class **version) {
    ASSERT(class_is_modifiable(cls) && !class_is_version(cls), "%s cannot have versions", class_name(cls));
    const VersionFault fault = prepare(t, cls, class_file, version);
    const bool lacks_memory = t->exception && exception_is(t, "java/lang/OutOfMemoryError");
    t->exception = 0;
    return lacks_memory ? VERSION_OUT_OF_MEMORY : fault;
}

/* Obsolete methods. */

static bool is_obsolete(const MethodBody *body) {
    const Method *method = body_method(body);
    return method->kind != METHOD_BYTECODE ||
           (body != method_body(method) && bodies_compare(body, method_body(method)) == BODIES_DIFFER);
}

Method *body_method_id(const MethodBody *body) {
    Method *method = body_method(body);
    if (!is_obsolete(body)) return method;
    Loader *keeper = body_keeper(body);
    /* A version is never initialized, so that word of its state is free to say that it is being kept. */
    if (keeper->is_keeper && !__atomic_exchange_n(&class_state(body_pool(body))->init_thread, 1, __ATOMIC_RELAXED))
        loader_keep(method_keeper(method), keeper->object);
    return method_in(body_pool(body), method);
}

bool method_is_obsolete(const Method *id) {
    return id->flags & METHOD_DELETED || (id->body.offset && body_method(method_body(id)) != id);
}
