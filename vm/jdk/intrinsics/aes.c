/* AES and its ECB, CBC and CTR modes, by the processor's instructions on the round keys that the library made. They
 * leave another cipher, or a processor without the instructions, to the library's bytecode. */
#include "vm/jdk/intrinsics/byte_order.h"
#include <wmmintrin.h>

#define PROVIDER "com/sun/crypto/provider/"
#define COUNTER_MODE PROVIDER "CounterMode"
#define WITH_AES NEEDS("aes,ssse3")

enum { BLOCK = 16, BATCH = 8 /* Blocks that are under way at once. */ };

typedef enum { ENCRYPT, DECRYPT } Direction;

/* Big-endian words. To decrypt, the library puts the last round's key first. */
typedef struct {
    const __m128i *keys;
    int rounds;
} Schedule;

typedef struct {
    Schedule schedule; /* Without keys if the intrinsic must refuse. */
    const uint8_t *in;
    uint8_t *out;
    size_t size;
} Job;

/* Output that runs ahead of its input in one array would spoil that, in a way that depends on the order of work. A
 * long job blocks the thread, which may then touch the mode's own arrays, `feedback` and `stream`. */
static Job job_of(Ref cipher, Ref feedback, Ref stream, Ref in, int32_t in_start, Ref out, int32_t out_start,
                  int32_t length) {
    if (!CPU_HAS(AES) || !CPU_HAS(SSSE3) || GET(object_class(cipher)->name) != SYMBOL(PROVIDER "AESCrypt") ||
        !has_range(in, in_start, length) || !has_range(out, out_start, length) ||
        (in == out && in_start < out_start && out_start < in_start + length))
        return (Job){0};
    const Ref keys = FIELD(Ref, cipher, PROVIDER "AESCrypt", "K");
    if (!keys || (work_is_long((size_t)length) && !intrinsic_block((Ref[]){keys, feedback, stream}, 3)))
        return (Job){0};
    const Schedule schedule = {array_data(keys), array_length(keys) / (int)(BLOCK / sizeof(int32_t)) - 1};
    return (Job){schedule, bytes_at(in, in_start), bytes_at(out, out_start), (size_t)length};
}

static void advance(Job *job, size_t size) {
    job->in += size;
    job->out += size;
    job->size -= size;
}

WITH_AES static ALWAYS_INLINE __m128i round_key(Schedule schedule, int index) {
    return reverse_each_word(load_vector(schedule.keys + index));
}

#define FOR_BLOCKS(i, count) _Pragma("GCC unroll 8") for (int i = 0; i < (count); i++)

WITH_AES static ALWAYS_INLINE void transform(Schedule schedule, Direction direction, __m128i *blocks, int count) {
    const int first = direction == DECRYPT;
    __m128i key = round_key(schedule, first);
    FOR_BLOCKS(i, count) blocks[i] ^= key;
    for (int round = 1; round < schedule.rounds; round++) {
        key = round_key(schedule, first + round);
        FOR_BLOCKS(i, count)
        blocks[i] = direction == ENCRYPT ? _mm_aesenc_si128(blocks[i], key) : _mm_aesdec_si128(blocks[i], key);
    }
    key = round_key(schedule, direction == ENCRYPT ? schedule.rounds : 0);
    FOR_BLOCKS(i, count)
    blocks[i] = direction == ENCRYPT ? _mm_aesenclast_si128(blocks[i], key) : _mm_aesdeclast_si128(blocks[i], key);
}

typedef enum { ECB_ENCRYPT, ECB_DECRYPT, CBC_ENCRYPT, CBC_DECRYPT, CTR } Mode;

/* `chain` is the last block of ciphertext, or the counter as a number. */
WITH_AES static ALWAYS_INLINE __m128i next_input(Mode mode, const uint8_t *in, __m128i *chain) {
    if (mode == CBC_ENCRYPT) return load_vector(in) ^ *chain;
    if (mode != CTR) return load_vector(in);
    const __m128i counter = reverse_vector(*chain);
    *chain += (__m128i){1, 0};
    if (UNLIKELY(!(*chain)[0])) *chain += (__m128i){0, 1};
    return counter;
}

WITH_AES static ALWAYS_INLINE __m128i next_output(Mode mode, __m128i block, const uint8_t *in, __m128i *chain) {
    if (mode == CBC_ENCRYPT) *chain = block;
    if (mode == CTR) return block ^ load_vector(in);
    if (mode != CBC_DECRYPT) return block;
    block ^= *chain;
    *chain = load_vector(in);
    return block;
}

/* Takes `count` blocks at a time off the job, while it has that many. */
WITH_AES static ALWAYS_INLINE void run_batches(Job *job, Mode mode, __m128i *chain, int count) {
    const size_t size = (size_t)count * BLOCK;
    for (; job->size >= size; advance(job, size)) {
        __m128i blocks[BATCH];
        FOR_BLOCKS(i, count) blocks[i] = next_input(mode, job->in + i * BLOCK, chain);
        transform(job->schedule, mode == ECB_DECRYPT || mode == CBC_DECRYPT ? DECRYPT : ENCRYPT, blocks, count);
        FOR_BLOCKS(i, count)
        store_vector(job->out + i * BLOCK, next_output(mode, blocks[i], job->in + i * BLOCK, chain));
    }
}

WITH_AES static ALWAYS_INLINE void run_in_mode(Job job, Mode mode, uint8_t *feedback) {
    __m128i chain = {0};
    if (mode >= CBC_ENCRYPT) chain = mode == CTR ? reverse_vector(load_vector(feedback)) : load_vector(feedback);
    if (mode != CBC_ENCRYPT) run_batches(&job, mode, &chain, BATCH);
    run_batches(&job, mode, &chain, 1);
    if (mode >= CBC_ENCRYPT) store_vector(feedback, mode == CTR ? reverse_vector(chain) : chain);
}

/* Does the job's whole blocks, and gives an intrinsic's result. `feedback` is the block that a mode keeps between
 * calls. */
WITH_AES static int32_t run(const Job *job, Mode mode, uint8_t *feedback) {
    switch (mode) {
    case ECB_ENCRYPT: run_in_mode(*job, ECB_ENCRYPT, feedback); break;
    case ECB_DECRYPT: run_in_mode(*job, ECB_DECRYPT, feedback); break;
    case CBC_ENCRYPT: run_in_mode(*job, CBC_ENCRYPT, feedback); break;
    case CBC_DECRYPT: run_in_mode(*job, CBC_DECRYPT, feedback); break;
    case CTR: run_in_mode(*job, CTR, feedback); break;
    }
    return (int32_t)job->size;
}

#define ONE_BLOCK(function, mode)                                                                \
    IntrinsicResult function(Ref cipher, Ref in, int32_t in_start, Ref out, int32_t out_start) { \
        const Job job = job_of(cipher, 0, 0, in, in_start, out, out_start, BLOCK);               \
        return job.schedule.keys ? run(&job, mode, NULL) : INTRINSIC_REFUSED;                    \
    }
ONE_BLOCK(aes_encrypt_block, ECB_ENCRYPT)
ONE_BLOCK(aes_decrypt_block, ECB_DECRYPT)

static Ref cipher_of(Ref mode) { return FIELD(Ref, mode, PROVIDER "FeedbackCipher", "embeddedCipher"); }

#define IN_MODE(function, mode)                                                                                  \
    IntrinsicResult function(Ref object, Ref in, int32_t in_start, int32_t length, Ref out, int32_t out_start) { \
        const Ref feedback = mode < CBC_ENCRYPT ? 0 : FIELD(Ref, object, PROVIDER "CipherBlockChaining", "r");   \
        const Job job = job_of(cipher_of(object), feedback, 0, in, in_start, out, out_start, length);            \
        return job.schedule.keys ? run(&job, mode, mode < CBC_ENCRYPT ? NULL : array_data(feedback))             \
                                 : INTRINSIC_REFUSED;                                                            \
    }
IN_MODE(aes_ecb_encrypt, ECB_ENCRYPT)
IN_MODE(aes_ecb_decrypt, ECB_DECRYPT)
IN_MODE(aes_cbc_encrypt, CBC_ENCRYPT)
IN_MODE(aes_cbc_decrypt, CBC_DECRYPT)

/* Takes bytes off the job while the last block of key stream lasts. Gives how much of that is used by then. */
static size_t use_up(Job *job, const uint8_t *stream, size_t used) {
    for (; used < BLOCK && job->size; advance(job, 1)) *job->out = *job->in ^ stream[used++];
    return used;
}

IntrinsicResult aes_counter_crypt(Ref object, Ref in, int32_t in_start, int32_t length, Ref out, int32_t out_start) {
    const Ref counter_array = FIELD(Ref, object, COUNTER_MODE, "counter"),
              stream_array = FIELD(Ref, object, COUNTER_MODE, "encryptedCounter");
    int32_t *used = &FIELD(int32_t, object, COUNTER_MODE, "used");
    Job job = job_of(cipher_of(object), counter_array, stream_array, in, in_start, out, out_start, length);
    if (!job.schedule.keys) return INTRINSIC_REFUSED;
    uint8_t *counter = array_data(counter_array), *stream = array_data(stream_array);
    *used = (int32_t)use_up(&job, stream, (size_t)*used);
    advance(&job, (size_t)run(&job, CTR, counter) / BLOCK * BLOCK);
    if (job.size) {
        run(&(Job){job.schedule, (const uint8_t[BLOCK]){0}, stream, BLOCK}, CTR, counter);
        *used = (int32_t)use_up(&job, stream, 0);
    }
    return length;
}
