/* Virtual and interface calls: finding the target, testing for the likely ones, or going through the tables. */
#include "hierarchy.h"
#include "loader.h"
#include "vm/compiler/parse/builder.h"

enum { LARGEST_INHERITED_SIZE = 24 };

/* A likely target. */
typedef struct {
    Method *target;
    Class *cls;  /* NULL if several classes have this target, so that the vtable's entry is tested instead. */
    float share; /* Of all calls. */
} Guess;

typedef struct {
    Guess items[FEEDBACK_RECEIVERS];
    uint32_t count;
    bool is_complete; /* No other receiver has been seen. */
} Guesses;

static size_t vtable_offset(const Method *method) {
    return offsetof(Class, vtable) + method->slot * sizeof(MethodLink);
}

static void call_through_tables(Builder *b, const Method *resolved, Node **args) {
    sample_receiver(b, args[0]);
    if (class_is_interface(GET(resolved->owner))) {
        null_check(b, args[0]);
        return complete_with_call(b, (Node){.call = CALL_INTERFACE, .link = resolved, .is_inlined = is_hot(b)},
                                  resolved, args);
    }
    const bool checks_null = !is_non_null_in(b, args[0], b->block);
    complete_with_call(
        b, (Node){.call = CALL_VIRTUAL, .bits = (int64_t)vtable_offset(resolved), .checks_null = checks_null}, resolved,
        args);
}

/* What an instance of exactly `cls` runs, if the code may call that directly. */
static Method *select_for(const Builder *b, const Class *cls, Method *resolved) {
    if (!cls || class_is_interface(cls) || !class_is_subtype(cls, GET(resolved->owner))) return NULL;
    /* A class that has no instances of its own has no itable methods. */
    if (cls->access & ACC_ABSTRACT && class_is_interface(GET(resolved->owner))) return NULL;
    Method *selected = method_select(cls, resolved);
    return selected && selected->kind != METHOD_ABSTRACT && may_refer_to(b, GET(selected->owner)) ? selected : NULL;
}

static bool cannot_be_overridden(const Method *method) {
    return method->slot == METHOD_NO_SLOT || (method->access | GET(method->owner)->access) & ACC_FINAL;
}

static void guess_class(const Builder *b, Guesses *guesses, Method *resolved, const Class *known, Class *cls,
                        float share) {
    /* What JIT code inlines and folds must outlive it. Stored code folds nothing, and its classes stay mapped. */
    if (!builds_stored_code(b) && !loader_outlives(class_keeper(cls), keeper_of_code(b))) return;
    Method *target = may_refer_to(b, cls) ? select_for(b, cls, resolved) : NULL;
    if (!target || (known && !class_is_subtype(cls, known))) return;
    for (Guess *guess = guesses->items; guess < guesses->items + guesses->count; guess++) {
        if (guess->cls == cls) return;
        if (guess->target != target || class_is_interface(GET(resolved->owner))) continue;
        *guess = (Guess){target, NULL, guess->share + share};
        return;
    }
    guesses->items[guesses->count++] = (Guess){target, cls, share};
}

/* Samples may well miss a third class, so two count only in a loop, which gains most from having no call. */
static bool covers_all(const Builder *b, const Guesses *guesses) {
    const float share = guesses->items[0].share + guesses->items[1].share;
    return guesses->count <= 1U + b->block->is_in_loop && share > 0.999F;
}

/* Where the interpreter saw one class, samples come only from the calls that failed the test for it. */
static Guesses guess_targets(const Builder *b, Method *resolved, const Class *known) {
    Guesses guesses = {0};
    if (b->block->is_cold) return guesses;
    const uint32_t seen = profiled_receiver(b->scope);
    const Feedback *feedback = receiver_feedback(b);
    Receiver common[FEEDBACK_RECEIVERS];
    const uint32_t count = feedback ? feedback_common_receivers(feedback, common) : 0;
    const float seen_share = seen <= PROFILE_ANY_RECEIVER ? 0 : count ? 0.5F : feedback ? 0.9F : 1;
    if (seen_share > 0) guess_class(b, &guesses, resolved, known, space_at(seen), seen_share);
    for (uint32_t i = 0; i < count; i++)
        guess_class(b, &guesses, resolved, known, GET(common[i].cls),
                    (1 - seen_share) * (float)common[i].weight / (float)feedback->weight);
    guesses.is_complete = covers_all(b, &guesses);
    /* Receivers of many classes often inherit one small method. Only those that do not leave samples. */
    if (!guesses.count && !class_is_interface(GET(resolved->owner)) && resolved->kind == METHOD_BYTECODE && is_hot(b) &&
        usable_profile(resolved) && method_body(resolved)->code_length <= LARGEST_INHERITED_SIZE &&
        should_inline(b, resolved, NULL)) {
        guesses.items[guesses.count++] = (Guess){resolved, NULL, 0.7F};
        guesses.is_complete = !feedback && b->block->is_in_loop && may_speculate_on_receiver(b);
    }
    return guesses;
}

static Test test_for(Builder *b, const Guess *guess, const Method *resolved, Node *receiver) {
    Node *cls = class_of(b, receiver);
    if (guess->cls) return (Test){IF_EQ, cls, link_constant(b, guess->cls), false};
    return (Test){IF_EQ, load_from_space(b, cls, vtable_offset(resolved), TYPE_INT), link_constant(b, guess->target),
                  false};
}

static void call_guessed(Builder *b, const Guess *guess, Node **args) {
    learn_type(b, args[0], guess->cls, true, b->block);
    call_exactly(b, guess->target, args);
}

static void call_likeliest_first(Builder *b, const Guesses *guesses, const Method *resolved, Node **args) {
    const bool speculates = guesses->is_complete && may_speculate_on_receiver(b);
    float rest = 1;
    for (const Guess *guess = guesses->items; guess < guesses->items + guesses->count; guess++) {
        const bool is_last = guesses->is_complete && guess == guesses->items + guesses->count - 1;
        if (is_last && speculates) {
            check(b, test_for(b, guess, resolved, args[0]), STATE_OUTDATED, 0);
            return call_guessed(b, guess, args);
        }
        const float likelihood = is_last ? 1 : guess->share < 0.98F * rest ? guess->share / rest : 0.98F;
        const Fork fork = fork_on(b, test_for(b, guess, resolved, args[0]), likelihood);
        if (enter_fork(b, &fork, fork.yes)) call_guessed(b, guess, args);
        if (!enter_fork(b, &fork, fork.no)) return;
        rest -= guess->share;
    }
    call_through_tables(b, resolved, args);
}

void call_selected(Builder *b, Method *resolved, Node **args) {
    const TypeFact known = type_of(b, args[0]);
    Method *target = cannot_be_overridden(resolved) ? resolved : select_for(b, known.cls, resolved);
    if (target && (known.exact || cannot_be_overridden(target))) {
        /* The library's Unsafe is never null, and without the check nothing needs to load it. */
        if (!is_trusted_code(b) || !is_unsafe(GET(target->owner))) null_check(b, args[0]);
        return call_exactly(b, target, args);
    }
    const Guesses guesses = guess_targets(b, resolved, known.cls);
    use_samples(b);
    call_likeliest_first(b, &guesses, resolved, args);
}
