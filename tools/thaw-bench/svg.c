/* A panel of bars for each job. A page's theme need not be the one that the browser reports to an image, so there is no
 * background and every colour is a middle tone. */
#include "report.h"
#include "tools/common/report_file.h"
#include "tools/common/text.h"
#include <math.h>

enum { COLUMNS = 2, PANEL_WIDTH = 430, LABEL_WIDTH = 170, LONGEST_BAR = 180, BAR_HEIGHT = 11, LINE = 16, GAP = 6 };
enum { MOST_BARS = 4, PANEL_HEIGHT = (MOST_BARS + 2) * LINE, CAPTION_HEIGHT = 2 * LINE, LONGEST_NAME = 22 };

static const char text_colour[] = "#737c87", thaw_colour[] = "#2380e8";

static const char *bar_colour(VmId vm) { return vm == VM_THAW ? thaw_colour : vms[vm].is_thaw ? "#74b0f0" : "#8f98a3"; }

/* Cuts it short to fit its panel. */
static void write_name(FILE *svg, const char *name) {
    char *text = text_as_utf8(name);
    char *end = text;
    for (size_t characters = 0; *end; end++) {
        const bool starts_character = (*end & 0xc0) != 0x80;
        if (starts_character && ++characters > LONGEST_NAME) break;
    }
    const bool is_cut = *end;
    *end = '\0';
    report_file_print_xml(svg, text);
    if (is_cut) fputs("\u2026", svg);
    free(text);
}

static bool has_bar(const Result *result, VmId vm) {
    const bool is_shown = vm == VM_JDK17 || vm == VM_THAW_DEFAULT || vm == VM_THAW || &vms[vm] == fastest_peer(result);
    return is_shown && result->rows[vm].state != ROW_NOT_CHOSEN;
}

static void write_bar(FILE *svg, int baseline, VmId vm, const Row *row, double slowest) {
    fprintf(svg, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>", LABEL_WIDTH - GAP, baseline,
            vms[vm].description);
    if (row->state != ROW_OK) {
        fprintf(svg, "<text x=\"%d\" y=\"%d\">%s</text>\n", LABEL_WIDTH, baseline, row_state_names[row->state]);
        return;
    }
    const double length = LONGEST_BAR * row_time(row) / slowest;
    fprintf(svg, "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>", LABEL_WIDTH,
            baseline - BAR_HEIGHT + 1, length, BAR_HEIGHT, bar_colour(vm));
    fprintf(svg, "<text x=\"%.1f\" y=\"%d\">%.0f ms</text>\n", LABEL_WIDTH + length + GAP, baseline, row_time(row));
}

static void write_panel(FILE *svg, const Result *result) {
    fprintf(svg, "<text x=\"%d\" y=\"%d\" font-size=\"14\" font-weight=\"bold\">", LABEL_WIDTH, LINE - 2);
    write_name(svg, result->job_name);
    const double speedup = figure_speedup(result, VM_THAW);
    if (speedup > 0) fprintf(svg, "<tspan dx=\"%d\" fill=\"%s\">%.1f\u00d7</tspan>", GAP, thaw_colour, speedup);
    fputs("</text>\n", svg);
    double slowest = 0;
    for (VmId vm = 0; vm < VM_COUNT; vm++)
        if (has_bar(result, vm)) slowest = fmax(slowest, row_time(&result->rows[vm]));
    int baseline = LINE;
    for (VmId vm = 0; vm < VM_COUNT; vm++)
        if (has_bar(result, vm)) write_bar(svg, baseline += LINE, vm, &result->rows[vm], slowest);
}

void report_svg(const Results *results, const char *path) {
    FILE *svg = report_file_open(path);
    const int width = COLUMNS * PANEL_WIDTH, count = (int)results->count;
    const int height = CAPTION_HEIGHT + (count + COLUMNS - 1) / COLUMNS * PANEL_HEIGHT;
    fprintf(svg,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" role=\"img\" "
            "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"%s\">\n"
            "<title>Whole-process time of Thaw and of HotSpot</title>\n"
            "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">Median time of the whole process, each job on its own "
            "scale. The factor is the trained Thaw's speed-up over the fastest peer.</text>\n",
            width, height, width, height, text_colour, width / 2, LINE);
    for (int i = 0; i < count; i++) {
        fprintf(svg, "<g transform=\"translate(%d %d)\">\n", i % COLUMNS * PANEL_WIDTH,
                CAPTION_HEIGHT + i / COLUMNS * PANEL_HEIGHT);
        write_panel(svg, &results->items[i]);
        fputs("</g>\n", svg);
    }
    fputs("</svg>\n", svg);
    report_file_close(svg, path);
}
