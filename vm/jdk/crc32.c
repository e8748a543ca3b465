/* java.util.zip.CRC32. libdeflate uses the processor's carry-less multiplication, which zlib does not. */
#include "vm/objects/object.h"
#include "vm/runtime/native.h"
#include <libdeflate.h>

#define CRC32 "java/util/zip/CRC32"

static bool update(Value crc, const uint8_t *bytes, int32_t length, Value *result) {
    result->i = length ? (int32_t)libdeflate_crc32((uint32_t)crc.i, bytes, (size_t)length) : crc.i;
    return true;
}

NATIVE(update_byte, CRC32 ".update(II)I") { return update(args[0], &(uint8_t){(uint8_t)args[1].i}, 1, result); }

NATIVE(update_bytes, CRC32 ".updateBytes0") {
    return update(args[0], (const uint8_t *)array_data(args[1].ref) + args[2].i, args[3].i, result);
}

NATIVE(update_buffer, CRC32 ".updateByteBuffer0") {
    return update(args[0], (const uint8_t *)(intptr_t)args[1].j + args[2].i, args[3].i, result);
}
