#include "junit.h"
#include "tools/common/report_file.h"
#include <inttypes.h>

static void print_attribute(FILE *file, const char *name, const char *value) {
    fprintf(file, " %s=\"", name);
    report_file_print_xml(file, value);
    fputc('"', file);
}

static void print_figures(FILE *file, const Result *result) {
    fputs("      <properties>\n", file);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        fprintf(file, "        <property name=\"%s\" value=\"%" PRIu64 "\"/>\n", figure_names[figure],
                result->figures[figure]);
    fputs("      </properties>\n", file);
}

static void print_problem(FILE *file, const Result *result) {
    const char *element = result->state == CELL_SKIPPED ? "skipped" : "failure";
    fprintf(file, "      <%s", element);
    if (result->state != CELL_SKIPPED) print_attribute(file, "type", state_names[result->state]);
    print_attribute(file, "message", result->problem);
    fputc('>', file);
    report_file_print_xml(file, result->reproduction ?: "");
    fprintf(file, "</%s>\n", element);
    if (!result->errors) return;
    fputs("      <system-err>", file);
    report_file_print_xml(file, result->errors);
    fputs("</system-err>\n", file);
}

static void print_case(FILE *file, const Result *result) {
    char *name = cell_name(&result->cell);
    fputs("    <testcase", file);
    print_attribute(file, "classname", result->job->name);
    print_attribute(file, "name", name);
    fprintf(file, " time=\"%.3f\">\n", result->milliseconds / 1000);
    if (result_has_figures(result)) print_figures(file, result);
    if (result->problem) print_problem(file, result);
    fputs("    </testcase>\n", file);
    free(name);
}

/* Prints the results of the first one's job, and returns the one after them. */
static const Result *print_suite(FILE *file, const Result *first, const Result *limit) {
    size_t counts[CELL_STATE_COUNT] = {0};
    const Result *end = first;
    while (end < limit && end->job == first->job) counts[end++->state]++;
    fputs("  <testsuite", file);
    print_attribute(file, "name", first->job->name);
    fprintf(file, " tests=\"%td\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n", end - first,
            counts[CELL_FAILED] + counts[CELL_REGRESSED], counts[CELL_SKIPPED]);
    for (const Result *result = first; result < end; result++) print_case(file, result);
    fputs("  </testsuite>\n", file);
    return end;
}

void junit_save(const Results *results, const char *path) {
    FILE *file = report_file_open(path);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"thaw-gc-harness\">\n", file);
    for (const Result *next = results->items, *limit = next + results->count; next < limit;)
        next = print_suite(file, next, limit);
    fputs("</testsuites>\n", file);
    report_file_close(file, path);
}
