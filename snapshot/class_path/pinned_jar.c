#include "snapshot/class_path/pinned_jar.h"
#include "base/lock.h"
#include "base/mapped_file.h"
#include "library_path.h"
#include "process.h"
#include <stdio.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

/* Held to change any pin. */
static MUTEX(RANK_JARS) lock;

static PinState state_of(const PinnedJar *pin) { return __atomic_load_n(&pin->state, __ATOMIC_ACQUIRE); }

/* A new stamp need not mean new bytes: renaming a file, or another over it, changes it too. */
static bool has_planned_bytes(PinnedJar *pin, const PlannedJar *jar) {
    const FileStamp now = file_stamp_of_descriptor(pin->descriptor);
    const size_t prefix_size = jar->survey.prefix_size;
    uint64_t digest = 0;
    const bool is_same =
        now.hash == (pin->stamp ?: jar->stamp.hash) ||
        (now.size == jar->stamp.size &&
         digest_add_file(&digest, pin->descriptor, prefix_size, now.size - prefix_size) && digest == jar->digest);
    if (is_same) __atomic_store_n(&pin->stamp, now.hash, __ATOMIC_RELAXED);
    return is_same;
}

bool pinned_jar_open(PinnedJar *pin, const ClassPathEntry *entry) {
    if (state_of(pin) != PIN_UNOPENED) return state_of(pin) != PIN_REFUSED;
    mutex_lock(&lock);
    if (pin->state == PIN_UNOPENED) {
        pin->descriptor = entry->jar ? file_open_to_read(entry->path) : -1;
        const bool is_planned = pin->descriptor >= 0 && has_planned_bytes(pin, entry->jar);
        if (!is_planned && pin->descriptor >= 0) close(pin->descriptor);
        __atomic_store_n(&pin->state, is_planned ? PIN_INTACT : PIN_REFUSED, __ATOMIC_RELEASE);
    }
    mutex_unlock(&lock);
    return state_of(pin) != PIN_REFUSED;
}

bool pinned_jar_borrow(PinnedJar *pin, const PlannedJar *jar, Ref jar_file) {
    ASSERT(state_of(pin) == PIN_UNOPENED || state_of(pin) == PIN_REFUSED, "the jar is open already");
    mutex_lock(&lock);
    pin->descriptor = library_jar_descriptor(jar_file);
    pin->is_borrowed = true;
    const bool is_planned = has_planned_bytes(pin, jar);
    __atomic_store_n(&pin->state, is_planned ? PIN_INTACT : PIN_REFUSED, __ATOMIC_RELEASE);
    mutex_unlock(&lock);
    return is_planned;
}

/* Without the lock the descriptor may have just been closed, which only leads to the second look. */
bool pinned_jar_is_intact(PinnedJar *pin, const PlannedJar *jar) {
    if (state_of(pin) != PIN_INTACT) return false;
    const FileStamp now = file_stamp_of_descriptor(__atomic_load_n(&pin->descriptor, __ATOMIC_RELAXED));
    if (now.hash == __atomic_load_n(&pin->stamp, __ATOMIC_RELAXED)) return true;
    mutex_lock(&lock);
    if (pin->state == PIN_INTACT && !has_planned_bytes(pin, jar))
        __atomic_store_n(&pin->state, PIN_OVERWRITTEN, __ATOMIC_RELEASE);
    mutex_unlock(&lock);
    return state_of(pin) == PIN_INTACT;
}

static bool is_same_file(int one, int other) {
    struct stat first, second;
    return !fstat(one, &first) && !fstat(other, &second) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* The file as a library that had opened it in time would see it: today's bytes, but for what it read then. */
static int copy_as_opened(int descriptor, const PlannedJar *jar) {
    const int copy = memfd_create("jar", MFD_CLOEXEC);
    if (copy < 0) return copy;
    for (off_t offset = 0; sendfile(copy, descriptor, &offset, INT32_MAX) > 0;) continue;
    bool is_whole = !ftruncate(copy, (off_t)jar->stamp.size);
    for (int i = 0; is_whole && i < JAR_OPENED_PARTS; i++) {
        const Bytes part = jar->survey.opened_parts[i];
        is_whole = pwrite(copy, part.data, part.length, (off_t)jar->part_offsets[i]) == (ssize_t)part.length;
    }
    if (!is_whole) close(copy);
    return is_whole ? copy : -1;
}

#define DESCRIPTOR_PATH(name, descriptor)          \
    char name[sizeof "/proc/self/fd/-2147483648"]; \
    snprintf(name, sizeof name, "/proc/self/fd/%d", descriptor)

/* Opening a descriptor's name checks the file's mode again, so one that is no longer readable needs a copy too. */
static Ref open_by_descriptor(Thread *t, const PinnedJar *pin, const PlannedJar *jar, const JarRequest *request) {
    DESCRIPTOR_PATH(pinned, pin->descriptor);
    const int again = state_of(pin) == PIN_INTACT ? file_open_to_read(pinned) : -1;
    const int stand_in = again >= 0 ? again : copy_as_opened(pin->descriptor, jar);
    DESCRIPTOR_PATH(path, stand_in);
    const Ref opened = library_open_jar(t, request, path);
    if (stand_in >= 0) close(stand_in);
    return opened;
}

/* The path comes first, as the library then shares the file with the program's own JarFiles and jar: URLs. */
Ref pinned_jar_hand_over(Thread *t, PinnedJar *pin, const PlannedJar *jar, const JarRequest *request) {
    if (pin->is_borrowed) return library_open_jar(t, request, NULL);
    Ref opened = pinned_jar_is_intact(pin, jar) ? library_try_jar(t, request) : 0;
    if (thread_has_exception(t)) return 0;
    if (!opened || !is_same_file(library_jar_descriptor(opened), pin->descriptor)) {
        if ((opened && !library_close_jar(t, opened)) || !(opened = open_by_descriptor(t, pin, jar, request))) return 0;
    }
    /* So the process has no more files open than it would without a snapshot. */
    mutex_lock(&lock);
    close(__atomic_exchange_n(&pin->descriptor, library_jar_descriptor(opened), __ATOMIC_RELAXED));
    pin->is_borrowed = true;
    mutex_unlock(&lock);
    return opened;
}
