#include "snapshot/write/privacy.h"
#include "base/text.h"
#include "questions.h"
#include "snapshot/class_path/class_path.h"
#include "snapshot/class_path/folders.h"
#include "snapshot/class_path/manifest.h"
#include "snapshot/file/destination.h"
#include "snapshot/file/identity.h"
#include "snapshot/file/report.h"
#include "snapshot/restore/restore.h"

static bool is_made_by_jdk(const Class *cls) {
    static const char *const marks[] = {"$$Lambda", "$$TypeSwitch", "$$InjectedInvoker"};
    const Symbol *name = GET(cls->name);
    ASSERT(name, "a class without a name");
    for (size_t i = 0; cls->flags & CLASS_HIDDEN && i < COUNT_OF(marks); i++)
        if (strstr(name->text, marks[i])) return true;
    return cls->flags & (CLASS_TRUSTED | CLASS_VM_MADE) || text_starts_with(class_name(cls), "java/") ||
           text_starts_with(name->text, "jdk/MHProxy") || GET(cls->name) == SYMBOL("sun/reflect/misc/Trampoline") ||
           (cls->super.offset && class_is_boot_class(GET(cls->super), SYMBOL("java/lang/reflect/Proxy")));
}

bool privacy_is_generated(const Class *cls) {
    if (class_is_version(cls)) return true;
    if (cls->flags & CLASS_FROM_JAR || class_is_array(cls) || class_is_primitive(cls) || is_made_by_jdk(cls))
        return false;
    return !cls->source.offset || !source_is_searched(GET(cls->source));
}

/* Takes `file` over. The folders that lead to the snapshot too keep nobody from the one but not the other. */
static bool others_can_read(char *file, const char *snapshot_folder) {
    char *real = realpath(file, NULL);
    struct stat status;
    bool can = real && !stat(real, &status) && status.st_mode & S_IROTH;
    for (char *slash; can && (slash = strrchr(real, '/'));) {
        slash[1] = '\0';
        if (text_starts_with(snapshot_folder, real)) break;
        can = !stat(real, &status) && status.st_mode & S_IXOTH;
        *slash = '\0';
    }
    free(real);
    free(file);
    return can;
}

/* For the caller to free. NULL if the class is the JDK's, or only an earlier snapshot knew. */
static char *file_of(const Class *cls) {
    const ClassSource *source = GET(cls->source);
    if (!source || source->kind == SOURCE_CONTENT || class_is_of_jdk(cls)) return NULL;
    if (source->kind == SOURCE_IMAGE) return memory_format("%s", jdk_image_path());
    char *place = source->url.offset ? manifest_file_of_url(GET(source->url)->text)
                                     : memory_format("%s", class_path_plan()->items[class_path_index_of(cls)].path);
    if (!text_ends_with(place, "/")) return place;
    char *file = folder_file_of(place, cls);
    free(place);
    return file;
}

Privacy privacy_begin(const char *path) {
    char *folder = destination_folder(path), *real = realpath(folder, NULL);
    const Privacy privacy = {.snapshot_folder = memory_format("%s/", real ?: "")};
    free(real);
    free(folder);
    return privacy;
}

/* Neighbours tend to share their jar. */
const char *privacy_reason_to_hide(Privacy *privacy, const Class *cls) {
    if (class_is_stored(cls) && cls->source.offset && GET(cls->source)->kind == SOURCE_CONTENT)
        return restored_snapshot_is_private() && !is_made_by_jdk(cls) ? "comes from a private snapshot" : NULL;
    if (privacy_is_generated(cls)) return "may be generated";
    char *file = file_of(cls);
    if (!file) return NULL;
    const bool is_known = privacy->last_public && !strcmp(file, privacy->last_public);
    const bool is_public = is_known || others_can_read(memory_format("%s", file), privacy->snapshot_folder);
    free(is_public ? privacy->last_public : file);
    if (is_public) privacy->last_public = file;
    return is_public ? NULL : "comes from a private file";
}

void privacy_end(Privacy *privacy) {
    free(privacy->last_public);
    free(privacy->snapshot_folder);
}

bool privacy_is_needed(const ClassVec *classes, const char *path) {
    Privacy privacy = privacy_begin(path);
    const char *reason = NULL;
    for (size_t i = 0; !reason && i < classes->count; i++)
        if ((reason = privacy_reason_to_hide(&privacy, classes->items[i])))
            report("only its owner may read it: %s %s", CLASS_JAVA_NAME(classes->items[i]), reason);
    privacy_end(&privacy);
    return reason;
}
