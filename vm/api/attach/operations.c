/* What a request can ask for. One operation runs the diagnostic commands. The others are older, and serve jstack, jmap,
 * jinfo and the Attach API. */
#include "options.h"
#include "vm/api/attach/commands.h"
#include "vm/api/attach/request.h"
#include "vm/core/threads/thread_dump.h"
#include "vm/jdk/management/counter_file.h"
#include "vm/jdk/management/heap_dump.h"
#include "vm/options/flags.h"

#define OPERATION(name)                                                                                  \
    static bool name(__attribute__((unused)) Thread *t, __attribute__((unused)) const char *const *args, \
                     __attribute__((unused)) FILE *out)

OPERATION(get_version) {
    return fputs(!strcmp(options_property("jdk.attach.compat") ?: "", "true") ? "1" : "2", out) != EOF;
}

OPERATION(system_properties) { return commands_print_properties(t, false, out); }
OPERATION(agent_properties) { return commands_print_properties(t, true, out); }
OPERATION(load) { return commands_load_agent(t, args[0], !strcmp(args[1], "true"), args[2], out); }

OPERATION(run_commands) {
    char *const lines = memory_format("%s", args[0]);
    bool succeeded = true;
    for (char *rest = lines, *line; succeeded && (line = strsep(&rest, "\n")) && strcmp(line, "stop") != 0;)
        succeeded = command_run_line(t, line, false, out);
    free(lines);
    return succeeded;
}

OPERATION(dump_data) {
    commands_dump_data(t);
    return true;
}

OPERATION(dump_threads) {
    thread_dump_all(t, strchr(args[0], 'l'), out);
    return true;
}

static bool check_scope(const char *operation, const char *scope, FILE *out) {
    if (!*scope || !strcmp(scope, "-live") || !strcmp(scope, "-all")) return true;
    fprintf(out, "Invalid argument to %s operation: %s\n", operation, scope);
    return false;
}

/* An absent number is 0. */
static bool read_count(const char *text, const char *what, size_t *count, FILE *out) {
    *count = 0;
    if (!*text || flag_parse_size(text, count)) return true;
    fprintf(out, "Invalid %s: [%s]\n", what, text);
    return false;
}

OPERATION(dump_heap) {
    size_t level;
    if (!*args[0]) return fputs("No dump file specified\n", out) != EOF;
    if (!check_scope("dumpheap", args[1], out) || !read_count(args[2], "compress level", &level, out)) return false;
    if (*args[2] && !heap_dump_check_level((int64_t)level, out)) return false;
    heap_dump_and_report(t, &(HeapDumpFile){.path = args[0], .gzip_level = (int)level}, out);
    return true;
}

OPERATION(inspect_heap) {
    size_t threads;
    if (!check_scope("inspectheap", args[0], out) || !read_count(args[2], "parallel thread number", &threads, out))
        return false;
    if (!*args[1]) {
        commands_print_histogram(t, out);
        return true;
    }
    FILE *const file = fopen(args[1], "we");
    if (file) commands_print_histogram(t, file);
    const bool is_written = file && !fclose(file);
    fprintf(out, is_written ? "Heap inspection file created: %s\n" : "Failed to write %s: %m\n", args[1]);
    return is_written;
}

OPERATION(set_flag) {
    Flag flag;
    Error error;
    if (flag_find(args[0], &flag) && flag.kind != FLAG_MANAGEABLE)
        error_set(&error, ERR_USAGE, "flag '%s' cannot be changed", args[0]);
    else if (commands_set_flag(args[0], args[1], &error))
        return true;
    fprintf(out, "%s\n", error.message);
    return false;
}

OPERATION(print_flag) {
    Flag flag;
    if (flag_find(args[0], &flag) && !flag_missing_unlock(&flag))
        flag_print_option(&flag, "\n", out);
    else
        fprintf(out, "no such flag '%s'\n", args[0]);
    return true;
}

static const struct {
    const char *name;
    bool (*perform)(Thread *t, const char *const *args, FILE *out);
} operations[] = {{"agentProperties", agent_properties},
                  {"datadump", dump_data},
                  {"dumpheap", dump_heap},
                  {"getversion", get_version},
                  {"inspectheap", inspect_heap},
                  {"jcmd", run_commands},
                  {"load", load},
                  {"printflag", print_flag},
                  {"properties", system_properties},
                  {"setflag", set_flag},
                  {"threaddump", dump_threads}};

bool operation_perform(Thread *t, const Request *request, FILE *out) {
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (strcmp(operations[i].name, request->operation) != 0) continue;
        const bool succeeded = operations[i].perform(t, request->arguments, out);
        counter_file_refresh();
        return succeeded;
    }
    fprintf(out, "Operation %s not recognized!", request->operation);
    return false;
}
