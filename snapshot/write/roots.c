#include "snapshot/write/roots.h"
#include "frozen.h"
#include "snapshot/class_path/opening.h"
#include "snapshot/write/choose.h"

static uint32_t forward(const Image *image, const void *address) { return image_forward(image, space_offset(address)); }

/* Only what a loader defined: which classes it has initiated is for each run to find out. */
static bool is_in_table(const Class *cls, BuiltinLoader which) {
    if (!choose_source(cls)) return false;
    return choose_is_adoptable(cls) ? which == LOADER_NONE : GET(cls->loader) == loader_builtin(which);
}

static bool is_in_segment(const Class *cls, BuiltinLoader which) {
    return GET(cls->loader) == loader_builtin(which) && !choose_is_adoptable(cls);
}

static uint32_t count_of(const ClassVec *classes, bool (*belongs)(const Class *, BuiltinLoader), BuiltinLoader which) {
    uint32_t count = 0;
    for (size_t i = 0; i < classes->count; i++) count += belongs(classes->items[i], which);
    return count;
}

static uint32_t segment_size_for(const ClassVec *classes, BuiltinLoader which) {
    return sizeof(Segment) + count_of(classes, is_in_segment, which) * sizeof(ClassLink);
}

RootRooms roots_reserve(Image *image, const ClassVec *classes, SnapshotRoots *roots) {
    RootRooms rooms;
    size_t symbol_count;
    image_symbols(image, &symbol_count);
    rooms.symbols = image_reserve_table(image, symbol_count);
    rooms.class_path = image_reserve(image, PART_INDEXES, roots->class_path_count * sizeof(EntryIdentity));
    for (BuiltinLoader which = 0; which <= LOADER_NONE; which++) {
        if (which != LOADER_NONE)
            rooms.segments[which] = image_reserve(image, PART_INDEXES, segment_size_for(classes, which));
        rooms.tables[which] = image_reserve_table(image, count_of(classes, is_in_table, which));
    }
    rooms.extents = jdk_image_extents(classes, &roots->jdk_digest);
    roots->jdk_extent_count = (uint32_t)rooms.extents.count;
    rooms.jdk_extents = image_reserve(image, PART_INDEXES, rooms.extents.count * sizeof(FileExtent));
    return rooms;
}

static void fill_symbols(const Image *image, const RootRooms *rooms, SnapshotRoots *roots) {
    size_t count;
    const Symbol *const *symbols = image_symbols(image, &count);
    HashTable *table = image_start_table(image, rooms->symbols, count, &roots->symbols);
    for (size_t i = 0; i < count; i++) hash_add(table, symbols[i]->hash, forward(image, symbols[i]));
}

static void fill_table(const Image *image, const RootRooms *rooms, BuiltinLoader which, const ClassVec *classes,
                       SnapshotRoots *roots) {
    HashTable *table =
        image_start_table(image, rooms->tables[which], count_of(classes, is_in_table, which), &roots->tables[which]);
    for (size_t i = 0; i < classes->count; i++) {
        const Class *cls = classes->items[i];
        if (!is_in_table(cls, which)) continue;
        hash_add(table, which == LOADER_NONE ? cls->content.words[0] : GET(cls->name)->hash, forward(image, cls));
    }
}

/* The stored classes of a loader make one segment, which is full. */
static void fill_segment(const Image *image, const RootRooms *rooms, BuiltinLoader which, const ClassVec *classes,
                         SnapshotRoots *roots) {
    roots->segments[which].offset = image_room_offset(image, rooms->segments[which]);
    Segment *segment = image_at(image, roots->segments[which].offset);
    segment->used = sizeof *segment;
    segment->size = segment_size_for(classes, which);
    for (size_t i = classes->count; i-- > 0;)
        if (is_in_segment(classes->items[i], which))
            segment_classes(segment, ++segment->class_count)->offset = forward(image, classes->items[i]);
}

void roots_fill(const Image *image, const RootRooms *rooms, const ClassVec *classes, SnapshotRoots *roots) {
    fill_symbols(image, rooms, roots);
    for (BuiltinLoader which = 0; which <= LOADER_NONE; which++) fill_table(image, rooms, which, classes, roots);
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++)
        fill_segment(image, rooms, which, classes, roots);
    for (int i = 0; i < PRIMITIVE_TYPE_COUNT; i++) roots->primitives[i].offset = forward(image, primitive_classes[i]);
    roots->class_path.offset = image_room_offset(image, rooms->class_path);
    EntryIdentity *identities = image_at(image, roots->class_path.offset);
    for (uint32_t i = 0; i < roots->class_path_count; i++) identities[i] = opening_identity_of(i);
    roots->jdk_extents.offset = image_room_offset(image, rooms->jdk_extents);
    memcpy(image_at(image, roots->jdk_extents.offset), rooms->extents.items, rooms->extents.count * sizeof(FileExtent));
    roots->state_size = image_part_size(image, PART_STATE);
}

static const PackedClass *file_at(const void *item) { return *(const PackedClass *const *)item; }
static int by_content(const void *a, const void *b) {
    const PackedClass *left = file_at(a), *right = file_at(b);
    return content_compare(&left->content, &right->content) ?: content_compare(&left->input, &right->input)
           ?: (int)(packed_size(left) - packed_size(right)) ?: memcmp(left, right, packed_size(left));
}
static int has_content(const void *content, const void *item) {
    return content_compare(content, &file_at(item)->content);
}

static size_t room_for(const PackedClass *file) { return ALIGN_UP(packed_size(file), _Alignof(PackedClass)); }

ClassFiles class_files_reserve(Image *image, const ClassVec *classes) {
    const PackedVec known = packed_all();
    if (!known.count) return (ClassFiles){0};
    qsort(known.items, known.count, sizeof *known.items, by_content);
    ClassFiles chosen = {0};
    size_t size = 0;
    for (size_t i = 0; i < classes->count; i++) {
        const Class *cls = classes->items[i];
        if (!(cls->flags & CLASS_FROM_JAR) || !(choose_is_adoptable(cls) || agents_have_seen_classes)) continue;
        const PackedClass **found = bsearch(&cls->content, known.items, known.count, sizeof *known.items, has_content);
        if (!found) continue;
        /* A file may have been read in several ways. */
        while (found > known.items && !has_content(&cls->content, found - 1)) found--;
        for (const PackedClass *last = NULL; found < known.items + known.count && !has_content(&cls->content, found);
             last = *found++) {
            if (last && content_equals(&last->input, &(*found)->input)) continue;
            VEC_PUSH(&chosen.files, *found);
            size += room_for(*found);
        }
    }
    free(known.items);
    if (!size) return chosen;
    chosen.records = image_reserve(image, PART_CLASS_FILES, size);
    chosen.slots = image_reserve_table(image, chosen.files.count);
    return chosen;
}

PackedTable class_files_fill(const Image *image, const ClassFiles *class_files) {
    if (!class_files->files.count) return (PackedTable){0};
    PackedTable table = {0};
    HashTable *by_input = image_start_table(image, class_files->slots, class_files->files.count, &table.by_input);
    table.start = table.end = image_room_offset(image, class_files->records);
    for (size_t i = 0; i < class_files->files.count; i++) {
        const PackedClass *file = class_files->files.items[i];
        memcpy(image_at(image, table.end), file, packed_size(file));
        hash_add(by_input, file->input.words[0], table.end);
        table.end += (uint32_t)room_for(file);
    }
    return table;
}
