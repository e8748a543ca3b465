/* The places other than the JDK's image where the boot loader looks: --patch-module and -Xbootclasspath/a. */
#pragma once
#include "base/memory.h"
#include "questions.h"
#include "symbol.h"

typedef struct {
    ByteVec bytes;
    char *origin; /* The jar or directory; NULL if there is no such class. The caller frees both. */
} BootPathClass;

/* As on HotSpot, the jars are opened at the start and stay open, and an entry that is missing then never counts. */
void boot_path_open(void);
/* Searches the patches of `module`, or the appended path when it is NULL. An unreadable entry is passed over. */
BootPathClass boot_path_find(const Symbol *module, const Symbol *class_name);
