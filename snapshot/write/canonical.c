#include "snapshot/write/canonical.h"
#include "profile.h"
#include "snapshot/file/format.h"
#include "snapshot/write/guess.h"

static const float MOST_CALLS = 1000, RECURSIVE_CALLS = 4;

static int by_name(const void *a, const void *b) {
    const Class *left = *(Class *const *)a, *right = *(Class *const *)b;
    return strcmp(class_name(left), class_name(right)) ?: memcmp(&left->content, &right->content, sizeof left->content) ?: (left > right) - (left < right);
}

void canonical_sort(ClassVec *classes) {
    if (classes->count) qsort(classes->items, classes->count, sizeof(Class *), by_name);
}

/* A method that ran. */
typedef struct {
    Method *method;
    GuessedCalls calls;
    size_t next_call; /* How far the walk has come in it. */
    bool is_called, is_met, is_finished, is_recursive;
    float runs;
} Vertex;
typedef VEC(Vertex *) Vertices;

static Vertex **vertices;

static Vertex **vertex_of(const Method *method) { return SIDE_TABLE_AT(vertices, method); }

static Vertices make_vertices(const ClassVec *classes) {
    Vertices all = {0};
    for (size_t i = 0; i < classes->count; i++) {
        for (int m = 0; m < classes->items[i]->method_count; m++) {
            Method *method = &GET(classes->items[i]->methods)[m];
            if (method->kind != METHOD_BYTECODE || !profile_find(method_body(method))) continue;
            Vertex *vertex = *vertex_of(method) = memory_allocate(sizeof *vertex);
            *vertex = (Vertex){.method = method, .calls = guess_profile(method)};
            VEC_PUSH(&all, vertex);
        }
    }
    return all;
}

static void note_callees(const Vertex *caller) {
    for (size_t i = 0; i < caller->calls.count; i++) {
        Vertex *callee = *vertex_of(caller->calls.items[i].callee);
        if (callee) callee->is_called = true;
    }
}

static void meet(Vertex *vertex, Vertices *stack) {
    if (!vertex) return;
    vertex->is_recursive |= vertex->is_met && !vertex->is_finished;
    if (!vertex->is_met) VEC_PUSH(stack, vertex);
    vertex->is_met = true;
}

/* Depth first, with a stack of its own, as chains of calls can be longer than any real one. */
static void walk_from(Vertex *root, Vertices *finished) {
    Vertices stack = {0};
    meet(root, &stack);
    while (stack.count) {
        Vertex *top = stack.items[stack.count - 1];
        top->is_finished = top->next_call == top->calls.count;
        if (top->is_finished)
            VEC_PUSH(finished, stack.items[--stack.count]);
        else
            meet(*vertex_of(top->calls.items[top->next_call++].callee), &stack);
    }
    free(stack.items);
}

static void spread_runs(const Vertex *caller) {
    const float guessed = caller->runs * (caller->is_recursive ? RECURSIVE_CALLS : 1);
    const float runs = guessed < 1 ? 1 : guessed > MOST_CALLS ? MOST_CALLS : guessed;
    profile_of(method_body(caller->method))->calls = (uint32_t)runs;
    for (size_t i = 0; i < caller->calls.count; i++) {
        Vertex *callee = *vertex_of(caller->calls.items[i].callee);
        if (callee) callee->runs += runs * caller->calls.items[i].runs;
    }
}

/* A method runs as often as its callers call it, and once if none does. Callers come first, but for recursion. */
static void guess_call_counts(const Vertices *all) {
    Vertices finished = {0};
    for (size_t i = 0; i < all->count; i++) note_callees(all->items[i]);
    for (size_t i = 0; i < all->count; i++)
        if (!all->items[i]->is_called) walk_from(all->items[i], &finished);
    for (size_t i = 0; i < all->count; i++) walk_from(all->items[i], &finished);
    while (finished.count) spread_runs(finished.items[--finished.count]);
    free(finished.items);
}

void canonical_guess_profiles(const ClassVec *classes) {
    vertices = SIDE_TABLE_NEW(Method, Vertex *);
    call_graph_begin(classes);
    const Vertices all = make_vertices(classes);
    call_graph_end();
    guess_call_counts(&all);
    for (size_t i = 0; i < all.count; i++) {
        free(all.items[i]->calls.items);
        free(all.items[i]);
    }
    free(all.items);
    free(vertices);
}
