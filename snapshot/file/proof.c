#include "snapshot/file/proof.h"
#include "base/mapped_file.h"
#include <linux/magic.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ATTRIBUTE "user.thaw.proofs"

/* ext4 has one block for all of a file's attributes. */
enum { SLOT_LIMIT = 480, BYTES_WORTH_A_PROOF = 256 * 1024 };

static struct {
    uint64_t checksum; /* Mixed into each slot, so that an attribute that outlives its snapshot proves nothing. */
    uint64_t slots[SLOT_LIMIT];
    size_t count;
    uint64_t bytes_added;
} proofs;

void proof_begin(int descriptor, uint64_t checksum) {
    const ssize_t size = descriptor < 0 ? 0 : fgetxattr(descriptor, ATTRIBUTE, proofs.slots, sizeof proofs.slots);
    proofs.checksum = checksum;
    proofs.count = size > 0 ? (size_t)size / sizeof *proofs.slots : 0;
    proofs.bytes_added = 0;
}

int proof_find(FileStamp stamp) {
    for (size_t slot = 0; stamp.hash && slot < proofs.count; slot++)
        if (proofs.slots[slot] == (stamp.hash ^ proofs.checksum)) return (int)slot;
    return PROOF_NONE;
}

void proof_add(size_t slot, FileStamp stamp) {
    if (slot >= SLOT_LIMIT || !stamp.is_settled) return;
    while (proofs.count <= slot) proofs.slots[proofs.count++] = 0;
    if (proofs.slots[slot] != (stamp.hash ^ proofs.checksum)) proofs.bytes_added += stamp.size;
    proofs.slots[slot] = stamp.hash ^ proofs.checksum;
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
    const bool is_unlocked = geteuid() && !(status.st_mode & S_IWUSR) && !fchmod(descriptor, status.st_mode | S_IWUSR);
    fsetxattr(descriptor, ATTRIBUTE, proofs.slots, proofs.count * sizeof *proofs.slots, 0);
    if (is_unlocked) fchmod(descriptor, status.st_mode);
}

void proof_keep(const char *path, bool is_new) {
    const int descriptor = proofs.bytes_added < BYTES_WORTH_A_PROOF ? -1 : file_open_to_read(path);
    if (descriptor < 0) return;
    if (is_new || !may_be_in_image(descriptor)) set_attribute(descriptor);
    close(descriptor);
}
