/* A method whose new body is interchangeable with its old one keeps that, and with it its links, profile and code.
 * Instrumenting one method of a class thus costs only the code that has compiled or inlined that method. */
#include "vm/core/classes/redefine.h"
#include "frozen.h"
#include "hierarchy.h"
#include "opcodes.h"
#include "options.h"
#include "vm/classfile/likeness.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/failures.h"
#include "vm/core/classes/known.h"
#include "vm/core/classes/unload.h"
#include "vm/core/classes/version.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/object.h"
#include "vm/core/threads/exception.h"
#include "vm/core/threads/native.h"
#include <stdio.h>

enum { INTRINSIC_FLAGS = METHOD_SUBSTITUTED | METHOD_HAS_INTRINSIC };

typedef struct {
    Method *method;
    const Method *next; /* Its record in the new version; NULL if that lacks it. */
} Change;
typedef VEC(Change) Changes;

/* A new version tries again to link what has failed. */
static bool has_failed_constant(const Class *cls) {
    for (uint16_t i = 1; i < cls->pool_count; i++) {
        const PoolEntry *entry = pool_entry(cls, i);
        const PoolTag tag = pool_tag(cls, i);
        if (tag == POOL_CLASS && !entry->cls.offset && failure_repeat(NULL, entry)) return true;
        if (tag != POOL_STRING && pool_tag_is_heap_constant(tag) && failure_repeat(NULL, GET(entry->constant)))
            return true;
    }
    return false;
}

static void list_changes(const Class *version, Changes *changes) {
    const Class *cls = class_identity(version), *examined = NULL;
    bool has_failures = false;
    for (uint32_t i = 0; i < class_method_count(cls); i++) {
        Method *method = class_method_at(cls, i);
        const Method *next = i < version->method_count ? &GET(version->methods)[i] : NULL;
        if (next && next->flags & METHOD_DELETED) next = NULL;
        bool stays = method->flags & METHOD_DELETED ? !next : next && next->kind == method->kind;
        if (stays && next && method->kind == METHOD_BYTECODE) {
            const MethodBody *body = method_body(method);
            if (examined != body_pool(body)) has_failures = has_failed_constant(examined = body_pool(body));
            stays = !has_failures && bodies_compare(body, method_body(next)) == BODIES_INTERCHANGEABLE;
        }
        if (!stays) VEC_PUSH(changes, (Change){method, next});
    }
}

static VEC(const MethodBody *) outgoing; /* Sorted. The stop guards it. */

static bool is_on_outgoing_body(Dependency dependency) {
    const MethodBody *body = dependency_subject(dependency);
    return bsearch(&body, outgoing.items, outgoing.count, sizeof body, compare_pointers);
}
/* Code does not record that it has expanded a native method. */
static void invalidate_for(const Changes *changes) {
    bool has_expansion = false;
    outgoing.count = 0;
    for (size_t i = 0; i < changes->count; i++) {
        const Method *method = changes->items[i].method;
        if (method->kind == METHOD_BYTECODE) VEC_PUSH(&outgoing, method_body(method));
        has_expansion |= method->kind == METHOD_NATIVE && method->flags & METHOD_SUBSTITUTED;
    }
    if (!outgoing.count && !has_expansion) return;
    if (outgoing.count) qsort(outgoing.items, outgoing.count, sizeof *outgoing.items, compare_pointers);
    vm_hooks.invalidate_code((Dependency){ON_BODY}, has_expansion ? dependency_any : is_on_outgoing_body);
}

static bool throw_deleted(Thread *t, __attribute__((unused)) const Value *args, __attribute__((unused)) Value *result) {
    return throw_new(t, EXC_NO_SUCH_METHOD, "'%s'", METHOD_JAVA_NAME(((const NativeFrame *)t->top_frame)->method));
}

/* Frames and old code of the method still ask for its present body, to find its profile. So it gets one that is never
 * run. */
static void make_native(Method *method) {
    Loader *keeper = method_keeper(method);
    MethodState *states = loader_allocate_state(keeper, 2 * sizeof *states);
    method->kind = METHOD_NATIVE;
    SET(method->state, &states[0]);
    if (!method->body.offset) return;
    MethodBody *body = loader_allocate(keeper, sizeof *body + 1);
    *body = (MethodBody){.method.offset = space_offset(method), .pool = method->owner, .code_length = 1};
    body->code[0] = OP_athrow;
    SET(body->state, &states[1]);
    SET(method->body, body);
}

static void apply(Change change, StoredCodeTest *is_valid) {
    Method *method = change.method;
    const Method *next = change.next;
    ASSERT(method->entry == ENTRY_RUNTIME, "%s keeps the code of its old body", GET(method->name)->text);
    if (method->kind == METHOD_NATIVE) method->flags &= (uint16_t)~INTRINSIC_FLAGS;
    method->flags = (method->flags & ~METHOD_DELETED) | METHOD_REDEFINED | (next ? 0 : METHOD_DELETED);
    if (next) method->access = next->access;
    if (next && next->kind == METHOD_BYTECODE) {
        method->kind = METHOD_BYTECODE;
        method->body = next->body;
        if (next->entry != ENTRY_RUNTIME && is_valid(next->entry)) method->entry = next->entry;
        return;
    }
    make_native(method);
    if (!next) binding_create(method)->vm_function = throw_deleted;
}

static void make_current(Class *version) {
    const Class *cls = class_identity(version);
    ClassState *state = class_state(version);
    state->mirror = class_mirror(cls);
    state->status = CLASS_INITIALIZED;
    unload_track_class(version);
    SET(GET(cls->history)->current, version);
    if (!vm_options.verbose_class) return;
    printf("[class,redefine] %s source: %s\n", CLASS_JAVA_NAME(cls), class_is_stored(version) ? "snapshot" : "agent");
    fflush(stdout);
}

static void count_redefinition(const Class *cls) {
    FIELD(int32_t, class_mirror(cls), "java/lang/Class", "classRedefinedCount")++;
}

/* Reflection keeps what it has read of a class and its superclasses until this count changes. */
static void count_in_subclasses(uint32_t batch) {
    for (const Loader *loader = loader_boot(); loader; loader = loader->next) {
        ClassSegmentIter classes = class_segment_iter(loader);
        for (const Class *cls; (cls = class_segment_next(&classes));)
            for (const Class *super = GET(cls->super); super && !class_is_array(cls); super = GET(super->super))
                if (super->history.offset && GET(super->history)->batch == batch) count_redefinition(cls);
    }
}

void redefine_classes(Class *const *versions, size_t count, StoredCodeTest *is_valid) {
    ASSERT_WORLD_STOPPED();
    static uint32_t batch;
    batch++;
    Changes changes = {0};
    bool may_have_subclasses = false;
    for (size_t i = count; i--;) {
        const Class *cls = class_identity(versions[i]);
        count_redefinition(cls);
        if (GET(cls->history)->batch == batch) continue;
        GET(cls->history)->batch = batch;
        may_have_subclasses |= !(cls->access & (ACC_FINAL | ACC_INTERFACE));
        make_current(versions[i]);
        list_changes(versions[i], &changes);
    }
    invalidate_for(&changes);
    for (size_t i = 0; i < changes.count; i++) apply(changes.items[i], is_valid);
    free(changes.items);
    if (may_have_subclasses) count_in_subclasses(batch);
}

void redefine_use_intrinsic(Method *method, bool uses) {
    ASSERT_WORLD_STOPPED();
    if (uses == !!(method->flags & METHOD_SUBSTITUTED)) return;
    const Method *first = &class_history(GET(method->owner))->first[method_number(method)];
    method->flags = (method->flags & ~INTRINSIC_FLAGS) | (uses ? first->flags & INTRINSIC_FLAGS : 0);
    if (!uses) vm_hooks.invalidate_code(dependency_on(ON_BODY, method_body(method)), NULL);
}
