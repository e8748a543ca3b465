/* A Method or Field object keeps the bytes of its annotations and parses them when it is first asked, which may be many
 * redefinitions later. So the indexes in them must mean the same for ever. The library sees the pool that the class was
 * defined with, followed by those constants of later versions that annotations have needed. The annotations of a
 * version are renumbered to fit as they are handed out. */
#include "vm/jdk/reflect/annotations.h"
#include "loader.h"
#include "vm/classfile/reader.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/threads/exception.h"

enum { MAX_NESTING = 256 };

static MUTEX(RANK_CLASSES) additions_lock;

/* Of this Class only the pool counts. NULL while nothing has been added. */
static Class *additions_of(const Class *cls) { return cls->history.offset ? GET(GET(cls->history)->constants) : NULL; }

uint32_t annotations_pool_size(const Class *cls) {
    const Class *additions = additions_of(cls);
    return cls->pool_count + (additions ? __atomic_load_n(&additions->pool_count, __ATOMIC_ACQUIRE) : 0U);
}

Class *annotations_pool_with(Class *cls, int32_t *index) {
    if (*index < cls->pool_count || !additions_of(cls)) return cls;
    *index -= cls->pool_count;
    return additions_of(cls);
}

/* The search starts at `guess`. -1 if it is not there. */
static int32_t find_constant(const Class *cls, PoolTag tag, PoolEntry wanted, uint32_t guess) {
    for (uint32_t tried = 0; cls && tried < cls->pool_count; tried++) {
        const uint16_t i = (uint16_t)((guess + tried) % cls->pool_count);
        if (pool_tag(cls, i) == tag && !memcmp(pool_entry(cls, i), &wanted, sizeof wanted)) return i;
    }
    return -1;
}

static int32_t add_constant(const Class *cls, PoolTag tag, PoolEntry entry) {
    ASSERT_LOCKED_LAST(&additions_lock);
    Loader *keeper = class_keeper(cls);
    Class *additions = additions_of(cls) ?: loader_allocate(keeper, sizeof *additions);
    const uint16_t count = additions->pool_count;
    if (!(count & (count - 1))) {
        PoolTag *tags = loader_allocate(keeper, (2U * count + 1) * sizeof *tags);
        PoolEntry *entries = loader_allocate(keeper, (2U * count + 1) * sizeof *entries);
        if (count) memcpy(tags, GET(additions->pool_tags), count * sizeof *tags);
        if (count) memcpy(entries, GET(additions->pool), count * sizeof *entries);
        SET(additions->pool_tags, tags);
        SET(additions->pool, entries);
    }
    if (tag == POOL_UTF8) SET(entry.symbol, symbol_keep(class_symbols(cls), GET(entry.symbol)));
    ((PoolTag *)GET(additions->pool_tags))[count] = tag;
    *pool_entry(additions, count) = entry;
    additions->state = cls->state;
    __atomic_store_n(&additions->pool_count, count + 1, __ATOMIC_RELEASE);
    SET(GET(cls->history)->constants, additions);
    return count;
}

typedef struct {
    Reader in; /* Over the copy that is being renumbered. */
    const Class *version;
    bool lacks_room;
} Renumbering;

/* An index that no annotation may have becomes 0, which the library refuses too. */
static uint16_t lasting_index(Renumbering *r, uint16_t index) {
    const Class *cls = class_identity(r->version);
    const PoolTag tag = index < r->version->pool_count ? pool_tag(r->version, index) : POOL_UNUSED;
    if (tag == POOL_UNUSED || tag > POOL_DOUBLE) return 0;
    const PoolEntry entry = *pool_entry(r->version, index);
    int32_t found = find_constant(cls, tag, entry, index);
    if (found >= 0) return (uint16_t)found;
    mutex_lock(&additions_lock);
    found = find_constant(additions_of(cls), tag, entry, 0);
    if (found < 0 && annotations_pool_size(cls) < UINT16_MAX) found = add_constant(cls, tag, entry);
    mutex_unlock(&additions_lock);
    r->lacks_room |= found < 0;
    return (uint16_t)(cls->pool_count + found);
}

static void renumber_index(Renumbering *r) {
    uint8_t *at = (uint8_t *)reader_take(&r->in, 2);
    if (!at) return;
    const uint16_t index = lasting_index(r, read_be16(at));
    at[0] = (uint8_t)(index >> 8);
    at[1] = (uint8_t)index;
}

static void renumber_annotation(Renumbering *r, int depth);

/* JVMS 4.7.16.1 */
static void renumber_value(Renumbering *r, int depth) {
    const uint8_t tag = reader_u1(&r->in);
    if (depth > MAX_NESTING) {
        r->lacks_room = true;
    } else if (tag == '@') {
        renumber_annotation(r, depth + 1);
    } else if (tag == '[') {
        for (int count = reader_u2(&r->in); count && !r->in.overrun; count--) renumber_value(r, depth + 1);
    } else {
        renumber_index(r);
        if (tag == 'e') renumber_index(r);
    }
}

static void renumber_annotation(Renumbering *r, int depth) {
    renumber_index(r);
    for (int count = reader_u2(&r->in); count && !r->in.overrun; count--) {
        renumber_index(r);
        renumber_value(r, depth);
    }
}

/* JVMS 4.7.20.1 and 4.7.20.2, for the targets outside code. */
static void skip_type_target(Reader *in) {
    static const uint8_t sizes[] = {[0x00] = 1, [0x01] = 1, [0x10] = 2, [0x11] = 2, [0x12] = 2, [0x16] = 1, [0x17] = 2};
    const uint8_t target = reader_u1(in);
    reader_take(in, target < COUNT_OF(sizes) ? sizes[target] : SIZE_MAX);
    reader_take(in, 2 * (size_t)reader_u1(in));
}

static void renumber(Renumbering *r, AnnotationsKind kind) {
    if (kind == ANNOTATION_DEFAULT) return renumber_value(r, 0);
    for (int lists = kind == PARAMETER_ANNOTATIONS ? reader_u1(&r->in) : 1; lists; lists--) {
        for (int count = reader_u2(&r->in); count && !r->in.overrun; count--) {
            if (kind == TYPE_ANNOTATIONS) skip_type_target(&r->in);
            renumber_annotation(r, 0);
        }
    }
}

const Symbol *annotations_attribute(AnnotationsKind kind) {
    switch (kind) {
    case PLAIN_ANNOTATIONS: return SYMBOL("RuntimeVisibleAnnotations");
    case PARAMETER_ANNOTATIONS: return SYMBOL("RuntimeVisibleParameterAnnotations");
    case TYPE_ANNOTATIONS: return SYMBOL("RuntimeVisibleTypeAnnotations");
    default: return SYMBOL("AnnotationDefault");
    }
}

Ref annotations_new(Thread *t, const Class *version, Bytes attribute, AnnotationsKind kind) {
    const Ref array = array_from_bytes(t, attribute.data, attribute.length);
    if (!array || !class_is_version(version)) return array;
    Renumbering r = {.in = reader_of((Bytes){array_data(array), attribute.length}), .version = version};
    renumber(&r, kind);
    if (r.lacks_room) throw_new(t, EXC_INTERNAL, "the annotations of redefined %s are too large", class_name(version));
    return r.lacks_room ? 0 : array;
}
