/* Choosing the JDK's modules that a program needs, and linking them with Thaw. Lists of modules have no name twice. */
#pragma once
#include "program.h"
#include <stdbool.h>

/* Adds names with commas between them, and stops at one that is not the JDK's. */
void runtime_add_modules(Words *modules, const char *list);
/* Adds those that the options name, that the program's modules require, and that the classes in `app` refer to. */
void runtime_add_referenced(Words *modules, const Program *program, const char *app);
/* Adds those that gave classes to the runs that had `log` as their -Xmodules:log. */
void runtime_add_used(Words *modules, const char *log);

/* Makes the new folder `image`. Gives its modules, which include all that `modules` require. */
Words runtime_link(const Words *modules, const char *jdk, const char *image);
