/* The records and field offsets are those of PKWARE's APPNOTE.TXT, section 4.3. */
#include "jar.h"
#include "base/hash.h"
#include "base/mapped_file.h"
#include <libdeflate.h>
#include <strings.h>
#include <sys/param.h>
#include <unistd.h>
#include <xxhash.h>

#define PACKED __attribute__((packed))
#define META_INF "META-INF/"

enum {
    LOCAL_SIGNATURE = 0x04034b50,
    ENTRY_SIGNATURE = 0x02014b50,
    END_SIGNATURE = 0x06054b50,
    END64_SIGNATURE = 0x06064b50,
    LOCATOR_SIGNATURE = 0x07064b50,
};
enum { STORED = 0, DEFLATED = 8, ZIP64_EXTRA = 1, MAX_ENTRY_SIZE = 16 << 20 };

typedef struct PACKED {
    uint32_t signature;
    uint16_t disk, directory_disk, disk_entries, entries;
    uint32_t directory_size, directory_offset;
    uint16_t comment_length;
} End;

typedef struct PACKED {
    uint32_t signature, disk;
    uint64_t end64_offset;
    uint32_t disks;
} Locator;

typedef struct PACKED {
    uint32_t signature;
    uint64_t record_size;
    uint16_t made_by, needs;
    uint32_t disk, directory_disk;
    uint64_t disk_entries, entries, directory_size, directory_offset;
} End64;

/* What an entry's two headers have in common. */
typedef struct PACKED {
    uint16_t needs, flags, method, time, date;
    uint32_t crc, compressed_size, size;
    uint16_t name_length, extra_length;
} Description;

typedef struct PACKED {
    uint32_t signature;
    uint16_t made_by;
    Description file;
    uint16_t comment_length, disk, internal_attributes;
    uint32_t external_attributes, local_offset;
    char name[];
} Entry;

typedef struct PACKED {
    uint32_t signature;
    Description file;
} Local;

typedef struct PACKED {
    uint16_t id, length;
    uint64_t values[];
} Extra;

typedef struct {
    Bytes archive; /* The file without what has been put in front of it. */
    Bytes entries;
} Directory;

static bool damaged(Error *error, const char *problem) { return error_set(error, ERR_SYSTEM, "%s", problem); }

static const void *range_at(Bytes bytes, uint64_t offset, uint64_t size) {
    return offset <= bytes.length && size <= bytes.length - offset ? bytes.data + offset : NULL;
}

static const void *record_at(Bytes bytes, uint64_t offset, size_t size, uint32_t signature) {
    const void *record = range_at(bytes, offset, size);
    return record && !memcmp(record, &signature, sizeof signature) ? record : NULL;
}

/* The locator's offset does not count a script in front, so the usual place is tried too. */
static const End64 *find_end64(Bytes jar, size_t end_offset) {
    const size_t locator_offset = end_offset - sizeof(Locator);
    const Locator *locator = record_at(jar, locator_offset, sizeof *locator, LOCATOR_SIGNATURE);
    if (!locator) return NULL;
    const End64 *end = record_at(jar, locator->end64_offset, sizeof *end, END64_SIGNATURE);
    return end ? end : record_at(jar, locator_offset - sizeof *end, sizeof *end, END64_SIGNATURE);
}

/* Whether an end record lies at `offset`. A comment may hold what looks like one, but not a directory to match. */
static bool directory_ending_at(Bytes jar, size_t offset, Directory *directory) {
    const End *end = record_at(jar, offset, sizeof *end, END_SIGNATURE);
    if (!end) return false;
    const bool ends_file = offset + sizeof *end + end->comment_length == jar.length;
    const End64 *end64 = find_end64(jar, offset);
    if (end64) offset = (size_t)((const uint8_t *)end64 - jar.data);
    const uint64_t size = end64 ? end64->directory_size : end->directory_size;
    const uint64_t start = end64 ? end64->directory_offset : end->directory_offset;
    if (size > offset || start > offset - size) return false;
    const size_t prefix = offset - size - start;
    *directory = (Directory){{jar.data + prefix, jar.length - prefix}, {jar.data + offset - size, size}};
    return ends_file || record_at(directory->entries, 0, sizeof(Entry), ENTRY_SIGNATURE);
}

static bool find_directory(Bytes jar, Directory *directory, Error *error) {
    for (size_t comment = 0; comment <= UINT16_MAX && sizeof(End) + comment <= jar.length; comment++)
        if (directory_ending_at(jar, jar.length - sizeof(End) - comment, directory)) return true;
    return damaged(error, "zip END header not found");
}

/* Takes the first entry off `rest`. NULL at the end, where `rest` is empty unless the directory is damaged. */
static const Entry *next_entry(Bytes *rest) {
    const Entry *entry = record_at(*rest, 0, sizeof *entry, ENTRY_SIGNATURE);
    if (!entry) return NULL;
    const size_t size = sizeof *entry + entry->file.name_length + entry->file.extra_length + entry->comment_length;
    if (size > rest->length) return NULL;
    *rest = (Bytes){rest->data + size, rest->length - size};
    return entry;
}

static bool check_all_read(Bytes rest, Error *error) {
    return !rest.length || damaged(error, "invalid central directory");
}

static bool is_metadata(const Entry *entry) {
    return entry->file.name_length > strlen(META_INF) && (entry->name[0] | 0x20) == 'm' &&
           !strncasecmp(entry->name, META_INF, strlen(META_INF));
}

static bool has_name(const Entry *entry, const char *name) {
    const size_t length = strlen(name);
    return entry->file.name_length == length &&
           !(is_metadata(entry) ? strncasecmp : strncmp)(entry->name, name, length);
}

static bool has_suffix(const Entry *entry, const char *suffix) {
    return entry->file.name_length > strlen(suffix) &&
           !strncasecmp(entry->name + entry->file.name_length - strlen(suffix), suffix, strlen(suffix));
}

/* Those of an entry's sizes and offset that do not fit in 32 bits lie in an extra field, in this order. */
enum { SIZE, COMPRESSED_SIZE, LOCAL_OFFSET, EXTENT_COUNT };

static void widen_extents(const Entry *entry, uint64_t extents[EXTENT_COUNT]) {
    const Bytes extras = {(const uint8_t *)entry->name + entry->file.name_length, entry->file.extra_length};
    const Extra *extra;
    for (size_t at = 0; (extra = range_at(extras, at, sizeof *extra)); at += sizeof *extra + extra->length) {
        if (extra->id != ZIP64_EXTRA || !range_at(extras, at + sizeof *extra, extra->length)) continue;
        for (size_t i = 0, used = 0; i < EXTENT_COUNT && used < extra->length / sizeof(uint64_t); i++)
            if (extents[i] == UINT32_MAX) extents[i] = extra->values[used++];
    }
}

static bool expand(Bytes packed, uint16_t method, uint8_t *out, size_t size) {
    if (method == STORED && packed.length == size) return memcpy(out, packed.data, size);
    if (method != DEFLATED) return false;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater) return false;
    const bool ok =
        libdeflate_deflate_decompress(inflater, packed.data, packed.length, out, size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return ok;
}

static bool find_extents(const Entry *entry, uint64_t extents[EXTENT_COUNT], Error *error) {
    extents[SIZE] = entry->file.size;
    extents[COMPRESSED_SIZE] = entry->file.compressed_size;
    extents[LOCAL_OFFSET] = entry->local_offset;
    widen_extents(entry, extents);
    return extents[SIZE] <= MAX_ENTRY_SIZE || damaged(error, "the entry is too large");
}

static size_t header_size(const Local *local) {
    return sizeof *local + local->file.name_length + local->file.extra_length;
}

/* `stored` gets the entry as it lies in the archive, with its header. */
static bool read_entry(Bytes archive, const Entry *entry, ByteVec *out, Bytes *stored, Error *error) {
    uint64_t extents[EXTENT_COUNT];
    if (!find_extents(entry, extents, error)) return false;
    const Local *local = record_at(archive, extents[LOCAL_OFFSET], sizeof *local, LOCAL_SIGNATURE);
    if (!local) return damaged(error, "invalid local header");
    const size_t start = extents[LOCAL_OFFSET] + header_size(local);
    const Bytes packed = {range_at(archive, start, extents[COMPRESSED_SIZE]), extents[COMPRESSED_SIZE]};
    *stored = (Bytes){(const uint8_t *)local, header_size(local) + packed.length};
    return (packed.data && expand(packed, entry->file.method, VEC_EXTEND(out, extents[SIZE]), extents[SIZE])) ||
           damaged(error, "invalid entry data");
}

bool jar_survey(Bytes jar, JarSurvey *out, Error *error) {
    static const char versions[] = META_INF "versions/";
    *out = (JarSurvey){.has_prefix = !record_at(jar, 0, sizeof(Local), LOCAL_SIGNATURE)};
    Directory directory = {0};
    if (!find_directory(jar, &directory, error)) return false;
    out->prefix_size = jar.length - directory.archive.length;
    out->opened_parts[JAR_START] = (Bytes){jar.data, sizeof(uint32_t)};
    out->opened_parts[JAR_DIRECTORY] =
        (Bytes){directory.entries.data, (size_t)(jar.data + jar.length - directory.entries.data)};
    const Entry *manifest = NULL, *index = NULL;
    for (const Entry *entry; (entry = next_entry(&directory.entries));) {
        const uint64_t likeness = (uint64_t)entry->file.crc << 32 | entry->file.size;
        if (likeness > out->likeness && has_suffix(entry, ".class")) out->likeness = likeness;
        if (!is_metadata(entry)) continue;
        out->is_signed |= has_suffix(entry, ".SF") || has_suffix(entry, ".RSA") || has_suffix(entry, ".DSA") ||
                          has_suffix(entry, ".EC");
        out->has_versions |=
            entry->file.name_length > strlen(versions) && !strncasecmp(entry->name, versions, strlen(versions));
        if (has_name(entry, META_INF "MANIFEST.MF")) manifest = entry;
        if (has_name(entry, META_INF "INDEX.LIST")) index = entry;
    }
    return check_all_read(directory.entries, error) &&
           (!manifest ||
            read_entry(directory.archive, manifest, &out->manifest, &out->opened_parts[JAR_MANIFEST], error)) &&
           (!index || read_entry(directory.archive, index, &out->index, &out->opened_parts[JAR_INDEX], error));
}

bool jar_read_entry_in(Bytes jar, const char *name, ByteVec *out, bool *found, Error *error) {
    Directory directory = {0};
    if (!find_directory(jar, &directory, error)) return false;
    const Entry *match = NULL; /* Of two with one name, java.util.zip takes the last. */
    for (const Entry *entry; (entry = next_entry(&directory.entries));)
        if (has_name(entry, name)) match = entry;
    *found = match;
    return check_all_read(directory.entries, error) &&
           (!match || read_entry(directory.archive, match, out, &(Bytes){0}, error) || error_wrap(error, "%s", name));
}

bool jar_read_entry(const char *path, const char *name, ByteVec *out, bool *found, Error *error) {
    Bytes jar;
    if (!mapped_file_open(path, &jar, error)) return false;
    const bool ok = jar_read_entry_in(jar, name, out, found, error);
    mapped_file_close(jar);
    return ok || error_wrap(error, "%s", path);
}

bool jar_visit_names(const char *path, void (*visit)(const char *path, Bytes name, void *context), void *context,
                     Error *error) {
    Bytes jar;
    if (!mapped_file_open(path, &jar, error)) return false;
    Directory directory = {0};
    const bool found = find_directory(jar, &directory, error);
    for (const Entry *entry; found && (entry = next_entry(&directory.entries));)
        visit(path, (Bytes){(const uint8_t *)entry->name, entry->file.name_length}, context);
    const bool is_whole = found && check_all_read(directory.entries, error);
    mapped_file_close(jar);
    return is_whole;
}

struct JarIndex {
    int descriptor;
    size_t prefix_size;
    ByteVec entries;    /* Copies, each without what follows its extra fields. */
    HashTable *by_name; /* One more than an entry's place in `entries`. */
};

static uint32_t find_indexed(const JarIndex *index, const char *name, size_t length) {
    FOR_HASHED(place, index->by_name, (uint32_t)XXH3_64bits(name, length)) {
        const Entry *entry = (const Entry *)(index->entries.items + place - 1);
        if (entry->file.name_length == length && !memcmp(entry->name, name, length)) return place;
    }
    return 0;
}

static void add_to_index(JarIndex *index, const Entry *entry) {
    const size_t size = sizeof *entry + entry->file.name_length + entry->file.extra_length;
    const uint32_t hash = (uint32_t)XXH3_64bits(entry->name, entry->file.name_length);
    const uint32_t place = (uint32_t)index->entries.count + 1;
    const uint32_t earlier = find_indexed(index, entry->name, entry->file.name_length);
    memcpy(VEC_EXTEND(&index->entries, size), entry, size);
    if (earlier)
        hash_replace(index->by_name, hash, earlier, place);
    else
        hash_insert(&index->by_name, hash, place);
}

static bool fill_index(JarIndex *index, Bytes jar, const char *suffix, Error *error) {
    Directory directory = {0};
    if (!find_directory(jar, &directory, error)) return false;
    index->prefix_size = jar.length - directory.archive.length;
    for (const Entry *entry; (entry = next_entry(&directory.entries));)
        if (has_suffix(entry, suffix)) add_to_index(index, entry);
    return check_all_read(directory.entries, error);
}

JarIndex *jar_index_open(const char *path, const char *suffix) {
    const int descriptor = file_open_to_read(path);
    if (descriptor < 0) return NULL;
    JarIndex *index = memory_allocate(sizeof *index);
    index->descriptor = descriptor;
    Error ignored;
    Bytes jar;
    const bool is_mapped = mapped_file_of(descriptor, path, &jar, &ignored);
    const bool is_whole = is_mapped && fill_index(index, jar, suffix, &ignored);
    if (is_mapped) mapped_file_close(jar);
    if (is_whole) return index;
    jar_index_close(index);
    return NULL;
}

void jar_index_close(JarIndex *index) {
    close(index->descriptor);
    free(index->entries.items);
    free(index->by_name);
    free(index);
}

bool jar_index_read(const JarIndex *index, const char *name, ByteVec *out) {
    const uint32_t place = find_indexed(index, name, strlen(name));
    if (!place) return false;
    const Entry *entry = (const Entry *)(index->entries.items + place - 1);
    uint64_t extents[EXTENT_COUNT];
    Error ignored;
    Local local;
    if (!find_extents(entry, extents, &ignored) || extents[COMPRESSED_SIZE] > 2 * (uint64_t)MAX_ENTRY_SIZE)
        return false;
    const uint64_t start = index->prefix_size + extents[LOCAL_OFFSET];
    if (pread(index->descriptor, &local, sizeof local, (off_t)start) != sizeof local ||
        local.signature != LOCAL_SIGNATURE)
        return false;
    const size_t size = extents[COMPRESSED_SIZE];
    uint8_t *packed = memory_resize(NULL, size + 1);
    const bool is_read =
        pread(index->descriptor, packed, size, (off_t)(start + header_size(&local))) == (ssize_t)size &&
        expand((Bytes){packed, size}, entry->file.method, VEC_EXTEND(out, extents[SIZE]), extents[SIZE]);
    free(packed);
    return is_read;
}

enum { LONGEST_LINE = 512 }; /* The library refuses a manifest that has a longer one. */

static const uint8_t *find_line_end(const uint8_t *at, const uint8_t *end) {
    const size_t length = MIN((size_t)(end - at), LONGEST_LINE);
    const uint8_t *feed = memchr(at, '\n', length);
    return memchr(at, '\r', feed ? (size_t)(feed - at) : length) ?: feed;
}

bool manifest_take_line(Bytes *rest, ByteVec *text) {
    const uint8_t *at = rest->data, *const end = at + rest->length;
    for (bool is_first = true; is_first || (at < end && *at == ' '); is_first = false) {
        const uint8_t *start = at + !is_first;
        if (!(at = find_line_end(at, end))) return false;
        memcpy(VEC_EXTEND(text, (size_t)(at - start)), start, (size_t)(at - start));
        const bool is_blank = is_first && at == start;
        at += at + 1 < end && at[0] == '\r' && at[1] == '\n' ? 2 : 1;
        if (is_blank) break;
    }
    VEC_PUSH(text, '\0');
    *rest = (Bytes){at, (size_t)(end - at)};
    return true;
}

char *manifest_value(Bytes manifest, const char *key) {
    char *value = NULL;
    ByteVec line = {0};
    for (; manifest.length && manifest_take_line(&manifest, &line) && *line.items; line.count = 0) {
        if (strncasecmp((const char *)line.items, key, strlen(key)) != 0) continue;
        free(value);
        value = memory_format("%s", line.items + strlen(key));
    }
    free(line.items);
    return value ?: memory_allocate(1);
}
