/* The command line that the tools have in common: which jobs to run, on which Thaw, and where the JSON goes. */
#pragma once
#include "job.h"
#include <getopt.h>

enum { DEFAULT_TIME_LIMIT = 300 };

typedef struct {
    const char *thaw; /* The executable, as an absolute path. */
    const char *jdk;  /* The home folder of the JDK that Thaw runs on, as given. */
    const char *json_path, *train_path;
    unsigned time_limit;
    VEC(Job) jobs;
} Request;

typedef struct {
    /* Where workloads are found by name, from the project's root. It ends with NULL; the first holds the default. */
    const char *const *bundles;
    const struct option *options; /* The tool's own, ending with {0}. Their values are lower-case letters. */
    void (*take_option)(int option, char *argument);
    void (*print_help)(void); /* Describes the tool's own options. */
} Tool;

/* Stops at bad input. Also sets up for running processes, with one locale and no Java options from outside. */
Request request_parse(const Tool *tool, int argc, char **argv);

/* Stops unless the text is a whole number from `least` to a billion. */
unsigned parse_number(const char *option, const char *text, unsigned least);
/* Jobs run in other folders, so every path is made absolute. Stops if there is no such file. */
char *absolute_path(const char *path);
