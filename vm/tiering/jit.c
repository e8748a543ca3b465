/* When to compile, and entering compiled code. */
#include "vm/tiering/jit.h"
#include "profile.h"
#include "vm/code/events.h"
#include "vm/compiler/feedback.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/copy.h"
#include "vm/interpreter/dead_locals.h"
#include "vm/interpreter/interpreter.h"
#include "vm/tiering/queue.h"
#include "vm/tiering/survey.h"
#include <sys/mman.h>

/* Each version of a method's code must trap four times as often as the one before to be replaced, so compiling cannot
 * go on for ever. */
enum { TRAPS_BEFORE_RECOMPILING = 16, LAST_VERSION = 12 };
/* A survey lasts for this many calls. A loop looks for its code again after this many turns. */
enum { SURVEY_CALLS = 1024, WAITING_TURNS = 256 };

static void fill_runtime_table(RuntimeTable *table) {
    *table = (RuntimeTable){.serve = runtime_serve,
                            .unwind = frames_unwind,
                            .deoptimize = deoptimize,
                            .try_copy = array_try_copy,
                            .try_clone = object_try_clone,
                            .identity_hash = object_identity_hash,
                            .copy_elements = copy_elements};
    for (size_t i = 0; i < MAX_SUBSTITUTES; i++) table->intrinsics[i] = vm_hooks.substitutes[i].function;
}

JitThresholds jit_thresholds;

/* Compiling on another processor costs the program nothing, so it starts early. A training run waits, so that its
 * profiles can tell hot methods from warm ones; longest if training is all that it is for. */
static JitThresholds choose_thresholds(void) {
    if (vm_options.is_training && vm_options.compile_in_foreground) return (JitThresholds){2048, 32768};
    if (!vm_options.is_training && jit_works_in_background() && vm_options.processor_count > 1)
        return (JitThresholds){32, 2048};
    return (JitThresholds){256, 8192};
}

bool jit_initialize(Error *error) {
    jit_thresholds = choose_thresholds();
    if (vm_options.mode == MODE_INTERPRET) return true;
    fill_runtime_table(space_at(SPACE_RUNTIME_TABLE));
    void *stubs = space_at(SPACE_STUBS);
    const size_t size = SPACE_JIT_CODE - SPACE_STUBS;
    if (!mprotect(stubs, size, PROT_READ | PROT_WRITE)) {
        target_install_stubs();
        if (!mprotect(stubs, size, PROT_READ | PROT_EXEC)) return true;
    }
    return error_from_errno(error, "cannot make memory executable (-Xint needs none)");
}

bool jit_call(Thread *t, Method *method, const Value *args, Value *result) {
    /* Compiled code would fail its stack check again and again, even where the poll lets it pass. */
    if (UNLIKELY((uintptr_t)__builtin_frame_address(0) < t->stack_floor))
        return interpreter_call(t, method, args, result);
    Value extended[method->arg_count + TARGET_ARGUMENT_REGISTERS];
    const char *shape = GET(method->shape)->text;
    for (uint32_t i = 0; i < method->arg_count; i++) extended[i] = value_extended((JavaType)shape[i], args[i]);
    *result = target_enter(t, method->entry, extended, method->arg_count, method);
    return !t->exception;
}

static bool method_due(Thread *t, Method *method, __attribute__((unused)) const Value *args) {
    Profile *profile = profile_of(method_body(method));
    const bool is_first = !profile->jit.calls_due;
    profile->jit.calls_due = profile->calls + jit_thresholds.calls - is_first;
    if (vm_options.mode == MODE_INTERPRET || (is_first && vm_options.mode != MODE_COMPILE)) return false;
    if (method->entry != ENTRY_RUNTIME) return false; /* It is interpreted for a caller's survey. */
    Entrance *start = entrance_of(method, NOT_OSR);
    if (start->entry) {
        if (++start->requests * jit_thresholds.calls < SURVEY_CALLS) return false;
        survey_end(method);
    }
    queue_add(t, start);
    return method->entry != ENTRY_RUNTIME;
}

void jit_forget_dead(void) {
    queue_forget_dead();
    code_map_forget_dead();
}

static bool is_due(Entrance *entrance, uint32_t traps_at_first) {
    const uint32_t replaced = entrance->versions ? entrance->versions - 1U : 0;
    return entrance->versions < LAST_VERSION && ++entrance->traps >= traps_at_first << 2 * replaced;
}

static void note_outdated(Thread *t, Method *method, uint32_t entry) {
    if (method->entry != entry) return;
    Entrance *start = entrance_of(method, NOT_OSR);
    if (is_due(start, TRAPS_BEFORE_RECOMPILING)) queue_add(t, start);
}

static void note_ripe(Thread *t, Method *method, uint32_t entry) {
    Entrance *start = entrance_of(method, NOT_OSR);
    const CompileRequest next = entrance_request(start);
    if (method->entry != entry || !next.is_hot || !next.samples_receivers || start->is_queued || !start->versions)
        return;
    start->refinements++;
    start->versions--;
    queue_add(t, start);
}

/* Each loop's code covers the rest of its method, so the more of them a method has had, the longer the next must run.
 */
static bool is_loop_due(Method *method, Entrance *loop) {
    uint32_t compilations = 0;
    for (const Entrance *each = GET(profile_of(method_body(method))->jit.units); each; each = GET(each->next))
        compilations += each->versions;
    return ++loop->requests > compilations / 2;
}

/* A loop may never give its code back, so its first version is surveyed and is its best. */
static void request_loop(Thread *t, Method *method, Entrance *loop) {
    if (!is_loop_due(method, loop)) return;
    if (loop->is_hot) {
        Entrance *start = entrance_of(method, NOT_OSR);
        const bool was_set_aside = start->entry;
        survey_end(method);
        queue_add(t, loop);
        if (was_set_aside) queue_add(t, start);
    } else {
        loop->is_hot = true;
        if (jit_works_in_background()) survey_begin(method);
    }
    if (!loop->entry)
        profile_of(method_body(method))->jit.loops_due = profile_of(method_body(method))->loops + WAITING_TURNS;
}

/* This turn of the loop stays interpreted, so the next call of its method must not be, even for a survey. */
static OsrOutcome request_method_instead(Thread *t, Method *method) {
    if (method->entry != ENTRY_RUNTIME) return OSR_RESUME;
    survey_end(method);
    queue_add(t, entrance_of(method, NOT_OSR));
    return OSR_RESUME;
}

static OsrOutcome loop_due(Thread *t, InterpretedFrame *frame, Value *result) {
    Method *method = frame->method;
    Profile *profile = profile_of(method_body(method));
    const bool is_first = !profile->jit.loops_due;
    profile->jit.loops_due = profile->loops + jit_thresholds.loops - is_first;
    if (is_first || vm_options.mode == MODE_INTERPRET) return OSR_RESUME;
    if (frame->top != frame->locals + method_body(method)->max_locals) return request_method_instead(t, method);
    Entrance *entrance = entrance_of(method, (uint32_t)(frame->pc - method_body(method)->code));
    if (entrance->is_refused) return request_method_instead(t, method);
    if (!entrance->entry) request_loop(t, method, entrance);
    const uint32_t entry = __atomic_load_n(&entrance->entry, __ATOMIC_ACQUIRE);
    if (!entry || (jit_works_in_background() && unread_locals_forbid_osr(frame))) return OSR_RESUME;
    /* So that the next call asks for the whole method. */
    if (method->entry == ENTRY_RUNTIME) profile->jit.calls_due = profile->calls + 1;

    LoopEntry run = {.frame = frame}, *const outer = current_loop_entry;
    const Value args[TARGET_ARGUMENT_REGISTERS] = {{.j = (intptr_t)frame->locals}, {.j = frame->lock}};
    current_loop_entry = &run;
    t->top_frame = frame->header.caller;
    const Value value = target_enter(t, entry, args, TARGET_ARGUMENT_REGISTERS, method);
    t->top_frame = &frame->header;
    current_loop_entry = outer;

    if (!run.is_resumed) {
        *result = value;
        return t->exception ? OSR_THREW : OSR_RETURNED;
    }
    /* If the code is still good, come back to it at the next turn. */
    if (entrance->entry) profile->jit.loops_due = profile->loops + 1;
    return OSR_RESUME;
}

const InterpreterEvents interpreter_events = {method_due, loop_due, survey_includes};

static void note_outdated_loop(const CodeRange *code) {
    Entrance *loop = entrance_with_code(code_method(code), code->code);
    if (loop && is_due(loop, 1)) loop->entry = 0;
}

static bool loop_sampled(const CodeRange *code, const Site *site) {
    const bool should_leave = survey_takes_loop(code->code, site);
    survey_sample(code->code);
    return should_leave;
}

static bool receiver_sampled(Thread *t, const CodeRange *code, const Site *site, Ref receiver) {
    const bool is_ripe = feedback_note_receiver(t, site, receiver);
    if (is_ripe && !site->tables->is_osr) note_ripe(t, code_method(code), code->code);
    return is_ripe;
}

static void trapped(Thread *t, const CodeRange *code, const Site *site) {
    feedback_note_trap(site);
    site->tables->is_osr ? note_outdated_loop(code) : note_outdated(t, code_method(code), code->code);
}

static void threw(Thread *t, const CodeRange *code, const Site *site) {
    if (code->code >= SPACE_STORED_CODE || !feedback_note_exception(site)) return;
    site->tables->is_osr ? note_outdated_loop(code) : note_ripe(t, code_method(code), code->code);
}

static void invalidated(const CodeRange *code) { entrance_forget_code(code_method(code), code->code); }

const CodeEvents code_events = {survey_sample, loop_sampled, receiver_sampled, trapped,
                                threw,         invalidated,  queue_start_over};
