/* Linking (JVMS 5.4) and initialization (JVMS 5.5). Unless it is withdrawn while frozen, a class's status only rises:
 *
 *     FROZEN -> LOADED -> LINKED -> INITIALIZING -> INITIALIZED or ERRONEOUS
 *
 * Linking has no effect that Java could see twice, so racing threads may each do it. Initialization must run once. The
 * specification has a lock for each class; here the thread that swaps LINKED for INITIALIZING has won, and notes its
 * id. It sets constant statics, initializes the superclass and the interfaces with default methods, and runs <clinit>,
 * with no lock held. If it comes back to the class meanwhile it goes on at once, and sees the statics as they are. Any
 * other thread waits for the outcome, so initializers that need each other can deadlock, as the specification has it.
 *
 * The last status is a release store, and the barrier before each use of a class an acquire load, so whoever passes the
 * barrier sees all that <clinit> wrote. A failure is final: later uses throw NoClassDefFoundError. */
#include "vm/core/classes/initialize.h"
#include "base/float_mode.h"
#include "base/lock.h"
#include "guard.h"
#include "vm/classfile/names.h"
#include "vm/classfile/verifier/verifier.h"
#include "vm/core/agent_events.h"
#include "vm/core/classes/constraints.h"
#include "vm/core/classes/load.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/roots.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/exception.h"

/* Threads seldom wait for each other's initializers, so one lock and condition serve all classes. */
static MUTEX(RANK_CLASSES) status_lock;
static pthread_cond_t status_changed = PTHREAD_COND_INITIALIZER;

static bool advance(Class *cls, ClassStatus from, ClassStatus to) {
    return __atomic_compare_exchange_n(&class_state(cls)->status, &from, to, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

/* HotSpot does not verify the boot class path, so its classes may name others that only the verifier would miss. */
static bool forgive_missing_class(Thread *t, const Class *cls) {
    if (GET(cls->loader) == loader_boot() && exception_is(t, "java/lang/NoClassDefFoundError")) t->exception = 0;
    return !t->exception;
}

typedef struct {
    Thread *thread;
    Class *verified;
} Verification;

static const Class *load_for_verification(void *context, const Symbol *name) {
    const Verification *asking = context;
    const Class *cls = class_load(asking->thread, GET(asking->verified->loader), name);
    /* A snapshot keeps the result only together with what it rests on. */
    if (cls) guard_add(asking->verified, (Guard){.expected.offset = space_offset(cls), .kind = GUARD_VERIFICATION});
    return cls;
}

static bool verify_class(Thread *t, Class *cls) {
    Error error;
    char *report;
    const bool ok = verify_methods(cls, load_for_verification, &(Verification){t, cls}, &error, &report);
    if (!ok && error.kind != ERR_NONE)
        throw_new(t, error.kind == ERR_VERIFY ? "java/lang/VerifyError" : EXC_CLASS_FORMAT, "%s", report);
    free(report);
    return ok;
}

bool class_verify(Thread *t, Class *cls) {
    bool is_verified = cls->flags & (CLASS_TRUSTED | CLASS_VM_MADE | CLASS_MAGIC);
    if (!is_verified && cls->flags & CLASS_VERIFIED && !guard_confirm_verification(t, cls, &is_verified)) return false;
    if (is_verified) return true;
    if (!verify_class(t, cls)) return forgive_missing_class(t, cls);
    __atomic_fetch_or(&cls->flags, CLASS_VERIFIED, __ATOMIC_RELAXED);
    return true;
}

/* A class whose ClassPrepare event is under way. No other thread may initialize it meanwhile, as a debugger has yet to
 * set its breakpoints. */
typedef struct Preparation {
    const Class *cls;
    const Thread *thread;
    struct Preparation *next;
} Preparation;
static Preparation *preparations;

static void prepare_for_agents(Thread *t, Class *cls) {
    mutex_lock(&status_lock);
    Preparation own = {cls, t, preparations}, **link = &preparations;
    __atomic_store_n(link, &own, __ATOMIC_RELAXED);
    mutex_unlock(&status_lock);
    if (advance(cls, CLASS_LOADED, CLASS_LINKED)) vm_hooks.agents.post_class_event(t, EVENT_CLASS_PREPARE, cls);
    mutex_lock(&status_lock);
    while (*link != &own) link = &(*link)->next;
    __atomic_store_n(link, own.next, __ATOMIC_RELAXED);
    mutex_unlock(&status_lock);
    pthread_cond_broadcast(&status_changed);
}

static bool is_prepared_by_other(const Thread *t, const Class *cls) {
    for (const Preparation *other = preparations; other; other = other->next)
        if (other->cls == cls && other->thread != t) return true;
    return false;
}

static bool is_initializing(__attribute__((unused)) const Thread *t, const Class *cls) {
    return class_status(cls) == CLASS_INITIALIZING;
}

static void wait_while(Thread *t, const Class *cls, bool (*must_wait)(const Thread *t, const Class *cls)) {
    thread_block(t);
    mutex_lock(&status_lock);
    while (must_wait(t, cls)) mutex_wait(&status_lock, &status_changed);
    mutex_unlock(&status_lock);
    thread_unblock(t);
}

/* Layout is done at definition, so only verification and loader constraints are left. Racing threads may both verify.
 */
bool class_link(Thread *t, Class *cls) {
    if (class_status(cls) >= CLASS_LINKED) return true;
    if (!thread_poll(t) || !class_thaw(t, cls) || (cls->super.offset && !class_link(t, GET(cls->super)))) return false;
    for (int i = 0; i < cls->interface_count; i++)
        if (!class_link(t, class_interface(cls, i))) return false;
    if (!class_verify(t, cls) || !constraints_impose_on_overrides(t, cls)) return false;
    if (agents_want(EVENT_CLASS_PREPARE))
        prepare_for_agents(t, cls);
    else
        advance(cls, CLASS_LOADED, CLASS_LINKED);
    return true;
}

static void finish(Class *cls, ClassStatus status) {
    __atomic_store_n(&class_state(cls)->init_thread, 0, __ATOMIC_RELAXED);
    mutex_lock(&status_lock);
    __atomic_store_n(&class_state(cls)->status, status, __ATOMIC_RELEASE);
    mutex_unlock(&status_lock);
    pthread_cond_broadcast(&status_changed);
}

static bool set_constant_values(Thread *t, Class *cls) {
    if (!(cls->flags & CLASS_HAS_CONSTANT_VALUES)) return true;
    for (int i = 0; i < cls->field_count; i++) {
        const Field *field = &GET(cls->fields)[i];
        Value value;
        if (!field->constant_value) continue;
        if (!resolve_constant(t, cls, field->constant_value, &value)) return false;
        value_store(field_static_address(field), field->type, value);
    }
    return true;
}

static bool has_interface_to_initialize(const Class *cls) {
    for (int i = 0; i < cls->itable_count; i++) {
        const Class *interface = GET(GET(cls->itable)[i].interface);
        if (interface->flags & CLASS_HAS_DEFAULTS && class_status(interface) != CLASS_INITIALIZED) return true;
    }
    return false;
}

/* JVMS 5.5, step 7: superinterfaces before their subinterfaces, and only those with default methods. The first
 * test keeps it from following every path through a lattice of interfaces. */
static bool initialize_interfaces(Thread *t, const Class *cls) {
    if (!has_interface_to_initialize(cls)) return true;
    for (int i = 0; i < cls->interface_count; i++) {
        Class *interface = class_interface(cls, i);
        if (!initialize_interfaces(t, interface)) return false;
        if (interface->flags & CLASS_HAS_DEFAULTS && !class_initialize(t, interface)) return false;
    }
    return true;
}

static bool initialize_supertypes(Thread *t, const Class *cls) {
    if (class_is_interface(cls) || !cls->super.offset) return true;
    /* A failure here is for good. A short chain fits in the stack's reserve, so an exception class that is first needed
     * during a stack overflow stays usable. */
    enum { SHORT_CHAIN = 64 };
    if (cls->depth > SHORT_CHAIN && !thread_poll(t)) return false;
    return class_initialize(t, GET(cls->super)) && initialize_interfaces(t, cls);
}

/* The cause for later NoClassDefFoundErrors. It describes the failure without keeping its objects alive. */
static Ref describe_failure(Thread *t, Ref failure) {
    const Ref message = FIELD(Ref, failure, "java/lang/Throwable", "detailMessage");
    const Ref name = t->object ? FIELD(Ref, t->object, "java/lang/Thread", "name") : 0;
    char *message_text = message ? string_to_utf8(message) : NULL, *thread_name = name ? string_to_utf8(name) : NULL;
    throw_new(t, "java/lang/ExceptionInInitializerError", "Exception %s%s%s [in thread \"%s\"]",
              CLASS_JAVA_NAME(object_class(failure)), message ? ": " : "", message ? message_text : "",
              name ? thread_name : "main");
    free(message_text);
    free(thread_name);
    const bool made = exception_is(t, "java/lang/ExceptionInInitializerError");
    const Ref error = exception_take(t);
    if (!made) return 0;
    SET_REF_FIELD(error, "java/lang/Throwable", "backtrace", FIELD(Ref, failure, "java/lang/Throwable", "backtrace"));
    FIELD(int32_t, error, "java/lang/Throwable", "depth") = FIELD(int32_t, failure, "java/lang/Throwable", "depth");
    return error;
}

static bool fail(Thread *t, Class *cls) {
    const bool is_error = exception_is(t, "java/lang/Error");
    const bool is_exhaustion = exception_is(t, "java/lang/VirtualMachineError");
    const Ref failure = exception_take(t), description = describe_failure(t, failure);
    /* With no heap or stack left to describe it, such an error stands for itself. */
    ref_store(&class_state(cls)->init_error, description || !is_exhaustion ? description : failure);
    finish(cls, CLASS_ERRONEOUS);
    const Ref thrown =
        is_error
            ? failure
            : call_new(t,
                       KNOWN_METHOD(t, "java/lang/ExceptionInInitializerError", "<init>", "(Ljava/lang/Throwable;)V"),
                       ARGS({.ref = failure}));
    if (thrown) t->exception = thrown;
    return false;
}

static bool run_initializer(Thread *t, Class *cls) {
    __atomic_store_n(&class_state(cls)->init_thread, t->id, __ATOMIC_RELAXED);
    const RootScope scope = scope_open(t);
    Value ignored;
    const FloatMode float_mode = float_mode_enter_java();
    const bool initialized = set_constant_values(t, cls) && initialize_supertypes(t, cls) &&
                             (!cls->initializer.offset || call_pinned(t, GET(cls->initializer), &ignored, &ignored));
    float_mode_set(float_mode); /* A native method that it called may have changed that. */
    if (initialized)
        finish(cls, CLASS_INITIALIZED);
    else
        fail(t, cls);
    scope_close(t, scope);
    return initialized;
}

/* The library would make a class for each thread and each attempt, so nobody waits for this one, and it never fails for
 * good. */
static bool initialize_vm_made(Thread *t, Class *cls) {
    if (!initialize_interfaces(t, cls)) return vm_hooks.refuse_made_class(t);
    if (!vm_hooks.prepare_made_class(t, cls)) return false;
    advance(cls, CLASS_LINKED, CLASS_INITIALIZED);
    return true;
}

bool class_initialize_slow(Thread *t, Class *cls) {
    if (!class_link(t, cls)) return false;
    if (UNLIKELY(__atomic_load_n(&preparations, __ATOMIC_RELAXED))) wait_while(t, cls, is_prepared_by_other);
    if (cls->flags & CLASS_VM_MADE) return initialize_vm_made(t, cls);
    const ClassState *state = class_state(cls);
    if (__atomic_load_n(&state->init_thread, __ATOMIC_RELAXED) == t->id) return true;
    if (advance(cls, CLASS_LINKED, CLASS_INITIALIZING)) return run_initializer(t, cls);
    if (class_status(cls) == CLASS_INITIALIZING) wait_while(t, cls, is_initializing);
    if (class_status(cls) == CLASS_INITIALIZED) return true;
    t->exception = state->init_error;
    return throw_caused(t, EXC_NO_CLASS_DEF, "Could not initialize class %s", CLASS_JAVA_NAME(cls));
}
