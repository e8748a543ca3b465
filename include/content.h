/* The hash by which a class file is known. */
#pragma once
#include "base/memory.h"

typedef struct {
    uint32_t words[4];
} ContentHash;

/* `manner` is 0 for a class that is defined in the ordinary way. */
ContentHash content_hash_of(Bytes class_file, uint64_t manner);

static inline int content_compare(const ContentHash *a, const ContentHash *b) { return memcmp(a, b, sizeof *a); }
static inline bool content_equals(const ContentHash *a, const ContentHash *b) { return !content_compare(a, b); }
