/* The commands about the heap. Only a collection tells objects from free memory, so each walk of the heap starts with
 * one and sees only live objects. */
#include "base/hash.h"
#include "options.h"
#include "vm/api/attach/commands.h"
#include "vm/classfile/names.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/thread_dump.h"
#include "vm/jdk/management/gc_log.h"
#include "vm/jdk/management/heap_dump.h"

#define HISTOGRAM "java/lang/ref/FinalizerHistogram"
#define WALKS "High: A full collection, and a walk of all that is live."

typedef struct {
    const Class *cls;
    uint64_t instances, bytes;
} Row;

typedef struct {
    VEC(Row) rows;
    HashTable *places; /* From a class to its row's index, plus one. */
} Histogram;

static void count_object(Ref object, void *context) {
    Histogram *const histogram = context;
    const Class *const cls = object_class(object);
    uint32_t place = hash_first(histogram->places, space_offset(cls));
    if (!place) {
        VEC_PUSH(&histogram->rows, (Row){.cls = cls});
        hash_insert(&histogram->places, space_offset(cls), place = (uint32_t)histogram->rows.count);
    }
    Row *const row = &histogram->rows.items[place - 1];
    row->instances++;
    row->bytes += object_size(object);
}

static int compare_rows(const void *a, const void *b) {
    const Row *const left = a, *const right = b;
    return left->bytes == right->bytes  ? strcmp(class_name(left->cls), class_name(right->cls))
           : left->bytes < right->bytes ? 1
                                        : -1;
}

static void print_rows(Row *rows, size_t count, FILE *out) {
    Row total = {0};
    qsort(rows, count, sizeof *rows, compare_rows);
    fputs(" num     #instances         #bytes  class name (module)\n"
          "-------------------------------------------------------\n",
          out);
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%4zu: %13lu  %13lu  %s", i + 1, rows[i].instances, rows[i].bytes, CLASS_JAVA_NAME(rows[i].cls));
        print_class_module(" (", rows[i].cls, ")", out);
        fputc('\n', out);
        total.instances += rows[i].instances;
        total.bytes += rows[i].bytes;
    }
    fprintf(out, "Total %13lu  %13lu\n", total.instances, total.bytes);
}

void commands_print_histogram(Thread *t, FILE *out) {
    Histogram histogram = {0};
    world_stop(t);
    pause_explain_request("Heap Inspection Initiated GC");
    gc_visit_survivors(count_object, &histogram);
    pause_explain_request(NULL);
    if (histogram.rows.count)
        print_rows(histogram.rows.items, histogram.rows.count, out);
    else
        fprintf(out, "The collector %s cannot tell which objects are live\n", gc_policy_name());
    world_resume(t);
    free(histogram.rows.items);
    free(histogram.places);
}

COMMAND(class_histogram) {
    if (invocation_number(call, "-parallel") < 0)
        fprintf(call->out, "Parallel thread number out of range (>=0): %s\n", invocation_text(call, "-parallel"));
    else
        commands_print_histogram(t, call->out);
    return true;
}

static void print_line(const char *line, void *out) { fprintf(out, "%s\n", line); }

void commands_print_heap(FILE *out) { gc_log_describe_heap(print_line, out); }

COMMAND(heap_info) {
    commands_print_heap(call->out);
    return true;
}

COMMAND(heap_dump) {
    if (invocation_number(call, "-parallel") < 0) {
        fputs("Invalid number of parallel dump threads.\n", call->out);
        return true;
    }
    const bool is_zipped = invocation_text(call, "-gz");
    const int64_t level = is_zipped ? invocation_number(call, "-gz") : 0;
    if (is_zipped && !heap_dump_check_level(level, call->out)) return true;
    heap_dump_and_report(
        t, &(HeapDumpFile){invocation_text(call, "filename"), (int)level, invocation_is_on(call, "-overwrite")},
        call->out);
    return true;
}

/* As on HotSpot, -XX:+DisableExplicitGC does not hold for an operator. */
COMMAND(collect) {
    world_stop(t);
    pause_explain_request("Diagnostic Command");
    gc_collect();
    pause_explain_request(NULL);
    world_resume(t);
    return true;
}

/* What a collection has just found is due too, though the reference handler may not have passed it on yet. */
COMMAND(run_finalization) {
    for (Value has_waited = {.i = true}; has_waited.i;)
        if (!call_direct(t, KNOWN_METHOD(t, "java/lang/ref/Reference", "waitForReferenceProcessing", "()Z"), NULL,
                         &has_waited))
            return false;
    return call_direct(t, KNOWN_METHOD(t, "java/lang/System", "runFinalization", "()V"), NULL, NULL);
}

static void print_unfinalized(Ref entries, FILE *out) {
    fputs("Unreachable instances waiting for finalization\n#instances  class name\n-----------------------\n", out);
    for (int32_t i = 0; i < array_length(entries); i++) {
        const Ref entry = array_ref(entries, i);
        char *const name = string_to_utf8(FIELD(Ref, entry, HISTOGRAM "$Entry", "className"));
        fprintf(out, "%10d  %s\n", FIELD(int32_t, entry, HISTOGRAM "$Entry", "instanceCount"), name);
        free(name);
    }
}

COMMAND(finalizer_info) {
    Value entries = {0};
    if (vm_options.ignore_finalizers)
        fputs("Finalization is disabled\n", call->out);
    else if (!call_direct(t, KNOWN_METHOD(t, HISTOGRAM, "getFinalizerHistogram", "()[L" HISTOGRAM "$Entry;"), NULL,
                          &entries))
        return false;
    else if (array_length(entries.ref))
        print_unfinalized(entries.ref, call->out);
    else
        fputs("No instances waiting for finalization found\n", call->out);
    return true;
}

#define ALL_OBJECTS \
    { "-all", ROLE_OPTION, PARAMETER_BOOLEAN, "false", "Changes nothing: this VM sees only live objects" }
#define THREAD_COUNT \
    { "-parallel", ROLE_OPTION, PARAMETER_INT, "1", "Changes nothing: this VM walks the heap on one thread" }

const DiagnosticCommand heap_commands[] = {
    {"GC.class_histogram", class_histogram, ACCESS_MONITOR, WALKS, "Counts the objects and bytes of each class.",
     .parameters = PARAMETERS(ALL_OBJECTS, THREAD_COUNT)},
    {"GC.finalizer_info", finalizer_info, ACCESS_MONITOR, "Medium",
     .description = "Counts the objects that wait for their finalizers."},
    {"GC.heap_dump", heap_dump, ACCESS_ATTACHED, WALKS,
     "Writes the heap in HPROF, to a file that only its owner can read.",
     .parameters = PARAMETERS(
         ALL_OBJECTS, {"-gz", ROLE_OPTION, PARAMETER_INT, NULL, "Compress with gzip, from 1 (fastest) to 9 (smallest)"},
         {"-overwrite", ROLE_OPTION, PARAMETER_BOOLEAN, "false", "Replace a file that exists"}, THREAD_COUNT,
         {"filename", ROLE_MANDATORY, PARAMETER_FILE, NULL, "The file, with %p for the process id"})},
    {"GC.heap_info", heap_info, ACCESS_MONITOR, "Low", .description = "Prints the size and use of the heap."},
    {"GC.run", collect, ACCESS_FREE, "Medium: A full collection.", .description = "Collects all garbage."},
    {"GC.run_finalization", run_finalization, ACCESS_FREE, "Medium: Depends on the finalizers.",
     .description = "Runs the finalizers that are due."},
    {0}};
