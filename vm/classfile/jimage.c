/* An image has a header, a perfect hash table from paths to locations, the locations, their strings, and the data. */
#include "jimage.h"
#include "base/bits.h"
#include "base/mapped_file.h"
#include "vm/classfile/parser.h"
#include "vm/classfile/reader.h"
#include "vm/classfile/writer.h"
#include <libdeflate.h>
#include <pthread.h>
#include <stdio.h>

enum { IMAGE_VERSION = 0x10000, HASH_MULTIPLIER = 0x01000193, PATH_PARTS = 5 };
static const uint32_t IMAGE_MAGIC = 0xCAFEDADA;

typedef struct {
    uint32_t magic, version, flags, resource_count, table_length, locations_size, strings_size;
} Header;

/* The attributes of a location. The first four are offsets of strings. */
enum { AT_END, AT_MODULE, AT_PARENT, AT_BASE, AT_EXTENSION, AT_OFFSET, AT_COMPRESSED_SIZE, AT_SIZE, AT_COUNT };

static struct {
    Bytes whole, locations, strings, data;
    uint32_t table_length;
    const int32_t *redirects; /* Negative: the complement of the slot. Positive: the seed of a second hash. */
    const uint32_t *location_offsets;
} image;

static uint32_t slot_of(const char *const parts[PATH_PARTS], uint32_t hash) {
    for (int i = 0; i < PATH_PARTS; i++)
        for (const char *at = parts[i]; *at; at++) hash = hash * HASH_MULTIPLIER ^ (uint8_t)*at;
    return (hash & INT32_MAX) % image.table_length;
}

/* Each attribute is a byte with its kind and length, then a big-endian value. Gives where the next location starts, or
 * 0 if this one is damaged. */
static size_t decode_location(size_t at, uint64_t location[AT_COUNT]) {
    while (at < image.locations.length) {
        const unsigned kind = image.locations.data[at] >> 3, length = (image.locations.data[at] & 7) + 1;
        if (kind == AT_END) return at + 1;
        if (kind >= AT_COUNT || ++at + length > image.locations.length) return 0;
        for (unsigned i = 0; i < length; i++) location[kind] = location[kind] << 8 | image.locations.data[at++];
    }
    return 0;
}

static const char *string_at(uint64_t offset) {
    return offset < image.strings.length ? (const char *)image.strings.data + offset : "";
}

/* What follows `prefix` in `text`. NULL if `text` is NULL or starts otherwise. */
static const char *after(const char *text, const char *prefix) {
    const size_t length = strlen(prefix);
    return text && !strncmp(text, prefix, length) ? text + length : NULL;
}

/* The hash is perfect only for the paths that are there, so any other lands on some stranger. */
static bool has_path(const uint64_t location[AT_COUNT], const char *module, const char *name, const char *extension) {
    const char *parent = string_at(location[AT_PARENT]), *suffix = string_at(location[AT_EXTENSION]);
    if (*parent) name = after(after(name, parent), "/");
    name = after(name, string_at(location[AT_BASE]));
    if (!name || strcmp(module, string_at(location[AT_MODULE]))) return false;
    if (!*suffix) return !*name && !*extension;
    if (!*name) return *extension == '.' && !strcmp(extension + 1, suffix);
    const char *rest = *name == '.' ? after(suffix, name + 1) : NULL;
    return rest && !strcmp(rest, extension);
}

static bool locate(const char *module, const char *name, const char *extension, uint64_t location[AT_COUNT]) {
    if (!image.table_length) return false;
    const char *const parts[PATH_PARTS] = {"/", module, "/", name, extension};
    const int32_t redirect = image.redirects[slot_of(parts, HASH_MULTIPLIER)];
    if (!redirect) return false;
    const uint32_t slot = redirect < 0 ? ~(uint32_t)redirect : slot_of(parts, (uint32_t)redirect);
    return slot < image.table_length && decode_location(image.location_offsets[slot], location) &&
           has_path(location, module, name, extension);
}

/* A bit for the hash of each folder. A JDK has some 1,000. */
enum { FOLDER_BITS = 1 << 17 };
static Bits folders[FOLDER_BITS / 64];

static uint32_t folder_bit(const uint8_t *folder, size_t length) {
    uint32_t hash = HASH_MULTIPLIER;
    for (size_t i = 0; i < length; i++) hash = hash * HASH_MULTIPLIER ^ folder[i];
    return hash % FOLDER_BITS;
}

/* Locations lie one after another. Some 30 share a folder, whose name is one string and need be hashed only once. */
static void find_folders(void) {
    Bits *seen = memory_allocate(bits_words(image.strings.length) * sizeof *seen);
    for (size_t at = 0; at < image.locations.length;) {
        uint64_t location[AT_COUNT] = {0};
        if (!(at = decode_location(at, location)) || location[AT_PARENT] >= image.strings.length) {
            memset(folders, UINT8_MAX, sizeof folders);
            break;
        }
        if (bits_has(seen, location[AT_PARENT])) continue;
        bits_add(seen, location[AT_PARENT]);
        const char *folder = string_at(location[AT_PARENT]);
        bits_add(folders, folder_bit((const uint8_t *)folder, strlen(folder)));
    }
    free(seen);
}

bool jimage_may_have_folder_of(Bytes name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_folders);
    const uint8_t *slash = memrchr(name.data, '/', name.length);
    return bits_has(folders, folder_bit(name.data, slash ? (size_t)(slash - name.data) : 0));
}

bool jimage_adopt(Bytes bytes, Error *error) {
    const Header *header = (const Header *)bytes.data;
    if (bytes.length < sizeof *header || header->magic != IMAGE_MAGIC || header->version != IMAGE_VERSION)
        return error_set(error, ERR_SYSTEM, "not a run-time image of version 1.0");
    const size_t locations = sizeof *header + 2 * sizeof(uint32_t) * header->table_length;
    const size_t strings = locations + header->locations_size, data = strings + header->strings_size;
    if (data > bytes.length || !header->strings_size || bytes.data[data - 1])
        return error_set(error, ERR_SYSTEM, "the run-time image is damaged");
    image.whole = bytes;
    image.table_length = header->table_length;
    image.redirects = (const int32_t *)(header + 1);
    image.location_offsets = (const uint32_t *)image.redirects + header->table_length;
    image.locations = (Bytes){bytes.data + locations, header->locations_size};
    image.strings = (Bytes){bytes.data + strings, header->strings_size};
    image.data = (Bytes){bytes.data + data, bytes.length - data};
    return true;
}

bool jimage_open(const char *path, Error *error) {
    Bytes bytes;
    return mapped_file_open(path, &bytes, error) && (jimage_adopt(bytes, error) || error_wrap(error, "%s", path));
}

Bytes jimage_bytes(void) { return image.whole; }

/* Each plugin that compressed a resource has put a header before its result, which names the plugin. "zip" is a zlib
 * stream. "compact-cp" is a class file whose Utf8 constants have moved to the image's table of strings. */
typedef struct __attribute__((packed)) {
    uint32_t magic;
    uint64_t size, expanded_size;
    uint32_t plugin_name, unused;
    uint8_t is_last;
} PluginHeader;

static const uint32_t PLUGIN_MAGIC = 0xCAFEFAFA;
enum { MAX_PLUGINS = 4, MAX_ZLIB_RATIO = 1032 };
enum { TAG_SHARED_STRING = 23, TAG_SHARED_DESCRIPTOR = 25 };

static bool unzip(Bytes packed, uint64_t size, ByteVec *out) {
    if (size / MAX_ZLIB_RATIO > packed.length) return false;
    struct libdeflate_decompressor *const inflater = libdeflate_alloc_decompressor();
    if (!inflater) return false;
    const bool inflated = libdeflate_zlib_decompress(inflater, packed.data, packed.length, VEC_EXTEND(out, size), size,
                                                     NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return inflated;
}

/* Four bytes, unless the top bit is set: then the next two bits count the bytes. */
static uint32_t read_packed(Reader *in) {
    const uint8_t first = reader_u1(in);
    const bool is_short = first & 0x80;
    uint32_t value = is_short ? first & 0x1f : first;
    for (int left = is_short ? first >> 5 & 3 : 4; left > 1; left--) value = value << 8 | reader_u1(in);
    return value;
}

static void copy(Reader *in, size_t length, ByteVec *out) {
    const uint8_t *const bytes = reader_take(in, length);
    if (bytes) put_bytes(out, bytes, length);
}

/* False if the string is empty. */
static bool append_shared(Reader *in, ByteVec *out) {
    const char *const text = string_at(read_packed(in));
    const size_t length = strlen(text);
    put_bytes(out, text, length);
    return length;
}

/* A shape, such as "(L;I)V", and then a package and a simple name for each L. */
static void append_descriptor(Reader *in, ByteVec *out) {
    const char *shape = string_at(read_packed(in));
    const size_t length = read_packed(in);
    const uint8_t *const list = reader_take(in, length);
    if (!list) return;
    Reader names = reader_of((Bytes){list, length});
    for (; *shape && !names.overrun; shape++) {
        VEC_PUSH(out, (uint8_t)*shape);
        if (*shape != 'L') continue;
        if (append_shared(&names, out)) VEC_PUSH(out, '/');
        append_shared(&names, out);
    }
    in->overrun |= names.overrun;
}

static bool restore_utf8(uint8_t tag, Reader *in, ByteVec *out) {
    put_u1(out, POOL_UTF8);
    put_u2(out, 0); /* Its length is known only afterwards. */
    const size_t start = out->count;
    if (tag == TAG_SHARED_STRING)
        append_shared(in, out);
    else if (tag == TAG_SHARED_DESCRIPTOR)
        append_descriptor(in, out);
    else
        copy(in, reader_u2(in), out);
    const size_t length = out->count - start;
    out->items[start - 2] = (uint8_t)(length >> 8);
    out->items[start - 1] = (uint8_t)length;
    return length <= UINT16_MAX;
}

/* What follows the tag of a constant that is no Utf8 (JVMS 4.4). The parser refuses the tags that do not exist. */
static size_t constant_size(uint8_t tag) {
    switch (tag) {
    case POOL_CLASS:
    case POOL_STRING:
    case POOL_METHOD_TYPE:
    case TAG_MODULE:
    case TAG_PACKAGE: return 2;
    case POOL_METHOD_HANDLE: return 3;
    case POOL_LONG:
    case POOL_DOUBLE: return 8;
    default: return 4;
    }
}

static bool restore_strings(Bytes packed, ByteVec *out) {
    enum { POOL_COUNT_OFFSET = 8, POOL_OFFSET = 10 };
    Reader in = reader_of(packed);
    copy(&in, POOL_OFFSET, out);
    const unsigned count = in.overrun ? 0 : read_be16(packed.data + POOL_COUNT_OFFSET);
    for (unsigned index = 1; index < count && !in.overrun; index++) {
        const uint8_t tag = reader_u1(&in);
        if (tag == POOL_UTF8 || tag == TAG_SHARED_STRING || tag == TAG_SHARED_DESCRIPTOR) {
            if (!restore_utf8(tag, &in, out)) return false;
            continue;
        }
        VEC_PUSH(out, tag);
        copy(&in, constant_size(tag), out);
        index += tag == POOL_LONG || tag == POOL_DOUBLE;
    }
    copy(&in, reader_left(&in), out);
    return !in.overrun;
}

static bool has_header(Bytes bytes) {
    return bytes.length >= sizeof(PluginHeader) && ((const PluginHeader *)bytes.data)->magic == PLUGIN_MAGIC;
}

static bool undo_plugin(Bytes stored, ByteVec *out, Error *error) {
    if (!has_header(stored)) return error_set(error, ERR_SYSTEM, "its header is damaged");
    const PluginHeader *const header = (const PluginHeader *)stored.data;
    const Bytes packed = {stored.data + sizeof *header, stored.length - sizeof *header};
    const char *const plugin = string_at(header->plugin_name);
    const bool is_zip = !strcmp(plugin, "zip");
    if (!is_zip && strcmp(plugin, "compact-cp") != 0)
        return error_set(error, ERR_SYSTEM, "it was compressed by the unknown plugin '%s'", plugin);
    return (is_zip ? unzip(packed, header->expanded_size, out) : restore_strings(packed, out)) ||
           error_set(error, ERR_SYSTEM, "its %s data is damaged", plugin);
}

/* On success the caller frees the data of `expanded`. */
static bool expand(Bytes stored, Bytes *expanded, Error *error) {
    ByteVec last = {0};
    for (int plugins = 0; !plugins || (plugins < MAX_PLUGINS && has_header(stored)); plugins++) {
        ByteVec next = {0};
        const bool undone = undo_plugin(stored, &next, error);
        free(last.items);
        if (!undone) {
            free(next.items);
            return false;
        }
        last = next;
        stored = (Bytes){last.items, last.count};
    }
    *expanded = stored;
    return true;
}

Bytes jimage_find(const char *module, const char *name, const char *extension) {
    uint64_t location[AT_COUNT] = {0};
    if (!locate(module, name, extension, location)) return (Bytes){0};
    const uint64_t size = location[AT_COMPRESSED_SIZE] ?: location[AT_SIZE];
    if (location[AT_OFFSET] > image.data.length || size > image.data.length - location[AT_OFFSET]) return (Bytes){0};
    const Bytes stored = {image.data.data + location[AT_OFFSET], size};
    if (!location[AT_COMPRESSED_SIZE]) return stored;
    Bytes expanded = {0};
    Error error;
    if (!expand(stored, &expanded, &error))
        fprintf(stderr, "thaw: cannot read /%s/%s%s from the run-time image: %s\n", module, name, extension,
                error.message);
    return expanded;
}

void jimage_release(Bytes resource) {
    if ((uintptr_t)resource.data - (uintptr_t)image.whole.data > image.whole.length) free((void *)resource.data);
}
