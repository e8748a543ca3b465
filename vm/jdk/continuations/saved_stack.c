/* Saving Java frames in the heap, and running them again on any thread.
 *
 * Only Java's frames are saved. The C between them just passes a result or an exception on, so it is dropped, and a
 * loop takes its place when the frames run again. A saved stack is a stack of segments, oldest first. A segment is one
 * interpreted or native frame, or a few compiled ones. It has the frame's record, then its slots, its arguments or its
 * part of the machine's stack, then a trailer. Segments are put back one at a time, as control returns to them, so a
 * yield costs as much as the frames that have run since the last, however deep the stack is.
 *
 * The StackChunk has two ordinary arrays. A long[] has the segments, and an Object[] has a second copy of each of their
 * references. So the collector needs to know nothing: it traces a parked thread from its Continuation, concurrently,
 * passes over it in young collections, and may move what it refers to. The Object[] also has what keeps each frame's
 * class and code alive.
 *
 * The segments do not hear of moved objects or invalidated code. Each has the epoch in which it was last right, and is
 * brought up to date when it is next read. A compiled frame may hold addresses that were derived from a reference, so
 * if one of its objects has moved, it goes on in the interpreter.
 *
 * A saved link has the form of a marked one (vm/code/frames.h), which has no address of the stack in it, so the usual
 * functions can walk a segment where it lies. Its return address says whether it is truly marked. */
#include "vm/jdk/continuations/saved_stack.h"
#include "hierarchy.h"
#include "loader.h"
#include "vm/code/frames.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/threads/exception.h"
#include "vm/interpreter/dead_locals.h"
#include "vm/interpreter/interpreter.h"
#include "vm/jdk/reflect/accessors.h"
#include <sys/param.h>

enum {
    SEGMENT_BYTES = 512, /* Compiled frames share a segment until it has so many. */
    EPOCH_BITS = 28,
    KNOWN_SITES = 512,
    SPARE_SHARE = 4,    /* An array that has to grow gets one part in so many to spare. */
    WASTEFUL_TIMES = 4, /* One that is so many times too large, and more than a little, is replaced. */
    SMALL_LENGTH = 256,
};

typedef uint64_t Word;
typedef struct {
    Word words : 18, references : 18, epoch : EPOCH_BITS;
} Trailer;
#define WORDS_IN(type) ((uint32_t)(sizeof(type) / sizeof(Word)))

static uint32_t current_epoch(void) { return saved_frames_epoch & ((1U << EPOCH_BITS) - 1); }

/* The library takes a chunk to be empty if `sp` equals `bottom`, which stays 0. */
#define USED_WORDS(chunk) CHUNK_FIELD(uint32_t, chunk, "sp")
#define USED_REFERENCES(chunk) CHUNK_FIELD(uint32_t, chunk, "size")
static Ref *word_array(Ref chunk) { return &CHUNK_FIELD(Ref, chunk, "vmWords"); }
static Ref *reference_array(Ref chunk) { return &CHUNK_FIELD(Ref, chunk, "vmReferences"); }
static Word *words_of(Ref chunk) { return array_data(*word_array(chunk)); }
static Ref *references_of(Ref chunk) { return array_data(*reference_array(chunk)); }

/* What saving needs to know of a compiled frame. Decoding that would be most of a yield, so each thread remembers it.
 */
typedef struct KnownSite {
    StackPlace place;
    ReferenceMap map;
    JitCode *code;        /* NULL for stored code. */
    const Loader *keeper; /* NULL if the method cannot be unloaded. */
} KnownSite;

static const Loader *keeper_that_can_die(const MethodBody *body) {
    const Loader *keeper = body_keeper(body);
    return loader_is_builtin(keeper) ? NULL : keeper;
}

static __attribute__((noinline)) void learn_site(KnownSite *known, const FrameLink *link) {
    const Site site = frame_site(link);
    *known = (KnownSite){frame_place(link), site.references, code_map_find_jit(frame_code_offset(link)),
                         keeper_that_can_die(GET(site.tables->scopes[0].body))};
}

/* Saving. The frames come newest first, so they are written downward from the far ends of the arrays, and then moved
 * down to what was there. Once they do not fit they are only measured. */

typedef struct {
    KnownSite *sites;
    StackPlace generation;      /* The upper half of each frame's place. */
    uint32_t words, references; /* Taken so far. */
    uint32_t word_room, reference_room;
    Word *word_end;
    Ref *reference_end;
    JitCode *unanchored;
} Writer;

static ALWAYS_INLINE const KnownSite *known_site(const Writer *writer, const FrameLink *link) {
    KnownSite *known = &writer->sites[frame_return_offset(link) % KNOWN_SITES];
    if (UNLIKELY(known->place != (writer->generation | frame_return_offset(link)))) learn_site(known, link);
    return known;
}

static ALWAYS_INLINE void add_reference(Writer *writer, Ref reference) {
    if (reference && LIKELY(++writer->references <= writer->reference_room))
        writer->reference_end[-(ptrdiff_t)writer->references] = reference;
}
/* NOLINTNEXTLINE(readability-non-const-parameter): it is a PlaceVisitor. */
static ALWAYS_INLINE void add_place(Ref *place, void *writer) { add_reference(writer, *place); }

/* Gives where the segment goes, if it fits. Its references are all that were added since `earlier`. */
static ALWAYS_INLINE void *add_segment(Writer *writer, uint32_t words, uint32_t earlier) {
    writer->words += words += WORDS_IN(Trailer);
    if (UNLIKELY(writer->words > writer->word_room)) return NULL;
    if (!saved_frames_are_young) saved_frames_are_young = true; /* Carriers share the cache line. */
    Word *const start = writer->word_end - writer->words;
    *(Trailer *)(start + words - WORDS_IN(Trailer)) = (Trailer){words, writer->references - earlier, current_epoch()};
    return start;
}

static bool has_reference_beyond_arguments(const InterpretedFrame *frame) {
    for (uint32_t local = frame->method->arg_slots; local < frame->body->max_locals; local++)
        if (frame->locals[local] > SLOT_REF) return true;
    return false;
}

static ALWAYS_INLINE void add_interpreted(Writer *writer, InterpretedFrame *frame) {
    const uint32_t earlier = writer->references, slots = (uint32_t)(frame->top - frame->locals);
    if (has_reference_beyond_arguments(frame) && unread_locals_matter(frame->method)) dead_locals_clear_frame(frame);
    frame_visit_interpreted(frame, add_place, writer);
    if (keeper_that_can_die(frame->body)) add_reference(writer, body_keeper(frame->body)->object);
    InterpretedFrame *const copy = add_segment(writer, WORDS_IN(InterpretedFrame) + slots, earlier);
    if (!copy) return;
    *copy = *frame;
    memcpy(copy + 1, frame->locals, slots * sizeof(Slot));
}

static ALWAYS_INLINE void add_native(Writer *writer, const NativeFrame *frame) {
    if (method_is_linker(frame->method)) return;
    const uint32_t earlier = writer->references, count = frame->method->arg_count;
    frame_visit_native(frame, add_place, writer);
    NativeFrame *const copy = add_segment(writer, WORDS_IN(NativeFrame) + count, earlier);
    if (!copy) return;
    *copy = *frame;
    memcpy(copy + 1, frame->args, count * sizeof(Value));
}

static size_t bytes_before_link(bool is_in_stub) { return is_in_stub ? offsetof(StubFrame, link) : 0; }

/* The segment ends in a link to C. A method has taken its stack arguments by its first site, so those are left. */
static void copy_compiled(CompiledRun *copy, const FrameLink *first, const FrameLink *end, bool is_in_stub) {
    *copy = (CompiledRun){.header.kind = FRAME_COMPILED, .is_in_stub = is_in_stub};
    const char *start = (const char *)first - bytes_before_link(is_in_stub);
    memcpy(copy + 1, start, (size_t)((const char *)end - start));
    const ptrdiff_t shift = (char *)(copy + 1) - start;
    for (const FrameLink *link = first; link != end; link = frame_caller(link))
        *(FrameLink *)((char *)link + shift) = frame_link_without_addresses(link);
    *(FrameLink *)((char *)end + shift) = (FrameLink){.return_address = target_entry_return};
}

static ALWAYS_INLINE void add_compiled(Writer *writer, const CompiledRun *run) {
    bool is_in_stub = run->is_in_stub;
    for (const FrameLink *link = run->link; !target_is_entry_link(link); is_in_stub = false) {
        const FrameLink *first = link;
        const uint32_t earlier = writer->references;
        Ref owners[SEGMENT_BYTES / sizeof(FrameLink) + 1];
        size_t count = 0;
        do {
            const KnownSite *site = known_site(writer, link);
            frame_visit_references(link, site->map, add_place, writer);
            const Ref owner = site->code ? code_anchor(site->code) : site->keeper ? site->keeper->object : 0;
            if (site->code && !owner) writer->unanchored = site->code;
            if (owner && (!count || owners[count - 1] != owner)) owners[count++] = owner;
            link = frame_caller(link);
        } while (!target_is_entry_link(link) && (const char *)link - (const char *)first < SEGMENT_BYTES);
        while (count) add_reference(writer, owners[--count]);
        const size_t size = bytes_before_link(is_in_stub) + (size_t)((const char *)(link + 1) - (const char *)first);
        CompiledRun *const copy = add_segment(writer, WORDS_IN(CompiledRun) + (uint32_t)(size / sizeof(Word)), earlier);
        if (copy) copy_compiled(copy, first, link, is_in_stub);
    }
}

static ALWAYS_INLINE void add_frames(Writer *writer, const Frame *newest) {
    for (const Frame *frame = newest; frame->kind != FRAME_CONTINUATION; frame = frame->caller) {
        if (frame->kind == FRAME_COMPILED)
            add_compiled(writer, (const CompiledRun *)frame);
        else if (frame->kind == FRAME_INTERPRETED)
            add_interpreted(writer, (InterpretedFrame *)frame);
        else
            add_native(writer, (const NativeFrame *)frame);
    }
}

static bool is_fit(Ref array, uint32_t needed) {
    const uint32_t length = array ? (uint32_t)array_length(array) : 0;
    return array && length >= needed && length <= MAX(WASTEFUL_TIMES * needed, (uint32_t)SMALL_LENGTH);
}

/* Most threads park once, or always at one depth, so a first array has nothing to spare. */
static bool replace_array(Thread *t, Ref chunk, Ref *field, Class *cls, uint32_t used, uint32_t needed) {
    const Ref array = array_allocate(t, cls, (int32_t)(*field ? needed + needed / SPARE_SHARE : needed));
    if (!array) return false;
    const bool has_references = cls->element_type == TYPE_REF;
    if (used) memcpy(array_data(array), array_data(*field), used * (has_references ? sizeof(Ref) : sizeof(Word)));
    if (used && has_references) gc_mark_cards(array_data(array), used);
    *field = array;
    gc_mark_card(ref_address(chunk));
    return true;
}

static Ref rooted_chunk(Thread *t) {
    const Ref continuation = t->continuation->continuation;
    if (saved_stack_of(continuation)) return root_local(t, saved_stack_of(continuation));
    const Ref chunk = object_new(t, KNOWN_CLASS(t, "jdk/internal/vm/StackChunk"));
    if (chunk) SET_REF_FIELD(continuation, "jdk/internal/vm/Continuation", "tail", chunk);
    return chunk;
}

/* It is rooted, and so lasts until the frames have been saved. */
static bool make_anchor(Thread *t, JitCode *code) {
    const Ref anchor = array_new(t, KNOWN_CLASS(t, "[Ljava/lang/Object;"), (int32_t)code->constant_count + 1);
    if (!anchor) return false;
    array_store_ref(anchor, 0, body_keeper(GET(code_tables(&code->range)->scopes[0].body))->object);
    for (uint32_t i = 0; i < code->constant_count; i++) array_store_ref(anchor, (int32_t)i + 1, code->constants[i]);
    Ref *const root = root_weak(0);
    if (!__sync_bool_compare_and_swap(&code->anchor, NULL, root)) root_release(root);
    __sync_bool_compare_and_swap(code->anchor, 0, anchor);
    root_local(t, code_anchor(code));
    return true;
}

/* The frames must be measured anew after this, as a collection may clear dead locals. The words' array comes first, so
 * a chunk with the other has both. */
static bool make_room(Thread *t, Ref chunk, JitCode *unanchored, uint32_t words, uint32_t references) {
    if (words * sizeof(Word) > thread_stack_capacity(t)) return throw_stack_overflow(t);
    if (unanchored) return make_anchor(t, unanchored);
    Class *objects = KNOWN_CLASS(t, "[Ljava/lang/Object;");
    return objects &&
           (is_fit(*word_array(chunk), words) ||
            replace_array(t, chunk, word_array(chunk), class_primitive_array(TYPE_LONG), USED_WORDS(chunk), words)) &&
           (is_fit(*reference_array(chunk), references) ||
            replace_array(t, chunk, reference_array(chunk), objects, USED_REFERENCES(chunk), references));
}

static ALWAYS_INLINE Writer writer_for(const Thread *t, Ref chunk) {
    Writer writer = {.sites = t->known_sites, .generation = (StackPlace)code_map_generation() << 32};
    if (!*reference_array(chunk)) return writer;
    writer.word_room = (uint32_t)array_length(*word_array(chunk)) - USED_WORDS(chunk);
    writer.word_end = words_of(chunk) + array_length(*word_array(chunk));
    writer.reference_room = (uint32_t)array_length(*reference_array(chunk)) - USED_REFERENCES(chunk);
    writer.reference_end = references_of(chunk) + array_length(*reference_array(chunk));
    return writer;
}

/* Leaves no reference beyond the used ones, where it would keep its object alive. */
static void close_gap(Ref chunk, const Writer *writer) {
    memmove(words_of(chunk) + USED_WORDS(chunk), writer->word_end - writer->words, writer->words * sizeof(Word));
    USED_WORDS(chunk) += writer->words;
    Ref *const to = references_of(chunk) + USED_REFERENCES(chunk), *const from =
                                                                       writer->reference_end - writer->references;
    for (uint32_t i = 0; from != to && i < writer->references; i++) {
        __atomic_store_n(&to[i], from[i], __ATOMIC_RELAXED);
        __atomic_store_n(&from[i], 0, __ATOMIC_RELAXED);
    }
    if (writer->references) gc_mark_cards(to, writer->references);
    USED_REFERENCES(chunk) += writer->references;
}

bool saved_stack_add(Thread *t, const Frame *newest) {
    if (!t->known_sites) t->known_sites = memory_allocate(KNOWN_SITES * sizeof(KnownSite));
    const Ref chunk = rooted_chunk(t);
    while (chunk) {
        Writer writer = writer_for(t, chunk);
        add_frames(&writer, newest);
        if (!writer.unanchored && is_fit(*word_array(chunk), USED_WORDS(chunk) + writer.words) &&
            is_fit(*reference_array(chunk), USED_REFERENCES(chunk) + writer.references)) {
            close_gap(chunk, &writer);
            return true;
        }
        for (uint32_t i = MIN(writer.references, writer.reference_room); i; i--)
            writer.reference_end[-(ptrdiff_t)i] = 0;
        if (!make_room(t, chunk, writer.unanchored, USED_WORDS(chunk) + writer.words,
                       USED_REFERENCES(chunk) + writer.references))
            break;
    }
    return false;
}

/* Reading. */

static void update_place(Ref *place, void *context) {
    const Ref **next = context;
    if (*place) *place = *--*next;
}

typedef struct {
    const Ref *next;
    VEC(ObjectMove) moves;
} MoveSearch;

/* NOLINTNEXTLINE(readability-non-const-parameter): it is a PlaceVisitor. */
static void note_move(Ref *place, void *context) {
    MoveSearch *search = context;
    if (*place && *place != *--search->next) VEC_PUSH(&search->moves, (ObjectMove){*place, *search->next});
}

static void update_compiled(const CompiledRun *run, const Ref *references_end) {
    MoveSearch search = {.next = references_end};
    for (FrameLink *link = run->link; !target_is_entry_link(link); link = frame_caller(link)) {
        const Site site = frame_site(link);
        search.moves.count = 0;
        frame_visit_references(link, site.references, note_move, &search);
        if (search.moves.count) frame_relocate(link, search.moves.items, search.moves.count);
        if (site.tables->is_invalid) frame_mark(link);
    }
    free(search.moves.items);
}

static SavedCursor cursor_at_newest(Ref chunk) {
    return (SavedCursor){chunk, USED_WORDS(chunk), USED_REFERENCES(chunk)};
}

SavedCursor saved_stack_begin(Ref continuation) {
    const Ref chunk = saved_stack_of(continuation);
    return chunk ? cursor_at_newest(chunk) : (SavedCursor){0};
}

const Frame *saved_stack_next(SavedCursor *cursor) {
    Trailer *const trailer = (Trailer *)(words_of(cursor->chunk) + cursor->words) - 1;
    const Ref *references = references_of(cursor->chunk) + cursor->references;
    cursor->words -= trailer->words;
    cursor->references -= trailer->references;
    const bool is_stale = trailer->epoch != current_epoch();
    Frame *const frame = (Frame *)(words_of(cursor->chunk) + cursor->words);
    if (frame->kind == FRAME_COMPILED) {
        CompiledRun *const run = (CompiledRun *)frame;
        run->link = (FrameLink *)((char *)(run + 1) + bytes_before_link(run->is_in_stub));
        if (is_stale) update_compiled(run, references);
    } else if (frame->kind == FRAME_INTERPRETED) {
        InterpretedFrame *const interpreted = (InterpretedFrame *)frame;
        interpreted->locals = (Slot *)(interpreted + 1);
        interpreted->top = (Slot *)trailer;
        if (is_stale) frame_visit_interpreted(interpreted, update_place, &references);
    } else {
        NativeFrame *const native = (NativeFrame *)frame;
        native->args = (const Value *)(native + 1);
        if (is_stale) frame_visit_native(native, update_place, &references);
    }
    if (is_stale) trailer->epoch = current_epoch();
    return frame;
}

/* Running. Nothing collects garbage between taking a segment off and linking its frames to the thread's. */

static const Frame *take_newest(Ref chunk, size_t *size) {
    SavedCursor cursor = cursor_at_newest(chunk);
    const Frame *frame = saved_stack_next(&cursor);
    *size = (USED_WORDS(chunk) - cursor.words - WORDS_IN(Trailer)) * sizeof(Word);
    Ref *const references = references_of(chunk);
    for (uint32_t i = USED_REFERENCES(chunk); i > cursor.references;)
        __atomic_store_n(&references[--i], 0, __ATOMIC_RELAXED);
    USED_WORDS(chunk) = cursor.words;
    USED_REFERENCES(chunk) = cursor.references;
    return frame;
}

static __attribute__((noinline)) void run_interpreted(Thread *t, const InterpretedFrame *saved,
                                                      bool has_entered_monitor, Value *result) {
    Slot slots[saved->body->max_locals + saved->body->max_stack + 1];
    const size_t count = (size_t)(saved->top - saved->locals);
    InterpretedFrame frame = *saved;
    frame.header.caller = t->top_frame;
    frame.locals = memcpy(slots, saved->locals, count * sizeof(Slot));
    frame.top = slots + count;
    t->top_frame = &frame.header;
    if (is_debugged()) vm_hooks.debugger->rebuilt(t, 1);
    if (has_entered_monitor)
        interpreter_finish_locking(&frame);
    else if (!t->exception)
        interpreter_finish_invoke(&frame, interpreter_awaited_type(&frame), *result);
    /* A synchronized method is entered, as agents see it, once it has its monitor. */
    if (has_entered_monitor && frame.pc == frame.body->code && t->interprets_only) vm_hooks.debugger->entered(t);
    interpreter_resume(t, &frame, result);
}

typedef struct {
    const Thread *t;
    const CompiledRun *run;
    size_t size; /* From the first link up to the last. */
    Value result;
} Reinstatement;

static bool reinstate(StubFrame *stub, void *context) {
    const Reinstatement *what = context;
    const size_t before = bytes_before_link(what->run->is_in_stub);
    stub->first = what->result;
    memcpy((char *)&stub->link - before, what->run + 1, before + what->size);
    for (FrameLink *link = &stub->link; !target_is_entry_link(link); link = frame_caller(link))
        if (!frame_copy_is_marked(link)) frame_unmark(link);
    return !what->t->exception;
}

static void run_compiled(Thread *t, const CompiledRun *run, size_t segment_size, Value *result) {
    const size_t size = (size_t)((const char *)run + segment_size - (const char *)run->link) - sizeof(FrameLink);
    *result = target_resume(t, size, reinstate, &(Reinstatement){t, run, size, *result});
}

bool saved_stack_can_hold(const NativeFrame *frame) {
    return method_is_linker(frame->method) ? frame->method->kind != METHOD_LINK_TO_NATIVE
                                           : accessor_is_call(frame->method);
}

void saved_stack_run(Thread *t, bool has_entered_monitor) {
    const Ref chunk = root_local(t, saved_stack_of(t->continuation->continuation));
    const RootScope scope = scope_open(t);
    for (Value result = {0}; USED_WORDS(chunk); has_entered_monitor = false) {
        size_t size;
        const Frame *frame = take_newest(chunk, &size);
        const NativeFrame *native = (const NativeFrame *)frame;
        if (frame->kind == FRAME_COMPILED)
            run_compiled(t, (const CompiledRun *)frame, size, &result);
        else if (frame->kind == FRAME_INTERPRETED)
            run_interpreted(t, (const InterpretedFrame *)frame, has_entered_monitor, &result);
        else if (!t->exception && accessor_is_call(native->method))
            accessor_finish_call(t, native->method, native->args, &result);
        scope_close(t, scope);
    }
}
