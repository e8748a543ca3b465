/* The collector as the VM sees it. It knows no Java: a GcClient tells it the roots and the shape of each object.
 * Objects are whole granules, and are named by the Ref of their first granule, whose first 32 bits are never 0. A
 * collection may move one and update the slots in the heap, but whatever a root refers to is pinned: roots are never
 * updated. */
#pragma once
#include "base/space.h"
#include <string.h>

enum { GC_GRANULE = 8, GC_CARD_DIRTY = 1 };

/* One thread's free, zeroed memory, in Ref units: an object of n granules is `cursor`, if cursor + n <= limit.
 * It starts as {0}, and needs no release: the next collection takes back what a thread left unused. */
typedef struct {
    Ref cursor, limit;
    Ref block_end;                   /* The free runs from `limit` up to here are this thread's too. */
    Ref medium_cursor, medium_limit; /* For objects too large to be sure of fitting the next run. */
    Ref spare[3];                    /* The other `cursor`, `limit` and `block_end` of gc_buffer_switch. */
    uint64_t taken;                  /* All granules that it has handed out, and those that it has ready. */
} GcBuffer;

static inline uint32_t gc_buffer_ready(const GcBuffer *buffer) {
    return buffer->limit - buffer->cursor + buffer->medium_limit - buffer->medium_cursor + buffer->spare[1] -
           buffer->spare[0];
}

/* Call before and after allocating what a root will hold for long. Such objects never move, so they are kept together,
 * and not strewn over the nursery. */
static inline void gc_buffer_switch(GcBuffer *buffer) {
    const Ref current[] = {buffer->cursor, buffer->limit, buffer->block_end};
    buffer->cursor = buffer->spare[0];
    buffer->limit = buffer->spare[1];
    buffer->block_end = buffer->spare[2];
    memcpy(buffer->spare, current, sizeof current);
}

/* The size of all objects that ever came from `buffer`. */
static inline uint64_t gc_allocated_bytes(const GcBuffer *buffer) {
    return (buffer->taken - gc_buffer_ready(buffer)) * GC_GRANULE;
}

/* Makes gc_allocate take its slow path once `granules` more have been allocated, if not before. */
static inline void gc_buffer_shorten(GcBuffer *buffer, uint64_t granules) {
    if (granules >= buffer->limit - buffer->cursor) return;
    buffer->taken -= buffer->limit - buffer->cursor - granules;
    buffer->limit = buffer->cursor + (Ref)granules;
}

static inline char *gc_card_of(const void *address) {
    return space_base + (size_t)SPACE_CARDS + ((size_t)((const char *)address - space_base) >> SPACE_CARD_SHIFT);
}

/* Call after storing a reference in an object or a tracked root: with the slot's address, or for an object that is no
 * array with its own. */
static inline void gc_mark_card(const void *address) { *gc_card_of(address) = GC_CARD_DIRTY; }

/* Call after storing into `count` slots, at least one. */
static inline void gc_mark_cards(const Ref *slots, size_t count) {
    char *first = gc_card_of(slots), *last = gc_card_of(slots + count - 1);
    *last = GC_CARD_DIRTY;
    if (first != last) memset(first, GC_CARD_DIRTY, (size_t)(last - first));
}

/* Receives each root. `ref` may be null. A root pins its object, so the value is enough. */
typedef struct RefVisitor {
    void (*visit)(struct RefVisitor *visitor, Ref ref);
} RefVisitor;

/* Makes slots below the card table roots of young collections, for as long as they are tracked, but only where a card
 * is dirty. They must hold nothing young yet, or have their cards marked. Any running thread may call. */
void gc_track_roots(const Ref *slots, size_t count, bool is_tracked);

/* Which roots a visitor wants. Some are conditional: they count only if marking shows their owner to be alive. */
typedef enum {
    GC_ROOTS_YOUNG,   /* Those that may refer to a young object, but for tracked ones. */
    GC_ROOTS_FIRST,   /* A full marking begins: the unconditional ones. */
    GC_ROOTS_IMPLIED, /* Those whose condition the marking has met since they were last asked for. */
    GC_ROOTS_AGAIN, /* The program has run since the marking began: the unconditional ones, and all that are implied. */
    GC_ROOTS_ALL,   /* All, whatever their condition. */
    GC_ROOTS_PINNED, /* Those, each copy of a reference that update_weak leaves alone, and words for `pin_words`. */
    GC_PINS_YOUNG,   /* No roots, but words, and each other reference outside the heap that may be to a young object. */
} GcRootScope;

/* The client keeps `kind` and `owner` up to date, so that a failed verification can say where its path starts. */
typedef struct {
    RefVisitor refs;
    const char *kind, *owner;
    GcRootScope scope;
    /* In the two scopes that pin: pins whatever a word in the range may refer to, or point into. */
    void (*pin_words)(const void *start, const void *end);
} GcRootVisitor;

static inline void gc_visit_roots(GcRootVisitor *visitor, const char *kind, const char *owner, const Ref *refs,
                                  size_t count) {
    visitor->kind = kind;
    visitor->owner = owner;
    for (size_t i = 0; i < count; i++)
        if (refs[i]) visitor->refs.visit(&visitor->refs, refs[i]);
}

typedef struct {
    const uint32_t *offsets; /* Of its slots, in bytes. NULL: they lie in a row, from GcClient.array_offset. */
    uint32_t granules;
    uint32_t slot_count : 31;
    uint32_t is_weak : 1; /* It also has a reference that marking does not follow; see weak_slot. Needs offsets. */
} GcShape;

/* The same in brief, which marking is faster with. Most objects have one: those that are not weak, and whose slots all
 * lie in the 32 words after their first granule. */
typedef struct {
    uint32_t granules; /* 0 if the object has no outline. Then `slots` is 0 too. */
    uint32_t slots;    /* A bit for each of those words. */
} GcOutline;

typedef enum {
    GC_YOUNG,       /* Frees only objects made since the last collection. */
    GC_FULL,        /* Frees all that is unreachable. */
    GC_LAST_RESORT, /* Likewise, and the client lets go of whatever it can. */
} GcKind;

typedef struct {
    uint32_t array_offset;
    /* These five may be called by several threads at once, and while the program runs. */
    GcShape (*shape_of)(Ref object);
    void (*outlines_of)(const Ref *objects, size_t count, GcOutline *outlines);
    void (*note_survivors)(const Ref *objects, size_t count); /* A full marking keeps them, which may imply roots. */
    Ref *(*weak_slot)(Ref weak_object);
    bool (*retains_target)(Ref weak_object); /* Whether process_weak(GC_FULL) would keep the target alive anyway. */

    /* These are called with the world stopped. The first comes first in each pause, and may leave out empty buffers. */
    void (*visit_buffers)(void (*visit)(GcBuffer *buffer));
    void (*visit_roots)(GcRootVisitor *visitor);
    bool (*may_move_young)(void); /* Whether this collection may ask for GC_PINS_YOUNG. */
    /* After marking. Must clear, or keep alive, each weakly held object that is not live. */
    void (*process_weak)(GcKind kind);
    /* After objects have moved. Must pass the references outside the heap that do not pin through gc_moved_to. */
    void (*update_weak)(void);
    /* The next three serve verification. The first checks whatever the client likes, before each collection. */
    void (*check_roots)(void);
    /* What is wrong with `object`, which may point anywhere in the heap, or NULL. */
    const char *(*find_fault)(Ref object);
    const char *(*name_of)(Ref sound_object);

    /* For the collector's own thread. If they are NULL there is none, and pauses do all the work. While the world is
     * pinned it runs, and does not stop. */
    void (*stop_world)(void), (*resume_world)(void), (*pin_world)(void), (*unpin_world)(void);
    uint64_t (*count_wakeups)(void); /* Grows when a thread runs for the first time since a pause. */
} GcClient;

enum { GC_DEFAULT_PAUSE_MILLIS = 10 };

/* What a pause is for. */
typedef enum {
    GC_PHASE_YOUNG,
    GC_PHASE_INITIAL_MARK, /* It starts concurrent marking. */
    GC_PHASE_REMARK,       /* It ends that. */
    GC_PHASE_MIXED,        /* It evacuates old blocks, outside a full collection. */
    GC_PHASE_FULL,         /* It also abandons any concurrent marking. */
} GcPhase;

typedef enum {
    GC_CAUSE_ALLOCATION,
    GC_CAUSE_REQUEST,
    GC_CAUSE_CLASS_SPACE,
    GC_CAUSE_STRESS,
    GC_CAUSE_IDLE,
    GC_CAUSE_LAST_RESORT,
} GcCause;

/* In bytes. Young is what was handed out since the last pause, and old the rest that is in use. */
typedef struct {
    size_t young, old;
    size_t young_committed; /* How much may be young before the next pause. */
    size_t committed;       /* For both. */
} GcOccupancy;

/* One pause. Its times count from gc_initialize. */
typedef struct {
    uint64_t start_nanos, end_nanos;
    GcOccupancy before, after;
    size_t moved;    /* Bytes. */
    uint64_t number; /* From 1. */
    GcPhase phase;
    GcCause cause;
} GcEvent;

typedef struct {
    const char *policy; /* NULL for the default. */
    size_t initial_size, max_size;
    bool pretouches;            /* The initial size is faulted in at once, so that no allocation waits for it. */
    bool is_large_program;      /* It is sure to allocate tens of megabytes, so pages are faulted in well ahead. */
    uint32_t threads;           /* How many may mark at once; 0 counts as 1. */
    uint32_t pause_goal_millis; /* 0 for the default. */
    uint32_t stress;            /* Collect at every Nth allocation; 0 for never. */
    bool stress_moves;          /* Each collection moves all that it may. */
    bool stress_marks;          /* Concurrent marking is always under way. */
    bool verify;
    /* Called first and last in each pause, with the world stopped, on any thread. Both may be NULL. */
    void (*before_pause)(void);
    void (*after_pause)(const GcEvent *event);
} GcOptions;

/* How many addresses to reserve for a heap of `max_size`, if they are to be had. Only the large objects of a scattered
 * heap use more than that size. */
static inline size_t gc_wanted_addresses(size_t max_size) {
    return max_size < SPACE_MAX_HEAP / 4 ? 4 * max_size : SPACE_MAX_HEAP;
}

/* Takes over the heap's part of the space, which must be untouched. */
bool gc_initialize(const GcOptions *options, const GcClient *client, Error *error);
const char *gc_policy_name(void);

/* With this as its stress, the heap collects at every allocation while any thread is in a section, and otherwise only
 * when it has to. A thread enters one with a change of 1 and leaves it with -1. */
#define GC_STRESS_SECTIONS UINT32_MAX
void gc_stress_section(int change);

/* An object of more granules than this comes unzeroed, as that would take too long. Its thread then calls gc_zero for
 * it, and may be blocked meanwhile if the object is a root and has a shape of its size with no slots. Fresh pages stay
 * untouched.
 */
enum { GC_MOST_ZEROED = (1 << 20) / GC_GRANULE };
void gc_zero(Ref start, Ref end);

Ref gc_allocate_slow(GcBuffer *buffer, uint32_t granules);
/* Zeroed memory, or null when it is time for gc_collect_and_allocate. Any running thread may call. The object must
 * have a shape before the world next stops. */
static inline Ref gc_allocate(GcBuffer *buffer, uint32_t granules) {
    if (UNLIKELY(granules > buffer->limit - buffer->cursor)) return gc_allocate_slow(buffer, granules);
    buffer->cursor += granules;
    return buffer->cursor - granules;
}

/* These six need the world stopped. The first collects as often as it takes, which is not at all if another thread
 * has just done so, and gives null if the heap is full. */
Ref gc_collect_and_allocate(GcBuffer *buffer, uint32_t granules);
void gc_collect(void);
void gc_collect_for_stress(void);
void gc_collect_because(GcKind kind, GcCause cause); /* To free something other than heap. */
/* The same with no hurry: a full collection if that would be short, and otherwise the start of a concurrent cycle. */
void gc_mark_soon(GcCause cause);
/* What gc_collect does, in a cycle if there can be one. True once a marking has ended that began after the first
 * `since` pauses. Until then the caller resumes the world, blocks in gc_await_cycle, and calls again. */
bool gc_collect_concurrently(uint64_t since);
void gc_await_cycle(void);

/* For GcClient.process_weak. */
bool gc_is_live(Ref object);
void gc_keep_alive(Ref object); /* And all that it reaches. `object` may be null. */
/* Gives each live weak object whose target may be dead at least once, then null. gc_keep_alive may find more. */
Ref gc_next_weak(void);

/* For GcClient.update_weak. `object` may be null. */
Ref gc_moved_to(Ref object);

/* Whether any value, taken for an object, leads to a part of the heap that can be read. Any thread may call. */
bool gc_may_read(Ref object);

/* Whether the old objects are being marked beside the program. */
bool gc_is_marking(void);

/* Collects, and gives each object that is left to `visit`. The world is stopped. Gives none if the policy never
 * collects. */
void gc_visit_survivors(void (*visit)(Ref object, void *context), void *context);
/* For its `visit` to call: gives all the same objects, with no collection. */
void gc_revisit_survivors(void (*visit)(Ref object, void *context), void *context);

typedef struct {
    GcOccupancy now;
    size_t used, committed, max;
    uint64_t collections;
    uint64_t nanos_since_full; /* Or since the start, if there has been no full collection. */
    uint64_t nanos_since_start;
} GcUsage;
/* During a collection, `used` is what the one before it left. */
GcUsage gc_usage(void);
