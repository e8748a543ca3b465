/* What compiled code takes for granted without a test. Whoever changes such a thing first has the code that depends on
 * it invalidated, through vm_hooks.invalidate_code. See docs/internals/deoptimization.md. */
#pragma once
#include "ram_class.h"

typedef enum {
    ON_BODY,      /* A MethodBody that was compiled, inlined or replaced by an intrinsic is its method's current one. */
    ON_CLASS,     /* A frozen Class that the code links to has not been withdrawn. */
    ON_FIELD,     /* A Field whose value was folded has not been exposed to writes. JIT code only. */
    ON_CALL_SITE, /* A CallSite object has the target that was folded. JIT code only. */
} DependencyKind;

/* The subject's offset, with the kind in its two low bits. A CallSite's reference loses its top bits instead, which can
 * only make too much code invalid. */
typedef struct {
    uint32_t bits;
} Dependency;
enum { DEPENDENCY_KIND_BITS = 2, DEPENDENCY_KIND_MASK = (1 << DEPENDENCY_KIND_BITS) - 1 };

static inline Dependency dependency_on(DependencyKind kind, const void *subject) {
    ASSERT(!(space_offset(subject) & DEPENDENCY_KIND_MASK), "the subject of a dependency is not aligned");
    return (Dependency){space_offset(subject) | kind};
}
static inline Dependency dependency_on_call_site(Ref site) {
    return (Dependency){site << DEPENDENCY_KIND_BITS | ON_CALL_SITE};
}
/* That no agent asks to hear of the objects which the VM makes. It passes for a null CallSite's. JIT code only. */
static inline Dependency dependency_on_unannounced_objects(void) { return dependency_on_call_site(0); }
static inline DependencyKind dependency_kind(Dependency dependency) { return dependency.bits & DEPENDENCY_KIND_MASK; }
/* Not for a CallSite. */
static inline void *dependency_subject(Dependency dependency) {
    return space_at(dependency.bits & ~(uint32_t)DEPENDENCY_KIND_MASK);
}

/* Picks out the dependencies that no longer hold, for a change that breaks many of one kind. */
typedef bool DependencyTest(Dependency dependency);
static inline bool dependency_any(__attribute__((unused)) Dependency dependency) { return true; }

/* The rest are the two sides of each subject that can change while the program runs. The compiler calls a function that
 * ends in `fold` before it reads the subject, and if that gives true, records the dependency. The others may stop the
 * world, and so let another thread collect garbage. */

/* Whether only its constructors set its final fields: it is a record, a hidden class or String. */
bool class_has_true_finals(const Class *cls);
/* Whether compiled code may take a field's value for a constant: a static final, a final of such a class or of one of a
 * few of the library's packages, or a @Stable field. Java cannot change those, but Unsafe, JNI and old class files can.
 */
bool field_is_constant(const Field *field);
/* False also if it has been exposed. */
bool field_fold(const Field *field);
/* For a field that is about to be written behind the VM's back, at any time from now on. It is never folded again. */
void field_expose(Thread *t, const Field *field);
/* Follows each write by the VM to a field that may be final. */
void field_note_write(Thread *t, const Field *field);

/* False if the CallSite has often changed under compiled code. */
bool call_site_fold(Ref site);
void call_site_set_target(Thread *t, Ref site, Ref target);

/* Makes `body` the current one of its method. Frames that run the old one keep to it, in the interpreter. */
void body_replace(Thread *t, MethodBody *body);
