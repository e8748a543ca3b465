/* An image has a header, a perfect hash table from paths to locations, the locations, their strings, and the data. */
#include "vm/classfile/jimage.h"
#include "vm/classfile/mapped_file.h"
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

/* Each attribute is a byte with its kind and length, then a big-endian value. */
static bool decode_location(size_t at, uint64_t location[AT_COUNT]) {
    while (at < image.locations.length) {
        const unsigned kind = image.locations.data[at] >> 3, length = (image.locations.data[at] & 7) + 1;
        if (kind == AT_END) return true;
        if (kind >= AT_COUNT || ++at + length > image.locations.length) return false;
        for (unsigned i = 0; i < length; i++) location[kind] = location[kind] << 8 | image.locations.data[at++];
    }
    return false;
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
    uint64_t location[AT_COUNT] = {0};
    if (locate("java.base", "java/lang/Object", ".class", location) && location[AT_COMPRESSED_SIZE])
        return error_set(error, ERR_SYSTEM, "compressed run-time images (jlink --compress) are not supported");
    return true;
}

bool jimage_open(const char *path, Error *error) {
    Bytes bytes;
    return mapped_file_open(path, &bytes, error) && (jimage_adopt(bytes, error) || error_wrap(error, "%s", path));
}

Bytes jimage_bytes(void) { return image.whole; }

Bytes jimage_find(const char *module, const char *name, const char *extension) {
    uint64_t location[AT_COUNT] = {0};
    if (!locate(module, name, extension, location)) return (Bytes){0};
    if (location[AT_COMPRESSED_SIZE]) {
        fprintf(stderr, "thaw: /%s/%s%s is compressed (jlink --compress), which is not supported\n", module, name,
                extension);
        return (Bytes){0};
    }
    if (location[AT_OFFSET] > image.data.length || location[AT_SIZE] > image.data.length - location[AT_OFFSET])
        return (Bytes){0};
    return (Bytes){image.data.data + location[AT_OFFSET], location[AT_SIZE]};
}
