/* The intrinsics in C, for the table of substitutions, which says what method each one stands in for.
 * vm/core/threads/intrinsic.h has their contract. */
#pragma once
#include "vm/core/threads/intrinsic.h"

/* objects.c */
typedef int32_t ClassQuestion(Ref mirror);
ClassQuestion objects_is_interface, objects_is_array, objects_is_primitive, objects_is_hidden, objects_is_record,
    objects_get_modifiers, objects_get_access_flags, objects_get_file_version;
Ref objects_get_class(Ref object);
Ref objects_clone_if_plain(Ref original);
int32_t objects_is_instance(Ref mirror, Ref object);
Ref objects_get_superclass(Ref mirror);
Ref objects_intern(Ref string);
int64_t objects_nano_time(void);
int64_t objects_current_time_millis(void);
IntrinsicResult objects_copy_memory(Ref unsafe, Ref source, int64_t source_offset, Ref target, int64_t target_offset,
                                    size_t size);

/* math.c */
typedef int64_t MathFunction(int64_t bits);
MathFunction math_sin, math_cos, math_tan, math_exp, math_log, math_log10, math_floor, math_ceil, math_rint, math_abs;
int32_t math_float_abs(int32_t bits);
int64_t math_pow(int64_t base, int64_t exponent);
int64_t math_double_fma(int64_t a, int64_t b, int64_t c);
int32_t math_float_fma(int32_t a, int32_t b, int32_t c);
int64_t math_double_remainder(int64_t a, int64_t b);
int32_t math_float_remainder(int32_t a, int32_t b);

/* big_integer.c */
Ref big_integer_multiply_to_length(Ref x, int32_t x_ints, Ref y, int32_t y_ints, Ref product);
Ref big_integer_square_to_length(Ref x, int32_t ints, Ref product);
Ref big_integer_montgomery_multiply(Ref x, Ref y, Ref modulus_array, int32_t ints, uint64_t inverse, Ref result);
Ref big_integer_montgomery_square(Ref x, Ref modulus, int32_t ints, uint64_t inverse, Ref result);
IntrinsicResult big_integer_multiply_add(Ref sum, Ref number, int32_t from_end, int32_t ints, uint32_t factor);
IntrinsicResult big_integer_multiply_subtract(Ref self, Ref rest, Ref number, uint32_t factor, int32_t ints,
                                              int32_t start);
Ref big_integer_common_divisor(Ref self, Ref other);
IntrinsicResult big_integer_shift_left(Ref target, Ref source, int32_t target_start, int32_t bits, int32_t count);
IntrinsicResult big_integer_shift_right(Ref target, Ref source, int32_t target_start, int32_t bits, int32_t count);

/* compare.c */
IntrinsicResult compare_equal_strings(Ref left, Ref right);
IntrinsicResult compare_latin1(Ref left, Ref right);
IntrinsicResult compare_utf16(Ref left, Ref right);
IntrinsicResult compare_mismatch(Ref left, int64_t left_offset, Ref right, int64_t right_offset, int32_t length,
                                 int32_t log2_size);

/* search.c */
typedef IntrinsicResult StringSearch(Ref text, int32_t count, Ref pattern, int32_t pattern_count, int32_t start);
StringSearch search_latin1_in_latin1, search_utf16_in_utf16, search_latin1_in_utf16;
IntrinsicResult search_byte_between(Ref text, int32_t wanted, int32_t start, int32_t end);
IntrinsicResult search_byte(Ref text, int32_t wanted, int32_t start);
IntrinsicResult search_char_between(Ref text, int32_t wanted, int32_t start, int32_t end);
Ref search_replace_char(Ref string, int32_t old, int32_t fresh);
IntrinsicResult search_last_byte(Ref text, int32_t wanted, int32_t last);

/* coding.c */
IntrinsicResult coding_count_ascii(Ref bytes, int32_t start, int32_t length);
IntrinsicResult coding_has_negatives(Ref bytes, int32_t start, int32_t length);
IntrinsicResult coding_widen(Ref source, int32_t source_start, Ref target, int32_t target_start, int32_t length);
IntrinsicResult coding_narrow_to_latin1(Ref source, int32_t source_start, Ref target, int32_t target_start,
                                        int32_t length);
IntrinsicResult coding_narrow_to_ascii(Ref source, int32_t source_start, Ref target, int32_t target_start,
                                       int32_t length);
IntrinsicResult coding_get_chars(Ref source, int32_t start, int32_t end, Ref target, int32_t target_start);
Ref coding_chars_to_bytes(Ref source, int32_t start, int32_t length);

/* utf8.c */
IntrinsicResult utf8_decode_to_utf16(Ref source, int32_t start, int32_t end, Ref target, int32_t target_start);
Ref utf8_encode_from_utf16(Ref chars);

/* hash.c */
IntrinsicResult hash_latin1(Ref text);
IntrinsicResult hash_utf16(Ref text);
IntrinsicResult hash_array(Ref array);
IntrinsicResult hash_array_range(Ref array, int32_t start, int32_t count, int32_t hash, int32_t type_code);

/* fill.c */
IntrinsicResult fill_range(Ref array, int32_t start, int32_t end, uint64_t bits);
IntrinsicResult fill_all(Ref array, uint64_t bits);
IntrinsicResult fill_reference_range(Ref array, int32_t start, int32_t end, Ref value);
IntrinsicResult fill_references(Ref array, Ref value);

/* checksums.c */
typedef IntrinsicResult SumOfMemory(uint32_t sum, const uint8_t *memory, int32_t start, int32_t length);
typedef IntrinsicResult SumOfArray(uint32_t sum, Ref array, int32_t start, int32_t length);
typedef uint32_t SumOfByte(uint32_t sum, int32_t byte);
SumOfMemory checksum_crc32_of_memory, checksum_adler32_of_memory;
SumOfArray checksum_crc32_of_array, checksum_adler32_of_array;
SumOfByte checksum_crc32_of_byte, checksum_adler32_of_byte;
IntrinsicResult checksum_crc32c_of_memory(uint32_t crc, const uint8_t *memory, int32_t start, int32_t end);
IntrinsicResult checksum_crc32c_of_array(uint32_t crc, Ref array, int32_t start, int32_t end);

/* base64.c */
IntrinsicResult base64_encode_block(Ref encoder, Ref source, int32_t start, int32_t end, Ref target,
                                    int32_t target_start, int32_t is_url);
IntrinsicResult base64_decode_block(Ref decoder, Ref source, int32_t start, int32_t end, Ref target,
                                    int32_t target_start, int32_t is_url);

/* digests.c */
void digest_md5_block(Ref digest, Ref bytes, int32_t start);
void digest_sha1_block(Ref digest, Ref bytes, int32_t start);
void digest_sha256_block(Ref digest, Ref bytes, int32_t start);
void digest_sha512_block(Ref digest, Ref bytes, int32_t start);

/* keccak.c */
IntrinsicResult keccak_permute(Ref state);

/* random.c */
IntrinsicResult random_next_bytes(Ref random, Ref bytes);

/* aes.c */
typedef IntrinsicResult AesBlock(Ref cipher, Ref in, int32_t in_start, Ref out, int32_t out_start);
typedef IntrinsicResult AesMode(Ref object, Ref in, int32_t in_start, int32_t length, Ref out, int32_t out_start);
AesBlock aes_encrypt_block, aes_decrypt_block;
AesMode aes_ecb_encrypt, aes_ecb_decrypt, aes_cbc_encrypt, aes_cbc_decrypt, aes_counter_crypt;

/* ghash.c */
IntrinsicResult ghash_process_blocks(Ref bytes, int32_t start, int32_t count, Ref state, Ref key);

/* chacha.c */
IntrinsicResult chacha_key_stream(Ref state, Ref stream);
IntrinsicResult chacha_authenticate(Ref mac, Ref bytes, int32_t start, int32_t length, Ref sum_limbs, Ref key_limbs);

/* sort.c */
IntrinsicResult sort_short_range(Ref element_class, Ref array, int64_t offset, int32_t start, int32_t end);
Ref sort_partition(Ref element_class, Ref array, int64_t offset, int32_t start, int32_t end, int32_t first_pivot,
                   int32_t second_pivot);
