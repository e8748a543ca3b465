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
#include "snapshot/roots.h"
#include "vm/options.h"
#include <stdio.h>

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
    const RootRooms rooms = roots_reserve(image, &classes, &header->roots);
    code_reserve(&code, image);
    const ClassFiles class_files = header->is_compressed ? (ClassFiles){0} : class_files_reserve(image, &classes);
    uint8_t *code_image = NULL;
    if (image_fill(image, error)) {
        roots_fill(image, &rooms, &classes, class_path, &header->roots);
        for (Part part = 0; part < PART_COUNT; part++) header->part_sizes[part] = image_part_size(image, part);
        header->roots.class_files = class_files_fill(image, &class_files);
        code_image = code_place(&code, image, &header->roots);
        header->images[IMAGE_CLASSES].size = (uint32_t)image_bytes(image).length;
        header->images[IMAGE_CODE].size = code.size;
        report("%zu classes in %u KB, code for %u of %zu methods in %u KB", classes.count,
               header->images[IMAGE_CLASSES].size / 1024, code.compiled_count, code.methods.count, code.size / 1024);
    }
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
    const bool written = fork_and_run(t, &(ForkedJob){snapshot_write_stopped, options, options->verbose}, error);
    if (!written) destination_tidy(path);
    return written;
}
