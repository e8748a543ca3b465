#include "snapshot/class_path/folders.h"
#include "base/mapped_file.h"
#include "source.h"
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_CLASS_FILE = 64 << 20 };

char *folder_file_of(const char *folder, const Class *cls) {
    return memory_format("%s%s.class", folder, class_name(cls));
}

bool folder_has(const char *folder, const Class *cls) {
    char *file = folder_file_of(folder, cls);
    struct stat status;
    const bool exists = !stat(file, &status);
    free(file);
    return exists;
}

static bool has_content(int descriptor, const Class *cls) {
    struct stat status;
    if (fstat(descriptor, &status) || !S_ISREG(status.st_mode) || status.st_size > LARGEST_CLASS_FILE) return false;
    const size_t size = (size_t)status.st_size;
    uint8_t *bytes = memory_resize(NULL, size + 1);
    const bool is_equal =
        read(descriptor, bytes, size) == status.st_size && class_has_content(cls, (Bytes){bytes, size});
    free(bytes);
    return is_equal;
}

bool folder_gives(const char *folder, const Class *cls) {
    char *file = folder_file_of(folder, cls);
    const int descriptor = file_open_to_read(file);
    free(file);
    if (descriptor < 0) return false;
    const bool is_equal = has_content(descriptor, cls);
    close(descriptor);
    return is_equal;
}
