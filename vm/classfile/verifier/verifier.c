/* Takes each method of a class through one of the two verifiers. */
#include "vm/classfile/verifier/internal.h"

static bool verify_method(Verifier *v, const Method *method) {
    v->method = method;
    v->body = method_body(method);
    v->saved_words = v->depth_before = 0;
    v->insn = insn_at(v->body->code, 0);
    v->marks = arena_allocate(&v->arena, v->body->code_length + 1u);
    v->saved = arena_allocate(&v->arena, v->body->code_length * sizeof(TypeFrame *));
    type_frame_enter_method(v);
    const bool ok = mark_instructions(v) && (v->infers ? infer_types(v) : check_types(v));
    arena_release(&v->arena);
    return ok;
}

static bool verify_each_method(Verifier *v, bool infers) {
    v->infers = infers;
    for (int i = 0; i < v->cls->method_count; i++) {
        const Method *method = &GET(v->cls->methods)[i];
        if (method->kind == METHOD_BYTECODE && !verify_method(v, method)) return false;
    }
    return true;
}

/* No descriptor can name a hidden class, so its type gets a name that is not legal. */
static VType type_of_this(SymbolHolder *holder, const Class *cls) {
    if (!(cls->flags & CLASS_HIDDEN)) return vtype_named(GET(cls->name));
    char *name = memory_format("%.1000s.hidden", class_name(cls));
    const VType type = vtype_named(symbol_of_for(holder, name));
    free(name);
    return type;
}

static bool run(Verifier *v) {
    const Class *cls = v->cls;
    v->this_type = type_of_this(&v->symbols, cls);
    v->signatures = arena_allocate(&v->class_arena, cls->pool_count * sizeof(Signature *));
    bool ok = verify_each_method(v, cls->major_version < JAVA_6);
    if (!ok && cls->major_version == JAVA_6 && !v->class_is_missing && !v->stack_map_is_malformed) /* JVMS 4.10 */
        ok = verify_each_method(v, true);
    arena_release(&v->class_arena);
    symbol_release(&v->symbols);
    if (v->class_is_missing) return error_set(v->error, ERR_NONE, "a class that %s names is missing", class_name(cls));
    return ok;
}

bool verify_methods(const Class *cls, ClassFinder *find, void *context, Error *error, char **report) {
    Verifier v = {.cls = cls, .find = find, .context = context, .error = error};
    const bool ok = run(&v);
    *report = v.message;
    return ok;
}
