#include "vm/code/frames.h"
#include "vm/core/threads/debugging.h"

#define FOR_LINKS(each, frame) \
    for (FrameLink *each = ((const CompiledRun *)(frame))->link; !target_is_entry_link(each); each = frame_caller(each))

Site frame_site(const FrameLink *link) {
    Site site;
    if (!code_map_find_site(frame_return_offset(link), &site))
        fatal("compiled code at offset %#x has no site record", frame_return_offset(link));
    return site;
}

void frame_mark(FrameLink *link) {
    ASSERT(frame_site(link).resumption != RESUME_TO_THROW, "a frame waits at a site without a full state");
    *link = frame_link_without_addresses(link);
    link->return_address = space_at(target_stub_offset(STUB_DEOPTIMIZE));
}

static uint32_t *place_of(const FrameLink *link, const SiteValue *value) {
    return value->place == PLACE_REGISTER ? frame_register(link, value->number) : frame_slot(link, value->number);
}

uint64_t frame_value(const FrameLink *link, const SiteValue *value) {
    if (value->place == PLACE_CONSTANT) return value->number;
    const uint32_t *words = place_of(link, value);
    return value->width == WIDTH_WIDE ? (uint64_t)words[1] << 32 | words[0] : words[0];
}

CompiledCursor frames_begin(const Frame *frame) { return (CompiledCursor){.link = ((const CompiledRun *)frame)->link}; }

bool frames_next(StackIter *iter) {
    CompiledCursor *cursor = &iter->compiled;
    const InlinedScope *scopes = cursor->scopes;
    if (cursor->scope) {
        iter->bci = scopes[cursor->scope].caller_bci;
        cursor->scope = scopes[cursor->scope].caller;
        cursor->level++;
    } else {
        const FrameLink *link = scopes ? frame_caller(cursor->link) : cursor->link;
        if (target_is_entry_link(link)) return false;
        const Site site = frame_site(link);
        iter->bci = site.bci;
        *cursor = (CompiledCursor){link, scopes = site.tables->scopes, site.scope, 0};
    }
    iter->method = GET(scopes[cursor->scope].method);
    iter->body = GET(scopes[cursor->scope].body);
    return true;
}

size_t frames_places(const Frame *frame, StackPlace *places, size_t most) {
    size_t count = 0;
    FOR_LINKS(link, frame) {
        if (count == most) break;
        places[count++] = frame_place(link);
    }
    return count;
}

static Ref reference_in_slot(const CompiledCursor *cursor, uint32_t slot) {
    const Site site = frame_site(cursor->link);
    for (SiteValue value = site_values(&site); site_next_value(&value);)
        if (value.level == cursor->level && value.slot == slot && value.width == WIDTH_REFERENCE)
            return site_value_is_virtual(&value) ? 0 : (Ref)frame_value(cursor->link, &value);
    return 0;
}

Ref frames_local(const CompiledCursor *cursor, uint32_t index) { return reference_in_slot(cursor, index + 1); }
Ref frames_lock(const CompiledCursor *cursor) { return reference_in_slot(cursor, STATE_LOCK_SLOT); }

void frames_visit_roots(const Frame *frame, RefVisitor *visitor) {
    FOR_LINKS(link, frame) frame_visit_references(link, frame_site(link).references, place_visit_root, visitor);
}

typedef struct {
    Ref *place;
    Ref before;
} Sighting;
typedef VEC(Sighting) Sightings;

static void note_place(Ref *place, void *sightings) { VEC_PUSH((Sightings *)sightings, (Sighting){place, *place}); }

/* A state may name another copy of a reference than the map does. All are read before any is written, as one object may
 * have moved to where another was. */
void frame_relocate(FrameLink *link, const ObjectMove *moves, size_t count) {
    const Site site = frame_site(link);
    Sightings seen = {0};
    frame_visit_references(link, site.references, note_place, &seen);
    for (SiteValue value = site_values(&site); site_next_value(&value);)
        if (value.width == WIDTH_REFERENCE && value.place != PLACE_CONSTANT) note_place(place_of(link, &value), &seen);
    for (size_t i = 0; i < seen.count; i++)
        for (size_t move = 0; move < count; move++)
            if (seen.items[i].before == moves[move].from) *seen.items[i].place = moves[move].to;
    free(seen.items);
    frame_mark(link);
}

void frames_visit_running(void (*visit)(FrameLink *link, void *context), void *context) {
    for (const Thread *t = thread_first(); t; t = t->next) {
        for (const Frame *frame = t->top_frame; frame; frame = frame->caller) {
            if (frame->kind != FRAME_COMPILED) continue;
            FOR_LINKS(link, frame) visit(link, context);
        }
    }
}

/* A debugger learns of an exception from the interpreter, and marks the frames whose end it must see. */
static bool must_show_exception(const FrameLink *link) { return link->is_marked || agents_want(EVENT_EXCEPTION); }

Unwound frames_unwind(FrameLink *link) {
    for (; !target_is_entry_link(link); link = frame_caller(link)) {
        const uint32_t flags = frame_site(link).flags;
        if (flags & SITE_CATCHES) return (Unwound){link, (flags & SITE_TAKES_EXCEPTIONS) == SITE_TAKES_EXCEPTIONS};
        if (is_debugged() && must_show_exception(link)) return (Unwound){link, false};
    }
    return (Unwound){link, true};
}

bool frames_handle_fault(const void *address, void *context) {
    const uint8_t *site_address = target_fault_pc(context) + 1;
    const bool is_null = (uintptr_t)address - (uintptr_t)space_base < SPACE_RUNTIME_TABLE;
    if (!is_null || !code_map_find_site((uintptr_t)site_address - (uintptr_t)space_base, &(Site){0})) return false;
    target_redirect_to_trap(context, site_address);
    return true;
}
