#include "snapshot/write.h"
#include "snapshot/canonical.h"
#include "snapshot/class_files.h"
#include "snapshot/code.h"
#include "snapshot/destination.h"
#include "snapshot/file.h"
#include "snapshot/fork.h"
#include "snapshot/identity.h"
#include "snapshot/merge.h"
#include "snapshot/report.h"
#include "snapshot/tables.h"
#include "vm/options.h"
#include <stdio.h>

/* The structures that the writer makes rather than copies. */
typedef struct {
    Room symbols, class_path, tables[LOADER_NONE + 1], segments[BUILTIN_LOADER_COUNT];
    ClassVec table_entries[LOADER_NONE + 1];
} Rooms;

static uint32_t forward(const Image *image, const void *address) { return image_forward(image, space_offset(address)); }

/* Which classes a loader has initiated is for each run to find out. */
static ClassVec table_entries(BuiltinLoader which, const ClassVec *classes) {
    ClassVec entries = {0};
    for (size_t i = 0; i < classes->count; i++) {
        Class *cls = classes->items[i];
        const bool fits = choose_is_adoptable(cls) ? which == LOADER_NONE : GET(cls->loader) == loader_builtin(which);
        if (fits && choose_source(cls)) VEC_PUSH(&entries, cls);
    }
    return entries;
}

static Rooms reserve_rooms(Image *image, const ClassVec *classes, SnapshotRoots *roots) {
    Rooms rooms;
    size_t symbol_count;
    image_symbols(image, &symbol_count);
    roots->symbol_capacity = table_capacity_for(symbol_count);
    rooms.symbols = image_reserve(image, PART_INDEXES, roots->symbol_capacity * sizeof(SymbolLink));
    rooms.class_path = image_reserve(image, PART_INDEXES, roots->class_path_count * sizeof(EntryIdentity));
    for (BuiltinLoader which = 0; which <= LOADER_NONE; which++) {
        rooms.table_entries[which] = table_entries(which, classes);
        const uint32_t capacity = table_capacity_for(rooms.table_entries[which].count);
        if (which != LOADER_NONE) rooms.segments[which] = image_reserve(image, PART_INDEXES, sizeof(Segment));
        rooms.tables[which] = image_reserve(image, PART_INDEXES, sizeof(ClassTable) + capacity * sizeof(ClassLink));
    }
    return rooms;
}

static void fill_symbols(const Image *image, const Rooms *rooms, SnapshotRoots *roots) {
    size_t count;
    const Symbol *const *symbols = image_symbols(image, &count);
    roots->symbols.offset = image_room_offset(image, rooms->symbols);
    for (size_t i = 0; i < count; i++)
        table_insert(image_at(image, roots->symbols.offset), roots->symbol_capacity, symbols[i]->hash,
                     forward(image, symbols[i]));
}

static void fill_table(const Image *image, const Rooms *rooms, BuiltinLoader which, SnapshotRoots *roots) {
    const ClassVec *entries = &rooms->table_entries[which];
    roots->tables[which].offset = image_room_offset(image, rooms->tables[which]);
    ClassTable *table = image_at(image, roots->tables[which].offset);
    *table = (ClassTable){table_capacity_for(entries->count), (uint32_t)entries->count};
    for (size_t i = 0; i < entries->count; i++) {
        const Class *cls = entries->items[i];
        table_insert((uint32_t *)table->slots, table->capacity,
                     which == LOADER_NONE ? cls->content.words[0] : GET(cls->name)->hash, forward(image, cls));
    }
}

/* The stored classes of a loader make one segment, which is full. */
static void fill_segment(const Image *image, const Rooms *rooms, BuiltinLoader which, const ClassVec *classes,
                         SnapshotRoots *roots) {
    roots->segments[which].offset = image_room_offset(image, rooms->segments[which]);
    Segment *segment = image_at(image, roots->segments[which].offset);
    segment->used = segment->size = sizeof *segment;
    for (size_t i = classes->count; i-- > 0;) {
        if (GET(classes->items[i]->loader) != loader_builtin(which) || choose_is_adoptable(classes->items[i])) continue;
        const uint32_t offset = forward(image, classes->items[i]);
        ((Class *)image_at(image, offset))->next_in_segment = segment->first_class;
        segment->first_class.offset = offset;
    }
}

static void fill_roots(const Image *image, const Rooms *rooms, const ClassVec *classes, const ClassPath *class_path,
                       SnapshotHeader *header) {
    SnapshotRoots *roots = &header->roots;
    fill_symbols(image, rooms, roots);
    for (BuiltinLoader which = 0; which <= LOADER_NONE; which++) fill_table(image, rooms, which, roots);
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++)
        fill_segment(image, rooms, which, classes, roots);
    for (int i = 0; i < PRIMITIVE_TYPE_COUNT; i++) roots->primitives[i].offset = forward(image, primitive_classes[i]);
    roots->class_path.offset = image_room_offset(image, rooms->class_path);
    EntryIdentity *identities = image_at(image, roots->class_path.offset);
    for (uint32_t i = 0; i < roots->class_path_count; i++) identities[i] = class_path->items[i].identity;
    roots->state_size = image_part_size(image, PART_STATE);
    for (Part part = 0; part < PART_COUNT; part++) header->part_sizes[part] = image_part_size(image, part);
}

static ClassVec ordered_classes(bool reproducible) {
    ClassVec classes = choose_classes();
    if (reproducible) canonical_sort(&classes);
    return classes;
}

/* Fills `image` and the header. Returns the code image, for the caller to free, or NULL. */
static uint8_t *build(Image *image, const ClassPath *class_path, bool reproducible, SnapshotHeader *header,
                      Error *error) {
    ClassVec classes = ordered_classes(reproducible);
    StoredCode code = code_compile(&classes, reproducible);
    report_phase("link and compile");
    free(classes.items);
    classes = ordered_classes(reproducible);
    for (size_t i = 0; i < classes.count; i++) image_add_class(image, classes.items[i]);
    const Rooms rooms = reserve_rooms(image, &classes, &header->roots);
    code_reserve(&code, image);
    const ClassFiles class_files = header->is_compressed ? (ClassFiles){0} : class_files_reserve(image, &classes);
    uint8_t *code_image = NULL;
    if (image_fill(image, error)) {
        fill_roots(image, &rooms, &classes, class_path, header);
        header->roots.class_files = class_files_fill(image, &class_files);
        code_image = code_place(&code, image, &header->roots);
        header->images[IMAGE_CLASSES].size = (uint32_t)image_bytes(image).length;
        header->images[IMAGE_CODE].size = code.size;
        report("%zu classes in %u KB, code for %u of %zu methods in %u KB", classes.count,
               header->images[IMAGE_CLASSES].size / 1024, code.compiled_count, code.methods.count, code.size / 1024);
    }
    for (BuiltinLoader which = 0; which <= LOADER_NONE; which++) free(rooms.table_entries[which].items);
    free(class_files.files.items);
    code_free(&code);
    free(classes.items);
    report_phase("lay out");
    return code_image;
}

static size_t count_unchanged(const ClassPath *before) {
    const ClassPath now = class_path_scan(before->count);
    size_t count = 0;
    while (count < now.count &&
           !memcmp(&now.items[count].identity, &before->items[count].identity, sizeof(EntryIdentity)))
        count++;
    return count;
}

void snapshot_prepare_to_write(size_t class_path_limit) { class_path_at_start(class_path_limit); }

bool snapshot_write_stopped(const void *argument, Error *error) {
    const SnapshotOptions *options = argument;
    const ClassPath class_path = class_path_at_start(0);
    if (!choose_is_possible(error)) return false;
    const bool base_only = options->base_only;
    SnapshotHeader header = {.identity = identity_of_run(base_only),
                             .cpu_features = stored_code_cpu_features(),
                             .is_compressed = options->compress};
    snprintf(header.jdk_version, sizeof header.jdk_version, "%s", options_property("java.vm.version"));
    Image *image = image_new();
    questions_guess = true;
    merge_unused();
    header.roots.class_path_count = choose_begin(&class_path, count_unchanged(&class_path), base_only);
    uint8_t *code_image = build(image, &class_path, options->reproducible, &header, error);
    choose_end();
    const bool saved =
        code_image && snapshot_file_save(snapshot_write_path(options), &header,
                                         (const uint8_t *[]){image_bytes(image).data, code_image}, error);
    free(code_image);
    image_free(image);
    report_phase("save");
    return saved;
}

bool snapshot_write(Thread *t, const SnapshotOptions *options, Error *error) {
    const char *path = snapshot_write_path(options);
    if (!destination_begin(path, error)) return false;
    const bool written = fork_and_run(t, snapshot_write_stopped, options, error);
    if (!written) destination_tidy(path);
    return written;
}
