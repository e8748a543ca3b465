#include "vm/core/classes/transformation.h"
#include "vm/core/classes/known.h"
#include "vm/core/classes/module.h"
#include "vm/core/threads/call.h"

static MUTEX(RANK_CLASSES) originals_lock;

/* A keeper's table has one of these under the offset of each class that has ever had an original. */
static ByteVec *find_original(const Class *cls) {
    ASSERT_LOCKED_LAST(&originals_lock);
    return space_at(hash_first(GET(class_keeper(cls)->originals), space_offset(cls)));
}

void transformation_free(Transformation *transformation) {
    free(transformation->answer.items);
    free(transformation->original.items);
}

void transformation_commit(const Class *cls, Transformation *transformation) {
    Loader *keeper = class_keeper(cls);
    mutex_lock(&originals_lock);
    ByteVec *kept = find_original(cls);
    if (!kept && transformation->original.items) {
        kept = loader_allocate(keeper, sizeof *kept);
        loader_hash_insert(keeper, &keeper->originals, space_offset(cls), kept);
    }
    if (kept) {
        free(kept->items);
        *kept = transformation->original;
    }
    mutex_unlock(&originals_lock);
    transformation->original = (ByteVec){0};
}

bool transformation_original(const Class *cls, ByteVec *bytes) {
    mutex_lock(&originals_lock);
    const ByteVec *kept = find_original(cls);
    const bool has_any = kept && kept->items;
    if (has_any) memcpy(VEC_EXTEND(bytes, kept->count), kept->items, kept->count);
    mutex_unlock(&originals_lock);
    return has_any;
}

void transformation_forget(Loader *keeper) {
    for (uint32_t index = 0, link; (link = hash_next(GET(keeper->originals), &index));)
        free(((ByteVec *)space_at(link))->items);
    SET(keeper->originals, NULL);
}

bool transformation_add_reads(Thread *t, const Class *cls) {
    const Ref module = module_note_transformed(GET(cls->loader), GET(cls->package));
    return !module ||
           call_direct(t, KNOWN_METHOD(t, "jdk/internal/module/Modules", "transformedByAgent", "(Ljava/lang/Module;)V"),
                       ARGS({.ref = module}), NULL);
}
