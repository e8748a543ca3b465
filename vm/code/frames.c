#include "vm/code/frames.h"

Site frame_site(const FrameLink *link) {
    Site site;
    if (!code_map_find_site(link->return_address, &site))
        fatal("compiled code at offset %#x has no site record", space_offset(link->return_address));
    return site;
}

/* Only a site of a preserving stub has values in registers. */
static StubFrame *stub_frame_of(const FrameLink *link) {
    return (StubFrame *)((char *)link - offsetof(StubFrame, link));
}
static const uint32_t *frame_slot(const FrameLink *frame, size_t slot) { return (const uint32_t *)frame - slot; }

uint64_t frame_value(const FrameLink *link, const SiteValue *value) {
    if (value->kind == IN_CONSTANT) return value->number;
    if (value->kind == IN_REGISTER) return (uint64_t)stub_frame_of(link)->registers[value->number].j;
    const uint32_t *words = frame_slot(link->caller, value->number);
    return value->width == WIDTH_WIDE ? (uint64_t)words[1] << 32 | words[0] : words[0];
}

CompiledCursor jit_frames_begin(const Frame *frame) {
    return (CompiledCursor){.link = ((const CompiledRun *)frame)->link};
}

bool jit_frames_next(CompiledCursor *cursor, Method **method, uint32_t *bci) {
    const InlinedScope *scopes = cursor->scopes;
    if (cursor->scope) {
        *bci = scopes[cursor->scope].caller_bci;
        cursor->scope = scopes[cursor->scope].caller;
        cursor->level++;
    } else {
        const FrameLink *link = scopes ? ((const FrameLink *)cursor->link)->caller : cursor->link;
        if (target_is_entry_link(link)) return false;
        const Site site = frame_site(link);
        *bci = site.bci;
        *cursor = (CompiledCursor){link, scopes = site.tables->scopes, site.scope, 0};
    }
    *method = GET(scopes[cursor->scope].method);
    return true;
}

size_t jit_frames_places(const Frame *frame, StackPlace *places, size_t most) {
    size_t count = 0;
    for (const FrameLink *link = ((const CompiledRun *)frame)->link; count < most && !target_is_entry_link(link);
         link = link->caller)
        places[count++] = (StackPlace)code_map_generation() << 32 | space_offset(link->return_address);
    return count;
}

static Ref reference_in_slot(const CompiledCursor *cursor, uint32_t slot) {
    Site site = frame_site(cursor->link);
    for (SiteValue value; site_next_value(&site, &value);)
        if (value.level == cursor->level && value.slot == slot && value.width == WIDTH_REFERENCE)
            return (Ref)frame_value(cursor->link, &value);
    return 0;
}

Ref jit_frames_local(const CompiledCursor *cursor, uint32_t index) { return reference_in_slot(cursor, index + 1); }
Ref jit_frames_lock(const CompiledCursor *cursor) { return reference_in_slot(cursor, STATE_LOCK_SLOT); }

void jit_frames_visit_roots(const Frame *frame, RefVisitor *visitor) {
    for (const FrameLink *link = ((const CompiledRun *)frame)->link; !target_is_entry_link(link); link = link->caller) {
        Site site = frame_site(link);
        /* The code keeps its constants alive, but management finds a thread's locks among its roots. */
        for (SiteValue value; site_next_value(&site, &value);)
            if (value.kind == IN_CONSTANT && value.width == WIDTH_REFERENCE) visitor->visit(visitor, (Ref)value.number);
        for (uint32_t left = site.reference_registers; left; left &= left - 1)
            visitor->visit(visitor, stub_frame_of(link)->registers[__builtin_ctz(left)].ref);
        for (size_t byte = 0; byte < site.reference_slots.length; byte++)
            for (uint32_t left = site.reference_slots.data[byte]; left; left &= left - 1)
                visitor->visit(visitor, *frame_slot(link->caller, 8 * byte + (size_t)__builtin_ctz(left) + 1));
    }
}

void frames_visit_running(void (*visit)(const FrameLink *link, void *context), void *context) {
    for (const Thread *t = thread_first(); t; t = t->next) {
        for (const Frame *frame = t->top_frame; frame; frame = frame->caller) {
            if (frame->kind != FRAME_COMPILED) continue;
            for (const FrameLink *link = ((const CompiledRun *)frame)->link; !target_is_entry_link(link);
                 link = link->caller)
                visit(link, context);
        }
    }
}

Unwound frames_unwind(FrameLink *link) {
    for (; !target_is_entry_link(link); link = link->caller) {
        const uint32_t flags = frame_site(link).flags;
        if (flags & SITE_CATCHES) return (Unwound){link, (flags & SITE_TAKES_EXCEPTIONS) == SITE_TAKES_EXCEPTIONS};
    }
    return (Unwound){link, true};
}

bool jit_handle_fault(const void *address, void *context) {
    const uint8_t *site_address = target_fault_pc(context) + 1;
    Site site;
    const bool is_null = (uintptr_t)address - (uintptr_t)space_base < SPACE_RUNTIME_TABLE;
    if (!code_map_find_site(site_address, &site) || !(is_null || site.flags & SITE_IS_EXIT)) return false;
    target_redirect_to_trap(context, site_address);
    return true;
}
