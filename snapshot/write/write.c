#include "snapshot/write/write.h"
#include "options.h"
#include "snapshot/class_path/opening.h"
#include "snapshot/file/destination.h"
#include "snapshot/file/file.h"
#include "snapshot/file/identity.h"
#include "snapshot/file/proof.h"
#include "snapshot/file/report.h"
#include "snapshot/write/canonical.h"
#include "snapshot/write/code.h"
#include "snapshot/write/fork.h"
#include "snapshot/write/merge.h"
#include "snapshot/write/privacy.h"
#include "snapshot/write/roots.h"
#include "snapshot/write/versions.h"
#include <stdio.h>

static ClassVec ordered_classes(bool reproducible) {
    ClassVec classes = choose_classes();
    if (reproducible) canonical_sort(&classes);
    return classes;
}

/* Fills `image` and the header. Returns the code image, for the caller to free, or NULL. */
static uint8_t *build(Image *image, const SnapshotOptions *options, SnapshotHeader *header, Error *error) {
    const bool reproducible = options->reproducible;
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
        roots_fill(image, &rooms, &classes, &header->roots);
        header->needs_preview = identity_needs_preview(&classes);
        header->is_private = privacy_is_needed(&classes, snapshot_write_path(options));
        for (Part part = 0; part < PART_COUNT; part++) header->part_sizes[part] = image_part_size(image, part);
        header->roots.class_files = class_files_fill(image, &class_files);
        code_image = code_place(&code, image, &header->roots);
        header->images[IMAGE_CLASSES].size = (uint32_t)image_bytes(image).length;
        header->images[IMAGE_CODE].size = code.size;
        report("%zu classes in %u KB, code for %u of %zu methods in %u KB", classes.count,
               header->images[IMAGE_CLASSES].size / 1024, code.compiled_count, code.methods.count, code.size / 1024);
    }
    free(rooms.extents.items);
    free(class_files.files.items);
    code_free(&code);
    free(classes.items);
    report_phase("lay out");
    return code_image;
}

void snapshot_prepare_to_write(size_t class_path_limit) {
    jdk_image_stamp();
    class_path_extend(class_path_limit);
    opening_follow_plan();
}

static void attach_proofs(const char *path, const SnapshotHeader *header) {
    proof_begin(-1, header->checksum);
    proof_add(PROOF_OF_JDK, jdk_image_stamp());
    for (uint32_t i = 0; i < header->roots.class_path_count; i++) {
        const PlannedJar *jar = class_path_plan()->items[i].jar;
        if (jar) proof_add(PROOF_OF_ENTRIES + i, jar->stamp);
    }
    proof_keep(path, true);
}

bool snapshot_write_stopped(const void *argument, Error *error) {
    const SnapshotOptions *options = argument;
    if (!choose_is_possible(error) || !versions_put_aside(options->base_only, error)) return false;
    const bool base_only = options->base_only;
    SnapshotHeader header = {.identity = identity_of_run(base_only),
                             .cpu_features = stored_code_cpu_features(),
                             .is_compressed = options->compress};
    snprintf(header.jdk_version, sizeof header.jdk_version, "%s", options_property("java.vm.version"));
    Image *image = image_new();
    questions_guess = true;
    merge_unused();
    header.roots.class_path_count = choose_begin(base_only, options->public_only ? snapshot_write_path(options) : NULL);
    uint8_t *code_image = build(image, options, &header, error);
    choose_end();
    const bool saved =
        code_image && snapshot_file_save(snapshot_write_path(options), &header,
                                         (const uint8_t *[]){image_bytes(image).data, code_image}, error);
    if (saved) attach_proofs(snapshot_write_path(options), &header);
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
