#include "vm/classfile/names.h"
#include "vm/classfile/descriptor.h"
#include "vm/options/release.h"
#include <stdio.h>

typedef struct {
    char *next, *last;
} Text;

static void add_dotted(Text *text, const char *start, size_t length) {
    for (size_t i = 0; i < length && text->next < text->last; i++) *text->next++ = (char)dot_for_slash(start[i]);
    *text->next = '\0';
}

static void add(Text *text, const char *words) { add_dotted(text, words, strlen(words)); }

/* A lambda's name always ends in its site's number, which later releases do not show. */
static size_t length_of_unshown_number(const Class *cls) {
    const bool is_lambda = cls->flags & CLASS_VM_MADE && cls->interface_count;
    return is_lambda && !vm_release->lambdas_are_numbered ? strlen(strrchr(class_name(cls), '$')) : 0;
}

const char *class_java_name(const Class *cls, char *buffer, size_t size) {
    const Class *element = cls;
    while (class_is_array(element)) element = GET(element->component);
    const bool hidden = element->flags & CLASS_HIDDEN, closed = hidden && element != cls;
    Text text = {buffer, buffer + size - 1};
    add_dotted(&text, class_name(cls), GET(cls->name)->length - closed - length_of_unshown_number(element));
    if (hidden)
        snprintf(text.next, (size_t)(text.last - text.next) + 1, "/0x%016x%s", space_offset(element),
                 closed ? ";" : "");
    return buffer;
}

static void add_type(Text *text, const char *type) {
    const size_t dimensions = strspn(type, "[");
    type += dimensions;
    if (*type == 'L')
        add_dotted(text, type + 1, strcspn(type + 1, ";"));
    else
        add(text, primitive_info(*type) ? primitive_info(*type)->keyword : "");
    for (size_t i = 0; i < dimensions; i++) add(text, "[]");
}

const char *member_java_name(const Class *owner, const Symbol *name, const Symbol *descriptor, char *buffer,
                             size_t size) {
    Text text = {buffer, buffer + size - 1};
    const bool is_method = descriptor->text[0] == '(';
    add_type(&text, is_method ? descriptor_return_type(descriptor) : descriptor->text);
    add(&text, " ");
    if (owner) {
        add(&text, class_name(owner));
        add(&text, ".");
    }
    add(&text, name->text);
    if (!is_method) return buffer;
    add(&text, "(");
    for (const char *type = descriptor->text + 1; *type != ')'; type = descriptor_skip(type)) {
        if (type != descriptor->text + 1) add(&text, ", ");
        add_type(&text, type);
    }
    add(&text, ")");
    return buffer;
}

const char *method_java_name(const Method *method, char *buffer, size_t size) {
    return member_java_name(GET(method->owner), GET(method->name), GET(method->descriptor), buffer, size);
}
