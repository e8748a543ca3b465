/* Shortening a long message to a short one that has the same CRC, with AVX-512's carry-less products. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CRC_FOLDED_SIZE = 64 };

typedef enum { CRC_32, CRC_32C } CrcKind;

bool crc_is_worth_folding(size_t length);
/* Feeding `folded` to a register of zero leaves what the message's first bytes leave in one that holds `crc`. Gives
 * their count, which is less than CRC_FOLDED_SIZE short of `length`. */
size_t crc_fold(CrcKind kind, uint32_t crc, const uint8_t *message, size_t length, uint8_t folded[CRC_FOLDED_SIZE]);
