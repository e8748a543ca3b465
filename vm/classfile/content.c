#include "content.h"
#include <xxhash.h>

ContentHash content_hash_of(Bytes class_file, uint64_t manner) {
    const XXH128_hash_t hash = XXH3_128bits_withSeed(class_file.data, class_file.length, manner);
    ContentHash content;
    memcpy(&content, &hash, sizeof content);
    return content;
}
