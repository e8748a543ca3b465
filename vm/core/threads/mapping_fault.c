#include "vm/core/threads/mapping_fault.h"
#include "base/x86_access.h"
#include "vm/core/threads/exception.h"

enum { LONGEST_INSTRUCTION = 15 };

static __thread bool has_faulted;

bool mapping_fault_absorb(const void *address, ucontext_t *context) {
    Thread *const t = thread_current();
    const bool is_in_snapshot = (uintptr_t)address - (uintptr_t)space_base < (size_t)SPACE_HEAP;
    const bool is_fetch = (uintptr_t)address - (uintptr_t)context->uc_mcontext.gregs[REG_RIP] < LONGEST_INSTRUCTION;
    if (!t || t->blocked || is_in_snapshot || is_fetch || !x86_skip_access(&context->uc_mcontext)) return false;
    has_faulted = true;
    thread_request_poll(t);
    return true;
}

bool mapping_fault_check(Thread *t) {
    if (!has_faulted) return true;
    has_faulted = false;
    return throw_new(t, EXC_INTERNAL, "a fault occurred in an unsafe memory access operation");
}
