/* What the runtime needs from a processor: the layout of frames, the stubs, and patching. vm/compiler/x86_64 implements
 * it.
 *
 * Calls are the same for every signature. Each argument, a float as its bits, takes the next argument register, and
 * then 8 bytes of stack. A 32-bit value is zero-extended wherever it is in a register. The result comes in the result
 * register, and a call through Method.entry has the method's offset in the method register. No register survives. */
#pragma once
#include "vm/code/stub_list.h"
#include "vm/core/classes/substitute.h"

enum { MAX_REGISTERS = 32, TARGET_ARGUMENT_REGISTERS = 6, MOST_GATHERED_ARGUMENTS = 16 };

/* Code that has a frame, and so all that can trap or poll, starts with a head: one instruction that is long enough to
 * be changed into a jump or a call. These change the first 8 bytes of the code at `entry` to one or the other. */
uint64_t target_head_jumping(uint64_t head, uint32_t entry, uint32_t to);
uint64_t target_head_reentering(uint64_t head, uint32_t entry); /* Calls STUB_REENTER. */

enum { TARGET_FORWARDER_SIZE = 10 };
/* Writes to `code`, which will run at `entry`, instructions that enter whatever code `method` has at the time. */
void target_write_forwarder(uint8_t *code, uint32_t entry, const Method *method);

/* Copies the stubs to SPACE_STUBS, which is writable. */
void target_install_stubs(void);
uint32_t target_stub_offset(Stub stub);

/* What every frame has at its frame pointer. The caller's stack arguments follow. */
typedef struct FrameLink {
    union {
        struct FrameLink *caller;
        struct { /* See frame_mark. */
            uint32_t is_marked : 1, caller_distance : 31;
            uint32_t return_offset;
        };
    };
    const uint8_t *return_address;
} FrameLink;
static inline const Value *frame_stack_arguments(const FrameLink *link) { return (const Value *)(link + 1); }

/* The frame of a stub that has called into C. Callee stubs store only the arguments and the two operands. */
typedef struct {
    union {
        struct {
            Value arguments[TARGET_ARGUMENT_REGISTERS];
            Value registers[MAX_REGISTERS];
        };
        Value gathered[MOST_GATHERED_ARGUMENTS]; /* So C may put the stack arguments after the others. */
    };
    Value first, second; /* Its operands. `first` is the method register, and takes the result. */
    FrameLink link;
} StubFrame;

/* What STUB_FOREIGN puts on its thread's stack. */
typedef struct ForeignFrames ForeignFrames;

typedef struct {
    FrameLink *link; /* The outermost frame that a pending exception discards. */
    bool returns;    /* Its caller looks for the exception itself. Otherwise the interpreter takes that over. */
} Unwound;

/* The page at SPACE_RUNTIME_TABLE. */
typedef struct {
    /* False if an exception is pending. */
    bool (*serve)(Thread *t, StubFrame *frame, Stub stub);
    Unwound (*unwind)(FrameLink *link);
    /* Finishes the caller of `frame` in the interpreter. False if it ends with an exception. */
    bool (*deoptimize)(Thread *t, StubFrame *frame);
    MethodLink object_hash_code; /* Object.hashCode, once the runtime has met it. */
    bool (*try_copy)(Ref source, uint32_t source_index, Ref target, uint32_t target_index, uint32_t length);
    Ref (*try_clone)(Ref original);
    void (*copy_elements)(void *target, const void *source, size_t size);
    int32_t (*identity_hash)(Ref object);
    uintptr_t stress_counters; /* 0, or what to add to a site's address to find its 16-bit counter. */
    /* Unblocks the thread and pops the frames. False if an exception is pending. */
    bool (*end_foreign_call)(Thread *t, const ForeignFrames *frames);
    const void *intrinsics[MAX_SUBSTITUTES];
} RuntimeTable;

/* Runs compiled code from C. `args` has room for all argument registers. An exception stays pending in `t`. */
Value target_enter(Thread *t, uint32_t entry, const Value *args, uint32_t count, const Method *method);
/* Runs saved frames from C, as if target_enter had called the oldest. They take `size` bytes up to their link to C, and
 * `fill` writes them, with the frame of a stub that is about to return to the newest. It gives false for an exception.
 */
Value target_resume(Thread *t, size_t size, bool (*fill)(StubFrame *stub, void *context), void *context);
/* Where a frame returns to either of those. */
extern const uint8_t *target_entry_return __attribute__((visibility("hidden")));
static inline bool target_is_entry_link(const FrameLink *link) { return link->return_address == target_entry_return; }

/* For a signal's ucontext_t. The second makes it look as if STUB_TRAP had been called with that return address. */
const uint8_t *target_fault_pc(const void *context);
void target_redirect_to_trap(void *context, const uint8_t *return_address);
