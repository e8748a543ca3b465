#include "snapshot/cache/sharing.h"
#include "base/mapped_file.h"
#include "frozen.h"
#include "snapshot/cache/cache.h"
#include "snapshot/cache/cache_key.h"
#include "snapshot/class_path/class_path.h"
#include "snapshot/file/identity.h"
#include <fcntl.h>
#include <unistd.h>

/* A class that a run can use is worth as much as this many cost that it has to withdraw. */
enum { WORTH_OF_A_CLASS = 8, MOST_LIBRARIES = 1024 };

typedef struct {
    uint64_t digest, class_count;
} Library;

typedef struct {
    RunIdentity identity;
    Library items[MOST_LIBRARIES]; /* The file ends after the last. */
} Libraries;

/* A jar is known by its likeness, which is the same in another build of it. A folder is known by the main class, if it
 * has that. Otherwise it is taken for one program's alone, and gives 0. */
static uint64_t digest_of(const ClassPathEntry *entry) {
    if (entry->kind != ENTRY_DIRECTORY) return entry->jar ? entry->jar->survey.likeness : 0;
    char *main_class = cache_key_title();
    for (char *dot; (dot = strchr(main_class, '.'));) *dot = '/';
    char *path = memory_format("%s%s.class", entry->path, main_class);
    const int file = file_open_to_read(path);
    uint64_t digest = 0;
    if (file >= 0 && !digest_add_file(&digest, file, 0, file_stamp_of_descriptor(file).size)) digest = 0;
    if (file >= 0) close(file);
    free(path);
    free(main_class);
    return digest;
}

/* One for each entry of the plan, with no classes yet. For the caller to free. */
static Library *planned_libraries(void) {
    const ClassPath *plan = class_path_plan();
    Library *libraries = memory_allocate((plan->count + 1) * sizeof *libraries);
    for (size_t i = 0; i < plan->count; i++) libraries[i].digest = digest_of(&plan->items[i]);
    return libraries;
}

uint32_t sharing_subject(void) {
    const ClassPath *plan = class_path_plan();
    const PlannedJar *largest = NULL;
    for (const ClassPathEntry *entry = plan->items; entry < plan->items + plan->count; entry++)
        if (entry->jar && (!largest || entry->jar->stamp.size > largest->stamp.size)) largest = entry->jar;
    return largest ? (uint32_t)((largest->survey.likeness ^ identity_of_run(false).options) % UINT32_MAX) : 0;
}

void sharing_offer(const char *path) {
    const size_t planned_count = class_path_plan()->count;
    Library *planned = planned_libraries();
    ClassSegmentIter iter = class_segment_iter(loader_builtin(LOADER_APP));
    for (const Class *cls; (cls = class_segment_next_any(&iter));) {
        const int index = class_path_index_of(cls);
        if (index >= 0 && !class_is_withdrawn(cls)) planned[index].class_count++;
    }
    Libraries *offered = memory_allocate(sizeof *offered);
    offered->identity = identity_of_run(false);
    size_t count = 0;
    for (size_t i = 0; i < planned_count && count < MOST_LIBRARIES; i++)
        if (planned[i].digest && planned[i].class_count) offered->items[count++] = planned[i];
    const int file = cache_open_beside(path, LIBRARIES_SUFFIX, O_WRONLY | O_CREAT | O_TRUNC);
    if (file >= 0) {
        (void)!write(file, offered, offsetof(Libraries, items) + count * sizeof(Library));
        close(file);
    }
    free(offered);
    free(planned);
}

/* How many items there are for a run of this identity. */
static size_t read_libraries(const char *path, const RunIdentity *identity, Libraries *libraries) {
    const int file = cache_open_beside(path, LIBRARIES_SUFFIX, O_RDONLY);
    if (file < 0) return 0;
    const ssize_t size = read(file, libraries, sizeof *libraries) - (ssize_t)offsetof(Libraries, items);
    close(file);
    return size < 0 || memcmp(&libraries->identity, identity, sizeof *identity) ? 0 : (size_t)size / sizeof(Library);
}

static int by_digest(const void *a, const void *b) {
    const uint64_t left = ((const Library *)a)->digest, right = ((const Library *)b)->digest;
    return (left > right) - (left < right);
}

/* 0 if it is mostly of other libraries. Such a snapshot would pass its bulk on to any that is made from it. */
static uint64_t score(const Libraries *offered, size_t offered_count, const Library *sorted, size_t count) {
    uint64_t usable = 0, useless = 0;
    for (const Library *library = offered->items; library < offered->items + offered_count; library++)
        *(bsearch(library, sorted, count, sizeof *sorted, by_digest) ? &usable : &useless) += library->class_count;
    return usable < useless ? 0 : WORTH_OF_A_CLASS * usable - useless;
}

Lenders sharing_find_lenders(const char *own_path) {
    Lenders lenders = {0};
    const size_t count = class_path_plan()->count;
    CachePaths kin = count ? cache_find_kin(own_path) : (CachePaths){0};
    if (!kin.count) return lenders;
    Library *planned = planned_libraries();
    qsort(planned, count, sizeof *planned, by_digest);
    const RunIdentity identity = identity_of_run(false);
    Libraries *offered = memory_resize(NULL, sizeof *offered);
    uint64_t best_score = 0;
    for (char **path = kin.items; path < kin.items + kin.count; path++) {
        if (!strcmp(*path, own_path)) continue;
        const uint64_t points = score(offered, read_libraries(*path, &identity, offered), planned, count);
        lenders.count += points > 0;
        if (points <= best_score) continue;
        best_score = points;
        free(lenders.best);
        lenders.best = memory_format("%s", *path);
    }
    free(offered);
    free(planned);
    cache_free_paths(&kin);
    return lenders;
}
