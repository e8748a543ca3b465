/* The snapshot file, which docs/snapshot-format.md describes: a header page, the class image and the code image. Links
 * are the offsets that things have once the two images are mapped at SPACE_CLASSES and SPACE_STORED_CODE. */
#pragma once
#include "frozen.h"
#include "jar.h"
#include "packed.h"
#include "stored_code.h"

#define SNAPSHOT_MAGIC "THAWSNAP"
enum { SNAPSHOT_PAGE = PAGE_BYTES, BUILD_ID_SIZE = 32 };

typedef enum { IMAGE_CLASSES, IMAGE_CODE, IMAGE_COUNT } ImageKind;

static inline uint32_t image_base(ImageKind kind) { return kind == IMAGE_CODE ? SPACE_STORED_CODE : SPACE_CLASSES; }
static inline uint32_t image_limit(ImageKind kind) {
    return (kind == IMAGE_CODE ? SPACE_LOADERS : SPACE_CARDS) - image_base(kind);
}

/* A table with an item for each place in class space where a `Record` could start. Its untouched pages cost nothing. */
#define SIDE_TABLE_NEW(Record, Item) memory_allocate((image_limit(IMAGE_CLASSES) / sizeof(Record) + 1) * sizeof(Item))
#define SIDE_TABLE_AT(table, record) (&(table)[(space_offset(record) - SPACE_CLASSES) / sizeof *(record)])

/* Parts of the class image, in order. What a start reads together lies together. */
typedef enum {
    PART_CLASSES, /* Classes, their vtables and itables. */
    PART_POOLS,
    PART_NAMES,   /* Symbols that a start reads: names of classes and string constants. */
    PART_MEMBERS, /* Methods and fields. */
    PART_GUARDS,
    PART_INDEXES, /* Hash tables and code ranges. */
    PART_CODE_TABLES,
    PART_BYTECODE,
    PART_SYMBOLS,
    PART_ATTRIBUTES,
    PART_PROFILES,
    PART_CLASS_FILES,
    PART_STATE, /* Not in the file: the mutable parts start as zeros, which is what freezes a class and nulls its
                   fields. */
    PART_COUNT,
} Part;

typedef enum { ENTRY_MISSING, ENTRY_JAR, ENTRY_DIRECTORY, ENTRY_MODULE } EntryKind;

/* What is known of one entry of the module path or the class path. */
typedef struct {
    uint64_t digest;   /* Of all of a jar but what has been put in front of it. */
    uint32_t kind;     /* An EntryKind. */
    uint32_t is_plain; /* A jar that the library has accepted, and whose manifest is plain (manifest.h). */
} EntryIdentity;

typedef struct {
    uint64_t offset, length;
} FileExtent;

/* What a run must have in common with the training run. */
typedef struct {
    uint8_t vm_build[BUILD_ID_SIZE];
    uint64_t jdk;
    uint64_t options; /* Of those that decide which class a name means; 0 if only java.base is stored. */
} RunIdentity;

typedef struct {
    uint32_t size;        /* In memory. A whole number of pages. */
    uint32_t stored_size; /* In the file. Differs from `size` only when compressed. */
} ImageExtent;

/* Where the structures that the VM adopts lie in the class image. */
typedef struct {
    HashLink symbols, tables[LOADER_NONE + 1];
    LINK(Segment) segments[BUILTIN_LOADER_COUNT];
    ClassLink primitives[PRIMITIVE_TYPE_COUNT];
    LINK(const CodeRange) code_ranges;
    uint32_t code_range_count;
    LINK(const EntryIdentity) class_path; /* Up to the last entry that gave a class. */
    uint32_t class_path_count;
    PackedTable class_files;
    uint32_t state_size;
    LINK(const FileExtent) jdk_extents; /* The parts of lib/modules that gave classes. */
    uint32_t jdk_extent_count;
    uint64_t jdk_digest;
} SnapshotRoots;

/* Only `magic`, `checksum` and `identity.vm_build` keep their places from build to build. */
typedef struct {
    char magic[8];
    uint64_t checksum; /* Of every byte of the file that follows it. */
    RunIdentity identity;
    uint32_t cpu_features;
    uint8_t is_compressed;
    uint8_t needs_preview; /* A stored class depends on preview features. */
    uint8_t is_private;    /* See privacy.h. */
    uint8_t unused;
    ImageExtent images[IMAGE_COUNT];
    SnapshotRoots roots;
    /* These two are for thaw-snapshot to show. */
    uint32_t part_sizes[PART_COUNT];
    char jdk_version[32];
} SnapshotHeader;
_Static_assert(sizeof(SnapshotHeader) <= SNAPSHOT_PAGE, "the header has one page");
