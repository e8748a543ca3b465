/* The launcher's -ea and -da rules, as classes and loaders ask for them. */
#include "base/text.h"
#include "options.h"
#include "vm/core/classes/load.h"
#include "vm/core/objects/results.h"

#define DIRECTIVES "java/lang/AssertionStatusDirectives"
#define PACKAGE_SUFFIX "..."

static bool is_package_rule(const AssertionRule *rule) { return text_ends_with(rule->name, PACKAGE_SUFFIX); }

static size_t rule_name_length(const AssertionRule *rule) {
    return strlen(rule->name) - (is_package_rule(rule) ? strlen(PACKAGE_SUFFIX) : 0);
}

static bool default_status(void) {
    bool enabled = false;
    for (size_t i = 0; i < vm_options.assertions.count; i++)
        if (!vm_options.assertions.items[i].name) enabled = vm_options.assertions.items[i].enabled;
    return enabled;
}

/* A rule with a name covers that class, or that package and those below it. */
static bool rule_covers(const AssertionRule *rule, const Class *cls) {
    const char *name = is_package_rule(rule) ? GET(cls->package)->text : class_name(cls);
    const size_t length = rule_name_length(rule);
    for (size_t i = 0; i < length; i++)
        if (name[i] != (rule->name[i] == '.' ? '/' : rule->name[i])) return false;
    return !name[length] || (name[length] == '/' && is_package_rule(rule));
}

/* The most specific rule wins, and of equals the last. */
NATIVE(desired_assertion_status, "java/lang/Class.desiredAssertionStatus0") {
    const Class *cls = mirror_class(args[0].ref);
    if (class_is_array(cls) || class_is_primitive(cls)) return true;
    result->i = GET(cls->loader) == loader_boot() ? vm_options.system_assertions : default_status();
    size_t longest = 0;
    for (size_t i = 0; i < vm_options.assertions.count; i++) {
        const AssertionRule *rule = &vm_options.assertions.items[i];
        if (!rule->name || !rule_covers(rule, cls) || rule_name_length(rule) < longest) continue;
        longest = rule_name_length(rule);
        result->i = rule->enabled;
    }
    return true;
}

static bool is_listed(const AssertionRule *rule, bool packages) {
    return rule->name && is_package_rule(rule) == packages;
}

/* Stores the rules for packages, or those for classes, as two parallel arrays. */
static bool list_rules(Thread *t, bool packages, Ref *names, Ref *statuses) {
    const AssertionRule *rules = vm_options.assertions.items;
    int32_t count = 0;
    for (size_t i = 0; i < vm_options.assertions.count; i++) count += is_listed(&rules[i], packages);
    if (!store_made(names, string_array_new(t, count)) ||
        !store_made(statuses, array_new(t, class_primitive_array(TYPE_BOOLEAN), count)))
        return false;
    for (int32_t listed = 0; listed < count; rules++) {
        if (!is_listed(rules, packages)) continue;
        ((bool *)array_data(*statuses))[listed] = rules->enabled;
        if (!set_made_element(*names, listed++, string_from_utf8(t, rules->name, rule_name_length(rules))))
            return false;
    }
    return true;
}

NATIVE(retrieve_directives, "java/lang/ClassLoader.retrieveDirectives") {
    const Ref directives = instance_new(t, KNOWN_CLASS(t, DIRECTIVES));
    if (!return_object(result, directives)) return false;
    FIELD(bool, directives, DIRECTIVES, "deflt") = default_status();
    return list_rules(t, false, &FIELD(Ref, directives, DIRECTIVES, "classes"),
                      &FIELD(Ref, directives, DIRECTIVES, "classEnabled")) &&
           list_rules(t, true, &FIELD(Ref, directives, DIRECTIVES, "packages"),
                      &FIELD(Ref, directives, DIRECTIVES, "packageEnabled"));
}
