/* The natives of Class that read a class's relatives from its attributes: inner classes, nests and sealing. */
#include "vm/classfile/attributes.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/access.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/classes/version.h"
#include "vm/core/objects/results.h"

#define CLASS "java/lang/Class"

/* An attribute that is a count followed by 16-bit words. Absent, it is empty and `words` is NULL. */
typedef struct {
    uint16_t count;
    const uint8_t *words;
} Table;

static Table table_of(const Class *cls, const Symbol *name) {
    const Bytes body = attributes_find(cls, cls->attributes, name);
    return body.data ? (Table){read_be16(body.data), body.data + 2} : (Table){0};
}

static uint16_t table_word(Table table, int index) { return read_be16(table.words + (size_t)index * 2); }

/* One row of InnerClasses (JVMS 4.7.6). All zero stands for no row. */
typedef struct {
    uint16_t inner, outer, simple_name;
} InnerClass;

static Table inner_classes(const Class *cls) { return table_of(cls, SYMBOL("InnerClasses")); }

static InnerClass inner_class_at(Table table, int row) {
    return (InnerClass){table_word(table, 4 * row), table_word(table, 4 * row + 1), table_word(table, 4 * row + 2)};
}

static bool names_class(const Class *from, uint16_t index, const Class *cls) {
    return index != 0 && pool_symbol(from, index) == pool_symbol(cls, cls->this_index);
}

/* The row in which `from` describes `inner`. */
static InnerClass inner_class_row(const Class *from, const Class *inner) {
    const Table table = inner_classes(from);
    for (int i = 0; i < table.count; i++)
        if (names_class(from, inner_class_at(table, i).inner, inner)) return inner_class_at(table, i);
    return (InnerClass){0};
}

/* A class's claim to be inside another counts only if that one agrees. */
static bool check_outer_agrees(Thread *t, Class *outer, const Class *inner, bool is_member) {
    outer = version_hold(t, outer);
    const InnerClass row = inner_class_row(outer, inner);
    if (row.inner && (is_member ? names_class(outer, row.outer, outer) : !row.outer)) {
        const Class *named = resolve_class(t, outer, row.inner);
        if (!named) return false;
        if (named == class_identity(inner)) return true;
    }
    return throw_new(t, EXC_INCOMPATIBLE_CHANGE, "%s and %s disagree on InnerClasses attribute", CLASS_JAVA_NAME(outer),
                     CLASS_JAVA_NAME(inner));
}

static Bytes enclosing_method(const Class *cls) {
    return attributes_find(cls, cls->attributes, SYMBOL("EnclosingMethod"));
}

NATIVE(get_declaring_class, CLASS ".getDeclaringClass0") {
    Class *cls = version_hold(t, mirror_class(args[0].ref));
    const InnerClass row = inner_class_row(cls, cls);
    if (!row.inner) return true;
    const Bytes enclosing = enclosing_method(cls);
    if (!row.outer && !enclosing.data) return true;
    Class *outer = resolve_class(t, cls, row.outer ? row.outer : read_be16(enclosing.data));
    return outer && check_outer_agrees(t, outer, cls, row.outer) && (!row.outer || return_class(result, outer));
}

NATIVE(get_simple_binary_name, CLASS ".getSimpleBinaryName0") {
    const Class *cls = version_hold(t, mirror_class(args[0].ref));
    const uint16_t name = inner_class_row(cls, cls).simple_name;
    return !name || return_object(result, string_of_symbol(t, pool_symbol(cls, name)));
}

NATIVE(get_declared_classes, CLASS ".getDeclaredClasses0") {
    Class *cls = version_hold(t, mirror_class(args[0].ref));
    const Table table = inner_classes(cls);
    const Ref members = class_array_new(t, table.count);
    if (!members) return false;
    int32_t count = 0;
    for (int i = 0; i < table.count; i++) {
        const InnerClass row = inner_class_at(table, i);
        if (!names_class(cls, row.outer, cls)) continue;
        const Class *member = resolve_class(t, cls, row.inner);
        if (!member) return false;
        array_store_ref(members, count++, class_mirror(member));
    }
    return return_object(result, array_prefix(t, members, count));
}

/* {class, method name, method descriptor}; the last two are null in an initializer. */
NATIVE(get_enclosing_method, CLASS ".getEnclosingMethod0") {
    Class *cls = version_hold(t, mirror_class(args[0].ref));
    const Bytes enclosing = enclosing_method(cls);
    if (!enclosing.data) return true;
    const Class *outer = resolve_class(t, cls, read_be16(enclosing.data));
    if (!outer || !return_object(result, array_new(t, KNOWN_CLASS(t, "[Ljava/lang/Object;"), 3))) return false;
    array_store_ref(result->ref, 0, class_mirror(outer));
    const uint16_t method = read_be16(enclosing.data + 2);
    if (!method) return true;
    const PoolEntry *name_and_type = pool_entry(cls, method);
    return set_made_element(result->ref, 1, string_of_symbol(t, pool_symbol(cls, name_and_type->first))) &&
           set_made_element(result->ref, 2, string_of_symbol(t, pool_symbol(cls, name_and_type->second)));
}

static Class *thawed_nest_host(Thread *t, Ref mirror) {
    Class *host = class_nest_host(t, mirror_class(mirror));
    return host ? class_thaw_or_reload(t, host) : NULL;
}

NATIVE(get_nest_host, CLASS ".getNestHost0") { return return_class(result, thawed_nest_host(t, args[0].ref)); }

NATIVE(are_nest_mates, "jdk/internal/reflect/Reflection.areNestMates") {
    const Class *first = class_nest_host(t, mirror_class(args[0].ref));
    const Class *second = first ? class_nest_host(t, mirror_class(args[1].ref)) : NULL;
    result->i = first == second;
    return second != NULL;
}

/* The classes in `table` that can be loaded. With a `nest`, which is then listed first, only its true members. */
static Ref listed_classes(Thread *t, Class *cls, Table table, const Class *nest) {
    const Ref classes = class_array_new(t, table.count + 1);
    if (!classes) return 0;
    int32_t count = 0;
    if (nest) array_store_ref(classes, count++, class_mirror(nest));
    for (int i = 0; i < table.count; i++) {
        Class *listed = resolve_class(t, cls, table_word(table, i));
        if (listed && !class_is_array(listed) && (!nest || class_nest_host(t, listed) == nest))
            array_store_ref(classes, count++, class_mirror(listed));
        if (!t->exception) continue;
        if (exception_is(t, "java/lang/VirtualMachineError")) return 0;
        exception_take(t);
    }
    return array_prefix(t, classes, count);
}

NATIVE(get_nest_members, CLASS ".getNestMembers0") {
    Class *host = thawed_nest_host(t, args[0].ref);
    return host && return_object(result, listed_classes(t, host, table_of(host, SYMBOL("NestMembers")), host));
}

NATIVE(get_permitted_subclasses, CLASS ".getPermittedSubclasses0") {
    Class *cls = mirror_class(args[0].ref);
    const Table permitted = table_of(cls, SYMBOL("PermittedSubclasses"));
    return !permitted.words || return_object(result, listed_classes(t, cls, permitted, NULL));
}
