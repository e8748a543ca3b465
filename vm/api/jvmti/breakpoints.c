/* Bytecode is never patched. The interpreter asks before each instruction of a body that has breakpoints, and compiled
 * code traps to it at a breakpoint or a watched field. So setting or clearing either only has to invalidate code. */
#include "vm/api/jvmti/breakpoints.h"
#include "bytecode.h"
#include "hierarchy.h"
#include "profile.h"
#include "vm/code/dependencies.h"
#include "vm/core/threads/debugging.h"
#include "vm/jdk/substitutions/substitutions.h"

JVMTI_CAPABILITY(can_generate_breakpoint_events, ONLOAD);
JVMTI_CAPABILITY(can_generate_field_access_events, ONLOAD);
JVMTI_CAPABILITY(can_generate_field_modification_events, ONLOAD);

typedef struct {
    AgentEvent event;
    const void *subject; /* A MethodBody or a Field. */
    uint32_t bci;
    Ref *owner; /* Keeps its class loaded. */
} Point;

static VEC(Point) points;

static Point *find(AgentEvent event, const void *subject, uint32_t bci) {
    for (size_t i = 0; i < points.count; i++)
        if (points.items[i].subject == subject && points.items[i].bci == bci && points.items[i].event == event)
            return &points.items[i];
    return NULL;
}

bool breakpoints_have(const MethodBody *body, uint32_t bci) { return find(EVENT_BREAKPOINT, body, bci); }
bool watches_have(const Field *field, AgentEvent event) { return find(event, field, 0); }
bool watches_have_any(const Field *field) {
    return watches_have(field, EVENT_FIELD_ACCESS) || watches_have(field, EVENT_FIELD_MODIFICATION);
}

static const Field *changed_field;

/* By name, as an instruction need not have been resolved when a snapshot's code for it runs. */
static bool may_use_changed_field(Dependency dependency) {
    const MethodBody *body = dependency_subject(dependency);
    for (uint32_t bci = 0; bci < body->code_length;) {
        const Insn insn = insn_at(body->code, bci);
        if (insn.op >= OP_getstatic && insn.op <= OP_putfield &&
            pool_member_name(body_pool(body), insn_pool_index(&insn)) == GET(changed_field->name))
            return true;
        bci = insn.next_bci;
    }
    return false;
}

static void take_effect(const Point *point) {
    if (point->event != EVENT_BREAKPOINT) {
        changed_field = point->subject;
        return dependencies_invalidate((Dependency){ON_BODY}, may_use_changed_field);
    }
    bool has_any = false;
    for (size_t i = 0; i < points.count; i++) has_any |= points.items[i].subject == point->subject;
    profile_of(point->subject)->jit.has_breakpoints = has_any;
    dependencies_invalidate(dependency_on(ON_BODY, point->subject), NULL);
}

static void remove_point(Point *point) {
    const Point removed = *point;
    *point = points.items[--points.count];
    take_effect(&removed);
    root_release(removed.owner);
}

void breakpoints_clear_class(const Class *cls) {
    ASSERT_WORLD_STOPPED();
    for (size_t i = points.count; i--;)
        if (points.items[i].event == EVENT_BREAKPOINT && *points.items[i].owner == class_mirror(cls))
            remove_point(&points.items[i]);
    /* A frame that keeps to an old body shares the breakpoints of a new one that is equivalent. */
    for (uint32_t i = 0; is_debugged() && i < class_method_count(cls); i++) {
        const Method *method = class_method_at(cls, i);
        Profile *profile = method->kind == METHOD_BYTECODE ? GET(GET(method_body(method)->state)->profile) : NULL;
        if (profile) profile->jit.has_breakpoints = true;
    }
}

/* The world is stopped. */
static jvmtiError change(const Class *owner, Point point, bool is_set) {
    Point *known = find(point.event, point.subject, point.bci);
    if (!is_set) {
        JVMTI_REQUIRE(known, NOT_FOUND);
        remove_point(known);
        return JVMTI_ERROR_NONE;
    }
    JVMTI_REQUIRE(!known, DUPLICATE);
    point.owner = root_global(class_mirror(owner));
    VEC_PUSH(&points, point);
    substitutions_withdraw(owner);
    take_effect(&point);
    return JVMTI_ERROR_NONE;
}

static bool starts_instruction(const MethodBody *body, jlocation location) {
    uint32_t bci = 0;
    while (bci < location && bci < body->code_length) bci = insn_at(body->code, bci).next_bci;
    return bci == location && bci < body->code_length;
}

static jvmtiError change_breakpoint(jvmtiEnv *env, jmethodID id, jlocation location, bool is_set) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NEED(env, can_generate_breakpoint_events);
    const Method *method = jvmti_method(id);
    JVMTI_REQUIRE(method, INVALID_METHODID);
    root_local(t, class_mirror(GET(method->owner)));
    jvmtiError error = JVMTI_ERROR_INVALID_LOCATION;
    world_stop(t);
    if (method->kind == METHOD_BYTECODE && starts_instruction(method_body(method), location))
        error = change(GET(method->owner), (Point){EVENT_BREAKPOINT, method_body(method), (uint32_t)location, NULL},
                       is_set);
    world_resume(t);
    return error;
}

JVMTI_FUNCTION(38, SetBreakpoint, jmethodID method, jlocation location) {
    return change_breakpoint(env, method, location, true);
}

JVMTI_FUNCTION(39, ClearBreakpoint, jmethodID method, jlocation location) {
    return change_breakpoint(env, method, location, false);
}

static jvmtiError change_watch(jvmtiEnv *env, jclass handle, jfieldID id, AgentEvent event, bool is_set) {
    JVMTI_ENTER(env, PHASE_LIVE);
    if (event == EVENT_FIELD_ACCESS) JVMTI_NEED(env, can_generate_field_access_events);
    if (event == EVENT_FIELD_MODIFICATION) JVMTI_NEED(env, can_generate_field_modification_events);
    const Class *cls = jvmti_class(handle);
    JVMTI_REQUIRE(cls, INVALID_CLASS);
    const Field *field = jvmti_field(cls, id);
    JVMTI_REQUIRE(field, INVALID_FIELDID);
    root_local(t, class_mirror(GET(field->owner)));
    world_stop(t);
    const jvmtiError error = change(GET(field->owner), (Point){.event = event, .subject = field}, is_set);
    world_resume(t);
    return error;
}

#define DEFINE_WATCH_FUNCTION(number, Name, event, is_set) \
    JVMTI_FUNCTION(number, Name, jclass cls, jfieldID field) { return change_watch(env, cls, field, event, is_set); }
DEFINE_WATCH_FUNCTION(41, SetFieldAccessWatch, EVENT_FIELD_ACCESS, true)
DEFINE_WATCH_FUNCTION(42, ClearFieldAccessWatch, EVENT_FIELD_ACCESS, false)
DEFINE_WATCH_FUNCTION(43, SetFieldModificationWatch, EVENT_FIELD_MODIFICATION, true)
DEFINE_WATCH_FUNCTION(44, ClearFieldModificationWatch, EVENT_FIELD_MODIFICATION, false)
