#include "snapshot/choose.h"
#include "snapshot/report.h"
#include "vm/classes/hierarchy.h"
#include "vm/classes/source.h"

typedef enum __attribute__((packed)) { UNDECIDED, STORED, LEFT_OUT } Verdict;

typedef struct {
    const Symbol *url, *package;
    const ClassSource *stored; /* NULL: no snapshot can check this place. */
} SourceKey;

static struct {
    const ClassPath *class_path;
    size_t unchanged_count;
    bool base_only;
    Verdict *verdicts; /* One for each place where a class could start. */
    VEC(SourceKey) sources;
} choice;

static Verdict *verdict_of(const Class *cls) {
    return &choice.verdicts[(space_offset(cls) - SPACE_CLASSES) / sizeof *cls];
}

static bool links_are_stored(const Class *cls) {
    for (uint16_t i = 1; i < cls->pool_count; i++) {
        const PoolEntry *entry = pool_entry(cls, i);
        const PoolTag tag = pool_tag(cls, i);
        if (!entry->cls.offset) continue;
        const Class *target = tag == POOL_CLASS                                    ? GET(entry->cls)
                              : tag == POOL_FIELD                                  ? GET(GET(entry->field)->owner)
                              : tag == POOL_METHOD || tag == POOL_INTERFACE_METHOD ? GET(GET(entry->method)->owner)
                                                                                   : cls;
        if (target != cls && !choose_is_stored(target)) return false;
    }
    return true;
}

static const char *source_objection(const Class *cls) {
    const ClassSource *source = GET(cls->source);
    if (!source) return "no built-in loader's search defined it";
    if (loader_find(GET(cls->loader), GET(cls->name)) != cls) return "another definition won";
    if (source->kind == SOURCE_IMAGE)
        return choice.base_only && GET(source->url) != SYMBOL("jrt:/java.base") ? "it is not in java.base" : NULL;
    if (choice.base_only || source->url.offset) return "it is not from the class path, or its jar is signed";
    return source->path_index < choice.unchanged_count ? NULL : "the class path changed during the run";
}

static const char *objection_to(const Class *cls) {
    if (class_is_primitive(cls)) return NULL;
    if (class_is_array(cls)) return choose_is_stored(GET(cls->component)) ? NULL : "its element class is left out";
    /* A VM-made class cannot resolve its links again by name. */
    if (cls->flags & CLASS_VM_MADE)
        return choose_is_stored(GET(cls->nest_host)) && links_are_stored(cls) ? NULL
                                                                              : "a class that it uses is left out";
    const char *objection = source_objection(cls);
    if (objection) return objection;
    bool has_supertypes = !cls->super.offset || choose_is_stored(GET(cls->super));
    for (int i = 0; i < cls->interface_count; i++) has_supertypes &= choose_is_stored(class_interface(cls, i));
    return has_supertypes ? NULL : "a supertype is left out";
}

bool choose_is_stored(const Class *cls) {
    Verdict *verdict = verdict_of(cls);
    if (*verdict == UNDECIDED) {
        const char *objection = objection_to(cls);
        *verdict = objection ? LEFT_OUT : STORED;
        if (objection && !choice.base_only && !class_is_array(cls) && loader_is_builtin(GET(cls->loader)))
            report("left out %s: %s", CLASS_JAVA_NAME(cls), objection);
    }
    return *verdict == STORED;
}

static const ClassSource *make_stored_source(const ClassSource *live, const Loader *loader) {
    ClassSource source = *live;
    if (live->kind == SOURCE_CLASS_PATH) {
        const int index =
            loader == loader_builtin(LOADER_APP) ? class_path_find_url(choice.class_path, GET(live->url)->text) : -1;
        if (index < 0 || choice.class_path->items[index].is_signed) return NULL;
        source.path_index = (uint32_t)index;
        source.url.offset = 0;
    }
    SET(source.domain, space_allocate_state(sizeof(Ref)));
    return memcpy(space_allocate_meta(sizeof source), &source, sizeof source);
}

/* Classes of one package tend to come together, so the search starts at the newest. */
static void share_source(Class *cls) {
    const ClassSource *live = GET(cls->source);
    if (!live || live->domain.offset) return;
    SourceKey key = {GET(live->url), GET(cls->package), NULL};
    size_t i = choice.sources.count;
    while (i > 0 && (choice.sources.items[i - 1].url != key.url || choice.sources.items[i - 1].package != key.package))
        i--;
    key.stored = i ? choice.sources.items[i - 1].stored : make_stored_source(live, GET(cls->loader));
    if (!i) VEC_PUSH(&choice.sources, key);
    if (key.stored) SET(cls->source, key.stored);
}

static int by_address(const void *a, const void *b) {
    const uint32_t left = space_offset(*(Class *const *)a), right = space_offset(*(Class *const *)b);
    return (left > right) - (left < right);
}

static ClassVec builtin_classes(void) {
    ClassVec classes = {0};
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++) {
        ClassSegmentIter iter = class_segment_iter(loader_builtin(which));
        for (Class *cls; (cls = class_segment_next_any(&iter));) VEC_PUSH(&classes, cls);
    }
    if (classes.count) qsort(classes.items, classes.count, sizeof(Class *), by_address);
    return classes;
}

uint32_t choose_begin(const ClassPath *class_path, size_t unchanged_count, bool base_only) {
    choice.class_path = class_path;
    choice.unchanged_count = unchanged_count;
    choice.base_only = base_only;
    choice.verdicts = memory_allocate(image_limit(IMAGE_CLASSES) / sizeof(Class) + 1);
    const ClassVec classes = builtin_classes();
    for (size_t i = 0; i < classes.count; i++) share_source(classes.items[i]);
    uint32_t entries_used = 0;
    for (size_t i = 0; i < classes.count; i++) {
        const ClassSource *source = GET(classes.items[i]->source);
        if (choose_is_stored(classes.items[i]) && source && source->kind == SOURCE_CLASS_PATH &&
            source->path_index >= entries_used)
            entries_used = source->path_index + 1;
    }
    free(classes.items);
    return entries_used;
}

void choose_end(void) {
    free(choice.verdicts);
    free(choice.sources.items);
    memset(&choice, 0, sizeof choice);
}

ClassVec choose_classes(void) {
    ClassVec classes = builtin_classes();
    size_t kept = 0;
    for (size_t i = 0; i < classes.count; i++)
        if (choose_is_stored(classes.items[i])) classes.items[kept++] = classes.items[i];
    classes.count = kept;
    return classes;
}
