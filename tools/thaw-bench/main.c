/* thaw-bench: compares the whole-process time of Thaw and of HotSpot at its best. See docs/benchmarks.md. */
#include "report.h"
#include <getopt.h>
#include <glob.h>
#include <stdio.h>

enum { DEFAULT_RUNS = 11, DEFAULT_TIME_LIMIT = 300, LARGEST_NUMBER = 1000000 };

typedef struct {
    Setup setup;
    const char *json_path, *train_path;
    unsigned time_limit;
    VEC(Job) jobs;
} Request;

static _Noreturn void usage(FILE *stream, int status) {
    fprintf(stream,
            "usage: thaw-bench [OPTION...] [WORKLOAD...]      bundled workloads by name, or folders; all by default\n"
            "       thaw-bench [OPTION...] -- JAVA-ARGUMENT... one command, in the current folder\n"
            "  --runs N          timed runs of each VM (%d)\n"
            "  --vms NAME,...    which VMs to run (all but thaw-off)\n"
            "  --json FILE       also write the results as JSON\n"
            "  --train FILE      the command's training arguments, one a line (the timed ones)\n"
            "  --thaw FILE       Thaw's executable (the one beside this program)\n"
            "  --jdk25 FOLDER    JDK 25 ($JDK25_HOME, else one under /usr/lib/jvm); JDK 17 is $JAVA_HOME\n"
            "  --time-limit N    seconds for one run (%d)\n"
            "VMs:\n",
            DEFAULT_RUNS, DEFAULT_TIME_LIMIT);
    for (size_t i = 0; i < VM_COUNT; i++) fprintf(stream, "  %-17s %s\n", vms[i].name, vms[i].description);
    exit(status);
}

static unsigned parse_count(const char *option, const char *text) {
    char *end;
    const long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > LARGEST_NUMBER) stop("%s needs a positive number, not '%s'", option, text);
    return (unsigned)number;
}

static void choose_vms(Setup *setup, char *names) {
    memset(setup->chosen, 0, sizeof setup->chosen);
    for (const char *name; (name = strsep(&names, ","));) {
        size_t i = 0;
        while (i < VM_COUNT && strcmp(vms[i].name, name) != 0) i++;
        if (i == VM_COUNT) stop("unknown VM '%s'; --help lists them", name);
        setup->chosen[i] = true;
    }
}

/* Jobs run in other folders, so every path is made absolute. */
static char *absolute(const char *path) {
    char *resolved = realpath(path, NULL);
    if (!resolved) stop("cannot find %s: %m", path);
    return resolved;
}

static char *beside_this_program(const char *name) {
    char *program = absolute("/proc/self/exe");
    char *path = memory_format("%.*s%s", (int)(basename(program) - program), program, name);
    free(program);
    return path;
}

static void parse_options(Request *request, int argc, char **argv) {
    static const struct option options[] = {{"runs", required_argument, NULL, 'r'},
                                            {"vms", required_argument, NULL, 'v'},
                                            {"json", required_argument, NULL, 'j'},
                                            {"train", required_argument, NULL, 't'},
                                            {"thaw", required_argument, NULL, 'e'},
                                            {"jdk25", required_argument, NULL, 'k'},
                                            {"time-limit", required_argument, NULL, 'l'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'r': request->setup.runs = parse_count("--runs", optarg); break;
        case 'v': choose_vms(&request->setup, optarg); break;
        case 'j': request->json_path = optarg; break;
        case 't': request->train_path = optarg; break;
        case 'e': request->setup.thaw = absolute(optarg); break;
        case 'k': request->setup.jdks[JDK_25] = optarg; break;
        case 'l': request->time_limit = parse_count("--time-limit", optarg); break;
        case 'h': usage(stdout, 0);
        default: usage(stderr, 2);
        }
    }
}

static void settle_jdks(Setup *setup) {
    for (Jdk jdk = 0; jdk < JDK_COUNT; jdk++) {
        const char *home = setup->jdks[jdk];
        if (home && !jdk_is_at(jdk, home)) stop("%s is not a JDK %d", home, jdk_release(jdk));
        setup->jdks[jdk] = home ? absolute(home) : jdk_find(jdk);
    }
}

/* Every VM gets the same locale and no options from outside. */
static void settle_environment(const Setup *setup) {
    static const char *const dropped[] = {"LC_ALL", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"};
    for (size_t i = 0; i < COUNT_OF(dropped); i++) unsetenv(dropped[i]);
    setenv("LANG", "C.UTF-8", true);
    setenv("JAVA_HOME", setup->jdks[JDK_17], true);
}

static void add_command(Request *request, char **arguments) {
    Job job = {.name = "command"};
    if (*arguments && !strcmp(*arguments, "java")) arguments++;
    words_add_list(&job.run_arguments, (const char *const *)arguments);
    if (!job.run_arguments.count) stop("no Java arguments follow --");
    job.train_arguments = request->train_path ? words_read(request->train_path) : job.run_arguments;
    if (!job.train_arguments.count) stop("%s is missing or empty", request->train_path);
    VEC_PUSH(&request->jobs, job);
}

/* A name with a slash is a folder. Any other is a pattern for the bundled workloads. */
static void add_workloads(Request *request, const char *name) {
    if (strchr(name, '/')) {
        VEC_PUSH(&request->jobs, job_from_workload(name));
        return;
    }
    char *bundled = beside_this_program("../../bench/workloads");
    char *pattern = memory_format("%s/%s", bundled, name);
    glob_t folders;
    if (glob(pattern, 0, NULL, &folders)) stop("no workload '%s' in %s", name, bundled);
    for (size_t i = 0; i < folders.gl_pathc; i++) VEC_PUSH(&request->jobs, job_from_workload(folders.gl_pathv[i]));
    globfree(&folders);
    free(pattern), free(bundled);
}

static void parse_request(Request *request, int argc, char **argv) {
    *request = (Request){.setup = {.thaw = beside_this_program("thaw"),
                                   .jdks = {getenv("JAVA_HOME") ?: THAW_JAVA_HOME, getenv("JDK25_HOME")},
                                   .runs = DEFAULT_RUNS},
                         .time_limit = DEFAULT_TIME_LIMIT};
    for (size_t i = 0; i < VM_COUNT; i++) request->setup.chosen[i] = strcmp(vms[i].name, "thaw-off") != 0;
    int own_count = 1;
    while (own_count < argc && strcmp(argv[own_count], "--") != 0) own_count++;
    parse_options(request, own_count, argv);
    for (int i = optind; i < own_count; i++) add_workloads(request, argv[i]);
    if (own_count < argc)
        add_command(request, argv + own_count + 1);
    else if (request->train_path)
        stop("--train belongs with a command after --");
    if (!request->jobs.count) add_workloads(request, "*");
}

static bool thaw_failed(const Result *result) {
    for (size_t i = 0; i < VM_COUNT; i++)
        if (vms[i].is_thaw && result->rows[i].state == ROW_FAILED) return true;
    return false;
}

int main(int argc, char **argv) {
    static Request request;
    static Results results;
    parse_request(&request, argc, argv);
    settle_jdks(&request.setup);
    settle_environment(&request.setup);
    process_set_up(request.time_limit);

    bool failed = false;
    for (size_t i = 0; i < request.jobs.count; i++) {
        const Result result = measure(&request.setup, &request.jobs.items[i]);
        report_job(&result);
        failed |= thaw_failed(&result);
        VEC_PUSH(&results, result);
    }
    report_means(&results);
    if (request.json_path) report_json(&request.setup, &results, request.json_path);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
