#include "snapshot/restore.h"
#include "snapshot/class_path.h"
#include "snapshot/file.h"

static void adopt_class_path(const ClassPath *path) {
    SourceLocation *locations = memory_allocate(path->count * sizeof *locations);
    for (size_t i = 0; i < path->count; i++) locations[i] = path->items[i].location;
    source_set_locations(locations, path->count);
}

static void adopt(const SnapshotHeader *header) {
    const SnapshotRoots *roots = &header->roots;
    space_set_aside(header->images[IMAGE_CLASSES].size, roots->state_size);
    stored_classes_end = SPACE_CLASSES + header->images[IMAGE_CLASSES].size;
    symbol_adopt_stored(GET(roots->symbols), roots->symbol_capacity);
    for (BuiltinLoader which = 0; which <= LOADER_NONE; which++)
        SET(loader_builtin(which)->table, GET(roots->tables[which]));
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++)
        SET(loader_builtin(which)->segments.newest, GET(roots->segments[which]));
    for (int i = 0; i < PRIMITIVE_TYPE_COUNT; i++) primitive_classes[i] = GET(roots->primitives[i]);
    stored_code_adopt(GET(roots->code_ranges), roots->code_range_count);
}

static bool check_cpu(const SnapshotHeader *header, Error *error) {
    return !(header->cpu_features & ~stored_code_cpu_features()) ||
           error_set(error, ERR_SNAPSHOT, "its code needs a CPU feature that this machine lacks");
}

bool snapshot_restore(const char *path, bool check_owner, Error *error) {
    SnapshotHeader header;
    if (!snapshot_file_map(path, check_owner, &header, error)) return false;
    const ClassPath class_path = class_path_scan(header.roots.class_path_count);
    if (!check_cpu(&header, error) || !class_path_check(&class_path, &header.roots, error)) {
        snapshot_file_unmap(&header);
        return false;
    }
    adopt_class_path(&class_path);
    adopt(&header);
    return true;
}
