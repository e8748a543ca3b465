/* What the command line asks for. */
#pragma once
#include "program.h"
#include <stdbool.h>

typedef struct {
    const char *name;
    const char *output;          /* Absolute, as is `oci`. */
    const char *oci, *reference; /* NULL if no image is wanted. */
    Words trainings, checks;     /* Shell commands. */
    Words included;
    Words modules; /* Of the JDK. */
    bool has_all_modules, keeps_private;
    Program program;
} Order;

/* Stops at bad input. Also removes Java's options from the environment, which the folder's users will not have. */
Order order_parse(int argc, char **argv);
