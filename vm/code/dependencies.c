#include "vm/code/dependencies.h"
#include "vm/code/events.h"
#include "vm/code/frames.h"
#include "vm/core/threads/continuation.h"

typedef struct {
    Dependency broken;
    DependencyTest *test;
    bool has_invalidated;
    bool is_for_debugger;
} Change;

static bool breaks(const Change *change, Dependency dependency) {
    if (!change->test) return dependency.bits == change->broken.bits;
    return dependency_kind(dependency) == dependency_kind(change->broken) && change->test(dependency);
}

static bool is_affected(const CodeTables *tables, const Change *change) {
    if (change->is_for_debugger && tables->keeps_locals) return false;
    if (change->is_for_debugger && tables->is_stored_hot) return true; /* It hides objects and exceptions. */
    for (uint32_t i = 0; i < tables->scope_count; i++)
        if (breaks(change, dependency_on(ON_BODY, GET(tables->scopes[i].body)))) return true;
    for (uint32_t i = 0; i < tables->dependency_count; i++)
        if (breaks(change, tables_dependencies(tables)[i])) return true;
    return false;
}

/* Other code calls the entry directly, and nothing lists those calls, so the entry has to send them on. */
static void invalidate_if_affected(const CodeRange *range, uint8_t *code, void *context) {
    Change *change = context;
    CodeTables *tables = space_at(range->tables);
    if (tables->is_invalid || !is_affected(tables, change)) return;
    tables->is_invalid = change->has_invalidated = true;
    code_events.invalidated(range);
    ASSERT(code_method(range)->entry != range->code, "a method still leads to its invalid code");
    if (!tables->is_osr) target_write_forwarder(code, range->code, code_method(range));
}

static void mark_if_invalid(FrameLink *link, __attribute__((unused)) void *context) {
    if (code_tables(frame_code(link))->is_invalid) frame_mark(link);
}

static void invalidate(Change change) {
    ASSERT(!thread_first() || world_is_stopped(), "code is invalidated while threads run");
    const DependencyKind kind = dependency_kind(change.broken);
    code_map_rewrite(kind == ON_BODY || kind == ON_CLASS, invalidate_if_affected, &change);
    if (change.has_invalidated) frames_visit_running(mark_if_invalid, NULL);
    saved_frames_epoch += change.has_invalidated;
    code_events.assumptions_changed();
}

void dependencies_invalidate(Dependency broken, DependencyTest *test) {
    invalidate((Change){.broken = broken, .test = test});
}

void dependencies_require_locals(DependencyTest *test) {
    invalidate((Change){.broken = {ON_BODY}, .test = test, .is_for_debugger = true});
}

static bool is_scoped_access(Dependency dependency) {
    return body_method(dependency_subject(dependency))->flags & METHOD_SCOPED;
}

/* The check is a plain load, which code may reuse after a poll or an allocation, but never after a call. So only the
 * newest frame of a run can hold one, and its code stays good for later calls. */
void dependencies_forget_session_checks(const Thread *t) {
    ASSERT_WORLD_STOPPED();
    const Change change = {.broken = {ON_BODY}, .test = is_scoped_access};
    for (const Frame *frame = t->top_frame; frame; frame = frame->caller) {
        const CompiledRun *run = (const CompiledRun *)frame;
        if (frame->kind == FRAME_COMPILED && run->is_in_stub &&
            is_affected(code_tables(frame_code(run->link)), &change))
            frame_mark(run->link);
    }
}
