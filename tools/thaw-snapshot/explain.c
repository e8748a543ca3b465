/* The `explain` command, which takes the launcher's steps up to and including the restore, and runs no Java. */
#include "commands.h"
#include "contents.h"
#include "frozen.h"
#include "snapshot/restore/restore.h"
#include "snapshot/restore/stale.h"
#include "tools/common/text.h"
#include "vm/jdk/natives/boot.h"
#include "vm/launcher/command.h"
#include <err.h>
#include <unistd.h>

static json_t *differences; /* A row for each file and kind of change. */
static json_t *noted;       /* Its keys are the names of the classes in those rows. */

static void note(const Class *cls, const char *file, const char *change) {
    if (json_object_get(noted, class_name(cls))) return;
    json_object_set_new_nocheck(noted, class_name(cls), json_null());
    json_t *name = json_text(file) ?: json_null(), *row = NULL;
    for (size_t i = 0; !row && i < json_array_size(differences); i++) {
        json_t *other = json_array_get(differences, i);
        if (json_equal(json_object_get(other, "file"), name) &&
            !strcmp(json_string_value(json_object_get(other, "change")), change))
            row = other;
    }
    if (!row)
        json_array_append_new(differences, row = json_pack("{sO ss s[]}", "file", name, "change", change, "classes"));
    json_array_append_new(json_object_get(row, "classes"), json_name(GET(cls->name)));
    json_decref(name);
}

static const char *change_in(const char *file, const Class *cls) {
    char *entry = memory_format("%s.class", class_name(cls));
    ByteVec bytes = {0};
    bool is_there = false;
    Error not_a_jar;
    const bool is_jar = jar_read_entry(file, entry, &bytes, &is_there, &not_a_jar);
    const bool is_same = is_there && class_has_content(cls, (Bytes){bytes.items, bytes.count});
    if (!is_jar) is_there = !access(file, R_OK) && strstr(file, entry);
    free(bytes.items);
    free(entry);
    return is_same ? "same bytes in a changed jar" : is_there ? "other bytes" : "gone";
}

static void on_withdrawal(const Class *cls, const char *file, Staleness how) {
    note(cls, file, how == STALE_CHANGED ? change_in(file, cls) : how == STALE_LOST ? "entry gone" : "now shadows");
}

static void note_subclasses(void) {
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++) {
        ClassSegmentIter iter = class_segment_iter(loader_builtin(which));
        for (const Class *cls; (cls = class_segment_next_any(&iter));)
            if (class_is_withdrawn(cls) && cls->source.offset) note(cls, NULL, "stale supertype");
    }
}

static Restored try_restore(const char *path, const SnapshotOptions *options, Error *error) {
    if (options->off) {
        error_set(error, ERR_SNAPSHOT, "the command has -Xsnapshot:off");
        return RESTORED_NOTHING;
    }
    stale_observe(on_withdrawal);
    const Restored restored = snapshot_restore(path, options->restore ? CHECK_RUN : CHECK_OWNER, error);
    if (restored == RESTORED_PART) note_subclasses();
    return restored;
}

Answer command_explain(char **operands) {
    static const char *const extents[] = {
        [RESTORED_NOTHING] = "nothing", [RESTORED_PART] = "part", [RESTORED_ALL] = "all"};
    static Command command;
    Error error;
    /* The command may be pasted whole. */
    char **words = operands + 1 + (!strcmp(basename(operands[1]), "thaw") || !strcmp(basename(operands[1]), "java"));
    if (!command_parse(&command, (const char *const *)words, &error) || !boot_open_jdk(&error))
        errx(2, "%s", error.message);
    differences = json_array();
    noted = json_object();
    const Restored restored = try_restore(operands[0], &command.settings.snapshot, &error);
    return (Answer){json_pack("{ss so? so}", "uses", extents[restored], "reason",
                              restored == RESTORED_ALL ? NULL : json_text(error.message), "differences", differences),
                    restored != RESTORED_ALL};
}
