#include "vm/compiler/feedback.h"
#include "base/hash.h"
#include "loader.h"
#include "vm/core/objects/object.h"

enum {
    FIRST_WEIGHT = 16,   /* Of a sample. Each use of the samples quarters that of later ones. */
    LEAST_SAMPLES = 12,  /* Fewer say nothing. */
    ENOUGH_SAMPLES = 48, /* So many are worth a new version. */
    MOST_USES = 2,       /* After these the site is sampled no more. */
    MOST_TESTS = 4,      /* More would take longer than the call through the tables. */
    LEAST_SHARE = 16,    /* A class needs one part in this many. */
    MANY_EXCEPTIONS = 64,
};

uint32_t feedback_path(uint32_t inner, const Method *method, uint32_t bci) {
    const uint32_t member = hash_pair(GET(method->name)->hash, GET(method->descriptor)->hash);
    return hash_pair(hash_pair(inner, GET(GET(method->owner)->name)->hash), hash_pair(member, bci));
}

static Feedback *find_from(Feedback *feedback, uint32_t path) {
    while (feedback && feedback->path != path) feedback = GET(feedback->next);
    return feedback;
}

Feedback *feedback_find(const Method *root, uint32_t path) {
    const Profile *profile = GET(GET(method_body(root)->state)->profile);
    return profile ? find_from(GET(profile->feedback), path) : NULL;
}

/* Threads that race may each add a record. The older is then never found. */
static Feedback *feedback_at(const Site *site) {
    const InlinedScope *scopes = site->tables->scopes;
    uint32_t path = feedback_path(0, GET(scopes[site->scope].method), site->bci);
    for (uint32_t index = site->scope; index; index = scopes[index].caller)
        path = feedback_path(path, GET(scopes[scopes[index].caller].method), scopes[index].caller_bci);
    Method *root = GET(scopes[0].method);
    Profile *profile = profile_of(method_body(root));
    Feedback *feedback = find_from(GET(profile->feedback), path);
    if (feedback) return feedback;
    feedback = loader_allocate(method_keeper(root), sizeof *feedback);
    feedback->path = path;
    while (!__atomic_compare_exchange_n(&profile->feedback.offset, &feedback->next.offset, space_offset(feedback), true,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
    }
    return feedback;
}

uint32_t feedback_common_receivers(const Feedback *feedback, Receiver common[FEEDBACK_RECEIVERS]) {
    const uint32_t whole = feedback->weight;
    if (whole < LEAST_SAMPLES * FIRST_WEIGHT) return 0;
    uint32_t count = 0, covered = 0;
    for (uint32_t i = 0; i < FEEDBACK_RECEIVERS; i++) {
        const Receiver receiver = feedback->receivers[i];
        if (!receiver.cls.offset || receiver.weight < whole / LEAST_SHARE) continue;
        uint32_t place = count++;
        for (; place && common[place - 1].weight < receiver.weight; place--) common[place] = common[place - 1];
        common[place] = receiver;
    }
    if (count > MOST_TESTS) count = MOST_TESTS;
    for (uint32_t i = 0; i < count; i++) covered += common[i].weight;
    return covered >= whole / 2 ? count : 0;
}

bool feedback_has_enough_samples(const Feedback *feedback) {
    return feedback->jit.new_samples >= ENOUGH_SAMPLES &&
           feedback_common_receivers(feedback, (Receiver[FEEDBACK_RECEIVERS]){0});
}

/* A loop also traps when it has enough samples, which refutes no speculation. */
Feedback *feedback_note_trap(const Site *site) {
    Feedback *feedback = feedback_at(site);
    if (feedback_has_enough_samples(feedback)) return feedback;
    feedback->has_trapped = true;
    feedback->has_trapped_when_hot |= site->tables->is_hot;
    return feedback;
}

bool feedback_catches_often(const Feedback *feedback) { return feedback->exceptions >= MANY_EXCEPTIONS; }

bool feedback_has_busy_handlers(const Method *method) {
    const Profile *profile = GET(GET(method_body(method)->state)->profile);
    return profile && profile->has_busy_handlers;
}

/* False if none of the site's methods has handlers. */
static bool mark_handlers_busy(const Site *site) {
    bool has_handlers = false;
    for (uint32_t index = site->scope;; index = site->tables->scopes[index].caller) {
        Method *method = GET(site->tables->scopes[index].method);
        if (method_body(method)->handler_count)
            profile_of(method_body(method))->has_busy_handlers = has_handlers = true;
        if (!index) return has_handlers;
    }
}

Feedback *feedback_note_exception(const Site *site) {
    Feedback *feedback = feedback_at(site);
    if (!feedback_catches_often(feedback)) feedback->exceptions++;
    if (!feedback_catches_often(feedback)) return NULL;
    return mark_handlers_busy(site) || site->resumption == RESUME_TO_THROW ? feedback : NULL;
}

/* A class that was seen only once gives way to a new one. */
static void count_receiver(Feedback *feedback, const Class *cls, uint32_t weight) {
    Receiver *lightest = feedback->receivers;
    for (Receiver *each = lightest; each < feedback->receivers + FEEDBACK_RECEIVERS; each++) {
        if (GET(each->cls) == cls) {
            each->weight += weight;
            return;
        }
        if (each->weight < lightest->weight) lightest = each;
    }
    if (lightest->weight <= weight) *lightest = (Receiver){{space_offset(cls)}, weight};
}

const Feedback *feedback_note_receiver(const Site *site, Ref receiver) {
    Feedback *feedback = feedback_at(site);
    if (feedback->jit.new_samples < UINT16_MAX && feedback_wants_samples(feedback)) {
        const uint32_t weight = FIRST_WEIGHT >> 2 * feedback->jit.uses;
        const Class *cls = object_class(receiver);
        feedback->jit.new_samples++;
        feedback->weight += weight;
        if (loader_outlives(class_keeper(cls), method_keeper(GET(site->tables->scopes[0].method))))
            count_receiver(feedback, cls, weight);
    }
    return feedback;
}

bool feedback_is_saturated(const Feedback *feedback) {
    return !feedback_wants_samples(feedback) || feedback->jit.new_samples >= 2 * ENOUGH_SAMPLES;
}

void feedback_note_use(Feedback *feedback) {
    if (feedback->jit.new_samples < LEAST_SAMPLES) return;
    feedback->jit.uses += feedback->jit.new_samples >= ENOUGH_SAMPLES || !feedback->jit.uses;
    feedback->jit.new_samples = 0;
}

bool feedback_wants_samples(const Feedback *feedback) { return !feedback || feedback->jit.uses < MOST_USES; }
