/* Reading big-endian data of unknown quality. A read past the end gives zero and sets `overrun`, so that a caller
 * checks once, after a run of reads. */
#pragma once
#include "base/memory.h"

typedef struct {
    const uint8_t *at, *end;
    bool overrun;
} Reader;

static inline Reader reader_of(Bytes bytes) { return (Reader){bytes.data, bytes.data + bytes.length, false}; }
static inline size_t reader_left(const Reader *in) { return (size_t)(in->end - in->at); }
/* Whether exactly all of the data has been read. */
static inline bool reader_is_done(const Reader *in) { return in->at == in->end && !in->overrun; }

/* The next `length` bytes, or NULL. */
static inline const uint8_t *reader_take(Reader *in, size_t length) {
    if (UNLIKELY(length > reader_left(in))) {
        in->at = in->end;
        in->overrun = true;
        return NULL;
    }
    in->at += length;
    return in->at - length;
}

static inline uint8_t reader_u1(Reader *in) {
    const uint8_t *at = reader_take(in, 1);
    return at ? *at : 0;
}
static inline uint16_t reader_u2(Reader *in) {
    const uint8_t *at = reader_take(in, 2);
    return at ? read_be16(at) : 0;
}
static inline uint32_t reader_u4(Reader *in) {
    const uint8_t *at = reader_take(in, 4);
    return at ? read_be32(at) : 0;
}
