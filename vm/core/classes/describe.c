#include "vm/core/classes/describe.h"
#include "base/memory.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/module.h"
#include "vm/core/objects/string.h"
#include <stdarg.h>
#include <stdio.h>

PRINTF_LIKE(2) static const char *format_cut(char *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer, DESCRIPTION_SIZE, format, arguments);
    va_end(arguments);
    return buffer;
}

const char *loader_name(const Loader *loader, char *buffer) {
    const Ref name = loader->object ? FIELD(Ref, loader->object, "java/lang/ClassLoader", "nameAndId") : 0;
    if (!name) return "'bootstrap'";
    char *text = string_to_utf8(name);
    format_cut(buffer, "%s", text);
    free(text);
    return buffer;
}

static const Symbol *module_of(const Class *cls) { return module_name_of(GET(cls->loader), GET(cls->package)); }

static const char *home_of(const Class *cls, char *buffer) {
    const Symbol *module = module_of(cls);
    return format_cut(buffer, "%s%s of loader %s", module ? "module " : "unnamed module", module ? module->text : "",
                      LOADER_NAME(GET(cls->loader)));
}

const char *class_place(const Class *cls, char *buffer) {
    return format_cut(buffer, "%s is in %s", CLASS_JAVA_NAME(cls), home_of(cls, (char[DESCRIPTION_SIZE]){0}));
}

const char *class_place_and_parent(const Class *cls, char *buffer) {
    const Loader *loader = GET(cls->loader);
    if (loader_is_builtin(loader)) return class_place(cls, buffer);
    const Loader *parent = loader_of(FIELD(Ref, loader->object, "java/lang/ClassLoader", "parent"));
    return format_cut(buffer, "%s, parent loader %s", CLASS_PLACE(cls), LOADER_NAME(parent));
}

const char *class_places(const Class *a, const Class *b, char *buffer) {
    if (a->loader.offset != b->loader.offset || module_of(a) != module_of(b))
        return format_cut(buffer, "%s; %s", CLASS_PLACE(a), CLASS_PLACE(b));
    return format_cut(buffer, "%s and %s are in %s", CLASS_JAVA_NAME(a), CLASS_JAVA_NAME(b),
                      home_of(a, (char[DESCRIPTION_SIZE]){0}));
}

const char *class_kind_name(const Class *cls) {
    return class_is_interface(cls) ? "interface" : cls->access & ACC_ABSTRACT ? "abstract class" : "class";
}
