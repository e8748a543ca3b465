#include "snapshot/cache/misses.h"
#include "frozen.h"
#include "snapshot/class_path/class_path.h"

enum { MOST_EARLIER_MARKS = 1 << 14 }; /* A program that makes new classes each time would collect them for ever. */

static int by_class(const void *a, const void *b) {
    const Mark left = *(const Mark *)a | MARK_ASKED_FOR, right = *(const Mark *)b | MARK_ASKED_FOR;
    return (left > right) - (left < right);
}

static const Mark *find(const Marks *marks, Mark mark) {
    return marks->count ? bsearch(&mark, marks->items, marks->count, sizeof mark, by_class) : NULL;
}

static void sort(Marks *marks) {
    if (marks->count) qsort(marks->items, marks->count, sizeof(Mark), by_class);
}

/* Of the class path or the module path. */
static bool is_from_planned_jar(const Class *cls) {
    const int index = class_path_index_of(cls);
    return index >= 0 && class_path_plan()->items[index].jar;
}

/* A generator such as Mockito can claim that a jar gave its classes. */
static bool is_from_file(const Class *cls) {
    return cls->source.offset && GET(cls->source)->kind != SOURCE_CLAIMED_JAR;
}

static void count(Misses *misses, const Class *cls) {
    const ClassSource *source = GET(cls->source);
    const Mark mark = (Mark)(GET(cls->name)->hash ^ cls->content.words[0]) & ~(Mark)MARK_ASKED_FOR;
    const Mark *earlier = find(&misses->earlier, mark);
    const bool is_shareable =
        is_from_planned_jar(cls) || cls->flags & CLASS_FROM_JAR || (source && source->kind == SOURCE_IMAGE);
    VEC_PUSH(&misses->marks, earlier ? *earlier : mark);
    if (earlier && *earlier & MARK_ASKED_FOR) {
        misses->repeated++;
    } else if (earlier || is_from_file(cls)) {
        misses->fresh++;
        misses->shareable += is_shareable;
    }
}

Misses misses_count(Marks earlier) {
    Misses misses = {.earlier = earlier};
    for (const Loader *loader = loader_boot(); loader; loader = loader_next_any(loader)) {
        ClassSegmentIter iter = class_segment_iter(loader);
        for (const Class *cls; (cls = class_segment_next_any(&iter));)
            if (!class_is_stored(cls) && !class_is_array(cls) && !class_is_primitive(cls) &&
                !(cls->flags & CLASS_VM_MADE))
                count(&misses, cls);
    }
    sort(&misses.marks);
    return misses;
}

Marks misses_remember(Misses *misses, bool are_asked_for) {
    const Marks *own = &misses->marks, *earlier = &misses->earlier;
    Marks all = {0};
    for (size_t i = 0; i < own->count; i++) VEC_PUSH(&all, own->items[i] | (are_asked_for ? MARK_ASKED_FOR : 0));
    for (size_t i = 0; earlier->count <= MOST_EARLIER_MARKS && i < earlier->count; i++)
        if (!find(own, earlier->items[i])) VEC_PUSH(&all, earlier->items[i]);
    sort(&all);
    free(own->items);
    free(earlier->items);
    return all;
}
