#include "snapshot/write/choose.h"
#include "base/text.h"
#include "frozen.h"
#include "guard.h"
#include "hierarchy.h"
#include "questions.h"
#include "snapshot/file/report.h"
#include "snapshot/restore/stale.h"
#include "snapshot/write/claims.h"
#include "snapshot/write/privacy.h"

/* In rising order: a class gets no better verdict than what it is made from. */
typedef enum { UNDECIDED, LEFT_OUT, ADOPTABLE, BY_NAME } Verdict;

typedef struct {
    Verdict verdict;
    LINK(const ClassSource) source;
} Decision;

typedef struct {
    const void *place; /* A URL's symbol, or for a family its loader. */
    const Symbol *package;
    uint32_t path_index;
    const ClassSource *stored; /* NULL: no snapshot can check this place. */
} SourceKey;

static struct {
    bool base_only;
    Privacy privacy; /* Zeros if private classes may be stored. */
    Decision *decisions;
    VEC(SourceKey) sources;
} choice;

static Decision *decision_of(const Class *cls) { return SIDE_TABLE_AT(choice.decisions, cls); }
static Verdict verdict_of(const Class *cls);
static Verdict lesser(Verdict a, Verdict b) { return a < b ? a : b; }

static Verdict leave_out(const Class *cls, const char *reason) {
    if (!choice.base_only) report("left out %s: %s", CLASS_JAVA_NAME(cls), reason);
    return LEFT_OUT;
}

/* A VM-made class cannot resolve its links again by name, and has no bytes to take its strings from. */
static Verdict judge_vm_made(const Class *cls) {
    if (cls->flags & CLASS_MAGIC) return LEFT_OUT; /* An adapter of reflection, which only an object leads to. */
    const Class *host = GET(cls->nest_host);
    Verdict verdict = verdict_of(host);
    resolve_all_quietly((Class *)cls); /* So that no link is added after the verdict. */
    const bool may_have_strings = verdict == BY_NAME || host->flags & CLASS_FROM_JAR;
    for (uint16_t i = 1; i < cls->pool_count; i++) {
        if (pool_tag(cls, i) == POOL_STRING && !may_have_strings)
            return leave_out(cls, "its text may be the run's data");
        const Class *target = pool_linked_class(cls, i);
        if (!target || target == cls) continue;
        verdict = lesser(verdict, verdict_of(target));
        if (verdict == BY_NAME && !choose_link_is_certain(host, target)) verdict = ADOPTABLE;
    }
    return verdict == LEFT_OUT ? leave_out(cls, "a class that it uses is left out") : verdict;
}

static const ClassSource *new_source(ClassSource source) {
    SET(source.domain, space_allocate_state(sizeof(Ref)));
    return memcpy(space_allocate_meta(sizeof source), &source, sizeof source);
}

static int entry_index(const Class *cls) {
    return GET(cls->loader) == loader_builtin(LOADER_APP) ? class_path_index_of(cls) : -1;
}

static const ClassSource *make_searched_source(const Class *cls) {
    const ClassSource *live = GET(cls->source);
    if (GET(cls->loader) != loader_boot() && boot_layer_may_patch(cls)) return NULL;
    if (live->kind == SOURCE_IMAGE) return new_source(*live);
    const int index = entry_index(cls);
    const PlannedJar *jar = index < 0 ? NULL : class_path_plan()->items[index].jar;
    if (index < 0 || (jar && jar->survey.is_signed)) return NULL;
    return new_source((ClassSource){.kind = live->kind, .path_index = (uint32_t)index});
}

static const ClassSource *make_family(const Class *cls) {
    const Loader *loader = GET(cls->loader);
    const uint32_t bound_to = loader_is_builtin(loader) ? (uint32_t)(loader - loader_boot()) : LOADER_NONE;
    return new_source((ClassSource){.kind = SOURCE_CONTENT, .path_index = bound_to});
}

/* Classes of one package tend to come together, so the search starts at the newest. */
static const ClassSource *shared_source(SourceKey key, const Class *cls, const ClassSource *(*make)(const Class *cls)) {
    for (size_t i = choice.sources.count; i-- > 0;)
        if (choice.sources.items[i].place == key.place && choice.sources.items[i].package == key.package &&
            choice.sources.items[i].path_index == key.path_index)
            return choice.sources.items[i].stored;
    key.stored = make(cls);
    VEC_PUSH(&choice.sources, key);
    return key.stored;
}

/* NULL unless a built-in loader's search found the class, and a later run can check that it would again. */
static const ClassSource *searched_source(const Class *cls) {
    const ClassSource *source = GET(cls->source);
    if (!source || !source_is_searched(source)) return NULL;
    /* A jar spells some such names in other bytes than a symbol does, and a folder as the locale says. */
    if (source_is_entry(source) && !text_is_ascii(class_name(cls))) return NULL;
    if (choice.base_only && (source->kind != SOURCE_IMAGE || GET(source->url) != SYMBOL("jrt:/java.base"))) return NULL;
    const void *place = source->url.offset ? (const void *)GET(source->url) : source;
    return shared_source((SourceKey){.place = place, .package = GET(cls->package), .path_index = source->path_index},
                         cls, make_searched_source);
}

/* Otherwise a generated class's strings would be stored. */
static void check_claim(Class *cls) {
    const ClassSource *source = GET(cls->source);
    if (source && source->kind == SOURCE_CLAIMED_JAR && !claim_holds(GET(source->url), cls))
        cls->flags &= (uint16_t)~CLASS_FROM_JAR;
}

static Verdict judge_defined(const Class *cls) {
    check_claim((Class *)cls);
    Verdict verdict = cls->super.offset ? verdict_of(GET(cls->super)) : BY_NAME;
    for (int i = 0; i < cls->interface_count; i++) verdict = lesser(verdict, verdict_of(class_interface(cls, i)));
    if (verdict == LEFT_OUT) return leave_out(cls, "a supertype is left out");
    const Loader *loader = GET(cls->loader);
    if (!(cls->flags & CLASS_HIDDEN) && loader_find(loader, GET(cls->name)) != cls)
        return LEFT_OUT; /* It lost a race. */
    if (choice.privacy.snapshot_folder && privacy_reason_to_hide(&choice.privacy, cls))
        return leave_out(cls, "it may be generated, or comes from a private file");

    const ClassSource *source = verdict == BY_NAME ? searched_source(cls) : NULL;
    if (!source) {
        if (content_equals(&cls->content, &(ContentHash){0})) return leave_out(cls, "it is from a patch");
        if (choice.base_only && loader != loader_boot()) return LEFT_OUT;
        source = shared_source((SourceKey){.place = loader}, cls, make_family);
        verdict = ADOPTABLE;
    }
    SET(decision_of(cls)->source, source);
    return verdict;
}

static Verdict judge_version(const Class *version) {
    if (choice.privacy.snapshot_folder || verdict_of(GET(version->origin)) == LEFT_OUT) return LEFT_OUT;
    decision_of(version)->source = decision_of(GET(version->origin))->source;
    return ADOPTABLE;
}

static Verdict judge(const Class *cls) {
    if (GET(cls->loader) == loader_builtin(LOADER_NONE) || class_is_withdrawn(cls) || class_keeper(cls)->is_freed)
        return LEFT_OUT;
    if (class_is_version(cls)) return judge_version(cls);
    if (class_is_primitive(cls)) return BY_NAME;
    if (class_is_array(cls)) return verdict_of(GET(cls->component));
    return cls->flags & CLASS_VM_MADE ? judge_vm_made(cls) : judge_defined(cls);
}

static Verdict verdict_of(const Class *cls) {
    Decision *decision = decision_of(cls);
    if (decision->verdict == UNDECIDED) decision->verdict = judge(cls);
    return decision->verdict;
}

bool choose_is_stored(const Class *cls) { return verdict_of(cls) != LEFT_OUT; }
bool choose_is_adoptable(const Class *cls) { return verdict_of(cls) == ADOPTABLE; }
const ClassSource *choose_source(const Class *cls) { return GET(decision_of(cls)->source); }

static bool access_is_lasting(const Class *from, const Class *target) {
    return !choose_source(target) || class_same_package(from, target) ||
           (class_is_of_jdk(from) && class_is_of_jdk(target)) ||
           source_always_exports(choose_source(target), target, choose_source(from));
}

/* A VM-made class is confirmed as a whole, and a class's supertypes before it thaws. Any other class may have changed,
 * or the program may define another by its name first. That is so rare in the JDK that its own links take the risk (see
 * vm/core/frozen/unlink.h), as do those to the classes that every start loads. */
bool choose_link_is_certain(const Class *from, const Class *target) {
    while (class_is_array(target)) target = GET(target->component);
    if (class_identity(from) == target || class_is_primitive(target) || from->flags & CLASS_VM_MADE ||
        target == GET(from->super))
        return true;
    for (int i = 0; i < from->interface_count; i++)
        if (target == class_interface(from, i)) return true;
    if (access_package_may_be_refused(from, target)) return false;
    if (!loader_is_builtin(GET(from->loader)) || verdict_of(target) != BY_NAME || !access_is_lasting(from, target))
        return false;
    return class_is_subtype(from, target) || target->flags & CLASS_VM_MADE ||
           (choose_source(target)->kind == SOURCE_IMAGE && (from->flags & CLASS_TRUSTED || target->flags & CLASS_CORE));
}

ClassVec choose_classes(void) {
    ClassVec classes = {0};
    for (const Loader *loader = loader_boot(); loader; loader = loader_next_any(loader)) {
        ClassSegmentIter iter = class_segment_iter(loader);
        for (Class *cls; (cls = class_segment_next_any(&iter));)
            if (choose_is_stored(cls)) VEC_PUSH(&classes, cls);
    }
    if (classes.count) qsort(classes.items, classes.count, sizeof(Class *), compare_pointers);
    return classes;
}

static void forget_unprovable_verification(Class *cls) {
    const GuardList *guards = GET(cls->guards);
    for (uint32_t i = 0; guards && i < guards->count; i++) {
        const Class *consulted = guards->items[i].kind == GUARD_VERIFICATION ? GET(guards->items[i].expected) : NULL;
        if (consulted && !choose_is_stored(consulted)) cls->flags &= (uint16_t)~CLASS_VERIFIED;
    }
}

bool choose_is_possible(Error *error) {
    ClassSegmentIter iter = class_segment_iter(loader_boot());
    for (const Class *cls; (cls = class_segment_next(&iter));)
        if (cls->flags & CLASS_CORE && cls->source.offset && GET(cls->source)->kind == SOURCE_BOOT_PATH)
            return error_set(error, ERR_SNAPSHOT, "%s is patched, and every start needs it", CLASS_JAVA_NAME(cls));
    return true;
}

uint32_t choose_begin(bool base_only, const char *public_path) {
    if (public_path) choice.privacy = privacy_begin(public_path);
    choice.base_only = base_only;
    choice.decisions = SIDE_TABLE_NEW(Class, Decision);
    const ClassVec classes = choose_classes();
    uint32_t entries_used = 0;
    for (size_t i = 0; i < classes.count; i++) {
        forget_unprovable_verification(classes.items[i]);
        const ClassSource *source = choose_source(classes.items[i]);
        if (source && source_is_entry(source) && source->path_index >= entries_used)
            entries_used = source->path_index + 1;
    }
    free(classes.items);
    return entries_used;
}

void choose_end(void) {
    claims_end();
    privacy_end(&choice.privacy);
    free(choice.decisions);
    free(choice.sources.items);
    memset(&choice, 0, sizeof choice);
}
