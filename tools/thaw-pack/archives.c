#include "archives.h"
#include "base/mapped_file.h"
#include "base/text.h"
#include "files.h"
#include "tools/common/process.h"

enum { DEEPEST_NESTING = 2, PIECE_SIZE = 64 * 1024 };

static void check(struct archive *archive, bool is_written) {
    if (!is_written)
        stop("cannot write an archive: %s: %s", archive_error_string(archive), strerror(archive_errno(archive)));
}

struct archive *archive_create(const char *path, int (*set_format)(struct archive *)) {
    struct archive *const archive = archive_write_new();
    check(archive, !set_format(archive) && !archive_write_open_filename(archive, path));
    return archive;
}

void archive_add(struct archive *archive, const char *name, mode_t mode, Bytes content) {
    process_stop_if_interrupted();
    struct archive_entry *const entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, mode);
    archive_entry_set_size(entry, S_ISREG(mode) ? (la_int64_t)content.length : 0);
    if (S_ISLNK(mode)) archive_entry_set_symlink(entry, memory_format("%.*s", (int)content.length, content.data));
    check(archive, !archive_write_header(archive, entry));
    for (size_t done = 0; S_ISREG(mode) && done < content.length;) {
        const la_ssize_t count = archive_write_data(archive, content.data + done, content.length - done);
        check(archive, count > 0);
        done += (size_t)count;
    }
    archive_entry_free(entry);
}

static Bytes map(const char *path) {
    Bytes content;
    Error error;
    if (!mapped_file_open(path, &content, &error)) stop("%s", error.message);
    return content;
}

void archive_add_file(struct archive *archive, const char *name, mode_t mode, const char *path) {
    const Bytes content = map(path);
    archive_add(archive, name, mode, content);
    mapped_file_close(content);
}

void archive_finish(struct archive *archive) {
    check(archive, !archive_write_close(archive));
    archive_write_free(archive);
}

/* A name that the locale cannot spell gives a warning, and an entry without a name. */
static struct archive_entry *next_entry(struct archive *jar) {
    struct archive_entry *entry;
    const int status = archive_read_next_header(jar, &entry);
    return status == ARCHIVE_OK || status == ARCHIVE_WARN ? entry : NULL;
}

static void read_entry(struct archive *jar, ByteVec *content) {
    content->count = 0;
    for (la_ssize_t count = 1; count > 0;) {
        count = archive_read_data(jar, VEC_EXTEND(content, PIECE_SIZE), PIECE_SIZE);
        content->count -= PIECE_SIZE - (size_t)(count > 0 ? count : 0);
    }
}

/* What is neither a class nor a jar gives nothing. */
static void visit_classes_in(const char *name, Bytes file, int depth, const ClassVisitor *visitor) {
    process_stop_if_interrupted();
    if (text_ends_with(name, ".class")) return visitor->visit(file, visitor->context);
    struct archive *const jar = archive_read_new();
    archive_read_support_format_zip_seekable(jar);
    ByteVec content = {0};
    const bool is_open = depth <= DEEPEST_NESTING && !archive_read_open_memory(jar, file.data, file.length);
    for (struct archive_entry *entry; is_open && (entry = next_entry(jar));) {
        const char *const inner = archive_entry_pathname(entry) ?: ".class";
        if (!text_ends_with(inner, ".class") && !text_ends_with(inner, ".jar")) continue;
        read_entry(jar, &content);
        visit_classes_in(inner, (Bytes){content.items, content.count}, depth + 1, visitor);
    }
    free(content.items);
    archive_read_free(jar);
}

static bool visit_file(const FTSENT *file, const char *name, void *visitor) {
    if (file->fts_info != FTS_F) return true;
    const Bytes content = map(file->fts_path);
    visit_classes_in(name, content, 0, visitor);
    mapped_file_close(content);
    return true;
}

void archive_visit_classes(const char *folder, ClassVisitor visitor) { tree_walk(folder, false, visit_file, &visitor); }
