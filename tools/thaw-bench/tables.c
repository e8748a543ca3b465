#include "report.h"
#include <stdio.h>

enum { NAME_WIDTH = 27, HEADLINE_WIDTH = 42 };

/* A dash stands for what was not measured. */
static void print_cell(int width, int decimals, double value, const char *unit) {
    if (value > 0)
        printf(" %*.*f%s", width - (int)strlen(unit), decimals, value, unit);
    else
        printf(" %*s", width, "-");
}

static void print_figures(const Result *result, VmId vm) {
    const Row *row = &result->rows[vm];
    printf(" %9.1f %6.1f%%", row_time(row), 100 * samples_spread(&row->times));
    print_cell(7, 1, (double)row->peak_rss_kb / KB, "");
    print_cell(9, 2, figure_speedup(result, vm), "x");
    if (result->is_server) print_cell(12, 1, row_response_time(row), "");
    if (!vms[vm].train_option) return;
    print_cell(12, 1, row_uncached_time(row), "");
    printf(" %9.0f %8.1f", row->training_milliseconds, (double)row->file_size / MB);
    if (row->classes_loaded) printf("  %.1f%% of %zu", 100 * row_snapshot_share(row), row->classes_loaded);
}

static void print_phases(const Result *result) {
    bool has_heading = false;
    for (VmId vm = 0; vm < VM_COUNT; vm++) {
        const Samples *phases = result->rows[vm].phases;
        if (!phases->count) continue;
        if (!has_heading) {
            printf("  %-*s", NAME_WIDTH, "ms by phase");
            for (size_t i = 0; i < PHASE_COUNT; i++) printf("  %7s", phase_names[i]);
            putchar('\n');
            has_heading = true;
        }
        printf("    %-*s", NAME_WIDTH - 2, vms[vm].description);
        for (size_t i = 0; i < PHASE_COUNT; i++)
            printf("  %*.1f", snprintf(NULL, 0, "%7s", phase_names[i]), samples_median(&phases[i]));
        putchar('\n');
    }
}

void report_job(const Result *result) {
    printf("%-*s median ms  spread  RSS MB  speed-up%s  uncached ms  train ms  file MB  classes from snapshot\n",
           NAME_WIDTH + 2, result->job_name, result->is_server ? "  response ms" : "");
    for (VmId vm = 0; vm < VM_COUNT; vm++) {
        const Row *row = &result->rows[vm];
        if (row->state == ROW_NOT_CHOSEN) continue;
        printf("  %-*s", NAME_WIDTH, vms[vm].description);
        if (row->state == ROW_OK && !row->times.count)
            printf(" %s", row_state_names[row->state]);
        else if (row->state == ROW_OK)
            print_figures(result, vm);
        else
            printf(" %s (%s)", row_state_names[row->state], row->problem);
        putchar('\n');
    }
    print_phases(result);
    putchar('\n');
    fflush(stdout);
}

void report_summary(const Results *results) {
    bool has_heading = false;
    for (const Headline *headline = headlines; headline < headlines + HEADLINE_COUNT; headline++) {
        const Summary summary = summarize(results, headline);
        if (!summary.job_count) continue;
        if (!has_heading) printf("%-*s      jobs  geometric mean     worst\n", HEADLINE_WIDTH + 2, "thaw");
        has_heading = true;
        const double scale = headline->is_share ? 100 : 1;
        const char *unit = headline->is_share ? "%" : "x";
        printf("  %-*s  %2zu of %2zu", HEADLINE_WIDTH, headline->description, summary.job_count, results->count);
        print_cell(15, 2, scale * summary.mean, unit);
        print_cell(9, 2, scale * summary.worst, unit);
        printf("  %s\n", summary.worst_job);
    }
}

void report_class_costs(const Results *results) {
    printf("per class beyond %s\n  %-*s   classes    run us  train us  RSS bytes  file bytes\n",
           results->items->job_name, NAME_WIDTH, "");
    for (const Result *result = results->items + 1; result < results->items + results->count; result++) {
        ClassCost cost;
        printf("  %-*s", NAME_WIDTH, result->job_name);
        if (class_cost(results->items, result, &cost))
            printf(" %9zu %9.2f %9.1f %10.0f %11.0f\n", result->rows[VM_THAW].classes_loaded, cost.run_microseconds,
                   cost.training_microseconds, cost.rss_bytes, cost.file_bytes);
        else
            puts(" loaded no more classes on a trained Thaw");
    }
    putchar('\n');
}
