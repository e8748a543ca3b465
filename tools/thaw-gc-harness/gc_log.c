#include "gc_log.h"
#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <sys/param.h>

/* Both kinds of line end with their figure. */
static double last_number(const char *line) { return strtod(strrchr(line, ' '), NULL); }

static void add_collection(uint64_t figures[FIGURE_COUNT], double milliseconds) {
    const uint64_t pause = (uint64_t)llround(milliseconds * 1000);
    figures[COLLECTIONS]++;
    figures[TOTAL_PAUSE_US] += pause;
    figures[LONGEST_PAUSE_US] = MAX(figures[LONGEST_PAUSE_US], pause);
}

bool gc_log_read(const char *path, uint64_t figures[FIGURE_COUNT]) {
    FILE *file = fopen(path, "re");
    if (!file) return false;
    bool has_exit = false;
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (!fnmatch("?gc] GC(*) *ms\n", line, 0)) {
            add_collection(figures, last_number(line));
        } else if (!fnmatch("?gc] exit * peak *K\n", line, 0)) {
            figures[PEAK_HEAP_KB] = (uint64_t)last_number(line);
            has_exit = true;
        }
    }
    fclose(file);
    return has_exit;
}
