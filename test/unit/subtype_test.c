/* class_is_subtype and each of its repetitions agree with the rules of JVMS 6.5, over a generated hierarchy. */
#include "hierarchy.h"
#include "test/unit/unit.h"
#include "vm/compiler/target.h"
#include "vm/core/classes/layout.h"
#include <stdio.h>
#include <sys/mman.h>

/* More interfaces than buckets or than a byte can count, and chains of classes that outgrow the display. */
enum { INTERFACE_COUNT = 300, CLASS_COUNT = 80, ARRAY_COUNT = 80 };

static ClassVec classes;
static Class *object, *interfaces[INTERFACE_COUNT];

static size_t pick(size_t count) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 33) % count;
}

static Class *define(Class *super, uint16_t access, Class *const *implemented, uint16_t count) {
    char name[16];
    snprintf(name, sizeof name, "C%zu", classes.count);
    Class draft = {.access = access, .pool_count = 1, .interface_count = count};
    SET(draft.name, symbol_of(name));
    SET(draft.super, super);
    SET(draft.pool, space_allocate_meta((count + 1U) * sizeof(PoolEntry)));
    SET(draft.interfaces, space_allocate_meta(count * sizeof(uint16_t)));
    for (uint16_t i = 0; i < count; i++) SET(pool_entry(&draft, GET(draft.interfaces)[i] = i + 1)->cls, implemented[i]);
    Class *cls = layout_class(loader_boot(), &draft, &(const Method *){0});
    VEC_PUSH(&classes, cls);
    return cls;
}

static Class *define_with_some(Class *super, uint16_t access, size_t available) {
    Class *implemented[3];
    const uint16_t count = available ? (uint16_t)pick(COUNT_OF(implemented) + 1) : 0;
    for (int i = 0; i < count; i++) implemented[i] = interfaces[pick(available)];
    return define(super, access, implemented, count);
}

static void add_array_of(Class *component) {
    if (component->array_class.offset) return;
    SET(component->array_class, layout_array(component, object, interfaces[0], interfaces[1]));
    VEC_PUSH(&classes, GET(component->array_class));
}

static void generate(void) {
    object = define(NULL, 0, NULL, 0);
    for (size_t i = 0; i < INTERFACE_COUNT; i++) interfaces[i] = define_with_some(object, ACC_INTERFACE, i < 2 ? 0 : i);
    Class *open[CLASS_COUNT + 1] = {object};
    for (size_t i = 1; i <= CLASS_COUNT; i++) {
        open[i] = define_with_some(open[i - 1 - pick(i < 4 ? i : 4)], 0, INTERFACE_COUNT);
        if (i % 8 == 0) add_array_of(define_with_some(open[i], ACC_FINAL, INTERFACE_COUNT));
    }
    ck_assert_int_gt(open[CLASS_COUNT]->depth, 2 * CLASS_DISPLAY_SIZE);
    define(object, 0, interfaces, INTERFACE_COUNT);
    VEC_PUSH(&classes, layout_primitive(TYPE_INT, "int"));
    add_array_of(classes.items[classes.count - 1]);
    VEC_PUSH(&classes, layout_primitive(TYPE_LONG, "long"));
    add_array_of(classes.items[classes.count - 1]);
    add_array_of(object);
    add_array_of(interfaces[0]);
    for (int i = 0; i < ARRAY_COUNT; i++) add_array_of(classes.items[pick(classes.count)]);
    for (size_t i = 0, count = classes.count; i < count; i++)
        if (class_is_array(classes.items[i])) add_array_of(classes.items[i]);
}

/* Follows only the direct supertypes. */
static bool by_the_rules(const Class *cls, const Class *target) {
    if (cls == target) return true;
    if (class_is_array(cls) && class_is_array(target)) return by_the_rules(GET(cls->component), GET(target->component));
    for (int i = 0; class_is_interface(target) && i < cls->interface_count; i++)
        if (by_the_rules(class_interface(cls, i), target)) return true;
    return cls->super.offset && by_the_rules(GET(cls->super), target);
}

static bool by_the_stub(const Class *cls, const Class *target) {
    uint64_t answer = space_offset(cls);
    __asm__ volatile("mov %[base], %%r15; mov %k[target], %%r11d\n"
                     "sub $128, %%rsp; call *%[stub]; add $128, %%rsp" /* Past the red zone. */
                     : "+a"(answer)
                     : [base] "r"(space_base), [target] "r"(space_offset(target)),
                       [stub] "r"(space_at(target_stub_offset(STUB_IS_SUBTYPE)))
                     : "r11", "r15", "memory");
    return (uint32_t)answer;
}

static const char *dissenter(const Class *cls, const Class *target, bool expected) {
    if (class_is_subtype(cls, target) != expected) return "class_is_subtype";
    if (by_the_stub(cls, target) != expected) return "the stub";
    if (class_has_no_subtypes(target) && (cls == target) != expected) return "class_has_no_subtypes";
    if (class_is_in_displays(target) && class_displays(cls, target) != expected) return "the display";
    return NULL;
}

START_TEST(every_form_of_the_test_follows_the_rules) {
    ck_assert(!mprotect(space_at(SPACE_STUBS), SPACE_JIT_CODE - SPACE_STUBS, PROT_READ | PROT_WRITE | PROT_EXEC));
    target_install_stubs();
    generate();
    size_t subtypes = 0;
    for (size_t i = 0; i < classes.count * classes.count; i++) {
        const Class *cls = classes.items[i / classes.count], *target = classes.items[i % classes.count];
        const bool expected = by_the_rules(cls, target);
        const char *wrong = dissenter(cls, target, expected);
        if (wrong) ck_abort_msg("%s is wrong for %s and %s", wrong, class_name(cls), class_name(target));
        subtypes += expected;
    }
    ck_assert_uint_gt(subtypes, 10 * classes.count);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("subtype");
    TCase *tests = tcase_create("subtype");
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, every_form_of_the_test_follows_the_rules);
    suite_add_tcase(suite, tests);
    return suite;
}
