#include "vm/tiering/entrance.h"
#include "loader.h"
#include "profile.h"
#include "vm/code/code_map.h"
#include "vm/code/machine.h"
#include "vm/tiering/jit.h"

/* The first few versions leave out the branches that have not run. Hot code is worth more tries. */
enum { SPECULATING_VERSIONS = 3, SPECULATING_HOT_VERSIONS = 6, MOST_REFINEMENTS = 4 };

/* Held while a list grows or the code of a method changes. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static Entrance *find(const Profile *profile, uint32_t osr_bci) {
    Entrance *entrance = GET(profile->jit.units);
    while (entrance && entrance->osr_bci != osr_bci) entrance = GET(entrance->next);
    return entrance;
}

Entrance *entrance_if_any(const Method *method, uint32_t osr_bci) {
    const Profile *profile = GET(GET(method_body(method)->state)->profile);
    return profile ? find(profile, osr_bci) : NULL;
}

Entrance *entrance_of(Method *method, uint32_t osr_bci) {
    Profile *profile = profile_of(method_body(method));
    Entrance *entrance = find(profile, osr_bci);
    if (entrance) return entrance;
    pthread_mutex_lock(&lock);
    if (!(entrance = find(profile, osr_bci))) {
        entrance = loader_allocate(method_keeper(method), sizeof *entrance);
        *entrance = (Entrance){.next.offset = profile->jit.units.offset, .osr_bci = osr_bci};
        SET(entrance->method, method);
        SET(profile->jit.units, entrance);
    }
    pthread_mutex_unlock(&lock);
    return entrance;
}

/* Without the background thread no code is found to be hot later, so it gets every pass at once. */
CompileRequest entrance_request(const Entrance *entrance) {
    const bool is_hot = entrance->is_hot || !jit_works_in_background();
    return (CompileRequest){
        .method = GET(entrance->method),
        .osr_bci = entrance->osr_bci,
        .speculates = entrance->versions < (is_hot ? SPECULATING_HOT_VERSIONS : SPECULATING_VERSIONS),
        .samples_receivers = entrance->refinements < MOST_REFINEMENTS && entrance->versions < SPECULATING_HOT_VERSIONS,
        .is_hot = is_hot};
}

static uint64_t head_of(uint32_t entry) { return *(const uint64_t *)space_at(entry); }

/* Compiled callers go straight to the old code, which must therefore send them on. */
static void replace(Entrance *start, uint32_t entry) {
    Method *method = GET(start->method);
    const uint32_t old = start->entry ? start->entry : method->entry;
    __atomic_store_n(&method->entry, entry, __ATOMIC_RELEASE);
    if (old != ENTRY_RUNTIME) code_map_rewrite_head(old, target_head_jumping(head_of(old), old, entry));
    start->entry = 0;
}

void entrance_publish(Entrance *entrance, CompiledMethod *compiled, const CodeConstants *constants) {
    const uint32_t entry = compiled ? code_map_install(compiled, constants) : 0;
    stored_code_free(compiled);
    pthread_mutex_lock(&lock);
    if (entrance->osr_bci != NOT_OSR)
        __atomic_store_n(&entrance->entry, entry, __ATOMIC_RELEASE);
    else if (entry)
        replace(entrance, entry);
    entrance->is_refused = !entry;
    entrance->versions++;
    entrance->traps = entrance->requests = 0;
    pthread_mutex_unlock(&lock);
}

bool entrance_set_aside(Entrance *start, uint32_t entry) {
    Method *method = GET(start->method);
    pthread_mutex_lock(&lock);
    const bool is_current = method->entry == entry;
    if (is_current) {
        start->entry = entry;
        start->head = head_of(entry);
        __atomic_store_n(&method->entry, ENTRY_RUNTIME, __ATOMIC_RELEASE);
        code_map_rewrite_head(entry, target_head_reentering(start->head, entry));
    }
    pthread_mutex_unlock(&lock);
    return is_current;
}

void entrance_reinstate(Entrance *start) {
    pthread_mutex_lock(&lock);
    /* In this order, or the runtime and the code would hand a call to and fro. */
    if (start->entry && code_map_rewrite_head(start->entry, start->head)) {
        __atomic_store_n(&GET(start->method)->entry, start->entry, __ATOMIC_RELEASE);
        start->entry = 0;
    }
    pthread_mutex_unlock(&lock);
}

Entrance *entrance_with_code(const Method *method, uint32_t entry) {
    const Profile *profile = profile_find(method_body(method));
    Entrance *entrance = profile ? GET(profile->jit.units) : NULL;
    while (entrance && entrance->entry != entry) entrance = GET(entrance->next);
    return entrance;
}

bool entrance_has_code(const Method *method, uint32_t entry) {
    return method->entry == entry || entrance_with_code(method, entry);
}

void entrance_forget_code(Method *method, uint32_t entry) {
    if (method->entry == entry) method->entry = ENTRY_RUNTIME;
    Entrance *entrance = entrance_with_code(method, entry);
    if (entrance) entrance->entry = 0;
}
