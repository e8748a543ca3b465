#include "snapshot/write/code.h"
#include "bytecode.h"
#include "options.h"
#include "profile.h"
#include "questions.h"
#include "snapshot/write/canonical.h"
#include "snapshot/write/links.h"

enum { MAX_COMPILER_THREADS = 8, MOST_HOT_METHODS = 8192, WARM_CALLS = 256, BREAKPOINT = 0xcc };

static bool has_run(const Method *method) {
    return method->kind == METHOD_BYTECODE && profile_find(method_body(method));
}

static void link_call_sites(const MethodBody *body) {
    for (uint32_t bci = 0; bci < body->code_length;) {
        const Insn insn = insn_at(body->code, bci);
        if (insn.op == OP_invokedynamic) resolve_invoke_quietly(body, body->code + bci);
        bci = insn.next_bci;
    }
}

/* A profile is allocated at a method's first call. Code from an earlier snapshot keeps its order, and comes first. */
static uint32_t first_use(const Method *method) {
    const bool was_stored = method_body(method)->trained.offset && method->entry >= SPACE_STORED_CODE;
    return was_stored ? method->entry : space_offset(profile_find(method_body(method)));
}

/* Code that runs again and again should lie on few pages, for the processor's caches. */
static int coldness(const void *stored) {
    const Profile *profile = profile_find(method_body(((const StoredMethod *)stored)->method));
    return profile->samples ? 0 : profile->calls >= WARM_CALLS ? 1 : 2;
}

static int by_heat_and_first_use(const void *a, const void *b) {
    if (coldness(a) != coldness(b)) return coldness(a) - coldness(b);
    const uint32_t left = first_use(((const StoredMethod *)a)->method),
                   right = first_use(((const StoredMethod *)b)->method);
    return (left > right) - (left < right);
}

typedef struct {
    StoredCode *code;
    const StoredLinks *links;
    uint32_t hot_samples;
    size_t next;
} Queue;

static uint32_t samples_of(const StoredMethod *stored) { return profile_find(method_body(stored->method))->samples; }

/* After a short training, any sample makes a method hot. After a long one, that would be most methods. */
static uint32_t count_hot_samples(const StoredCode *code) {
    size_t total = 0;
    for (size_t i = 0; i < code->methods.count; i++) total += samples_of(&code->methods.items[i]);
    return (uint32_t)(total / MOST_HOT_METHODS) + 1;
}

static void *compile_queued(void *argument) {
    Queue *queue = argument;
    for (size_t i; (i = __atomic_fetch_add(&queue->next, 1, __ATOMIC_RELAXED)) < queue->code->methods.count;) {
        StoredMethod *stored = &queue->code->methods.items[i];
        stored->compiled = stored_code_compile(stored->method, queue->links, samples_of(stored) >= queue->hot_samples);
    }
    return NULL;
}

/* The caller works too, so a thread that cannot start only costs time. */
static void compile_all(StoredCode *code, int thread_count) {
    Queue queue = {code, links_begin(), count_hot_samples(code), 0};
    pthread_t threads[MAX_COMPILER_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, COMPILER_STACK_SIZE);
    int count = 0;
    while (count < thread_count - 1 && count < MAX_COMPILER_THREADS &&
           !pthread_create(&threads[count], &attributes, compile_queued, &queue))
        count++;
    pthread_attr_destroy(&attributes);
    compile_queued(&queue);
    while (count > 0) pthread_join(threads[--count], NULL);
    links_end();
}

StoredCode code_compile(const ClassVec *classes, bool reproducible) {
    StoredCode code = {0};
    for (size_t i = 0; i < classes->count; i++) {
        Class *cls = classes->items[i];
        resolve_all_quietly(cls);
        for (Method *method = GET(cls->methods); method && method < GET(cls->methods) + cls->method_count; method++) {
            if (!has_run(method)) continue;
            if (cls->call_site_count) link_call_sites(method_body(method));
            VEC_PUSH(&code.methods, (StoredMethod){.method = method});
        }
    }
    if (reproducible)
        canonical_guess_profiles(classes);
    else if (code.methods.count)
        qsort(code.methods.items, code.methods.count, sizeof(StoredMethod), by_heat_and_first_use);
    /* Guards are numbered in the order in which threads ask for them. */
    compile_all(&code, reproducible ? 1 : vm_options.processor_count);
    return code;
}

void code_reserve(StoredCode *code, Image *image) {
    uint32_t size = 0;
    for (size_t i = 0; i < code->methods.count; i++) {
        StoredMethod *stored = &code->methods.items[i];
        if (!stored->compiled || stored_code_size(stored->compiled) > image_limit(IMAGE_CODE) - SNAPSHOT_PAGE - size)
            continue;
        stored->entry = SPACE_STORED_CODE + size;
        size += ALIGN_UP(stored_code_size(stored->compiled), STORED_CODE_ALIGNMENT);
        stored->tables = image_reserve(image, PART_CODE_TABLES, stored_code_tables_size(stored->compiled));
        code->compiled_count++;
    }
    code->ranges = image_reserve(image, PART_INDEXES, code->compiled_count * sizeof(CodeRange));
    code->size = ALIGN_UP(size, SNAPSHOT_PAGE);
}

static Method *copy_of(const Image *image, const Method *method) {
    return image_at(image, image_forward(image, space_offset(method)));
}

static uint32_t forward(const CodePlacement *placement, uint32_t offset) {
    const uint32_t forwarded = image_forward(placement->context, offset);
    if (!forwarded) fatal("stored code refers to offset %#x, which is not stored", offset);
    return forwarded;
}

static uint32_t entry_of(const CodePlacement *placement, const Method *callee) {
    return copy_of(placement->context, callee)->entry;
}

uint8_t *code_place(const StoredCode *code, Image *image, SnapshotRoots *roots) {
    for (size_t i = 0; i < code->methods.count; i++)
        if (code->methods.items[i].entry)
            copy_of(image, code->methods.items[i].method)->entry = code->methods.items[i].entry;
    uint8_t *bytes = memset(memory_allocate(code->size), BREAKPOINT, code->size);
    roots->code_ranges.offset = image_room_offset(image, code->ranges);
    CodeRange *ranges = image_at(image, roots->code_ranges.offset);
    for (size_t i = 0; i < code->methods.count; i++) {
        const StoredMethod *stored = &code->methods.items[i];
        if (!stored->entry) continue;
        const uint32_t tables = image_room_offset(image, stored->tables);
        stored_code_place(stored->compiled, &(CodePlacement){stored->entry, bytes + (stored->entry - SPACE_STORED_CODE),
                                                             image_at(image, tables), forward, entry_of, image});
        ranges[roots->code_range_count++] = (CodeRange){stored->entry, stored_code_size(stored->compiled), tables};
    }
    return bytes;
}

void code_free(StoredCode *code) {
    for (size_t i = 0; i < code->methods.count; i++)
        if (code->methods.items[i].compiled) stored_code_free(code->methods.items[i].compiled);
    free(code->methods.items);
}
