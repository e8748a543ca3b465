/* Inflating a jar's entries in one step. A loader that the snapshot cannot skip spends a fifth of its time in zlib, and
 * libdeflate does the same work in under half of that. Whatever it cannot do at once is left to the JDK's native.
 *
 * zlib never sees such a stream, so the Inflater cannot tell how much input has been used so far, nor go on with other
 * input. Hence only a ZipFile's own Inflaters come this way: the program never gets hold of one, and the stream that
 * reads it shows nothing but the output.
 *
 * A program's own Inflater, such as one for nested jars, must answer each call exactly as zlib would, and a large entry
 * arrives in pieces. For these, training notes zlib's answers, and a restored run replays them for as long as the calls
 * are the same. At the first that is not, zlib is given the earlier ones after all, and goes on from there. */
#include "base/lock.h"
#include "options.h"
#include "packed.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/call.h"
#include "vm/jdk/natives/deflate_check.h"
#include "vm/jdk/natives/replacements.h"
#include "vm/jdk/replacement.h"
#include <libdeflate.h>
#include <sys/param.h>
#include <zlib.h>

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

static Bytes input_of(const Value *args) {
    return (Bytes){(const uint8_t *)array_data(args[INPUT].ref) + args[INPUT_OFFSET].i, (size_t)args[INPUT_LENGTH].i};
}

static uint8_t *output_of(const Value *args) { return (uint8_t *)array_data(args[OUTPUT].ref) + args[OUTPUT_OFFSET].i; }

static int64_t answer_of(size_t read, size_t written, bool is_finished) {
    return (int64_t)is_finished << FINISHED_SHIFT | (int64_t)written << WRITTEN_SHIFT | (int64_t)read;
}

/* For the caller to free. NULL unless the input is one whole stream that gives at most `room` bytes. */
static Inflated *decompress(Bytes input, size_t room, size_t *length) {
    if (!mutex_try_lock(&scratch_lock)) return NULL;
    if (!decompressor) decompressor = libdeflate_alloc_decompressor();
    Inflated *inflated = memory_resize(NULL, sizeof *inflated + room);
    size_t read = 0;
    const bool is_whole =
        decompressor && libdeflate_deflate_decompress_ex(decompressor, input.data, input.length, inflated->text, room,
                                                         &read, length) == LIBDEFLATE_SUCCESS;
    mutex_unlock(&scratch_lock);
    inflated->input_length = (uint32_t)read;
    if (is_whole && *length) return inflated;
    free(inflated);
    return NULL;
}

/* Null if the input is not one whole small stream, or with an exception pending. */
static Ref inflate_whole(Thread *t, Bytes input) {
    size_t length;
    Inflated *inflated = deflate_is_unambiguous(input) ? decompress(input, LARGEST_ENTRY, &length) : NULL;
    if (!inflated) return 0;
    packed_note(input, inflated->input_length, (Bytes){inflated->text, length}, &(InflateCalls){0});
    const Ref array = array_from_bytes(t, inflated, sizeof *inflated + length);
    free(inflated);
    return array;
}

/* The input counts as read with the last byte of output. */
static int64_t hand_over(Ref array, size_t done, const Value *args) {
    const Inflated *inflated = array_data(array);
    const size_t left = (size_t)array_length(array) - sizeof *inflated - done,
                 count = MIN(left, (size_t)args[OUTPUT_LENGTH].i);
    memcpy(output_of(args), inflated->text + done, count);
    return answer_of(count == left ? inflated->input_length : 0, count, count == left);
}

enum { MOST_STEPS = 512, LARGEST_SESSION = SPACE_MB };

/* The stream that an Inflater is in. It lies outside the heap, which is thus as full as with zlib alone. The z_stream
 * owns it, through the field that zlib leaves to an allocator which the JDK does not supply. */
typedef struct {
    const PackedClass *file; /* What is being replayed. NULL while zlib's answers are being noted. */
    VEC(uint8_t) input;      /* All pieces so far. */
    VEC(uint8_t) text;       /* All that is replayed, or what zlib has written. */
    uint32_t read, written, step_count, piece_count;
    InflateCalls noted;
} Session;

static z_stream *stream_at(Value address) { return (z_stream *)(uintptr_t)address.j; }

static Session *take_session(z_stream *stream) {
    Session *session = stream->opaque;
    stream->opaque = NULL;
    return session;
}

static void free_session(Session *session) {
    if (!session) return;
    free(session->input.items);
    free(session->text.items);
    free(session->noted.steps.items);
    free(session->noted.pieces.items);
    free(session);
}

/* Gives the session's copy. */
static Bytes add_input(Session *session, Bytes input) {
    return (Bytes){memcpy(VEC_EXTEND(&session->input, input.length), input.data, input.length), input.length};
}

/* Only a raw stream starts with a checksum of 0. */
static Session *begin_session(const Value *args) {
    const Bytes input = input_of(args);
    if (!input.length || input.length > LARGEST_ENTRY || !args[OUTPUT_LENGTH].i || stream_at(args[STREAM])->adler)
        return NULL;
    const PackedClass *file = packed_find(input, (uint32_t)args[OUTPUT_LENGTH].i);
    if (!file && !vm_options.is_training) return NULL;
    Session *session = memory_allocate(sizeof *session);
    session->file = file;
    add_input(session, input);
    if (!file || packed_unpack(file, VEC_EXTEND(&session->text, file->length), file->length)) return session;
    free_session(session);
    return NULL;
}

static bool takes_piece(Session *session, Bytes input) {
    const PackedClass *file = session->file;
    if (session->input.count + input.length > LARGEST_SESSION || (file && session->piece_count == file->piece_count))
        return false;
    const ContentHash piece = content_hash_of(add_input(session, input), 0);
    if (file) return content_equals(&piece, &packed_pieces(file)[session->piece_count++]);
    VEC_PUSH(&session->noted.pieces, piece);
    return true;
}

/* The input must be what is left of the last piece, or else a new one. */
static bool continues(Session *session, const Value *args) {
    const Bytes input = input_of(args);
    const PackedClass *file = session->file;
    if (session->step_count == (file ? file->step_count : MOST_STEPS) || args[INPUT].ref == args[OUTPUT].ref)
        return false;
    const InflateStep *step = file ? &file->steps[session->step_count] : NULL;
    if (step && (step->given != input.length || step->room != (uint32_t)args[OUTPUT_LENGTH].i)) return false;
    const size_t left = session->input.count - session->read;
    if (!left && input.length) return takes_piece(session, input);
    return input.length == left && !memcmp(input.data, session->input.items + session->read, left);
}

static void add_step(Session *session, InflateStep step) {
    session->step_count++;
    session->read += step.read;
    session->written += step.written;
}

static int64_t replay(Session *session, const Value *args) {
    const InflateStep step = session->file->steps[session->step_count];
    memcpy(output_of(args), session->text.items + session->written, step.written);
    add_step(session, step);
    return answer_of(step.read, step.written, session->step_count == session->file->step_count);
}

/* Inflating it again shows that the stream needs no dictionary, and that no other thread wrote to the arrays. */
static void keep_answers(const Session *session) {
    size_t length;
    Inflated *inflated = decompress((Bytes){session->input.items, session->input.count}, session->written, &length);
    if (inflated && length == session->written && !memcmp(inflated->text, session->text.items, length))
        packed_note((Bytes){session->input.items, session->noted.steps.items->given}, session->read,
                    (Bytes){inflated->text, length}, &session->noted);
    free(inflated);
}

/* False once the session is over. */
static bool note_answer(Session *session, const Value *args, int64_t answer) {
    const InflateStep step = {(uint32_t)args[INPUT_LENGTH].i, (uint32_t)args[OUTPUT_LENGTH].i,
                              (uint32_t)(answer & INT32_MAX), (uint32_t)(answer >> WRITTEN_SHIFT & INT32_MAX)};
    if (session->written + step.written > LARGEST_SESSION) return false;
    if (step.written) memcpy(VEC_EXTEND(&session->text, step.written), output_of(args), step.written);
    VEC_PUSH(&session->noted.steps, step);
    add_step(session, step);
    if (session->written >= sizeof(uint32_t) && !packed_wants((Bytes){session->text.items, session->written}))
        return false;
    const bool is_finished = answer >> FINISHED_SHIFT & 1;
    if (is_finished) keep_answers(session);
    return !is_finished;
}

/* Brings zlib to where the program believes it to be. */
static bool end_session(Thread *t, Value self, Value address) {
    Session *session = take_session(stream_at(address));
    if (!session) return true;
    const uint8_t *input = session->input.items;
    for (uint32_t i = 0; session->file && i < session->step_count && !t->exception; i++) {
        const InflateStep step = session->file->steps[i];
        /* Room far beyond the text's end makes no difference. */
        const uint32_t room = MIN(step.room, session->file->length + LARGEST_ENTRY);
        uint8_t *output = memory_resize(NULL, room + 1);
        call_direct(t, KNOWN_METHOD(t, INFLATER, "inflateBufferBuffer", "(JJIJI)J"),
                    ARGS(self, address, {.j = (intptr_t)input}, {.i = (int32_t)step.given}, {.j = (intptr_t)output},
                         {.i = (int32_t)room}),
                    NULL);
        free(output);
        input += step.read;
    }
    free_session(session);
    return !t->exception;
}

static bool inflate_in_steps(Thread *t, const Value *args, Value *result) {
    z_stream *stream = stream_at(args[STREAM]);
    if (!stream->opaque && !stream->total_in && !stream->total_out && (packed_has_any() || vm_options.is_training))
        stream->opaque = begin_session(args);
    if (stream->opaque && !continues(stream->opaque, args) && !end_session(t, args[SELF], args[STREAM])) return false;
    Session *session = stream->opaque;
    if (session && session->file) {
        result->j = replay(session, args);
        return true;
    }
    const bool returned = native_call_library(t, args, result);
    if (session && !(returned && note_answer(session, args, result->j))) free_session(take_session(stream));
    return returned;
}

#define AFTER_SESSION(function, name)                                                            \
    NATIVE(function, INFLATER "." name) {                                                        \
        return end_session(t, args[SELF], args[STREAM]) && native_call_library(t, args, result); \
    }
AFTER_SESSION(inflate_bytes_to_buffer, "inflateBytesBuffer")
AFTER_SESSION(inflate_buffer_to_bytes, "inflateBufferBytes")
AFTER_SESSION(inflate_buffer_to_buffer, "inflateBufferBuffer")

/* These are static, and zlib does not need the Inflater for a stream that it has accepted before. */
static bool set_dictionary(Thread *t, const Value *args, Value *result) {
    if (stream_at(args[0])->opaque) {
        const Ref stand_in = instance_new(t, KNOWN_CLASS(t, INFLATER));
        if (!stand_in || !end_session(t, (Value){.ref = stand_in}, args[0])) return false;
    }
    return native_call_library(t, args, result);
}
NATIVE(set_dictionary_from_bytes, INFLATER ".setDictionary") { return set_dictionary(t, args, result); }
NATIVE(set_dictionary_from_buffer, INFLATER ".setDictionaryBuffer") { return set_dictionary(t, args, result); }

static bool leave_stream(Thread *t, const Value *args, Value *result) {
    free_session(take_session(stream_at(args[0])));
    return native_call_library(t, args, result);
}
NATIVE(reset_inflater, INFLATER ".reset") { return leave_stream(t, args, result); }
NATIVE(end_inflater, INFLATER ".end") { return leave_stream(t, args, result); }

NATIVE(inflate_bytes, INFLATER ".inflateBytesBytes") {
    const Ref self = args[SELF].ref;
    if (!FIELD(bool, self, INFLATER, "vmIsPrivate")) return inflate_in_steps(t, args, result);
    if (FIELD(bool, self, INFLATER, "finished")) {
        result->j = answer_of(0, 0, true);
        return true;
    }
    const int64_t done = FIELD(int64_t, self, INFLATER, "bytesWritten");
    if (!done) {
        const bool may_try = args[INPUT_LENGTH].i && !FIELD(int64_t, self, INFLATER, "bytesRead");
        const PackedClass *file = may_try ? packed_find(input_of(args), 0) : NULL;
        if (file && file->length <= (uint32_t)args[OUTPUT_LENGTH].i &&
            packed_unpack(file, output_of(args), file->length)) {
            result->j = answer_of(file->input_used, file->length, true);
            return true;
        }
        SET_REF_FIELD(self, INFLATER, "vmInflated",
                      file      ? unpack(t, file)
                      : may_try ? inflate_whole(t, input_of(args))
                                : 0);
        if (t->exception) return false;
    }
    const Ref array = FIELD(Ref, self, INFLATER, "vmInflated");
    if (!array) return inflate_in_steps(t, args, result);
    result->j = hand_over(array, (size_t)done, args);
    return true;
}
