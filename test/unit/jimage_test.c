#include "jimage.h"
#include "test/unit/unit.h"
#include <libdeflate.h>

#define STRINGS "\0m\0p\0a\0class\0zip\0compact-cp\0(L;I)L;"
enum { MODULE = 1, PACKAGE = 3, NAME = 5, EXTENSION = 7, ZIP = 13, SHARING = 17, SHAPE = 28 };

/* A class file's start, with a Long and three Utf8 constants, and what follows its pool. */
#define START "\312\376\272\276\0\0\0\75\0\6\5longlong\1\0\2hi"
static const char original[] = START "\1\0\5class\1\0\13(Lp/a;I)Lm;rest";
static const char shared[] = START "\x17\0\0\0\7\x19\xbc\xa5\xa3\xc0\x05\xa0\xa1rest";

static ByteVec with_header(uint32_t plugin, size_t expanded_size, const void *data, size_t size) {
    const struct __attribute__((packed)) {
        uint32_t magic;
        uint64_t size, expanded_size;
        uint32_t plugin, unused;
        uint8_t is_last;
    } header = {0xCAFEFAFA, size, expanded_size, plugin, UINT32_MAX, true};
    ByteVec stored = {0};
    memcpy(VEC_EXTEND(&stored, sizeof header), &header, sizeof header);
    memcpy(VEC_EXTEND(&stored, size), data, size);
    return stored;
}

/* The shared form, and if `is_zipped` a zlib stream of that. */
static ByteVec compressed(bool is_zipped) {
    const ByteVec inner = with_header(SHARING, sizeof original - 1, shared, sizeof shared - 1);
    if (!is_zipped) return inner;
    uint8_t stream[200];
    struct libdeflate_compressor *const deflater = libdeflate_alloc_compressor(6);
    const size_t size = libdeflate_zlib_compress(deflater, inner.items, inner.count, stream, sizeof stream);
    libdeflate_free_compressor(deflater);
    free(inner.items);
    return with_header(ZIP, inner.count, stream, size);
}

/* Whether an image whose one resource is stored so gives the original. It has no spare byte, so ASan sees an over-read.
 */
static bool gives_original(const uint8_t *stored, size_t size) {
    const struct __attribute__((packed)) {
        uint32_t header[7], redirect, location_offset;
        uint8_t location[11];
        char strings[sizeof STRINGS];
    } index = {{0xCAFEDADA, 0x10000, 0, 1, 1, sizeof index.location, sizeof index.strings},
               UINT32_MAX,
               0,
               {1 << 3, MODULE, 2 << 3, PACKAGE, 3 << 3, NAME, 4 << 3, EXTENSION, 6 << 3, (uint8_t)size},
               STRINGS};
    uint8_t *const image = memcpy(memory_allocate(sizeof index + size), &index, sizeof index);
    memcpy(image + sizeof index, stored, size);
    Error error;
    ck_assert(jimage_adopt((Bytes){image, sizeof index + size}, &error));
    const Bytes found = jimage_find("m", "p/a", ".class");
    const bool is_original = found.length == sizeof original - 1 && !memcmp(found.data, original, found.length);
    jimage_release(found);
    free(image);
    return is_original;
}

START_TEST(only_a_whole_resource_is_expanded) {
    const ByteVec stored = compressed(_i);
    ck_assert(gives_original(stored.items, stored.count));
    for (size_t size = 0; size < stored.count; size++) ck_assert(!gives_original(stored.items, size));
    free(stored.items);
}
END_TEST

START_TEST(damage_to_the_data_is_survived) {
    enum { HEADER_SIZE = 29 };
    const ByteVec stored = compressed(_i);
    for (size_t at = 0; at < stored.count; at++) {
        stored.items[at] ^= 0xff;
        ck_assert_msg(!gives_original(stored.items, stored.count) || at < HEADER_SIZE, "byte %zu does not count", at);
        stored.items[at] ^= 0xff;
    }
    free(stored.items);
}
END_TEST

Suite *test_suite(void) {
    Suite *const suite = suite_create("jimage");
    TCase *const tests = tcase_create("all");
    tcase_add_loop_test(tests, only_a_whole_resource_is_expanded, 0, 2);
    tcase_add_loop_test(tests, damage_to_the_data_is_survived, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
