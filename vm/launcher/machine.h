/* What the machine, its cgroups and the process's limits leave to the VM. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int processors;
    size_t memory;
} Machine;

Machine machine_measure(void);
/* Lowers both figures to the limits of the cgroups that `membership`, the text of /proc/self/cgroup, names under the
 * mount point `root`. Either version of cgroups will do. */
void machine_apply_cgroups(Machine *machine, const char *root, const char *membership);
/* The same for this process. */
void machine_apply_own_cgroups(Machine *machine);
/* The largest heap that leaves room for the rest of the VM under `ulimit -v`. */
size_t machine_heap_room(void);

/* Reads the start of a file into `text`, with a closing zero. False, with errno set and `text` empty, if it is absent.
 */
bool machine_read_file(const char *path, char *text, size_t size);
