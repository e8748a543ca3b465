/* thaw-gc-harness: checks that a program does the same from a snapshot, under every collector. See docs/gc-harness.md.
 */
#include "baseline.h"
#include "gc_policies.h"
#include "junit.h"
#include "reproduce.h"
#include "table.h"
#include "tools/common/report_file.h"
#include "trial.h"

static Settings settings = {.repeats = 1, .tolerance = DEFAULT_TOLERANCE, .verify = true};

static void print_help(void) {
    printf("  --junit FILE      also write the results as JUnit XML\n"
           "  --write LIST      policies to write the snapshot under (%s)\n"
           "  --restore LIST    policies to restore it under (the same)\n"
           "  --mode LIST       execution modes (mixed,int,comp)\n"
           "  --stress LIST     collect at every Nth allocation, or at each one in a 'thaw'; 0 is none (0,10007)\n"
           "  --force LIST      'move' all that may be, always 'mark', both, or neither (none,move,mark+move)\n"
           "  --quick           only enough cells to use each value once\n"
           "  --repeat N        restore N times in each cell (1)\n"
           "  --no-verify       leave out -Xgc:verify, whose time counts as pause\n"
           "  --status N        the exit status that the program should have (0)\n"
           "  --baseline FILE   flag growth since the run that wrote FILE with --json\n"
           "  --tolerance N     percent by which a figure may grow (%d)\n"
           "  --keep            print each VM command, and keep the last job's scratch folder\n",
           GC_POLICY_NAMES(","), DEFAULT_TOLERANCE);
}

/* The axes are 'a' and the four letters after it. */
static void take_option(int option, char *argument) {
    switch (option) {
    case 'j': settings.junit_path = argument; break;
    case 'q': settings.quick = true; break;
    case 'r': settings.repeats = parse_number("--repeat", argument, 1); break;
    case 'n': settings.verify = false; break;
    case 's': settings.expected_status = parse_number("--status", argument, 0); break;
    case 'l': settings.baseline_path = absolute_path(argument); break;
    case 't': settings.tolerance = parse_number("--tolerance", argument, 0); break;
    case 'k': settings.keep = true; break;
    default: matrix_set(&settings.chosen, (Axis)(option - 'a'), argument, "--");
    }
}

static const Tool tool = {(const char *const[]){"tools/thaw-gc-harness/scenarios", "bench/workloads", NULL},
                          (const struct option[]){{"write", required_argument, NULL, 'a' + AXIS_WRITE},
                                                  {"restore", required_argument, NULL, 'a' + AXIS_RESTORE},
                                                  {"mode", required_argument, NULL, 'a' + AXIS_MODE},
                                                  {"stress", required_argument, NULL, 'a' + AXIS_STRESS},
                                                  {"force", required_argument, NULL, 'a' + AXIS_FORCE},
                                                  {"junit", required_argument, NULL, 'j'},
                                                  {"quick", no_argument, NULL, 'q'},
                                                  {"repeat", required_argument, NULL, 'r'},
                                                  {"no-verify", no_argument, NULL, 'n'},
                                                  {"status", required_argument, NULL, 's'},
                                                  {"baseline", required_argument, NULL, 'l'},
                                                  {"tolerance", required_argument, NULL, 't'},
                                                  {"keep", no_argument, NULL, 'k'},
                                                  {0}},
                          take_option, print_help};

/* A matrix takes minutes, so all bad input is found before the first cell runs. Returns each job's matrix. */
static Matrix *check_request(const Request *request) {
    report_file_check(request->json_path);
    report_file_check(settings.junit_path);
    Matrix *matrices = memory_allocate(request->jobs.count * sizeof *matrices);
    for (size_t i = 0; i < request->jobs.count; i++) {
        const Job *job = &request->jobs.items[i];
        for (const Job *other = request->jobs.items; other < job; other++)
            if (!strcmp(other->name, job->name)) stop("two jobs are named '%s'", job->name);
        trial_check_job(job);
        matrices[i] = matrix_for_job(&settings.chosen, job);
    }
    return matrices;
}

static void run_job(const Job *job, const Matrix *matrix, Baseline *baseline, Results *results) {
    const Cells cells = matrix_cells(matrix, settings.quick);
    Trial trial = trial_begin(&settings, job);
    table_print_heading(job);
    for (size_t i = 0; i < cells.count; i++) {
        Result result = trial_run(&trial, &cells.items[i]);
        baseline_judge(baseline, settings.tolerance, &result);
        if (result.state == CELL_FAILED || result.state == CELL_REGRESSED)
            result.reproduction = reproduce_command(&settings, &result);
        if (result.state != CELL_SKIPPED) table_print_row(&result);
        VEC_PUSH(results, result);
    }
    putchar('\n');
    trial_end(&trial);
    free(cells.items);
}

static bool all_passed(const Results *results) {
    for (size_t i = 0; i < results->count; i++)
        if (results->items[i].state != CELL_PASSED) return false;
    return true;
}

int main(int argc, char **argv) {
    static Results results;
    static Baseline baseline;
    settings.request = request_parse(&tool, argc, argv);
    const Request *request = &settings.request;
    Matrix *matrices = check_request(request);
    if (settings.baseline_path) baseline = baseline_load(&settings);
    if (settings.keep) job_keep_scratch();

    for (size_t i = 0; i < request->jobs.count; i++)
        run_job(&request->jobs.items[i], &matrices[i], &baseline, &results);
    free(matrices);

    if (settings.baseline_path)
        printf("%zu cells were compared with the baseline, and %zu are not in it\n", baseline.compared,
               baseline.absent);
    table_print_totals(&results);
    if (request->json_path) baseline_save(&settings, &results);
    if (settings.junit_path) junit_save(&results, settings.junit_path);
    if (baseline.absent && !baseline.compared) stop("baseline %s has none of these cells", settings.baseline_path);
    return all_passed(&results) ? EXIT_SUCCESS : EXIT_FAILURE;
}
