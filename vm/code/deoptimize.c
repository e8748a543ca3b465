/* Turning a compiled frame into one interpreted frame for each of its scopes, and running those to their end. */
#include "opcodes.h"
#include "vm/code/events.h"
#include "vm/code/frames.h"
#include "vm/code/virtual_objects.h"
#include "vm/interpreter/interpreter.h"

_Thread_local LoopEntry *current_loop_entry;

static size_t slots_needed(const Method *method) {
    return (size_t)method_body(method)->max_locals + method_body(method)->max_stack + 1;
}

static void reset(InterpretedFrame *frame, uint32_t bci, uint32_t depth) {
    frame->pc = frame->body->code + bci;
    frame->top = frame->locals + frame->body->max_locals + depth;
    frame->lock = 0;
    memset(frame->locals, 0, (size_t)(frame->top - frame->locals) * sizeof(Slot));
}

static void restore_values(const StubFrame *stub, Site site, InterpretedFrame *const *frames) {
    for (SiteValue value; site_next_value(&site, &value);) {
        if (value.level == STATE_OBJECT_LEVEL || is_virtual_reference(&value)) continue;
        InterpretedFrame *frame = frames[value.level];
        const uint64_t bits = frame_value(&stub->link, &value);
        if (value.slot == STATE_LOCK_SLOT) {
            frame->lock = (Ref)bits;
            continue;
        }
        frame->locals[value.slot - 1] = (uint32_t)bits | (value.width == WIDTH_REFERENCE ? SLOT_REF : 0);
        if (value.width == WIDTH_WIDE) frame->locals[value.slot] = bits >> 32;
    }
}

/* Innermost first. The last frame of on-stack replacement code is the one that it was entered from. */
static void rebuild(Site *site, InterpretedFrame **frames, InterpretedFrame *fresh, Slot *slots, Frame *caller) {
    uint32_t bci = site->bci, depth = site->depth;
    for (uint32_t index = site->scope, level = 0;; level++) {
        const InlinedScope *scope = &site->tables->scopes[index];
        Method *method = GET(scope->method);
        fresh[level] = (InterpretedFrame){
            .header = {caller, FRAME_INTERPRETED}, .method = method, .body = method_body(method), .locals = slots};
        slots += slots_needed(method);
        frames[level] = !index && site->tables->is_osr ? current_loop_entry->frame : &fresh[level];
        if (level) frames[level - 1]->header.caller = &frames[level]->header;
        reset(frames[level], bci, level || site->flags & SITE_HAS_VALUES ? depth : method_body(method)->max_stack);
        if (!index) return;
        bci = scope->caller_bci;
        depth = scope->caller_depth;
        index = scope->caller;
    }
}

/* Of those that hot code can catch by itself: a division's or an array's. */
static bool is_failed_check(const Site *site) {
    const Opcode op = method_body(GET(site->tables->scopes[site->scope].method))->code[site->bci];
    const bool has_check = (op >= OP_iaload && op <= OP_saload) || (op >= OP_iastore && op <= OP_sastore) ||
                           op == OP_idiv || op == OP_ldiv || op == OP_irem || op == OP_lrem;
    return has_check && (site->flags & (SITE_CATCHES | SITE_OUTDATED)) == SITE_CATCHES;
}

/* Making them may collect garbage, and no frame keeps the code alive any more. */
static void make_virtual_objects(Thread *t, const StubFrame *stub, const Site *site, InterpretedFrame *const *frames) {
    JitCode *code = code_map_find_jit(space_offset(stub->link.return_address) - 1);
    ASSERT(code, "stored code has virtual objects");
    __atomic_add_fetch(&code->readers, 1, __ATOMIC_RELAXED);
    virtual_objects_make(t, &stub->link, site, frames);
    __atomic_sub_fetch(&code->readers, 1, __ATOMIC_RELAXED);
}

bool deoptimize(Thread *t, StubFrame *stub) {
    Site site = frame_site(&stub->link);
    const CodeTables *tables = site.tables;
    const bool is_osr = tables->is_osr; /* The code and its tables may be freed once the interpreter runs. */
    Method *root = GET(tables->scopes[0].method);
    size_t count = 1, slot_count = slots_needed(root);
    for (uint32_t index = site.scope; index; index = tables->scopes[index].caller, count++)
        slot_count += slots_needed(GET(tables->scopes[index].method));
    InterpretedFrame fresh[count], *frames[count];
    Slot slots[slot_count];
    CompiledRun callers = {{t->top_frame, FRAME_COMPILED}, stub->link.caller};
    rebuild(&site, frames, fresh, slots, &callers.header);
    restore_values(stub, site, frames);
    const CodeRange *code = code_map_find(space_offset(stub->link.return_address) - 1);
    if (site.flags & SITE_OUTDATED) code_events.trapped(t, code, &site);
    if (t->exception || is_failed_check(&site)) code_events.threw(t, code, &site);

    Value result = {0};
    t->top_frame = &frames[0]->header;
    if (tables->has_virtual_objects) make_virtual_objects(t, stub, &site, frames);
    for (size_t level = 0; level < count - is_osr; level++)
        if (interpreter_resume(t, frames[level], &result) && level + 1 < count)
            interpreter_finish_invoke(frames[level + 1], frames[level]->method->return_type, result);
    t->top_frame = callers.header.caller;

    if (is_osr) {
        current_loop_entry->is_resumed = true;
        return true;
    }
    stub->first = value_extended(root->return_type, result);
    return !t->exception;
}
