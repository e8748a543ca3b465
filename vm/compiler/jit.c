/* When to compile, and entering compiled code. */
#include "vm/compiler/jit.h"
#include "vm/classes/hierarchy.h"
#include "vm/classes/loader.h"
#include "vm/compiler/frames.h"
#include "vm/interpreter/profile.h"
#include "vm/objects/allocate.h"
#include "vm/runtime/futex.h"
#include <sys/mman.h>

/* Each version of a method's code must trap four times as often as the one before to be replaced, so compiling cannot
 * go on for ever. The first few leave out the branches that have not run. */
enum { TRAPS_BEFORE_RECOMPILING = 16, SPECULATING_VERSIONS = 3, LAST_VERSION = 12 };

/* The code for one way into a method. Threads update it without locks: at worst both compile. */
typedef struct Entrance {
    LINK(struct Entrance) next;
    uint32_t osr_bci;
    uint32_t entry; /* For a loop; 0 while it has no code. */
    uint32_t traps;
    uint32_t requests; /* For a loop without code. */
    uint8_t versions;  /* How often it has been compiled. */
    bool is_refused;
} Entrance;

#define AS_LEAF_ADDRESS(Result, name, parameters) (const void *)leaf_##name,

bool jit_initialize(Error *error) {
    if (vm_options.mode == MODE_INTERPRET) return true;
    *(RuntimeTable *)space_at(SPACE_RUNTIME_TABLE) = (RuntimeTable){.serve = runtime_serve,
                                                                    .unwind = frames_unwind,
                                                                    .deoptimize = deoptimize,
                                                                    .try_copy = array_try_copy,
                                                                    .leaves = {LEAVES(AS_LEAF_ADDRESS)}};
    void *stubs = space_at(SPACE_STUBS);
    const size_t size = SPACE_JIT_CODE - SPACE_STUBS;
    if (!mprotect(stubs, size, PROT_READ | PROT_WRITE)) {
        target_install_stubs();
        if (!mprotect(stubs, size, PROT_READ | PROT_EXEC)) return true;
    }
    return error_from_errno(error, "cannot make memory executable (-Xint needs none)");
}

bool jit_call(Thread *t, Method *method, const Value *args, Value *result) {
    Value extended[method->arg_count + TARGET_ARGUMENT_REGISTERS];
    const char *shape = GET(method->shape)->text;
    for (uint32_t i = 0; i < method->arg_count; i++) extended[i] = value_extended((JavaType)shape[i], args[i]);
    *result = target_enter(t, method->entry, extended, method->arg_count, method);
    return !t->exception;
}

static Entrance *entrance_of(Method *method, uint32_t osr_bci) {
    Profile *profile = profile_of(method);
    Entrance *first = GET(profile->jit);
    for (Entrance *entrance = first; entrance; entrance = GET(entrance->next))
        if (entrance->osr_bci == osr_bci) return entrance;
    Entrance *entrance = loader_allocate(method_keeper(method), sizeof *entrance);
    entrance->osr_bci = osr_bci;
    SET(entrance->next, first);
    SET(profile->jit, entrance);
    return entrance;
}

static int64_t nanos_compiling;

int64_t jit_nanos(void) { return __atomic_load_n(&nanos_compiling, __ATOMIC_RELAXED); }

/* 0 if the method is too large or the JIT's area is full. */
static uint32_t compile_entrance(Thread *t, Method *method, Entrance *entrance) {
    if (entrance->is_refused) return 0;
    const char *const activity = t->activity;
    char *description = ASSERTIONS_ON ? memory_format("compiling %s", METHOD_JAVA_NAME(method)) : NULL;
    t->activity = description ? description : "compiling the method that is called or looping";
    const int64_t start = clock_nanos(CLOCK_MONOTONIC);
    CompiledMethod *compiled = compile(&(CompileRequest){
        .method = method, .osr_bci = entrance->osr_bci, .speculates = entrance->versions < SPECULATING_VERSIONS});
    const uint32_t entry = compiled ? code_map_install(compiled, method_keeper(method)) : 0;
    stored_code_free(compiled);
    __atomic_add_fetch(&nanos_compiling, clock_nanos(CLOCK_MONOTONIC) - start, __ATOMIC_RELAXED);
    t->activity = activity;
    free(description);
    entrance->is_refused = !entry;
    entrance->versions++;
    entrance->traps = 0;
    return entry;
}

bool jit_compile(Thread *t, Method *method) {
    const uint32_t entry = compile_entrance(t, method, entrance_of(method, NOT_OSR));
    if (!entry) return false;
    const bool replaces_stored = method->entry >= SPACE_STORED_CODE;
    __atomic_store_n(&method->entry, entry, __ATOMIC_RELEASE);
    if (replaces_stored) class_state(GET(method->owner))->has_newer_code = true;
    return true;
}

static bool is_due(Entrance *entrance, uint32_t traps_at_first) {
    const uint32_t replaced = entrance->versions ? entrance->versions - 1U : 0;
    return entrance->versions < LAST_VERSION && ++entrance->traps >= traps_at_first << 2 * replaced;
}

void jit_note_outdated(Thread *t, Method *method, uint32_t entry) {
    if (method->entry == entry && is_due(entrance_of(method, NOT_OSR), TRAPS_BEFORE_RECOMPILING))
        jit_compile(t, method);
}

/* Each loop's code covers the rest of its method, so the more of them a method has had, the longer the next must run.
 */
static bool is_loop_due(Method *method, Entrance *loop) {
    uint32_t compilations = 0;
    for (const Entrance *each = GET(profile_of(method)->jit); each; each = GET(each->next))
        compilations += each->versions;
    return ++loop->requests > compilations / 2;
}

OsrOutcome jit_enter_loop(Thread *t, InterpretedFrame *frame, Value *result) {
    Method *method = frame->method;
    if (frame->top != frame->locals + method->max_locals) return OSR_RESUME;
    Entrance *entrance = entrance_of(method, (uint32_t)(frame->pc - GET(method->code)));
    uint32_t entry = entrance->entry;
    if (!entry && is_loop_due(method, entrance)) entrance->entry = entry = compile_entrance(t, method, entrance);
    if (!entry) return OSR_RESUME;
    /* So that the next call starts in compiled code. */
    if (method->entry == ENTRY_RUNTIME) profile_of(method)->calls |= JIT_CALL_THRESHOLD - 1;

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
    if (run.is_outdated && is_due(entrance, 1))
        entrance->entry = 0;
    else /* The code is still good, so come back to it at the next turn. */
        profile_of(method)->loops |= JIT_LOOP_THRESHOLD - 1;
    return OSR_RESUME;
}
