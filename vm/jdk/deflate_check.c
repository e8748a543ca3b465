/* The header of a block with dynamic codes is in RFC 1951, 3.2.7. */
#include "vm/jdk/deflate_check.h"

enum { FINAL_DYNAMIC_BLOCK = 5, END_OF_BLOCK = 256, MAX_LITERALS = 286, MAX_DISTANCES = 30, MAX_CODE_BITS = 15 };
/* The precode is the code in which the lengths of the other two are written. */
enum { REPEAT_LAST = 16, FEW_ZEROS, MANY_ZEROS, PRECODE_SYMBOLS, PRECODE_BITS = 7 };

typedef struct {
    Bytes bytes;
    size_t position; /* In bits. */
} BitReader;

/* Up to nine bits. Zeros follow the end. */
static unsigned peek(const BitReader *in, unsigned count) {
    const size_t at = in->position / 8;
    const unsigned low = at < in->bytes.length ? in->bytes.data[at] : 0,
                   high = at + 1 < in->bytes.length ? in->bytes.data[at + 1] : 0;
    return (high << 8 | low) >> in->position % 8 & ((1U << count) - 1);
}

static unsigned take(BitReader *in, unsigned count) {
    const unsigned bits = peek(in, count);
    in->position += count;
    return bits;
}

/* Kraft's inequality, with equality: each string of bits starts with exactly one codeword. */
static bool is_complete(const uint8_t *lengths, unsigned count) {
    uint32_t share = 0;
    for (unsigned i = 0; i < count; i++) share += lengths[i] ? 1U << (MAX_CODE_BITS - lengths[i]) : 0;
    return share == 1U << MAX_CODE_BITS;
}

typedef struct {
    uint8_t lengths[PRECODE_SYMBOLS];
    uint8_t symbols[1 << PRECODE_BITS]; /* By the next bits of the stream. */
} Precode;

/* Codewords are packed from their highest bit on, so counting them up carries downward. */
static unsigned next_codeword(unsigned reversed, unsigned length) {
    unsigned bit = 1U << (length - 1);
    for (; reversed & bit; bit >>= 1) reversed ^= bit;
    return reversed | bit;
}

static bool read_precode(BitReader *in, Precode *code) {
    static const uint8_t order[PRECODE_SYMBOLS] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    const unsigned count = take(in, 4) + 4;
    for (unsigned i = 0; i < PRECODE_SYMBOLS; i++) code->lengths[order[i]] = i < count ? take(in, 3) : 0;
    if (!is_complete(code->lengths, PRECODE_SYMBOLS)) return false;
    unsigned codeword = 0;
    for (unsigned length = 1; length <= PRECODE_BITS; length++)
        for (unsigned symbol = 0; symbol < PRECODE_SYMBOLS; symbol++) {
            if (code->lengths[symbol] != length) continue;
            for (unsigned bits = codeword; bits < sizeof code->symbols; bits += 1U << length)
                code->symbols[bits] = symbol;
            codeword = next_codeword(codeword, length);
        }
    return true;
}

static bool read_lengths(BitReader *in, const Precode *code, uint8_t *lengths, unsigned count) {
    for (unsigned done = 0; done < count;) {
        const unsigned symbol = code->symbols[peek(in, PRECODE_BITS)];
        in->position += code->lengths[symbol];
        if (symbol < REPEAT_LAST) {
            lengths[done++] = symbol;
            continue;
        }
        const unsigned run = symbol == MANY_ZEROS ? 11 + take(in, 7) : 3 + take(in, symbol == FEW_ZEROS ? 3 : 2);
        if (run > count - done || (symbol == REPEAT_LAST && !done)) return false;
        memset(lengths + done, symbol == REPEAT_LAST ? lengths[done - 1] : 0, run);
        done += run;
    }
    return true;
}

bool deflate_is_unambiguous(Bytes stream) {
    BitReader in = {stream, 0};
    if (take(&in, 3) != FINAL_DYNAMIC_BLOCK) return false;
    const unsigned literals = END_OF_BLOCK + 1 + take(&in, 5);
    const unsigned distances = 1 + take(&in, 5);
    Precode precode = {0};
    uint8_t lengths[MAX_LITERALS + MAX_DISTANCES] = {0};
    return literals <= MAX_LITERALS && distances <= MAX_DISTANCES && read_precode(&in, &precode) &&
           read_lengths(&in, &precode, lengths, literals + distances) && lengths[END_OF_BLOCK] &&
           is_complete(lengths, literals) && is_complete(lengths + literals, distances);
}
