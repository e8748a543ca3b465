#include "snapshot/cache/history.h"
#include "snapshot/file/file_stamp.h"
#include "snapshot/file/identity.h"
#include <fcntl.h>
#include <unistd.h>

enum { MOST_MARKS_READ = 1 << 18 };

#define TERMINATE(text) ((text)[sizeof(text) - 1] = '\0')

History history_read(const char *path) {
    History history;
    const int file = cache_open_beside(path, HISTORY_SUFFIX, O_RDONLY);
    if (file < 0) return (History){0};
    const bool is_whole = read(file, &history, sizeof history) == sizeof history;
    close(file);
    TERMINATE(history.snapshot);
    TERMINATE(history.folder);
    TERMINATE(history.miss);
    return is_whole && !strchr(history.snapshot, '/') ? history : (History){0};
}

History history_of_run(const char *path) {
    const RunIdentity identity = identity_of_run(true);
    const uint64_t build = digest_add_bytes(0, (Bytes){(const uint8_t *)&identity, sizeof identity});
    History history = history_read(path);
    if (history.build == build) return history;
    history = (History){.build = build};
    if (!getcwd(history.folder, sizeof history.folder)) *history.folder = '\0';
    return history;
}

static void write_at(const char *path, const void *bytes, size_t size, off_t offset, bool is_end) {
    const int file = cache_open_beside(path, HISTORY_SUFFIX, O_WRONLY | O_CREAT);
    if (file < 0) return;
    if (pwrite(file, bytes, size, offset) >= 0 && is_end) (void)!ftruncate(file, offset + (off_t)size);
    close(file);
}

void history_write(const char *path, const History *history) { write_at(path, history, sizeof *history, 0, false); }

Marks history_read_marks(const char *path) {
    Marks marks = {0};
    const int file = cache_open_beside(path, HISTORY_SUFFIX, O_RDONLY);
    if (file < 0) return marks;
    const off_t room = lseek(file, 0, SEEK_END) - (off_t)sizeof(History);
    if (room > 0 && (size_t)room <= MOST_MARKS_READ * sizeof(Mark)) {
        Mark *items = VEC_EXTEND(&marks, (size_t)room / sizeof(Mark));
        if (pread(file, items, marks.count * sizeof(Mark), sizeof(History)) != room) marks.count = 0;
    }
    close(file);
    return marks;
}

void history_write_marks(const char *path, const Marks *marks) {
    write_at(path, marks->items, marks->count * sizeof(Mark), sizeof(History), true);
}
