/* Where a built-in loader found a class. A class has a source only if the same search is sure to find the same bytes
 * while the JDK and the class path stay the same, which is what lets a snapshot hold it. */
#pragma once
#include "base/memory.h"
#include "vm/classfile/class.h"

typedef enum { SOURCE_IMAGE, SOURCE_CLASS_PATH, SOURCE_BOOT_PATH /* Never stored. */ } SourceKind;

/* In a snapshot, the classes of one package and class path entry share one. */
typedef struct ClassSource {
    SourceKind kind;
    SymbolLink url;      /* As the loader gave it. A snapshot has `path_index` instead, as paths change. */
    uint32_t path_index; /* In the class path, with the jars that manifests add. */
    LINK(Ref) domain;    /* Null until the package's first thaw. The loader's own cache keeps the object alive. */
} ClassSource;

/* The source of a class that the running Java code is defining from `url`; NULL unless that code is a built-in loader's
 * own search. */
const ClassSource *source_of_definition(const Thread *t, Loader *loader, const char *url);

/* Does for a frozen class of the platform or application loader what the loader's search would have done: defines or
 * checks its package, and gives its protection domain. Runs Java; null with an exception pending. */
Ref source_prepare(Thread *t, const Class *cls);

/* Class.content_hash, which a class from a source has. */
void class_set_content(Class *cls, Bytes class_file);
bool class_has_content(const Class *cls, Bytes class_file);
