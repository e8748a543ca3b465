/* The tiering policy.
 *
 * A method runs at one of three tiers. The interpreter counts and profiles it. Baseline code, which a snapshot may have
 * stored, is quick to compile and counts nothing. Optimized code inlines more, speculates more and gets every pass, so
 * it is kept for where the time goes. A snapshot stores something between the two for the methods in which training's
 * samples fell. The policy moves each unit, a method's start or one of its loops, between them:
 *
 *     INTERPRETED --called--> BASELINE or STORED --sampled--> PROFILING --called--> OPTIMIZED
 *     INTERPRETED --looped----------------------------------> PROFILING --looped--> OPTIMIZED
 *
 * Before each state with new code lies an AWAITING one, in which the unit runs as it did until the compiler is done.
 *
 * Hot code is found by sampling: about once a millisecond the running threads are made to poll, and the poll counts
 * for the code that it is in. By then its profile is stale. It stems from the first few calls, or from the run that
 * wrote the snapshot, and a callee's mixes all its callers. So a hot method's code is set aside, and the interpreter
 * profiles it again for a while, together with the callees that could be inlined into it. A loop is hot as soon as it
 * is due, and may never return, so its first code is optimized. It enters that by on-stack replacement.
 *
 * Code leaves out what has not happened yet: links that are unresolved, branches that never ran, receivers that were
 * not seen. When that happens after all, the code traps and the interpreter finishes the call. One rule decides when to
 * compile again: once the traps have cost about as much time as the compilation will. Compiling thus never takes much
 * longer than the time that it is to save, so it needs no limit, and no site that can be cured traps for good. The
 * first versions come sooner than that, as a program's start traps a lot, and only they speculate. A site that still
 * traps in the version that was to cure it, such as one whose link cannot be resolved, waits four times as long each
 * time. A method keeps its code meanwhile. A loop gives its up and is DEOPTIMIZED, as is a hot unit whose code has been
 * invalidated: the interpreter runs it, and its next version is optimized straight away.
 *
 * A unit that is too large to optimize gets FALLBACK code, which is baseline code that sampling leaves alone. One that
 * cannot be compiled at all keeps what it has. Code that reclaim.c evicts starts over, but waits longer each time.
 *
 * -Xbatch and -Xcomp take no samples, and so skip the baseline tier. -Xjit:deterministic keeps all tiers: its baseline
 * code counts calls and turns, and the count running out takes the place of the clock. */
#include "vm/tiering/policy.h"
#include "loader.h"
#include "vm/classfile/names.h"
#include "vm/code/events.h"
#include "vm/compiler/feedback.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/debugging.h"
#include "vm/interpreter/dead_locals.h"
#include "vm/tiering/jit.h"
#include "vm/tiering/queue.h"
#include "vm/tiering/reclaim.h"
#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>

#define ON(event, state) [EVENT_##event] = UNIT_##state
static const UnitState transitions[UNIT_STATE_COUNT][TIER_EVENT_COUNT] = {
    [UNIT_INTERPRETED] = {ON(CALLED, AWAITING_BASELINE), ON(LOOPED, PROFILING)},
    [UNIT_STORED] = {ON(SAMPLED, PROFILING), ON(TRAPPED, AWAITING_BASELINE), ON(DISCARDED, INTERPRETED)},
    [UNIT_AWAITING_BASELINE] = {ON(COMPILED, BASELINE), ON(FAILED, NOT_COMPILABLE)},
    [UNIT_BASELINE] = {ON(SAMPLED, PROFILING), ON(TRAPPED, AWAITING_BASELINE), ON(DISCARDED, INTERPRETED),
                       ON(EVICTED, INTERPRETED)},
    [UNIT_PROFILING] = {ON(CALLED, AWAITING_OPTIMIZED), ON(LOOPED, AWAITING_OPTIMIZED)},
    [UNIT_AWAITING_OPTIMIZED] = {ON(COMPILED, OPTIMIZED), ON(FAILED, AWAITING_FALLBACK)},
    [UNIT_OPTIMIZED] = {ON(TRAPPED, AWAITING_OPTIMIZED), ON(REFINED, AWAITING_OPTIMIZED), ON(DISCARDED, DEOPTIMIZED),
                        ON(EVICTED, INTERPRETED)},
    [UNIT_DEOPTIMIZED] = {ON(CALLED, AWAITING_OPTIMIZED), ON(LOOPED, AWAITING_OPTIMIZED)},
    [UNIT_AWAITING_FALLBACK] = {ON(COMPILED, FALLBACK), ON(FAILED, NOT_COMPILABLE)},
    [UNIT_FALLBACK] = {ON(TRAPPED, AWAITING_FALLBACK), ON(DISCARDED, DEOPTIMIZED), ON(EVICTED, INTERPRETED)},
    [UNIT_NOT_COMPILABLE] = {ON(DISCARDED, INTERPRETED), ON(EVICTED, INTERPRETED)},
};

/* The interpreter reports a method after so many calls, and after so many turns of its loops. */
typedef struct {
    uint32_t calls, turns;
} Period;
/* Compiling on another processor costs the program nothing, so it starts early. */
static const Period EAGER = {32, 2048};
/* Otherwise it must be likely to pay. A training run waits too, so that its profiles tell hot methods from warm. */
static const Period PATIENT = {256, 8192};
/* Longest, if training is all that the run is for. */
static const Period TRAINING = {2048, 32768};

enum {
    /* Samples that make code hot. Profiling it costs milliseconds, which a run that is about to end would not win back.
     * So among the run's first samples it needs more, or else one in DOMINANT_SHARE of them all. */
    HOT_SAMPLES = 6,
    EARLY_HOT_SAMPLES = 24,
    EARLY_SAMPLES = 1000,
    DOMINANT_SHARE = 3,
    /* The same holds all along for stored code that was hot in training, as it has less to gain. */
    STORED_HOT_SAMPLES = 64,
    /* What takes about as long as a sample stands for. The second is prime, so as not to keep step with a loop. */
    CALLS_PER_SAMPLE = 8192,
    EXCEPTIONS_PER_SAMPLE = 509,
    /* Calls between two samples of a receiver. It varies up to twice that, so as not to keep step with a loop. */
    COUNTDOWN = 256,
    /* A sample takes as long as a hundred calls. So once a run has had that many, they come so many times as seldom. */
    EAGER_RECEIVER_SAMPLES = 8192,
    LATE_DELAY = 4,
    /* That many times as long after a sample that told nothing new, as most do once a program is warm. */
    SATURATED_DELAY = 16,

    /* How long a hot method and a hot loop are profiled. A loop that awaits code also looks for it this often. */
    PROFILED_CALLS = 1024,
    PROFILED_TURNS = 256,
    /* Their callees are profiled as deep and as large as might be inlined, and each only so often in all. */
    PROFILED_LEVELS = 9,
    LARGEST_PROFILED_CALLEE = 400,
    PROFILED_CALLS_OF_CALLEE = UINT8_MAX,
    /* A trained method is profiled for that many times fewer calls, or a start would lose what optimizing gains. */
    TRAINED_DIVISOR = 4,
    /* A loop in a larger method might get no code of its own, and so is better off in the method's old code. */
    LARGEST_METHOD_LEFT = 8000,

    /* A method's first version is replaced after this many traps, and a loop's after one. Each next one takes four
     * times as many, up to the price of compiling it. A trap takes about as long as compiling one byte of code. */
    FIRST_TRAPS = 16,
    TRAPS_PER_BYTE = 1,
    /* So many versions at each tier speculate. Where that has failed so often, it is likely to again. */
    SPECULATING_BASELINE_VERSIONS = 3,
    SPECULATING_OPTIMIZED_VERSIONS = 6,
    /* Each refinement inlines more, which brings new calls to sample. The gain dwindles. */
    MOST_REFINEMENTS = 4,

    /* Interpreting a unit for this many reports takes about as long as compiling it, whatever its size. Evicted code
     * waits that long, and twice as long each further time, so code that does not fit is not compiled over and over. */
    REPORTS_PER_COMPILATION = 16,
    MOST_DOUBLINGS = 5,
};

static Period period;
static uint32_t latest_serial; /* Compilations are numbered, to tell whether one came after some event. */

static bool has_baseline_tier(void) { return jit_works_in_background() || jit_is_deterministic(); }

void policy_initialize(void) {
    if (vm_options.mode == MODE_INTERPRET)
        period = (Period){INT32_MAX, INT32_MAX};
    else if (vm_options.is_training)
        period = vm_options.compile_in_foreground ? TRAINING : PATIENT;
    else
        period =
            jit_is_deterministic() || (jit_works_in_background() && vm_options.processor_count > 1) ? EAGER : PATIENT;
}

/* Transitions. */

#define AS_STATE_NAME(name, text) [UNIT_##name] = {text},
#define AS_EVENT_NAME(name, text) [EVENT_##name] = {text},
static const char state_names[UNIT_STATE_COUNT][20] = {UNIT_STATES(AS_STATE_NAME)};
static const char event_names[TIER_EVENT_COUNT][12] = {UNIT_EVENTS(AS_EVENT_NAME)};

static __attribute__((noinline)) PRINTF_LIKE(2) void log_line(const Unit *unit, const char *format, ...) {
    const Method *method = GET(unit->method);
    char loop[16] = "", text[80];
    if (unit_is_loop(unit)) snprintf(loop, sizeof loop, "@%u", unit->osr_bci);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "[jit] %s.%s%s%s %s\n", CLASS_JAVA_NAME(GET(method->owner)), GET(method->name)->text,
            GET(method->descriptor)->text, loop, text);
}

UnitState policy_next_state(UnitState state, UnitEvent event) {
    const UnitState next = transitions[state][event];
    return next == UNIT_AWAITING_BASELINE && !has_baseline_tier() ? UNIT_AWAITING_OPTIMIZED : next;
}

static bool is_awaiting(UnitState state) { return transitions[state][EVENT_COMPILED]; }

static void count(uint8_t *counter) { *counter += *counter < UINT8_MAX; }

/* For the writer of a snapshot. */
static void note_heat(const Method *method) {
    Profile *profile = profile_of(method_body(method));
    profile->samples += profile->samples < UINT16_MAX;
}

/* What training saw would drown this run's few calls, and hide its receivers. */
static void forget_training(const MethodBody *body) {
    Profile *profile = profile_of(body);
    if (body->trained.offset && !profile->jit.reprofiled_calls && profile->calls < period.calls)
        memset(profile->cells, 0, profile_cell_count(body) * sizeof(ProfileCell));
}

static void begin_profiling(Unit *unit) {
    Profile *profile = unit_profile(unit);
    unit->recompilations = unit->samples = 0;
    if (has_baseline_tier()) profile->jit.reprofiled_levels = PROFILED_LEVELS;
    if (unit_is_loop(unit)) return;
    forget_training(method_body(GET(unit->method)));
    profile->jit.reprofiled_calls = PROFILED_CALLS_OF_CALLEE;
    profile->jit.calls_due = profile->calls + period.calls;
    unit_set_aside(unit);
}

static void end_profiling(Unit *unit) {
    unit_profile(unit)->jit.reprofiled_levels = 0;
    if (!unit_is_loop(unit)) unit_reinstate(unit);
}

bool policy_advance(Unit *unit, UnitEvent event) {
    if (event == EVENT_DISCARDED || event == EVENT_EVICTED) unit_forget_code(unit);
    UnitState from = __atomic_load_n(&unit->state, __ATOMIC_ACQUIRE), to;
    do {
        if (!(to = policy_next_state(from, event))) return false;
    } while (!__atomic_compare_exchange_n(&unit->state, &from, to, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
    if (vm_options.verbose_jit) log_line(unit, "%s: %s -> %s", event_names[event], state_names[from], state_names[to]);

    if (!is_awaiting(to)) unit->reports = unit->traps = 0;
    if ((event == EVENT_TRAPPED || event == EVENT_DISCARDED) && from != UNIT_STORED) count(&unit->recompilations);
    if (event == EVENT_REFINED) count(&unit->refinements);
    if (event == EVENT_EVICTED) count(&unit->evictions);
    if (to == UNIT_AWAITING_OPTIMIZED) note_heat(GET(unit->method)); /* Not every run takes samples. */
    if (to == UNIT_PROFILING) begin_profiling(unit);
    if (from == UNIT_PROFILING) end_profiling(unit);
    return true;
}

/* Compiling. */

static bool may_refine(const Unit *unit) {
    return unit->refinements < MOST_REFINEMENTS && unit->recompilations < SPECULATING_OPTIMIZED_VERSIONS;
}

bool policy_begin_compiling(Unit *unit, CompileRequest *request) {
    const UnitState state = __atomic_load_n(&unit->state, __ATOMIC_ACQUIRE);
    if (!is_awaiting(state) || !unit_is_current(unit)) return false;
    const bool optimizes = state == UNIT_AWAITING_OPTIMIZED;
    unit->serial = __atomic_add_fetch(&latest_serial, 1, __ATOMIC_RELAXED);
    *request = (CompileRequest){.method = GET(unit->method),
                                .osr_bci = unit->osr_bci,
                                .speculates = unit->recompilations < (optimizes ? SPECULATING_OPTIMIZED_VERSIONS
                                                                                : SPECULATING_BASELINE_VERSIONS),
                                .samples_receivers = state != UNIT_AWAITING_FALLBACK && may_refine(unit),
                                .counts_down = state == UNIT_AWAITING_BASELINE && jit_is_deterministic(),
                                .is_hot = optimizes};
    return true;
}

/* Asks for the version that the unit awaits, if any. It has done without for the time of `calls` interpreted ones. */
static void request_code(Thread *t, Unit *unit, uint32_t calls) {
    if (is_awaiting(unit->state) && !queue_add(t, unit)) reclaim_note_shortage(t, calls);
}

static void advance_and_request(Thread *t, Unit *unit, UnitEvent event) {
    policy_advance(unit, event);
    request_code(t, unit, 1);
}

/* The interpreter's reports. */

/* Each loop's code covers the rest of its method, so the more versions a method has had, the longer the next waits. */
static uint32_t versions_of(const Method *method) {
    uint32_t versions = 0;
    for (const Unit *unit = unit_first(method); unit; unit = GET(unit->next))
        if (unit->serial) versions += MIN(MAX(unit->recompilations, 1U), (uint32_t)REPORTS_PER_COMPILATION);
    return versions;
}

static uint32_t calls_to_profile(const Method *method, uint32_t calls) {
    return method_body(method)->trained.offset ? calls / TRAINED_DIVISOR : calls;
}

static uint32_t reports_needed(const Unit *unit) {
    if (unit->state == UNIT_PROFILING)
        return unit_is_loop(unit) ? 1 : calls_to_profile(GET(unit->method), PROFILED_CALLS) / period.calls;
    if (unit->state == UNIT_INTERPRETED && unit->evictions)
        return (uint32_t)REPORTS_PER_COMPILATION << MIN(unit->evictions - 1, MOST_DOUBLINGS);
    if (unit_is_loop(unit)) return 1 + versions_of(GET(unit->method)) / 2;
    return 1U << MIN(unit->recompilations / 2, MOST_DOUBLINGS); /* For code that is invalidated again and again. */
}

static void count_report(Thread *t, Unit *unit, UnitEvent event) {
    if (++unit->reports >= reports_needed(unit)) policy_advance(unit, event);
    request_code(t, unit, period.calls);
}

/* The method has no frame yet, so its class and arguments need other roots. */
static void make_room_before_call(Thread *t, const Method *method, const Value *args) {
    const RootScope scope = scope_open(t);
    root_local(t, body_keeper(method_body(method))->object);
    for (size_t i = 0; i < method->arg_count; i++)
        if (GET(method->shape)->text[i] == TYPE_REF) root_local(t, args[i].ref);
    reclaim_make_room(t);
    scope_close(t, scope);
}

/* A new profile is due at once, so that making one needs no word from the policy. */
static bool schedule_next_report(uint32_t *due, uint32_t count, uint32_t length) {
    const bool is_first = !*due;
    *due = count + length - is_first;
    return !is_first;
}

static bool method_due(Thread *t, Method *method, const Value *args) {
    Profile *profile = profile_of(method_body(method));
    const bool is_due = schedule_next_report(&profile->jit.calls_due, profile->calls, period.calls);
    if (vm_options.mode == MODE_INTERPRET || (!is_due && vm_options.mode != MODE_COMPILE)) return false;
    if (method->entry != ENTRY_RUNTIME) return false; /* It is being profiled for a caller. */
    Unit *start = unit_of(method, NOT_OSR);
    start->idle_sweeps = 0;
    if (start->state != UNIT_PROFILING) unit_reinstate(start);
    if (method->entry != ENTRY_RUNTIME) return true;
    count_report(t, start, EVENT_CALLED);
    if (reclaim_is_due()) make_room_before_call(t, method, args);
    return method->entry != ENTRY_RUNTIME;
}

/* This run of the loop stays interpreted, so the next call of its method must not be. */
static void request_method_instead(Thread *t, Method *method) {
    if (method->entry != ENTRY_RUNTIME) return;
    Unit *start = unit_of(method, NOT_OSR);
    if (start->state == UNIT_PROFILING)
        advance_and_request(t, start, EVENT_CALLED);
    else
        count_report(t, start, EVENT_CALLED);
}

static void request_loop(Thread *t, Unit *loop) {
    count_report(t, loop, EVENT_LOOPED);
    if (loop->state == UNIT_INTERPRETED || loop->state == UNIT_DEOPTIMIZED) return;
    Profile *profile = unit_profile(loop);
    profile->jit.loops_due = profile->loops + PROFILED_TURNS;
    /* What is enough of a profile for the loop is enough for its method. */
    Unit *start = unit_of(GET(loop->method), NOT_OSR);
    if (loop->state != UNIT_PROFILING && start->state == UNIT_PROFILING) advance_and_request(t, start, EVENT_CALLED);
}

static OsrOutcome loop_due(Thread *t, InterpretedFrame *frame, Value *result) {
    Method *method = frame->method;
    Profile *profile = profile_of(frame->body);
    if (!schedule_next_report(&profile->jit.loops_due, profile->loops, period.turns) ||
        vm_options.mode == MODE_INTERPRET)
        return OSR_RESUME;
    if (reclaim_is_due()) reclaim_make_room(t);
    if (frame->body != method_body(method)) return OSR_RESUME; /* Only a method's current body is compiled. */
    const bool has_operands = frame->top != frame->locals + frame->body->max_locals;
    Unit *loop = has_operands ? NULL : unit_of(method, (uint32_t)(frame->pc - frame->body->code));
    if (!loop || (loop->state == UNIT_NOT_COMPILABLE && !loop->entry)) {
        request_method_instead(t, method);
        return OSR_RESUME;
    }
    if (!loop->entry) request_loop(t, loop);
    const uint32_t entry = __atomic_load_n(&loop->entry, __ATOMIC_ACQUIRE);
    if (!entry || (has_baseline_tier() && unread_locals_forbid_osr(frame))) return OSR_RESUME;

    loop->idle_sweeps = 0;
    /* A call that loops for this long is worth a report by itself. */
    if (method->entry == ENTRY_RUNTIME) profile->jit.calls_due = profile->calls + 1;
    const OsrOutcome outcome = jit_run_loop(t, frame, entry, result);
    /* After a trap, return to the code at the next turn, unless it has been discarded. */
    if (outcome == OSR_RESUME) profile->jit.loops_due = profile->loops + (loop->entry ? 1 : period.turns);
    return outcome;
}

static bool reprofiles(const Profile *caller, Method *callee) {
    if (callee->kind != METHOD_BYTECODE || callee->flags & METHOD_HAS_INTRINSIC ||
        method_body(callee)->code_length > LARGEST_PROFILED_CALLEE)
        return false;
    Profile *profile = profile_of(method_body(callee));
    const uint32_t enough = calls_to_profile(callee, PROFILED_CALLS_OF_CALLEE);
    if (profile->jit.reprofiled_calls >= enough) return false;
    forget_training(method_body(callee));
    count(&profile->jit.reprofiled_calls);
    const uint8_t levels = caller->jit.reprofiled_levels; /* Another thread may have cleared it. */
    profile->jit.reprofiled_levels = levels && profile->jit.reprofiled_calls < enough ? levels - 1 : 0;
    return true;
}

const InterpreterEvents interpreter_events = {.method_due = method_due, .loop_due = loop_due, .reprofiles = reprofiles};

/* Samples. */

static uint32_t samples_needed(const CodeRange *code) {
    static uint32_t taken;
    const bool is_early = taken < EARLY_SAMPLES && ++taken < EARLY_SAMPLES;
    const uint32_t most = code_tables(code)->is_stored_hot ? STORED_HOT_SAMPLES
                          : is_early                       ? EARLY_HOT_SAMPLES
                                                           : HOT_SAMPLES;
    return MAX(MIN(taken / DOMINANT_SHARE, most), (uint32_t)HOT_SAMPLES);
}

static void count_sample(Thread *t, const CodeRange *code) {
    Unit *unit = code && has_baseline_tier() ? unit_with_code(code) : NULL;
    if (!unit) return;
    note_heat(GET(unit->method));
    if (!transitions[unit->state][EVENT_SAMPLED]) return request_code(t, unit, CALLS_PER_SAMPLE);
    queue_note_useful_sample();
    count(&unit->samples);
    if (unit->samples >= samples_needed(code)) policy_advance(unit, EVENT_SAMPLED);
}

/* A sample at a method's start counts for its caller too, whose time it mostly was. */
static void reentered(Thread *t, const CodeRange *code, const CodeRange *caller) {
    unit_redirect(code);
    if (t->stack_limit == t->stack_floor) return;
    count_sample(t, code);
    count_sample(t, caller);
    if (reclaim_is_due()) reclaim_make_room(t);
}

/* A call that was still looping at the sample after its method was found hot may never reach the next version. The
 * interpreter takes it over, and so it comes to on-stack replacement. */
static bool should_leave_loop(const CodeRange *code, const Site *site) {
    const CodeTables *tables = site->tables;
    Method *root = code_method(code);
    if (is_debugged() && !tables->keeps_locals) return false; /* See interpreter_must_keep. */
    if (tables->is_hot || tables->is_osr || site->depth || root->entry == code->code ||
        method_body(root)->code_length > LARGEST_METHOD_LEFT || !unit_first(root))
        return false;
    const UnitState state = unit_of(root, NOT_OSR)->state;
    if (state != UNIT_PROFILING && state != UNIT_AWAITING_OPTIMIZED && state != UNIT_OPTIMIZED &&
        state != UNIT_DEOPTIMIZED)
        return false;
    forget_training(GET(tables->scopes[site->scope].body));
    return true;
}

static bool loop_sampled(Thread *t, const CodeRange *code, const Site *site) {
    const bool should_leave = has_baseline_tier() && should_leave_loop(code, site);
    count_sample(t, code);
    if (reclaim_is_due()) reclaim_make_room(t);
    return should_leave;
}

void policy_end_countdown(Thread *t) {
    static _Thread_local uint32_t random;
    random = random * 1664525 + 1013904223;
    t->calls_until_sample = (int32_t)(COUNTDOWN + (random >> 16) % COUNTDOWN);
    if (jit_is_deterministic()) thread_request_poll(t);
}

static int32_t receiver_delay(const Feedback *sampled) {
    static uint32_t taken;
    const int32_t delay = taken < EAGER_RECEIVER_SAMPLES && ++taken ? 1 : LATE_DELAY;
    return feedback_is_saturated(sampled) ? delay * SATURATED_DELAY : delay;
}

/* A loop's code traps for its next version when this gives true. */
static bool receiver_sampled(Thread *t, const CodeRange *code, const Site *site, Ref receiver) {
    policy_end_countdown(t);
    if (!receiver) return false;
    const Feedback *feedback = feedback_note_receiver(site, receiver);
    if (!jit_is_deterministic()) t->calls_until_sample *= receiver_delay(feedback);
    if (!feedback_has_enough_samples(feedback)) return false;
    Unit *unit = unit_with_code(code);
    if (unit && !unit_is_loop(unit) && may_refine(unit)) advance_and_request(t, unit, EVENT_REFINED);
    return true;
}

/* Traps. */

static uint32_t quadrupled(uint32_t number, uint32_t times) { return number << 2 * MIN(times, 13U); }

uint32_t policy_traps_needed(const Unit *unit, uint32_t size, uint32_t futile) {
    const uint32_t first = unit_is_loop(unit) ? 1 : FIRST_TRAPS;
    return MAX(MIN(quadrupled(first, unit->recompilations), size * TRAPS_PER_BYTE), quadrupled(first, futile));
}

/* True if this trap has paid for a new version. `futile_cures` is given for a site that this version was to cure, and
 * is counted before the compiler can read it. */
static bool count_trap(Thread *t, const CodeRange *code, UnitEvent event, uint32_t futile, uint8_t *futile_cures) {
    Unit *unit = unit_with_code(code);
    if (!unit) return false;
    unit->traps += unit->traps < UINT32_MAX;
    if (vm_options.verbose_jit && unit->traps >= FIRST_TRAPS && powerof2(unit->traps))
        log_line(unit, "has had %u traps", unit->traps);
    if (unit->traps < policy_traps_needed(unit, code->size, futile)) return false;
    const bool is_replaced =
        transitions[unit->state][event] && policy_advance(unit, unit_is_loop(unit) ? EVENT_DISCARDED : event);
    if (is_replaced && futile_cures) count(futile_cures);
    if (!unit_is_loop(unit)) unit->reports++;
    request_code(t, unit, 1);
    return is_replaced;
}

static bool is_compiled_after(const CodeRange *code, uint32_t serial) {
    const Unit *unit = unit_with_code(code);
    return unit && unit->serial >= serial;
}

static void trapped(Thread *t, const CodeRange *code, const Site *site) {
    Feedback *feedback = feedback_note_trap(site);
    const uint32_t next_serial = latest_serial + 1;
    const bool was_futile = feedback->jit.cured_from && is_compiled_after(code, feedback->jit.cured_from);
    if (count_trap(t, code, EVENT_TRAPPED, feedback->jit.futile_cures + was_futile,
                   was_futile ? &feedback->jit.futile_cures : NULL))
        feedback->jit.cured_from = next_serial;
}

static bool has_hot_loop(const Method *method) {
    for (const Unit *unit = unit_first(method); unit; unit = GET(unit->next))
        if (unit_is_loop(unit) && unit->state == UNIT_OPTIMIZED) return true;
    return false;
}

/* Only optimized code has handlers, and only for the sites that had thrown often when it was compiled. Other code has
 * to be found hot, though it spends its time in the interpreter, where no poll counts for it. After one exception that
 * may be all the rest of a long loop. */
static void threw(Thread *t, const CodeRange *code, const Site *site) {
    static uint32_t exceptions;
    if (!site->tables->is_hot && (++exceptions % EXCEPTIONS_PER_SAMPLE == 0 || has_hot_loop(code_method(code))))
        count_sample(t, code);
    Feedback *feedback = code->code < SPACE_STORED_CODE ? feedback_note_exception(site) : NULL;
    if (!feedback) return;
    if (!feedback->jit.caught_from) {
        feedback->jit.caught_from = latest_serial + 1;
        note_heat(code_method(code));
    }
    if (site->tables->is_hot && !is_compiled_after(code, feedback->jit.caught_from))
        count_trap(t, code, EVENT_REFINED, 0, NULL);
}

/* Stored code that has never been reported has no unit, and needs none. */
static void invalidated(const CodeRange *code) {
    Method *method = code_method(code);
    Unit *unit = unit_first(method) ? unit_with_code(code) : NULL;
    if (unit) policy_advance(unit, EVENT_DISCARDED);
    if (method->entry == code->code) method->entry = ENTRY_RUNTIME;
}

const CodeEvents code_events = {.reentered = reentered,
                                .loop_sampled = loop_sampled,
                                .receiver_sampled = receiver_sampled,
                                .trapped = trapped,
                                .threw = threw,
                                .invalidated = invalidated,
                                .assumptions_changed = queue_start_over};
