/* Deoptimization: turning a compiled frame into one interpreted frame for each of its scopes, and running those.
 *
 * It happens only to a thread's newest frame, and only on that thread. There are three ways to get here, each with a
 * stub's frame whose link returns to a site: the code has trapped, an exception has reached a site with handlers, or
 * control has returned through a marked link (frames.h), with the result of the call in the stub's first operand.
 *
 * The compiled frame is not replaced. It stays where it is, dead and unseen by stack walks, while the interpreted
 * frames are built in this function's own frame, above it. They run to their end, innermost first, each giving its
 * result to the next. The stub then returns the last result on behalf of the compiled frame. So nothing on the
 * machine's stack moves, and no frame needs room for a larger one. On-stack replacement code differs only in its
 * outermost scope, which is written back to the interpreted frame that the code was entered from, and carries on there.
 *
 * Objects that escape analysis removed are made last, when all other values are in frames that the collector scans. */
#include "bytecode.h"
#include "vm/classfile/flow.h"
#include "vm/code/events.h"
#include "vm/code/frames.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/monitor.h"
#include "vm/interpreter/interpreter.h"

static size_t slots_needed(const InlinedScope *scope) {
    return (size_t)GET(scope->body)->max_locals + GET(scope->body)->max_stack + 1;
}

static void reset(InterpretedFrame *frame, uint32_t bci, uint32_t depth) {
    frame->pc = frame->body->code + bci;
    frame->top = frame->locals + frame->body->max_locals + depth;
    frame->lock = 0;
    frame->has_notes = frame->has_lost_locals = frame->cannot_go_on = false;
    memset(frame->locals, 0, (size_t)(frame->top - frame->locals) * sizeof(Slot));
}

static bool has_loop_entry(const Thread *t, const Site *site) { return site->tables->is_osr && t->loop_entry; }

/* Innermost first. The last frame of on-stack replacement code is the one that it was entered from. */
static void build_frames(const Thread *t, const Site *site, InterpretedFrame **frames, InterpretedFrame *fresh,
                         Slot *slots, Frame *caller) {
    uint32_t bci = site->bci, depth = site->depth;
    for (uint32_t index = site->scope, level = 0;; level++) {
        const InlinedScope *scope = &site->tables->scopes[index];
        MethodBody *body = GET(scope->body);
        fresh[level] = (InterpretedFrame){
            .header = {caller, FRAME_INTERPRETED}, .method = GET(scope->method), .body = body, .locals = slots};
        slots += slots_needed(scope);
        frames[level] = !index && has_loop_entry(t, site) ? t->loop_entry->frame : &fresh[level];
        if (level) frames[level - 1]->header.caller = &frames[level]->header;
        reset(frames[level], bci, level || site->flags & SITE_HAS_STATE ? depth : body->max_stack);
        if (!index) return;
        bci = scope->caller_bci;
        depth = scope->caller_depth;
        index = scope->caller;
    }
}

/* Gives the slot after the value. */
static Slot *put_value(Slot *slot, ValueWidth width, uint64_t bits) {
    *slot++ = (uint32_t)bits | (width == WIDTH_REFERENCE ? SLOT_REF : 0);
    if (width == WIDTH_WIDE) *slot++ = bits >> 32;
    return slot;
}

static void put_in_frame(InterpretedFrame *frame, const SiteValue *value, uint64_t bits) {
    if (value->slot == STATE_LOCK_SLOT)
        frame->lock = (Ref)bits;
    else
        put_value(&frame->locals[value->slot - 1], value->width, bits);
}

static void restore_values(const FrameLink *link, const Site *site, InterpretedFrame *const *frames) {
    for (SiteValue value = site_values(site); site_next_value(&value);)
        if (value.level != STATE_OBJECT_LEVEL && !site_value_is_virtual(&value))
            put_in_frame(frames[value.level], &value, frame_value(link, &value));
}

/* A state leaves out the locals that are zero as well as those that are dead. A debugger must not take one for the
 * other, so this marks the dead ones, before the values that the state does have are put in. */
static void mark_lost_locals(const Site *site, const MethodBody *body, uint32_t bci, Slot *locals) {
    Budget budget = {0};
    Flow flow;
    const Bits *kept = NULL;
    if (flow_find_liveness(&budget, body, (FlowOptions){0}, &flow)) {
        const FlowBlock *block = flow_block_at(&flow, bci);
        kept = site->resumption == RESUME_TO_THROW ? block->handler_live : flow_live_at(&budget, &flow, block, bci);
    }
    for (uint32_t local = 0; local < body->max_locals; local++)
        if (!kept || !bits_has(kept, local)) locals[local] = SLOT_LOST;
    arena_release(&budget.arena);
}

static void mark_what_is_lost(const Site *site, InterpretedFrame *const *frames, size_t count) {
    for (size_t level = 0; level < count; level++) {
        InterpretedFrame *frame = frames[level];
        mark_lost_locals(site, frame->body, (uint32_t)(frame->pc - frame->body->code), frame->locals);
        frame->has_lost_locals = true;
        frame->cannot_go_on = level && site->resumption == RESUME_TO_THROW;
    }
}

void frames_read_locals(const StackIter *iter, Slot *locals) {
    const FrameLink *link = iter->compiled.link;
    const Site site = frame_site(link);
    ASSERT(!site.tables->has_virtual_objects, "an object has been removed under a debugger");
    if (!site.tables->keeps_locals) mark_lost_locals(&site, iter->body, iter->bci, locals);
    for (SiteValue value = site_values(&site); site_next_value(&value);)
        if (value.level == iter->compiled.level && value.slot != STATE_LOCK_SLOT &&
            value.slot <= iter->body->max_locals)
            put_value(&locals[value.slot - 1], value.width, frame_value(link, &value));
}

static void root_virtual_fields(Thread *t, const FrameLink *link, const Site *site) {
    for (SiteValue value = site_values(site); site_next_value(&value) && value.level == STATE_OBJECT_LEVEL;)
        if (value.width == WIDTH_REFERENCE && !site_value_is_virtual(&value))
            root_local(t, (Ref)frame_value(link, &value));
}

typedef struct {
    Ref object;
    bool has_existed;
} Virtual;

static bool allocate_virtual_objects(Thread *t, const FrameLink *link, const Site *site, Virtual *objects) {
    int32_t length = 0;
    for (SiteValue value = site_values(site); site_next_value(&value) && value.level == STATE_OBJECT_LEVEL;) {
        const VirtualField field = {.slot = value.slot};
        if (field.offset == VIRTUAL_CLASS) {
            Class *cls = dependency_subject(tables_dependencies(site->tables)[value.number]);
            objects[field.object] =
                (Virtual){class_is_array(cls) ? array_new(t, cls, length) : object_new(t, cls), false};
            if (!objects[field.object].object) return false;
        } else if (field.offset == VIRTUAL_EXISTING && frame_value(link, &value)) {
            objects[field.object] = (Virtual){(Ref)frame_value(link, &value), true};
        }
        length = (int32_t)value.number;
    }
    return true;
}

static void fill_virtual_field(Thread *t, Ref object, VirtualField field, ValueWidth width, uint64_t bits) {
    if (field.offset == VIRTUAL_CLASS || field.offset == VIRTUAL_EXISTING) return;
    if (field.offset == VIRTUAL_LOCK_COUNT)
        while (bits--) monitor_enter(t, object);
    else if (field.offset == VIRTUAL_BOOLEANS)
        for (int32_t i = 0; i < array_length(object); i++) ((bool *)array_data(object))[i] = bits >> i & 1;
    else if (width == WIDTH_REFERENCE)
        ref_store(object_field(object, field.offset), (Ref)bits);
    else
        memcpy(object_field(object, field.offset), &bits, (size_t)1 << field.size_log2);
}

static void fill_virtual_objects(Thread *t, const FrameLink *link, const Site *site, const Virtual *objects,
                                 InterpretedFrame *const *frames) {
    for (SiteValue value = site_values(site); site_next_value(&value);) {
        const uint64_t bits = site_value_is_virtual(&value) ? objects[value.number].object : frame_value(link, &value);
        const VirtualField field = {.slot = value.slot};
        if (value.level == STATE_OBJECT_LEVEL) {
            const Virtual *holder = &objects[field.object];
            if (!holder->has_existed) fill_virtual_field(t, holder->object, field, value.width, bits);
        } else if (site_value_is_virtual(&value)) {
            put_in_frame(frames[value.level], &value, bits);
        }
    }
}

/* This may collect garbage, when no frame keeps the code and its tables alive any more. If memory runs out it leaves an
 * exception pending, and no handler needs a removed object: see StateValue.must_exist. */
static void make_virtual_objects(Thread *t, const FrameLink *link, const Site *site, InterpretedFrame *const *frames) {
    JitCode *code = code_map_find_jit(frame_code_offset(link)); /* Stored code is never freed. */
    if (code) __atomic_add_fetch(&code->readers, 1, __ATOMIC_RELAXED);
    Virtual objects[MOST_VIRTUAL_OBJECTS + 1];
    const RootScope scope = scope_open(t);
    root_virtual_fields(t, link, site);
    if (allocate_virtual_objects(t, link, site, objects)) fill_virtual_objects(t, link, site, objects, frames);
    scope_close(t, scope);
    if (code) __atomic_sub_fetch(&code->readers, 1, __ATOMIC_RELAXED);
}

static void report_cause(Thread *t, const FrameLink *link, const Site *site) {
    if (site->flags & SITE_OUTDATED) code_events.trapped(t, frame_code(link), site);
    if (!is_debugged() && (t->exception || site->resumption == RESUME_TO_THROW))
        code_events.threw(t, frame_code(link), site);
}

/* The frames are on the thread's stack. The innermost stays at the site's instruction while an exception may come. */
static void restore(Thread *t, const StubFrame *stub, const Site *site, InterpretedFrame *const *frames) {
    InterpretedFrame *const innermost = frames[0];
    restore_values(&stub->link, site, frames);
    if (t->exception) return;
    if (site->resumption >= RESUME_WITH_RESULT)
        innermost->top = put_value(innermost->top, site->resumption - RESUME_WITH_RESULT, (uint64_t)stub->first.j);
    if (site->tables->has_virtual_objects) make_virtual_objects(t, &stub->link, site, frames);
    if (site->resumption >= RESUME_AFTER && !t->exception)
        innermost->pc = innermost->body->code + insn_at(innermost->body->code, site->bci).next_bci;
}

bool deoptimize(Thread *t, StubFrame *stub) {
    const bool was_marked = frame_unmark(&stub->link);
    const Site site = frame_site(&stub->link);
    ASSERT(site.resumption < RESUME_AFTER || was_marked || t->exception, "a call has trapped");
    if (!was_marked) report_cause(t, &stub->link, &site);

    const InlinedScope *scopes = site.tables->scopes;
    size_t count = 1, slot_count = slots_needed(&scopes[0]);
    for (uint32_t index = site.scope; index; index = scopes[index].caller, count++)
        slot_count += slots_needed(&scopes[index]);
    InterpretedFrame fresh[count], *frames[count];
    Slot slots[slot_count];
    CompiledRun callers = {{t->top_frame, FRAME_COMPILED}, stub->link.caller, false};
    build_frames(t, &site, frames, fresh, slots, &callers.header);
    const bool is_osr = has_loop_entry(t, &site); /* The code and its tables may be freed once the interpreter runs. */
    const JavaType return_type = GET(scopes[0].method)->return_type;
    t->top_frame = &frames[0]->header;
    if (is_debugged() && !site.tables->keeps_locals) mark_what_is_lost(&site, frames, count);
    restore(t, stub, &site, frames);
    if (is_debugged()) vm_hooks.debugger->rebuilt(t, count);

    Value result = {0};
    for (size_t level = 0; level < count - is_osr; level++)
        if (interpreter_resume(t, frames[level], &result) && level + 1 < count)
            interpreter_finish_invoke(frames[level + 1], frames[level]->method->return_type, result);
    t->top_frame = callers.header.caller;
    if (is_osr) return t->loop_entry->is_resumed = true;
    stub->first = value_extended(return_type, result);
    return !t->exception;
}
