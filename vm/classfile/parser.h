/* The bounds-checked class file parser (JVMS 4.1 to 4.8). Nothing here collects garbage or runs Java. */
#pragma once
#include "base/memory.h"
#include "ram_class.h"
#include "segment.h"

#define CLASS_FILE_MAGIC 0xCAFEBABEU
/* The tags of constants that only a module descriptor may have, and so no RAM class. */
enum { TAG_MODULE = 19, TAG_PACKAGE = 20 };

typedef struct {
    SegmentList *segments; /* Receives the class's tables. */
    ExtentVec *blocks;     /* Lists them for segment_take_back, unless it is NULL. */
    SymbolHolder *symbols; /* Holds the class's texts. */
    bool trusted;          /* Skip the checks on names and code that only cost time, and drop stack maps. */
    bool vm_annotations;   /* Honour @Hidden, @CallerSensitive, @ForceInline, @Stable and their kin. */
    bool contended;        /* Honour @Contended. */
    bool boot_loader;      /* Add the fields of injected_fields.h, and let members have any name. */
    bool preview;          /* Accept classes that use this release's preview features. */
    const Symbol *name;    /* What messages call the class until it has named itself; may be NULL. */
} ParseOptions;

/* Fills in the members of a zeroed `draft` that the file alone decides: name, access, modifiers, version, the pool,
 * fields, methods, interfaces, call_sites (all null), their counts, this_index, super_index, initializer, attributes,
 * and the flags CLASS_HAS_DEFAULTS, CLASS_RECORD and CLASS_HAS_CONSTANT_VALUES. Owners, offsets, slots and states are
 * left to the class's definition. Keeps no pointer into `bytes`. Fails with ERR_CLASS_FORMAT, ERR_CLASS_VERSION or, for
 * a module descriptor, ERR_NOT_A_CLASS. */
bool classfile_parse(Bytes bytes, const ParseOptions *options, Class *draft, Error *error);

/* The group that the @Contended of a FIELD_CONTENDED names, or NULL if the field is to be alone. */
const Symbol *field_contention_group(const Field *field);
