/* The verifier runs each method on types in place of values, and so proves that no instruction can meet an operand of
 * the wrong type, overrun its stack or use an object before its constructor. There are two algorithms, which differ
 * only in what happens where paths meet: type checking (type_check.c) compares with a frame that the class file
 * declares, and type inference (inference.c), for older files, merges. That step is their FlowFunction. What an
 * instruction does to a frame (effects.c, members.c) and where control can go from it (below) they share. */
#include "vm/classfile/verifier/internal.h"

/* Where control can go from an instruction, other than to the next one. */

static bool refuse_target(Verifier *v, uint32_t target, const char *inferred) {
    return VERIFY_FAIL(v, verifier_text(v, "Expecting a stackmap frame at branch target %d", (int)target),
                       .inferred = inferred, .reason = "Expected stackmap frame at this location.");
}

/* A target that type checking can use has a stack map frame. */
static bool flow_to(Verifier *v, FlowFunction *flow, uint32_t target, const char *inferred) {
    if (!verifier_is_instruction(v, target) || (!v->infers && !v->saved[target]))
        return refuse_target(v, target, inferred);
    return flow(v, target, &v->frame);
}

bool flow_to_targets(Verifier *v, FlowFunction *flow) {
    const Insn *insn = &v->insn;
    if (op_info[insn->op].flags & OPF_BRANCH)
        return flow_to(v, flow, insn_target(insn), "Illegal target of jump or branch");
    if (op_info[insn->op].format != FMT_SWITCH) return true;
    if (!flow_to(v, flow, insn_default_target(insn), "Illegal default target in switch")) return false;
    for (uint32_t i = 0, count = insn_case_count(insn); i < count; i++)
        if (!flow_to(v, flow, insn_case_target(insn, i), "Illegal branch in tableswitch")) return false;
    return true;
}

/* A handler that covers the instruction before has seen these locals already, unless they changed. */
bool flow_to_handlers(Verifier *v, FlowFunction *flow) {
    const uint32_t bci = v->insn.bci;
    const ExceptionHandler *handlers = GET(v->body->handlers);
    for (int i = 0; i < v->body->handler_count; i++) {
        const ExceptionHandler *entry = &handlers[i];
        if (v->locals_changed ? bci < entry->start || bci >= entry->end : bci != entry->start) continue;
        if (!v->body->max_stack) return type_frame_refuse_overflow(v);
        if (!v->infers && !v->saved[entry->handler]) return refuse_target(v, entry->handler, NULL);
        VType exception = entry->catch_type ? vtype_of_class(v, entry->catch_type) : VT_THROWABLE;
        TypeFrame frame = v->frame;
        frame.stack = &exception;
        frame.depth = 1;
        if (!flow(v, entry->handler, &frame)) return false;
    }
    v->locals_changed = false;
    return true;
}

/* A constructor that throws leaves its object in no known state, so a handler must suit the locals before and after
 * the call, and may not count on `this` being initialized. */
static bool flow_after_constructor(Verifier *v, FlowFunction *flow, bool this_was_uninitialized) {
    const bool this_is_uninitialized = v->frame.this_is_uninitialized;
    v->frame.this_is_uninitialized = this_was_uninitialized;
    const bool ok = flow_to_handlers(v, flow);
    v->frame.this_is_uninitialized = this_is_uninitialized;
    return ok;
}

bool flow_through_instruction(Verifier *v, FlowFunction *flow) {
    const bool this_was_uninitialized = v->frame.this_is_uninitialized;
    if (!flow_to_handlers(v, flow) || !apply_instruction(v)) return false;
    if (v->insn.op == OP_invokespecial && v->locals_changed)
        return flow_after_constructor(v, flow, this_was_uninitialized);
    return flow_to_targets(v, flow);
}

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
        const Method *method = &class_own_methods(v->cls)[i];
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
