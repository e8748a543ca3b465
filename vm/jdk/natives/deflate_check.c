/* The header of a block with dynamic codes is in RFC 1951, 3.2.7. */
#include "vm/jdk/natives/deflate_check.h"
#include <endian.h>
#include <sys/param.h>

enum { FINAL_DYNAMIC_BLOCK = 5, END_OF_BLOCK = 256, MAX_LITERALS = 286, MAX_DISTANCES = 30, MAX_CODE_BITS = 15 };
/* The precode is the code in which the lengths of the other two are written. */
enum { REPEAT_LAST = 16, FEW_ZEROS, MANY_ZEROS, PRECODE_SYMBOLS, PRECODE_BITS = 7 };

/* No header is longer: its counts, the precode, and for each code a codeword with seven extra bits. */
enum { LONGEST_HEADER = (17 + 3 * PRECODE_SYMBOLS + (MAX_LITERALS + MAX_DISTANCES) * 2 * PRECODE_BITS) / 8 + 1 };

typedef struct {
    const uint8_t *bytes; /* Zeros follow the stream's end, so reading needs no test. */
    size_t position;      /* In bits. */
} BitReader;

static unsigned peek(const BitReader *in, unsigned count) {
    uint32_t word;
    memcpy(&word, in->bytes + in->position / 8, sizeof word);
    return le32toh(word) >> in->position % 8 & ((1U << count) - 1);
}

static unsigned take(BitReader *in, unsigned count) {
    const unsigned bits = peek(in, count);
    in->position += count;
    return bits;
}

/* The share of all bit strings that start with a codeword of this length. A code is complete, so that each string
 * starts with exactly one codeword, if its shares make the whole (Kraft's inequality, with equality). */
enum { WHOLE = 1 << MAX_CODE_BITS };
static unsigned share_of(unsigned length) { return (WHOLE >> length) % WHOLE; }

typedef struct {
    uint8_t symbol, length;
} Codeword;

/* `table` is indexed by the next bits of the stream. Each length doubles it, with the shorter codewords repeated. */
static bool read_precode(BitReader *in, Codeword table[static 1 << PRECODE_BITS]) {
    static const uint8_t order[PRECODE_SYMBOLS] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    uint32_t symbols_of_length[PRECODE_BITS + 1] = {0}, shares = 0;
    for (unsigned i = 0, count = take(in, 4) + 4; i < count; i++) {
        const unsigned length = take(in, 3);
        symbols_of_length[length] |= 1U << order[i];
        shares += share_of(length);
    }
    if (shares != WHOLE) return false;
    for (unsigned length = 1, reversed = 0; length <= PRECODE_BITS; length++) {
        const unsigned half = 1U << (length - 1);
        memcpy(table + half, table, half * sizeof *table);
        for (uint32_t symbols = symbols_of_length[length]; symbols; symbols &= symbols - 1) {
            table[reversed] = (Codeword){(uint8_t)__builtin_ctz(symbols), (uint8_t)length};
            /* Codewords are packed from their highest bit on, so counting them up carries downward. */
            const unsigned carry = 1U << (31 - __builtin_clz((reversed ^ (2 * half - 1)) | 1));
            reversed = (reversed & (carry - 1)) | carry;
        }
    }
    return true;
}

/* A run may cross from the literals' lengths into the distances'. */
static bool codes_are_complete(BitReader *in, const Codeword *precode, unsigned literals, unsigned count) {
    unsigned literal_shares = 0, all_shares = 0, share = 0, end_share = 0;
    for (unsigned done = 0, run; done < count; done += run) {
        const Codeword word = precode[peek(in, PRECODE_BITS)];
        in->position += word.length;
        if (LIKELY(word.symbol < REPEAT_LAST)) {
            run = 1;
            share = share_of(word.symbol);
        } else {
            run = word.symbol == MANY_ZEROS ? 11 + take(in, 7) : 3 + take(in, word.symbol == FEW_ZEROS ? 3 : 2);
            if (run > count - done || (word.symbol == REPEAT_LAST && !done)) return false;
            if (word.symbol != REPEAT_LAST) share = 0;
        }
        if (done <= END_OF_BLOCK) end_share = share;
        if (done < literals) literal_shares += share * MIN(run, literals - done);
        all_shares += share * run;
    }
    return end_share && literal_shares == WHOLE && all_shares == 2 * WHOLE;
}

bool deflate_is_unambiguous(Bytes stream) {
    uint8_t padded[LONGEST_HEADER + sizeof(uint32_t)];
    BitReader in = {stream.data, 0};
    if (stream.length < sizeof padded) in.bytes = memcpy(memset(padded, 0, sizeof padded), stream.data, stream.length);
    if (take(&in, 3) != FINAL_DYNAMIC_BLOCK) return false;
    const unsigned literals = END_OF_BLOCK + 1 + take(&in, 5);
    const unsigned distances = 1 + take(&in, 5);
    Codeword precode[1 << PRECODE_BITS] = {0};
    return literals <= MAX_LITERALS && distances <= MAX_DISTANCES && read_precode(&in, precode) &&
           codes_are_complete(&in, precode, literals, literals + distances);
}
