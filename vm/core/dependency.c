/* A field or a call site remembers whether it has been folded, so that changing one that has not costs next to nothing.
 * The compiler sets that mark and then reads the value; a writer stores the value and then reads the mark. Both orders
 * are fenced, so either the compiler sees the new value or the writer sees the mark. The writer then stops the world,
 * which waits for the compiler to finish reading, and the code is either installed and invalidated, or never installed.
 * The mark stays until then, so a second writer waits too. */
#include "vm/core/dependency.h"
#include "vm/core/classes/known.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/object.h"

#define CALL_SITE "java/lang/invoke/CallSite"

/* The mark is the lowest bit of Field.folding and of CallSite.vmFolding. The others count the invalidations. */
enum { FOLDED = 1, ONE_CHANGE = 2, MOST_TARGET_CHANGES = 3 };

static bool set_mark(uint16_t *folding, uint32_t most_changes) {
    uint16_t seen = __atomic_load_n(folding, __ATOMIC_SEQ_CST);
    while (seen < most_changes * ONE_CHANGE && !(seen & FOLDED) &&
           !__atomic_compare_exchange_n(folding, &seen, seen | FOLDED, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    }
    return seen < most_changes * ONE_CHANGE;
}

static void invalidate_if_marked(Thread *t, uint16_t *folding, Dependency dependency) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (LIKELY(!(__atomic_load_n(folding, __ATOMIC_RELAXED) & FOLDED))) return;
    world_stop(t);
    if (*folding & FOLDED) {
        *folding += ONE_CHANGE - FOLDED;
        vm_hooks.invalidate_code(dependency, NULL);
    }
    world_resume(t);
}

bool class_has_true_finals(const Class *cls) {
    return cls->flags & (CLASS_HIDDEN | CLASS_RECORD) || GET(cls->name) == SYMBOL("java/lang/String");
}

bool field_is_constant(const Field *field) {
    const Class *owner = GET(field->owner);
    if (field->flags & FIELD_STABLE) return true;
    if (owner->flags & CLASS_TRUSTED && GET(owner->package) == SYMBOL("jdk/internal/reflect"))
        return field->access & ACC_FINAL || field->flags & FIELD_INJECTED;
    const bool describes_data =
        owner->flags & CLASS_TRUSTED && (GET(owner->package) == SYMBOL("jdk/internal/foreign/layout") ||
                                         GET(owner->package) == SYMBOL("jdk/incubator/vector"));
    return field->access & ACC_FINAL && (field->access & ACC_STATIC || class_has_true_finals(owner) ||
                                         GET(owner->package) == SYMBOL("java/lang/invoke") || describes_data);
}

static uint16_t *folding_of(const Field *field) { return (uint16_t *)&field->folding; }

bool field_fold(const Field *field) { return field_is_constant(field) && set_mark(folding_of(field), 1); }

void field_expose(Thread *t, const Field *field) {
    if (!field_is_constant(field)) return;
    if (field->folding < ONE_CHANGE) __atomic_fetch_or(folding_of(field), ONE_CHANGE, __ATOMIC_SEQ_CST);
    invalidate_if_marked(t, folding_of(field), dependency_on(ON_FIELD, field));
}

void field_note_write(Thread *t, const Field *field) {
    if (field_is_constant(field)) invalidate_if_marked(t, folding_of(field), dependency_on(ON_FIELD, field));
}

bool call_site_fold(Ref site) { return set_mark(&FIELD(uint16_t, site, CALL_SITE, "vmFolding"), MOST_TARGET_CHANGES); }

void call_site_set_target(Thread *t, Ref site, Ref target) {
    if (FIELD(Ref, site, CALL_SITE, "target") == target) return;
    __atomic_thread_fence(__ATOMIC_RELEASE);
    SET_REF_FIELD(site, CALL_SITE, "target", target);
    invalidate_if_marked(t, &FIELD(uint16_t, site, CALL_SITE, "vmFolding"), dependency_on_call_site(site));
}

void body_replace(Thread *t, MethodBody *body) {
    Method *method = body_method(body);
    world_stop(t);
    vm_hooks.invalidate_code(dependency_on(ON_BODY, method_body(method)), NULL);
    SET(method->body, body);
    world_resume(t);
}
