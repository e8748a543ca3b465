#include "vm/core/threads/leaf.h"
#include "base/memory.h"

static bool is_in_class(const Leaf *leaf, const Symbol *class_name) {
    return leaf->name_length > class_name->length && leaf->name[class_name->length] == '.' &&
           !memcmp(leaf->name, class_name->text, class_name->length);
}

/* `member` is what follows the dot in a leaf's name. */
static bool names_method(const char *member, const Method *method) {
    const Symbol *name = GET(method->name);
    if (strncmp(member, name->text, name->length) != 0) return false;
    const char *parameters = member + name->length;
    return !strncmp(parameters, GET(method->descriptor)->text, strlen(parameters));
}

void leaf_attach_all(const Class *draft, bool is_from_image) {
    const Symbol *class_name = GET(draft->name);
    for (const Leaf *leaf = leaves; leaf < leaves_end; leaf++) {
        if (!is_in_class(leaf, class_name)) continue;
        for (int i = 0; i < draft->method_count; i++) {
            Method *method = &GET(draft->methods)[i];
            if (!is_from_image && method->kind != METHOD_NATIVE) continue;
            if (!names_method(leaf->name + class_name->length + 1, method)) continue;
            ASSERT(method->arg_count <= MAX_LEAF_ARGUMENTS, "the leaf %s has too many arguments", leaf->name);
            method->flags |= METHOD_HAS_LEAF;
            method->leaf = (uint16_t)(leaf - leaves);
        }
    }
}

uint16_t leaf_named(const char *name) {
    for (const Leaf *leaf = leaves; leaf < leaves_end; leaf++)
        if (!strcmp(leaf->name, name)) return (uint16_t)(leaf - leaves);
    fatal("there is no leaf %s", name);
}

/* The ABI lets a function ignore further arguments, and the upper half of a narrow one. */
bool leaf_call(const Method *method, const Value *args, Value *result) {
    typedef int64_t Function(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t);
    const Leaf *leaf = &leaves[method->leaf];
#define WORD(index) (index < method->arg_count ? args[index].j : 0)
    const Value value = {
        .j = ((Function *)leaf->function)(WORD(0), WORD(1), WORD(2), WORD(3), WORD(4), WORD(5), WORD(6), WORD(7))};
    if (leaf->kind != LEAF_TOTAL && value.i == (method->return_type == TYPE_REF ? 0 : LEAF_REFUSED)) return false;
    *result = value;
    return true;
}
