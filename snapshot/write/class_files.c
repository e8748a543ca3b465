#include "snapshot/write/class_files.h"

static const PackedClass *file_at(const void *item) { return *(const PackedClass *const *)item; }
static int by_content(const void *a, const void *b) {
    return content_compare(&file_at(a)->content, &file_at(b)->content);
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
        if (!(cls->flags & CLASS_FROM_JAR) || !choose_is_adoptable(cls)) continue;
        const void *found = bsearch(&cls->content, known.items, known.count, sizeof *known.items, has_content);
        if (!found) continue;
        VEC_PUSH(&chosen.files, file_at(found));
        size += room_for(file_at(found));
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
