/* The places other than the JDK's image where the boot loader looks: --patch-module and -Xbootclasspath/a. */
#pragma once
#include "base/memory.h"
#include "symbol.h"

typedef struct {
    ByteVec bytes;
    char *origin; /* The jar or directory; NULL if there is no such class. The caller frees both. */
} BootPathClass;

/* As on HotSpot, the jars are opened at the start and stay open, and an entry that is missing then never counts. */
void boot_path_open(void);
/* Searches the patches of `module`, or the appended path when it is NULL. An unreadable entry is passed over. */
BootPathClass boot_path_find(const Symbol *module, const Symbol *class_name);
/* Whether a patch of `module` can gain a class while the program runs: any that the library reads, or a folder of the
 * boot loader's. */
bool boot_path_patch_may_change(const Symbol *module, bool is_of_boot_loader);
/* The next value of --patch-module, which is MODULE=PATH, or NULL. `cursor` starts at 0. */
const char *boot_path_next_patch(size_t *cursor);
