/* From name to class (JVMS 5.3.1 to 5.3.3). */
#include "vm/core/classes/load.h"
#include "frozen.h"
#include "hierarchy.h"
#include "vm/classfile/descriptor.h"
#include "vm/core/classes/access.h"
#include "vm/core/classes/boot_path.h"
#include "vm/core/classes/constraints.h"
#include "vm/core/classes/define.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/known.h"
#include "vm/core/classes/layout.h"
#include "vm/core/classes/module.h"
#include "vm/core/classes/unload.h"
#include "vm/core/frozen/thaw.h"
#include "vm/core/frozen/unlink.h"
#include "vm/core/objects/roots.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/exception.h"
#include "vm/core/threads/monitor.h"
#include "vm/options/release.h"

Class *primitive_classes[PRIMITIVE_TYPE_COUNT];
uint32_t stored_classes_end;
bool questions_guess;

Class *class_primitive(JavaType type) {
    return primitive_info(type) ? primitive_classes[primitive_info(type) - primitive_infos] : NULL;
}

Class *class_primitive_array(JavaType element_type) { return GET(class_primitive(element_type)->array_class); }

static Class *thawed(Thread *t, Class *cls) {
    return cls && t && class_is_frozen(cls) ? class_thaw_or_reload(t, cls) : cls;
}

Class *class_array_of(Thread *t, Class *component) {
    if (!component->array_class.offset) {
        if (strspn(class_name(component), "[") >= MAX_ARRAY_DIMENSIONS) {
            throw_without_message(t, EXC_ILLEGAL_ARGUMENT);
            return NULL;
        }
        Loader *loader = class_keeper(component);
        if (t && !unload_make_room(t, loader, 0)) return NULL;
        const Loader *boot = loader_boot();
        Class *array = layout_array(component, loader_find(boot, SYMBOL("java/lang/Object")),
                                    loader_find(boot, SYMBOL("java/lang/Cloneable")),
                                    loader_find(boot, SYMBOL("java/io/Serializable")));
        mutex_lock(&loader->lock);
        if (!component->array_class.offset) {
            segment_add_class(&loader->segments, array);
            SET(component->array_class, array);
        }
        mutex_unlock(&loader->lock);
    }
    return thawed(t, GET(component->array_class));
}

Class *class_find_boot(Thread *t, const Symbol *name) {
    Class *cls = loader_find(loader_boot(), name);
    if (cls && !class_needs_search(cls)) return thawed(t, cls);
    return searches_are_observed() || !module_for_boot_class(name) ? class_define_found_by_boot(t, name)
                                                                   : thawed(t, class_define_for_boot(t, name));
}

/* The built-in loaders all send a package of the boot layer to its module's loader, without running anything else. */
static Loader *builtin_owner(Loader *loader, const Symbol *name) {
    if (!loader_is_builtin(loader) || loader == loader_boot()) return loader;
    LOCAL_SYMBOLS(held);
    const Symbol *package = class_package_of(&held, name);
    for (BuiltinLoader which = LOADER_BOOT; which < LOADER_APP; which++)
        if (module_name_of(loader_builtin(which), package)) return loader_builtin(which);
    return loader;
}

static Ref dotted_name(Thread *t, const Symbol *name) {
    char *text = symbol_with_dots(name);
    const Ref string = string_from_utf8(t, text, name->length);
    free(text);
    return string;
}

static Class *call_load_class(Thread *t, const Loader *loader, const Symbol *name) {
    const Ref string = dotted_name(t, name);
    Value found = {0};
    const bool returned =
        string &&
        call_virtual(t, KNOWN_METHOD(t, "java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"),
                     ARGS({.ref = loader->object}, {.ref = string}), &found);
    Class *cls = returned && found.ref ? mirror_class(found.ref) : NULL;
    return cls && GET(cls->name) == name && !(cls->flags & CLASS_HIDDEN) && !class_is_primitive(cls) ? cls : NULL;
}

/* A call of loadClass that is under way in a loader that is not parallel-capable, whose monitor guards the list. */
typedef struct LoadRequest {
    const Thread *thread;
    const Symbol *name;
    bool is_awaited;
    struct LoadRequest *next;
} LoadRequest;

static LoadRequest *rival_request(const Thread *t, const Loader *loader, const Symbol *name) {
    LoadRequest *request = vm_release->awaits_first_request ? loader->requests : NULL;
    while (request && (request->name != name || request->thread == t)) request = request->next;
    return request;
}

/* A loader need not expect to be asked twice, though the thread that held its lock may have loaded the class. Old
 * loaders also wait on that lock to avoid deadlocks, and count on a second request to wake the first. */
static Class *ask_serial_loader(Thread *t, Loader *loader, const Symbol *name) {
    for (LoadRequest *rival; !loader_find(loader, name) && (rival = rival_request(t, loader, name));) {
        if (!rival->is_awaited) monitor_notify(t, loader->object, true);
        rival->is_awaited = true;
        monitor_wait_uninterruptibly(t, loader->object);
    }
    Class *cls = loader_find(loader, name);
    if (cls) return cls;
    LoadRequest own = {.thread = t, .name = name, .next = loader->requests}, **link = &loader->requests;
    *link = &own;
    cls = call_load_class(t, loader, name);
    while (*link != &own) link = &(*link)->next;
    *link = own.next;
    if (own.is_awaited) monitor_notify(t, loader->object, true);
    return cls;
}

static Class *ask_java(Thread *t, Loader *loader, const Symbol *name) {
    if (!unload_make_room(t, loader, 0)) return NULL; /* A loader that only delegates has a table too. */
    const RootScope scope = scope_open(t);
    const bool is_serial = !FIELD(Ref, loader->object, "java/lang/ClassLoader", "parallelLockMap");
    if (is_serial) monitor_enter(t, loader->object);
    Class *cls = is_serial ? ask_serial_loader(t, loader, name) : call_load_class(t, loader, name);
    if (is_serial) monitor_exit(t, loader->object);
    scope_close(t, scope);
    return cls;
}

static Class *find(Thread *t, Loader *loader, const Symbol *name);

/* `descriptor` may be malformed, as it can come from Class.forName. */
static Class *find_array(Thread *t, Loader *loader, const char *descriptor, size_t length) {
    const size_t dimensions = strspn(descriptor, "["), rest = length - dimensions;
    const char *element = descriptor + dimensions;
    Class *cls = NULL;
    if (dimensions > MAX_ARRAY_DIMENSIONS) return NULL;
    if (rest == 1 && *element != TYPE_VOID) cls = class_primitive((JavaType)*element);
    LOCAL_SYMBOLS(held);
    if (rest > 2 && *element == 'L' && element[1] != '[' && element[rest - 1] == ';')
        cls = find(t, loader, symbol_intern_for(&held, element + 1, rest - 2));
    for (size_t i = 0; cls && i < dimensions; i++) cls = class_array_of(t, cls);
    return cls;
}

/* The JIT's code is not guarded, so it may not link to a class that can still be withdrawn. */
static Class *answer(Loader *loader, const Symbol *name) {
    Class *cls = loader_find(loader, name);
    if (!cls) {
        const bool guesses = questions_guess && !loader_is_builtin(loader);
        cls = loader_find(guesses ? loader_boot() : builtin_owner(loader, name), name);
    }
    return cls && !questions_guess && class_may_be_withdrawn(cls) ? NULL : cls;
}

/* A missing class gives NULL, with a ClassNotFoundException pending or with none. */
static Class *find(Thread *t, Loader *loader, const Symbol *name) {
    if (name->text[0] == '[') return find_array(t, loader, name->text, name->length);
    if (loader == loader_builtin(LOADER_NONE)) return NULL;
    if (!t) return answer(loader, name);
    Class *cls = loader_find_current(t, loader, name);
    if (cls || t->exception) return thawed(t, cls);
    /* Under a security manager the application's loader checks the package before it delegates. */
    const bool checks_package = loader == loader_builtin(LOADER_APP) && has_security_manager();
    const Loader *owner = checks_package ? loader : builtin_owner(loader, name);
    if (owner != loader) cls = thawed(t, loader_find(owner, name));
    if (!cls && !t->exception && owner == loader_boot()) cls = class_find_boot(t, name);
    if (!cls && !t->exception && loader != loader_boot()) cls = ask_java(t, loader, name);
    Class *passed_over = cls && searches_are_observed() ? loader_find(loader, name) : NULL;
    if (passed_over && class_needs_search(passed_over)) withdraw_while_running(t, passed_over, true);
    return cls ? thawed(t, constraints_record(t, loader, cls)) : NULL;
}

Class *class_load(Thread *t, Loader *loader, const Symbol *name) {
    Class *cls = find(t, loader, name);
    if (!cls && t && (!t->exception || exception_is(t, EXC_CLASS_NOT_FOUND)))
        throw_caused(t, EXC_NO_CLASS_DEF, "%s", name->text);
    return cls;
}

Class *class_for_name(Thread *t, Loader *loader, const Symbol *name) {
    Class *cls = find(t, loader, name);
    if (!cls && !t->exception) throw_new(t, EXC_CLASS_NOT_FOUND, "%s", name->text);
    return cls;
}

Class *class_load_descriptor(Thread *t, Loader *loader, const char *descriptor) {
    const size_t length = (size_t)(descriptor_skip(descriptor) - descriptor);
    if (length == 1) return class_primitive((JavaType)*descriptor);
    LOCAL_SYMBOLS(held);
    const size_t wrapping = *descriptor == 'L'; /* The letter, and the semicolon at the other end. */
    return class_load(t, loader, symbol_intern_for(&held, descriptor + wrapping, length - 2 * wrapping));
}

static bool load_primitives(Thread *t) {
    for (int i = 0; i < PRIMITIVE_TYPE_COUNT; i++) {
        if (!primitive_classes[i]) {
            primitive_classes[i] = layout_primitive(primitive_infos[i].type, primitive_infos[i].keyword);
            segment_add_class(&loader_boot()->segments, primitive_classes[i]);
        }
        Class *cls = primitive_classes[i];
        if (!class_thaw(t, cls) || (cls->primitive_type != TYPE_VOID && !class_array_of(t, cls))) return false;
    }
    return true;
}

bool class_load_first(Thread *t) {
    boot_path_open();
    const Symbol *name = SYMBOL("java/lang/Class");
    Class *class_class = loader_find(loader_boot(), name);
    if (!class_class) class_class = class_define_for_boot(t, name);
    if (!class_class) fatal("the JDK's image has no java.lang.Class");
    return class_thaw_first(t, class_class) && KNOWN_CLASS(t, "java/lang/Cloneable") &&
           KNOWN_CLASS(t, "java/lang/String") && load_primitives(t);
}

Class *known_class(Thread *t, const char *name) { return class_load(t, loader_boot(), symbol_of(name)); }

Method *known_method(Thread *t, const char *class_name, const char *name, const char *descriptor) {
    const Class *cls = known_class(t, class_name);
    if (!cls) return NULL;
    Method *method = class_declared_method(cls, symbol_of(name), symbol_of(descriptor));
    if (!method) fatal("this JDK has no method %s.%s%s", class_name, name, descriptor);
    return method;
}

Field *known_field(const char *class_name, const char *name) {
    const Class *cls = loader_find_boot(class_name);
    if (!cls) fatal("the VM needs the field %s of %s before the class is loaded", name, class_name);
    Field *field = class_declared_field(cls, symbol_of(name), NULL);
    if (!field) fatal("this JDK has no field %s.%s", class_name, name);
    return field;
}
