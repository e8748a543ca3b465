#include "files.h"
#include "base/mapped_file.h"
#include "base/text.h"
#include "snapshot/file/file_stamp.h"
#include "tools/common/process.h"
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <unistd.h>

char *path_join(const char *folder, const char *name) {
    return memory_format("%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
}

char *path_folder(const char *path) { return dirname(memory_format("%s", path)); }

char *path_in_real_folder(const char *path) {
    const char *const name = basename(memory_format("%s", path));
    const bool is_dots = !strcmp(name, ".") || !strcmp(name, "..");
    char *const real = realpath(is_dots ? path : path_folder(path), NULL);
    if (!real) stop("cannot find the folder of %s: %m", path);
    return is_dots ? real : path_join(real, name);
}

bool path_is_within(const char *path, const char *folder) {
    return text_starts_with(path, folder) && (text_ends_with(folder, "/") || strchr("/", path[strlen(folder)]));
}

void folder_make(const char *path) {
    if (!access(path, F_OK)) return;
    folder_make(path_folder(path));
    if (mkdir(path, 0755)) stop("cannot make %s: %m", path);
}

void link_make(const char *target, const char *path) {
    folder_make(path_folder(path));
    if (symlink(target, path)) stop("cannot make %s: %m", path);
}

FILE *file_create(const char *path) {
    folder_make(path_folder(path));
    FILE *const file = fopen(path, "we");
    if (!file) stop("cannot write %s: %m", path);
    return file;
}

void file_finish(FILE *file, const char *path) {
    if (ferror(file) || fclose(file)) stop("cannot write %s: %m", path);
}

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

static FTS *open_tree(const char *root, bool follows_links) {
    return fts_open((char *const[]){(char *)root, NULL}, FTS_NOCHDIR | (follows_links ? FTS_LOGICAL : FTS_PHYSICAL),
                    by_name);
}

void tree_walk(const char *root, bool follows_links, TreeVisitor *visit, void *context) {
    FTS *const tree = open_tree(root, follows_links);
    if (!tree) stop("cannot read %s: %m", root);
    for (FTSENT *file; (file = fts_read(tree));) {
        process_stop_if_interrupted();
        errno = file->fts_info == FTS_DC ? ELOOP : file->fts_errno;
        if (errno && file->fts_info != FTS_SLNONE) stop("cannot read %s: %m", file->fts_path);
        if (file->fts_info != FTS_DP && !visit(file, file->fts_path + strlen(root), context))
            fts_set(tree, file, FTS_SKIP);
    }
    fts_close(tree);
}

static void copy_file(const FTSENT *file, const char *path) {
    const int to =
        open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file->fts_statp->st_mode & S_IXUSR ? 0755 : 0644);
    if (to < 0 && errno == EEXIST) return;
    if (to < 0) stop("cannot write %s: %m", path);
    const int from = file_open_to_read(file->fts_path);
    if (from < 0) stop("cannot read %s: %m", file->fts_path);
    ssize_t count;
    while ((count = sendfile(to, from, NULL, INT_MAX)) > 0) continue;
    if (count < 0 || close(to)) stop("cannot copy %s to %s: %m", file->fts_path, path);
    close(from);
}

typedef struct {
    const char *to;
    const Words *skipped;
} Copy;

static bool copy_one(const FTSENT *file, const char *name, void *context) {
    const Copy *const copy = context;
    if (words_contain(copy->skipped, file->fts_path)) return false;
    const char *const path = memory_format("%s%s", copy->to, name);
    if (file->fts_info == FTS_D) folder_make(path);
    if (file->fts_info == FTS_F) copy_file(file, path);
    return true;
}

void tree_copy(const char *from, const char *to, const Words *skipped) {
    folder_make(path_folder(to));
    tree_walk(from, true, copy_one, &(Copy){to, skipped});
}

/* A mode that is right stays untouched, as setting it would change the file's stamp. */
static bool share_one(const FTSENT *file, __attribute__((unused)) const char *name,
                      __attribute__((unused)) void *context) {
    const mode_t old = file->fts_statp->st_mode & ALLPERMS, mode = (old & S_IXUSR ? 0555 : 0444) | (old & S_IWUSR);
    if (file->fts_info != FTS_SL && mode != old && chmod(file->fts_path, mode))
        stop("cannot share %s: %m", file->fts_path);
    return true;
}

void tree_share(const char *root) { tree_walk(root, false, share_one, NULL); }

static bool add_size(const FTSENT *file, __attribute__((unused)) const char *name, void *size) {
    if (file->fts_info == FTS_F) *(uint64_t *)size += (uint64_t)file->fts_statp->st_size;
    return true;
}

uint64_t tree_size(const char *root) {
    uint64_t size = 0;
    tree_walk(root, false, add_size, &size);
    return size;
}

typedef struct {
    uint64_t value;
    const char *skipped;
} Digest;

static void add_text(Digest *digest, const char *text) {
    digest->value = digest_add_bytes(digest->value, (Bytes){(const uint8_t *)text, strlen(text) + 1});
}

static bool digest_one(const FTSENT *file, const char *name, void *context) {
    Digest *const digest = context;
    if (digest->skipped && !strcmp(name, digest->skipped)) return true;
    add_text(digest, name);
    char target[PATH_MAX] = "";
    if (file->fts_info == FTS_SL && readlink(file->fts_path, target, sizeof target - 1) > 0) add_text(digest, target);
    if (file->fts_info != FTS_F) return true;
    const int descriptor = file_open_to_read(file->fts_path);
    if (descriptor < 0 || !digest_add_file(&digest->value, descriptor, 0, (uint64_t)file->fts_statp->st_size))
        stop("cannot read %s: %m", file->fts_path);
    close(descriptor);
    return true;
}

uint64_t tree_digest(const char *root, const char *skipped) {
    Digest digest = {.skipped = skipped};
    tree_walk(root, false, digest_one, &digest);
    return digest.value;
}

void tree_remove(const char *root) {
    FTS *const tree = open_tree(root, false);
    if (!tree) return warn("cannot remove %s", root);
    for (const FTSENT *file; (file = fts_read(tree));)
        if (file->fts_info == FTS_D ? chmod(file->fts_path, S_IRWXU) : remove(file->fts_path))
            warn("cannot remove %s", file->fts_path);
    fts_close(tree);
}
