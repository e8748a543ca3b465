/* What a run has seen of a method. Threads update it without locks: it guides, and proves nothing. */
#pragma once
#include "bytecode.h"
#include "ram_class.h"

/* These instructions are at least three bytes long, so bci / 3 gives each a cell of its own. A switch is long enough
 * for one cell for each of its ways, which counts in `taken`. */
typedef union {
    struct { /* A conditional branch. Both saturate. */
        uint16_t fallen, taken;
    };
    uint32_t has_met_null; /* checkcast, instanceof */
    ClassLink receiver;    /* An invoke: null if it never ran, the one receiver class seen, or PROFILE_ANY_RECEIVER. */
} ProfileCell;
enum { PROFILE_ANY_RECEIVER = 1 }; /* Also for an invoke that does not select, or a class that could be freed first. */

static inline bool profile_has_receiver(const Insn *insn, const ProfileCell *cell) {
    return op_is_invoke(insn->op) && cell->receiver.offset > PROFILE_ANY_RECEIVER;
}

enum { FEEDBACK_RECEIVERS = 6 };

typedef struct {
    ClassLink cls; /* It outlives the method that the record is kept with. */
    uint32_t weight;
} Receiver;

/* What JIT code has met at one instruction. See vm/compiler/feedback.h. */
typedef struct Feedback {
    LINK(struct Feedback) next;
    uint32_t path;
    uint32_t weight; /* Of all samples, also those of classes that found no room. */
    Receiver receivers[FEEDBACK_RECEIVERS];
    uint8_t exceptions;
    bool has_trapped, has_trapped_when_hot; /* In any code, and in optimized code. */
    uint8_t unused;
    struct {                  /* Not stored in a snapshot. */
        uint8_t uses;         /* By optimized code. Later samples have passed its tests, and so weigh less. */
        uint16_t new_samples; /* Since a compiler last used them. */
        uint8_t futile_cures; /* Versions that were to cure it, and have been replaced for its traps. */
        /* From which compilation on the site should no longer trap, and should catch its exceptions; 0 if that has not
         * come up. */
        uint32_t cured_from, caught_from;
    } jit;
} Feedback;

struct Profile {
    uint32_t calls, loops; /* Entries and backward branches. */
    LINK(Feedback) feedback;
    uint16_t samples;       /* That have fallen in any of its code. It saturates. */
    bool has_busy_handlers; /* See vm/compiler/feedback.h. */
    uint8_t unused;
    struct { /* Not stored in a snapshot. */
        /* The counts at which the interpreter next reports to the tiering policy. */
        uint32_t calls_due, loops_due;
        LINK(void) units; /* See vm/tiering. */
        /* While hot code is profiled again: how many levels of callees are interpreted with this method. */
        uint8_t reprofiled_levels;
        uint8_t reprofiled_calls; /* How often it has been such a callee. */
        bool has_breakpoints;
    } jit;
    ProfileCell cells[];
};

static inline uint32_t profile_cell_count(const MethodBody *body) { return body->code_length / 3U + 1; }

/* This run's profile, else the training run's, else NULL: the method never ran. */
static inline const Profile *profile_find(const MethodBody *body) {
    const Profile *own = GET(GET(body->state)->profile);
    return own ? own : GET(body->trained);
}

/* This run's profile, made on first use, with the training run's cells. */
Profile *profile_of(const MethodBody *body);

/* Makes the profiles of a class's methods forget each receiver that `keeps` refuses. The world is stopped. */
void profile_keep_receivers(const Class *cls, bool (*keeps)(const Class *from, const Class *receiver));
