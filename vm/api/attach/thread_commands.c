/* The commands that dump threads. */
#include "vm/api/attach/commands.h"
#include "vm/api/jvmti/agents.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/thread_dump.h"
#include "vm/options/flags.h"

#define DUMPER "jdk/internal/vm/ThreadDumper"

typedef struct {
    char *text;
    size_t size;
} Report;

static void write_report(void *context) {
    const Report *const report = context;
    fwrite(report->text, 1, report->size, stdout);
    fflush(stdout);
}

void commands_dump_data(Thread *t) {
    Report report;
    FILE *const out = open_memstream(&report.text, &report.size);
    if (!out) return;
    thread_dump_all(t, flag_is_on("PrintConcurrentLocks"), out);
    fputs("Heap\n", out);
    commands_print_heap(out);
    fputc('\n', out);
    if (flag_is_on("PrintClassHistogram")) commands_print_histogram(t, out);
    if (!fclose(out)) thread_run_blocked(t, write_report, &report);
    free(report.text);
    agents_request_data_dump(t);
}

COMMAND(print_threads) {
    thread_dump_all(t, invocation_is_on(call, "-l"), call->out);
    return true;
}

COMMAND(dump_to_file) {
    const char *const format = invocation_text(call, "-format");
    const bool is_json = !strcmp(format, "json");
    if (!is_json && strcmp(format, "plain") != 0)
        return throw_new(t, EXC_ILLEGAL_ARGUMENT, "The format is \"plain\" or \"json\", not \"%s\"", format);
    const Ref path = string_new(t, invocation_text(call, "filepath"));
    if (!path) return false;
    Method *const dump = is_json ? KNOWN_METHOD(t, DUMPER, "dumpThreadsToJson", "(Ljava/lang/String;Z)[B")
                                 : KNOWN_METHOD(t, DUMPER, "dumpThreads", "(Ljava/lang/String;Z)[B");
    return commands_print_bytes_of(t, dump, ARGS({.ref = path}, {.i = invocation_is_on(call, "-overwrite")}),
                                   call->out);
}

const DiagnosticCommand thread_commands[] = {
    {"Thread.dump_to_file", dump_to_file, ACCESS_CONTROL, "Medium: Depends on the number of threads.",
     "Writes the stacks of all threads, virtual ones too, to a file.",
     PARAMETERS({"-overwrite", ROLE_OPTION, PARAMETER_BOOLEAN, "false", "Replace a file that exists"},
                {"-format", ROLE_OPTION, PARAMETER_STRING, "plain", "\"plain\" or \"json\""},
                {"filepath", ROLE_MANDATORY, PARAMETER_FILE, NULL, "The file, with %p for the process id"}),
     DUMPER},
    {"Thread.print", print_threads, ACCESS_MONITOR, "Medium: Depends on the number of threads.",
     "Prints the stacks and locks of the threads, and any deadlocks.",
     .parameters = PARAMETERS({"-l", ROLE_OPTION, PARAMETER_BOOLEAN, "false",
                               "Also list the locks of java.util.concurrent, which takes a full collection"},
                              {"-e", ROLE_OPTION, PARAMETER_BOOLEAN, "false", "Adds nothing on this VM"})},
    {0}};
