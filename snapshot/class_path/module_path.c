#include "snapshot/class_path/module_path.h"
#include "base/text.h"
#include "jar.h"
#include "options.h"
#include "questions.h"
#include <fts.h>
#include <unistd.h>

bool module_path_is_given(void) {
    return options_property("jdk.module.path") || options_property("jdk.module.upgrade.path") ||
           boot_path_next_patch(&(size_t){0});
}

typedef struct {
    void (*jar)(const char *path, void *context);
    void (*patch)(const char *file, Bytes name, void *context);
    void *context;
} Visit;

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

/* `examine` gets each entry of `path`, and all that lies below it. */
static void walk_path(const char *path, void (*examine)(FTS *walk, FTSENT *node, const Visit *visit),
                      const Visit *visit) {
    char *entries = memory_format("%s", path), *rest = entries;
    for (char *entry; (entry = strsep(&rest, ":"));) {
        FTS *walk = fts_open((char *[]){*entry ? entry : ".", NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
        for (FTSENT *node; walk && (node = fts_read(walk));) examine(walk, node, visit);
        if (walk) fts_close(walk);
    }
    free(entries);
}

static bool is_exploded_module(const FTSENT *folder) {
    char *descriptor = memory_format("%s/module-info.class", folder->fts_path);
    const bool exists = !access(descriptor, F_OK);
    free(descriptor);
    return exists;
}

/* An entry is a jar, an exploded module, or a folder of those. */
static void examine_module(FTS *walk, FTSENT *node, const Visit *visit) {
    if (node->fts_info == FTS_F && text_ends_with(node->fts_name, ".jar")) visit->jar(node->fts_path, visit->context);
    if (node->fts_info == FTS_D && (node->fts_level > FTS_ROOTLEVEL || is_exploded_module(node)))
        fts_set(walk, node, FTS_SKIP);
}

void module_path_visit_jars(void (*visit)(const char *path, void *context), void *context) {
    const char *path = options_property("jdk.module.path");
    if (path) walk_path(path, examine_module, &(Visit){.jar = visit, .context = context});
}

static void examine_patch(__attribute__((unused)) FTS *walk, FTSENT *node, const Visit *visit) {
    Error ignored; /* The library will refuse what is no jar. */
    if (node->fts_info != FTS_F) return;
    if (node->fts_level == FTS_ROOTLEVEL) {
        jar_visit_names(node->fts_path, visit->patch, visit->context, &ignored);
        return;
    }
    size_t length = node->fts_namelen;
    for (const FTSENT *folder = node->fts_parent; folder->fts_level > FTS_ROOTLEVEL; folder = folder->fts_parent)
        length += folder->fts_namelen + 1U;
    visit->patch(node->fts_path, (Bytes){(const uint8_t *)node->fts_path + node->fts_pathlen - length, length},
                 visit->context);
}

void module_path_visit_patches(void (*visit)(const char *file, Bytes name, void *context), void *context) {
    size_t cursor = 0;
    for (const char *patch; (patch = boot_path_next_patch(&cursor));)
        walk_path(strchr(patch, '=') + 1, examine_patch, &(Visit){.patch = visit, .context = context});
}
