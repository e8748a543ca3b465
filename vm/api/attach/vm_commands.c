/* The commands about the VM as a whole: its version, options, compiled code and snapshot. */
#include "base/clock.h"
#include "options.h"
#include "vm/api/attach/commands.h"
#include "vm/api/attach/protocol.h"
#include "vm/api/jni/env.h"
#include "vm/api/jvmti/agents.h"
#include "vm/classfile/names.h"
#include "vm/code/code_map.h"
#include "vm/core/classes/unload.h"
#include "vm/core/objects/object.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/exception.h"
#include "vm/jdk/management/runtime.h"
#include "vm/options/flags.h"
#include "vm/tiering/jit.h"
#include <strings.h>
#include <sys/utsname.h>
#include <unistd.h>

#define VM_SUPPORT "jdk/internal/vm/VMSupport"

bool commands_print_bytes_of(Thread *t, Method *method, const Value *args, FILE *out) {
    Value bytes;
    if (!call_direct(t, method, args, &bytes)) return false;
    fwrite(array_data(bytes.ref), 1, (size_t)array_length(bytes.ref), out);
    return true;
}

bool commands_print_properties(Thread *t, bool for_agents, FILE *out) {
    Method *const serialize = for_agents ? KNOWN_METHOD(t, VM_SUPPORT, "serializeAgentPropertiesToByteArray", "()[B")
                                         : KNOWN_METHOD(t, VM_SUPPORT, "serializePropertiesToByteArray", "()[B");
    return commands_print_bytes_of(t, serialize, NULL, out);
}

COMMAND(system_properties) { return commands_print_properties(t, false, call->out); }

COMMAND(version) {
    const char *const number = options_property("java.vm.version");
    fprintf(call->out, VM_NAME " version %s\nJDK %s\n", number, number);
    return true;
}

COMMAND(command_line) {
    const char *const launcher = options_property("sun.java.launcher"), *const class_path = vm_options.class_path;
    char *const arguments = runtime_join_options(false), *const flags = runtime_join_options(true);
    fputs("VM Arguments:\n", call->out);
    if (*flags) fprintf(call->out, "jvm_flags: %s \n", flags);
    if (*arguments) fprintf(call->out, "jvm_args: %s \n", arguments);
    fprintf(call->out, "java_command: %s\njava_class_path (initial): %s\nLauncher Type: %s\n",
            options_property("sun.java.command") ?: "<unknown>", class_path && *class_path ? class_path : "<not set>",
            launcher ?: "generic");
    free(arguments);
    free(flags);
    return true;
}

static void print_date(FILE *out) {
    const int64_t millis = clock_nanos(CLOCK_REALTIME) / NANOS_PER_MILLI;
    struct tm now;
    char time[32], zone[8];
    strftime(time, sizeof time, "%FT%T", localtime_r(&(time_t){millis / 1000}, &now));
    strftime(zone, sizeof zone, "%z", &now);
    fprintf(out, "%s.%03ld%s: ", time, millis % 1000, zone);
}

static void print_uptime(FILE *out) {
    const uint64_t millis = gc_usage().nanos_since_start / NANOS_PER_MILLI;
    fprintf(out, "%lu.%03lu s\n", millis / 1000, millis % 1000);
}

COMMAND(uptime) {
    if (invocation_is_on(call, "-date")) print_date(call->out);
    print_uptime(call->out);
    return true;
}

/* For libjdwp.so with onjcmd=y, which has that option up to JDK 21. */
COMMAND(start_debugging) {
    const char *(*start)(JNIEnv *, jobject, const char **, const char **, jboolean *) =
        agents_find_function("debugInit_startDebuggingViaCommand");
    const char *transport = NULL, *address = NULL, *failure = "Could not find jdwp agent.";
    jboolean is_first = false;
    if (start) {
        thread_push_registers();
        const RootScope scope = jni_call_out(t);
        failure = start(jni_env(t), handle_of(t->object), &transport, &address, &is_first);
        jni_come_back(t, scope);
    }
    if (failure)
        fprintf(call->out, "Debugging not started: %s\n", failure);
    else
        fprintf(call->out, "Debugging %s.\nTransport : %s\nAddress : %s\n",
                is_first ? "has been started" : "is already active", transport, address);
    return true;
}

COMMAND(print_flags) {
    if (invocation_is_on(call, "-all"))
        flags_print_table(flag_value, call->out);
    else
        flags_print_changed(call->out);
    return true;
}

static bool parse_switch(const char *text, FlagValue *value) {
    value->number = !strcmp(text, "1") || !strcasecmp(text, "true");
    return value->number || !strcmp(text, "0") || !strcasecmp(text, "false");
}

bool commands_set_flag(const char *name, const char *value, Error *error) {
    Flag flag;
    FlagValue parsed;
    if (!flag_find(name, &flag) || flag_missing_unlock(&flag))
        return error_set(error, ERR_USAGE, "flag %s does not exist", name);
    if (flag.kind != FLAG_MANAGEABLE) return error_set(error, ERR_USAGE, "only 'writeable' flags can be set");
    if (!value) return error_set(error, ERR_USAGE, "flag value is missing");
    if (flag_holds_text(&flag))
        parsed.text = *value ? memory_format("%s", value) : NULL;
    else if (flag.type == FLAG_BOOL && !parse_switch(value, &parsed))
        return error_set(error, ERR_USAGE, "flag value must be a boolean (1/0 or true/false)");
    else if (flag.type != FLAG_BOOL && (*value == '-' || !flag_parse(&flag, value, &parsed)))
        return error_set(error, ERR_USAGE, "flag value must be %s",
                         flag.type == FLAG_DOUBLE ? "a double" : "an unsigned integer");
    return flag_set(&flag, parsed, FLAG_FROM_ATTACH, error);
}

COMMAND(set_flag) {
    Error error;
    if (!commands_set_flag(invocation_text(call, "flag name"), invocation_text(call, "string value"), &error))
        fprintf(call->out, "%s\n", error.message);
    return true;
}

static void print_file(const char *path, FILE *out) {
    FILE *const file = fopen(path, "re");
    if (!file) {
        fprintf(out, "Cannot read %s: %m\n", path);
        return;
    }
    char bytes[4096];
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, file));) fwrite(bytes, 1, size, out);
    fclose(file);
}

COMMAND(mappings) {
    print_file("/proc/self/maps", call->out);
    return true;
}

COMMAND(code_cache) {
    const CodeUsage code = code_map_usage();
    const uintptr_t start = (uintptr_t)space_base + SPACE_JIT_CODE;
    fprintf(call->out, "CodeCache: size=%zuKb used=%zuKb max_used=%zuKb free=%zuKb\n", code.max / 1024,
            code.used / 1024, code.peak_used / 1024, (code.max - code.used) / 1024);
    fprintf(call->out, " bounds [0x%016lx, 0x%016lx, 0x%016lx]\n compilation: %s\n", start, start + code.committed,
            start + code.max, vm_options.mode == MODE_INTERPRET ? "disabled (interpreter mode)" : "enabled");
    return true;
}

COMMAND(info) {
    FILE *const out = call->out;
    struct utsname system;
    uname(&system);
    fputs("---------------  S U M M A R Y ------------\n\n", out);
    version(t, call);
    fprintf(out, "Java home: %s\nProcess: %d\nTime: ", vm_options.java_home, getpid());
    print_date(out);
    print_uptime(out);
    fputs("\n---------------  P R O C E S S  ---------------\n\nHeap:\n", out);
    commands_print_heap(out);
    const ThreadCounts threads = thread_counts();
    fprintf(out, "\nCollector: %s, %lu collections\n", gc_policy_name(), gc_usage().collections);
    fprintf(out, "Threads: %u live, %u daemon, %u peak\n", threads.live, threads.daemons, threads.peak);
    fprintf(out, "Classes: %lu loaded, %lu unloaded\n\n", unload_loaded_count(), unload_class_count());
    code_cache(t, call);
    fputs("\nDynamic libraries:\n", out);
    mappings(t, call);
    fputc('\n', out);
    command_line(t, call);
    fputs("\n[Global flags]\n", out);
    flags_print_changed(out);
    fprintf(out, "\n---------------  S Y S T E M  ---------------\n\nuname: %s %s %s\nProcessors: %d\n\n",
            system.sysname, system.release, system.machine, vm_options.processor_count);
    print_file("/proc/self/limits", out);
    fputc('\n', out);
    print_file("/proc/self/status", out);
    fputs("\nEND.\n", out);
    return true;
}

static struct {
    const char *path;
    bool (*write)(Thread *t, Error *error);
} snapshot;

void attach_offer_snapshot(const char *path, bool (*write)(Thread *t, Error *error)) {
    snapshot.path = path;
    snapshot.write = write;
}

COMMAND(write_snapshot) {
    Error error;
    if (!snapshot.write)
        return throw_new(t, EXC_ILLEGAL_STATE,
                         "the VM has no file to write: start it with -Xsnapshot=FILE or -Xsnapshot:write=FILE");
    if (!snapshot.write(t, &error)) return throw_new(t, EXC_ILLEGAL_STATE, "%s", error.message);
    char *const absolute = realpath(snapshot.path, NULL);
    fprintf(call->out, SNAPSHOT_WRITTEN "%s\n", absolute ?: snapshot.path);
    free(absolute);
    return true;
}

const DiagnosticCommand vm_commands[] = {
    {"Compiler.codecache", code_cache, ACCESS_MONITOR, "Low",
     .description = "Prints the size and use of the area for code that this run has compiled."},
    {SNAPSHOT_COMMAND, write_snapshot, ACCESS_CONTROL, "High: A copy of the process compiles all that has run.",
     .description = "Writes the snapshot that the VM's options name, while the program goes on."},
    {"VM.command_line", command_line, ACCESS_MONITOR, "Low", .description = "Prints what the VM was started with."},
    {"VM.dynlibs", mappings, ACCESS_MONITOR, "Low", .description = "Prints the process's mappings and libraries."},
    {"VM.flags", print_flags, ACCESS_MONITOR, "Low", "Prints the flags that have been set.",
     .parameters = PARAMETERS({"-all", ROLE_OPTION, PARAMETER_BOOLEAN, "false", "Print every flag"})},
    {"VM.info", info, ACCESS_MONITOR, "Low", .description = "Prints the state of the VM and of its process."},
    {"VM.set_flag", set_flag, ACCESS_CONTROL, "Low", "Sets a manageable flag.",
     .parameters = PARAMETERS({"flag name", ROLE_MANDATORY, PARAMETER_STRING, NULL, "The flag"},
                              {"string value", ROLE_OPTIONAL, PARAMETER_STRING, NULL, "Its new value"})},
    {"VM.start_java_debugging", start_debugging, ACCESS_CONTROL, "High: A debugger may then attach.",
     .description = "Starts the debugger agent, if it has the option onjcmd=y."},
    {"VM.system_properties", system_properties, ACCESS_PROPERTIES, "Low",
     .description = "Prints the system properties."},
    {"VM.uptime", uptime, ACCESS_FREE, "Low", "Prints how long the VM has run.",
     .parameters = PARAMETERS({"-date", ROLE_OPTION, PARAMETER_BOOLEAN, "false", "Put the date first"})},
    {"VM.version", version, ACCESS_PROPERTIES, "Low", .description = "Prints the versions of the VM and the JDK."},
    {0}};
