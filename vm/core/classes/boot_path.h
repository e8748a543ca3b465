/* The places other than the JDK's image where the boot loader looks: --patch-module, -Xbootclasspath/a, and the jars
 * that agents append. Any thread may call in. Nothing here collects garbage or runs Java. */
#pragma once
#include "base/memory.h"
#include "questions.h"
#include "symbol.h"

typedef struct {
    ByteVec bytes;      /* For the caller to free. */
    const char *origin; /* The jar or directory; NULL if there is no such class. */
} BootPathClass;

/* As on HotSpot, the jars are opened at the start and stay open, and an entry that is missing then never counts. */
void boot_path_open(void);
/* False if it is no jar. */
bool boot_path_append_jar(const char *path);
/* Whether the appended path has any entry. */
extern bool boot_path_is_appended __attribute__((visibility("hidden")));

/* Searches the patches of `module`, or the appended path when it is NULL. An unreadable entry is passed over. */
BootPathClass boot_path_find(const Symbol *module, const Symbol *class_name);
/* Whether the appended path has the class, which the class path then cannot give. */
bool boot_path_shadows(const Symbol *class_name);
/* The entry of the appended path in which a class of the package was first found, or NULL. */
const char *boot_path_of_package(const Symbol *package);
