#include "snapshot/file/proof.h"
#include "base/clock.h"
#include "base/mapped_file.h"
#include <linux/magic.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <xxhash.h>

#define ATTRIBUTE "user.thaw.proofs"

/* ext4 has one block for all of a file's attributes. */
enum { SLOT_LIMIT = 480, BYTES_WORTH_A_PROOF = 256 * 1024 };

/* The snapshot cannot hold its own stamp, as setting the attribute gives it a new time of change. It holds the rest of
 * the stamp, and a time by which the setting was over. A slow setting misses that time, and so proves nothing. */
typedef struct {
    uint64_t identity;
    int64_t changed_by;
} OwnProof;
enum { SETTING_NANOS = 500 * 1000 };

typedef struct {
    OwnProof own;
    uint64_t slots[SLOT_LIMIT];
} Attribute;

static struct {
    uint64_t checksum; /* Mixed into each proof, so that an attribute that outlives its snapshot proves nothing. */
    Attribute attribute;
    size_t count;
    uint64_t bytes_added;
    FileStamp whole; /* Under which the snapshot is known to have its checksum, if it is. */
} proofs;

static uint64_t own_identity(const struct stat *status) {
    const uint64_t facts[] = {status->st_ino, status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec};
    return XXH3_64bits_withSeed(facts, sizeof facts, proofs.checksum);
}

void proof_begin(int descriptor, uint64_t checksum) {
    proofs.attribute.own = (OwnProof){0};
    const ssize_t size = descriptor < 0 ? 0 : fgetxattr(descriptor, ATTRIBUTE, &proofs.attribute, sizeof(Attribute));
    proofs.checksum = checksum;
    proofs.count = size > (ssize_t)sizeof(OwnProof) ? ((size_t)size - sizeof(OwnProof)) / sizeof(uint64_t) : 0;
    proofs.bytes_added = 0;
    proofs.whole = (FileStamp){0};
}

bool proof_find_own(const struct stat *status) {
    const OwnProof *own = &proofs.attribute.own;
    const uint64_t changed = (uint64_t)status->st_ctim.tv_sec * NANOS_PER_SECOND + (uint64_t)status->st_ctim.tv_nsec;
    const bool holds = own->identity == own_identity(status) && status->st_ctim.tv_nsec &&
                       (uint64_t)own->changed_by - changed < (uint64_t)FILE_TICK_MILLIS * NANOS_PER_MILLI;
    if (holds) proofs.whole = file_stamp_of(status);
    return holds;
}

void proof_add_own(FileStamp stamp) {
    if (!stamp.is_settled) return;
    proofs.whole = stamp;
    proofs.bytes_added += stamp.size;
}

int proof_find(FileStamp stamp) {
    for (size_t slot = 0; stamp.hash && slot < proofs.count; slot++)
        if (proofs.attribute.slots[slot] == (stamp.hash ^ proofs.checksum)) return (int)slot;
    return PROOF_NONE;
}

void proof_add(size_t slot, FileStamp stamp) {
    if (slot >= SLOT_LIMIT || !stamp.is_settled) return;
    uint64_t *slots = proofs.attribute.slots;
    while (proofs.count <= slot) slots[proofs.count++] = 0;
    if (slots[slot] != (stamp.hash ^ proofs.checksum)) proofs.bytes_added += stamp.size;
    slots[slot] = stamp.hash ^ proofs.checksum;
}

/* Changing a file of a container's image would copy it, at every start of the container. */
static bool may_be_in_image(int descriptor) {
    struct statfs file_system;
    return fstatfs(descriptor, &file_system) || file_system.f_type == OVERLAYFS_SUPER_MAGIC;
}

/* Even its owner may set an attribute only while the file is writable. */
static void set_attribute(int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status)) return;
    const bool is_whole = file_stamp_of(&status).hash == proofs.whole.hash;
    proofs.attribute.own =
        (OwnProof){is_whole ? own_identity(&status) : 0, clock_nanos(CLOCK_REALTIME) + SETTING_NANOS};
    const bool is_unlocked = geteuid() && !(status.st_mode & S_IWUSR) && !fchmod(descriptor, status.st_mode | S_IWUSR);
    fsetxattr(descriptor, ATTRIBUTE, &proofs.attribute, sizeof(OwnProof) + proofs.count * sizeof(uint64_t), 0);
    if (is_unlocked) fchmod(descriptor, status.st_mode);
}

void proof_keep(const char *path, bool is_new) {
    const int descriptor = proofs.bytes_added < BYTES_WORTH_A_PROOF ? -1 : file_open_to_read(path);
    if (descriptor < 0) return;
    if (is_new || !may_be_in_image(descriptor)) set_attribute(descriptor);
    close(descriptor);
}
