/* The file is a header and then big-endian records, each with a tag, a time and a length. Names, classes and stack
 * traces come first. The heap follows in segments, whose entries have only a tag. An object's ID is its place in the
 * address space, a class's that of its Class object, and a name's the address of what it names. */
#include "vm/jdk/management/heap_dump.h"
#include "base/clock.h"
#include "loader.h"
#include "vm/classfile/attributes.h"
#include "vm/core/objects/collection.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/frame.h"
#include "vm/options/flags.h"
#include "vm/options/on_error.h"
#include <fcntl.h>
#include <stdio.h>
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

enum { ID_SIZE = 8, SEGMENT_SIZE = 1 << 30, NO_FRAME = -1, NATIVE_LINE = -3 };
enum { EMPTY_TRACE = 1 }; /* Stands for where each object was made. A thread's trace has this plus its id. */

typedef struct {
    RefVisitor roots; /* First, so that it leads to the rest. */
    FILE *file;
    const Thread *thread; /* Whose roots are being visited, or NULL. */
    off_t segment_start;  /* Of the open segment's entries; 0 before the first. */
    size_t segment_size;  /* At least as much as it has. */
    uint64_t last_frame;
} Dump;

static void put(Dump *dump, uint64_t value, size_t size) {
    const uint64_t swapped = htobe64(value);
    fwrite_unlocked((const char *)&swapped + sizeof swapped - size, size, 1, dump->file);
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
    put(dump, tag, 1);
    put(dump, 0, 4);
    put(dump, length, 4);
}

static void write_name(Dump *dump, uint64_t id, const char *text) {
    begin_record(dump, NAME, ID_SIZE + strlen(text));
    put(dump, id, ID_SIZE);
    fputs_unlocked(text, dump->file);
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
static void write_frame(Dump *dump, const Method *method, uint32_t bci) {
    const Symbol *const source = attributes_source_file(GET(method->owner));
    const char *const names[] = {GET(method->name)->text, GET(method->descriptor)->text,
                                 source ? source->text : "Unknown Source"};
    const uint64_t first_name = ++dump->last_frame * COUNT_OF(names);
    for (size_t i = 0; i < COUNT_OF(names); i++) write_name(dump, first_name + i, names[i]);
    begin_record(dump, FRAME, (1 + COUNT_OF(names)) * ID_SIZE + 2 * 4);
    put(dump, dump->last_frame, ID_SIZE);
    for (size_t i = 0; i < COUNT_OF(names); i++) put(dump, first_name + i, ID_SIZE);
    put(dump, class_serial(GET(method->owner)), 4);
    put(dump,
        (uint32_t)(method->kind == METHOD_BYTECODE ? attributes_line_number(method_body(method), bci) : NATIVE_LINE),
        4);
}

/* NULL gives the empty trace. */
static void write_trace(Dump *dump, const Thread *t) {
    const uint64_t before = dump->last_frame;
    if (t)
        for (StackIter iter = stack_iter(t); stack_next(&iter);) write_frame(dump, iter.method, (uint16_t)iter.bci);
    const uint32_t thread_serial = t ? t->id : 0;
    begin_record(dump, TRACE, 3 * 4 + (dump->last_frame - before) * ID_SIZE);
    put(dump, EMPTY_TRACE + thread_serial, 4);
    put(dump, thread_serial, 4);
    put(dump, dump->last_frame - before, 4);
    for (uint64_t frame = before + 1; frame <= dump->last_frame; frame++) put(dump, frame, ID_SIZE);
}

static void close_segment(Dump *dump) {
    const off_t end = ftello(dump->file);
    fseeko(dump->file, dump->segment_start - 4, SEEK_SET);
    put(dump, (uint64_t)(end - dump->segment_start), 4);
    fseeko(dump->file, end, SEEK_SET);
}

static void open_segment(Dump *dump) {
    if (dump->segment_start) close_segment(dump);
    begin_record(dump, SEGMENT, 0);
    dump->segment_start = ftello(dump->file);
    dump->segment_size = 0;
}

/* `size` leaves out the few bytes that every entry has. */
static void begin_entry(Dump *dump, EntryTag tag, Ref object, size_t size) {
    enum { MOST_LEFT_OUT = 32 };
    if (dump->segment_size + size > SEGMENT_SIZE) open_segment(dump);
    dump->segment_size += size + MOST_LEFT_OUT;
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
    if (class_keeper(cls) == loader_boot()) begin_entry(dump, ROOT_CLASS, mirror, 0);
    begin_entry(dump, CLASS, mirror, (cls->field_count + 4) * (2 * ID_SIZE + 1));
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
    if (!object) return;
    begin_entry(dump, dump->thread ? ROOT_ON_STACK : ROOT_UNKNOWN, object, 0);
    if (!dump->thread) return;
    put(dump, dump->thread->id, 4);
    put(dump, (uint32_t)NO_FRAME, 4);
}

static void write_roots(Dump *dump) {
    for (const Thread *t = thread_first(); t; t = t->next) {
        dump->thread = t->object ? t : NULL;
        if (t->object) {
            begin_entry(dump, ROOT_THREAD, t->object, 0);
            put(dump, t->id, 4);
            put(dump, EMPTY_TRACE + t->id, 4);
        }
        for (size_t i = 0; i < t->local_roots.count; i++) write_root(&dump->roots, t->local_roots.items[i]);
        stack_visit_roots(t, &dump->roots);
    }
    dump->thread = NULL;
    roots_visit_global(&dump->roots);
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++)
        write_root(&dump->roots, loader_builtin(which)->object);
}

static void write_all_but_objects(Dump *dump) {
    static const char magic[] = "JAVA PROFILE 1.0.2";
    fwrite_unlocked(magic, sizeof magic, 1, dump->file);
    put(dump, ID_SIZE, 4);
    put(dump, (uint64_t)clock_nanos(CLOCK_REALTIME) / NANOS_PER_MILLI, 8);
    for_each_class(dump, write_class_names);
    write_trace(dump, NULL);
    for (const Thread *t = thread_first(); t; t = t->next)
        if (t->object) write_trace(dump, t);
    open_segment(dump);
    for_each_class(dump, write_class);
    write_roots(dump);
}

/* As on HotSpot, an array is cut short where a segment's length would overflow. */
static void write_array(Dump *dump, Ref array, const Class *cls) {
    const JavaType type = cls->element_type;
    const size_t most = (UINT32_MAX - 4 * ID_SIZE) / value_size(type);
    const size_t length = (size_t)array_length(array) < most ? (size_t)array_length(array) : most;
    begin_entry(dump, type == TYPE_REF ? OBJECT_ARRAY : PRIMITIVE_ARRAY, array, length * value_size(type));
    put(dump, EMPTY_TRACE, 4);
    put(dump, length, 4);
    if (type == TYPE_REF)
        put_class(dump, cls);
    else
        put_type(dump, type);
    const char *const elements = array_data(array);
    if (type_size(type) == 1)
        fwrite_unlocked(elements, 1, length, dump->file);
    else
        for (size_t i = 0; i < length; i++) put_value(dump, elements + i * type_size(type), type);
}

static void write_instance(Dump *dump, Ref object, const Class *cls) {
    const size_t size = instance_data_size(cls);
    begin_entry(dump, INSTANCE, object, size);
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
    if (!dump->segment_start) write_all_but_objects(dump); /* Only now are the dead classes gone. */
    if (class_is_array(cls))
        write_array(dump, object, cls);
    else if (GET(cls->name) != SYMBOL("java/lang/Class") || FIELD(bool, object, "java/lang/Class", "primitive"))
        write_instance(dump, object, cls);
}

bool heap_dump_write(const char *path, Error *error) {
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    Dump dump = {.roots = {write_root}, .file = descriptor < 0 ? NULL : fdopen(descriptor, "w")};
    if (!dump.file) return error_from_errno(error, "Unable to create %s", path);
    gc_visit_survivors(write_object, &dump);
    if (!dump.segment_start) {
        fclose(dump.file);
        unlink(path);
        return error_set(error, ERR_USAGE, "The collector %s cannot tell which objects are live", gc_policy_name());
    }
    close_segment(&dump);
    begin_record(&dump, END, 0);
    const bool has_failed = ferror(dump.file);
    return (!fclose(dump.file) && !has_failed) || error_from_errno(error, "Dump file %s is incomplete", path);
}

void heap_dump_for_operator(void) {
    const char *const asked = flag_given_text("HeapDumpPath");
    char path[PATH_MAX] = "";
    struct stat status;
    if (asked) on_error_expand(asked, strlen(asked), path);
    if (!*path || (!stat(path, &status) && S_ISDIR(status.st_mode)))
        snprintf(path + strlen(path), sizeof path - strlen(path), "%sjava_pid%d.hprof", *path ? "/" : "", getpid());
    dprintf(STDOUT_FILENO, "Dumping heap to %s ...\n", path);
    const int64_t start = clock_nanos(CLOCK_MONOTONIC);
    Error error;
    if (heap_dump_write(path, &error) && (!stat(path, &status) || error_from_errno(&error, "%s", path)))
        dprintf(STDOUT_FILENO, "Heap dump file created [%ld bytes in %.3f secs]\n", status.st_size,
                (double)(clock_nanos(CLOCK_MONOTONIC) - start) / NANOS_PER_SECOND);
    else
        dprintf(STDOUT_FILENO, "%s\n", error.message);
}

NATIVE(dump_heap, "com/sun/management/internal/HotSpotDiagnostic.dumpHeap0") {
    char *const path = string_to_utf8(args[1].ref);
    Error error;
    world_stop(t);
    const bool written = heap_dump_write(path, &error);
    world_resume(t);
    free(path);
    return written || throw_new(t, "java/io/IOException", "%s", error.message);
}
