#include "request.h"
#include <errno.h>
#include <glob.h>
#include <stdio.h>

enum { LARGEST_NUMBER = 1000000000 };

static const struct option common_options[] = {
    {"json", required_argument, NULL, 'J'}, {"train", required_argument, NULL, 'T'},
    {"thaw", required_argument, NULL, 'E'}, {"time-limit", required_argument, NULL, 'L'},
    {"help", no_argument, NULL, 'h'},       {0}};

static _Noreturn void help(const Tool *tool) {
    const char *name = program_invocation_short_name;
    printf("usage: %s [OPTION...] [WORKLOAD...]       bundled ones by name, or folders; all of %s by default\n"
           "       %s [OPTION...] -- JAVA-ARGUMENT... one command, in the current folder\n"
           "  --json FILE       also write the results as JSON\n"
           "  --train FILE      the command's training arguments, one a line (the same as for the run)\n"
           "  --thaw FILE       Thaw's executable (the one beside this program)\n"
           "  --time-limit N    seconds for one run (%d)\n",
           name, tool->bundles[0], name, DEFAULT_TIME_LIMIT);
    tool->print_help();
    exit(0);
}

unsigned parse_number(const char *option, const char *text, unsigned least) {
    char *end;
    const long number = strtol(text, &end, 10);
    if (end == text || *end || number < least || number > LARGEST_NUMBER)
        stop("%s needs a number from %u to %d, not '%s'", option, least, LARGEST_NUMBER, text);
    return (unsigned)number;
}

char *absolute_path(const char *path) {
    char *resolved = realpath(path, NULL);
    if (!resolved) stop("cannot find %s: %m", path);
    return resolved;
}

static char *beside_this_program(const char *name) {
    char *program = absolute_path("/proc/self/exe");
    char *path = memory_format("%.*s%s", (int)(basename(program) - program), program, name);
    free(program);
    return path;
}

static void parse_options(const Tool *tool, Request *request, int argc, char **argv) {
    VEC(struct option) options = {0};
    for (const struct option *own = tool->options; own->name; own++) VEC_PUSH(&options, *own);
    for (size_t i = 0; i < COUNT_OF(common_options); i++) VEC_PUSH(&options, common_options[i]);
    for (int option; (option = getopt_long(argc, argv, "h", options.items, NULL)) != -1;) {
        switch (option) {
        case 'J': request->json_path = optarg; break;
        case 'T': request->train_path = optarg; break;
        case 'E': request->thaw = absolute_path(optarg); break;
        case 'L': request->time_limit = parse_number("--time-limit", optarg, 1); break;
        case 'h': help(tool);
        case '?': stop("--help lists the options, and Java arguments go after --");
        default: tool->take_option(option, optarg);
        }
    }
    free(options.items);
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

static bool add_bundled(Request *request, const char *bundle, const char *name) {
    char *root = beside_this_program("../.."), *pattern = memory_format("%s/%s/%s/", root, bundle, name);
    glob_t folders;
    const bool found = !glob(pattern, 0, NULL, &folders);
    for (size_t i = 0; found && i < folders.gl_pathc; i++)
        VEC_PUSH(&request->jobs, job_from_workload(folders.gl_pathv[i]));
    globfree(&folders);
    free(pattern), free(root);
    return found;
}

/* A name with a slash is a folder. Any other is a pattern for the bundled workloads. */
static void add_workloads(const Tool *tool, Request *request, const char *name) {
    if (strchr(name, '/')) {
        VEC_PUSH(&request->jobs, job_from_workload(name));
        return;
    }
    for (const char *const *bundle = tool->bundles; *bundle; bundle++)
        if (add_bundled(request, *bundle, name)) return;
    stop("no workload '%s' is bundled; write a folder as ./%s", name, name);
}

static void settle_environment(const Request *request) {
    process_drop_java_options();
    unsetenv("LC_ALL");
    setenv("LANG", "C.UTF-8", true);
    char *jdk = absolute_path(request->jdk);
    setenv("JAVA_HOME", jdk, true);
    free(jdk);
}

/* Through a home of Thaw's, Thaw would be compared with itself. */
static const char *chosen_jdk(void) {
    const char *home = getenv("JAVA_HOME") ?: THAW_JAVA_HOME;
    char *link = memory_format("%s/library", home);
    const char *library = realpath(link, NULL);
    free(link);
    return library ?: home;
}

Request request_parse(const Tool *tool, int argc, char **argv) {
    Request request = {.thaw = beside_this_program("thaw"), .jdk = chosen_jdk(), .time_limit = DEFAULT_TIME_LIMIT};
    int own_count = 1;
    while (own_count < argc && strcmp(argv[own_count], "--") != 0) own_count++;
    parse_options(tool, &request, own_count, argv);
    for (int i = optind; i < own_count; i++) add_workloads(tool, &request, argv[i]);
    if (own_count < argc)
        add_command(&request, argv + own_count + 1);
    else if (request.train_path)
        stop("--train belongs with a command after --");
    if (!request.jobs.count) add_workloads(tool, &request, "*");
    settle_environment(&request);
    process_set_up(request.time_limit);
    return request;
}
