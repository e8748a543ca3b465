/* The natives through which Java finds and defines classes. */
#include "frozen.h"
#include "hierarchy.h"
#include "source.h"
#include "vm/core/classes/access.h"
#include "vm/core/classes/load.h"
#include "vm/core/objects/results.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/callers.h"

#define LOADER "java/lang/ClassLoader"
#define NAME_TOO_LONG "Class name exceeds maximum length of 65535: "

/* The end of the class name at `name`, or NULL if it has an empty part (JVMS 4.2.1). As in the JDK, the last may be. */
static const char *skip_class_name(const char *name) {
    const char *end = name + strcspn(name, ";[");
    return end == name || *name == '/' || strstr(name, "//") ? NULL : end;
}

static bool is_class_or_array_name(const char *name) {
    const size_t dimensions = strspn(name, "[");
    const char *element = name + dimensions;
    if (dimensions > MAX_ARRAY_DIMENSIONS) return false;
    if (dimensions > 0 && *element != 'L') return letter_is_primitive(*element) && !element[1];
    const char *end = skip_class_name(dimensions > 0 ? element + 1 : name);
    return end && strcmp(end, dimensions > 0 ? ";" : "") == 0;
}

static bool has_slash(Ref string) {
    for (int32_t i = string_length(string) - 1; i >= 0; i--)
        if (string_char_at(string, i) == '/') return true;
    return false;
}

static bool throw_with_name(Thread *t, const char *exception, const char *prefix, Ref name) {
    char *text = string_to_utf8(name);
    throw_new(t, exception, "%s%s", prefix, text);
    free(text);
    return false;
}

/* (name, initialize, loader, caller) */
NATIVE(for_name, "java/lang/Class.forName0") {
    if (!args[0].ref) return throw_null_pointer(t);
    LOCAL_SYMBOLS(held);
    const Symbol *name = string_to_internal_name(&held, args[0].ref);
    if (!name) return throw_with_name(t, EXC_CLASS_NOT_FOUND, NAME_TOO_LONG, args[0].ref);
    if (has_slash(args[0].ref)) return throw_with_name(t, EXC_CLASS_NOT_FOUND, "", args[0].ref);
    if (!is_class_or_array_name(name->text)) return throw_new(t, EXC_CLASS_NOT_FOUND, "%s", name->text);
    Loader *loader = loader_of(args[2].ref);
    Class *cls = class_for_name(t, loader, name);
    if (!cls || (args[3].ref && !access_check_package(t, mirror_class(args[3].ref), loader, cls))) return false;
    return (!args[1].i || class_initialize(t, cls)) && return_class(result, cls);
}

NATIVE(find_bootstrap_class, LOADER ".findBootstrapClass") {
    LOCAL_SYMBOLS(held);
    const Symbol *name = args[0].ref ? string_to_internal_name(&held, args[0].ref) : NULL;
    if (!name || !is_class_or_array_name(name->text)) return true;
    return return_class(result, class_find_boot(t, name)) || !t->exception;
}

/* A built-in loader's search asks only on its way to loading the class, so a frozen one may as well thaw now. */
NATIVE(find_loaded_class, LOADER ".findLoadedClass0") {
    LOCAL_SYMBOLS(held);
    const Symbol *name = args[1].ref ? string_to_internal_name(&held, args[1].ref) : NULL;
    const Loader *loader = loader_if_known(args[0].ref);
    Class *cls = name && loader ? loader_find(loader, name) : NULL;
    if (cls && class_is_frozen(cls)) cls = source_search_is_asking(t) ? loader_find_current(t, loader, name) : NULL;
    return cls && class_thaw(t, cls) ? return_class(result, cls) : !t->exception;
}

/* Completes `definition` with a name and an origin, which may be null, and defines it from a copy of its bytes, which
 * no other thread can change under the parser. */
static Class *define(Thread *t, ClassDefinition definition, Ref name, Ref origin) {
    LOCAL_SYMBOLS(held);
    if (name && !(definition.name = string_to_internal_name(&held, name))) {
        throw_with_name(t, EXC_NO_CLASS_DEF, NAME_TOO_LONG, name);
        return NULL;
    }
    uint8_t *copy = memory_resize(NULL, definition.bytes.length + 1);
    char *origin_text = origin ? string_to_utf8(origin) : NULL;
    definition.bytes.data = memcpy(copy, definition.bytes.data, definition.bytes.length);
    if (origin_text) definition.origin = origin_text;
    Class *cls = class_define(t, &definition);
    free(origin_text);
    free(copy);
    return cls;
}

/* `region` is the three arguments array, offset and length. */
static bool bytes_of_region(Thread *t, const Value *region, Bytes *bytes) {
    const Ref array = region[0].ref;
    const int32_t offset = region[1].i, length = region[2].i;
    if (!array)
        throw_null_pointer(t);
    else if (length < 0)
        throw_without_message(t, EXC_ARRAY_INDEX);
    else if (offset < 0 || offset > array_length(array) - length)
        throw_new(t, EXC_ARRAY_INDEX, "Array region %d..%ld out of bounds for length %d", offset, (long)offset + length,
                  array_length(array));
    else
        *bytes = (Bytes){(const uint8_t *)array_data(array) + offset, length};
    return bytes->data != NULL;
}

/* (loader, name, bytes, offset, length, domain, source) */
NATIVE(define_from_array, LOADER ".defineClass1") {
    ClassDefinition definition = {.loader = loader_of(args[0].ref), .protection_domain = args[5].ref};
    return bytes_of_region(t, &args[2], &definition.bytes) &&
           return_class(result, define(t, definition, args[1].ref, args[6].ref));
}

/* (loader, name, direct buffer, offset, length, domain, source) */
NATIVE(define_from_buffer, LOADER ".defineClass2") {
    const uint8_t *address = FIELD(const uint8_t *, args[2].ref, "java/nio/Buffer", "address");
    if (!address) return throw_null_pointer(t);
    const ClassDefinition definition = {
        .loader = loader_of(args[0].ref), .bytes = {address + args[3].i, args[4].i}, .protection_domain = args[5].ref};
    return return_class(result, define(t, definition, args[1].ref, args[6].ref));
}

/* (this, name, bytes, offset, length, loader, domain) */
NATIVE(unsafe_define_class, "jdk/internal/misc/Unsafe.defineClass0") {
    ClassDefinition definition = {.loader = loader_of(args[5].ref), .protection_domain = args[6].ref};
    return bytes_of_region(t, &args[2], &definition.bytes) &&
           return_class(result, define(t, definition, args[1].ref, 0));
}

/* From MethodHandleNatives.Constants. */
enum { DEFINE_NESTMATE = 1, DEFINE_HIDDEN = 2, DEFINE_STRONG = 4, DEFINE_VM_ANNOTATIONS = 8 };

/* (loader, lookup class, name, bytes, offset, length, domain, initialize, flags, class data) */
NATIVE(define_through_lookup, LOADER ".defineClass0") {
    if (!args[1].ref) return throw_new(t, EXC_ILLEGAL_ARGUMENT, "Lookup class is null");
    Class *lookup = mirror_class(args[1].ref);
    const int32_t flags = args[8].i;
    ClassDefinition definition = {.loader = GET(lookup->loader),
                                  .origin = class_name(lookup),
                                  .protection_domain = args[6].ref,
                                  .class_data = args[9].ref,
                                  .hidden = flags & DEFINE_HIDDEN,
                                  .is_weak = flags & DEFINE_HIDDEN && !(flags & DEFINE_STRONG),
                                  .vm_annotations = flags & DEFINE_VM_ANNOTATIONS};
    if (!bytes_of_region(t, &args[3], &definition.bytes)) return false;
    if (flags & DEFINE_NESTMATE && !(definition.nest_host = class_nest_host(t, lookup))) return false;
    Class *cls = define(t, definition, args[2].ref, 0);
    if (!cls) return false;
    root_local(t, class_mirror(cls));
    if ((!definition.hidden || definition.nest_host) && !class_same_package(lookup, cls))
        return throw_new(t, EXC_ILLEGAL_ARGUMENT, "Lookup class and defined class are in different packages");
    return (args[7].i ? class_initialize(t, cls) : class_link(t, cls)) && return_class(result, cls);
}
