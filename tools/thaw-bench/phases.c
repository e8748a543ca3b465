#include "phases.h"
#include "tools/common/job.h"

enum { REST = PHASE_COUNT - 1 };

const char *const phase_names[PHASE_COUNT] = {"process start", "restore", "core library", "module graph",
                                              "main class",    "main",    "exit",         "rest"};

/* 0 unless the line reports this phase. It may begin with an unfinished line of the program's. */
static double time_in(const char *line, const char *phase) {
    char *label = memory_format("[snapshot] %s: ", phase);
    const char *found = strstr(line, label);
    const double milliseconds = found ? strtod(found + strlen(label), NULL) : 0;
    free(label);
    return milliseconds;
}

void phases_add_last_run(Samples phases[PHASE_COUNT], double milliseconds) {
    double times[PHASE_COUNT] = {[REST] = milliseconds};
    FILE *errors = job_open_errors();
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, errors) >= 0;)
        for (size_t i = 0; i < REST; i++) times[i] += time_in(line, phase_names[i]);
    free(line);
    fclose(errors);
    for (size_t i = 0; i < REST; i++) times[REST] -= times[i];
    for (size_t i = 0; i < PHASE_COUNT; i++) VEC_PUSH(&phases[i], times[i]);
}
