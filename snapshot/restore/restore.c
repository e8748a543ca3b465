#include "snapshot/restore/restore.h"
#include "base/prefault.h"
#include "frozen.h"
#include "snapshot/file/proof.h"
#include "snapshot/file/report.h"
#include "snapshot/restore/stale.h"
#include <fcntl.h>
#include <unistd.h>

enum {
    STATE_WORTH_PREFAULTING = 256 * 1024, /* Less does not pay for a thread. */
    POOLS_WORTH_PREFAULTING = 8 * SPACE_MB,
};

static bool is_private;

bool restored_snapshot_is_private(void) { return is_private; }

/* Once a process has threads, the kernel takes milliseconds to grow its table of descriptors, which starts with 64. */
static void make_room_for_jars(uint32_t count) {
    enum { FEW_JARS = 32 };
    const int highest = count > FEW_JARS ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, count + FEW_JARS) : -1;
    if (highest >= 0) close(highest);
}

/* Confirming guards writes to nearly every page of the pools. A short run would reach them before the copying has, and
 * each page that it has read by then costs it an interrupt. Adoption likewise writes to each class. */
static void copy_written_parts_ahead(const SnapshotHeader *header) {
    _Static_assert(PART_CLASSES == 0 && PART_POOLS == 1, "one range has both");
    const uint64_t classes = header->part_sizes[PART_CLASSES], end = classes + header->part_sizes[PART_POOLS];
    if (end - classes < POOLS_WORTH_PREFAULTING || end > header->images[IMAGE_CLASSES].size) return;
    uint32_t by_name = 0;
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++)
        by_name += GET(header->roots.tables[which])->count;
    const uint32_t start = GET(header->roots.tables[LOADER_NONE])->count > by_name ? 0 : (uint32_t)classes;
    prefault_at_leisure(space_at(SPACE_CLASSES + start), end - start);
}

static void adopt(const SnapshotHeader *header) {
    const SnapshotRoots *roots = &header->roots;
    make_room_for_jars(roots->class_path_count);
    is_private = header->is_private;
    space_set_aside(header->images[IMAGE_CLASSES].size, roots->state_size);
    if (roots->state_size > STATE_WORTH_PREFAULTING) prefault(space_at(SPACE_LOADERS), roots->state_size);
    copy_written_parts_ahead(header);
    stored_classes_end = SPACE_CLASSES + header->images[IMAGE_CLASSES].size;
    packed_adopt(&roots->class_files);
    symbol_adopt_stored(GET(roots->symbols));
    for (BuiltinLoader which = 0; which <= LOADER_NONE; which++)
        SET(loader_builtin(which)->table, GET(roots->tables[which]));
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++)
        SET(loader_builtin(which)->segments.newest, GET(roots->segments[which]));
    for (int i = 0; i < PRIMITIVE_TYPE_COUNT; i++) primitive_classes[i] = GET(roots->primitives[i]);
}

static bool adopt_code(const SnapshotHeader *header, Error *error) {
    const SnapshotRoots *roots = &header->roots;
    if (header->cpu_features & ~stored_code_cpu_features()) {
        stored_code_discard(GET(roots->code_ranges), roots->code_range_count);
        return error_set(error, ERR_SNAPSHOT, "its code needs a CPU feature that this machine lacks");
    }
    stored_code_adopt(GET(roots->code_ranges), roots->code_range_count);
    return true;
}

Restored snapshot_restore(const char *path, Scrutiny scrutiny, Error *error) {
    SnapshotHeader header;
    if (!snapshot_file_map(path, scrutiny, &header, error)) return RESTORED_NOTHING;
    adopt(&header);
    const bool has_code = adopt_code(&header, error), has_classes = stale_withdraw(&header.roots, error);
    return has_code && has_classes ? RESTORED_ALL : RESTORED_PART;
}

Restored snapshot_restore_and_report(const char *path, Scrutiny scrutiny, Error *error) {
    const Restored restored = snapshot_restore(path, scrutiny, error);
    if (restored != RESTORED_NOTHING) proof_keep(path, false);
    if (restored == RESTORED_ALL)
        report("using %s", path);
    else
        report("%s %s: %s", restored == RESTORED_PART ? "using part of" : "not using", path, error->message);
    return restored;
}
