/* The compiler as the running VM sees it. Compiling neither collects garbage nor runs Java. */
#pragma once
#include "options.h"
#include "vm/code/frames.h"
#include "vm/interpreter/interpreter.h"

/* Puts the stubs in place, after space_reserve. */
bool jit_initialize(Error *error);

/* Otherwise nothing depends on timing. */
static inline bool jit_works_in_background(void) {
    return vm_options.mode == MODE_MIXED && !vm_options.compile_in_foreground && !vm_options.deterministic_jit;
}
static inline bool jit_is_deterministic(void) { return vm_options.mode == MODE_MIXED && vm_options.deterministic_jit; }

/* Enters method->entry. */
bool jit_call(Thread *t, Method *method, const Value *args, Value *result);
/* On-stack replacement: carries `frame`, which stands at a loop's header, on in that loop's code at `entry`. */
OsrOutcome jit_run_loop(Thread *t, InterpretedFrame *frame, uint32_t entry, Value *result);

/* Starts looking for hot code. The first request does so too, but a run of stored code may make none. */
void jit_start_sampling(void);
/* How long all threads have spent compiling. */
int64_t jit_nanos(void);
/* How many compilations have given code, and how many none. */
typedef struct {
    uint64_t compiled, failed;
} JitCounts;
JitCounts jit_counts(void);

/* For class unloading: frees the code of dead loaders' methods. No other code refers to it. */
void jit_forget_dead(void);
