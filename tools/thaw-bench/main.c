/* thaw-bench: compares the whole-process time of Thaw and of HotSpot at its best. See docs/benchmarks.md. */
#include "report.h"
#include "tools/common/report_file.h"
#include "tools/common/request.h"
#include "vm/options/release.h"
#include <stdio.h>

enum { DEFAULT_RUNS = 11 };

static Setup setup = {.runs = DEFAULT_RUNS};
static const char *svg_path, *command_response_line;

static void print_help(void) {
    printf("  --runs N          timed runs of each VM (%d); with 0, outputs are only checked\n"
           "  --vms NAME,...    which VMs to run (all but thaw-off)\n"
           "  --svg FILE        also draw the times as a chart\n"
           "  --response TEXT   how the line starts that the command prints after its server's first response\n"
           "  --per-class       also give the cost of each class beyond those of the first job\n"
           "  --jdk25 FOLDER    JDK 25 ($JDK25_HOME, else one under /usr/lib/jvm)\n"
           "Thaw runs on the JDK in $JAVA_HOME, and must give the output of that JDK's java.\n"
           "VMs:\n",
           DEFAULT_RUNS);
    for (size_t i = 0; i < VM_COUNT; i++) printf("  %-17s %s\n", vms[i].name, vms[i].description);
}

static void choose_vms(char *names) {
    memset(setup.chosen, 0, sizeof setup.chosen);
    for (const char *name; (name = strsep(&names, ","));) {
        size_t i = 0;
        while (i < VM_COUNT && strcmp(vms[i].name, name) != 0) i++;
        if (i == VM_COUNT) stop("unknown VM '%s'; --help lists them", name);
        setup.chosen[i] = true;
    }
}

static void take_option(int option, char *argument) {
    if (option == 'r') setup.runs = parse_number("--runs", argument, 0);
    if (option == 'v') choose_vms(argument);
    if (option == 'k') setup.jdks[JDK_25] = argument;
    if (option == 's') svg_path = argument;
    if (option == 'f') command_response_line = argument;
    if (option == 'p') setup.per_class = true;
}

static const Tool tool = {(const char *const[]){"bench/workloads", "build/apps", NULL},
                          (const struct option[]){{"runs", required_argument, NULL, 'r'},
                                                  {"vms", required_argument, NULL, 'v'},
                                                  {"jdk25", required_argument, NULL, 'k'},
                                                  {"svg", required_argument, NULL, 's'},
                                                  {"response", required_argument, NULL, 'f'},
                                                  {"per-class", no_argument, NULL, 'p'},
                                                  {0}},
                          take_option, print_help};

static void settle_library(const char *home) {
    while (!jdk_is_at(setup.library, home))
        if (++setup.library == JDK_COUNT) stop("JAVA_HOME=%s is not a JDK " RELEASES_IN_WORDS, home);
    setup.jdks[setup.library] = home;
}

static void settle_jdks(void) {
    for (Jdk jdk = 0; jdk < JDK_COUNT; jdk++) {
        const char *home = setup.jdks[jdk];
        if (home && !jdk_is_at(jdk, home)) stop("%s is not a JDK %d", home, jdk_release(jdk));
        setup.jdks[jdk] = home ? absolute_path(home) : jdk_find(jdk);
    }
}

static const char *response_line_of(const Job *job) {
    if (!job->source) return command_response_line;
    const Words lines = job_read_file(job, "first-response");
    const char *line = lines.count ? lines.items[0] : NULL;
    free(lines.items);
    return line;
}

static void settle_response_lines(Request *request) {
    if (command_response_line && request->jobs.items[request->jobs.count - 1].source)
        stop("--response belongs with a command after --");
    for (Job *job = request->jobs.items; job < request->jobs.items + request->jobs.count; job++) {
        job->response_line = response_line_of(job);
        if (job->response_line && !*job->response_line) stop("the line of %s's first response is empty", job->name);
    }
}

static bool thaw_failed(const Result *result) {
    for (size_t i = 0; i < VM_COUNT; i++)
        if (vms[i].is_thaw && result->rows[i].state == ROW_FAILED) return true;
    return false;
}

int main(int argc, char **argv) {
    static Request request;
    static Results results;
    for (size_t i = 0; i < VM_COUNT; i++) setup.chosen[i] = i != VM_THAW_OFF;
    setup.jdks[JDK_25] = getenv("JDK25_HOME");
    request = request_parse(&tool, argc, argv);
    setup.thaw = request.thaw;
    settle_jdks();
    settle_library(absolute_path(request.jdk));
    settle_response_lines(&request);
    report_file_check(svg_path);
    report_file_check(request.json_path);

    bool failed = false;
    for (size_t i = 0; i < request.jobs.count; i++) {
        const Result result = measure(&setup, &request.jobs.items[i]);
        report_job(&result);
        failed |= thaw_failed(&result);
        VEC_PUSH(&results, result);
    }
    if (setup.per_class)
        report_class_costs(&results);
    else
        report_summary(&results);
    if (svg_path) report_svg(&results, svg_path);
    if (request.json_path) report_json(&setup, &results, request.json_path);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
