#include "snapshot/write/call_graph.h"
#include "hierarchy.h"
#include "profile.h"
#include "questions.h"
#include "snapshot/file/format.h"
#include <search.h>

typedef struct {
    const Class *named; /* NULL for a call that selects nothing. */
    Method *resolved;
    CallTargets targets;
} Call;

static const ClassVec *all_classes;
static ClassVec *subtypes; /* Of each class, those that can have instances. */
static void *calls;

static bool may_have_run(const Method *method) {
    return method->kind != METHOD_ABSTRACT &&
           (method->kind != METHOD_BYTECODE || method->flags & METHOD_HAS_INTRINSIC ||
            profile_find(method_body(method)));
}

static bool was_constructed(const Class *cls) {
    for (int i = 0; i < cls->method_count; i++)
        if (GET(GET(cls->methods)[i].name) == SYMBOL("<init>") && may_have_run(&GET(cls->methods)[i])) return true;
    return false;
}

static void add_target(MethodVec *methods, Method *target) {
    for (size_t i = 0; i < methods->count; i++)
        if (methods->items[i] == target) return;
    VEC_PUSH(methods, target);
}

/* The VM makes some objects without a constructor, and then only the class's own methods show it. */
static CallTargets select_targets(const Class *named, Method *resolved) {
    CallTargets targets = {0};
    size_t receiver_count = 0;
    const ClassVec *candidates = SIDE_TABLE_AT(subtypes, named);
    for (size_t i = 0; i < candidates->count && targets.methods.count < MANY_TARGETS; i++) {
        Class *cls = candidates->items[i];
        Method *selected = method_select(cls, resolved);
        if (!selected || !may_have_run(selected) || (GET(selected->owner) != cls && !was_constructed(cls))) continue;
        add_target(&targets.methods, selected);
        targets.receiver = receiver_count++ ? NULL : cls;
    }
    return targets;
}

static int compare_calls(const void *a, const void *b) { return memcmp(a, b, offsetof(Call, targets)); }

const CallTargets *call_graph_targets(const Method *caller, const Insn *invoke) {
    Call key = {.resolved = resolve_invoke_quietly(method_body(caller), invoke->code + invoke->bci)};
    const Class *from = GET(caller->owner);
    if (key.resolved && key.resolved->slot != METHOD_NO_SLOT &&
        (invoke->op == OP_invokevirtual || invoke->op == OP_invokeinterface)) {
        key.named = pool_linked_class(from, pool_entry(from, insn_pool_index(invoke))->first);
        if (!key.named || class_is_array(key.named)) key.named = GET(key.resolved->owner);
    }
    Call **found = tfind(&key, &calls, compare_calls);
    if (found) return &(*found)->targets;
    if (key.named)
        key.targets = select_targets(key.named, key.resolved);
    else if (key.resolved && may_have_run(key.resolved))
        VEC_PUSH(&key.targets.methods, key.resolved);
    Call *call = memcpy(memory_allocate(sizeof key), &key, sizeof key);
    tsearch(call, &calls, compare_calls);
    return &call->targets;
}

static void list_under_supertypes(Class *cls) {
    for (const Class *super = cls; super; super = GET(super->super)) VEC_PUSH(SIDE_TABLE_AT(subtypes, super), cls);
    for (int i = 0; i < cls->itable_count; i++)
        VEC_PUSH(SIDE_TABLE_AT(subtypes, GET(GET(cls->itable)[i].interface)), cls);
}

void call_graph_begin(const ClassVec *classes) {
    all_classes = classes;
    subtypes = SIDE_TABLE_NEW(Class, ClassVec);
    for (size_t i = 0; i < classes->count; i++)
        if (!(classes->items[i]->access & ACC_ABSTRACT)) list_under_supertypes(classes->items[i]);
}

static void free_call(void *call) {
    free(((Call *)call)->targets.methods.items);
    free(call);
}

void call_graph_end(void) {
    tdestroy(calls, free_call);
    calls = NULL;
    for (size_t i = 0; i < all_classes->count; i++) {
        ClassVec *list = SIDE_TABLE_AT(subtypes, all_classes->items[i]);
        free(list->items);
        *list = (ClassVec){0}; /* The analyzer cannot tell that no class comes twice. */
    }
    free(subtypes);
}
