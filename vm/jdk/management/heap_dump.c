/* The file is a header and then big-endian records, each with a tag, a time and a length. Names, classes and stack
 * traces come first. The heap follows in segments, whose entries have only a tag. An object's ID is its place in the
 * address space, a class's that of its Class object, and a name's the address of what it names.
 *
 * The file is written in blocks, never seeking, so that they can be compressed as they come. A segment ends with its
 * block, where its length is filled in. A large array has a segment of its own, whose length is known beforehand. */
#include "vm/jdk/management/heap_dump.h"
#include "base/clock.h"
#include "base/hash.h"
#include "loader.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/writer.h"
#include "vm/core/objects/collection.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/frame.h"
#include "vm/core/threads/virtual_thread.h"
#include "vm/jdk/management/pauses.h"
#include "vm/jdk/natives/file_name.h"
#include "vm/options/flags.h"
#include "vm/options/on_error.h"
#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum { NAME = 0x01, LOADED_CLASS, FRAME = 0x04, TRACE, SEGMENT = 0x1c, END = 0x2c } RecordTag;
typedef enum {
    ROOT_ON_STACK = 0x03,
    ROOT_CLASS = 0x05,
    ROOT_THREAD = 0x08,
    CLASS = 0x20,
    INSTANCE,
    OBJECT_ARRAY,
    PRIMITIVE_ARRAY,
    ROOT_UNKNOWN = 0xff
} EntryTag;

enum { ID_SIZE = 8, BLOCK_SIZE = 1 << 20, HIGHEST_GZIP_LEVEL = 9, NO_FRAME = -1, NATIVE_LINE = -3 };
enum { EMPTY_TRACE = 1 }; /* Stands for where each object was made. A thread's trace has this plus its serial. */

/* A platform thread with the virtual thread that it carries, or a virtual thread that is not mounted. */
typedef struct {
    Ref object;           /* Null for a thread that Java does not know. */
    const Thread *record; /* NULL for a virtual thread. */
    uint32_t serial;      /* From 1. */
} Stack;

typedef struct {
    RefVisitor roots; /* First, so that it leads to the rest. */
    int descriptor;
    int failure;                              /* The errno of the first write that failed. */
    struct libdeflate_compressor *compressor; /* NULL for a plain file. */
    uint8_t *compressed;
    ByteVec block;
    size_t segment_start; /* Of the open segment's entries in the block; 0 if none is open. */
    bool has_begun;
    VEC(Stack) stacks;
    const Stack *stack; /* Whose roots are being visited, or NULL. */
    int32_t depth;      /* Of its frame, or NO_FRAME. */
    HashTable *placed;  /* Its roots that have been written with their frames. */
    uint64_t last_frame;
} Dump;

static ALWAYS_INLINE void put(Dump *dump, uint64_t value, size_t size) {
    const uint64_t swapped = htobe64(value << 8 * (sizeof value - size));
    memcpy(VEC_EXTEND(&dump->block, sizeof swapped), &swapped, sizeof swapped);
    dump->block.count -= sizeof swapped - size;
}

static void close_segment(Dump *dump) {
    if (!dump->segment_start) return;
    const uint32_t length = htobe32((uint32_t)(dump->block.count - dump->segment_start));
    memcpy(dump->block.items + dump->segment_start - sizeof length, &length, sizeof length);
    dump->segment_start = 0;
}

static void write_out(Dump *dump, const void *bytes, size_t size) {
    for (size_t done = 0; done < size && !dump->failure;) {
        const ssize_t written = TEMP_FAILURE_RETRY(write(dump->descriptor, (const char *)bytes + done, size - done));
        if (written < 0)
            dump->failure = errno;
        else
            done += (size_t)written;
    }
}

/* The first member's comment tells readers that none is larger, so that they can seek in the file (RFC 1952). */
static void write_member(Dump *dump, const uint8_t *bytes, size_t size) {
    enum { HEADER_SIZE = 10, FLAGS_OFFSET = 3, HAS_COMMENT = 0x10 };
    const bool is_first = !dump->compressed;
    const size_t room = libdeflate_gzip_compress_bound(dump->compressor, BLOCK_SIZE);
    if (is_first) dump->compressed = memory_allocate(room);
    const size_t member_size = libdeflate_gzip_compress(dump->compressor, bytes, size, dump->compressed, room);
    char comment[32];
    const size_t comment_size = (size_t)snprintf(comment, sizeof comment, "HPROF BLOCKSIZE=%d", BLOCK_SIZE) + 1;
    if (is_first) dump->compressed[FLAGS_OFFSET] |= HAS_COMMENT;
    write_out(dump, dump->compressed, HEADER_SIZE);
    if (is_first) write_out(dump, comment, comment_size);
    write_out(dump, dump->compressed + HEADER_SIZE, member_size - HEADER_SIZE);
}

static void write_block(Dump *dump) {
    close_segment(dump);
    if (!dump->compressor) write_out(dump, dump->block.items, dump->block.count);
    for (size_t done = 0; dump->compressor && done < dump->block.count && !dump->failure; done += BLOCK_SIZE)
        write_member(dump, dump->block.items + done, MIN(BLOCK_SIZE, dump->block.count - done));
    dump->block.count = 0;
}

static void write_block_if_full(Dump *dump) {
    if (dump->block.count >= BLOCK_SIZE) write_block(dump);
}

static void put_object(Dump *dump, Ref object) { put(dump, (uint64_t)object * GC_GRANULE, ID_SIZE); }
static void put_class(Dump *dump, const Class *cls) { put_object(dump, cls ? class_mirror(cls) : 0); }
static uint32_t class_serial(const Class *cls) { return space_offset(cls) / _Alignof(Class); }
static size_t value_size(JavaType type) { return type == TYPE_REF ? ID_SIZE : type_size(type); }

static void put_type(Dump *dump, JavaType type) { put(dump, type_code(type), 1); }

static void put_value(Dump *dump, const void *address, JavaType type) {
    if (type == TYPE_REF)
        put_object(dump, *(const Ref *)address);
    else
        put(dump, (uint64_t)value_load(address, type).j, type_size(type));
}

static void begin_record(Dump *dump, RecordTag tag, size_t length) {
    close_segment(dump);
    write_block_if_full(dump);
    put(dump, tag, 1);
    put(dump, 0, 4);
    put(dump, length, 4);
}

static void write_name(Dump *dump, uint64_t id, const char *text) {
    begin_record(dump, NAME, ID_SIZE + strlen(text));
    put(dump, id, ID_SIZE);
    put_bytes(&dump->block, text, strlen(text));
}

static void write_class_names(Dump *dump, const Class *cls) {
    write_name(dump, (uintptr_t)cls, class_name(cls));
    for (const Field *field = GET(cls->fields); field < GET(cls->fields) + cls->field_count; field++)
        write_name(dump, (uintptr_t)field, GET(field->name)->text);
    begin_record(dump, LOADED_CLASS, 2 * (4 + ID_SIZE));
    put(dump, class_serial(cls), 4);
    put_class(dump, cls);
    put(dump, EMPTY_TRACE, 4);
    put(dump, (uintptr_t)cls, ID_SIZE);
}

/* Frames are numbered, and their names after them. */
static void write_frame(Dump *dump, const StackIter *frame) {
    const Method *const method = frame->method;
    const Symbol *const source = attributes_source_file(GET(method->owner));
    const char *const names[] = {GET(method->name)->text, GET(method->descriptor)->text,
                                 source ? source->text : "Unknown Source"};
    const uint64_t first_name = ++dump->last_frame * COUNT_OF(names);
    for (size_t i = 0; i < COUNT_OF(names); i++) write_name(dump, first_name + i, names[i]);
    begin_record(dump, FRAME, (1 + COUNT_OF(names)) * ID_SIZE + 2 * 4);
    put(dump, dump->last_frame, ID_SIZE);
    for (size_t i = 0; i < COUNT_OF(names); i++) put(dump, first_name + i, ID_SIZE);
    put(dump, class_serial(GET(method->owner)), 4);
    put(dump, (uint32_t)(frame->body ? attributes_line_number(frame->body, (uint16_t)frame->bci) : NATIVE_LINE), 4);
}

static void add_stack(Dump *dump, Ref object, const Thread *record) {
    const Stack stack = {object, record, (uint32_t)dump->stacks.count + 1};
    VEC_PUSH(&dump->stacks, stack);
}

static void add_if_unmounted(Ref object, void *dump) {
    if (!thread_object_is_virtual(object) || !thread_status_of(object) || thread_running(object)) return;
    StackIter frames = thread_frames(object);
    if (stack_next(&frames)) add_stack(dump, object, NULL);
}

static StackIter frames_of(const Stack *stack) {
    return stack->record ? stack_iter_whole(stack->record) : thread_frames(stack->object);
}

static void write_trace(Dump *dump, uint32_t thread_serial, StackIter frames) {
    const uint64_t before = dump->last_frame;
    while (stack_next(&frames)) write_frame(dump, &frames);
    begin_record(dump, TRACE, 3 * 4 + (dump->last_frame - before) * ID_SIZE);
    put(dump, EMPTY_TRACE + thread_serial, 4);
    put(dump, thread_serial, 4);
    put(dump, dump->last_frame - before, 4);
    for (uint64_t frame = before + 1; frame <= dump->last_frame; frame++) put(dump, frame, ID_SIZE);
}

static void begin_entry(Dump *dump, EntryTag tag, Ref object) {
    write_block_if_full(dump);
    if (!dump->segment_start) {
        begin_record(dump, SEGMENT, 0);
        dump->segment_start = dump->block.count;
    }
    put(dump, tag, 1);
    put_object(dump, object);
}

static size_t instance_data_size(const Class *cls) {
    size_t size = 0;
    for (; cls; cls = GET(cls->super))
        for (const Field *field = GET(cls->fields); field < GET(cls->fields) + cls->field_count; field++)
            if (!(field->access & ACC_STATIC)) size += value_size(field->type);
    return size;
}

static void put_declared_fields(Dump *dump, const Class *cls, uint16_t static_bit) {
    const Field *const first = GET(cls->fields), *const end = first + cls->field_count;
    size_t count = 0;
    for (const Field *field = first; field < end; field++) count += (field->access & ACC_STATIC) == static_bit;
    put(dump, count, 2);
    for (const Field *field = first; field < end; field++) {
        if ((field->access & ACC_STATIC) != static_bit) continue;
        put(dump, (uintptr_t)field, ID_SIZE);
        put_type(dump, field->type);
        if (static_bit) put_value(dump, field_static_address(field), field->type);
    }
}

static void write_class(Dump *dump, const Class *cls) {
    const Ref mirror = class_mirror(cls);
    if (class_keeper(cls) == loader_boot()) begin_entry(dump, ROOT_CLASS, mirror);
    begin_entry(dump, CLASS, mirror);
    put(dump, EMPTY_TRACE, 4);
    put_class(dump, GET(cls->super));
    put_object(dump, GET(cls->loader)->object);
    put_object(dump, FIELD(Ref, mirror, "java/lang/Class", "signers"));
    put_object(dump, FIELD(Ref, mirror, "java/lang/Class", "protectionDomain"));
    put(dump, 0, ID_SIZE); /* Two are reserved. */
    put(dump, 0, ID_SIZE);
    put(dump, instance_data_size(cls), 4);
    put(dump, 0, 2); /* No constants. */
    put_declared_fields(dump, cls, ACC_STATIC);
    put_declared_fields(dump, cls, 0);
}

static void for_each_class(Dump *dump, void (*write)(Dump *dump, const Class *cls)) {
    for (const Loader *loader = loader_boot(); loader; loader = loader->next) {
        ClassSegmentIter classes = class_segment_iter(loader);
        for (const Class *cls; (cls = class_segment_next(&classes));)
            if (!class_is_primitive(cls)) write(dump, cls);
    }
}

static void write_root(RefVisitor *visitor, Ref object) {
    Dump *const dump = (Dump *)visitor;
    if (!object || (dump->depth == NO_FRAME && hash_first(dump->placed, object))) return;
    begin_entry(dump, dump->stack ? ROOT_ON_STACK : ROOT_UNKNOWN, object);
    if (!dump->stack) return;
    put(dump, dump->stack->serial, 4);
    put(dump, (uint32_t)dump->depth, 4);
    if (!hash_first(dump->placed, object)) hash_insert(&dump->placed, object, object);
}

/* Locals are given with their frames, and operands and what C holds without. */
static void write_stack_roots(Dump *dump, const Stack *stack) {
    dump->stack = stack->object ? stack : NULL;
    if (stack->object) {
        begin_entry(dump, ROOT_THREAD, stack->object);
        put(dump, stack->serial, 4);
        put(dump, EMPTY_TRACE + stack->serial, 4);
    }
    dump->depth = 0;
    for (StackIter frames = frames_of(stack); stack_next(&frames); dump->depth++)
        for (uint16_t local = 0; frames.body && local < frames.body->max_locals; local++)
            write_root(&dump->roots, stack_local(&frames, local));
    dump->depth = NO_FRAME;
    const Thread *const t = stack->record;
    for (size_t i = 0; t && i < t->local_roots.count; i++) write_root(&dump->roots, t->local_roots.items[i]);
    if (t) stack_visit_roots(t, &dump->roots);
    free(dump->placed);
    dump->placed = NULL;
}

static void write_roots(Dump *dump) {
    for (size_t i = 0; i < dump->stacks.count; i++) write_stack_roots(dump, &dump->stacks.items[i]);
    dump->stack = NULL;
    roots_visit_global(&dump->roots);
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++)
        write_root(&dump->roots, loader_builtin(which)->object);
}

static void write_all_but_objects(Dump *dump) {
    static const char magic[] = "JAVA PROFILE 1.0.2";
    dump->has_begun = true;
    put_bytes(&dump->block, magic, sizeof magic);
    put(dump, ID_SIZE, 4);
    put(dump, (uint64_t)clock_nanos(CLOCK_REALTIME) / NANOS_PER_MILLI, 8);
    for_each_class(dump, write_class_names);
    for (const Thread *t = thread_first(); t; t = t->next) add_stack(dump, t->object, t);
    gc_revisit_survivors(add_if_unmounted, dump);
    write_trace(dump, 0, (StackIter){0});
    for (const Stack *stack = dump->stacks.items; stack < dump->stacks.items + dump->stacks.count; stack++)
        if (stack->object) write_trace(dump, stack->serial, frames_of(stack));
    for_each_class(dump, write_class);
    write_roots(dump);
}

static void put_elements(Dump *dump, const char *elements, size_t count, JavaType type) {
    if (type_size(type) == 1) return put_bytes(&dump->block, elements, count);
    for (size_t i = 0; i < count; i++) put_value(dump, elements + i * type_size(type), type);
}

/* As on HotSpot, an array is cut short where a segment's length would overflow. */
static void write_array(Dump *dump, Ref array, const Class *cls) {
    const JavaType type = cls->element_type;
    const size_t most = (UINT32_MAX - 4 * ID_SIZE) / value_size(type);
    const size_t length = MIN((size_t)array_length(array), most);
    const size_t size = 1 + ID_SIZE + 2 * 4 + (type == TYPE_REF ? ID_SIZE : 1) + length * value_size(type);
    const EntryTag tag = type == TYPE_REF ? OBJECT_ARRAY : PRIMITIVE_ARRAY;
    const bool is_large = size > BLOCK_SIZE;
    if (is_large) {
        begin_record(dump, SEGMENT, size);
        put(dump, tag, 1);
        put_object(dump, array);
    } else {
        begin_entry(dump, tag, array);
    }
    put(dump, EMPTY_TRACE, 4);
    put(dump, length, 4);
    if (type == TYPE_REF)
        put_class(dump, cls);
    else
        put_type(dump, type);
    const size_t step = BLOCK_SIZE / value_size(type);
    for (size_t done = 0; done < length; done += step) {
        put_elements(dump, (const char *)array_data(array) + done * type_size(type), MIN(step, length - done), type);
        if (is_large) write_block_if_full(dump);
    }
}

static void write_instance(Dump *dump, Ref object, const Class *cls) {
    const size_t size = instance_data_size(cls);
    begin_entry(dump, INSTANCE, object);
    put(dump, EMPTY_TRACE, 4);
    put_class(dump, cls);
    put(dump, size, 4);
    for (; cls; cls = GET(cls->super))
        for (const Field *field = GET(cls->fields); field < GET(cls->fields) + cls->field_count; field++)
            if (!(field->access & ACC_STATIC)) put_value(dump, object_field(object, field->offset), field->type);
}

static void write_object(Ref object, void *context) {
    Dump *const dump = context;
    const Class *const cls = object_class(object);
    if (dump->failure) return;
    if (!dump->has_begun) write_all_but_objects(dump); /* Only now are the dead classes gone. */
    if (class_is_array(cls))
        write_array(dump, object, cls);
    else if (GET(cls->name) != SYMBOL("java/lang/Class") || FIELD(bool, object, "java/lang/Class", "primitive"))
        write_instance(dump, object, cls);
}

/* An old file may be readable by others, or open already. So it is removed rather than emptied. */
static int create_file(const HeapDumpFile *file) {
    struct stat old;
    if (file->overwrites && !lstat(file->path, &old) && S_ISREG(old.st_mode)) unlink(file->path);
    return open(file->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

static void write_heap(Thread *t, Dump *dump) {
    world_stop(t);
    pause_explain_request("Heap Dump Initiated GC");
    gc_visit_survivors(write_object, dump);
    pause_explain_request(NULL);
    world_resume(t);
    begin_record(dump, END, 0);
    write_block(dump);
}

static bool write_file(Thread *t, const HeapDumpFile *file, off_t *size, Error *error) {
    Dump dump = {.roots = {write_root}, .descriptor = create_file(file)};
    if (dump.descriptor < 0) return error_from_errno(error, "Unable to create %s", file->path);
    if (file->gzip_level && !(dump.compressor = libdeflate_alloc_compressor(file->gzip_level))) dump.failure = ENOMEM;
    write_heap(t, &dump);
    libdeflate_free_compressor(dump.compressor);
    free(dump.block.items);
    free(dump.stacks.items);
    free(dump.compressed);
    *size = lseek(dump.descriptor, 0, SEEK_CUR);
    if (close(dump.descriptor) && !dump.failure) dump.failure = errno;
    if (dump.failure) return error_set(error, ERR_SYSTEM, "Dump file is incomplete: %s", strerror(dump.failure));
    if (dump.has_begun) return true;
    unlink(file->path);
    return error_set(error, ERR_USAGE, "The collector %s cannot tell which objects are live", gc_policy_name());
}

bool heap_dump_check_level(int64_t level, FILE *out) {
    if (level >= 1 && level <= HIGHEST_GZIP_LEVEL) return true;
    fprintf(out, "Compression level out of range (1-%d): %ld\n", HIGHEST_GZIP_LEVEL, level);
    return false;
}

void heap_dump_and_report(Thread *t, const HeapDumpFile *file, FILE *out) {
    fprintf(out, "Dumping heap to %s ...\n", file->path);
    fflush(out);
    const int64_t start = clock_nanos(CLOCK_MONOTONIC);
    off_t size = 0;
    Error error;
    const bool is_written = write_file(t, file, &size, &error);
    const int64_t millis = (clock_nanos(CLOCK_MONOTONIC) - start) / NANOS_PER_MILLI;
    if (is_written)
        fprintf(out, "Heap dump file created [%ld bytes in %ld.%03ld secs]\n", size, millis / 1000, millis % 1000);
    else
        fprintf(out, "%s\n", error.message);
    fflush(out);
}

void heap_dump_for_operator(void) {
    Flag level_flag;
    const int64_t asked_level = flag_find("HeapDumpGzipLevel", &level_flag) ? flag_value(&level_flag).number : 0;
    const int level = asked_level && heap_dump_check_level(asked_level, stdout) ? (int)asked_level : 0;
    const char *const asked = flag_given_text("HeapDumpPath");
    char path[PATH_MAX] = "";
    struct stat status;
    if (asked) on_error_expand(asked, strlen(asked), path);
    if (!*path || (!stat(path, &status) && S_ISDIR(status.st_mode)))
        snprintf(path + strlen(path), sizeof path - strlen(path), "%sjava_pid%d.hprof%s", *path ? "/" : "", getpid(),
                 level ? ".gz" : "");
    heap_dump_and_report(thread_current(), &(HeapDumpFile){.path = path, .gzip_level = level}, stdout);
}

NATIVE(dump_heap, "com/sun/management/internal/HotSpotDiagnostic.dumpHeap0") {
    char *const path = file_name_of(args[1].ref);
    Error error;
    const bool written = write_file(t, &(HeapDumpFile){.path = path}, &(off_t){0}, &error);
    free(path);
    return written || throw_new(t, "java/io/IOException", "%s", error.message);
}
