/* Inflating a jar's entries in one step. A loader that the snapshot cannot skip spends a fifth of its time in zlib, and
 * libdeflate does the same work in under half of that. Whatever it cannot do at once is left to the JDK's native.
 *
 * zlib never sees such a stream, so the Inflater cannot tell how much input has been used so far, nor go on with other
 * input. Hence only a ZipFile's own Inflaters come this way: the program never gets hold of one, and the stream that
 * reads it shows nothing but the output. */
#include "base/lock.h"
#include "packed.h"
#include "vm/core/objects/allocate.h"
#include "vm/jdk/natives/deflate_check.h"
#include "vm/jdk/natives/replacements.h"
#include "vm/jdk/replacement.h"
#include <libdeflate.h>
#include <sys/param.h>

#define INFLATER "java/util/zip/Inflater"

/* Larger entries reach the Inflater in pieces. */
enum { LARGEST_ENTRY = 64 * 1024 };
/* The result has the bytes read, the bytes written, and whether the stream has ended. */
enum { WRITTEN_SHIFT = 31, FINISHED_SHIFT = 62 };

typedef enum { SELF, STREAM, INPUT, INPUT_OFFSET, INPUT_LENGTH, OUTPUT, OUTPUT_OFFSET, OUTPUT_LENGTH } Argument;

/* What Inflater.vmInflated holds. */
typedef struct {
    uint32_t input_length;
    uint8_t text[];
} Inflated;

/* A thread that finds these in use takes zlib instead. */
static MUTEX(RANK_INNERMOST) scratch_lock;
static struct libdeflate_decompressor *decompressor;

/* These are all for raw streams, and are reset between entries. */
bool inflater_lend(Thread *t, const Value *args, Value *result) {
    if (!replacement_decline(t, args, result)) return false;
    FIELD(bool, result->ref, INFLATER, "vmIsPrivate") = true;
    return true;
}

static Ref unpack(Thread *t, const PackedClass *file) {
    const Ref array = array_new_bytes(t, sizeof(Inflated) + file->length);
    if (!array) return 0;
    Inflated *inflated = array_data(array);
    inflated->input_length = file->input_used;
    return packed_unpack(file, inflated->text, (size_t)array_length(array) - sizeof *inflated) ? array : 0;
}

/* Null if the input is not one whole small stream, or with an exception pending. */
static Ref inflate_whole(Thread *t, const Value *args) {
    const Bytes input = {(const uint8_t *)array_data(args[INPUT].ref) + args[INPUT_OFFSET].i,
                         (size_t)args[INPUT_LENGTH].i};
    const PackedClass *file = packed_find(input);
    if (file) return unpack(t, file);
    if (!deflate_is_unambiguous(input) || !mutex_try_lock(&scratch_lock)) return 0;
    if (!decompressor) decompressor = libdeflate_alloc_decompressor();
    Inflated *inflated = memory_resize(NULL, sizeof *inflated + LARGEST_ENTRY);
    size_t read, written;
    const bool is_whole =
        decompressor && libdeflate_deflate_decompress_ex(decompressor, input.data, input.length, inflated->text,
                                                         LARGEST_ENTRY, &read, &written) == LIBDEFLATE_SUCCESS;
    mutex_unlock(&scratch_lock);
    if (is_whole) {
        inflated->input_length = (uint32_t)read;
        packed_note(input, read, (Bytes){inflated->text, written});
    }
    const Ref array = is_whole && written ? array_from_bytes(t, inflated, sizeof *inflated + written) : 0;
    free(inflated);
    return array;
}

/* The input counts as read with the last byte of output. */
static int64_t hand_over(Ref array, size_t done, const Value *args) {
    const Inflated *inflated = array_data(array);
    const size_t left = (size_t)array_length(array) - sizeof *inflated - done,
                 count = MIN(left, (size_t)args[OUTPUT_LENGTH].i);
    memcpy((uint8_t *)array_data(args[OUTPUT].ref) + args[OUTPUT_OFFSET].i, inflated->text + done, count);
    const int64_t ending = (int64_t)1 << FINISHED_SHIFT | (left ? inflated->input_length : 0);
    return (int64_t)count << WRITTEN_SHIFT | (count == left ? ending : 0);
}

NATIVE(inflate_bytes, INFLATER ".inflateBytesBytes") {
    const Ref self = args[SELF].ref;
    if (!FIELD(bool, self, INFLATER, "vmIsPrivate")) return native_call_library(t, args, result);
    const int64_t done = FIELD(int64_t, self, INFLATER, "bytesWritten");
    if (!done) {
        const bool may_try = args[INPUT_LENGTH].i && !FIELD(int64_t, self, INFLATER, "bytesRead");
        SET_REF_FIELD(self, INFLATER, "vmInflated", may_try ? inflate_whole(t, args) : 0);
        if (t->exception) return false;
    }
    const Ref array = FIELD(Ref, self, INFLATER, "vmInflated");
    if (!array) return native_call_library(t, args, result);
    result->j = hand_over(array, (size_t)done, args);
    return true;
}
