/* Which access flags go together (JVMS 4.1, 4.5, 4.6). Older class files are held to less. */
#include "vm/classfile/parser_internal.h"

enum {
    VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
    ANY_MEMBER = VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC,
    ANY_CLASS =
        ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM,
    ANY_FIELD = ANY_MEMBER | ACC_VOLATILE | ACC_TRANSIENT | ACC_ENUM,
    ANY_METHOD = ANY_MEMBER | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT,
};

static bool has_all(unsigned access, unsigned flags) { return (access & flags) == flags; }
static bool has_one_visibility(unsigned access) { return __builtin_popcount(access & VISIBILITY) <= 1; }
static unsigned since_java_5(const Parser *p, unsigned flags) { return parser_since(p, JAVA_5) ? flags : 0; }
/* From Java 17 on all code is strict, and the flag means nothing. */
static unsigned strict_flag(const Parser *p) { return parser_since(p, JAVA_17) ? 0 : ACC_STRICT; }

static bool is_legal_class(const Parser *p, unsigned access) {
    if (has_all(access, ACC_ABSTRACT | ACC_FINAL)) return false;
    if (!(access & ACC_INTERFACE)) return !(access & since_java_5(p, ACC_ANNOTATION));
    return access & ACC_ABSTRACT && !(access & since_java_5(p, ACC_SUPER | ACC_ENUM));
}

bool check_class_modifiers(Parser *p, uint16_t *access, unsigned member_access) {
    if (*access & ACC_MODULE && parser_since(p, JAVA_9))
        return error_set(p->error, ERR_NOT_A_CLASS, "%s is not a class because access_flag ACC_MODULE is set",
                         parser_class_name(p));
    *access &= ANY_CLASS;
    if (*access & ACC_INTERFACE && !parser_since(p, JAVA_6)) *access |= ACC_ABSTRACT;
    return p->options->trusted || is_legal_class(p, *access) ||
           parser_fail(p, "Illegal class modifiers in class %s: 0x%X", parser_class_name(p), *access | member_access);
}

static bool is_legal_field(const Parser *p, unsigned access) {
    if (!has_one_visibility(access) || has_all(access, ACC_FINAL | ACC_VOLATILE)) return false;
    return !class_is_interface(p->cls) || (has_all(access, ACC_PUBLIC | ACC_STATIC | ACC_FINAL) &&
                                           !(access & (ACC_TRANSIENT | since_java_5(p, ACC_ENUM))));
}

bool check_field_modifiers(Parser *p, Field *field) {
    field->access &= ANY_FIELD;
    return p->options->trusted || is_legal_field(p, field->access) ||
           parser_fail(p, "Illegal field modifiers in class %s: 0x%X", parser_class_name(p), field->access);
}

static bool is_legal_interface_method(const Parser *p, unsigned access) {
    if (access & (ACC_NATIVE | ACC_FINAL | since_java_5(p, ACC_PROTECTED | ACC_SYNCHRONIZED))) return false;
    if (!parser_since(p, JAVA_8))
        return has_all(access, ACC_PUBLIC | ACC_ABSTRACT) &&
               !(access & (ACC_STATIC | since_java_5(p, ACC_PRIVATE | ACC_STRICT)));
    if (!(access & ACC_PUBLIC) == !(access & ACC_PRIVATE)) return false;
    return !(access & ACC_ABSTRACT) || !(access & (ACC_PRIVATE | ACC_STATIC | strict_flag(p)));
}

static bool is_legal_method(const Parser *p, const Symbol *name, unsigned access) {
    const bool is_constructor = name == SYMBOL("<init>");
    if (class_is_interface(p->cls)) return is_legal_interface_method(p, access);
    if (!has_one_visibility(access)) return false;
    const unsigned concrete = ACC_STATIC | ACC_FINAL | ACC_NATIVE;
    if (is_constructor) return !(access & (concrete | ACC_SYNCHRONIZED | ACC_ABSTRACT | since_java_5(p, ACC_BRIDGE)));
    return !(access & ACC_ABSTRACT) ||
           !(access & (concrete | ACC_PRIVATE | since_java_5(p, ACC_SYNCHRONIZED | strict_flag(p))));
}

bool check_method_modifiers(Parser *p, Method *method) {
    const Symbol *name = GET(method->name);
    const unsigned declared = method->access;
    method->access &= ANY_METHOD;
    if (name == SYMBOL("<clinit>")) {
        if (parser_since(p, JAVA_7) && !(method->access & ACC_STATIC))
            return PARSER_REJECT(p, "Method <clinit> is not static");
        method->access = ACC_STATIC;
        return true;
    }
    if (name == SYMBOL("<init>") && class_is_interface(p->cls))
        return parser_fail(p, "Interface cannot have a method named <init>, class file %s", parser_class_name(p));
    return p->options->trusted || is_legal_method(p, name, method->access) ||
           parser_fail(p, "Method %s in class %s has illegal modifiers: 0x%X", name->text, parser_class_name(p),
                       declared);
}
